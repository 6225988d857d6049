"""A table as text cells, split between columns where it is wider than the screen or the page."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len

from coincide.report.document import Table, shown

GAP = 2  # characters between columns
UNBROKEN = 20  # a longer word may be broken across lines
_SPAN = re.compile(r"-?[\d.,]+ to -?[\d.,]+")  # an interval, which like a number stays on one line


@dataclass(frozen=True)
class TextColumn:
    """`cells` runs down the rows and then the footer. It can be wrapped to `least` characters, and `most` need none."""

    header: str
    cells: list[str]
    numeric: bool
    least: int
    most: int


def columns(table: Table, digits: int, spell: Callable[[str], str] = str) -> list[TextColumn]:
    """The table's columns. `spell` fits text to the output's character set."""
    found = []
    for place, (header, *cells) in enumerate(zip_longest(table.header, *table.rows, *table.footer)):
        texts = [spell(" ".join(shown(cell, digits).split())) for cell in (header, *cells)]
        distinct = set(texts)
        longest_word = max((cell_len(word) for text in distinct for word in text.split()), default=1)
        numeric = place > 0 and any(isinstance(cell, int | float) for cell in cells)
        body = max(map(cell_len, distinct - {texts[0]}), default=1)
        whole = numeric or _SPAN.fullmatch(max(texts[1:], key=len, default=""))
        least = max(min(longest_word, UNBROKEN), min(body, 28 if whole else 14))
        found.append(TextColumn(texts[0], texts[1:], numeric, least, max(body, cell_len(texts[0]))))
    return found


def panels(every: list[TextColumn], room: int) -> Iterator[list[TextColumn]]:
    """Runs of columns that fit in `room` characters. Each begins with the first column, which names the rows."""
    panel = every[:1]
    for column in every[1:]:
        if len(panel) > 1 and sum(each.least + GAP for each in panel) + column.least > room:
            yield panel
            panel = every[:1]
        panel.append(column)
    yield panel


def widths(panel: list[TextColumn], room: int) -> list[int]:
    """Each column's least width, with the room that is left dealt out in turn to those that would wrap."""
    found = [column.least for column in panel]
    for _ in range(room - sum(found) - GAP * (len(panel) - 1)):
        short = [place for place, column in enumerate(panel) if found[place] < column.most]
        if not short:
            break
        found[min(short, key=lambda place: found[place] - panel[place].least)] += 1
    return found
