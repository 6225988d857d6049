"""The document of one result per group: a table of them all, then the evidence of the first few."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coincide.data.scores import Scores
from coincide.messages import counted, mention
from coincide.methods.shared.document import (
    View,
    dependence,
    limits,
    methods,
    outline,
    reported,
    sample,
    sections,
    source,
)
from coincide.methods.shared.worksheet import Worksheet
from coincide.report import charts, wording
from coincide.report.document import Block, Bullets, Cell, Chart, Document, Facts, Paragraph, Section, Table
from coincide.report.extent import Extent
from coincide.results import Interval, Result, Results, plain

MOST_DETAILED, MOST_DETAILED_IN_FULL = 8, 50
MOST_CHARTED = 40
MOST_OPENED = 1000  # groups whose own result is built, for their gaps, comparisons and notes
_SHARED = ("Notes on the result", "Notes", "What this does not show")


class GroupsDocument:
    """`sheet` gives the worksheet of one group's result."""

    def __init__(
        self, results: Results[Any], sheet: Callable[[Result[Any], bool], Worksheet[Any]], report: bool
    ) -> None:
        self.results, self.report, self.options = results, report, results.options
        self.extent, self.frame = Extent.of(results.options, report=report), results.summary()
        self.estimates = np.array(self.frame["estimate"], np.float64)
        # The undefined and the lowest are the ones to look at, and each may fill half of a cut table.
        lost, most = np.isnan(self.estimates), self.extent.rows_of(8)
        lowest = np.argsort(self.estimates, kind="stable")[: (~lost).sum()]
        first = np.flatnonzero(lost)[: max(most // 2, most - len(lowest))]
        self.chosen: list[int] = sorted([*first.tolist(), *lowest[: most - len(first)].tolist()])
        self.views: list[View] = [results[group] for group in self.chosen[:MOST_OPENED]]
        self.sheets = [sheet(view, report) for view in self.views if isinstance(view, Result)]
        self.whole = len(self.views) == len(results)
        self.name = " or ".join(dict.fromkeys(view.coefficient for view in self.views))

    def document(self) -> Document:
        """The whole document."""
        parts = sections(
            {
                "What was read": [Facts(list(self._read()))],
                "Missing ratings": self._missingness(),
                "Results": self._results(),
                "Comparisons and what-ifs": self._beside(),
                "Controls and exclusions": self._checks(),
                "Notes": self._notes(),
            }
        )
        parts += self._details()
        document = Document(f"{self.name} by {self.results.column}", parts, self.options.digits)
        if not self.report:
            return document
        closing = limits(self.sheets[0]) if self.sheets else wording.limits()
        return replace(document, sections=[*parts, closing], paragraph=self._paragraph())

    def _read(self) -> Iterator[tuple[str, Cell]]:
        if self.sheets:
            yield source(self.sheets[0])
        yield "Groups", f"{len(self.results):,} (column '{self.results.column}')"
        yield "Units used", int(np.sum(self.frame["n_units"]))
        yield "Ratings used", int(np.sum(self.frame["n_ratings"]))
        data: list[Any] = [view.data for view in self.views]
        for name, each in (("Observers", [d.observers for d in data]), ("Categories", [_labels(d) for d in data])):
            if names := list(dict.fromkeys(name for some in each for name in (some or ())[:MOST_OPENED])):
                yield name, self.extent.names(names) + ("" if self.whole else " (in the groups below)")

    def _missingness(self) -> Iterator[Block]:
        if self.views[0].command != "alpha" and not any(list(sheet.missingness()) for sheet in self.sheets[:1]):
            return
        everyone = {name for view in self.views for name in view.data.observers or ()}
        rows: list[list[Cell]] = []
        for view in self.views:
            n, (given, most) = len(view.data.units), _sizes(view.data)
            possible = n * (len(everyone) or most)
            rows.append([view.group, n, given, possible - given, 1 - given / possible if possible else None])
        note = f"Counted against all {len(everyone):,} observers of these groups." if everyone else ""
        if any(row[3] for row in rows):
            yield Table("", [self.results.column, "Units", "Given", "Missing", "Share missing"], rows, note=note)
        else:
            yield Paragraph("None, in the groups below.")

    def _results(self) -> Iterator[Block]:
        ci = self.sheets[0].result.ci if self.sheets else self.views[0].ci
        groups = [
            {"group": self.results.groups[i], **{name: _cell(each[i]) for name, each in self.frame.items()}}
            for i in self.chosen
        ]
        reasons: dict[str, list[str]] = {}
        for group in groups:
            if group["undefined"]:
                reasons.setdefault(group["undefined"], []).append(group["group"])
        dots = [
            charts.Estimate(each["group"], each["estimate"], replace(ci, low=each["ci_low"], high=each["ci_high"]))
            for each in groups
        ]
        yield Paragraph(self._summary())
        yield self._table(groups, ci)
        if self.sheets:
            yield from dependence(self.sheets[0].result)
        if reasons:
            yield Bullets([f"{self.extent.names(groups)}: " + reason for reason, groups in reasons.items()])
        if self.report and self.sheets:
            cut = f", for the first {MOST_CHARTED} in the table" if len(dots) > MOST_CHARTED else ""
            yield charts.estimates(dots[:MOST_CHARTED], f"Each group's estimate{cut}")

    def _table(self, groups: Sequence[dict[str, Any]], ci: Interval) -> Table:
        """A row for each of these rows of the frame."""

        def spans(name: str) -> list[Cell]:
            limits = (replace(ci, low=each[f"{name}_low"], high=each[f"{name}_high"]) for each in groups)
            return [wording.span(each, self.options.digits) for each in limits]

        columns: dict[str, list[Cell]] = {"Units used": [each["n_units"] for each in groups]}
        if any(sheet.result.n_pairable < sheet.result.n_units for sheet in self.sheets):
            columns["Rated twice or more"] = [getattr(self.results[group], "n_pairable", None) for group in self.chosen]
        columns[self.name] = ["undefined" if each["estimate"] is None else each["estimate"] for each in groups]
        notes = []
        if ci.method != "none":
            columns[f"{wording.level(ci.level)} interval"] = spans("ci")
            notes += [f"The intervals are {sheet.interval_name()}." for sheet in self.sheets[:1]]
        if textbook := next(filter(None, (sheet.result.textbook_ci for sheet in self.sheets)), None):
            if spans("textbook") == spans("ci"):
                notes.append(f"They are the textbook ones ({textbook.method}).")
            else:
                columns["Textbook interval"] = spans("textbook")
                notes.append(f"The textbook one is {textbook.method}.")
        notes.append(self.extent.cut(len(groups), len(self.results), "groups", "that are lowest or undefined"))
        rows = [[each["group"], *cells] for each, *cells in zip(groups, *columns.values(), strict=True)]
        return Table("", [self.results.column, *columns], rows, note=wording.joined(*notes))

    def _summary(self) -> str:
        defined = self.estimates[~np.isnan(self.estimates)]
        lost = len(self.estimates) - len(defined)
        if not len(defined):
            return f"{self.name} is undefined in every group."
        low, high = (self.sheets[0].number(float(end)) for end in (defined.min(), defined.max()))
        values = f"is {low} in" if low == high else f"runs from {low} to {high} over"
        rest = f", and is undefined in {lost:,}" if lost else ""
        return f"{self.name} {values} {counted(len(defined), 'group')}{rest}."

    def _beside(self) -> Iterator[Block]:
        rows: list[list[Cell]] = [
            [sheet.result.group, view.label, view.coefficient, "undefined" if view.estimate is None else view.estimate]
            for sheet in self.sheets
            for view in (*sheet.result.comparisons, *sheet.result.what_ifs)
        ]
        if rows:
            yield Table("", [self.results.column, "View", "Coefficient", "Value"], rows)

    def _checks(self) -> Iterator[Block]:
        if not self.sheets:
            return
        results = [sheet.result for sheet in self.sheets]
        failed = [f"{each.group}: {c.name} ({c.detail})" for each in results for c in each.controls if not c.passed]
        among = f"the {counted(len(results), 'group')} with a result above"
        yield (
            Paragraph(f"A control failed in {among}:", "notice")
            if failed
            else Paragraph(f"Every control passed in {among}.")
        )
        if failed:
            yield Bullets(failed)
        total, unit = sum(each.n_excluded for each in results), self.sheets[0].unit
        scope = "" if self.whole else "These counts cover only those groups."
        yield Paragraph(wording.joined(self.sheets[0].missing_rule(), wording.excluded(total, unit), scope))
        rows: list[list[Cell]] = []
        for each in (each for each in results if each.n_excluded):
            if room := self.extent.rows_of(3) - len(rows):
                rows += [[each.group, one.unit, one.reason] for one in each.first_excluded(room)]
        if rows:
            note = self.extent.cut(len(rows), total, f"excluded {unit}s")
            yield Table("Excluded", [self.results.column, unit.title(), "Reason"], rows, note=note)

    def _notes(self) -> Iterator[Block]:
        groups: dict[str, list[str]] = {}
        for result in (sheet.result for sheet in self.sheets):
            for note in result.notes:
                groups.setdefault(note, []).append(result.group or "")
        everyone = "" if self.whole else "The groups above: "
        notes = [
            (everyone if len(names) == len(self.sheets) else f"{self.extent.names(names)}: ") + note
            for note, names in groups.items()
        ]
        if self.sheets and not self._most_detailed():
            notes.append(
                "For each group's working, add "
                + mention("full", True)
                + ", or write a report with "
                + mention("report")
                + "."
            )
        elif len(self.sheets) > self._most_detailed():
            notes.append(f"The working follows for the {self._most_detailed()} groups with the lowest estimates.")
        if notes:
            yield Bullets(notes)

    def _most_detailed(self) -> int:
        if self.options.full:
            return MOST_DETAILED_IN_FULL
        return MOST_DETAILED if self.report or getattr(self.options, "diagnostics", False) else 0

    def _details(self) -> list[Section]:
        lowest = sorted(self.sheets, key=lambda sheet: sheet.result.estimate)[: self._most_detailed()]
        return [
            _of_group(sheet.result.group or "", section)
            for sheet in self.sheets
            if sheet in lowest
            for section in outline(sheet).sections
            if section.title not in _SHARED
        ]

    def _paragraph(self) -> str:
        unit, rating = (self.sheets[0].unit, self.sheets[0].rating) if self.sheets else ("unit", "rating")
        units = counted(int(np.sum(self.frame["n_units"])), unit)
        each = (
            f"{view.group} ({sample(view, unit, rating)}), {reported(view, self.options.digits)}" for view in self.views
        )
        few = len(self.results) <= MOST_DETAILED
        left_out = sum(sheet.result.n_excluded for sheet in self.sheets)
        same = len({sheet.method() for sheet in self.sheets}) == 1
        return wording.joined(
            f"The {units} were analyzed separately by {self.results.column} ({counted(len(self.results), 'group')}).",
            methods(self.sheets[0], None if same else f"{self.name} on each group's own data") if self.sheets else "",
            wording.excluded(left_out, self.sheets[0].unit) if self.sheets and self.whole else "",
            f"The estimates were: {'; '.join(each)}." if few else self._summary(),
        )


def _cell(value: Any) -> Any:
    """A message keeps its mentions, and a figure that is not finite is None."""
    return value if isinstance(value, str) else plain(value)


def _labels(data: Any) -> Sequence[str] | None:
    return data.scale.labels if hasattr(data, "scale") else None


def _sizes(data: Any) -> tuple[int, int]:
    """The ratings that were read, and the most that a unit has."""
    if isinstance(data, Scores):
        return data.n_ratings, int(data.per_unit.max(initial=0))
    profiles, _ = data.profiles()
    return int(profiles.frequency @ profiles.size), int(profiles.size.max(initial=0))


def _of_group(group: str, section: Section) -> Section:
    """Headed and captioned by its group, and without its estimate's chart, as the first chart already shows that."""
    kept = (each for each in section.blocks if not (isinstance(each, Chart) and each.name == "estimate"))
    blocks = [replace(each, caption=f"{group}: {each.caption}") if isinstance(each, Chart) else each for each in kept]
    return Section(f"{group}: {section.title[0].lower()}{section.title[1:]}", blocks)
