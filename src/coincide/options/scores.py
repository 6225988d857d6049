"""Options of the coefficients that treat ratings as numeric scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from coincide.messages import Refusal
from coincide.options import kinds
from coincide.options.base import Options, option
from coincide.options.ratings import CoefficientOptions


@dataclass(frozen=True, kw_only=True)
class FormOptions(Options):
    """Which intraclass correlation is meant."""

    agreement: Literal["absolute", "consistency"] | None = option(
        kinds.choice("absolute", "consistency"),
        "question",
        "Agreement",
        "Must raters give the same number (absolute), or may one run steadily higher (consistency)? No default.",
    )
    measure: Literal["single", "average"] | None = option(
        kinds.choice("single", "average"),
        "question",
        "Score used in practice",
        "Will practice use one rater's score (single), or the mean of the raters (average)? No default.",
    )
    model: Literal["two-way", "one-way"] = option(
        kinds.choice("two-way", "one-way"),
        "question",
        "Model",
        "two-way when the same raters score every target; one-way when every target has its own raters.",
        default="two-way",
    )
    raters: Literal["fixed", "random"] = option(
        kinds.choice("fixed", "random"),
        "question",
        "Raters",
        "Whom the interval speaks of: these raters (fixed), or others of whom they are a sample (random).",
        default="fixed",
    )

    def require_form(self) -> None:
        """Refuse unless the form is declared in full."""
        if self.model == "one-way" and self.agreement:
            raise Refusal(
                "The one-way model cannot tell raters apart, so it takes no --agreement. "
                "Leave that out, or use --model two-way."
            )
        questions = []
        if self.model == "two-way" and not self.agreement:
            questions.append(
                "Must raters give the same number (--agreement absolute), "
                "or may one run steadily higher (--agreement consistency)?"
            )
        if not self.measure:
            questions.append(
                "Will practice use one rater's score (--measure single), or the raters' mean (--measure average)?"
            )
        if questions:
            raise Refusal("\n  - ".join(["The form of the ICC has no default. Answer first:", *questions]))


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(CoefficientOptions):
    """What the ICC and concordance share."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cluster is not None and self.ci == "classic":
            raise Refusal(
                "The classic interval for scores assumes independent units, so it cannot honor --cluster. "
                "Use --ci calibrated or --ci bootstrap."
            )


@dataclass(frozen=True, kw_only=True)
class ICCOptions(FormOptions, ScoreOptions):
    """The ICC worksheet."""

    incomplete: bool = option(
        kinds.FLAG,
        "question",
        "Scores may be missing",
        "Estimate the variances by restricted maximum likelihood (REML), which uses every score given.",
        default=False,
    )
    k: float | None = option(
        kinds.number(0),
        "question",
        "Scores averaged",
        "With --incomplete and --measure average: how many scores practice will average. "
        "When not given, the harmonic mean of the scores per target.",
    )
    what_if_shift: Mapping[str, float] | None = option(
        kinds.AMOUNTS,
        "what-if",
        "What if a rater scored higher by",
        "Hypothetical: add a constant to a rater's scores.",
    )
    what_if_offsets: Sequence[float] | None = option(
        kinds.NUMBERS, "what-if", "What if the targets moved by", "Hypothetical: add these amounts, one per target."
    )
    what_if_spread: float | None = option(
        kinds.number(0),
        "what-if",
        "What if the targets' spread were times",
        "Hypothetical: put each target's mean at this multiple of its distance from the grand mean.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_form()
        if self.k is not None and not (self.incomplete and self.measure == "average"):
            raise Refusal("--k belongs to --incomplete with --measure average. Add those, or leave --k out.")
        if self.k is not None and self.k < 1:
            raise Refusal(f"--k is the number of scores averaged, so it must be at least 1, not {self.k:g}.")
        if self.ci == "bootstrap" and self.raters == "random" and self.agreement == "absolute":
            raise Refusal(
                "The bootstrap resamples targets and keeps the raters, so it cannot speak of other raters. "
                "Use --ci calibrated with --raters random."
            )
        if self.what_if_offsets is not None and self.by is not None:
            raise Refusal("--what-if-offsets lists the targets of one table. With --by, use --what-if-spread.")


@dataclass(frozen=True, kw_only=True)
class CCCOptions(ScoreOptions):
    """Concordance and limits of agreement."""

    incomplete: bool = option(
        kinds.FLAG,
        "question",
        "Scores may be missing",
        "Use the units that both observers scored, and list the others as excluded.",
        default=False,
    )
