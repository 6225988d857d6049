"""Small named checks on a wide table, for what could be read in two ways. An explicit option settles each."""

import re
from string import ascii_lowercase, digits

import numpy as np

from coincide.data import words
from coincide.data.arranged import FEWEST_COUNT_ROWS, counts_doubt, looks_like_counts
from coincide.data.glance import BREADTH, Glance
from coincide.data.labels import BLANKS
from coincide.data.names import Names
from coincide.data.numbers import is_number
from coincide.messages import Refusal, listed, quoted

MOSTLY = 0.8  # of a first column's whole numbers, to be found in other columns before it is taken for an observer
_LAST_MARK = re.compile(r"(\d+| [a-z])$")


def header_is_ratings(glance: Glance, columns: list[int]) -> None:
    """A first row that looks like ratings would be lost as a header."""
    sheet = glance.sheet
    if sheet.header_row is None or len(columns) < 2 or is_headed(glance, columns[0]):
        return
    others = columns[1:BREADTH]
    names = [name for i in others if (name := glance.spelling(sheet.header[i])) not in BLANKS]
    cornered = not sheet.header[columns[0]] and _distinct(glance.cells(columns[0]))
    if cornered and (_lettered(names) or words.is_sequence(names)):
        return
    labels, numeric = glance.labels(others if cornered else columns) | glance.gaps, all(map(glance.numeric, others))
    if 2 * sum(name in labels or (numeric and is_number(name)) for name in names) >= len(names):
        raise Refusal(
            f"Row {sheet.header_row} ({listed(sheet.header, 5)}) looks like ratings, not a header of names. "
            "Give --no-header if it is ratings. If it is the header, name its columns with --id or --observers.",
            [sheet.heading(i, "looks like a rating") for i in columns[:BREADTH]],
        )


def is_headed(glance: Glance, column: int) -> bool:
    """Whether a column starts with a usual heading, and not with the first of a series such as Item A, Item B."""
    return words.is_heading(glance.sheet.header[column]) and not starts_a_series(glance, column)


def starts_a_series(glance: Glance, column: int) -> bool:
    """Whether the heading is named like the cell below it."""
    name, below = words.key(glance.sheet.header[column]), glance.cells(column)[:1]
    stems = {_LAST_MARK.sub("#", each) for each in (name, *below)}
    return bool(below) and len(stems) == 1


def _distinct(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)


def _lettered(names: list[str]) -> bool:
    return len(names) > 1 and ascii_lowercase.startswith("".join(names))


def _one_series(names: list[str]) -> bool:
    """As in R1, R2, R3 or A, B, C or 0, 1, 2."""
    if all(name[-1:].isdigit() for name in names):
        return len({name.rstrip(digits) for name in names}) == 1
    return len({name[:-1] for name in names}) == 1 and _lettered([name[-1:].lower() for name in names])


def observers_in_rows(glance: Glance, columns: list[int]) -> None:
    """Observers' names down the first column, or units' names along the header."""
    sheet, first = glance.sheet, columns[0]
    corner, heads, names = sheet.header[first], [sheet.header[i] for i in columns[1:]], glance.cells(first)
    if not heads or any(map(words.names_one_observer, heads)) or not _distinct(names):
        return
    named_rows = not glance.numeric(first) and not set(names) & glance.labels(columns[1:])
    # 'Interval' may head the numbers beside it rather than the names below it.
    heads_the_row = _one_series(heads) and not any(map(words.has_digit, names))
    unfamiliar = not corner or not words.names_units(corner) or heads_the_row
    if (
        words.names_observers(corner)
        or (names and all(map(words.names_one_observer, names)))
        or all(map(words.names_one_unit, heads))
        or (unfamiliar and named_rows and len(heads) > len(sheet.rows))
    ):
        raise Refusal(
            f"The observers seem to be in rows ({listed(Names(sheet.columns[first]), 3)}). "
            "Give --layout observers if they are, or --layout units if each row is a unit."
        )


def first_column_names_rows(glance: Glance, columns: list[int]) -> bool:
    """Whether the first column is the identifier, as against a column of ratings."""
    sheet, first, others = glance.sheet, columns[0], columns[1:]
    name, cells = sheet.header[first], glance.cells(first)
    turned = glance.options.layout == "observers"
    if sheet.indexed or words.names_units(name) or (turned and words.names_observers(name)):
        return True
    named = sheet.header_row is not None or sheet.typed
    heads = [sheet.header[i] for i in others]
    if not others or words.names_one_observer(name) or (named and _one_series([name, *heads])):
        return False
    if not glance.numeric(first) and len(cells) > 1 and _distinct(cells) and glance.labels(others).isdisjoint(cells):
        return True
    if _rates_like_the_others(glance, first, others) and not words.names_context(name):
        return False
    raise Refusal(
        f"The first column, {quoted(name)}, may name the rows or may hold ratings. Give --id {quoted(name)} if it is "
        "the identifier, --no-id if it holds ratings, or --observers to name the columns to use.",
        [sheet.heading(first, "identifier or ratings?")],
    )


def _rates_like_the_others(glance: Glance, first: int, others: list[int]) -> bool:
    cells, labels = glance.cells(first), glance.labels(others)
    shared = sum(cell in labels for cell in cells)
    if not glance.numeric(first):
        return 2 * shared > len(cells)
    beside_observers = any(words.names_one_observer(glance.sheet.header[i]) for i in others)
    if all(cell.lstrip("-").isdecimal() for cell in cells):
        in_order = beside_observers and len(set(cells)) > 2 and cells == sorted(cells, key=lambda x: (len(x), x))
        return not _distinct(cells) and shared >= MOSTLY * len(cells) and not in_order
    return all(map(glance.numeric, others)) and not beside_observers and not words.is_sequence(cells)


def tabulated(glance: Glance, names: int | None, columns: list[int]) -> None:
    """A count table or a contingency table, given as ratings."""
    if names is not None and _labelled_alike(glance, names, columns) and all(map(glance.numeric, columns)):
        raise Refusal(
            "The rows and columns have the same labels, so this may be two observers' contingency table. "
            "Give --layout table if it is, or --layout units if each column is an observer."
        )
    height = len(glance.sheet.rows)
    if height < FEWEST_COUNT_ROWS or not all(map(glance.numeric, columns)):
        return
    if np.ptp(glance.numbers(columns, FEWEST_COUNT_ROWS).sum(1)) == 0:
        numbers = glance.numbers(columns, height)
        if looks_like_counts(numbers):
            raise counts_doubt(numbers[0].sum())


def _labelled_alike(glance: Glance, names: int, columns: list[int]) -> bool:
    """The same labels both ways. With words, one observer may have left a category unused."""
    sheet = glance.sheet
    if abs(len(columns) - len(sheet.rows)) > 1:
        return False
    across, down = {glance.spelling(sheet.header[i]) for i in columns}, set(map(glance.spelling, sheet.columns[names]))
    return across == down or (len(across ^ down) == 1 and len(across & down) > 1 and not glance.numeric(names))
