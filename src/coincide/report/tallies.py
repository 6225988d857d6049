"""What the documents of all coefficients on categories share: the units shown, and the raw ratings."""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from coincide.arrays import Ints
from coincide.report.document import Block, Cell
from coincide.report.worksheet import Worksheet
from coincide.worksheets.tallies import Tallies

T = TypeVar("T", bound=Tallies)


class TallySheet(Worksheet[T]):
    """A worksheet on categories."""

    def per_unit(self) -> tuple[int, int]:
        sizes = self.working.sample.profiles.size
        return int(sizes.min()), int(sizes.max())

    def scale(self) -> list[tuple[str, Cell]]:
        return [("Categories", self.extent.names(self.working.ratings.scale.labels))]

    @cached_property
    def units(self) -> Ints:
        return np.sort(self.working.most_disagreeing(self.extent.rows))

    def ratings(self) -> Iterator[Block]:
        yield from ()

    def diagnostics(self) -> Iterator[Block]:
        yield from ()
