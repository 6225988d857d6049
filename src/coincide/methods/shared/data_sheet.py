"""The workbook's Data sheet: a row per unit where that fits, and otherwise a row per rating."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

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


def _wide(data: Ratings | Scores, packed: bool) -> tuple[Sequence[Cell], list[list[Cell]]]:
    units = np.arange(len(data.units))
    if isinstance(data, Scores):
        matrix = data.packed if packed else data.matrix
        named = None if packed and not data.complete else data.observers
        header = named or [f"Score {place + 1}" for place in range(matrix.shape[1])]
        return list(header), [[None if np.isnan(x) else Given(x) for x in row] for row in matrix.tolist()]
    names = labels(data)
    if data.observers is not None:
        return list(data.observers), [[names[k] if k >= 0 else None for k in row] for row in data.grid(units).tolist()]
    row, category, count, _ = data.entries
    counts = np.zeros((data.n_rows, len(names)), np.int64)
    np.add.at(counts, (row, category), 1 if count is None else count)
    return names, counts[data.row_of_unit].tolist()


def _long(sheet: Sheet, parts: Sequence[tuple[str, Any]], column: str | None) -> None:
    """A row per rating; for a count table, per unit and category."""
    first = parts[0][1]
    counted = isinstance(first, Ratings) and first.observers is None
    contexts = [*([column] if column else []), *([first.clusters.column] if first.clusters else [])]
    sheet.header(["unit", *(["value", "count"] if counted else ["observer", "value"]), *contexts], [])
    for group, data in parts:
        for unit, *cells in _ratings(data):
            cluster = [data.clusters.names[data.clusters.codes[unit]]] if data.clusters else []
            sheet.put([data.units[unit], *cells, *([group] if column else []), *cluster])


def _ratings(data: Ratings | Scores) -> Iterator[tuple[int, Cell, Cell]]:
    if isinstance(data, Scores):
        for unit, observer, value in sorted(zip(*(part.tolist() for part in data.entries), strict=True)):
            yield unit, data.observers[observer] if data.observers else None, Given(value)
        return
    data = data.select(np.arange(len(data.units)))
    names, (row, category, count, who) = labels(data), data.entries
    for place, (unit, k) in enumerate(zip(row.tolist(), category.tolist(), strict=True)):
        if data.observers is not None and who is not None:
            yield unit, data.observers[int(who[place])], names[k]
        else:
            yield unit, names[k], 1 if count is None else int(count[place])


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
