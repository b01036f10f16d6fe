from ml.classifier.model_card import PRETRAINED_MODEL_DIRECTORY


def test_pretrained_model_is_under_ten_megabytes():
    size_bytes = sum(path.stat().st_size for path in PRETRAINED_MODEL_DIRECTORY.iterdir())
    assert 0 < size_bytes < 10**7
