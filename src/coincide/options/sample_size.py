"""Options for planning how many units to rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from coincide.messages import Refusal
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
            raise Refusal("Name the --coefficient (ac1, kappa, alpha or icc), and give its --expected value.")
        if (self.width is None) == (self.lower is None):
            raise Refusal("Give one goal: the interval's greatest --width, or the least value of its --lower limit.")
        if self.lower is not None and self.lower >= self.expected:
            raise Refusal("No number of units puts the lower limit above the true value. Set --lower under --expected.")
        if self.coefficient == "icc":
            self._check_scores()
        else:
            self._check_categories()

    def _check_scores(self) -> None:
        self.require_form()
        if self.proportions is not None:
            raise Refusal("The ICC has no categories. Leave --proportions out.")
        if self.rater_share is None:
            if self.agreement == "absolute" and self.raters == "random":
                raise Refusal("With --raters random, the interval depends on how raters differ. Give --rater-share.")
        elif self.agreement != "absolute":
            raise Refusal("--rater-share belongs to --agreement absolute. Leave it out.")
        elif not 0 <= self.rater_share < 1:
            raise Refusal(f"--rater-share must be at least 0 and below 1, not {self.rater_share:g}.")

    def _check_categories(self) -> None:
        form = self.agreement, self.measure, self.model, self.raters, self.rater_share
        if form != (None, None, "two-way", "fixed", None):
            raise Refusal("--agreement, --measure, --model, --raters and --rater-share belong to --coefficient icc.")
        shares = self.proportions or ()
        if len(shares) < 2 or min(shares) <= 0 or not math.isclose(sum(shares), 1, abs_tol=0.011):
            raise Refusal(
                "The units needed depend on how common each category is. Give --proportions, such as 0.8,0.2: "
                "two or more shares above 0 that add up to 1."
            )
