"""The categories of a set of ratings."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.names import Names

MOST_CODES = 10  # numbers that are never taken for measurements
EXACT = 2**53  # a float holds every whole number below this


@dataclass(frozen=True, eq=False)
class Scale:
    """The categories in order. `numbers` holds their values if every label is a number."""

    labels: Names
    numbers: Floats | None
    declared: bool

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def has_words(self) -> bool:
        """Whether some category is not a number."""
        return self.numbers is None

    def take(self, chosen: Ints) -> "Scale":
        """Only these categories."""
        return Scale(self.labels.take(chosen), None if self.numbers is None else self.numbers[chosen], self.declared)

    def like_measurements(self, n_units: float) -> bool:
        """Whether undeclared numbers are too many, or too fine, to be categories."""
        if self.declared or self.numbers is None or len(self) <= MOST_CODES:
            return False
        return len(self) > n_units or bool((self.numbers % 1).any())

    def values(self) -> Any:
        """The categories as a result gives them: numbers if all are, else text."""
        if self.numbers is None or abs(self.numbers).max(initial=0) >= EXACT:
            return self.labels
        return self.numbers.astype(np.int64) if (self.numbers == np.floor(self.numbers)).all() else self.numbers
