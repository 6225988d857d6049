"""The audit of numbers. It needs only a few figures for each observer, so every source gets the same one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coincide.arrays import Floats, Ints, sum_by
from coincide.data.names import Names
from coincide.messages import Place, Refusal, Remedy, listed, quoted
from coincide.reading import hints
from coincide.reading.label_audit import FEWEST_APART, accepting, leaving_out
from coincide.reading.reading import Reading
from coincide.reading.summaries import FEWEST_TELLING, KIND
from coincide.sources.spelling import label_text

_NINES = [digits * 10**power // 10**6 for digits in (999_999, 888_888, 777_777) for power in range(2, 7)]
# Numbers that codebooks use for 'not rated' and the like.
CODES = frozenset(map(float, [-1, 9, -9, 97, 98, 997, 998, 9997, 9998, *_NINES, *(-each for each in _NINES)]))
EDGE = 5
FAR = 50  # times the range of all other scores, past which any number is doubted
FEWEST_IN_RANGE = 8  # ratings that show what the scale is


class Spread(NamedTuple):
    """Each observer's lowest and highest number, their sum, how many there are, and how many are not 0.

    `edges` has the few lowest and the few highest distinct numbers of all, in order.
    """

    low: Floats
    high: Floats
    total: Floats
    given: Floats
    nonzero: Floats
    edges: list[float]

    @classmethod
    def of(
        cls, observer: Ints, numbers: Floats, weight: Floats | None, k: int, edges: list[float] | None = None
    ) -> "Spread":
        """From numbers without gaps."""
        weight = np.ones(len(numbers)) if weight is None else weight
        low, high = np.full(k, np.inf), np.full(k, -np.inf)
        np.minimum.at(low, observer, numbers)
        np.maximum.at(high, observer, numbers)
        total, given, nonzero = (
            sum_by(observer, each, k) for each in (numbers * weight, weight, weight * (numbers != 0))
        )
        return cls(low, high, total, given, nonzero, edges or edges_of(np.unique(numbers)))

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Spread":
        """From a column for each observer, with NaN for a gap."""
        ordered = np.sort(matrix.T)  # a gap sorts last
        given = (ordered == ordered).sum(1)
        total, nonzero = np.add.reduce(ordered, 1, where=ordered == ordered), (abs(ordered) > 0).sum(1)
        low, high = np.fmin(ordered[:, 0], np.inf), np.fmax(ordered[np.arange(len(given)), given - 1], -np.inf)
        return cls(low, high, total, given, nonzero, edges_of(np.unique(ordered[ordered == ordered])))


def edges_of(distinct: Floats) -> list[float]:
    """The ends of distinct numbers in order."""
    return [*distinct[:EDGE].tolist(), *distinct[EDGE:][-EDGE:].tolist()]


def far_outside(edges: Sequence[float], count: float) -> list[float]:
    """Codes such as 999 that lie well outside the other numbers, and any number that lies very far outside them."""
    if count < FEWEST_IN_RANGE or len(edges) < 3:
        return []
    found: list[float] = []
    for rest in ([each for each in edges if each not in CODES], edges[:-1], edges[1:]):
        if len(rest) < 2 or len(rest) == len(edges):
            continue
        found += [each for each in edges if not rest[0] <= each <= rest[-1] and _stands_out(each, rest)]
    return sorted(set(found))


def _stands_out(number: float, rest: Sequence[float]) -> bool:
    """A usual code need not lie far off: -1 beside a scale that starts at 1, or 9 beside one that ends at 5."""
    low, high = rest[0], rest[-1]
    gap, span = max(number - high, low - number), high - low
    if number == -1:
        return 1 <= low <= 2 < high and all(each.is_integer() for each in rest)
    if number in CODES:
        return gap >= span * (1 if abs(number) > 99 else 1.5) or (number == 9 and 1 <= low <= high <= 5)
    return gap > FAR * span and len(rest) > 2


@dataclass(frozen=True)
class NumberAudit:
    """`places` gives the first cells that hold any of some numbers. `holder` gives the unit in which each observer
    has a given number, with its row if it has one, or None if there is no such unit."""

    spread: Spread
    observers: Names | None
    reading: Reading
    places: Callable[[list[float]], list[Place]]
    holder: Callable[[Floats], tuple[str, int | None] | None]

    def doubt(self, *, scores: bool) -> Refusal | None:
        """The first doubt that is not settled. Among categories, only a sum and a code are looked for."""
        checks = [(KIND, self._sum), ("outside", self._outside)]
        if scores and self.observers is not None:
            checks += [(KIND, self._derived_observer), ("range", self._ranges)]
        return next((found for kind, check in checks if self.reading.doubts(kind) and (found := check())), None)

    def _sum(self) -> Refusal | None:
        """A unit that holds the sum of the rest."""
        low, high, total, _, nonzero, _ = self.spread
        telling = nonzero > FEWEST_TELLING
        if nonzero[telling].sum() < 2 * (FEWEST_TELLING + 1) or (abs(2 * high - total) > 1e-9 * high)[telling].any():
            return None
        if (low.min() < 0 and nonzero.max() < 10 * FEWEST_TELLING) or not (found := self.holder(high)):
            return None
        name, row = found
        place = Place(f"unit {quoted(name)}" + (f" (row {row})" if row else ""), row)
        leave: dict[str, Any] = {"skip_rows": [row]} if row else {"exclude": {name: "It is the sum of the other units"}}
        remedies = [Remedy("Leave it out.", leave), accepting(KIND, "It is a unit like the others.")]
        return Refusal.at("One unit holds the sums of all the others:", [place], remedies=remedies, kind=KIND)

    def _outside(self) -> Refusal | None:
        if not (found := far_outside(self.spread.edges, self.spread.given.sum())):
            return None
        shown, rest = list(map(label_text, found)), [each for each in self.spread.edges if each not in found]
        remedies = [
            Remedy(f"{listed(shown)} means that the unit was not rated.", {"missing": shown}),
            accepting("outside", f"{listed(shown)} is a rating."),
        ]
        why = f"The other ratings run from {rest[0]:g} to {rest[-1]:g}, so {listed(shown)} may be a code or a slip:"
        return Refusal.at(why, self.places(found), remedies=remedies, kind="outside")

    def _derived_observer(self) -> Refusal | None:
        """An observer whose ratings add up to the others' sum or, where only theirs have fractions, to their mean."""
        low, high, total, count, _, _ = self.spread
        k = len(total)
        if k < 3 or self.reading.observers or self.observers is None or np.ptp(count) or count[0] < FEWEST_IN_RANGE:
            return None
        others, fractions = total.sum() - total, (total % 1 != 0) | (low % 1 != 0) | (high % 1 != 0)
        derived = (abs(total - others) <= 1e-9 * abs(total)) & (high > np.sort(high)[-2]) & (total > 2 * high)
        if fractions.sum() == 1:
            derived |= fractions & (abs(total - others / (k - 1)) <= 0.005 * count)
        if not derived.any():
            return None
        name = quoted(self.observers[derived.argmax()])
        remedies = [*leaving_out(self.observers, derived), accepting(KIND, f"{name} is an observer.")]
        return Refusal(
            f"The ratings of {name} seem to be the sums or means of the others'.", remedies=remedies, kind=KIND
        )

    def _ranges(self) -> Refusal | None:
        """Observers whose scores lie in a range that does not meet the others'."""
        low, high, _, count, _, _ = self.spread
        if low.max() <= high.min() or (low >= high).all() or self.observers is None:
            return None
        order = np.argsort(low)
        reach, below = np.maximum.accumulate(high[order])[:-1], count[order].cumsum()[:-1]
        gaps = (low[order][1:] > reach) & (below >= FEWEST_APART) & (count.sum() - below >= FEWEST_APART)
        if not gaps.any():
            return None
        apart = low <= reach[gaps.argmax()]
        apart = ~apart & (count > 0) if 2 * apart.sum() >= len(apart) else apart
        own, rest = (f"{low[each].min():g} to {high[each].max():g}" for each in (apart, ~apart))
        names = listed(self.observers.take(apart.nonzero()[0]))
        why = f"The scores of {names} run from {own}, and the others' from {rest}."
        keep = accepting("range", "They rate the same thing, on the same scale.")
        return Refusal(
            why + " They may measure something else.",
            remedies=[*leaving_out(self.observers, apart), keep],
            kind="range",
        )


def named_summaries(names: Any) -> list[str]:
    """Among distinct names, those that say no more than Total or Mean."""
    if hasattr(names, "str"):  # a Polars series
        return list(names.filter(names.str.contains(hints.TOTAL_OR_MEAN)).head(EDGE))
    return list(filter(re.compile(hints.TOTAL_OR_MEAN).match, names))[:EDGE] if isinstance(names, list) else []


def check_names(units: Sequence[str], numbered: bool, observers: Names | None, reading: Reading) -> None:
    """A unit called Total among `numbered` ones, or an observer called Mean. `units` are the names that say so."""
    if not reading.doubts(KIND):
        return
    if units and numbered:
        leave = Remedy(f"Leave out {listed(units)}.", {"exclude": dict.fromkeys(units, "It is a summary, not a unit")})
        why = f"The units are numbered, so {listed(units)} may be a summary of the others."
        raise Refusal(why, remedies=[leave, accepting(KIND, "It is a unit like the others.")], kind=KIND)
    if observers is not None and not reading.observers and (found := named_summaries(observers.values)):
        remedies = [*leaving_out(observers, np.isin(list(observers), found)), accepting(KIND, "It is an observer.")]
        raise Refusal(f"The observer {listed(found)} may be a summary of the others.", remedies=remedies, kind=KIND)
