"""The diagnostics of scores as tables."""

from collections.abc import Callable, Iterator
from typing import Any

from coincide.methods.scores.diagnostics import ScoreDiagnostics
from coincide.methods.shared.diagnostic_tables import LOOK, WITHOUT, footnote, lowest, table
from coincide.report.document import Block, Cell, Given, Measure
from coincide.report.extent import Extent
from coincide.report.wording import joined


def tables(
    found: ScoreDiagnostics, extent: Extent, unit: str, observer: str, sized: Callable[[float | None], Measure | None]
) -> Iterator[Block]:
    """Where the disagreement lies. `sized` marks a figure as being in the scores' unit."""

    def scored(name: str) -> Callable[[Any], Cell]:
        return lambda each: sized(getattr(each, name))

    yield from table(
        f"{unit.title()}s that disagree most",
        found.units,
        {unit.title(): "unit", "Scores": "n_ratings", "Lowest": lambda each: Given(each.lowest)}
        | {"Highest": lambda each: Given(each.highest), "Mean": scored("mean"), "Standard deviation": scored("sd")},
    )
    gaps = {"Runs higher by": scored("offset"), "Mean distance": scored("distance"), "Concordance": "agreement"}
    observers, cut = lowest(found.observers, extent, f"{observer}s")
    yield from table(
        f"Each {observer} beside the mean of the rest",
        observers,
        {observer.title(): "observer", "Scores": "n_ratings", "Missing": "n_missing"} | gaps | {WITHOUT: "without"},
        joined("One who runs higher by a negative amount scores lower. The distance ignores direction.", LOOK, cut),
    )
    pairs, cut = lowest(found.pairs if len(found.observers) > 2 else [], extent, "pairs")
    yield from table(
        f"{observer.title()}s, two at a time",
        pairs,
        {observer.title(): "first", "Minus": "second", f"{unit.title()}s shared": "n_shared"} | gaps,
        cut,
    )
    yield from footnote(found.notes)
