"""The header of a data sheet, which may stand below a form's labeled lines and above rows that are still blank."""

from dataclasses import replace

from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading.body import Body, row_of
from coincide.reading.dates import is_date, names_a_month
from coincide.reading.headers import MOST_TITLE_ROWS, TopRows
from coincide.reading.reading import Reading
from coincide.reading.sessions.draft import OPTION_NAMES, ROLES
from coincide.reading.sessions.words import hinted_role, names_a_phase
from coincide.sources.columns import Column
from coincide.sources.grid import Grid
from coincide.sources.spelling import key

TITLE = "Title"  # the heading that the titles over blocks of rows are given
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


def with_titles(body: Body, declared: Reading) -> Body:
    """Rows that hold only a title, from the first row on, become a column. Otherwise it is the same body.

    Usual names of phases are taken as such. Other titles over blocks of sessions are asked about.
    """
    if not len(body) or len(body.columns) < 3 or not body.columns[0].text(0)[:1].isalpha():
        return body
    if any(column.text(0) for column in body.columns[1:]):
        return body
    texts, roles = body.columns[0].texts(), set(map(hinted_role, body.headings))
    alone = body.empty_rows(range(1, len(body.columns))).tolist()
    titles = {row: texts[row] for row in alone if texts[row][:1].isalpha() and not is_date(texts[row])}
    is_phase = names_a_phase(texts[0]) and not roles & {"phase", "condition"}
    over_sessions = len(titles) > 1 and hinted_role(body.headings[0]) in ("observation", "date")
    if 0 not in titles or not (is_phase or over_sessions) or names_a_month(texts[0].split()[0]):
        return body
    named = {key(name) for names in (declared.ignore, *declared.column.values()) for name in names}
    if not is_phase and key(TITLE) not in named and declared.doubts(ROLES):
        free = [role for role in ("client", "variable", "phase", "observer") if role not in roles]
        names = [OPTION_NAMES.get(role, role) for role in free]
        remedies = [Remedy(f"They are {name}s.", {"column": {name: [TITLE]}}) for name in names]
        why = f"The titles {listed(list(titles.values()), 4)} each head a block of rows. What are they?"
        raise Refusal(why, remedies=[*remedies, Remedy("They play no part.", {"ignore": [TITLE]})], kind=ROLES)
    column = Column.of(map(titles.get, range(len(texts)))).filled_down()
    titled = replace(body, written=[*body.written, "Phase" if is_phase else TITLE], columns=[*body.columns, column])
    return titled.without(body.numbers_of(list(titles)))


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
