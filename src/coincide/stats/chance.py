"""The models of chance. Each coefficient on categories is 1 − Do/De, and differs from the others only in its model.

A model gives the expected disagreement De, and says in words what it is. The counting, the standard error, the
intervals, the checks and the document ask a model for its properties, and never for its name. Reports credit the
textbook interval to irrCAC, which has every model here; one that it lacks needs other words in `textbook_interval`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from coincide.arrays import Floats, Ints, sum_by
from coincide.stats.distances import Distance

Expected: TypeAlias = tuple[Any, Floats | None]  # De, and its gradient in the shares where it depends on them


class Panels(NamedTuple):
    """Those who have their own category shares, which are observers or whole groups. Each lies in a `group`."""

    group: Ints
    n_groups: int

    def totals(self, values: Floats) -> Floats:
        """Sum [..., panels, categories] to [..., groups, categories]."""
        return sum_by(self.group, values.swapaxes(-1, -2), self.n_groups).swapaxes(-1, -2)


class ChanceTerms(NamedTuple):
    """The numbers in a chance term that is written out. `number` rounds one for display.

    `shares` has a row for each panel, and `sum_of_weights` is None where near misses earn no credit.
    """

    shares: Sequence[Sequence[float]]
    sum_of_weights: float | None
    number: Callable[[float], str]

    def products(self, first: Sequence[float], second: Sequence[float]) -> str:
        """As in '0.25 × 0.75 + 0.75 × 0.25'."""
        return " + ".join(f"{self.number(a)} × {self.number(b)}" for a, b in zip(first, second, strict=True))


class ChanceModel(ABC):
    """One coefficient: its expected disagreement, its properties and its words."""

    command: ClassVar[str]
    name: ClassVar[str]
    name_for_two: ClassVar[str | None] = None  # where it has another for two observers
    name_with_weights: ClassVar[str | None] = None
    formula: ClassVar[tuple[str, str]]  # the chance term in words, without and with weights; p is a category's share
    limits: ClassVar[tuple[str, ...]]  # what a reader must know of the value

    corrects: ClassVar[bool] = True  # whether it allows for chance at all
    uses_shares: ClassVar[bool] = True  # whether De depends on how often each category was given
    counts_categories: ClassVar[bool] = False  # whether a category that nobody used changes De
    by_observer: ClassVar[bool] = False  # whether each observer has their own shares
    by_value: ClassVar[bool] = False  # whether pairable values weigh alike and are drawn without replacement
    uses_distances: ClassVar[bool] = False  # whether it takes a level of measurement in place of agreement weights

    @property
    def from_ratings(self) -> bool:
        """Whether chance pairs are drawn from the ratings given, and not from the scale."""
        return self.uses_shares and not self.counts_categories

    @abstractmethod
    def expected(self, distance: Distance, shares: Floats, panels: Panels) -> Expected:
        """De for each group, from shares of the shape [..., panels, categories]."""

    def written_out(self, terms: ChanceTerms) -> str:
        """`formula` with its numbers put in; nothing where that is too long to follow."""
        return ""


class NoChance(ChanceModel):
    """Pair agreement: Do is measured against the greatest disagreement that there can be."""

    command, name = "percent", "Pair agreement"
    limits = ("No allowance is made for chance: when one category dominates, ratings often match by chance alone.",)
    corrects = uses_shares = False

    def expected(self, distance: Distance, shares: Floats, panels: Panels) -> Expected:
        return distance.largest, None


class BrennanPrediger(ChanceModel):
    """Chance is a blind choice among the categories."""

    command, name = "brennan-prediger", "Brennan-Prediger coefficient"
    formula = "1 / Q", "sum of weights / (Q × Q)"
    limits = ("The chance term takes all categories as equally likely, so an unused one raises the value.",)
    uses_shares, counts_categories = False, True

    def expected(self, distance: Distance, shares: Floats, panels: Panels) -> Expected:
        return distance.row_sums.sum(-1) / distance.q**2, None

    def written_out(self, terms: ChanceTerms) -> str:
        q = len(terms.shares[0])
        return f"1 / {q}" if terms.sum_of_weights is None else f"{terms.number(terms.sum_of_weights)} / ({q} × {q})"


class Gwet(ChanceModel):
    """Observers choose blindly on the hard units, which are the more common the more even the shares are."""

    command, name, name_with_weights = "ac1", "Gwet's AC1", "Gwet's AC2"
    formula = "sum of p × (1 − p) / (Q − 1)", "sum of weights / (Q × (Q − 1)) × sum of p × (1 − p)"
    limits = ("The value depends on how many categories there are, used or not. It is not comparable with a kappa.",)
    counts_categories = True

    def expected(self, distance: Distance, shares: Floats, panels: Panels) -> Expected:
        q = distance.q
        credit = (q * q * distance.largest - distance.row_sums.sum(-1)) / np.float64(q * (q - 1))
        return distance.largest - credit * (1 - np.vecdot(shares, shares)), 2 * credit[..., None] * shares

    def written_out(self, terms: ChanceTerms) -> str:
        (shares,) = terms.shares
        q, spread = len(shares), terms.products(shares, [1 - share for share in shares])
        if terms.sum_of_weights is None:
            return f"({spread}) / {q - 1}"
        return f"{terms.number(terms.sum_of_weights)} / ({q} × {q - 1}) × ({spread})"


class PooledShares(ChanceModel):
    """Chance draws two ratings from the shares of all observers together."""

    def expected(self, distance: Distance, shares: Floats, panels: Panels) -> Expected:
        spread = distance.spread(shares)
        return np.vecdot(shares, spread), 2 * spread


class Fleiss(PooledShares):
    """Pooled shares, in which every unit weighs alike."""

    command, name, name_for_two = "fleiss", "Fleiss's kappa", "Scott's pi"
    formula = "sum of p × p", "sum over pairs of categories of weight × one's p × the other's p"
    limits = (
        "The value depends on how common each category is: when one dominates, it can be low although "
        "nearly all ratings match.",
    )

    def written_out(self, terms: ChanceTerms) -> str:
        (shares,) = terms.shares
        return terms.products(shares, shares) if terms.sum_of_weights is None else ""


class Krippendorff(PooledShares):
    """Pooled shares of the pairable values."""

    command, name = "alpha", "Krippendorff's alpha"
    limits = (
        "Alpha uses the ratings given. If observers skipped the harder units, it cannot correct for that.",
        "The value depends on how varied the ratings are: when one category dominates, it can be low although "
        "nearly all ratings match.",
    )
    by_value = uses_distances = True


class Cohen(ChanceModel):
    """Chance draws one rating from the shares of each of two different observers."""

    command, name, name_for_two = "cohen", "Conger's kappa", "Cohen's kappa"
    formula = (
        "sum of one observer's p × another's p, averaged over pairs of observers",
        "sum of weight × one observer's p × another's p, averaged over pairs of observers",
    )
    limits = (
        "The value depends on how often each observer uses each category: when one category dominates, it can be "
        "low although nearly all ratings match.",
    )
    by_observer = True

    def expected(self, distance: Distance, shares: Floats, panels: Panels) -> Expected:
        group, n_groups = panels
        others = distance.spread(panels.totals(shares).take(group, -2) - shares, group)
        observers = sum_by(group, shares.sum(-1) > 0, n_groups)
        others /= (observers * (observers - 1)).take(group, -1)[..., None]
        return sum_by(group, np.vecdot(shares, others), n_groups), 2 * others

    def written_out(self, terms: ChanceTerms) -> str:
        return terms.products(*terms.shares) if terms.sum_of_weights is None and len(terms.shares) == 2 else ""


MODELS = {each.command: each for each in (Gwet(), Fleiss(), Cohen(), BrennanPrediger(), NoChance(), Krippendorff())}
