"""The workbook's Data sheet: a row per unit where that fits, and otherwise a row per rating."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coincide.data.marks import MarkList
from coincide.data.ratings import Ratings
from coincide.data.scores import Scores
from coincide.methods.shared.worksheet import Worksheet
from coincide.report.document import Cell, Given
from coincide.report.spreadsheet import Area, Book, Sheet
from coincide.results import Result, Results

MOST_RATINGS = 200_000
MOST_CELLS, MOST_COLUMNS = 400_000, 1000  # of a row per unit; past either there is a row per rating
MOST_GROUPS = 1000
MOST_LIVE_UNITS, MOST_LIVE_COLUMNS = 5000, 30
_PER_UNIT = {"unit_values": "Ratings", "unit_agreement": "Pair agreement", "target_means": "Mean"}
_LEFT_OUT = f"The data are left out: a workbook takes up to {MOST_RATINGS:,} ratings, listed unit by unit."


def of_result(book: Book, worksheet: Worksheet[Any]) -> str:
    """Add the data and the working, as formulas where the worksheet has them, and say what the sheets hold."""
    data, formulas = worksheet.result.data, worksheet.formulas()
    if _size(data) > MOST_RATINGS:
        return _LEFT_OUT
    small = len(data.units) <= MOST_LIVE_UNITS and _fits_formulas(data)
    if formulas and small and formulas.n_columns <= MOST_LIVE_COLUMNS:
        formulas.write(book, _by_unit(book, data, packed=True), worksheet.result)
        return (
            "The Units and Working sheets are formulas on the Data sheet, and follow a change to a rating. "
            "This sheet holds fixed values, and does not."
        )
    if _is_wide(data):
        _by_unit(book, data)
    else:
        _long(_sheet(book, "Data"), [("", data)], None)
    _unit_values(book, worksheet.result)
    return (
        "The Data sheet holds every rating. The working is given as values. Formulas are for AC1, alpha and "
        f"the ICC by analysis of variance, with up to {MOST_LIVE_UNITS:,} units and {MOST_LIVE_COLUMNS} categories "
        "or raters."
    )


def _size(data: Any) -> float:
    if data.n_named < len(data.units):
        return np.inf
    if isinstance(data, Scores):
        return max(data.n_ratings, len(data.units))
    return max(data.frequency[data.entries.row].sum(), len(data.units))


def _is_wide(data: Any) -> bool:
    columns = data.n_columns if isinstance(data, Scores) else len(data.observers or data.scale)
    return columns <= MOST_COLUMNS and columns * len(data.units) <= MOST_CELLS


def _fits_formulas(data: Any) -> bool:
    """Whether the ratings can stand in a row per unit. A one-way design's scores always can, side by side."""
    return isinstance(data, Scores) or _is_wide(data)


def labels(ratings: Ratings) -> list[Cell]:
    """The categories as cells: numbers if all are, and no two of them are the same number."""
    numbers = ratings.scale.numbers
    if numbers is None or len({f"{number:.15g}" for number in numbers.tolist()}) < len(numbers):
        return list(ratings.scale.labels)
    return list(map(Given, numbers.tolist()))


def _by_unit(book: Book, data: Any, *, packed: bool = False) -> Area:
    """Add the sheet with a row per unit, and return where the ratings stand. `packed` closes gaps between scores."""
    sheet, (header, rows) = _sheet(book, "Data"), _wide(data, packed)
    cluster = data.clusters
    sheet.header(["Unit", *header, *([cluster.column] if cluster else [])], [["", *rows[0], ""]])
    block = sheet.area(1, len(rows), len(header))
    for unit, (name, row) in enumerate(zip(data.units, rows, strict=True)):
        sheet.put([name, *row, *([cluster.names[cluster.codes[unit]]] if cluster else [])])
    return block


def _sheet(book: Book, name: str) -> Sheet:
    sheet = book.sheet(name)
    sheet.cells.freeze_panes(1, 1)
    return sheet


def _marks(data: Ratings | Scores) -> MarkList:
    """With numbers that are shown as they were given."""
    marks = data.marks()
    return replace(marks, labels=labels(data) if isinstance(data, Ratings) else list(map(Given, marks.labels)))


def _wide(data: Ratings | Scores, packed: bool) -> tuple[Sequence[Cell], Sequence[Sequence[Cell]]]:
    marks = _marks(data)
    if packed and isinstance(data, Scores) and not data.complete:
        rows = marks.side_by_side()
        return [f"Score {place + 1}" for place in range(len(rows[0]))], rows
    columns = marks.by_category() if marks.observer is None else marks.by_observer()
    return list(columns), list(zip(*columns.values(), strict=True))


def _long(sheet: Sheet, parts: Sequence[tuple[str, Any]], column: str | None) -> None:
    """A row per rating; for a count table, per unit and category."""
    for place, (group, data) in enumerate(parts):
        marks = _marks(data)
        columns = [("unit", data.units.take(marks.unit)), *marks.by_rating().items()]
        if column:
            columns.append((column, [group] * len(marks.unit)))
        if data.clusters:
            columns.append((data.clusters.column, data.clusters.names.take(data.clusters.codes[marks.unit])))
        if not place:
            sheet.header([heading for heading, _ in columns], [])
        for row in zip(*(cells for _, cells in columns), strict=True):
            sheet.put(row)


def _unit_values(book: Book, result: Result[Any]) -> None:
    """Add the working that has a figure per unit, as values."""
    columns = {
        header: getattr(result.working, name) for name, header in _PER_UNIT.items() if name in result.working.sizes()
    }
    if columns:
        sheet = _sheet(book, "Units")
        sheet.header(["Unit", *columns])
        for row in zip(result.data.units, *columns.values(), strict=True):
            sheet.put(row)


def of_groups(book: Book, results: Results[Any]) -> str:
    """Add the ratings of every group or variable, and say so."""
    noun = "group" if results[0].variable is None else "variable"
    if len(results) > MOST_GROUPS:
        return f"The data are left out: a workbook takes up to {MOST_GROUPS:,} {noun}s."
    parts = [(each.group or "", each.data) for each in results]
    if sum(_size(data) for _, data in parts) > MOST_RATINGS:
        return _LEFT_OUT
    _long(_sheet(book, "Data"), parts, results.column)
    return f"The Data sheet holds the ratings of every {noun}. For formulas, analyze one {noun} alone."
