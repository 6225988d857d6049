"""Sessions that stand one below another, each under a title such as 'Session 3' or its date."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise

from coincide.reading.body import Body, row_of
from coincide.reading.dates import is_date
from coincide.reading.sessions.words import hinted_role, names_a_phase
from coincide.sources.columns import Column
from coincide.sources.spelling import key

_NUMBERED = re.compile(r"([^\W\d_]+)[ .:#]*(\d+)[ :,(\u2013-]*(\D*?)\)?")


def with_session_titles(body: Body) -> Body:
    """The titles become columns, if each names a different session and has rows below it. Otherwise the same body."""
    if not len(body) or len(body.columns) < 2 or not body.header_rows:
        return body
    if {"observation", "date"} & set(map(hinted_role, body.headings)):
        return body
    first = body.numbers_of([0])[0]
    if not any(_stated(row_of(body.grid, row)) for row in range(first)):
        return body
    leading = body.grid.columns[0].texts()
    possible = {text for text in set(leading) if _may_be_title(text)}
    found = {i + 1: _stated(row_of(body.grid, i)) for i, text in enumerate(leading) if text in possible}
    titles = {number: stated for number, stated in found.items() if stated}
    rest = body.without(titles)
    if len(titles) < 2 or not _are_sessions(titles, rest):
        return body
    starts = list(titles)
    above = [titles[starts[bisect(starts, number) - 1]] for number in rest.rows.numbers.tolist()]
    added = {heading: Column.of(each[heading] for each in above) for heading in above[0]}
    return replace(rest, written=[*rest.written, *added], columns=[*rest.columns, *added.values()])


def _may_be_title(text: str) -> bool:
    return hinted_role(re.split(r"\d", text)[0]) in ("observation", "date") or is_date(text)


def _stated(row: list[str]) -> dict[str, str]:
    """The session's number with any phase, its date, or both, if the row holds nothing else."""
    cells = [cell for cell in row if cell]
    stated = {}
    if cells and row[0] and is_date(cells[-1]):
        stated["Date"] = cells.pop()
    if not cells:
        return stated
    numbered = _NUMBERED.fullmatch(" ".join(cells))
    if numbered and row[0] and hinted_role(numbered[1]) in ("observation", "date"):
        if not numbered[3]:
            return {"Session": numbered[2], **stated}
        if names_a_phase(numbered[3]):
            return {"Session": numbered[2], "Phase": numbered[3], **stated}
        if len(cells) == 1:  # a remark, as in 'Session 3 morning', stays in the session's name
            return {"Session": f"{numbered[2]} {numbered[3]}", **stated}
    return stated if len(cells) == 1 and hinted_role(cells[0]) == "date" else {}


def _are_sessions(titles: dict[int, dict[str, str]], rest: Body) -> bool:
    """A title that recurs, or a form's line such as 'Client: JM' between the blocks, means more than sessions."""
    numbers = rest.rows.numbers.tolist()
    blocks = [bisect(numbers, number) for number in titles]
    if blocks[0] > 0 or any(one == other for one, other in pairwise([*blocks, len(numbers)])):
        return False
    if len({tuple(each) for each in titles.values()}) > 1:
        return False
    sessions = {
        (each.get("Session", "").partition(" ")[0], each.get("Phase"), each.get("Date")) for each in titles.values()
    }
    if len(sessions) < len(titles):
        return False
    below = set(rest.grid.columns[0].texts(slice(max(rest.header_rows), None))) - {rest.written[0]}
    labels = {key(text.partition(":")[0]) for text in below}
    restated = {hinted_role(label) for label in labels & rest.lines.keys()}
    return restated <= {"observation", "date"} and not any(map(is_date, set(rest.columns[0].texts())))
