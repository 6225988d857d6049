"""What was read from the user's table, shown before any coefficient is computed."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from coincide.api import Command
from coincide.data.dataset import Dataset
from coincide.messages import Refusal, counted
from coincide.methods.categories.method import DeclaredMethod
from coincide.methods.sessions.data.observed import Observed, observe
from coincide.methods.shared.variables import options_for
from coincide.options.base import declared
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import ReadingOptions
from coincide.options.sessions import BehaviorOptions
from coincide.reading.body import Body
from coincide.reading.headers import find_header
from coincide.reading.labels import Wanted
from coincide.reading.read import read_variables
from coincide.reading.reading import PLAIN
from coincide.sources.grid import Grid
from coincide.sources.opened import Opened
from coincide.stats.chance import MODELS
from coincide.web.controls import FormControl, typed
from coincide.web.menus import behavior_menus, variable_menu
from coincide.web.remedies import answer, as_changes
from coincide.web.replies import Reply, answered, problem
from coincide.web.submission import PLANNED_MATRICES, Submission
from coincide.web.templating import fill
from coincide.web.wording import caption, option_labels

MOST_EDITED_CELLS, MOST_SHOWN_COLUMNS, GLIMPSE_ROWS, MOST_NAMES = 200_000, 100, 50, 20
MOST_BEHAVIORS = 60  # that get a row of menus each


@dataclass(frozen=True)
class VariableRow:
    """One of several variables. Categories have their `labels`, and a `menu` for the level or weights."""

    name: str
    n_units: int
    labels: list[str] = field(default_factory=list)
    menu: FormControl | None = None


@dataclass(frozen=True)
class Preview:
    """A list of names is cut to `MOST_NAMES` on display. `categories` are those found, as their box takes them."""

    facts: dict[str, str | list[str]]
    notes: list[str]
    categories: str = ""
    variables: list[VariableRow] = field(default_factory=list)
    behaviors: dict[str, list[FormControl]] = field(default_factory=dict)


def preview(submission: Submission) -> Reply:
    """The cells, the names that the controls can offer, and what was read or why it could not be."""
    source = Opened(submission.source())
    planned = {name for name, value in submission.options.items() if value == PLANNED_MATRICES}
    submission = msgspec.structs.replace(submission, options=submission.options | dict.fromkeys(planned, ""))
    try:
        read = _read(source, submission)
    except Refusal as refusal:
        return answered(**_cells(source, submission), problem=problem(_tried(refusal, submission), submission))
    if planned:  # a menu would show a choice that is not the plan's
        read = replace(read, variables=[replace(each, menu=None) for each in read.variables])
    notes = list(map(option_labels(submission.entry).sentences, read.notes))
    return answered(**_cells(source, submission), html=fill("reading", read=read, notes=notes, most=MOST_NAMES))


def _cells(source: Opened, submission: Submission) -> dict[str, Any]:
    """The table, if one alone was read, and the names of the first one's columns and of the sheets."""
    parts: dict[str, Any] = {"table": None, "columns": [], "sheet": submission.sheet_names()}
    in_columns = source.reading is None or source.reading.columns == "{observer}"
    if len(submission.files) > 1:
        source = Opened(submission.files[0].upload())
    with contextlib.suppress(Refusal):  # the reading gives the reason, unless the file is an export
        grids = source.grids(str(submission.options.get("sheet") or "").strip() or None)
        used = {table.table for table in source.reading.tables} if source.reading else set()
        grids = [grid for grid in grids if grid.name in used] or grids
        alone = len(grids) == 1 and len(submission.files) < 2
        for grid in grids[:1]:
            parts["table"] = _table(grid) if alone else None
            plainly = PLAIN.given({"as_is": True, "no_header": bool(submission.options.get("no_header"))})
            top = Body.of(grid, find_header(grid, plainly))
            named = (name for name, text in zip(top.headings, top.written, strict=True) if text or not top.header_rows)
            parts["columns"] = list(named)[:MOST_SHOWN_COLUMNS]
            parts["observers"] = parts["columns"] if alone and in_columns else []
    return parts


def _tried(refusal: Refusal, submission: Submission) -> Refusal:
    """The refusal with the remedies that the command has tried, unless an open question stops it sooner."""
    if not refusal.remedies:
        return refusal
    given = submission.given()
    try:
        answer(submission, given)
    except Refusal as tried:
        if tried.kind == refusal.kind:
            return tried
    refusal.remedies = tuple(as_changes(remedy, submission.entry, given) for remedy in refusal.remedies)
    return refusal


def _table(grid: Grid) -> dict[str, Any] | None:
    """All the cells if the browser can edit that many; otherwise the first few, to look at."""
    if grid.headings is not None or not (grid.delimiter or grid.sheet):
        return None
    height, width = grid.height, len(grid.columns)
    whole = height * width <= MOST_EDITED_CELLS and width <= MOST_SHOWN_COLUMNS
    columns = [each.texts(slice(height if whole else GLIMPSE_ROWS)) for each in grid.columns[:MOST_SHOWN_COLUMNS]]
    delimiter = grid.delimiter.strip(" ") or "\t"
    return {
        "rows": list(zip(*columns, strict=True)),
        "delimiter": delimiter,
        "whole": whole,
        "height": height,
        "width": width,
    }


def _read(source: Opened, submission: Submission) -> Preview:
    kind, given = submission.entry.options, submission.given()
    given.pop("pseudonymize", None)
    if issubclass(kind, BehaviorOptions):
        data = observe(source, kind.of({"method": "total-count", "window": 0} | given))
        return _of_sessions(data, given, submission.entry)
    if issubclass(kind, CategoryOptions):
        return _read_categories(source, kind.of(given), submission.entry)
    options = ReadingOptions.of({name: given[name] for name in declared(ReadingOptions) if name in given})
    wanted = Wanted(scores=True, missing=options.marks)
    variables = read_variables(source, options, wanted)
    scores = {each.name: each.scores(wanted) for each in variables[:MOST_NAMES]}
    rows = [VariableRow(name, len(each.units)) for name, each in scores.items() if name is not None]
    return _of_variables(list(scores.values()), rows, len(variables))


def _read_categories(source: Opened, options: CategoryOptions, entry: Command) -> Preview:
    variables = read_variables(source, options, Wanted(categories=options.every_category, missing=options.marks))
    ratings = {
        each.name: each.ratings(DeclaredMethod.of(options_for(options, each.name), MODELS[entry.name]).wanted)
        for each in variables[:MOST_NAMES]
    }
    labels = {name or "": list(each.scale.labels) for name, each in ratings.items()}
    rows = [
        VariableRow(name, len(each.units), labels[name], variable_menu(name, options, entry))
        for name, each in ratings.items()
        if name is not None
    ]
    read = _of_variables(list(ratings.values()), rows, len(variables))
    if not rows:
        read.facts["Categories declared" if ratings[None].scale.declared else "Categories found"] = labels[""]
    few = {name: found for name, found in labels.items() if len(found) <= MOST_NAMES and (len(found) > 1 or not name)}
    return replace(read, categories=str(typed(entry, "categories", few)))


def _of_variables(shown: Sequence[Dataset], rows: list[VariableRow], n_variables: int) -> Preview:
    facts = _facts(shown[0])
    if rows:
        del facts["Units"]
        first = f"; the first {len(rows)} are listed" if n_variables > len(rows) else ""
        facts["Variables"] = f"{n_variables:,}, each with its own result{first}"
    if observers := [name for data in shown for name in data.observers or ()]:
        facts["Observers"] = list(dict.fromkeys(observers))
    return Preview(facts, list(dict.fromkeys(note for data in shown for note in data.notes)), variables=rows)


def _facts(data: Dataset) -> dict[str, str | list[str]]:
    return {
        "Units": f"{len(data.units):,}",
        "Layout": caption("layout", data.origin.layout),
        "Identifier": [data.origin.identifier] if data.origin.identifier else "None",
        "Observers": "Not named in the data",
    }


def _of_sessions(data: Observed, given: Mapping[str, Any], entry: Command) -> Preview:
    entries = data.arranged.entries
    facts: dict[str, str | list[str]] = {
        "Read": f"{counted(len(entries), 'entry', 'entries')} in {counted(len(data.files), 'file')}",
        "Format": data.formats,
    }
    facts |= {
        f"{name.title()}s": entries.names[name][:-1]
        for name in ("client", "behavior", "phase", "observer")
        if entries.has(name)
    }
    facts |= {"Without a partner": data.unpaired} if data.unpaired else {}
    aside = (f"Set aside {each.file}: {each.reason}." for each in data.skipped)
    behaviors = data.roster.behavior.distinct()
    menus = behavior_menus(behaviors, given, entry, is_log=data.is_log) if 1 < len(behaviors) <= MOST_BEHAVIORS else {}
    if menus:
        del facts["Behaviors"]
    return Preview(facts, [*data.how_read, *data.reading_notes, *aside], behaviors=menus)
