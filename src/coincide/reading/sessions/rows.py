"""The header of a data sheet, which may stand below a form's labeled lines and above rows that are still blank."""

from dataclasses import replace

import numpy as np

from coincide.messages import Refusal, listed, quoted
from coincide.reading.body import Body, row_of
from coincide.reading.dates import is_date
from coincide.reading.headers import MOST_TITLE_ROWS, TopRows
from coincide.reading.reading import Reading
from coincide.reading.sessions.words import hinted_role, names_a_phase
from coincide.sources.columns import Column
from coincide.sources.grid import Grid
from coincide.sources.spelling import key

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


def check_upper_headings(body: Body) -> None:
    """An upper heading reaches to the right. One that stands further along its columns would take its neighbor's."""
    if len(body.header_rows) != 2:
        return
    upper, lower = (row_of(body.grid, row - 1) for row in body.header_rows)
    groups, keys = [name for name in upper if name], [key(name) for name in lower]
    for name in lower[: upper.index(groups[0])] if groups else ():
        if name and keys.count(key(name)) == len(groups) > 1:
            raise Refusal(
                f"It is not clear which columns {listed(groups, 4)} in row {body.header_rows[0]} stand over: the "
                f"first {quoted(name)} has none above it. Write each above the first of its columns, or above all.",
                kind="header",
            )


def with_phase_titles(body: Body) -> Body:
    """Rows that hold only a title, from the first row on, become a column of phases. Otherwise it is the same body."""
    first = [cell for column in body.columns[:MOST_TITLE_ROWS] if (cell := column.text(0))] if len(body) else []
    if len(first) != 1 or len(body.columns) < 3 or not names_a_phase(first[0]) or not body.columns[0].text(0):
        return body
    if {"phase", "condition"} & set(map(hinted_role, body.headings)):
        return body
    texts = body.columns[0].texts()
    titles = {row for row in body.empty_rows(range(1, len(body.columns))).tolist() if texts[row][:1].isalpha()}
    titles -= {row for row in titles if is_date(texts[row])}
    phases = Column.of(text if row in titles else None for row, text in enumerate(texts)).filled_down()
    titled = replace(body, written=[*body.written, "Phase"], columns=[*body.columns, phases])
    return titled.without(body.numbers_of(np.array(sorted(titles), np.int64)))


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
