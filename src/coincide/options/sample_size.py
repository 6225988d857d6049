"""Options for planning how many units to rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from coincide.messages import Refusal, Remedy, mention
from coincide.options import kinds
from coincide.options.base import option
from coincide.options.scores import FormOptions


@dataclass(frozen=True, kw_only=True)
class SampleSizeOptions(FormOptions):
    """The study that is expected, and the interval that is wanted of it."""

    coefficient: Literal["ac1", "kappa", "alpha", "icc"] | None = option(
        kinds.choice("ac1", "kappa", "alpha", "icc"), "question", "Coefficient", "The coefficient to plan for."
    )
    expected: float | None = option(
        kinds.number(0, 1), "question", "Expected value", "The coefficient that you expect, as from a pilot."
    )
    width: float | None = option(
        kinds.number(0, 2), "question", "Widest interval", "The goal: upper minus lower limit is at most this."
    )
    lower: float | None = option(
        kinds.number(-1, 1), "question", "Least lower limit", "The goal: the lower limit is at least this."
    )
    ratings: int = option(kinds.whole(2, 100), "question", "Ratings per unit", "Ratings of each unit.", default=2)
    proportions: Sequence[float] | None = option(
        kinds.NUMBERS, "question", "Category proportions", "AC1, kappa and alpha: each category's expected share."
    )
    rater_share: float | None = option(
        kinds.number(),
        "question",
        "Raters' share of the error",
        "Absolute ICC: the share of the error variance that comes from raters' steady differences in level.",
    )
    assurance: float = option(
        kinds.number(0.01, 0.995), "interval", "Assurance", "The wanted chance of meeting the goal.", default=0.8
    )
    confidence: float = option(kinds.number(0, 1), "interval", "Confidence", "The interval's level.", default=0.95)
    seed: int = option(kinds.whole(0, 2**53), "interval", "Seed", "The seed of the simulated studies.", default=0)

    def __post_init__(self) -> None:
        if self.coefficient is None or self.expected is None:
            raise _refused(
                "Name the "
                + mention("coefficient")
                + " (ac1, kappa, alpha or icc), and give its "
                + mention("expected")
                + " value."
            )
        if (self.width is None) == (self.lower is None):
            raise _refused(
                "Give one goal: the interval's greatest "
                + mention("width")
                + ", or the least value of its "
                + mention("lower")
                + " limit."
            )
        if self.lower is not None and self.lower >= self.expected:
            raise _refused(
                "No number of units puts the lower limit above the true value. Set "
                + mention("lower")
                + " under "
                + mention("expected")
                + "."
            )
        if self.coefficient == "icc":
            self._check_scores()
        else:
            self._check_categories()

    def _check_scores(self) -> None:
        self.require_form()
        share = mention("rater_share")
        if self.proportions is not None:
            raise _refused(
                "The ICC has no categories, so it takes no " + mention("proportions") + ".",
                Remedy("Leave the proportions out.", {"proportions": None}),
            )
        if self.rater_share is None:
            if self.agreement == "absolute" and self.raters == "random":
                raise _refused("For other raters, the interval depends on how raters differ. Give " + share + ".")
        elif self.agreement != "absolute":
            raise _refused(
                share + " belongs to " + mention("agreement", "absolute") + ".",
                Remedy("Leave the raters' share out.", {"rater_share": None}),
            )
        elif not 0 <= self.rater_share < 1:
            raise _refused(share + f" must be at least 0 and below 1, not {self.rater_share:g}.")

    def _check_categories(self) -> None:
        unset = {"agreement": None, "measure": None, "model": "two-way", "raters": "fixed", "rater_share": None}
        if given := [name for name, default in unset.items() if getattr(self, name) != default]:
            raise _refused(
                mention(given[0]) + " belongs to " + mention("coefficient", "icc") + ".",
                Remedy("Leave out what describes an ICC.", dict.fromkeys(given)),
            )
        shares = self.proportions or ()
        if len(shares) < 2 or min(shares) <= 0 or not math.isclose(sum(shares), 1, abs_tol=0.011):
            raise _refused(
                "The units needed depend on how common each category is. Give "
                + mention("proportions")
                + ", such as 0.8,0.2: two or more shares above 0 that add up to 1."
            )


def _refused(message: str, *remedies: Remedy) -> Refusal:
    return Refusal(message, remedies=remedies, kind="option")
