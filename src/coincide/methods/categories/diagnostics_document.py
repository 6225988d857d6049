"""The diagnostics of categories as tables."""

from collections.abc import Iterator

from coincide.methods.categories.diagnostics import Diagnostics, ObserverDiagnostic
from coincide.methods.shared.diagnostic_tables import LOOK, WITHOUT, footnote, lowest, table
from coincide.report.document import Block, shown
from coincide.report.extent import Extent
from coincide.report.wording import joined

_MORE_OFTEN = "'Gives more often' compares their share of ratings in a category with the others' on the same units."


def _more_often(observer: ObserverDiagnostic) -> str | None:
    """As in 'B, by 3.5 percentage points'."""
    if observer.lean_excess is None:
        return None
    return f"{observer.lean}, by {shown(100 * observer.lean_excess, 1)} percentage points"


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
        | {"Gives more often": _more_often, "Runs higher by": "offset"},
        joined(_MORE_OFTEN, LOOK, cut),
    )
    yield from table(
        "Observers, two at a time",
        found.pairs if len(found.observers) > 2 else [],
        {"Observer": "first", "With": "second", "Units shared": "n_units"}
        | {"Exact matches": "agreement", "Mean distance": "distance"},
    )
    yield from footnote(found.notes)
