"""The working behind an intraclass correlation: by analysis of variance, or by REML when scores are missing."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from coincide.data.scores import Scores
from coincide.messages import counted
from coincide.methods.scores.diagnostics import ScoreDiagnostics, diagnose
from coincide.results import Control, FTest, Interval, Working
from coincide.stats import icc
from coincide.stats.anova import Anova, MeanSquares, without_each_rater
from coincide.stats.icc import Form
from coincide.stats.icc_intervals import limits
from coincide.stats.special import normal_quantile

# Each form's denominator, over MT − ME: the mean squares of targets, raters and error, for n targets and k raters.
DENOMINATORS = {
    "A,1": "{MT} + ({k} − 1) × {ME} + {k} × ({MR} − {ME}) / {n}",
    "C,1": "{MT} + ({k} − 1) × {ME}",
    "A,k": "{MT} + ({MR} − {ME}) / {n}",
    "C,k": "{MT}",
    "1,1": "{MT} + ({k} − 1) × {ME}",
    "1,k": "{MT}",
}


@dataclass(frozen=True, repr=False, eq=False)
class ICCWorking(Working, ABC):
    """What both methods show. `form` is the declared one, and an average form is the mean of `k` scores."""

    scores: Scores
    form: Form
    squares: MeanSquares
    k: float
    confidence: float

    @property
    def one_way(self) -> bool:
        """Whether raters are not told apart. Their figures are then None, and their differences count as error."""
        return self.form.kind == "1"

    @property
    def declared(self) -> str:
        """The key in `forms` of the estimate."""
        return self.form.key

    @cached_property
    def forms(self) -> dict[str, float | None]:
        """Each form of the model, or None where its denominator is not positive."""
        found = {form.key: float(icc.estimate(self.squares, form, self.k)) for form in self.form.family()}
        return {key: None if math.isnan(value) else value for key, value in found.items()}

    @property
    def variance_components(self) -> dict[str, float | None]:
        """The variances of targets, raters and error. By analysis of variance, the first two can be negative."""
        targets, raters, error = map(float, icc.components(self.squares))
        return {"targets": targets, "raters": None if self.one_way else raters, "error": error}

    @property
    def sem(self) -> float:
        """The standard error of measurement of the declared form, in the scores' unit."""
        return math.sqrt(max(icc.error_variance(self.squares, self.form, self.k), 0))

    @property
    def mdc(self) -> float:
        """The minimal detectable change: what error alone stays under between two measurements, at `confidence`."""
        return float(normal_quantile((1 + self.confidence) / 2)) * math.sqrt(2) * self.sem

    @property
    @abstractmethod
    def grand_mean(self) -> float:
        """The mean of all scores."""

    @property
    @abstractmethod
    def target_means(self) -> list[float | None]:
        """Each target's mean score, in the order of the input."""

    @property
    @abstractmethod
    def rater_means(self) -> list[float | None] | None:
        """Each rater's mean score, in the order of the input."""

    @property
    def rater_offsets(self) -> list[float | None] | None:
        """Each rater's mean less the grand mean. With gaps it also reflects which targets they scored."""
        means, center = self.rater_means, self.grand_mean
        return means and [None if mean is None else mean - center for mean in means]

    @abstractmethod
    def test(self) -> FTest:
        """The test of ICC = 0."""

    @abstractmethod
    def diagnostics(self) -> ScoreDiagnostics | None:
        """Where the scores disagree. None for a table that was summarized in its engine."""

    def textbook_interval(self, level: float) -> Interval:
        low, high = limits(self.squares, self.form, self.k, level, new_raters=False)
        method = "McGraw and Wong's F interval"
        if not isinstance(self, AnovaWorking):
            low, method = (
                max(low, 0),
                f"{method}, which is the formula of SPSS and psych on the equivalent complete design",
            )
        elif self.form.key == "A,k":  # other programs step the limits up differently
            method += ", as the R package psych would print it"
        else:
            method += ", as SPSS and the R package psych would print it"
        return Interval.of(low, high, level, method + (", with no regard to clusters" if self.scores.clusters else ""))

    def sizes(self) -> dict[str, int]:
        return {
            "grand_mean": 1,
            **self.scores.by_unit("target_means"),
            **dict.fromkeys(["rater_means", "rater_offsets"], self.scores.n_columns),
            **dict.fromkeys(["variance_components", "forms", "declared", "k", "sem", "mdc"], 1),
        }

    def _denominator_control(self) -> Control:
        value = float(icc.denominator(self.squares, self.form, self.k))
        detail = f"target variance plus error variance of {self.form.name} is {value:.6g}"
        return Control("The denominator is positive and finite", 0 < value < math.inf, detail)


@dataclass(frozen=True, repr=False, eq=False)
class AnovaWorking(ICCWorking):
    """The analysis of variance. In the one-way model, `error` is all that lies within targets."""

    anova: Anova

    @property
    def grand_mean(self) -> float:
        return float(self.anova.grand_mean)

    @cached_property
    def target_means(self) -> list[float | None]:
        return list(self.scores.packed.mean(1).tolist())

    @property
    def rater_means(self) -> list[float | None] | None:
        return None if self.one_way else self.anova.rater_means.tolist()

    @property
    def ms_targets(self) -> float:
        return float(self.squares.targets)

    @property
    def ms_raters(self) -> float | None:
        return None if self.one_way else float(self.squares.raters)

    @property
    def ms_error(self) -> float:
        return float(self.squares.error)

    @property
    def df_targets(self) -> int:
        return int(self.squares.df_targets)

    @property
    def df_raters(self) -> int | None:
        return None if self.one_way else int(self.squares.df_raters)

    @property
    def df_error(self) -> int:
        return int(self.squares.df_error)

    @property
    def df_total(self) -> int:
        return self.scores.n_ratings - 1

    @property
    def ss_targets(self) -> float:
        return self.ms_targets * self.df_targets

    @property
    def ss_raters(self) -> float | None:
        return None if self.one_way else float(self.squares.raters * self.squares.df_raters)

    @property
    def ss_error(self) -> float:
        return self.ms_error * self.df_error

    @cached_property
    def ss_total(self) -> float:
        """Taken from the scores themselves, so that it checks the three parts."""
        return self.scores.check_sums()[1]

    def test(self) -> FTest:
        df = self.df_targets, self.df_error
        return FTest(*icc.f_test(self.ms_targets, self.ms_error, *df), *df)

    def sizes(self) -> dict[str, int]:
        table = [f"{part}_{source}" for part in ("ss", "df", "ms") for source in ("targets", "raters", "error")]
        return super().sizes() | dict.fromkeys([*table, "ss_total", "df_total"], 1)

    def controls(self) -> list[Control]:
        n, k, filled = int(self.anova.n), self.anova.k, self.scores.check_sums()[0]
        parts = self.ss_targets + (self.ss_raters or 0) + self.ss_error
        return [
            Control("The matrix is complete", filled == n * k, f"{counted(filled, 'score')} in {n:,} × {k:,} cells"),
            Control(
                "The sums of squares add up to the total",
                math.isclose(parts, self.ss_total, rel_tol=1e-8 + self.squares.blur),
                f"the parts give {parts:.10g} and the total is {self.ss_total:.10g}",
            ),
            self._denominator_control(),
        ]

    def diagnostics(self) -> ScoreDiagnostics | None:
        if not self.scores.n_named:
            return None
        if self.anova.k < 3 or not self.scores.complete:
            return diagnose(self.scores)
        squares = self.form.view(without_each_rater(self.scores.matrix).mean_squares())
        return diagnose(self.scores, icc.estimate(squares, self.form, self.k - 1))
