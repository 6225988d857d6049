"""How many units a study needs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from coincide.arrays import Floats
from coincide.messages import Refusal, mention
from coincide.options.sample_size import SampleSizeOptions
from coincide.results import HIDDEN, Outcome
from coincide.stats.chance import ChanceModel, Fleiss, Gwet, Krippendorff
from coincide.stats.icc import Form
from coincide.stats.sample_size import FEWEST, MOST, CategoryStudy, ScoreStudy, ac1_by_chance, fewest_units

MOST_PROFILES = 500
CATEGORICAL: dict[str | None, tuple[ChanceModel, str]] = {
    "ac1": (Gwet(), "Gwet's AC1"),
    "kappa": (Fleiss(), "Kappa"),
    "alpha": (Krippendorff(), "Krippendorff's alpha (nominal)"),
}


@dataclass(frozen=True)
class Prospect:
    """What studies of `n_units` give: the chance of meeting the goal, and the median limits and width."""

    n_units: int
    assurance: float
    low: float
    high: float
    width: float


@dataclass(frozen=True, kw_only=True, repr=False)
class SampleSize(Outcome):
    """`n_units` meet the `goal` with chance `assurance`. `prospects` shows that size among smaller and larger ones."""

    _is_analysis = False

    command: str = "sample-size"
    coefficient: str
    expected: float
    goal: str
    n_units: int
    ratings_per_unit: int
    assurance: float
    prospects: list[Prospect]
    notes: list[str]
    options: SampleSizeOptions = field(metadata=HIDDEN)

    def _in_brief(self) -> str:
        return f"Sample size for {self.coefficient}: {self.n_units:,} units, {self.ratings_per_unit:,} ratings each"


def compute(options: SampleSizeOptions) -> SampleSize:
    """The fewest units that meet the goal with the wanted assurance."""
    expected = options.expected
    assert expected is not None
    name, study = _study(options, expected)

    @cache
    def simulated(units: int) -> tuple[Floats, Floats, Floats]:
        """Each study's limits, and its reach over the reach allowed. An undefined study misses the goal."""
        low, high = study.simulate(units, options.confidence, np.random.default_rng(options.seed))
        low, high = np.where(np.isnan(low), -np.inf, low), np.where(np.isfinite(high), high, np.inf)
        if options.lower is not None:
            return low, high, (expected - low) / (expected - options.lower)
        return low, high, (high - low) / np.float64(options.width)

    def prospect(units: int) -> Prospect:
        low, high, excess = simulated(units)
        return Prospect(units, float((excess <= 1).mean()), *(_quantile(each, 0.5) for each in (low, high, high - low)))

    needed = fewest_units(lambda units: _quantile(simulated(units)[2], options.assurance))
    if needed is None:
        raise Refusal(
            f"Even {MOST:,} units would not meet this goal. Relax it, or raise "
            + mention("ratings")
            + ": an interval for other raters is limited by the number of raters, whatever the units.",
            kind="goal",
        )
    goal = (
        f"a {100 * options.confidence:g}% interval no wider than {options.width:g}"
        if options.lower is None
        else f"a {100 * options.confidence:g}% interval whose lower limit is at least {options.lower:g}"
    )
    return SampleSize(
        coefficient=name,
        expected=expected,
        goal=goal,
        n_units=needed,
        ratings_per_unit=options.ratings,
        assurance=prospect(needed).assurance,
        prospects=[prospect(units) for units in sorted({max(needed // 2, FEWEST), needed, 2 * needed})],
        notes=list(_notes(options, len(simulated(needed)[0]), needed)),
        options=options,
    )


def _quantile(values: Floats, share: float) -> float:
    return float(np.quantile(values, share, method="inverted_cdf"))


def _study(options: SampleSizeOptions, expected: float) -> tuple[str, CategoryStudy | ScoreStudy]:
    if options.coefficient == "icc":
        form = Form.of(options.agreement, options.measure)
        new_raters = options.raters == "random"
        return form.name, ScoreStudy(form, expected, options.ratings, options.rater_share or 0.0, new_raters)
    shares = np.array(options.proportions)
    shares /= shares.sum()
    if math.comb(options.ratings + len(shares) - 1, options.ratings) > MOST_PROFILES:
        raise Refusal(
            f"{options.ratings} ratings in {len(shares)} categories fall in over {MOST_PROFILES} ways, too many to "
            "simulate. Merge the rarest " + mention("proportions") + ", or plan with fewer " + mention("ratings") + ".",
            kind="size",
        )
    floor = ac1_by_chance(shares) if options.coefficient == "ac1" else 0.0
    if expected < floor:
        raise Refusal(
            f"With these proportions, observers who guess already reach an AC1 of {floor:.3f}. "
            "Raise " + mention("expected") + ", or give more even " + mention("proportions") + ".",
            kind="goal",
        )
    chance, name = CATEGORICAL[options.coefficient]
    return name, CategoryStudy(chance, (expected - floor) / (1 - floor), shares, options.ratings)


def _notes(options: SampleSizeOptions, studies: int, needed: int) -> Iterator[str]:
    yield (
        f"The answer comes from {studies:,} simulated studies of each size, put through the default interval. "
        "Another seed moves it by a few percent; another expected value can move it far more."
    )
    yield "It assumes independent units and no missing ratings. Repeated observations of a client count for less."
    if options.coefficient != "icc":
        yield "It assumes unordered categories, observers who are alike, and units that are equally hard to rate."
    else:
        yield "It assumes normal scores, and targets that span the range behind the expected value."
    if options.agreement == "absolute" and options.rater_share is None:
        yield "It assumes that no rater runs steadily higher. If one does, plan with the raters' share of the error."
    if needed == FEWEST:
        yield f"Studies of fewer than {FEWEST} units are not considered."
