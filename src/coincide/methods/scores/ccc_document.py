"""The document of Lin's concordance, with the limits of agreement."""

from collections.abc import Iterator

import numpy as np

from coincide.methods.scores import charts
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.document import ScoreSheet
from coincide.methods.shared.worksheet import arithmetic
from coincide.report import wording
from coincide.report.document import Block, Cell, Chart, Facts, Table
from coincide.results import Interval
from coincide.stats.concordance import REACH

MOST_POINTS = 1000


class CCCSheet(ScoreSheet[CCCWorking]):
    """Two observers' scores against the line of equality."""

    @property
    def names(self) -> list[str]:
        """The two observers."""
        return list(self.data.observers or ())

    @property
    def levels(self) -> list[tuple[str, float, Interval]]:
        """The bias between its limits of agreement, each with its interval."""
        working = self.working
        return [
            ("Upper limit", working.upper_limit, working.upper_limit_ci),
            ("Bias", working.bias, working.bias_ci),
            ("Lower limit", working.lower_limit, working.lower_limit_ci),
        ]

    def _levels_in_words(self) -> list[str]:
        return [self.number(self.sized(value)) for _, value, _ in self.levels]

    def meaning(self) -> str:
        (first, second), (upper, bias, lower) = self.names, self._levels_in_words()
        return (
            f"Concordance would be 1 if every pair of scores were equal. On average, {first} minus {second} is {bias}. "
            f"The limits of agreement, which are expected to hold 95% of such differences, are {lower} and {upper}."
        )

    def method(self) -> str:
        nested = "" if self.working.sd_between is None else " for repeated measurements (a nested model, by REML)"
        return f"Lin's concordance correlation coefficient and Bland-Altman limits of agreement{nested}"

    def missing_rule(self) -> str:
        if self.options.incomplete:
            return "Only units with both scores were used; no missing score was imputed."
        return "Both observers were required to have scored every unit."

    def findings(self) -> str:
        (first, second), (upper, bias, lower) = self.names, self._levels_in_words()
        return (
            f"The mean difference ({first} minus {second}) was {bias}, with 95% limits of agreement {lower} to {upper}."
        )

    def ratings(self) -> Iterator[Block]:
        working, total = self.working, len(self.working.used)
        step = -(-total // MOST_POINTS)
        cut = f" Of {total:,} units, one in every {step:,} is drawn." if step > 1 else ""
        yield Chart(
            "ratings",
            "One observer's scores against the other's",
            "Each dot is a unit. Dots on the line are exact agreement." + cut,
            lambda: charts.scatter(working.matrix[::step].tolist(), self.names),
        )
        yield Chart(
            "bland-altman",
            "Bland-Altman plot",
            f"A difference is {' minus '.join(self.names)}. Bars at the right are confidence intervals." + cut,
            lambda: charts.bland_altman(
                list(zip(working.unit_means[::step], working.differences[::step], strict=True)), self.levels
            ),
        )
        yield from self.gap_pattern()

    def steps(self) -> Iterator[Block]:
        working = self.working
        yield self._scores()
        first, second = (self.term(self.squared(variance)) for variance in working.variances)
        covariance, bias = self.term(self.squared(working.covariance)), self.term(self.sized(working.bias))
        mean = self.term(self.sized(working.mean_difference))
        upper, _, lower = self._levels_in_words()
        yield arithmetic(
            [
                self.result.coefficient,
                "2 × covariance / (first variance + second variance + mean difference²)",
                f"2 × {covariance} / ({first} + {second} + {mean}²)",
                self.number(self.result.estimate),
            ],
            *self._nested_spread(),
            [
                "Limits of agreement",
                f"bias ± {REACH:.2f} × standard deviation of the differences",
                f"{bias} ± {self.number(REACH)} × {self.number(self.sized(working.sd_differences))}",
                f"{lower} and {upper}",
            ],
        )
        yield self._limits_of_agreement()
        yield Facts(list(self.terms().items()))

    def _nested_spread(self) -> Iterator[list[str]]:
        working = self.working
        if working.sd_between is not None:
            between, within = (self.number(self.sized(sd)) for sd in (working.sd_between, working.sd_within))
            yield [
                "Standard deviation of the differences",
                "√(that between clusters² + that within them²), by restricted maximum likelihood",
                f"√({between}² + {within}²)",
                self.number(self.sized(working.sd_differences)),
            ]

    def _scores(self) -> Table:
        working = self.working
        places = np.searchsorted(working.used, self.units).clip(max=len(working.used) - 1)
        used = list(zip(places.tolist(), (working.used[places] == self.units).tolist(), strict=True))
        further: dict[str, list[Cell]] = {
            header: [self.sized(values[place]) if both else None for place, both in used]
            for header, values in (("Mean", working.unit_means), ("Difference", working.differences))
        }
        footer = [
            ["Mean", *map(self.sized, working.observer_means), None, self.sized(working.mean_difference)],
            ["Variance (divisor n)", *map(self.squared, working.variances), None, None],
        ]
        return self.matrix("Scores and differences", {**further}, footer)

    def _limits_of_agreement(self) -> Table:
        rows = [[name, *map(self.sized, (value, ci.low, ci.high))] for name, value, ci in self.levels]
        if self.result.ci.method == "none":
            return Table("Bias and limits of agreement", ["", "Estimate"], [row[:2] for row in rows])
        header = ["", "Estimate", f"{wording.level(self.result.ci.level)} interval from", "to"]
        methods = dict.fromkeys(wording.interval_method(ci) for *_, ci in self.levels)
        return Table("Bias and limits of agreement", header, rows, note=f"Intervals: {'; '.join(methods)}.")

    def terms(self) -> dict[str, Cell]:
        working = self.working
        return {
            "Pearson's correlation": "undefined" if working.pearson is None else working.pearson,
            "Bias correction factor": working.bias_correction,
            "Units outside the limits": f"{working.n_outside:,} of {len(working.used):,}",
        }

    def limits(self) -> list[str]:
        return [
            "Concordance depends on the range of units sampled. The limits of agreement are in the scores' own unit, "
            "and whether they are narrow enough is a clinical question."
        ]
