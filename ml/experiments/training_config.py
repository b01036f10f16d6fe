"""The hyperparameters of one training run."""

from dataclasses import dataclass

from ml.experiments.architectures.config import ArchitectureConfig
from ml.experiments.cache import KeyRecord


@dataclass(frozen=True)
class TrainingConfig:
    architecture_config: ArchitectureConfig
    optimizer: str
    epoch_count: int
    use_augmentation: bool
    seed: int
    use_bfloat16: bool = False

    def to_key_record(self) -> KeyRecord:
        values = {
            "design": self.to_architecture_key_record(),
            "optimiser": self.optimizer,
            "epochs": self.epoch_count,
            "augmented": self.use_augmentation,
            "seed": self.seed,
            "bfloat16": self.use_bfloat16,
        }
        return KeyRecord("Recipe", values)

    def to_architecture_key_record(self) -> KeyRecord:
        return KeyRecord("Design", self.architecture_config.to_dict())
