"""The workbook's sheet of values for `ioa` and `study`: one plain table that can be sorted and graphed."""

from collections.abc import Sequence

from coincide.methods.sessions.frames import as_dicts
from coincide.methods.sessions.ioa import IOAResult
from coincide.methods.sessions.study import Study
from coincide.report.document import Cell, Given
from coincide.report.spreadsheet import Book

MOST_ROWS = 100_000
_LEFT_OUT = f"The sheet of values is left out: it takes up to {MOST_ROWS:,} rows."


def working(book: Book, results: Sequence[IOAResult]) -> str:
    """Add every row that was compared, and say so."""
    if sum(result.n_units for result in results) > MOST_ROWS:
        return _LEFT_OUT
    rows: list[list[Cell]] = [
        [
            result.group,
            f"{result.working.unit} {row['unit']}",
            *(_given(row.get(name)) for name in ("start", "stop")),
            *(
                cell
                for name, side in zip(result.observers, ("first", "second"), strict=True)
                for cell in (name, _given(row[side]))
            ),
            None if row["agreement"] is None else 100 * row["agreement"],
        ]
        for result in results
        for row in as_dicts(result.working.columns)
    ]
    header = ["Behavior", "Row", "From (s)", "To (s)", "First observer", "First's value", "Second observer"]
    if not rows:
        return ""
    _table(book, "Working", [*header, "Second's value", "Agreement (%)"], rows)
    return "The Working sheet holds every row that was compared, as values."


def sessions(book: Book, study: Study) -> str:
    """Add the result of every session and behavior, and say so."""
    results = study.results
    if len(results.roster) > MOST_ROWS:
        return _LEFT_OUT
    methods = [counting.method.label for counting in results.countings]
    rows = [[*row.values(), methods[k]] for row, k in zip(as_dicts(results.columns()), results.which, strict=True)]
    header = ["Client", "Behavior", "Phase", "Condition", "Session", "Date", "First observer", "Second observer"]
    outcome = "Agreement (%)" if study.percentage else "Kappa"
    _table(book, "Sessions", [*header, outcome, "Why there is no result", "Method"], rows)
    return "The Sessions sheet holds the result of every session and behavior, as values."


def _given(cell: Cell) -> Cell:
    return Given(cell) if isinstance(cell, float) else cell


def _table(book: Book, name: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """Without the columns that are empty throughout."""
    kept = [k for k in range(len(header)) if any(row[k] is not None for row in rows)]
    sheet, cells = book.sheet(name), [[row[k] for k in kept] for row in rows]
    sheet.cells.set_landscape()
    sheet.cells.freeze_panes(1, 0)
    sheet.cells.repeat_rows(0)
    sheet.cells.autofilter(0, 0, len(rows), len(kept) - 1)
    sheet.header([header[k] for k in kept], cells)
    for row in cells:
        sheet.put(row)
