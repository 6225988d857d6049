"""The document of Krippendorff's alpha."""

from collections.abc import Iterator, Mapping
from typing import Any

from coincide.methods.categories.alpha_working import AlphaWorking, CompleteCases, Mix
from coincide.methods.categories.document import CategorySheet
from coincide.methods.shared.worksheet import NOT_LISTED, Formulas, arithmetic
from coincide.report.document import Block, Cell, Measure, Paragraph, Table
from coincide.report.wording import percent
from coincide.results import Result


class AlphaSheet(CategorySheet[AlphaWorking]):
    """Observed disagreement against expected disagreement."""

    @property
    def nominal(self) -> bool:
        """Whether every disagreement counts the same."""
        return self.working.method.metric == "nominal"

    @property
    def disagreements(self) -> tuple[Measure, Measure]:
        """Do and De, which on a numeric scale are in its squared unit."""
        return Measure(self.working.observed_disagreement), Measure(self.working.expected_disagreement)

    def missingness(self) -> Iterator[Block]:
        return self.gaps()

    def meaning(self) -> str:
        observed, expected = self.disagreements
        seen = (
            f"Two ratings of the same unit differed {percent(observed)} of the time, "
            f"and any two ratings {percent(expected)} of the time."
            if self.nominal
            else f"The mean distance was {self.number(observed)} between two ratings of the same unit, "
            f"and {self.number(expected)} between any two ratings."
        )
        return f"{seen} Alpha would be 0 if these were equal, and 1 if all ratings of every unit matched."

    def method(self) -> str:
        method = self.working.method
        period = "" if method.period is None else f" with a period of {method.period:g}"
        categories = f" on {self.categories_in_words()}" if method.metric in ("nominal", "ordinal", "own") else ""
        return self.result.coefficient + period + categories

    def missing_rule(self) -> str:
        return (
            "A missing rating was taken as not observed, never as a category or a zero. "
            "Only units with at least two ratings were pairable."
        )

    def findings(self) -> str:
        observed, expected = map(self.number, self.disagreements)
        values = f"{self.working.n_values:,} pairable values"
        return f"Among the {values}, observed disagreement was {observed} and expected disagreement {expected}."

    def steps(self) -> Iterator[Block]:
        working = self.working
        if len(self.units):
            sizes = self.sizes()
            further: dict[str, Any] = {"Values": sizes, "Pairable": ["yes" if m > 1 else "no" for m in sizes]}
            yield self.by_unit("Each unit's ratings", self.as_given(), further)
        else:
            yield NOT_LISTED
        if self.few_categories:
            yield self.square("Coincidence matrix", working.coincidence_matrix, working.marginals, working.n_values)
            yield Paragraph(
                "In a unit with m values, each ordered pair of them adds 1 / (m − 1) to its cell. "
                "The fractions are rounded for display only.",
                "quiet",
            )
            if not self.nominal:
                yield self.square("Distance between each pair of categories", working.distances())
        else:
            yield self.by_category("Marginals", {"Pairable values": working.marginals}, ["All (n)", working.n_values])
            yield Paragraph("There are too many categories to show the coincidence matrix.", "quiet")
        yield arithmetic(*self._equations())

    def _equations(self) -> Iterator[list[str]]:
        n, (observed, expected) = self.working.n_values, self.disagreements
        do, de, pairs = self.number(observed), self.number(expected), n * (n - 1)
        within = "coincidences off the diagonal" if self.nominal else "coincidence × distance"
        between = "marginal × marginal" + (" off the diagonal" if self.nominal else " × distance")
        products = round(expected * pairs) if self.nominal else Measure(expected * pairs)
        yield ["Observed disagreement, Do", f"sum of {within} / n", f"{self.number(Measure(observed * n))} / {n:,}", do]
        yield [
            "Expected disagreement, De",
            f"sum of {between} / (n × (n − 1))",
            f"{self.number(products)} / ({n:,} × {n - 1:,})",
            de,
        ]
        yield ["Alpha", "1 − Do / De", f"1 − {do} / {de}", self.number(self.result.estimate)]

    def terms(self) -> dict[str, Cell]:
        observed, expected = self.disagreements
        return {
            "Pairable units": self.result.n_units,
            "Pairable values": self.working.n_values,
            "Observed disagreement": observed,
            "Expected disagreement": expected,
        }

    def contrast(self, other: Result[Any]) -> Iterator[Block]:
        if not isinstance(other.working, CompleteCases):
            return
        stayed, went, dropped = other.working.stayed, other.working.went, other.working.dropped
        names = f" ({self.extent.names(dropped)})" if dropped else ""
        yield Paragraph(f"Units that stayed: {stayed.n_units:,}. Units that went: {went.n_units:,}{names}.")
        for kind, part in (("Observer", "observers"), ("Category", "categories")):
            if dropped and getattr(stayed, part):
                yield self._mix(kind, part, stayed, went)

    def _mix(self, kind: str, part: str, *mixes: Mix) -> Table:
        counts: list[Mapping[str, int]] = [getattr(mix, part) for mix in mixes]
        names, totals = list({**counts[0], **counts[1]}), [sum(each.values()) for each in counts]
        rows: list[list[Cell]] = [[name] for name in names[: self.extent.rows_of(5)]]
        for name, row in zip(names, rows, strict=False):
            for each, total in zip(counts, totals, strict=True):
                row += [each.get(name, 0), each.get(name, 0) / total if total else None]
        return Table(
            f"{kind} mix of the ratings that stayed and went",
            [kind, "Stayed", "Share", "Went", "Share"],
            rows,
            [["All", totals[0], None, totals[1], None]],
            note=self.extent.cut(len(rows), len(names), part),
        )

    def formulas(self) -> Formulas:
        from coincide.methods.categories import workbook

        return Formulas(workbook.alpha, len(self.data.scale))
