"""The document of several variables: one table of them all, each with its own coefficient and scale, comes first."""

from collections.abc import Iterator, Sequence
from typing import Any

from coincide.data.dataset import Dataset
from coincide.data.ratings import Ratings
from coincide.data.scores import Scores
from coincide.messages import counted, quoted
from coincide.methods.shared.document import View, methods, reported, sample, source
from coincide.methods.shared.groups_document import MOST_DETAILED, MOST_OPENED, TEXTBOOK, GroupsDocument
from coincide.report import wording
from coincide.report.document import Block, Cell, Given, shown
from coincide.results import Interval


class VariablesDocument(GroupsDocument):
    """Variables may differ in coefficient, scale and observers, so nothing is summed or ranged across them."""

    table_lies = "above"

    @property
    def grouping(self) -> str:
        """The column that splits each variable into groups, if any."""
        return self.results.column.partition(", ")[2]

    @property
    def noun(self) -> str:
        return "row" if self.grouping else "variable"

    @property
    def heading(self) -> str:
        return self.results.column.replace("variable", "Variable", 1)

    @property
    def one_coefficient(self) -> bool:
        """Whether every variable has the same coefficient, at the same level or with the same weights."""
        return self.name == self.views[0].coefficient

    def named(self, names: Sequence[str]) -> str:
        return super().named([quoted(name) for name in names] if self.grouping else names)

    def title(self) -> str:
        title = f"{self.name if self.one_coefficient else 'Agreement'} for each variable"
        return f"{title}, by {self.grouping}" if self.grouping else title

    def parts(self) -> dict[str, Iterator[Block]]:
        parts = super().parts()
        return {"Results": parts.pop("Results"), **parts}

    def facts(self) -> Iterator[tuple[str, Cell]]:
        if self.sheets:
            yield source(self.sheets[0])
        scope = "" if self.whole else f" (in the {self.noun}s above)"
        yield "Variables", self.extent.names(list(dict.fromkeys(view.variable or "" for view in self.views))) + scope
        yield "Ratings used", int(sum(self.frame["n_ratings"]))
        observers = (name for view in self.views for name in (view.data.observers or ())[:MOST_OPENED])
        if names := list(dict.fromkeys(observers)):
            yield "Observers", self.extent.names(names) + scope

    def expected_observers(self) -> tuple[Sequence[int], str]:
        if self.grouping:
            return super().expected_observers()
        named = [len(view.data.observers or ()) for view in self.views]
        return named, "Counted against each variable's own observers." if any(named) else ""

    def overview(self, rows: Sequence[dict[str, Any]], ci: Interval) -> Iterator[Block]:
        """The textbook intervals follow in a table of their own, so that the first fits a screen."""
        views: list[View] = [self.results[row] for row in self.chosen]
        figures, notes = self.figures(rows, ci)
        textbook = figures.pop(TEXTBOOK, None)
        columns: dict[str, list[Cell]] = {}
        if not self.one_coefficient:
            columns["Coefficient"] = [view.coefficient for view in views]
            figures = {"Value" if header == self.name else header: cells for header, cells in figures.items()}
        columns["Range" if isinstance(views[0].data, Scores) else "Categories"] = [self._scale(v.data) for v in views]
        same = "" if textbook else notes.textbook
        yield self.table(rows, columns | figures, wording.joined(notes.interval, same, notes.cut))
        if textbook:
            yield self.table(rows, {TEXTBOOK: textbook}, notes.textbook)

    def _scale(self, data: Dataset) -> str:
        if isinstance(data, Ratings):
            return self.extent.names(data.scale.labels)
        if isinstance(data, Scores) and data.n_ratings:
            return " to ".join(shown(Given(bound), 0) for bound in data.bounds)
        return ""

    def paragraph(self) -> str:
        unit, rating = (self.sheets[0].unit, self.sheets[0].rating) if self.sheets else ("unit", "rating")
        own_method = {sheet.result.group: sheet.method() for sheet in self.sheets}
        same = len(set(own_method.values())) == 1

        def told(view: View) -> str:
            how = "" if same or view.group not in own_method else f"{own_method[view.group]}; "
            return f"{view.group} ({how}{sample(view, unit, rating)}), {reported(view, self.options.digits)}"

        within = f", and separately by {self.grouping}" if self.grouping else ""
        left_out = sum(sheet.result.n_excluded for sheet in self.sheets)
        return wording.joined(
            f"Each variable was analyzed on its own{within} ({counted(len(self.results), 'result')}).",
            methods(self.sheets[0], None if same else f"{self.name} on each variable's own scale")
            if self.sheets
            else "",
            f"Over all variables, {unit}s were excluded in {counted(left_out, 'case')}." if left_out else "",
            f"The estimates were: {'; '.join(map(told, self.views))}."
            if len(self.results) <= MOST_DETAILED
            else "The estimates are given in the table.",
        )
