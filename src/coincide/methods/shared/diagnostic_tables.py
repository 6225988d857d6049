"""Diagnostics as tables: where the disagreement lies, by unit, category and observer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from coincide.methods.categories.diagnostics import Diagnostics
from coincide.methods.scores.diagnostics import ScoreDiagnostics
from coincide.report.document import Block, Cell, Given, Measure, Paragraph, Table
from coincide.report.extent import Extent
from coincide.report.wording import joined

_WITHOUT = "Coefficient without them"
_LOOK = "A difference between observers shows where to look, not who is right."


def of_categories(found: Diagnostics, extent: Extent) -> Iterator[Block]:
    """For a coefficient on categories."""
    yield from _table(
        "Units that disagree most",
        found.units,
        {"Unit": "unit", "Ratings": lambda unit: extent.tally(unit.counts), "Disagreement": "disagreement"},
        "Disagreement is the mean distance between two of the unit's ratings.",
    )
    yield from _table(
        "Categories that get confused",
        found.confusions,
        {"Category": "first", "With": "second", "Coincidences": "coincidences", "Share of mismatches": "share"},
    )
    categories, cut = _lowest(found.categories, extent, "categories")
    yield from _table(
        "Agreement by category",
        categories,
        {"Category": "category", "Ratings": "n_ratings", "Agreement": "agreement"},
        joined("Given one rating in this category, how often another rating of the same unit matches it.", cut),
    )
    observers, cut = _lowest(found.observers, extent, "observers")
    yield from _table(
        "Each observer beside the rest",
        observers,
        {"Observer": "observer", "Ratings": "n_ratings", "Missing": "n_missing"}
        | {"Exact matches": "agreement", "Mean distance": "distance", _WITHOUT: "without"}
        | {"Leans to": "lean", "By": "lean_excess", "Mean offset": "offset"},
        joined("A lean is the category that they give more often than the others do, by that share.", _LOOK, cut),
    )
    yield from _table(
        "Observers, two at a time",
        found.pairs if len(found.observers) > 2 else [],
        {"Observer": "first", "With": "second", "Units shared": "n_units"}
        | {"Exact matches": "agreement", "Mean distance": "distance"},
    )
    yield from _notes(found.notes)


def of_scores(
    found: ScoreDiagnostics, extent: Extent, unit: str, observer: str, sized: Callable[[float | None], Measure | None]
) -> Iterator[Block]:
    """For a coefficient on scores. `sized` marks a figure as being in the scores' unit."""

    def scored(name: str) -> Callable[[Any], Cell]:
        return lambda each: sized(getattr(each, name))

    yield from _table(
        f"{unit.title()}s that disagree most",
        found.units,
        {unit.title(): "unit", "Scores": "n_ratings", "Lowest": lambda each: Given(each.lowest)}
        | {"Highest": lambda each: Given(each.highest), "Mean": scored("mean"), "Standard deviation": scored("sd")},
    )
    gaps = {"Mean offset": scored("offset"), "Mean distance": scored("distance"), "Concordance": "agreement"}
    observers, cut = _lowest(found.observers, extent, f"{observer}s")
    yield from _table(
        f"Each {observer} beside the mean of the rest",
        observers,
        {observer.title(): "observer", "Scores": "n_ratings", "Missing": "n_missing"} | gaps | {_WITHOUT: "without"},
        joined("The offset is how much higher they score, and the distance ignores direction.", _LOOK, cut),
    )
    pairs, cut = _lowest(found.pairs if len(found.observers) > 2 else [], extent, "pairs")
    yield from _table(
        f"{observer.title()}s, two at a time",
        pairs,
        {observer.title(): "first", "Minus": "second", f"{unit.title()}s shared": "n_shared"} | gaps,
        cut,
    )
    yield from _notes(found.notes)


def _lowest(items: Sequence[Any], extent: Extent, nouns: str) -> tuple[list[Any], str]:
    """As many as fit, chosen by least agreement and kept in their order, with the note on the cut."""
    order = sorted(range(len(items)), key=lambda i: 2 if items[i].agreement is None else items[i].agreement)
    kept = [items[i] for i in sorted(order[: extent.rows_of(10)])]
    return kept, extent.cut(len(kept), len(items), nouns, "with least agreement")


def _table(caption: str, items: Sequence[Any], columns: Mapping[str, Any], note: str = "") -> Iterator[Table]:
    """A row per item. A column is an attribute's name or a function, and is left out if it is empty."""
    cells = {
        header: [getattr(item, source) if isinstance(source, str) else source(item) for item in items]
        for header, source in columns.items()
    }
    filled = {header: column for header, column in cells.items() if any(cell is not None for cell in column)}
    if items:
        yield Table(caption, list(filled), list(zip(*filled.values(), strict=True)), note=note)


def _notes(notes: Sequence[str]) -> Iterator[Block]:
    if notes:
        yield Paragraph(" ".join(notes), "quiet")
