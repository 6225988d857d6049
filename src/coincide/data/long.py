"""Tables with a row per rating."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.data.arranged import Arranged
from coincide.data.coding import code_names, combine, first_rows
from coincide.data.context import Context, column_names, context_columns, read_context, read_names, repeated
from coincide.data.dataset import Dataset, Origin
from coincide.data.names import Grouping, Names
from coincide.data.sheet import Sheet, empty_rows
from coincide.data.strays import listed_summaries
from coincide.data.wide import read_marks
from coincide.data.words import has_digit, key
from coincide.messages import Place, Refusal, counted, listed, quoted
from coincide.options.ratings import ReadingOptions


def long_columns(sheet: Sheet, options: ReadingOptions) -> list[int]:
    """The unit, observer and value columns."""
    given = {"unit": options.unit, "observer": options.observer, "value": options.value}
    if sheet.header == ["Column 1", "Column 2", "Column 3"] and not any(given.values()):
        return [0, 1, 2]
    columns = [sheet.find(str(name or option), f"--{option}") for option, name in given.items()]
    if len(set(columns)) < 3 or columns[2] in context_columns(sheet, options):
        raise Refusal(
            "--unit, --observer and --value must name three different columns, the last not --by or --cluster."
        )
    return columns


def arrange_long(sheet: Sheet, options: ReadingOptions) -> Arranged:
    """A row per rating. A unit's name may recur in another group, and names a new unit there."""
    columns = unit_column, observer_column, value_column = long_columns(sheet, options)
    used = {*columns, *context_columns(sheet, options)}
    if ignored := [i for i in range(len(sheet.columns)) if i not in used]:
        sheet = sheet.noting(f"Ignored the other columns: {column_names(sheet, ignored, options)}.")
    if ignored or sheet.typed:
        sheet = sheet.without_rows(empty_rows([sheet.columns[i] for i in columns]), "Skipped {}, with no rating.")
    if options.observers is not None:
        sheet = _only_observers(sheet, observer_column, options)
    if not len(sheet.rows):
        raise Refusal("There are no ratings: the unit, observer and value columns are empty.")
    sheet, context = read_context(sheet, options)
    with ThreadPoolExecutor(1) as beside:  # the units take as long as the other two columns together
        coding = beside.submit(read_names, replace(sheet, notes=()), unit_column, options)
        sheet, observers = read_names(sheet, observer_column, options)
        marks, texts = read_marks([sheet.columns[value_column]])
        noted, names = coding.result()
    sheet = replace(sheet, notes=sheet.notes + noted.notes)
    if options.observers is None:
        listed_summaries(observers, "Name the observers with --observers.")
    if has_digit(names.names[0]):  # among words, 'total' and 'mean' may well be units
        listed_summaries(names, "Delete its rows or, if it is a unit, rename it.")
    unit, units, first = _units(sheet, names, observers, context)
    if len(twice := _rated_twice(unit, len(units), observers)):
        raise Refusal.at(
            "The same observer rated the same unit more than once:",
            [_place(sheet, value_column, names, observers, int(row), "a duplicate") for row in twice[:10]],
            "Ratings are never averaged. Keep one of them, or use --by if they belong to different groups.",
            len(twice),
        )
    dataset = Dataset(
        units=units,
        observers=observers.names,
        groups=context.groups and context.groups.take(first),
        clusters=context.clusters and context.clusters.take(first),
        origin=Origin(sheet.name, "long", names.column, sheet.rows, np.array([sheet.positions[i] for i in columns])),
        notes=sheet.notes,
    )
    place = partial(_place, sheet, value_column, names, observers)
    return Arranged(dataset, marks[:, 0], texts, unit, observers.codes, delimiter=sheet.delimiter, place=place)


def choose_observers(names: Names, options: ReadingOptions) -> Flags:
    """Which of these observers --observers names."""
    present, wanted = [key(name) for name in names], [key(name) for name in options.observers or ()]
    if unknown := [name for name in options.observers or () if key(name) not in present]:
        raise Refusal(f"No observer is called {listed(unknown)}. Give --observers from {listed(names, 20)}.")
    return np.isin(present, wanted)


def _only_observers(sheet: Sheet, column: int, options: ReadingOptions) -> Sheet:
    (codes, values), _ = code_names(sheet.columns[column])
    others = np.flatnonzero(~np.append(choose_observers(Names(values), options), True)[codes])
    return sheet.without_rows(others, f"Ignored {counted(len(others), 'row')} of observers not among those named.")


def _units(sheet: Sheet, names: Grouping, observers: Grouping, context: Context) -> tuple[Ints, Names, Ints]:
    """Each row's unit, the units' names, and each unit's first row."""
    unit, bound = names.codes, len(names.names)
    if not context.columns:
        return unit, names.names, unit[:0]
    first = first_rows(unit)
    if context.groups:
        unit, first = combine(context.groups.codes, unit, bound)
    if context.clusters:
        split = np.flatnonzero(context.clusters.codes != context.clusters.codes[first][unit])
        if len(split) and not len(_rated_twice(unit, len(first), observers)):
            places = [
                sheet.place(int(i), context.columns[-1], f"unit {quoted(names.names[names.codes[i]])}")
                for i in split[:10]
            ]
            why = "A unit lies in one cluster, but these rows put theirs in a second one:"
            raise Refusal.at(why, places, "Correct the cluster, or give each unit a name of its own.", len(split))
        if len(split):  # the names restart in each cluster
            unit, first = combine(context.clusters.codes, unit, len(first))
    return unit, names.names.take(names.codes[first]), first


def _rated_twice(unit: Ints, n_units: int, observers: Grouping) -> Ints:
    k = len(observers.names)
    return repeated(unit.astype(np.int64) * k + observers.codes, n_units * k)


def _place(sheet: Sheet, column: int, units: Grouping, observers: Grouping, row: int, what: str) -> Place:
    unit, observer = units.names[units.codes[row]], observers.names[observers.codes[row]]
    number = int(sheet.rows[row])
    return Place(
        f"unit {quoted(unit)}, observer {quoted(observer)} (row {number}): {what}", number, sheet.positions[column]
    )
