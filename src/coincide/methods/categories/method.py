"""The declared question as a method: a chance model, and a distance between categories."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.ratings import Ratings
from coincide.data.scale import Scale
from coincide.messages import Refusal, Remedy, listed, mention, quoted
from coincide.options.categories import CategoryOptions
from coincide.reading.labels import OUT_OF_RANGE, Wanted, numbers_in, out_of_range
from coincide.results import plain
from coincide.sources.spelling import key
from coincide.stats import distances
from coincide.stats.agreement import Sample
from coincide.stats.chance import ChanceModel
from coincide.stats.profiles import Profiles

if TYPE_CHECKING:
    from coincide.reading.square import Square

MOST_FOR_FUNCTION = 2000
MOST_SHARES = 50_000_000  # observers × categories, for Cohen's and Conger's kappa
_LINEAR_TIME = ("nominal", "quadratic", "interval")


@dataclass(frozen=True, eq=False)
class Method:
    """`metric` is nominal, a weight family, one of alpha's levels, or 'own' for the distances in `matrix`."""

    chance: ChanceModel
    metric: str = "nominal"
    period: float | None = None
    matrix: Floats | None = None

    def name(self, ratings_per_unit: float) -> str:
        """The coefficient's name, which for the kappas depends on how many observers there are."""
        chance = self.chance
        name = chance.name_for_two if chance.name_for_two and ratings_per_unit <= 2 else chance.name
        if chance.uses_distances:
            return f"{name} ({'own distances' if self.metric == 'own' else self.metric})"
        return name if self.metric == "nominal" else f"{chance.name_with_weights or name} ({self.metric} weights)"

    def within(self, categories: Ints) -> "Method":
        """The method on only these categories."""
        return self if self.matrix is None else replace(self, matrix=self.matrix[np.ix_(categories, categories)])

    def sample(self, profiles: Profiles, scale: Scale, categories: Ints | None = None) -> Sample:
        """The profiles under this method. `categories[g]` lists group g's places in the scale, if not all."""
        if not self.chance.corrects and profiles.n_categories == 1:  # the interval must allow for a second
            return Sample(replace(profiles, n_categories=2), self.chance, distances.Nominal(2))
        if self.metric == "nominal":
            return Sample(profiles, self.chance, distances.Nominal(profiles.n_categories))
        return Sample(profiles, self.chance, self._distance(profiles, scale, categories))

    def _distance(
        self, profiles: Profiles, scale: Scale, categories: Ints | None
    ) -> distances.Distance | distances.MidRanks:
        """Indexing by `categories` gives a row per group, and by None the row of a single one."""
        if self.matrix is not None:
            own = distances.Pairwise.over(distances.Lookup(self.matrix), np.arange(len(scale))[categories])
            return own if self.chance.uses_distances else replace(own, ceiling=1.0)
        scores = (np.arange(1.0, len(scale) + 1) if scale.numbers is None else scale.numbers)[categories]
        if not self.chance.uses_distances:
            return distances.gwet_distance(self.metric, scores)
        distance = distances.alpha_distance(self.metric, scores, self.period)
        if self.metric == "bipolar" and not scale.declared and isinstance(distance, distances.Pairwise):
            paired = np.zeros(scores.size, bool)
            paired[profiles.slot[profiles.size[profiles.row] >= 2]] = True
            paired = paired.reshape(scores.shape) | ~paired.reshape(scores.shape).any(-1, keepdims=True)
            low, high = scores.min(-1, where=paired, initial=np.inf), scores.max(-1, where=paired, initial=-np.inf)
            return replace(distance, low=low, high=high)
        return distance


@dataclass(frozen=True)
class DeclaredMethod:
    """The declared method, before the categories are known. `given` is the value of `option`: a level or weights."""

    chance: ChanceModel
    option: str
    given: Any
    metric: str
    period: float | None
    square: "Square | None"
    wanted: Wanted

    @classmethod
    def of(cls, options: CategoryOptions, chance: ChanceModel) -> "DeclaredMethod":
        """From the options of one variable."""
        option = "level" if chance.uses_distances else "weights"
        given, metric, square, categories = getattr(options, option), "own", None, options.categories
        if given is None or (
            isinstance(given, str) and (given in distances.FORMULAS or given in ("none", *_LINEAR_TIME))
        ):
            metric = "nominal" if given in (None, "none") else given
        elif not callable(given):
            from coincide.reading.square import read_square

            square = read_square(given, option)
            categories = categories or square.labels
        elif not chance.uses_distances:
            raise Refusal(
                mention("weights") + " takes a name or a matrix. A function of two values is for alpha's level."
            )
        ordered = metric not in ("nominal", "own") or square is not None
        wanted = Wanted(False, ordered, metric == "ratio", chance.by_observer, cast(Any, categories), options.marks)
        return cls(chance, option, given, metric, getattr(options, "period", None), square, wanted)

    def method(self, ratings: Ratings, *, doubt: bool) -> Method:
        """The method on these ratings' categories. With `doubt`, numbers that look like measurements are a stop."""
        scale, method = ratings.scale, Method(self.chance, self.metric, self.period)
        if doubt and self.given is None and not scale.declared and not ratings.headed:
            _check_not_measurements(ratings, self.chance)
        _check_scale(ratings, method)
        if self.metric != "own":
            return method
        matrix = _evaluated(self.given, scale) if self.square is None else _aligned(self.square, scale, self.option)
        return Method(self.chance, self.metric, matrix=_as_distances(matrix, scale, self.option))


def _check_not_measurements(ratings: Ratings, chance: ChanceModel) -> None:
    if ratings.scale.like_measurements(len(ratings.units)):
        codes = {"level": "nominal"} if chance.uses_distances else {"weights": "none"}
        graded = Remedy("Give credit for near misses, by their squared distance.", {"weights": "quadratic"})
        interval = Remedy("They are measurements: use alpha at the interval level.", {"level": "interval"})
        raise Refusal(
            f"The ratings hold {len(ratings.scale):,} different numbers and look like measurements, but this "
            "coefficient would count only exact matches. Measurements suit icc, or interval alpha.",
            remedies=[
                *([interval] if chance.uses_distances else [replace(interval, command="alpha"), graded]),
                Remedy("The numbers are codes for categories.", codes),
            ],
            kind="measurements",
        )


def _check_scale(ratings: Ratings, method: Method) -> None:
    scale, metric = ratings.scale, method.metric
    if scale.declared and scale.numbers is not None and metric not in ("nominal", "own"):
        if metric == "ratio" and scale.numbers.min() < 0:
            raise Refusal(
                "A ratio scale has no negative values, but " + mention("categories") + " has. Choose another scale."
            )
        if out_of_range(scale.numbers).any():
            raise Refusal(f"{OUT_OF_RANGE[0]} " + mention("categories") + " has one that is not.")
    pairwise = metric not in _LINEAR_TIME and not (method.chance.uses_distances and metric in ("ordinal", "circular"))
    if pairwise and len(scale) > distances.MOST_PAIRWISE:
        raise Refusal(
            f"There are {len(scale):,} different values. The {metric} distance is worked out for every pair of them, "
            f"and is limited to {distances.MOST_PAIRWISE:,}. Round the scores, or use alpha at the interval level."
        )
    if method.chance.by_observer:
        if ratings.observers is None:
            raise Refusal(
                "Cohen's and Conger's kappa need each observer's own ratings, and a count table cannot tell who "
                "gave which. Use fleiss or ac1, or give a column per observer."
            )
        if len(ratings.observers) * len(scale) > MOST_SHARES:
            raise Refusal(f"Conger's kappa is limited to {MOST_SHARES:,} observers × categories. Use fleiss.")


def _evaluated(function: Callable[[Any, Any], Any], scale: Scale) -> Floats:
    if len(scale) > MOST_FOR_FUNCTION:
        raise Refusal(
            f"A distance function is called for every pair of values, and is limited to {MOST_FOR_FUNCTION:,}."
        )
    values = plain(scale.values())
    return np.array([[function(a, b) for b in values] for a in values], np.float64)


def _aligned(square: "Square", scale: Scale, option: str) -> Floats:
    """The matrix in the order of the categories: by label, or else as it stands."""
    if square.labels is None:
        if len(square.values) != len(scale):
            raise Refusal(
                f"The matrix has {len(square.values)} rows, but the categories are {listed(scale.labels)}. "
                "List its categories in order with " + mention("categories") + ", or label its rows and columns."
            )
        return square.values

    def spellings(names: Any) -> list[object]:
        return [key(name) if np.isnan(x) else x for name, x in zip(names, numbers_in(names), strict=True)]

    exactly = {name: place for place, name in enumerate(square.labels)}
    alike = {name: place for place, name in enumerate(spellings(square.labels))}
    order = [
        exactly.get(name, alike.get(other)) for name, other in zip(scale.labels, spellings(scale.labels), strict=True)
    ]
    if None in order:
        raise Refusal(
            "The matrix of "
            + mention(option)
            + f" has no row for category {quoted(scale.labels[order.index(None)])}. Add one."
        )
    return square.values.take(np.array(order), 0).take(np.array(order), 1)


def _as_distances(matrix: Floats, scale: Scale, option: str) -> Floats:
    weights = option == "weights"
    delta = 1 - matrix if weights else matrix
    rules = {
        f"be {int(weights)} on the diagonal": np.diag(abs(delta.diagonal()) > 1e-12),
        "lie from 0 to 1" if weights else "be finite and not negative": ~(
            (delta >= 0) & (delta <= (1 if weights else 1e60))
        ),
        "be the same in both directions": ~np.isclose(delta, delta.T, rtol=1e-9, atol=0, equal_nan=True),
    }
    for rule, broken in rules.items():
        if broken.any():
            row, column = np.argwhere(broken)[0]
            pair = f"{quoted(scale.labels[row])} with {quoted(scale.labels[column])}"
            what = "agreement weights" if weights else "distances"
            raise Refusal(f"The {what} must {rule}, but {pair} has {matrix[row, column]:g}. Correct them.")
    return delta
