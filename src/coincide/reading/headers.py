"""Which rows of a grid are its header, and which hold no data: titles, empty rows, remarks, the header again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from coincide.messages import Place, Refusal, Remedy, counted, listed, quoted
from coincide.reading import hints
from coincide.reading.body import Body, among
from coincide.reading.reading import Reading, Skipped, TableRows
from coincide.reading.samples import even_steps, shape_of, value_of
from coincide.sources.columns import Column
from coincide.sources.grid import Grid
from coincide.sources.spelling import key, tidy

MOST_TITLE_ROWS = 30
MOST_DESCRIPTIONS = 3  # rows below the header
WORDY = 20  # characters in a row's average cell
BREADTH = 60  # columns that are looked at
NO_HEADER = Remedy("The first row holds ratings, and there is no header.", {"no_header": True})


class Fit(NamedTuple):
    """How many cells of a row are like those below, and how many plainly are not: a word above numbers, for one."""

    alike: int
    unlike: int


@dataclass(frozen=True)
class TopRows:
    """The first rows that are not empty, and their numbers in the source."""

    rows: list[list[str]]
    numbers: list[int]

    @classmethod
    def of(cls, grid: Grid) -> "TopRows":
        """From a grid's first rows and columns."""
        cells = zip(*(column.texts(slice(300)) for column in grid.columns[:BREADTH]), strict=True)
        found = [(number, row) for number, row in enumerate(cells, 1) if any(row)][: 2 * MOST_TITLE_ROWS]
        return cls([[tidy(cell) for cell in row] for _, row in found], [number for number, _ in found])

    @cached_property
    def filled(self) -> list[int]:
        """The cells in each row."""
        return [sum(map(bool, row)) for row in self.rows]

    @cached_property
    def usual(self) -> int:
        """The cells in a row of the table proper."""
        later = sorted(self.filled[len(self.filled) // 2 :])
        return later[len(later) // 2]

    def fit(self, i: int) -> Fit:
        """Row i against the rows below it."""
        below = [row for row, count in zip(self.rows, self.filled, strict=True) if 2 * count > self.usual][::-1]
        below = below[: sum(2 * count > self.usual for count in self.filled[i + 1 :])]
        labels = {value_of(cell) for row in below for cell in row}
        own = sorted(self.rows[i])  # the header may stand again below, perhaps in another order
        others = [row for row in below if sorted(row) != own]
        rated = {value_of(cell) for row in others for cell in row[1:]}  # the first column may list the headings
        alike = unlike = 0
        for j, cell in enumerate(self.rows[i]):
            elsewhere = rated if j else rated | {value_of(row[0]) for row in others}
            column = [row[j] for row in below if value_of(row[j]) is not None]
            if not cell or not any(row[j] for row in below):
                continue
            if (value := value_of(cell)) is None:  # such as NA or a dash
                alike += any(key(row[j]) == key(cell) for row in below) or len(cell) < 2
            elif isinstance(value, str) and value in elsewhere:
                alike += 1
            elif 2 * sum(isinstance(value_of(each), float) for each in column) > len(column):
                alike, unlike = alike + isinstance(value, float), unlike + isinstance(value, str)
            elif 5 * len(column) >= 4 * len(below) and (shape := _series(column)):
                like = shape_of(cell) == shape or value in elsewhere
                alike, unlike = alike + like, unlike + (not like)
            else:
                alike += value in labels
        return Fit(alike, unlike)

    def heads(self, i: int) -> bool:
        """Whether row i could be a header: nothing in it is like a rating, apart from headings such as 1, 2, 3."""
        names = [cell for cell in self.rows[i] if cell]
        numbered = names[1:] if self.rows[i][0] and isinstance(value_of(names[0]), str) else names
        fit = self.fit(i)
        return not fit.alike or (even_steps(numbered) and (len(numbered) > 3 or not self.rows[i][0] or fit.unlike > 0))

    def header(self) -> int:
        """The last row above the data that could be a header, and is a likelier one than those before it."""
        end = min(len(self.rows) - 1, MOST_TITLE_ROWS)
        wide = [i for i in range(end) if 2 * self.filled[i] > self.usual and self.filled[i] >= min(2, self.usual)]
        if len(self.rows) > 1 and self.usual == 2 and not self.rows[0][0] and self.filled[0] == 1 and self.fit(1).alike:
            return 0  # a heading beside a blank corner
        best = wide[0] if wide else 0
        for i in wide[1:]:
            fit, after_gap = self.fit(i), self.numbers[i] > self.numbers[i - 1] + 1
            wider = any(cell and not above for cell, above in zip(self.rows[i][1:], self.rows[best][1:], strict=True))
            if self._repeats_below_names(i, best):
                break
            if self.heads(i) and (fit.unlike or wider or after_gap or self._states_facts(best)):
                best = i
            elif not fit.unlike and self.filled[i] >= self.usual:
                break
        return best

    def _repeats_below_names(self, i: int, above: int) -> bool:
        """Whether a row has one word twice, as ratings may, right below as many distinct names."""
        own, names = ({key(cell) for cell in self.rows[each] if cell} for each in (i, above))
        adjacent = self.numbers[i] == self.numbers[above] + 1
        return adjacent and len(own) < self.filled[i] == len(names) and not self._states_facts(above)

    def descriptions(self, i: int) -> list[int]:
        """The rows between header row i and the data, if they end in wordy ones that describe the columns."""
        near = range(i + 1, min(i + MOST_DESCRIPTIONS, len(self.rows) - 3) + 1)
        if self._is_wordy(i) or not any(map(self._is_wordy, near)):
            return []
        wordy = [each for each in takewhile(self.heads, near) if self._is_wordy(each) and self._stands_out(each)]
        return list(range(i + 1, wordy[-1] + 1)) if wordy else []

    def _is_wordy(self, i: int) -> bool:
        return sum(map(len, self.rows[i])) > WORDY * self.filled[i]

    def _stands_out(self, i: int) -> bool:
        """Whether most of its cells are far longer than any in their column below. One long remark is not enough."""
        longest = [
            max(map(len, cells)) for cells in zip(*self.rows[i + MOST_DESCRIPTIONS :] or self.rows[-1:], strict=True)
        ]
        longer = sum(len(cell) > 2 * most + 5 for cell, most in zip(self.rows[i], longest, strict=True))
        return longer > 1 and 3 * longer > self.filled[i]

    def names_above(self, i: int) -> int:
        """Row i or, if that only describes the columns, the row above it that gives each a short name of its own."""
        for above in range(max(i - MOST_DESCRIPTIONS, 0), i):
            names = {key(cell) for cell in self.rows[above] if cell}
            if len(names) == self.filled[above] >= self.filled[i] and i in self.descriptions(above):
                return above
        return i

    def _states_facts(self, i: int) -> bool:
        return any(": " in f"{cell} " for cell in self.rows[i]) and self.fit(i).alike == 0 < len(self.rows) - i - 3

    def with_upper(self, i: int) -> list[int]:
        """Header row i, and the row above it if that tells its repeated headings apart."""
        names = [key(cell) for cell in self.rows[i] if cell]
        upper = i > 0 and self.numbers[i - 1] == self.numbers[i] - 1 and len(set(self.rows[i - 1]) - {""}) > 1
        return [i - 1, i] if upper and len(set(names)) < len(names) else [i]


def _series(cells: Sequence[str]) -> str | None:
    """The shape of names such as S1, S2, S3."""
    shape, count = Counter(map(shape_of, cells)).most_common(1)[0]
    return shape if "#" in shape != "#" and 2 * count > len(cells) and len(set(cells)) > 1 else None


def find_header(grid: Grid, reading: Reading, top: TopRows | None = None) -> tuple[int, ...]:
    """The header's rows, in the source's numbers. Asks if the first row may be ratings."""
    if grid.headings is not None or reading.no_header:
        return ()
    if reading.header_rows:
        return tuple(sorted(set(reading.header_rows)))
    top = top or TopRows.of(grid)
    if len(top.rows) < 2:
        return tuple(top.numbers)
    given = [*reading.observers, *(name for names in reading.column.values() for name in names)]
    for i, cells in enumerate(top.rows[:MOST_TITLE_ROWS] if given else ()):
        if {key(name) for name in among(given, cells)} <= set(map(key, cells)):
            return tuple(top.numbers[each] for each in top.with_upper(i))
    best = top.names_above(top.header())
    fit = top.fit(best)
    if fit.alike and not fit.unlike and not top.heads(best) and reading.doubts("header") and _is_doubtful(top, best):
        row = top.numbers[best]
        titles = top.numbers[:best]
        raise Refusal(
            f"Row {row} ({listed(top.rows[best], 5)}) looks like ratings, not a header of names.",
            [Place(f"row {row}", row)],
            [
                replace(NO_HEADER, keywords={"no_header": True, "skip_rows": titles or None}),
                Remedy(f"Row {row} is the header.", {"header_rows": [row]}),
            ],
            kind="header",
        )
    return tuple(top.numbers[each] for each in top.with_upper(best))


def _is_doubtful(top: TopRows, i: int) -> bool:
    """One heading may well equal a label. A blank corner belongs to a header, and so does one such as 'Unit'."""
    if (corner := top.rows[i][0]).isalpha() and len(corner) > 2 and hints.suggests_units(corner):
        return any(row[0] == corner for row in top.rows[i + 1 :])
    cornered = not top.rows[i][0] and len({row[0] for row in top.rows[i:]}) == len(top.rows) - i
    numbers = any(isinstance(value_of(cell), float) for cell in top.rows[i])
    return not (cornered and not numbers) and (numbers or 2 * top.fit(i).alike >= top.filled[i])


def with_row_names_headed(grid: Grid) -> Grid:
    """R writes no heading above the names of its rows, so that the header is one cell short. That one is blank."""
    lengths = grid.lengths
    if lengths is None or len(rows := np.flatnonzero(lengths)) < 3 or len(grid.columns) < 3:
        return grid
    first, width = int(rows[0]), len(grid.columns)
    if lengths[first] != width - 1 or (lengths[rows[1:]] != width).any() or not len(grid.columns[-1].values):
        return grid
    names = ["", *(column.text(first) for column in grid.columns[:-1])]
    if len(grid.columns[0].values) < len(rows) or not all(names[1:]) or TopRows.of(grid).heads(1):
        return grid
    cells = [
        [*column.texts()[:first], name, *column.texts()[first + 1 :]]
        for column, name in zip(grid.columns, names, strict=True)
    ]
    return replace(grid, columns=list(map(Column.of, cells)), lengths=None)


def lay_out(grid: Grid, reading: Reading) -> tuple[Body, TableRows]:
    """The body without the rows that hold no data, and the account of those."""
    top = TopRows.of(grid) if grid.headings is None and not reading.no_header else None
    body = Body.of(grid, find_header(grid, reading, top))
    skipped = [each for each in _without_data(body, top, reading) if each.rows]
    body = body.without(row for each in skipped for row in each.rows)
    if remarks := _check_lengths(body):
        skipped.append(Skipped("remark", remarks))
    return body.without(remarks), TableRows(grid.name, body.header_rows, tuple(skipped))


def _without_data(body: Body, top: TopRows | None, reading: Reading) -> Iterator[Skipped]:
    if not body.columns or not len(body):
        return
    if reading.skip_rows:
        if max(reading.skip_rows) > body.grid.height and not body.grid.partial:
            raise Refusal(f"There is no row {max(reading.skip_rows):,} to skip in {body.grid.name}.", kind="option")
        yield Skipped("declared", tuple(sorted(set(reading.skip_rows))))
    if not body.grid.bare and body.grid.index == 0 and (body.grid.headings is None or not reading.no_id):
        yield Skipped("empty", body.numbers_of(body.empty_rows(range(len(body.columns)))))
    if top and (last := max(body.header_rows, default=0)) in top.numbers:
        yield Skipped("description", tuple(top.numbers[i] for i in top.descriptions(top.numbers.index(last))))
    yield Skipped("header", body.numbers_of(repeated_headers(body)))


def repeated_headers(body: Body) -> list[int]:
    """The rows that equal the header, as when blocks are pasted one below another.

    Where the headings are also labels, such as A and B, a row may equal them by chance, and is kept.
    """
    grid, named = body.grid, [i for i, name in enumerate(body.written) if name]
    if grid.bare or len(named) < 2:
        return []
    levels = [[column.text(row - 1) for column in grid.columns] for row in body.header_rows] or grid.headings or []
    found = []
    for names in levels:
        first = next(i for i, name in enumerate(names) if name) if any(names) else 0
        rows = body.columns[first].equal_to(names[first])
        cells = zip(*(column.texts(rows[:5000]) for column in body.columns), strict=True) if len(rows) else ()
        same = [int(row) for row, each in zip(rows, cells, strict=False) if [*map(key, each)] == [*map(key, names)]]
        found += same if len(same) == len(rows) else []
    return found


def _check_lengths(body: Body) -> tuple[int, ...]:
    """A row may run past the header only with empty cells, and may not stop short of it. Returns the remarks.

    Those are short rows below the table, with no more than one cell.
    """
    lengths = body.grid.lengths
    if lengths is None or not len(body):
        return ()
    top = max(body.header_rows, default=int(body.rows.numbers[0]))
    first, found = int(lengths[top - 1]), lengths[body.rows.numbers - 1]
    wrong = found < max((i + 1 for i, name in enumerate(body.written) if name), default=first)
    for column in body.columns[first:]:
        wrong |= ~column.empty()
    end = len(body)
    while end > 1 and wrong[end - 1] and found[end - 1] == 1 and " " in body.columns[0].text(end - 1).strip():
        end -= 1
    if len(rows := np.flatnonzero(wrong[:end])):
        numbers, where = body.numbers_of(rows), f" of {body.grid.name}" if body.grid.file else ""
        places = [
            Place(f"row {number} ({quoted(body.columns[0].text(row))}) has {found[row]}", number)
            for row, number in zip(rows[:10].tolist(), numbers, strict=False)
        ]
        raise Refusal.at(
            f"Row {top}{where} has {counted(first, 'cell')}, but:",
            places,
            "Give every row one cell per column, empty where a rating is missing.",
            len(rows),
            remedies=[Remedy("Leave these rows out.", {"skip_rows": list(numbers)})] if len(rows) <= 20 else [],
            kind="ragged",
        )
    return body.numbers_of(range(end, len(body)))
