"""Count tables (a row per unit, a column per category) and two observers' contingency tables."""

from collections import Counter
from functools import partial

import numpy as np
import polars as pl

from coincide.arrays import Floats, Ints
from coincide.data import doubts, strays, words
from coincide.data.arranged import Arranged
from coincide.data.coding import as_text
from coincide.data.dataset import Dataset, Origin
from coincide.data.derived import without_derived
from coincide.data.glance import Glance
from coincide.data.names import Names
from coincide.data.numbers import read_numbers
from coincide.data.sheet import Sheet, empty_rows
from coincide.data.summaries import kind_of
from coincide.data.wide import check_distinct, free_columns, name_units
from coincide.messages import Place, Refusal, counted, quoted
from coincide.options.ratings import ReadingOptions

MOST_COUNT = 10**12
NOT_A_CATEGORY = "Delete that column or, if it is a category, name it and declare it with --categories."


def arrange_counts(sheet: Sheet, options: ReadingOptions) -> Arranged:
    """A row per unit, with the number of ratings in each category."""
    if options.observers is not None:
        raise Refusal("A count table cannot tell who gave which rating, so --observers does not apply.")
    columns = free_columns(sheet, options)
    if options.id is not None:
        names: int | None = sheet.find(options.id, "--id")
    else:
        names = columns[0] if not options.no_id and _names_rows(sheet, columns, options) else None
    sheet, columns, counts = _read_counts(sheet, names, [i for i in columns if i != names], options)
    labels = _labels(sheet, columns, options)
    if getattr(options, "categories", None) is None and sheet.header_row is not None:
        _check_header(Glance(sheet, options), names, columns, counts)
    unit, category = np.nonzero(counts)
    return Arranged(
        name_units(sheet, names, columns, None, options),
        category,
        pl.Series(labels),
        unit,
        count=counts[unit, category],
        headed=True,
        delimiter=sheet.delimiter,
        place=partial(_heading, sheet, np.array(columns)[category]),
    )


def arrange_table(sheet: Sheet, options: ReadingOptions) -> Arranged:
    """One observer's categories down the side and the other's along the top. Labels decide the diagonal."""
    if options.by is not None or options.cluster is not None or options.observers is not None:
        raise Refusal(
            "A contingency table does not list its units, so --by, --cluster and --observers do not apply. "
            "Use a row per unit."
        )
    square = len(sheet.columns) == len(sheet.rows) and (options.no_header or sheet.typed) and not sheet.indexed
    bare = options.no_id or (square and Glance(sheet, options).numeric(0))
    names = sheet.find(options.id, "--id") if options.id is not None else None if bare else 0
    if options.id is None and sheet.header_row is not None and not bare and sheet.header[0].isdecimal():
        raise Refusal(
            f"Row {sheet.header_row} looks like counts, not a header of categories. Give --no-header if it is counts, "
            f"or --id {quoted(sheet.header[0])} if the first column holds the labels."
        )
    sheet, columns, counts = _read_counts(sheet, names, [i for i in range(len(sheet.columns)) if i != names], options)
    across = _labels(sheet, columns, options)
    if names is None and len(sheet.rows) != len(columns):
        raise Refusal("A contingency table without row labels must be square. Put the labels in a first column.")
    down = across if names is None else [text or "" for text in as_text(sheet.columns[names])]
    _check_row_labels(sheet, names, down, across)
    row, column = np.nonzero(counts)
    frequency = counts[row, column]
    if not len(frequency):
        raise Refusal("There are no ratings: every count is zero.")
    origin = Origin(sheet.name, "table", None, sheet.rows, np.array([sheet.positions[i] for i in columns]))
    dataset = Dataset(
        units=Names.numbered(int(frequency.sum())),
        observers=Names(["Rows", "Columns"]),
        origin=origin,
        notes=sheet.notes,
    )
    return Arranged(
        dataset,
        np.stack([len(across) + row, column], 1),
        pl.Series([*across, *down]),
        frequency=frequency,
        headed=True,
        delimiter=sheet.delimiter,
        place=partial(_cell, sheet, row, np.array(columns)[column]),
    )


def _names_rows(sheet: Sheet, columns: list[int], options: ReadingOptions) -> bool:
    glance, first = Glance(sheet, options), columns[0]
    name, cells = sheet.header[first], glance.cells(first)
    if glance.spelling(name) in glance.declared:
        return False
    plain_no = name.lower() == "no" and len(set(cells)) < len(cells)
    if sheet.indexed or not glance.numeric(first) or (words.names_units(name) and not plain_no):
        return True
    if len(set(cells)) < len(cells):
        return False
    rest = [i for i in columns[1:] if kind_of(sheet.header[i]) != "total"]
    totals = np.nansum(_numbers(sheet, [first, *rest]).clip(-1, MOST_COUNT), 1)
    if len(totals) > 1 and (totals == totals[0]).all():
        return False
    raise Refusal(
        f"The first column, {quoted(name)}, may name the units or may count a category. "
        f"Give --id {quoted(name)} if it is the identifier, or --no-id if it is a category.",
        [sheet.heading(first, "identifier or category?")],
    )


def _numbers(sheet: Sheet, columns: list[int]) -> Floats:
    chosen = [sheet.columns[i] for i in columns]
    if all(column.dtype.is_numeric() for column in chosen):
        return np.stack([column.cast(pl.Float64).to_numpy() for column in chosen]).T
    texts = pl.concat([as_text(column) for column in chosen])
    numbers = read_numbers(texts, sheet.delimiter)
    numbers[np.isnan(numbers) & texts.str.contains(r"\S").fill_null(False).to_numpy()] = -np.inf
    numbers[texts.str.contains("%", literal=True).fill_null(False).to_numpy()] = -np.inf
    return numbers.reshape(len(columns), -1).T


def _read_counts(
    sheet: Sheet, names: int | None, columns: list[int], options: ReadingOptions
) -> tuple[Sheet, list[int], Ints]:
    if not columns:
        raise Refusal("There are no counts: the table has only a column of names.")
    rated = columns if names is None else [names, *columns]
    sheet = sheet.without_rows(empty_rows([sheet.columns[i] for i in rated]), "Skipped {}, with no name or count.")
    if not len(sheet.rows):
        raise Refusal("There are no ratings: every count is empty.")
    sheet, columns = without_derived(sheet, rated[0], columns, options)
    if names is not None and options.layout == "counts":
        sheet = strays.without_remarks(sheet, names, columns, settled=options.id is not None)
    check_distinct(sheet, columns, "category")
    counts = _numbers(sheet, columns)
    if blanks := int(np.isnan(counts).sum()):
        sheet, counts = sheet.noting(f"Read {counted(blanks, 'empty count')} as 0."), np.nan_to_num(counts, neginf=-1)
    bad = np.argwhere(~((counts >= 0) & (counts <= MOST_COUNT) & (counts == np.floor(counts))))
    if len(bad):
        places = [sheet.place(int(i), columns[j], quoted(sheet.columns[columns[j]][int(i)])) for i, j in bad[:10]]
        why = f"A count is a whole number from 0 to {MOST_COUNT:,}, but:"
        raise Refusal.at(why, places, "Correct these cells, or choose another --layout.", len(bad))
    return sheet, columns, counts.astype(np.int64)


def _labels(sheet: Sheet, columns: list[int], options: ReadingOptions) -> list[str]:
    """The categories that head the columns. With no header they are the declared ones in order, or 1, 2, 3."""
    declared = getattr(options, "categories", None)
    if sheet.header_row is None and (not sheet.typed or sheet.bare):
        if declared is not None and len(declared) != len(columns):
            raise Refusal(f"--categories names {len(declared)} categories, but there are {len(columns)} columns.")
        return list(declared or map(str, range(1, len(columns) + 1)))
    named = {words.key(name) for name in declared or ()}
    heads = [(i, sheet.header[i]) for i in columns if words.key(sheet.header[i]) not in named]
    if stray := [i for i, name in heads if not name or (options.layout == "counts" and _is_context(name))]:
        places = [sheet.heading(i, "it has no name, or is headed like an identifier or a context") for i in stray]
        raise Refusal.at("Not every column looks like a category:", places, NOT_A_CATEGORY)
    return [sheet.header[i] for i in columns]


def _is_context(name: str) -> bool:
    found = set(words.words(name))
    return (words.names_units(name) or words.names_context(name)) and not found & {"no", "agree", "match", "target"}


def _check_header(glance: Glance, names: int | None, columns: list[int], counts: Ints) -> None:
    """With no categories declared, the header may be a row of counts, and the last column a total."""
    sheet = glance.sheet
    if _header_is_counts(glance, names, columns, counts):
        raise Refusal(
            f"Row {sheet.header_row} looks like counts, not a header of categories. "
            "Give --no-header if it is counts, or --categories if it is the header."
        )
    if strays.sums_the_others(glance, columns):
        places = [sheet.heading(columns[-1], "it holds the sum or mean of the others")]
        raise Refusal.at("Not every column looks like a category:", places, NOT_A_CATEGORY)


def _header_is_counts(glance: Glance, names: int | None, columns: list[int], counts: Ints) -> bool:
    heads = [glance.sheet.header[i] for i in columns]
    if not all(head.isdecimal() for head in heads) or doubts.is_headed(glance, 0):
        return False
    numbers = list(map(int, heads))
    like_a_row = bool((counts.sum(1) == sum(numbers)).all()) and (names is None or bool(glance.sheet.header[names]))
    return like_a_row or numbers != list(range(numbers[0], numbers[0] + len(numbers)))


def _check_row_labels(sheet: Sheet, names: int | None, down: list[str], across: list[str]) -> None:
    keys = [words.key(label) for label in down]
    times = Counter(keys)
    if names is not None and (bad := [i for i, each in enumerate(keys) if not each or times[each] > 1]):
        places = [sheet.place(i, names, quoted(down[i])) for i in bad]
        raise Refusal.at("Each row of a contingency table needs a label of its own:", places, "Correct the labels.")
    numbers = read_numbers(pl.Series([*across, *down]), sheet.delimiter)
    if not (set(keys) & set(map(words.key, across)) or set(numbers[: len(across)]) & set(numbers[len(across) :])):
        raise Refusal(
            "The rows and the columns of the contingency table share no label, so it has no diagonal. "
            "Label the categories alike both ways, or choose another --layout."
        )


def _heading(sheet: Sheet, columns: Ints, position: int, what: str) -> Place:
    return sheet.heading(int(columns[position]), what)


def _cell(sheet: Sheet, rows: Ints, columns: Ints, position: int, what: str) -> Place:
    return sheet.place(int(rows[position // 2]), int(columns[position // 2]), what)
