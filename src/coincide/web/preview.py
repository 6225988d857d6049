"""What was read from the user's table, shown before any coefficient is computed."""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Any

from coincide.behavior.observed import observe
from coincide.data.dataset import Dataset
from coincide.messages import Refusal, counted
from coincide.options.base import declared
from coincide.options.behavior import BehaviorOptions
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import ReadingOptions
from coincide.reading.body import Body
from coincide.reading.headers import find_header
from coincide.reading.labels import Wanted
from coincide.reading.read import read_variables
from coincide.reading.reading import PLAIN
from coincide.sources.grid import Grid
from coincide.sources.opened import read_file
from coincide.web.remedies import answer, as_changes
from coincide.web.replies import Reply, answered, problem
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import caption, option_labels

MOST_EDITED_CELLS, MOST_SHOWN_COLUMNS, GLIMPSE_ROWS, MOST_NAMES = 200_000, 100, 50, 20


@dataclass(frozen=True)
class Preview:
    """A list of names is cut to `MOST_NAMES` on display."""

    facts: dict[str, str | list[str]]
    notes: list[str]
    categories: list[str] = field(default_factory=list)


def preview(submission: Submission) -> Reply:
    """The cells, the names that the controls can offer, and what was read or why it could not be."""
    files = submission.uploads()
    parts: dict[str, Any] = {"table": None, "columns": [], "sheet": []}
    if len(files) == 1:
        sheet = str(submission.options.get("sheet") or "").strip() or None
        parts["sheet"] = submission.sheet_names()
        with contextlib.suppress(Refusal):  # the reading below gives the reason, unless the file is an export
            for grid in read_file(files[0], sheet)[:1]:
                parts["table"] = _table(grid) if len(parts["sheet"]) < 2 or sheet else None
                top = Body.of(
                    grid,
                    find_header(
                        grid, PLAIN.given({"as_is": True, "no_header": bool(submission.options.get("no_header"))})
                    ),
                )
                parts["columns"] = [
                    name
                    for name, written in zip(top.headings, top.written, strict=True)
                    if written or not top.header_rows
                ][:MOST_SHOWN_COLUMNS]
    try:
        reading = _read(submission, submission.given())
    except Refusal as refusal:
        return answered(**parts, problem=problem(_tried(refusal, submission), submission))
    notes = list(map(option_labels(submission.entry).sentences, reading.notes))
    html = fill("reading", facts=reading.facts, notes=notes, most=MOST_NAMES, categories=reading.categories)
    return answered(**parts, html=html)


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


def _read(submission: Submission, given: dict[str, Any]) -> Preview:
    kind, source = submission.entry.options, submission.source()
    if issubclass(kind, BehaviorOptions):
        return _read_behavior(source, kind.of({"method": "total-count", "window": 0} | given))
    reader = CategoryOptions if issubclass(kind, CategoryOptions) else ReadingOptions
    options = reader.of(
        {name: given.get(name) for name in declared(reader) if name != "pseudonymize" and name in given}
    )
    graded = given.get("weights", given.get("level")) not in (None, "none", "nominal") and submission.matrix is None
    wanted = Wanted(reader is ReadingOptions, categories=getattr(options, "categories", None), missing=options.marks)
    first, *others = read_variables(source, options, wanted)
    variables = {"Variables": [str(each.name) for each in (first, *others)]} if others else {}
    if wanted.scores:
        scores = first.scores(wanted)
        return Preview(_facts(scores) | variables, list(scores.notes))
    ratings = first.ratings(replace(wanted, ordered=graded and not others))
    if others:
        return Preview(_facts(ratings) | variables, list(ratings.notes))
    labels = list(ratings.scale.labels)
    title = "Categories declared" if ratings.scale.declared else "Categories found"
    return Preview(_facts(ratings) | {title: labels}, list(ratings.notes), labels if len(labels) <= MOST_NAMES else [])


def _facts(data: Dataset) -> dict[str, str | list[str]]:
    return {
        "Units": f"{len(data.units):,}",
        "Layout": caption("layout", data.origin.layout),
        "Identifier": [data.origin.identifier] if data.origin.identifier else "None",
        "Observers": list(data.observers) if data.observers else "Not known from counts",
    }


def _read_behavior(source: Any, options: BehaviorOptions) -> Preview:
    data = observe(source, options)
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
    return Preview(facts, [*data.how_read, *data.reading_notes, *aside])
