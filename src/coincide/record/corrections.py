"""Changing one rating in a stored table."""

import math
from collections.abc import Mapping, Sequence

import msgspec

from coincide.data.labels import BLANKS, NO_VALUE, numbers_in
from coincide.data.names import label_text
from coincide.data.words import key, tidy
from coincide.messages import Refusal, listed, quoted
from coincide.record.plan import Plan
from coincide.record.table import Row, Table

_RUN_AGAIN = "Correct the file, and give it to 'coincide record run' with --reason. The earlier run is kept."


class Change(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One rating, in the table's own spellings. `where` tells apart units of one name; None is a missing rating."""

    unit: str
    observer: str | None
    where: dict[str, str]
    old: str | None
    new: str | None


def find_change(
    table: Table, plan: Plan, unit: str, observer: str | None, value: str, was: str | None, where: Mapping[str, str]
) -> Change:
    """The change that a user's words ask for."""
    if table.layout == "table":
        raise Refusal(f"A contingency table does not list its units, so no single rating can be named. {_RUN_AGAIN}")
    if table.layout == "behavior" and "interval" not in table.header:
        raise Refusal(f"A log holds timed events, not ratings of units, so no single rating can be named. {_RUN_AGAIN}")
    units, observers, _ = _columns(table)
    unit = _spelled(unit, table.distinct(units), "unit")
    narrowed = {}
    for given, name in where.items():
        column = _spelled(given, [table.header[i] for i in _context(table)], "column for --where")
        narrowed[column] = _spelled(name, table.distinct(table.header.index(column)), column)
    new = _cleaned(value, plan)
    if table.layout == "counts":
        if was is None or observer is not None:
            raise Refusal(
                "A count table cannot tell who gave which rating. Leave --observer out, and name the rating by the "
                "category that it was counted in, with --was."
            )
        labels = [table.header[i] for i in table.rated]
        old, new = (each and _spelled(each, labels, "category") for each in (_cleaned(was, plan), new))
    else:
        if observer is None:
            raise Refusal("Say whose rating it is, with --observer.")
        observer = _spelled(observer, table.observers if observers is None else table.distinct(observers), "observer")
        row, place = _locate(table, Change(unit, observer, narrowed, None, new))[1:]
        old = row[place]
        if was is not None and _cleaned(was, plan) != old:
            raise Refusal(f"That rating is {shown(old)}, not {quoted(was)}. Check --unit and --observer.")
    if old == new:
        raise Refusal(f"That rating is already {shown(new)}, so there is nothing to correct.")
    return Change(unit, observer, narrowed, old, new)


def corrected(table: Table, change: Change) -> Table:
    """The table after a change. The table given stays as it is."""
    index, row, column = _locate(table, change)
    if table.layout == "counts":
        for label, step in ((change.old, -1), (change.new, 1)):
            if label is not None:
                column = table.header.index(_spelled(label, table.header[1:], "category"), 1)
                count = row[column] or ""
                if not count.isdecimal() or int(count) + step < 0:
                    raise Refusal(f"Unit {quoted(change.unit)} has no rating in {quoted(label)}. Check --was.")
                row[column] = str(int(count) + step)
    elif row[column] != change.old:
        raise Refusal(f"The rating to correct is {shown(row[column])}, not {shown(change.old)}.")
    else:
        row[column] = change.new
    added = [0] if index == len(table.rows) and table.source_rows else []
    rows = [*table.rows[:index], row, *table.rows[index + 1 :]]
    return msgspec.structs.replace(table, rows=rows, source_rows=table.source_rows + added)


def shown(value: str | None) -> str:
    """A rating inside a message."""
    return "missing" if value is None else quoted(value)


def _columns(table: Table) -> tuple[int, int | None, int]:
    """The columns of units, observers and values. The last two mean something only with a row per rating."""
    if table.layout != "behavior":
        return (0, 1, 2) if table.is_long else (0, None, 0)
    interval, observer, value = (_position(table, name) for name in ("interval", "observer", "value"))
    return interval, observer, value


def _position(table: Table, name: str) -> int:
    return table.header.index(_spelled(name, table.header, "column"))


def _context(table: Table) -> list[int]:
    names = ("client", "behavior", "phase", "observation")
    return [i for i, name in enumerate(table.header) if name in names] if table.layout == "behavior" else table.context


def _locate(table: Table, change: Change) -> tuple[int, Row, int]:
    """A rating's row number, a copy of that row, and its column. A long table gets a new row for a rating it lacks."""
    units, observers, column = _columns(table)
    wanted = {_position(table, name): value for name, value in change.where.items()}
    rows = {i: row for i, row in enumerate(table.rows) if row[units] == change.unit}
    rows = {i: row for i, row in rows.items() if all(row[at] == value for at, value in wanted.items())}
    if not rows:
        raise Refusal(f"There is no unit {quoted(change.unit)} with those values of --where. Check them.")
    first = next(iter(rows.values()))
    if differing := [i for i in _context(table) if any(row[i] != first[i] for row in rows.values())]:
        example = " ".join(f"--where {quoted(f'{table.header[i]}={first[i]}')}" for i in differing)
        raise Refusal(f"More than one unit is called {quoted(change.unit)}. Say which, as in {example}.")
    if observers is None:
        return min(rows), list(first), 0 if table.layout == "counts" else _position(table, change.observer or "")
    for i, row in rows.items():
        if row[observers] == change.observer:
            return i, list(row), column
    if table.layout == "behavior":
        raise Refusal(f"{quoted(change.observer)} has no value for interval {quoted(change.unit)}. {_RUN_AGAIN}")
    return len(table.rows), [change.unit, change.observer, None, *first[3:]], column


def _spelled(name: str, names: Sequence[str], what: str) -> str:
    """A name as the table spells it."""
    alike = [name] if name in names else [each for each in names if key(each) == key(name)]
    if len(alike) != 1:
        choices = f"The record has {listed(names, 20)}." if names else "The record has none."
        raise Refusal(f"No {what} is called {quoted(name)}. {choices}")
    return alike[0]


def _cleaned(value: str, plan: Plan) -> str | None:
    """A typed rating as the table would hold it."""
    value, categories = tidy(value), plan.categories
    if key(value) in {*BLANKS, *map(key, getattr(plan.options(), "marks", ()))}:
        return None
    number = float(numbers_in([value])[0]) if "," not in value else math.nan
    if categories:
        same = [label for label, x in zip(categories, numbers_in(categories), strict=True) if x == number]
        return _spelled(same[0] if len(same) == 1 else value, categories, "category")
    if key(value) in NO_VALUE - {"-"} or "," in value:
        raise Refusal(f"{quoted(value)} is no rating. Write decimals with a point, and '.' for a missing rating.")
    return label_text(number) if math.isfinite(number) else value
