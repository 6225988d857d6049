"""What was read from the user's table, shown before any coefficient is computed."""

import contextlib
from dataclasses import dataclass, field
from typing import Any

from coincide.behavior.reading import read_entries
from coincide.data.cells import read_cells
from coincide.data.dataset import Dataset, Upload
from coincide.data.read import read_ratings, read_scores
from coincide.data.sheet import read_sheet
from coincide.messages import Refusal, counted
from coincide.options.base import declared
from coincide.options.behavior import BehaviorOptions
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import ReadingOptions
from coincide.web.remedies import answer, as_changes
from coincide.web.replies import Reply, answered, problem
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import caption, option_labels

MOST_EDITED_CELLS, MOST_SHOWN_COLUMNS, GLIMPSE_ROWS, MOST_NAMES = 200_000, 100, 50, 20


@dataclass(frozen=True)
class Reading:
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
            parts["table"] = _table(files[0], sheet)
            header = read_sheet(files[0], sheet, bool(submission.options.get("no_header"))).header
            parts["columns"] = [name for name in header[:MOST_SHOWN_COLUMNS] if name]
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


def _table(file: Upload, sheet: str | None) -> dict[str, Any] | None:
    """All the cells if the browser can edit that many; otherwise the first few, to look at."""
    if file.content.startswith(b"PAR1") or file.name.lower().endswith(".json"):
        return None
    cells = read_cells(file, sheet)
    height, width = len(cells.columns[0]) if cells.columns else 0, len(cells.columns)
    whole = height * width <= MOST_EDITED_CELLS and width <= MOST_SHOWN_COLUMNS
    shown = height if whole else GLIMPSE_ROWS
    columns = [each.head(shown).fill_null("") for each in cells.columns[:MOST_SHOWN_COLUMNS]]
    rows = list(zip(*(column.to_list() for column in columns), strict=True))
    return {"rows": rows, "delimiter": cells.delimiter or "\t", "whole": whole, "height": height, "width": width}


def _read(submission: Submission, given: dict[str, Any]) -> Reading:
    kind, source = submission.entry.options, submission.source()
    if issubclass(kind, BehaviorOptions):
        return _read_behavior(source, kind.of({"method": "total-count", "window": 0} | given))
    reader = CategoryOptions if issubclass(kind, CategoryOptions) else ReadingOptions
    wanted = [*declared(ReadingOptions), "categories"]
    options = reader.of({name: given.get(name) for name in wanted if name != "pseudonymize" and name in given})
    if not isinstance(options, CategoryOptions):
        scores = read_scores(source, options)
        return Reading(_facts(scores), list(scores.notes))
    ordered = given.get("weights", given.get("level")) not in (None, "none", "nominal")
    ratings = read_ratings(source, options, ordered=ordered and submission.matrix is None)
    labels = list(ratings.scale.labels)
    title = "Categories declared" if ratings.scale.declared else "Categories found"
    return Reading(_facts(ratings) | {title: labels}, list(ratings.notes), labels if len(labels) <= MOST_NAMES else [])


def _facts(data: Dataset) -> dict[str, str | list[str]]:
    return {
        "Units": f"{len(data.units):,}",
        "Layout": caption("layout", data.origin.layout),
        "Identifier": [data.origin.identifier] if data.origin.identifier else "None",
        "Observers": list(data.observers) if data.observers else "Not known from counts",
    }


def _read_behavior(source: Any, options: BehaviorOptions) -> Reading:
    entries = read_entries(source, options)
    facts: dict[str, str | list[str]] = {
        "Read": f"{counted(entries.rows.height, 'entry', 'entries')} in {counted(len(entries.files), 'file')}",
        "Format": entries.formats,
    }
    for column in ("client", "behavior", "phase", "observer"):
        if column in entries.rows.columns:
            names = entries.rows[column].drop_nulls().unique(maintain_order=True)
            facts[f"{column.title()}s"] = [str(name) for name in names] or "None named"
    return Reading(facts, [*entries.notes, *(f"Set aside {each.file}: {each.reason}." for each in entries.skipped)])
