import json

import pytest

from ml.measures.norms import NORMS_PATH
from ml.training.norms import derive_norms


@pytest.mark.slow
def test_norms_file_matches_norms_derived_from_data(real_data):
    committed = json.loads(NORMS_PATH.read_bytes())["measures"]
    derived = derive_norms(real_data)["measures"]
    assert derived.keys() == committed.keys()
    for key, norm in derived.items():
        assert committed[key] == pytest.approx(norm, abs=0.02), key
