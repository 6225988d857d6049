"""Changing one rating in a stored table."""

import math
from collections.abc import Mapping, Sequence

import msgspec

from coincide.data.names import label_text
from coincide.messages import Refusal, listed, mention, quoted
from coincide.reading.cells import items_in
from coincide.reading.labels import BLANKS, NO_VALUE, numbers_in
from coincide.record.plan import Plan
from coincide.record.table import Row, StoredTable, as_list
from coincide.record.unit_names import UnitName, context_columns, listed_in_full, unit_of, units_of
from coincide.sources.spelling import key, tidy

_RUN_AGAIN = "Correct the file, and run it again with a reason. The earlier run is kept."


class Change(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One rating, in the table's own spellings. `where` tells apart units of one name; None is a missing rating."""

    unit: str
    observer: str | None
    where: dict[str, str]
    old: str | None
    new: str | None


def find_change(
    table: StoredTable,
    plan: Plan,
    unit: str,
    observer: str | None,
    value: str,
    was: str | None,
    where: Mapping[str, str],
) -> Change:
    """The change that a user's words ask for."""
    if table.layout == "table":
        raise Refusal(f"A contingency table does not list its units, so no single rating can be named. {_RUN_AGAIN}")
    if table.layout == "behavior" and "interval" not in table.header:
        raise Refusal(f"A log holds timed events, not ratings of units, so no single rating can be named. {_RUN_AGAIN}")
    units, observers, _ = _columns(table)
    unit, narrowed = _named(table, unit, table.distinct(units))
    for given, name in where.items():
        column = _spelled(
            given, [table.header[i] for i in context_columns(table)], "column of variables, groups or clusters"
        )
        narrowed[column] = _spelled(name, table.distinct(table.header.index(column)), column)
    named = unit_in_full(table, Change(unit, None, narrowed, None, None))
    narrowed = dict(named.context)
    categories = plan.categories_of(narrowed.get(table.variable or ""))
    new = _cleaned(value, plan, categories)
    if table.is_tallied:
        if was is None or observer is not None:
            raise Refusal(
                "These data cannot tell who gave which rating. Leave " + mention("observer") + " out, and name "
                "the rating by the category that it was counted in, with " + mention("was") + "."
            )
        old = _cleaned(was, plan, categories)
        if table.layout == "counts":
            labels = [table.header[i] for i in table.rated]
            old, new = (each and _spelled(each, labels, "category") for each in (old, new))
    else:
        if observer is None:
            raise Refusal("Say whose rating it is, with " + mention("observer") + ".")
        observer = _spelled(observer, table.observers if observers is None else table.distinct(observers), "observer")
        row, place = _locate(table, Change(unit, observer, narrowed, None, new))[1:]
        old = row[place]
        if was is not None and _cleaned(was, plan, categories) != old:
            raise Refusal(f"The rating of unit '{named}' by {quoted(observer)} is {shown(old)}, not {quoted(was)}.")
    if old == new:
        raise Refusal(f"That rating is already {shown(new)}, so there is nothing to correct.")
    return Change(unit, observer, narrowed, old, new)


def corrected(table: StoredTable, change: Change) -> StoredTable:
    """The table after a change. The table given stays as it is."""
    index, row, column = _locate(table, change)
    if table.layout == "counts":
        for label, step in ((change.old, -1), (change.new, 1)):
            if label is not None:
                column = table.header.index(_spelled(label, table.header[1:], "category"), 1)
                count = row[column] or ""
                if not count.isdecimal() or int(count) + step < 0:
                    raise Refusal(f"Unit '{unit_of(table, row)}' has no rating in {quoted(label)}.")
                row[column] = str(int(count) + step)
    elif table.layout == "lists":
        row[1] = _relisted(table, row, change)
    elif row[column] != change.old:
        raise Refusal(f"The rating to correct is {shown(row[column])}, not {shown(change.old)}.")
    else:
        row[column] = change.new
    added = [0] if index == len(table.rows) and table.source_rows else []
    rows = [*table.rows[:index], row, *table.rows[index + 1 :]]
    return msgspec.structs.replace(table, rows=rows, source_rows=table.source_rows + added)


def _relisted(table: StoredTable, row: Row, change: Change) -> str | None:
    ratings = items_in(row[1] or "[]")
    if change.old is not None and change.old not in ratings:
        raise Refusal(f"Unit '{unit_of(table, row)}' has no rating {quoted(change.old)}.")
    at = len(ratings) if change.old is None else ratings.index(change.old)
    ratings[at : at + 1] = [] if change.new is None else [change.new]
    return as_list(ratings)


def unit_in_full(table: StoredTable, change: Change) -> UnitName:
    """The unit that a change is about, with every column that is needed to find it."""
    return unit_of(table, next(iter(_rows_of(table, change).values())))


def shown(value: str | None) -> str:
    """A rating inside a message."""
    return "missing" if value is None else quoted(value)


def _columns(table: StoredTable) -> tuple[int, int | None, int]:
    """The columns of units, observers and values. The last two mean something only with a row per rating."""
    if table.layout != "behavior":
        return (0, 1, 2) if table.is_long else (0, None, 0)
    interval, observer, value = (_position(table, name) for name in ("interval", "observer", "value"))
    return interval, observer, value


def _position(table: StoredTable, name: str) -> int:
    return table.header.index(_spelled(name, table.header, "column"))


def _named(table: StoredTable, text: str, names: Sequence[str]) -> tuple[str, dict[str, str]]:
    """A unit's own name, and what else the text says of it if it is a name in full, as results list them."""
    if text not in names and key(text) not in map(key, names):
        units = [unit for unit in units_of(table) if unit.context and unit.is_called(text)]
        units = [unit for unit in units if key(str(unit)) == key(text)] or units
        if len(units) > 1:
            raise Refusal(
                f"More than one unit could be {quoted(text)}: {listed_in_full(units)}. Give one of those names."
            )
        if units:
            return units[0].name, dict(units[0].context)
    return _spelled(text, names, "unit"), {}


def _rows_of(table: StoredTable, change: Change) -> dict[int, Row]:
    """The rows of the one unit that a change names, by their places."""
    units = _columns(table)[0]
    wanted = {_position(table, name): value for name, value in change.where.items()}
    alike = {i: row for i, row in enumerate(table.rows) if row[units] == change.unit}
    rows = {i: row for i, row in alike.items() if all(row[at] == value for at, value in wanted.items())}
    found = list(dict.fromkeys(unit_of(table, row) for row in (rows or alike).values()))
    if not rows:
        others = f" The record has {listed_in_full(found)}." if found else ""
        raise Refusal(f"There is no unit '{UnitName.of(change.unit, change.where)}'.{others}")
    if len(found) > 1:
        raise Refusal(
            f"More than one unit is called {quoted(change.unit)}: {listed_in_full(found)}. "
            "Give the name in full, or say which with " + mention("where") + "."
        )
    return rows


def _locate(table: StoredTable, change: Change) -> tuple[int, Row, int]:
    """A rating's row number, a copy of that row, and its column. A long table gets a new row for a rating it lacks."""
    _, observers, column = _columns(table)
    rows = _rows_of(table, change)
    first = next(iter(rows.values()))
    if observers is None:
        return min(rows), list(first), 0 if table.is_tallied else _position(table, change.observer or "")
    for i, row in rows.items():
        if row[observers] == change.observer:
            return i, list(row), column
    if table.layout == "behavior":
        raise Refusal(f"{quoted(change.observer)} has no value for interval '{unit_of(table, first)}'. {_RUN_AGAIN}")
    return len(table.rows), [change.unit, change.observer, None, *first[3:]], column


def _spelled(name: str, names: Sequence[str], what: str) -> str:
    """A name as the table spells it."""
    alike = [name] if name in names else [each for each in names if key(each) == key(name)]
    if len(alike) != 1:
        choices = f"The record has {listed(names, 20)}." if names else "The record has none."
        raise Refusal(f"No {what} is called {quoted(name)}. {choices}")
    return alike[0]


def _cleaned(value: str, plan: Plan, categories: Sequence[str]) -> str | None:
    """A typed rating as the table would hold it."""
    value = tidy(value)
    if key(value) in {*BLANKS, *map(key, getattr(plan.options(), "marks", ()))}:
        return None
    number = float(numbers_in([value])[0]) if "," not in value else math.nan
    if categories:
        same = [label for label, x in zip(categories, numbers_in(categories), strict=True) if x == number]
        return _spelled(same[0] if len(same) == 1 else value, categories, "category")
    if key(value) in NO_VALUE - {"-"} or "," in value:
        raise Refusal(f"{quoted(value)} is no rating. Write decimals with a point, and '.' for a missing rating.")
    return label_text(number) if math.isfinite(number) else value
