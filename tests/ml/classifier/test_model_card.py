import json

import pytest

from ml.classifier.model_card import CARD_FILE_NAME, load_model_card


@pytest.mark.parametrize("format_version", [1, 3])
def test_load_model_card_unsupported_format_raises(tmp_path, format_version):
    (tmp_path / CARD_FILE_NAME).write_text(json.dumps({"format_version": format_version}))
    with pytest.raises(ValueError, match=f"Unsupported format_version {format_version}"):
        load_model_card(tmp_path)
