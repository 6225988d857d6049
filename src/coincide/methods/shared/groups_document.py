"""The document of one result per group: a table of them all, then the evidence of the first few."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from coincide.data.scores import Scores
from coincide.messages import counted, mention, on_reading
from coincide.methods.shared.document import (
    View,
    dependence,
    limits,
    methods,
    outline,
    reported,
    sample,
    source,
)
from coincide.methods.shared.worksheet import Worksheet
from coincide.options.categories import AlphaOptions
from coincide.report import charts, wording
from coincide.report.document import Block, Bullets, Cell, Chart, Document, Facts, Paragraph, Section, Table, sections
from coincide.report.extent import Extent
from coincide.results import Interval, Result, Results, plain

MOST_DETAILED, MOST_DETAILED_IN_FULL = 8, 50
MOST_CHARTED = 40
MOST_OPENED = 1000  # groups whose own result is built, for their gaps, comparisons and notes
TEXTBOOK = "Textbook interval"
_SHARED = ("Notes on the result", "Notes", "What this does not show")


class TableNotes(NamedTuple):
    """What the table of results says of its intervals, of the textbook ones, and of the rows that it leaves out."""

    interval: str
    textbook: str
    cut: str


class GroupsDocument:
    """`sheet` gives the worksheet of one group's result."""

    table_lies = "below"  # as seen from what was read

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

    @property
    def noun(self) -> str:
        """What one result is called."""
        return "group"

    @property
    def heading(self) -> str:
        """The heading of the column that names each result."""
        return self.results.column

    def named(self, names: Sequence[str]) -> str:
        """The first few of these results' names in a line."""
        return self.extent.names(names)

    def title(self) -> str:
        """The document's title."""
        return f"{self.name} by {self.results.column}"

    def parts(self) -> dict[str, Iterator[Block]]:
        """The sections that speak of all results, in order."""
        return {
            "What was read": self._what_was_read(),
            "Missing ratings": self._missingness(),
            "Results": self._results(),
            "Comparisons and what-ifs": self._beside(),
            "Controls and exclusions": self._checks(),
            "Notes": self._notes(),
        }

    def document(self) -> Document:
        """The whole document."""
        parts = sections(self.parts()) + self._details()
        document = Document(self.title(), parts, self.options.digits)
        if not self.report:
            return document
        closing = limits(self.sheets[0]) if self.sheets else wording.limits()
        return replace(document, sections=[*parts, closing], paragraph=self.paragraph())

    def facts(self) -> Iterator[tuple[str, Cell]]:
        """What was read."""
        if self.sheets:
            yield source(self.sheets[0])
        yield "Groups", f"{len(self.results):,} (column '{self.results.column}')"
        yield "Units used", int(np.sum(self.frame["n_units"]))
        yield "Ratings used", int(np.sum(self.frame["n_ratings"]))
        data: list[Any] = [view.data for view in self.views]
        for name, each in (("Observers", [d.observers for d in data]), ("Categories", [_labels(d) for d in data])):
            if names := list(dict.fromkeys(name for some in each for name in (some or ())[:MOST_OPENED])):
                yield name, self.extent.names(names) + ("" if self.whole else " (in the groups below)")

    def expected_observers(self) -> tuple[Sequence[int], str]:
        """How many observers each result's gaps are counted against (0 if unnamed), and the note that says so."""
        n = len({name for view in self.views for name in view.data.observers or ()})
        return [n] * len(self.views), f"Counted against all {n:,} observers of these {self.noun}s." if n else ""

    def _missingness(self) -> Iterator[Block]:
        always = isinstance(self.options, AlphaOptions)
        if not always and not any(list(sheet.missingness()) for sheet in self.sheets[:1]):
            return
        expected, note = self.expected_observers()
        rows: list[list[Cell]] = []
        for view, observers in zip(self.views, expected, strict=True):
            n, (given, most) = len(view.data.units), _sizes(view.data)
            possible = n * (observers or most)
            rows.append([view.group, n, given, possible - given, 1 - given / possible if possible else None])
        if any(row[3] for row in rows):
            yield Table("", [self.heading, "Units", "Given", "Missing", "Share missing"], rows, note=note)
        else:
            yield Paragraph(f"None, in the {self.noun}s {self.table_lies}.")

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
        yield from self.overview(groups, ci)
        if self.sheets:
            yield from dependence(self.sheets[0].result)
        if reasons:
            yield Bullets([f"{self.named(groups)}: " + reason for reason, groups in reasons.items()])
        if self.report and self.sheets:
            cut = f", for the first {MOST_CHARTED} in the table" if len(dots) > MOST_CHARTED else ""
            yield charts.estimates(dots[:MOST_CHARTED], f"Each {self.noun}'s estimate{cut}")

    def overview(self, rows: Sequence[dict[str, Any]], ci: Interval) -> Iterator[Block]:
        """These rows of the frame, in a sentence and a table."""
        columns, notes = self.figures(rows, ci)
        yield Paragraph(self._summary())
        yield self.table(rows, columns, wording.joined(*notes))

    def table(self, rows: Sequence[dict[str, Any]], columns: dict[str, list[Cell]], note: str) -> Table:
        """Each row's name, and then the columns."""
        named = [[each["group"], *cells] for each, *cells in zip(rows, *columns.values(), strict=True)]
        return Table("", [self.heading, *columns], named, note=note)

    def figures(self, groups: Sequence[dict[str, Any]], ci: Interval) -> tuple[dict[str, list[Cell]], TableNotes]:
        """The columns of units, estimates and intervals, and the notes on them."""

        def spans(name: str) -> list[Cell]:
            limits = (replace(ci, low=each[f"{name}_low"], high=each[f"{name}_high"]) for each in groups)
            return [wording.span(each, self.options.digits) for each in limits]

        columns: dict[str, list[Cell]] = {"Units used": [each["n_units"] for each in groups]}
        if any(sheet.result.n_pairable < sheet.result.n_units for sheet in self.sheets):
            columns["Rated twice or more"] = [getattr(self.results[group], "n_pairable", None) for group in self.chosen]
        columns[self.name] = ["undefined" if each["estimate"] is None else each["estimate"] for each in groups]
        on_interval = on_textbook = ""
        if ci.method != "none":
            columns[f"{wording.level(ci.level)} interval"] = spans("ci")
            on_interval = f"The intervals are {self.sheets[0].interval_name()}." if self.sheets else ""
        if textbook := next(filter(None, (sheet.result.textbook_ci for sheet in self.sheets)), None):
            if spans("textbook") == spans("ci"):
                on_textbook = f"They are the textbook ones ({textbook.method})."
            else:
                columns[TEXTBOOK] = spans("textbook")
                on_textbook = f"The textbook one is {textbook.method}."
        cut = self.extent.cut(len(groups), len(self.results), f"{self.noun}s", "that are lowest or undefined")
        return columns, TableNotes(on_interval, on_textbook, cut)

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
            yield Table("", [self.heading, "View", "Coefficient", "Value"], rows)

    def _checks(self) -> Iterator[Block]:
        if not self.sheets:
            return
        results = [sheet.result for sheet in self.sheets]
        failed = [f"{each.group}: {c.name} ({c.detail})" for each in results for c in each.controls if not c.passed]
        among = f"the {counted(len(results), self.noun)} with a result above"
        yield (
            Paragraph(f"A control failed in {among}:", "notice")
            if failed
            else Paragraph(f"Every control passed in {among}.")
        )
        if failed:
            yield Bullets(failed)
        total, unit = sum(each.n_excluded for each in results), self.sheets[0].unit
        scope = "" if self.whole else f"These counts cover only those {self.noun}s."
        yield Paragraph(wording.joined(self.sheets[0].missing_rule(), wording.excluded(total, unit), scope))
        rows: list[list[Cell]] = []
        for each in (each for each in results if each.n_excluded):
            if room := self.extent.rows_of(3) - len(rows):
                rows += [[each.group, one.unit, one.reason] for one in each.first_excluded(room)]
        if rows:
            note = self.extent.cut(len(rows), total, f"excluded {unit}s")
            yield Table("Excluded", [self.heading, unit.title(), "Reason"], rows, note=note)

    def _what_was_read(self) -> Iterator[Block]:
        yield Facts(list(self.facts()))
        if notes := self._listed_notes(reading=True):
            yield Bullets(notes)

    def _listed_notes(self, *, reading: bool) -> list[str]:
        """The notes on the reading, or the others: each once, with the groups that have it unless all do."""
        groups: dict[str, list[str]] = {}
        for result in (sheet.result for sheet in self.sheets):
            for note in (note for note in result.notes if on_reading(note) == reading):
                groups.setdefault(note, []).append(result.group or "")
        everyone = "" if self.whole else f"The {self.noun}s above: "
        return [
            (everyone if len(names) == len(self.sheets) else f"{self.named(names)}: ") + note
            for note, names in groups.items()
        ]

    def _notes(self) -> Iterator[Block]:
        notes = self._listed_notes(reading=False)
        if self.sheets and not self._most_detailed():
            notes.append(
                f"For each {self.noun}'s working, add "
                + mention("full", True)
                + ", or write a report with "
                + mention("report")
                + "."
            )
        elif len(self.sheets) > self._most_detailed():
            notes.append(f"The working follows for the {self._most_detailed()} {self.noun}s with the lowest estimates.")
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

    def paragraph(self) -> str:
        """Methods and results, for a paper."""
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
