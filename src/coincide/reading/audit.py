"""The audit of ratings in categories, from how often each observer gave each mark."""

from collections.abc import Callable

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.names import Names
from coincide.data.scale import Scale
from coincide.messages import Place
from coincide.reading.label_audit import Census, LabelAudit, Marks
from coincide.reading.labels import LARGEST, Labels, Wanted
from coincide.reading.number_audit import NumberAudit, Spread, edges_of
from coincide.reading.reading import Reading


def audit_ratings(
    labels: Labels,
    scale: Scale,
    category: Ints,
    census: Census,
    observers: Names | None,
    reading: Reading,
    wanted: Wanted,
    marks: Callable[[bool], Marks],
    holder: Callable[[Floats], tuple[str, int | None] | None],
) -> None:
    """Stop at the first doubt: of the ratings as numbers, if they are undeclared ones, and then as labels."""

    def places(found: list[float]) -> list[Place]:
        return labels.table.places(labels.cells(np.isin(labels.numbers, found)))[0]

    if (
        scale.numbers is not None
        and not scale.declared
        and abs(scale.numbers[[0, -1]]).max() <= LARGEST
        and (wanted.ordered or not runs_on(scale.numbers))
    ):
        rated = category[census.mark] >= 0
        numbers = scale.numbers[category[census.mark[rated]]]
        spread = Spread.of(
            census.observer[rated], numbers, census.times[rated], len(observers or "1"), edges_of(scale.numbers)
        )
        if doubt := NumberAudit(spread, observers, reading, places, holder).doubt(scores=wanted.ordered):
            raise doubt
    measured = scale.like_measurements(np.bincount(census.observer, census.times).max(initial=0))
    LabelAudit(labels, scale, category, census, observers, reading, marks).run(nominal=not (wanted.ordered or measured))


def runs_on(numbers: Floats) -> bool:
    """Numbers that run on without a gap hold neither a sum nor a code."""
    return bool(numbers[-1] - numbers[0] < len(numbers))
