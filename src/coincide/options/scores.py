"""Options of the coefficients that treat ratings as numeric scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from coincide.messages import Refusal, Remedy, mention
from coincide.options import kinds
from coincide.options.base import Options, option
from coincide.options.ratings import CoefficientOptions

_AGREEMENTS = {"absolute": "Raters must give the same number.", "consistency": "A rater may run steadily higher."}
_MEASURES = {"single": "Practice will use one rater's score.", "average": "Practice will use the raters' mean."}
DEFAULT_INTERVAL = Remedy("Use the default interval.", {"ci": None, "resamples": None, "seed": None})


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
                "The one-way model cannot tell raters apart, so it takes no " + mention("agreement") + ".",
                remedies=[
                    Remedy("Every target has its own raters: keep the one-way model.", {"agreement": None}),
                    Remedy("The same raters score every target: use the two-way model.", {"model": "two-way"}),
                ],
                kind="option",
            )
        message = "The form of the ICC has no default. Answer first:"
        open_choices = {}
        if self.model == "two-way" and not self.agreement:
            open_choices["agreement"] = _AGREEMENTS
            message += "\n  - Must raters give the same number (" + mention("agreement", "absolute")
            message += "), or may one run steadily higher (" + mention("agreement", "consistency") + ")?"
        if not self.measure:
            open_choices["measure"] = _MEASURES
            message += "\n  - Will practice use one rater's score (" + mention("measure", "single")
            message += "), or the raters' mean (" + mention("measure", "average") + ")?"
        if open_choices:
            answers = (dict(zip(open_choices, values, strict=True)) for values in product(*open_choices.values()))
            remedies = [
                Remedy(" ".join(open_choices[name][value] for name, value in each.items()), each) for each in answers
            ]
            raise Refusal(message, remedies=remedies, kind="form")


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(CoefficientOptions):
    """What the ICC and concordance share."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cluster is not None and self.ci == "classic":
            raise Refusal(
                "The classic interval for scores assumes independent units, so it cannot honor "
                + mention("cluster")
                + ".",
                remedies=[DEFAULT_INTERVAL, Remedy("Resample whole clusters.", {"ci": "bootstrap"})],
                kind="option",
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
        "For an average form with missing scores: how many scores practice will average. "
        "When not given, the harmonic mean of the scores per target.",
    )
    what_if_shift: Mapping[Any, float] | None = option(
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
            raise Refusal(
                mention("k")
                + " belongs to "
                + mention("incomplete", True)
                + " with "
                + mention("measure", "average")
                + ".",
                remedies=[
                    Remedy(
                        "Give the reliability of a mean of that many scores.",
                        {"incomplete": True, "measure": "average"},
                    ),
                    Remedy("Leave that number out.", {"k": None}),
                ],
                kind="option",
            )
        if self.k is not None and self.k < 1:
            raise Refusal(
                mention("k") + f" is the number of scores averaged, so it must be at least 1, not {self.k:g}.",
                kind="option",
            )
        if self.ci == "bootstrap" and self.raters == "random" and self.agreement == "absolute":
            raise Refusal(
                "The bootstrap resamples targets and keeps the raters, so it cannot speak of other raters.",
                remedies=[DEFAULT_INTERVAL, Remedy("Speak of these raters only.", {"raters": "fixed"})],
                kind="option",
            )
        if self.what_if_offsets is not None and self.by is not None:
            raise Refusal(
                mention("what_if_offsets")
                + " lists the targets of one table. With "
                + mention("by")
                + ", use "
                + mention("what_if_spread")
                + ".",
                kind="option",
            )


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
