"""What was read, in words: the files, the Reading, and the rows that were left out."""

from collections.abc import Iterator, Sequence

from coincide.data.dataset import Origin
from coincide.messages import MOST_LISTED, Note, Place, counted, listed, quoted
from coincide.reading.reading import Reading, TableRows
from coincide.sources.grid import Grid

_SKIPPED = {
    "declared": "Skipped {}, as declared.",
    "header": "Skipped the header where it is repeated, in {}.",
    "description": "Skipped {} below the header, as describing the columns.",
    "summary": "Skipped as worked out from the ratings: {}.",
    "remark": "Skipped {}, with a remark and no rating.",
}
_PARTS = {"paths": "Each file's path", "sheets": "Each sheet's name", "columns": "Each heading"}


def origin_of(grids: Sequence[Grid], reading: Reading) -> Origin:
    """The files and sheets by name, with any encoding other than UTF-8."""
    names = [each.name + (f" ({each.encoding})" if each.encoding != "UTF-8" else "") for each in grids]
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    naming = reading.column.get("observer" if reading.layout == "observers" else "unit")
    identifier = None if naming is None or reading.layout == "table" else ", ".join(naming)
    return Origin(
        "; ".join(names[:MOST_LISTED]) + more,
        reading.layout or "units",
        identifier,
        reading=grids[0].reading or reading.to_dict(),
        files=tuple(dict.fromkeys(each.file for each in grids if each.file)),
    )


def notes_on(grids: Sequence[Grid], reading: Reading, passed_over: Sequence[str]) -> Iterator[Note]:
    """What a reader should know of how the cells became ratings."""
    if grids[0].clean:  # it has the notes of its first reading
        return
    if passed_over:
        yield Note(f"Not read, as not fitting or as holding no table like the others: {listed(passed_over)}.", "files")
    if reading.layout == "long" and (
        roles := {role: names for role, names in reading.column.items() if names != (role,)}
    ):
        said = [
            f"{listed(names, 20)} as the {role}" + ("s" if role == "value" and len(names) > 1 else "")
            for role, names in roles.items()
        ]
        yield Note(f"Read {'; '.join(said)}.", "roles")
    for option, what in _PARTS.items():
        if (pattern := getattr(reading, option)) and (
            option != "columns" or pattern not in ("{observer}", "{unit}", "{category}")
        ):
            yield Note(f"{what} was read as {quoted(pattern)}.", "roles")
    for grid, table in list(zip(grids, reading.tables, strict=True))[:MOST_LISTED]:
        for text, rows in rows_left_out(grid, table):
            places = [Place(f"row {row}", row) for row in rows[:MOST_LISTED]]
            yield Note(
                f"{grid.name}: {text}" if len(grids) > 1 else text, "files" if len(grids) > 1 else "rows", places
            )


def rows_left_out(grid: Grid, table: TableRows) -> Iterator[tuple[str, Sequence[int]]]:
    """A sentence on each kind of row that was left out, with those rows."""
    above = range(1, min(table.header, default=1))
    if titles := [row for row in above if any(column.text(row - 1) for column in grid.columns)]:
        yield f"Skipped {row_numbers(titles)} above the header.", titles
    for each in table.skipped:
        empty = f"Skipped {counted(len(each.rows), 'empty row')}."
        yield (empty if each.reason == "empty" else _SKIPPED[each.reason].format(row_numbers(each.rows))), each.rows


def row_numbers(rows: Sequence[int]) -> str:
    """As in 'row 4' and 'rows 1, 2, 3'."""
    more = f" and {len(rows) - MOST_LISTED:,} more" if len(rows) > MOST_LISTED else ""
    return f"row{'s' if len(rows) > 1 else ''} {', '.join(map(str, rows[:MOST_LISTED]))}{more}"
