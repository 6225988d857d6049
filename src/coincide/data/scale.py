"""The categories of a set of ratings."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.names import Names

MOST_CODES = 10  # numbers that are never taken for measurements
EXACT = 2**53  # a float holds every whole number below this
_FRACTION = re.compile(r"-?\d+\.\d+")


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
        """Whether undeclared numbers are too many, or too fine, to be categories. A few words may stand among them."""
        if self.declared or len(self) <= MOST_CODES:
            return False
        if self.numbers is None:
            fractions = sum(bool(_FRACTION.fullmatch(label)) for label in self.labels[:100])
            return fractions > max(MOST_CODES, min(len(self), 100) / 2)
        return len(self) > n_units or bool((self.numbers % 1).any())

    def values(self) -> Any:
        """The categories as a result gives them: numbers if all are, else text."""
        if self.numbers is None or abs(self.numbers).max(initial=0) >= EXACT:
            return self.labels
        return self.numbers.astype(np.int64) if (self.numbers == np.floor(self.numbers)).all() else self.numbers
