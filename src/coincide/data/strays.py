"""Small named checks for rows and columns that stand among the ratings, but do not look like units or observers."""

from collections import Counter

import numpy as np
import polars as pl

from coincide.arrays import Floats
from coincide.data import words
from coincide.data.coding import MOST_TYPED
from coincide.data.glance import BREADTH, GLANCE, Glance
from coincide.data.names import Grouping, label_text
from coincide.data.numbers import is_number
from coincide.data.sheet import Sheet, empty_rows
from coincide.data.summaries import MAYBE_DERIVED, hinted_kind, kind_of
from coincide.messages import Refusal, listed, quoted

FEWEST_NUMBERED = 8  # rows, before 1, 2, 3 is taken for a numbering
FEWEST_TELLING = 4  # rows, before a pattern is taken for more than chance
FEWEST_EXACT = 3  # rows in which exact arithmetic is not trivial
FEWEST_WORDED = 10  # rows, before a row of labels that occur once is taken for more than chance
MOST_PROPOSED = 5  # observers in a proposed --observers


def stray_columns(glance: Glance, columns: list[int]) -> None:
    """Columns that do not look like observers."""
    sheet = glance.sheet
    worded = not all(map(glance.numeric, columns))
    users = Counter([*glance.declared, *(cell for i in columns if worded for cell in set(glance.cells(i)))])
    found = {i: reason for i in columns if (reason := _by_name(sheet, i) or _by_content(glance, i, columns, users))}
    if not found and sums_the_others(glance, columns):
        found = {columns[-1]: "it holds the sum, difference or mean of the others"}
    if not found:
        return
    if any(words.names_observers(sheet.header[i]) for i in found):
        remedy = "If each row is one rating, give --layout long, with --unit, --observer and --value for its columns."
    else:
        rest = [sheet.header[i] for i in columns if i not in found]
        proposal = f" {quoted(','.join(rest))}" if 1 < len(rest) <= MOST_PROPOSED else ""
        remedy = f"Name the observers with --observers{proposal}."
    why = f"Not every {'row' if sheet.turned else 'column'} looks like an observer:"
    raise Refusal.at(why, [sheet.heading(*each) for each in found.items()], remedy)


def _by_name(sheet: Sheet, column: int) -> str | None:
    name = sheet.header[column]
    if not name:
        return "it has no name"
    if words.names_units(name) or words.names_context(name) or words.names_observers(name):
        return "it is headed like an identifier or a context"
    if name.lower() == "n" and any(map(words.names_one_observer, sheet.header[:BREADTH])):
        return "it is headed like a count"
    return None


def _by_content(glance: Glance, column: int, columns: list[int], users: Counter[str]) -> str | None:
    """`users` counts the columns that use each label."""
    sheet = glance.sheet
    series, observer = sheet.columns[column], words.names_one_observer(sheet.header[column])
    if observer and series.dtype.is_numeric():
        return None
    cells = glance.cells(column)
    distinct = set(cells)
    if series.dtype.is_temporal() or 2 * sum(bool(words.DATE.match(cell)) for cell in distinct) > len(distinct):
        return None if distinct <= glance.declared else "it holds dates or times"
    if distinct and len(columns) > 1 and not glance.numeric(column) and not any(users[cell] > 1 for cell in distinct):
        return f"it holds text that no other column uses ({listed(sorted(distinct), 3)})"
    if observer:
        return None
    if len(cells) >= FEWEST_NUMBERED and cells[0] == "1" and cells == [str(i + 1) for i in range(len(cells))]:
        return "it numbers the rows"
    if 2 * len(cells) < min(len(series), GLANCE) and _stands_apart(sheet, column, columns):
        return "it stands apart from the table, and is mostly empty"
    return None


def _stands_apart(sheet: Sheet, column: int, columns: list[int]) -> bool:
    """As a key or a result does, beyond an empty column."""
    return column != columns[0] and not sheet.turned and sheet.positions[column] > sheet.positions[column - 1] + 1


def sums_the_others(glance: Glance, columns: list[int]) -> bool:
    """Whether the last column, whatever its name, is the exact sum, difference or mean of the others."""
    if len(columns) < 3 or words.names_one_observer(glance.sheet.header[columns[-1]]):
        return False
    if not all(map(glance.numeric, columns)):
        return False
    numbers = glance.numbers(columns, GLANCE)
    others, last = numbers[:, :-1], numbers[:, -1]
    if ((others != 0).sum(1) > 1).sum() >= FEWEST_EXACT:
        gap = others[:, 0] - others[:, 1]
        differences = (gap, -gap, abs(gap)) if len(columns) == 3 and glance.options.layout != "counts" else ()
        if any(_equal(each, last) for each in (others.sum(1), *differences)):
            return True
    differing = (others != others[:, :1]).any(1).sum()
    return bool(differing >= FEWEST_EXACT and (last % 1).any() and _equal(others.mean(1), last))


def _equal(found: Floats, shown: Floats) -> bool:
    return bool((abs(found - shown) <= 1e-9 * abs(shown)).all())


def stray_units(sheet: Sheet) -> None:
    """With observers in rows, a column of context would be taken for a unit."""
    if found := [i for i, name in enumerate(sheet.columns[0]) if words.names_context(name or "")]:
        places = [sheet.place(i, 0, quoted(sheet.columns[0][i])) for i in found]
        raise Refusal.at("Not every column looks like a unit:", places, "Delete that column, or rename it.")


def without_remarks(sheet: Sheet, names: int, columns: list[int], *, settled: bool) -> Sheet:
    """Among numbered units, rows at either end with a name of another kind: a remark, a result or a second header."""
    labels = sheet.columns[names]
    if labels.dtype != pl.String or not (odd := _unnumbered_ends(labels)):
        return sheet
    empty = np.array(odd)[empty_rows([sheet.columns[i].gather(odd) for i in columns])]
    if rated := [i for i in odd if i not in empty and (not settled or hinted_kind(labels[i]))]:
        line = "column" if sheet.turned else "row"
        option = f"give --id {quoted(sheet.corner or sheet.header[names])}"
        if not sheet.header[names] or sheet.turned or any(hinted_kind(labels[i]) for i in rated):
            option = "number it like the others"
        raise Refusal.at(
            "The units are numbered, so this may be a summary, a remark or part of the header:",
            [sheet.place(i, names, quoted(labels[i])) for i in rated],
            f"Delete that {line} or, if it is a unit, {option}.",
        )
    return sheet.without_rows(empty, "Skipped {}, with a remark and no rating.")


def _unnumbered_ends(labels: pl.Series) -> list[int]:
    def odd(name: str | None) -> bool:
        return bool(name and name.strip() and (not words.has_digit(name) or hinted_kind(name) in ("total", "mean")))

    if not (odd(labels[0]) or odd(labels[-1])) or len(labels) > MOST_TYPED:
        return []
    flags = list(map(odd, labels))
    plain = [i for i, flag in enumerate(flags) if not flag]
    if len(plain) < max(FEWEST_TELLING, len(flags) / 2) or any(flags[plain[0] : plain[-1]]):
        return []
    return [i for i, flag in enumerate(flags) if flag]


def second_header(glance: Glance, columns: list[int]) -> None:
    """A first row of text above nothing but numbers, such as names or units of measurement."""
    sheet, columns = glance.sheet, columns[:BREADTH]
    if glance.declared or len(sheet.rows) <= FEWEST_TELLING or len(columns) < 2:
        return
    if all(_is_text_above_numbers(glance, i) for i in columns):
        raise Refusal.at(
            "Only the first ratings are text, so they may be names or part of the header:",
            [sheet.place(0, i, quoted(label_text(sheet.columns[i][0]))) for i in columns],
            "Delete them or, if they are ratings, list the labels with --categories.",
        )


def _is_text_above_numbers(glance: Glance, column: int) -> bool:
    first = glance.spelling(glance.sheet.columns[column][0])
    if is_number(first) or first in glance.gaps:
        return False
    below = glance.cells(column)[1:]
    return bool(below) and all(map(is_number, below))


def names_among_words(glance: Glance, columns: list[int]) -> None:
    """With no identifier, a first row or column of labels that occur nowhere else, as in rows from `csv.reader`."""
    sheet, columns = glance.sheet, columns[:BREADTH]
    if glance.declared or len(sheet.rows) <= FEWEST_TELLING or len(columns) < 2 or all(map(glance.numeric, columns)):
        return
    uses = Counter(cell for i in columns for cell in glance.cells(i))
    top, side = [glance.spelling(sheet.columns[i][0]) for i in columns], glance.cells(columns[0])
    once = {label for label, count in uses.items() if count == 1}
    only_there = len(sheet.rows) >= FEWEST_WORDED and once == set(top)
    numbered = all(map(words.has_digit, top)) and not any(map(words.has_digit, uses.keys() - set(top)))
    header = once >= set(top) and (only_there or any(map(words.is_heading, top)) or numbered)
    identifier = len(side) > FEWEST_TELLING and once >= set(side) and 2 * len(once - set(side)) < len(side)
    if header and not glance.options.no_header:
        what = f"row ({listed([label_text(sheet.columns[i][0]) for i in columns], 4)})"
    elif identifier and sheet.bare and not glance.options.no_id:
        what = f"column ({listed([label_text(cell) for cell in sheet.columns[columns[0]].head(3)])} and so on)"
    else:
        return
    raise Refusal(
        f"The labels of the first {what} occur nowhere else, so they may be names. "
        "Remove them or, if they are ratings, list the labels with --categories."
    )


def unnamed_total(glance: Glance, names: int | None, columns: list[int]) -> None:
    """A last row that is the sum of those above it, and is not numbered as a unit."""
    sheet = glance.sheet
    if sheet.typed or not FEWEST_TELLING < len(sheet.rows) <= GLANCE or len(columns) < 2:
        return
    if (names is not None and words.has_digit(sheet.columns[names][-1] or "")) or not glance.numeric(columns[0]):
        return
    numbers = glance.numbers(columns[:BREADTH], GLANCE)
    if ((numbers[:-1] != 0).sum(0) >= FEWEST_TELLING).any() and _equal(numbers[:-1].sum(0), numbers[-1]):
        raise Refusal.at(
            "The last ratings are the sums of all those before them:",
            [sheet.place(len(numbers) - 1, columns[0], quoted(sheet.columns[columns[0]][-1]))],
            "Delete them if they are totals. If they are a unit's ratings, move them to the start.",
        )


def listed_summaries(names: Grouping, remedy: str) -> None:
    """In a long table, a unit or an observer called Total or Mean."""
    values = names.names.values
    if len(values) > MOST_TYPED or values.dtype != pl.String:
        return
    likely = values.filter(values.str.contains(MAYBE_DERIVED))
    if found := [name for name in likely if kind_of(name) in ("total", "mean")]:
        raise Refusal(f"In column {quoted(names.column)}, {listed(found)} looks like a summary of the others. {remedy}")
