"""The header of a data sheet, which may stand below a form's labeled lines and above rows that are still blank."""

from coincide.reading.headers import MOST_TITLE_ROWS, TopRows
from coincide.reading.reading import Reading
from coincide.reading.sessions.words import hinted_role
from coincide.sources.grid import Grid

_OF_ROWS = {"unit", "time"}  # roles that no line above a table states


def header_rows(grid: Grid, declared: Reading) -> tuple[int, ...] | None:
    """The header, where a heading such as 'Interval' or 'Time' marks it. Otherwise the cells alone must show it."""
    if declared.header_rows or declared.no_header or grid.headings is not None:
        return declared.header_rows
    top = TopRows.of(grid)
    rows = top.rows[:MOST_TITLE_ROWS]
    marked = [i for i, row in enumerate(rows) if _is_header(row)]
    if not marked:
        return None
    i = max(marked, key=lambda i: (bool(_roles(rows[i]) & _OF_ROWS), top.filled[i], not _has_number(rows[i])))
    return tuple(top.numbers[each] for each in top.with_upper(i + 1 if _continues_below(top, i) else i))


def _continues_below(top: TopRows, i: int) -> bool:
    """Whether the next row divides this one's headings, as 'RBT, BCBA' do under each behavior."""
    if i + 1 == len(top.rows) or top.rows[i + 1][0] or "" not in top.rows[i][1:]:
        return False
    return top.with_upper(i + 1) == [i, i + 1] and top.heads(i + 1)


def _roles(row: list[str]) -> set[str]:
    return {role for cell in row if cell and not any(map(str.isdigit, cell)) and (role := hinted_role(cell))}


def _is_header(row: list[str]) -> bool:
    cells, roles = [cell for cell in row if cell], _roles(row)
    if len(cells) < 2 or _has_number(row[:1]) or any(": " in f"{cell} " for cell in cells):
        return False
    return bool(roles & _OF_ROWS) or (len(roles) > 1 and not _has_number(row))


def _has_number(row: list[str]) -> bool:
    return any(cell[:1].isdigit() for cell in row)


def heads_observations(grid: Grid) -> bool:
    """Whether a table is meant as data, so that a fault in it must not be passed over."""
    return any(map(_is_header, TopRows.of(grid).rows[:MOST_TITLE_ROWS]))
