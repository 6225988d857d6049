"""Which charts suit a set of ratings in categories, and the counts that they draw."""

from collections.abc import Iterator, Sequence

import numpy as np

from coincide.arrays import Ints
from coincide.data.ratings import Ratings
from coincide.methods.categories.working import CategoryWorking
from coincide.methods.shared.charts import MOST_OBSERVERS, MOST_UNITS, gap_pattern, profiles
from coincide.report import charts
from coincide.report.document import Chart
from coincide.report.extent import distinct
from coincide.stats.coincidences import coincidences

MOST_SQUARE = 12


def direct(working: CategoryWorking) -> Iterator[Chart]:
    """The ratings themselves: unit by unit where that can be read, and otherwise by category."""
    ratings, scale = working.ratings, working.ratings.scale
    few = len(scale) <= len(charts.TINTS)
    identified = ratings.observers is not None and len(ratings.observers) <= MOST_OBSERVERS
    drawable = few or (identified and scale.numbers is not None)
    most = MOST_UNITS if identified else MOST_UNITS // 2
    if not (drawable and len(units := np.sort(working.most_disagreeing(most)))):
        yield _totals(working)
        return
    names, observers = distinct(ratings.units.take(units)), list(ratings.observers or ()) if identified else []

    def spec() -> charts.Spec:
        if not identified:
            return charts.stacked(working.unit_counts(units).tolist(), names, list(scale.labels), "Unit")
        grid = ratings.grid(units).tolist()
        if not few and scale.numbers is not None:
            scores = [[float(scale.numbers[k]) if k >= 0 else None for k in row] for row in grid]
            return profiles(scores, names, observers, ("Unit", "Observer"))
        axes = charts.Axes(observers, names, ("Observer", "Unit"))
        return charts.tiles(list(zip(*grid, strict=True)), axes, list(scale.labels))

    how = "A bar of one color is a unit on which all ratings agree."
    if identified:
        how = "A column of one category is a unit on which all agree." if few else "Marks that coincide are agreement."
    if len(units) < len(ratings.units):
        how += f" Of {len(ratings.units):,} units, these {len(units)} disagree most."
    yield Chart("ratings", "Ratings, unit by unit", how, spec)


def _totals(working: CategoryWorking) -> Chart:
    labels = working.ratings.scale.labels

    def spec() -> charts.Spec:
        totals = np.array(working.totals())
        chosen = np.sort(np.argsort(-totals, kind="stable")[:MOST_OBSERVERS])
        return charts.bars(totals[chosen].tolist(), list(labels.take(chosen)), ("Category", "Ratings"))

    cut = f" Of {len(labels):,}, the {MOST_OBSERVERS} most used are shown." if len(labels) > MOST_OBSERVERS else ""
    return Chart("ratings", "Ratings by category", "How often each category was given." + cut, spec)


def missingness(working: CategoryWorking, with_gaps: Ints) -> Iterator[Chart]:
    """Who skipped which of the first units with a gap."""
    ratings, units = working.ratings, with_gaps[:MOST_UNITS]
    if len(units) and ratings.observers is not None and len(ratings.observers) <= MOST_OBSERVERS:
        names, observers = list(ratings.units.take(units)), list(ratings.observers)
        yield gap_pattern((ratings.grid(units) < 0).T.tolist(), observers, names, len(with_gaps), ("Observer", "Unit"))


def confusion(working: CategoryWorking) -> Iterator[Chart]:
    """Two observers' contingency table; for more, the coincidence matrix."""
    ratings, q = working.ratings, len(working.ratings.scale)
    if q > MOST_SQUARE:
        return
    labels, diagonal = list(ratings.scale.labels), "Agreement lies on the diagonal."
    if len(ratings.observers or ()) == 2 and ratings.entries.observer is not None:
        names = list(ratings.observers or ())
        how = f"The units that both rated, counted by the category that each gave. {diagonal}"
        yield Chart("confusion", "Confusion matrix", how, lambda: charts.matrix(_crossed(ratings), labels, names))
        return

    def spec() -> charts.Spec:
        row, column, amount = coincidences(working.sample.profiles)
        amounts = np.bincount(row * q + column, amount, q * q).round(9).reshape(q, q).tolist()
        return charts.matrix(amounts, labels, ("One rating", "Another of the same unit"))

    how = f"How often two categories were given to the same unit, with each rating counted once. {diagonal}"
    yield Chart("coincidence", "Categories given to the same unit", how, spec)


def _crossed(ratings: Ratings) -> Sequence[Sequence[float]]:
    q, (row, category, _, observer) = len(ratings.scale), ratings.entries
    pairs = np.full((2, ratings.n_rows), -1)
    pairs[observer, row] = category
    both = (pairs >= 0).all(0)
    return list(np.bincount((pairs[0] * q + pairs[1])[both], ratings.frequency[both], q * q).reshape(q, q).tolist())


def observer_profiles(working: CategoryWorking) -> Iterator[Chart]:
    """How often each observer used each category."""
    ratings, (row, category, _, observer) = working.ratings, working.ratings.entries
    k, q = len(ratings.observers or ()), len(ratings.scale)
    if observer is None or not 0 < k <= MOST_OBSERVERS or q > len(charts.TINTS):
        return
    counts = np.bincount(observer.astype(np.int64) * q + category, ratings.frequency[row], k * q).reshape(k, q)
    yield Chart(
        "profiles",
        "Each observer's use of the categories",
        "Among observers who rated the same units, a bar that is divided differently shows a different habit.",
        lambda: charts.stacked(counts.tolist(), list(ratings.observers or ()), list(ratings.scale.labels), "Observer"),
    )
