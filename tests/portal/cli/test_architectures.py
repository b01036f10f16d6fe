import json

import pytest

from portal.cli.main import main


@pytest.mark.slow
def test_architectures_json_lists_parameter_counts(capsys):
    main(["architectures", "--json"])
    counts = json.loads(capsys.readouterr().out)
    assert (len(counts), counts["gait-cnn"], counts["cnn6"]) == (10, 1_684_421, 1_608_581)
