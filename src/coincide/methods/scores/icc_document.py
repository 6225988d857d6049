"""The document of the intraclass correlation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from coincide.methods.scores.document import ScoreSheet
from coincide.methods.scores.icc_working import DENOMINATORS, AnovaWorking, ICCWorking
from coincide.methods.shared.worksheet import NOT_LISTED, Formulas, arithmetic
from coincide.report import wording
from coincide.report.document import Block, Cell, Facts, Table

_KINDS = {"A": "absolute agreement", "C": "consistency", "1": "one-way"}


class ICCSheet(ScoreSheet[ICCWorking]):
    """The targets' variance against that variance plus error."""

    unit, observer = "target", "rater"

    def title(self) -> str:
        return f"Intraclass correlation, {self.result.coefficient}"

    def _form(self, key: str) -> str:
        """As in 'absolute agreement, single score'."""
        score = f"mean of {self.working.k:.4g} scores" if key.endswith("k") else "single score"
        return f"{_KINDS[key[0]]}, {score}"

    def default_interval_name(self) -> str:
        others = self.working.one_way or self.options.raters == "random"
        return "for other raters like these" if others else "for these raters"

    def meaning(self) -> str:
        form, estimate = self.working.form, self.result.estimate
        score = f"the mean of {self.working.k:.4g} raters' scores" if form.average else "one rater's score"
        share = (
            f"An estimated {wording.percent(estimate)} of the variance in {score} lies between targets; "
            "the rest is error."
            if estimate >= 0
            else f"The data show no variance in {score} that lies between targets, beyond what error would give."
        )
        level = {
            "A": "This is absolute agreement: a rater who runs steadily higher or lower counts as error.",
            "C": "This is consistency: a rater who runs steadily higher or lower does not count as error.",
            "1": "In this one-way model, every difference between raters counts as error.",
        }[form.kind]
        error = (
            f"The standard error of measurement is {self.number(self.sized(self.working.sem))}, in the scores' unit."
        )
        return wording.joined(share, level, error)

    def method(self) -> str:
        working, effects = self.working, "raters fixed" if self.options.raters == "fixed" else "raters a random sample"
        model = "one-way random-effects model" if working.one_way else f"two-way model, {effects}"
        fit = "analysis of variance" if isinstance(working, AnovaWorking) else "restricted maximum likelihood"
        form = self._form(working.declared).removeprefix("one-way, ")
        return f"the intraclass correlation {self.result.coefficient} ({model}, {form}), by {fit}"

    def missing_rule(self) -> str:
        if not isinstance(self.working, AnovaWorking):
            return "Scores could be missing; every score given was used, and none was imputed."
        if self.working.one_way:
            return "Every target was required to have the same number of scores."
        return "Every rater was required to have scored every target."

    def findings(self) -> str:
        return f"The standard error of measurement was {self.number(self.sized(self.working.sem))}."

    def steps(self) -> Iterator[Block]:
        working = self.working
        yield self._scores() if len(self.units) else NOT_LISTED
        if isinstance(working, AnovaWorking):
            yield self._anova(working)
            yield arithmetic(self._from_mean_squares(working))
        else:
            parts = working.variance_components
            rows = [[name.title(), self.squared(value)] for name, value in parts.items() if value is not None]
            yield Table("Variances, by restricted maximum likelihood (REML)", ["Source", "Variance"], rows)
            yield arithmetic(self._from_variances())
        yield self._forms()
        yield from self._raters()
        yield Facts(list(self._further()))

    def _scores(self) -> Table:
        working = self.working
        means = [self.sized(working.target_means[unit]) for unit in self.units.tolist()]
        k = self.data.n_columns if self.data.n_columns <= self.extent.columns else 0
        raters = [self.sized(mean) for mean in (working.rater_means or [None] * k)[:k]] or [None]
        return self.matrix("Scores and means", {"Mean": means}, [["Mean", *raters, self.sized(working.grand_mean)]])

    def _anova(self, working: AnovaWorking) -> Table:
        sources = {"Targets (MT)": "targets", "Raters (MR)": "raters", "Error (ME)": "error"}
        if working.one_way:
            sources = {"Between targets (MT)": "targets", "Within targets (ME)": "error"}
        rows = []
        for name, source in sources.items():
            ss, df, ms = (getattr(working, f"{part}_{source}") for part in ("ss", "df", "ms"))
            rows.append([name, self.squared(ss), df, self.squared(ms)])
        return Table(
            f"{'One' if working.one_way else 'Two'}-way analysis of variance",
            ["Source", "Sum of squares", "Degrees of freedom", "Mean square"],
            rows,
            [["Total", self.squared(working.ss_total), working.df_total, None]],
        )

    def _from_mean_squares(self, working: AnovaWorking) -> list[str]:
        squares = {"MT": working.ms_targets, "MR": working.ms_raters, "ME": working.ms_error}
        n, k = self.result.n_units, round(working.k)
        values = {name: self.term(self.squared(value)) for name, value in squares.items()} | {"n": f"{n:,}", "k": k}
        formula = ratio(working.declared)
        return [
            f"{self.result.coefficient}, with n = {n:,} targets and k = {k:,} scores each",
            formula.format_map({name: name for name in values}),
            formula.format_map(values),
            self.number(self.result.estimate),
        ]

    def _from_variances(self) -> list[str]:
        working = self.working
        error = "({raters} + {error})" if working.form.kind == "A" else "{error}"
        formula = "{targets} / ({targets} + " + (error + " / {k}" if working.form.average else error.strip("()")) + ")"
        values = {name: self.term(self.squared(value)) for name, value in working.variance_components.items()}
        values["k"] = f"{working.k:.6g}"
        steps = formula.format_map({name: name for name in values}), formula.format_map(values)
        return [self.result.coefficient, *steps, self.number(self.result.estimate)]

    def _forms(self) -> Table:
        forms, declared = self.working.forms, self.working.declared
        rows: list[list[Cell]] = [
            [
                f"ICC({key})",
                self._form(key),
                "undefined" if value is None else value,
                "declared" if key == declared else "",
            ]
            for key, value in forms.items()
        ]
        return Table(
            "Every form of this model",
            ["Form", "Meaning", "Value", ""],
            rows,
            marked=frozenset({list(forms).index(declared)}),
            note="Only the declared form is the result. The others answer other questions.",
        )

    def _raters(self) -> Iterator[Table]:
        names, means, offsets = self.data.observers, self.working.rater_means, self.working.rater_offsets
        if names is None or means is None or offsets is None:
            return
        furthest = np.argsort(-abs(np.array(offsets, float)), kind="stable")[: self.extent.rows_of(4)]
        rows: list[list[Cell]] = []
        for rater in sorted(furthest.tolist()):
            offset = self.sized(offsets[rater])
            direction = "no score" if offset is None else "higher" if offset > 0 else "lower" if offset else "level"
            rows.append([names[rater], self.sized(means[rater]), offset, direction])
        gaps = "" if self.data.complete else "With gaps, a rater's mean also reflects which targets they scored."
        note = wording.joined(gaps, self.extent.cut(len(rows), len(names), "raters", "furthest from the grand mean"))
        yield Table("Differences between raters", ["Rater", "Mean", "Less the grand mean", "Runs"], rows, note=note)

    def _further(self) -> Iterator[tuple[str, Cell]]:
        working, test = self.working, self.result.test
        yield "Measurement error", f"{self.number(self.sized(working.sem))} (standard error of measurement)"
        level = wording.level(working.confidence)
        yield "Minimal detectable change", f"{self.number(self.sized(working.mdc))} (at {level} confidence)"
        if test is not None:
            f = "has no finite value" if test.f is None else f"= {self.number(test.f)}"
            p = "p < 0.0001" if test.p < 1e-4 else f"p = {test.p:.4f}"
            yield "Test of ICC = 0", f"F({test.df1:.10g}, {test.df2:.10g}) {f}, {p}"

    def terms(self) -> dict[str, Cell]:
        working: Any = self.working
        if isinstance(working, AnovaWorking):
            sources = {"targets": working.ms_targets, "raters": working.ms_raters, "error": working.ms_error}
            found = {f"Mean square, {name}": value for name, value in sources.items()}
        else:
            found = {f"Variance, {name}": value for name, value in working.variance_components.items()}
        others = {f"ICC({key})": value for key, value in working.forms.items() if key != working.declared}
        return {name: self.squared(value) for name, value in found.items() if value is not None} | {
            name: "undefined" if value is None else value for name, value in others.items()
        }

    def limits(self) -> list[str]:
        return [
            "An ICC depends on the range of targets sampled: the same raters give a lower one on targets that are more "
            "alike. It does not carry over to another population."
        ]

    def formulas(self) -> Formulas | None:
        from coincide.methods.scores import workbook

        return Formulas(workbook.icc, self.working.anova.k) if isinstance(self.working, AnovaWorking) else None


def ratio(key: str) -> str:
    """A form as a template over the mean squares."""
    denominator = DENOMINATORS[key]
    return "({MT} − {ME}) / " + (f"({denominator})" if " " in denominator else denominator)
