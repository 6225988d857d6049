"""Units needed for a wanted interval, found by putting simulated studies through the default interval."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.stats.agreement import Sample
from coincide.stats.anova import MeanSquares
from coincide.stats.chance import ChanceModel
from coincide.stats.distances import Nominal
from coincide.stats.icc import Form, step_up
from coincide.stats.icc_intervals import limits, with_fixed_raters
from coincide.stats.intervals import calibrated
from coincide.stats.profiles import Profiles

FEWEST, MOST = 5, 1_000_000  # units
STUDIES, FEWER_STUDIES, MANY_PROFILES = 4000, 1000, 12


@dataclass(frozen=True)
class CategoryStudy:
    """Each rating is the unit's true category with probability √kappa, and otherwise a draw from `shares`."""

    chance: ChanceModel
    kappa: float
    shares: Floats
    ratings: int

    @cached_property
    def profiles(self) -> tuple[Ints, Floats]:
        """Every way to count a unit's ratings into categories, and its probability."""
        q, right = len(self.shares), math.sqrt(self.kappa)
        counts = np.array([np.bincount(c, minlength=q) for c in combinations_with_replacement(range(q), self.ratings)])
        ways = np.array([math.factorial(self.ratings) / math.prod(map(math.factorial, row)) for row in counts.tolist()])
        given_truth = right * np.eye(q) + (1 - right) * self.shares
        chances = ways * ((given_truth ** counts[:, None]).prod(-1) @ self.shares)
        return counts, chances / chances.sum()

    def simulate(self, units: int, level: float, rng: np.random.Generator) -> tuple[Floats, ...]:
        """The lower and upper limits of many studies, NaN where the coefficient is undefined."""
        counts, chances = self.profiles
        studies, q = STUDIES if len(counts) <= MANY_PROFILES else FEWER_STUDIES, len(self.shares)
        drawn = rng.multinomial(units, chances, studies)
        study, profile = drawn.nonzero()
        row, category = (counts > 0)[profile].nonzero()
        frequency, count = drawn[study, profile].astype(np.float64), counts[profile[row], category].astype(np.float64)
        sizes = np.full(len(study), float(self.ratings))
        found = calibrated(
            Sample(Profiles(q, frequency, sizes, row, category, count, study, studies), self.chance, Nominal(q)), level
        )
        return found.low, found.high


@dataclass(frozen=True)
class ScoreStudy:
    """Normal scores whose ICC in this `form` is `icc`. `rater_share` of the rest lies in the raters' levels."""

    form: Form
    icc: float
    ratings: int
    rater_share: float
    new_raters: bool

    def simulate(self, units: int, level: float, rng: np.random.Generator) -> tuple[Floats, ...]:
        """The lower and upper limits of many studies, drawn as their mean squares."""
        n, k = units, self.ratings
        single = step_up(self.icc, 1 / k) if self.form.average else self.icc
        raters, error = (1 - single) * self.rater_share, (1 - single) * (1 - self.rater_share)
        df = n - 1, k - 1, (n - 1) * (k - 1)
        by_targets, by_raters, by_error = (rng.chisquare(each, STUDIES) / each for each in df)
        if self.new_raters:
            between = (error + n * raters) * by_raters
        else:
            between = error * rng.noncentral_chisquare(k - 1, n * (k - 1) * raters / error, STUDIES) / (k - 1)
        squares = MeanSquares(n, k, (error + k * single) * by_targets, between, error * by_error, *df)
        if self.form.kind == "A" and not self.new_raters:
            squares = with_fixed_raters(squares)
        return limits(self.form.view(squares), self.form, k, level, new_raters=self.new_raters)


def ac1_by_chance(shares: Floats) -> float:
    """AC1 when raters guess by the shares alone. It rises from there to 1 in proportion to kappa."""
    matching = float(shares @ shares)
    chance = (1 - matching) / (len(shares) - 1)
    return (matching - chance) / (1 - chance)


def fewest_units(excess: Callable[[int], float]) -> int | None:
    """The fewest units, to within 1%, at which `excess` is at most 1. None if `MOST` are too few.

    `excess` is the interval's reach over the reach allowed, so it falls about as the square root of the units.
    """
    short, enough, units = FEWEST - 1, MOST + 1, 50
    while enough - short > (step := max(1, units // 100)) or enough > MOST:
        ratio = excess(units)
        if ratio <= 1:
            enough = units
        elif units == MOST:
            return None
        else:
            short = units
        guess = units * min(max(ratio, 0.1), 10) ** 2
        if enough > MOST:
            units = min(math.ceil(1.05 * guess), MOST)
        elif short < guess < enough:
            units = min(max(round(guess), short + step), enough - step)
        else:
            units = (short + enough) // 2
        units = min(max(units, short + 1), enough - 1)
    return enough
