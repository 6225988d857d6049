"""Count tables (a row per unit, a column per category) and two observers' contingency tables, as tidy tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.tidy import COLUMN, COUNT, FREQUENCY, ROW, Tidy
from coincide.messages import Note, Refusal, counted, mention, quoted
from coincide.reading.body import Body
from coincide.reading.numbers import read_numbers
from coincide.reading.reading import Reading
from coincide.sources.columns import Column, NumberColumn, stack, texts_of
from coincide.sources.spelling import key

MOST_COUNT = 10**12


def counts(table: Tidy, body: Body, columns: list[int]) -> Tidy:
    """A mark for each cell that counts a rating, and one for each unit that has none. Its text is its heading."""
    found, notes = _counts_in(body, columns)
    kept = found > 0
    kept[:, 0] |= ~kept.any(1)
    row, column = np.nonzero(kept)
    down = {role: each.take(row) for role, each in table.down.items()}
    down |= {role: each.take(column) for role, each in table.across.items()}
    down[COUNT] = NumberColumn(found[row, column])
    headings = table.across["category"].texts()
    del down["category"]
    labels = Column.of(_categories(body, columns, headings))
    marks = np.where(found[row, column] > 0, labels.codes[column], -1)[:, None]
    return replace(table, marks=marks, texts=labels.values, down=down, across={}, headed=True, notes=notes)


def contingency(bodies: Sequence[Body], reading: Reading) -> Tidy:
    """A row for each cell that counts a unit, with the two labels. Labels decide the diagonal."""
    if reading.by or reading.cluster or reading.observers or reading.exclude or len(bodies) > 1:
        raise Refusal(
            "A contingency table does not list its units, so it cannot be grouped, clustered, joined with another or "
            "chosen from. Use a row per unit.",
            kind="option",
        )
    [body] = bodies
    side = body.find(reading.column["unit"][0], "id") if "unit" in reading.column else None
    skipped = {side, *map(body.index, reading.ignore)}
    columns = [i for i in range(len(body.columns)) if i not in skipped and (body.written[i] or not body.is_empty(i))]
    found, notes = _counts_in(body, columns)
    across = _categories(body, columns, [body.headings[i] for i in columns])
    if side is None and len(body) != len(columns):
        raise Refusal("A contingency table without row labels must be square. Put the labels in a first column.")
    down = across if side is None else _row_labels(body, side, across)
    row, column = np.nonzero(found)
    if not len(row):
        raise Refusal("There are no ratings: every count is zero.")
    labels = Column.of([*across, *down])
    return Tidy(
        labels.codes[np.stack([len(across) + row, column], 1)],
        labels.values,
        {
            ROW: body.rows.take(row),
            COLUMN: NumberColumn(np.array(columns)[column] + 1),
            FREQUENCY: NumberColumn(found[row, column]),
        },
        {"observer": Column.of(["Rows", "Columns"])},
        headed=True,
        delimiter=body.grid.delimiter,
        notes=notes,
    )


def _categories(body: Body, columns: list[int], headings: list[str]) -> list[str]:
    """With no header, the categories are 1, 2, 3 and so on, until declared ones take their places."""
    if body.grid.bare or not any(body.written):
        return [str(i + 1) for i in range(len(columns))]
    times = Counter(key(body.written[i]) for i in columns)
    if bad := [i for i in columns if not body.written[i] or times[key(body.written[i])] > 1]:
        places = [body.column_place(i, "its name is blank or repeated") for i in bad]
        raise Refusal.at("Each category needs a name of its own, but:", places, "Name the columns.", kind="duplicate")
    return headings


def _numbers(body: Body, columns: list[int]) -> Floats:
    """NaN for an empty cell, and -1 for one that is no number."""
    cells = stack([body.columns[i] for i in columns])
    if isinstance(cells, NumberColumn):
        return cells.numbers.astype(np.float64).reshape(len(columns), -1).T
    numbers = np.nan_to_num(read_numbers(cells.values, body.grid.delimiter), nan=-1)
    numbers[[i for i, text in enumerate(texts_of(cells.values)) if "%" in text or ":" in text]] = -1
    return np.append(numbers, np.nan)[cells.codes].reshape(len(columns), -1).T


def _counts_in(body: Body, columns: list[int]) -> tuple[Ints, tuple[Note, ...]]:
    if not columns or not len(body):
        raise Refusal("There are no counts: the table has only names.")
    found = _numbers(body, columns)
    blanks = int(np.isnan(found).sum())
    found = np.nan_to_num(found, posinf=-1, neginf=-1)
    if len(bad := np.argwhere(~((found >= 0) & (found <= MOST_COUNT) & (found == np.floor(found))))):
        places = [body.place(i, columns[j], quoted(body.columns[columns[j]].text(i))) for i, j in bad[:10].tolist()]
        why = f"A count is a whole number from 0 to {MOST_COUNT:,}, but:"
        raise Refusal.at(why, places, "Correct these cells, or choose another " + mention("layout") + ".", len(bad))
    return found.astype(np.int64), (Note(f"Read {counted(blanks, 'empty count')} as 0.", "rows"),) if blanks else ()


def _row_labels(body: Body, side: int, across: list[str]) -> list[str]:
    down = body.columns[side].texts()
    keys = [key(label) for label in down]
    if bad := [i for i, each in enumerate(keys) if not each or keys.count(each) > 1][:10]:
        places = [body.place(i, side, quoted(down[i])) for i in bad]
        raise Refusal.at("Each row of a contingency table needs a label of its own:", places, "Correct the labels.")
    numbers = read_numbers([*across, *down], body.grid.delimiter)
    if not (set(keys) & set(map(key, across)) or set(numbers[: len(across)]) & set(numbers[len(across) :])):
        raise Refusal(
            "The rows and the columns of the contingency table share no label, so it has no diagonal. "
            "Label the categories alike both ways, or choose another " + mention("layout") + "."
        )
    return down
