"""How far apart two categories are: δ, symmetric and zero on the diagonal.

The coefficients need only a few sums over δ. Nominal and squared distances give them in linear time; the others
form δ a block at a time. Scores have the shape [..., groups, categories].
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np

from coincide.arrays import Floats, Ints, sum_by
from coincide.stats.profiles import Profiles, pairs_within

MOST_PAIRWISE = 20_000  # categories, for a distance that must be worked out pair by pair
_BLOCK = 1 << 20


class Distance(ABC):
    """The sums over δ that the coefficients use."""

    q: int

    @abstractmethod
    def between(self, k: Ints, l: Ints) -> Floats:  # noqa: E741
        """δ for pairs of places in the flattened groups × categories array."""

    @abstractmethod
    def spread(self, shares: Floats, group: Ints | None = None) -> Floats:
        """δ·v for each row v of `shares`. Row i belongs to `group[i]`, or else to group i."""

    @abstractmethod
    def mean_square(self, shares: Floats) -> Floats:
        """The mean of δ² in each group, between two independent draws from its shares."""

    @property
    @abstractmethod
    def largest(self) -> Any:
        """The greatest δ in each group."""

    @cached_property
    def row_sums(self) -> Floats:
        """δ·1 in each group."""
        return self.spread(np.ones((1, self.q)))

    def costliest_step(self, shares: Floats) -> Floats | float:
        """The δ of a miss by one step where that costs most, if it costs far more there than elsewhere; else 0."""
        return 0.0

    def toward(self, profiles: Profiles) -> Floats:
        """δ·c for each profile's counts c, at the categories that it has."""
        slot, count = profiles.slot, profiles.count
        sums = np.zeros(len(slot))
        for i, j in pairs_within(profiles.row):
            delta = self.between(slot[i], slot[j])
            sums[i] += count[j] * delta
            sums[j] += count[i] * delta
        return sums

    def within(self, profiles: Profiles) -> Floats:
        """c'δc for each profile."""
        return sum_by(profiles.row, profiles.count * self.toward(profiles), len(profiles.size))


@dataclass(frozen=True)
class Nominal(Distance):
    """Any two categories are equally far apart."""

    q: int

    def between(self, k: Ints, l: Ints) -> Floats:  # noqa: E741
        return np.asarray(k != l, np.float64)

    def spread(self, shares: Floats, group: Ints | None = None) -> Floats:
        return np.asarray(shares.sum(-1, keepdims=True) - shares)

    def toward(self, profiles: Profiles) -> Floats:
        return profiles.size[profiles.row] - profiles.count

    def mean_square(self, shares: Floats) -> Floats:
        return np.asarray(np.vecdot(shares, self.spread(shares)))

    @property
    def largest(self) -> float:
        return 1.0


class Squared(Distance):
    """The squared distance between points on a line or in a plane, from moments about the mean."""

    def __init__(self, *axes: Floats) -> None:
        self.q = axes[0].shape[-1]
        self.axes = [axis - axis[..., self.q // 2, None] for axis in axes]  # an exact shift, so 1e9 costs no digits

    def between(self, k: Ints, l: Ints) -> Floats:  # noqa: E741
        return np.asarray(sum((axis.ravel()[k] - axis.ravel()[l]) ** 2 for axis in self.axes))

    def spread(self, shares: Floats, group: Ints | None = None) -> Floats:
        total = shares.sum(-1, keepdims=True)
        squares: Any = 0
        for axis in self.axes:
            x = axis if group is None or axis.shape[-2] == 1 else axis[..., group, :]
            squares = squares + (x - np.vecdot(shares, x)[..., None] / np.where(total > 0, total, 1)) ** 2
        return np.asarray(total * squares + np.vecdot(shares, squares)[..., None])

    def deviations(self, profiles: Profiles, axis: Floats) -> Floats:
        """Each counted category's distance from the mean of its profile."""
        x = axis.reshape(*axis.shape[:-2], -1).take(profiles.slot, -1)
        means = sum_by(profiles.row, profiles.count * x, len(profiles.size)) / np.maximum(profiles.size, 1)
        x -= means.take(profiles.row, -1)
        return x

    def _squared_deviations(self, profiles: Profiles) -> Floats:
        return reduce(np.add, (self.deviations(profiles, axis) ** 2 for axis in self.axes))

    def toward(self, profiles: Profiles) -> Floats:
        squares = self._squared_deviations(profiles)
        spread = sum_by(profiles.row, profiles.count * squares, len(profiles.size))
        return np.asarray(profiles.size[profiles.row] * squares + spread[profiles.row])

    def within(self, profiles: Profiles) -> Floats:
        squares = self._squared_deviations(profiles)
        squares *= profiles.count
        mixed = np.bincount(profiles.row, minlength=len(profiles.size)) > 1  # others are zero exactly
        return 2 * profiles.size * mixed * sum_by(profiles.row, squares, len(profiles.size))

    def mean_square(self, shares: Floats) -> Floats:
        centered = [axis - np.vecdot(shares, axis)[..., None] for axis in self.axes]
        norms = reduce(np.add, (axis**2 for axis in centered))
        products = sum(np.vecdot(shares * a, b) ** 2 for a in centered for b in centered)
        return np.asarray(2 * np.vecdot(shares * norms, norms) + 2 * np.vecdot(shares, norms) ** 2 + 4 * products)

    @cached_property
    def largest(self) -> Any:
        (line,) = self.axes
        return np.ptp(line, axis=-1) ** 2


# δ from two scores and the lowest and highest score of their scale.
Formula: TypeAlias = Callable[[Any, Any, Any, Any], Any]


@dataclass(frozen=True, eq=False)
class Pairwise(Distance):
    """Any other distance. Its cost grows with the square of the categories."""

    formula: Formula
    scores: Any
    low: Any
    high: Any
    ceiling: float | None = None  # stands for the largest distance, for weights that are not to be rescaled

    @classmethod
    def over(cls, formula: Formula, scores: Any) -> "Pairwise":
        """On a scale that runs from the lowest of these scores to the highest."""
        return cls(formula, scores, scores.min(-1), scores.max(-1))

    @property
    def q(self) -> int:  # type: ignore[override]
        return int(self.scores.shape[-1])

    def _delta(self, a: Any, b: Any, low: Any, high: Any) -> Floats:
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where(a == b, 0.0, self.formula(a, b, low, high))

    def between(self, k: Ints, l: Ints) -> Floats:  # noqa: E741
        flat, group = self.scores.ravel(), k // self.q
        return self._delta(flat[k], flat[l], self.low[group], self.high[group])

    def _blocks(self) -> Iterator[Floats]:
        """δ as [groups, categories, some categories]."""
        step = max(1, _BLOCK // self.scores.size)
        for start in range(0, self.q, step):
            some = self.scores[:, None, start : start + step]
            yield self._delta(self.scores[:, :, None], some, self.low[:, None, None], self.high[:, None, None])

    def spread(self, shares: Floats, group: Ints | None = None) -> Floats:
        if len(self.scores) == 1:
            return np.concatenate([shares @ block[0] for block in self._blocks()], -1)
        if group is not None:
            return replace(self, scores=self.scores[group], low=self.low[group], high=self.high[group]).spread(shares)
        return np.concatenate([np.vecmat(shares, block) for block in self._blocks()], -1)

    def mean_square(self, shares: Floats) -> Floats:
        spread = np.concatenate([np.vecmat(shares, block**2) for block in self._blocks()], -1)
        return np.asarray(np.vecdot(spread, shares))

    @cached_property
    def largest(self) -> Any:
        return self.ceiling or np.max([block.max((1, 2)) for block in self._blocks()], 0)


class Proportional(Pairwise):
    """The ratio distance. Near zero the least of misses is a great one: 0 and 1 lie as far apart as can be."""

    def costliest_step(self, shares: Floats) -> Floats:
        used = np.sort(np.where(shares > 0, self.scores, np.nan), -1)
        lowest, step = used[:, 0], np.fmin.reduce(np.diff(used), -1, initial=np.inf)
        return self._delta(lowest, lowest + step, self.low, self.high)


@dataclass(frozen=True, eq=False)
class MidRanks:
    """The ordinal distance, which depends on the totals. `order` sorts each group's categories, unless they are."""

    order: Ints | None

    def at(self, totals: Floats) -> Squared:
        """The distance when the categories have these totals."""
        return Squared(self.running(totals))

    def running(self, values: Floats, *, downward: bool = False) -> Floats:
        """For each category, half its own value and all of those below it (or above it)."""
        if self.order is None:
            sums = values.cumsum(-1)
        else:
            order, sums = np.broadcast_to(self.order, values.shape), np.empty_like(values)
            np.put_along_axis(sums, order, np.take_along_axis(values, order, -1).cumsum(-1), -1)
        sums -= values / 2
        return np.subtract(values.sum(-1, keepdims=True), sums, out=sums) if downward else sums


def _linear(a: Any, b: Any, low: Any, high: Any) -> Any:
    return abs(a - b)


def _radical(a: Any, b: Any, low: Any, high: Any) -> Any:
    return np.sqrt(abs(a - b))


def _ranks_apart(a: Any, b: Any, low: Any, high: Any) -> Any:
    return abs(a - b) * (abs(a - b) + 1) / 2


def _ratio(a: Any, b: Any, low: Any, high: Any) -> Any:
    return ((a - b) / (a + b)) ** 2


def _circular(a: Any, b: Any, low: Any, high: Any) -> Any:
    return np.sin(np.pi * (a - b) / (high - low + 1)) ** 2


def _bipolar(a: Any, b: Any, low: Any, high: Any) -> Any:
    a, b = np.clip(a, low, high), np.clip(b, low, high)
    return np.nan_to_num((a - b) ** 2 / (((a - low) + (b - low)) * ((high - a) + (high - b))))


FORMULAS: dict[str, Formula] = {
    "linear": _linear,
    "radical": _radical,
    "ordinal": _ranks_apart,
    "ratio": _ratio,
    "circular": _circular,
    "bipolar": _bipolar,
}


@dataclass(frozen=True, eq=False)
class Lookup:
    """A user's own matrix as a formula whose scores are the categories' positions."""

    matrix: Floats

    def __call__(self, a: Any, b: Any, low: Any, high: Any) -> Any:
        return self.matrix[a, b]


def _by_formula(name: str, scores: Any) -> Pairwise:
    return (Proportional if name == "ratio" else Pairwise).over(FORMULAS[name], scores)


def gwet_distance(weights: str, scores: Floats) -> Distance:
    """The distance behind one of Gwet's weight families: the weights are 1 − δ / max δ."""
    if weights == "quadratic":
        return Squared(scores)
    return _by_formula(weights, scores.argsort(-1).argsort(-1) if weights == "ordinal" else scores)


def alpha_distance(level: str, scores: Floats, period: float | None = None) -> Distance | MidRanks:
    """Krippendorff's squared distance at a level of measurement above nominal."""
    if level == "ordinal":
        return MidRanks(None if (scores[..., 1:] > scores[..., :-1]).all() else scores.argsort(-1))
    if level == "interval":
        return Squared(scores)
    if period is not None:
        angles = scores % period * (2 * np.pi / period)
        return Squared(np.cos(angles) / 2, np.sin(angles) / 2)  # sin²(θ/2) is a squared chord of this circle
    return _by_formula(level, scores)
