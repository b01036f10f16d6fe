"""The patient attributes that the analysis uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

Sex = Literal["female", "male"]
MIN_ADULT_AGE = 18


@dataclass(frozen=True)
class Subject:
    """The patient's height, age in years and sex when recorded. None means unknown."""

    height_cm: float | None = None
    age: float | None = None
    sex: Sex | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"height_cm": self.height_cm, "age": self.age, "sex": self.sex}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(height_cm=data.get("height_cm"), age=data.get("age"), sex=data.get("sex"))

    @property
    def is_child(self) -> bool:
        """Whether `age` is below `MIN_ADULT_AGE`. An unknown age counts as adult."""
        return self.age is not None and self.age < MIN_ADULT_AGE
