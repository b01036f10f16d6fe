from ml.datasets.preprocessing import PreprocessingConfig
from ml.experiments.architectures.config import ArchitectureConfig
from ml.experiments.cache import KeyRecord
from ml.experiments.training_config import TrainingConfig


def test_training_config_key_has_the_stored_format():
    config = TrainingConfig(ArchitectureConfig("cnn6", 32), "adam", 3, True, 0)
    assert repr(config.to_key_record()) == (
        "Recipe(design=Design(architecture='cnn6', size_px=32, classes=5, frames=1, blocks=None, "
        "dropout_layers=None, l2=0), optimiser='adam', epochs=3, augmented=True, seed=0, "
        "bfloat16=False)"
    )


def test_preprocessing_config_key_has_the_stored_format():
    assert repr(KeyRecord("Preparation", PreprocessingConfig("gei", 64).to_dict())) == (
        "Preparation(form='gei', size_px=64, per='cycle', frames=8, every=3, whole_frames=False, "
        "chroma_key=False, rebuild=False, fps=None)"
    )
