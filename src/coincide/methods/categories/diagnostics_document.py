"""The diagnostics of categories as tables."""

from collections.abc import Iterator

from coincide.methods.categories.diagnostics import Diagnostics
from coincide.methods.shared.diagnostic_tables import LOOK, WITHOUT, footnote, lowest, table
from coincide.report.document import Block
from coincide.report.extent import Extent
from coincide.report.wording import joined


def tables(found: Diagnostics, extent: Extent) -> Iterator[Block]:
    """Where the disagreement lies: by unit, category, observer and pair of observers."""
    yield from table(
        "Units that disagree most",
        found.units,
        {"Unit": "unit", "Ratings": lambda unit: extent.tally(unit.counts), "Disagreement": "disagreement"},
        "Disagreement is the mean distance between two of the unit's ratings.",
    )
    yield from table(
        "Categories that get confused",
        found.confusions,
        {"Category": "first", "With": "second", "Coincidences": "coincidences", "Share of mismatches": "share"},
    )
    categories, cut = lowest(found.categories, extent, "categories")
    yield from table(
        "Agreement by category",
        categories,
        {"Category": "category", "Ratings": "n_ratings", "Agreement": "agreement"},
        joined("Given one rating in this category, how often another rating of the same unit matches it.", cut),
    )
    observers, cut = lowest(found.observers, extent, "observers")
    yield from table(
        "Each observer beside the rest",
        observers,
        {"Observer": "observer", "Ratings": "n_ratings", "Missing": "n_missing"}
        | {"Exact matches": "agreement", "Mean distance": "distance", WITHOUT: "without"}
        | {"Leans to": "lean", "By": "lean_excess", "Mean offset": "offset"},
        joined("A lean is the category that they give more often than the others do, by that share.", LOOK, cut),
    )
    yield from table(
        "Observers, two at a time",
        found.pairs if len(found.observers) > 2 else [],
        {"Observer": "first", "With": "second", "Units shared": "n_units"}
        | {"Exact matches": "agreement", "Mean distance": "distance"},
    )
    yield from footnote(found.notes)
