"""Holding the data to the plan's numbers of units and ratings, and to its raters."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, cast

from coincide.messages import MOST_LISTED, Place, Refusal, counted, listed, mention, quoted
from coincide.methods.shared.variables import options_for
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import ReadingOptions
from coincide.reading.cells import items_in
from coincide.reading.labels import BLANKS
from coincide.record.fields import CATEGORICAL
from coincide.record.figures import Figure
from coincide.record.plan import NUMERIC_LEVELS, Plan
from coincide.record.refusals import NotAsPlanned
from coincide.record.table import Row, StoredTable
from coincide.record.unit_names import sessions_of, unit_of, units_of
from coincide.results import Outcome, Results
from coincide.sources.spelling import key, tidy


def check_design(table: StoredTable, plan: Plan, outcome: Outcome, absent: Mapping[str, str]) -> None:
    """Refuse data that depart from the plan. Its categories are otherwise checked where the ratings are read.

    `absent` has the planned units that never reached the data.
    """
    results: Sequence[Any] = outcome if isinstance(outcome, Results) else [outcome]
    n_excluded = Counter[str | None]()
    for result in results:
        n_excluded[getattr(result, "variable", None)] += getattr(result, "n_excluded", 0)
    if plan.command in CATEGORICAL and table.variable and not plan.analysis.get("pool"):
        _check_variables(table, plan)
    for field in ("ratings_per_unit", "number_of_raters"):
        if isinstance(plan.design.get(field), int):
            _check_sizes(table, plan, field, n_excluded)
    if lists_raters(table, plan):
        text = str(plan.design["rater_names"])
        strangers = [name for name in table.observers if not _mentions(text, name)]
        if strangers or (len(table.observers) < len(_parts(text)) and _is_plain_list(text, table, plan)):
            raise Refusal(
                f"The plan's raters are {quoted(text)}, but the data have {listed(table.observers)}. "
                "Use the planned data, or amend rater_names in the plan."
            )
    _check_absent(table, plan, absent)
    if plan.n_units is not None and plan.command != "study":  # a study is still growing, and its status says so
        found = _n_intervals(table) if plan.command == "ioa" else _n_units(table, results)
        _check_number(plan.n_units, found, len(absent), plan.unit_noun)


def units_used(table: StoredTable, plan: Plan, figures: Sequence[Figure]) -> int:
    """How many of the things that the plan counts are in the result."""
    if plan.command == "study":
        return len(sessions_of(table))
    if plan.command == "ioa":
        return _n_intervals(table)
    return sum(figure.n_units for figure in figures if figure.role == "result")


def units_by_variable(table: StoredTable, figures: Sequence[Figure]) -> dict[str, int]:
    """The units in each variable's results. A figure's group is its variable, and then any group of units."""
    used = dict.fromkeys(sorted(table.variables, key=len, reverse=True), 0)
    for figure in figures:
        if figure.role == "result":
            group = figure.group[0] + ", "
            used[next(name for name in used if group.startswith(name + ", "))] += figure.n_units
    return used


def in_the_data(table: StoredTable, plan: Plan, names: Sequence[str]) -> list[str]:
    """Those of the names that are, or may be, of units that the table has."""
    units = [] if not names else sessions_of(table) if plan.command == "study" else units_of(table)
    bare = {key(unit.name) for unit in units}
    in_full = [unit for unit in units if unit.context]
    return [name for name in names if key(name) in bare or any(unit.is_called(name) for unit in in_full)]


def _n_units(table: StoredTable, results: Sequence[Any]) -> int:
    """Used or excluded. Only a contingency table has no row for each."""
    return int(results[0].n_units) if table.layout == "table" else len({_whole_unit(table, row) for row in table.rows})


def _whole_unit(table: StoredTable, row: Row) -> tuple[str | None, ...]:
    """A unit counts once, however many variables it has."""
    return row[0], *(row[table.header.index(name)] for name in (table.by, table.cluster) if name)


def _n_intervals(table: StoredTable) -> int:
    if "interval" not in table.header:
        raise Refusal("The plan has a number of intervals, and a log of events has none to count. Amend the plan.")
    return len(table.distinct(table.header.index("interval")))


def _check_variables(table: StoredTable, plan: Plan) -> None:
    """Each variable needs its categories, and one list must not be two scales run together, which alters chance."""
    own = "Give each variable its own categories in the plan, as under [definitions.grade]."
    used: dict[str, set[str]] = {name: set() for name in table.variables}
    for row in table.rows:
        used[table.variable_of(row) or ""].update(_ratings(table, row))
    options, named = cast(CategoryOptions, plan.options()), set(map(key, plan.variables))
    sharing: dict[frozenset[str], str] = {}
    for name, labels in used.items():
        asked = options_for(options, name)
        if not asked.categories and getattr(asked, "level", None) not in NUMERIC_LEVELS:
            raise NotAsPlanned(f"The plan defines no categories for the variable {quoted(name)}. {own}")
        if asked.categories and key(name) not in named and len(labels) > 1:
            sharing.setdefault(frozenset(labels), name)
    for one, other in combinations(sharing, 2):
        if one.isdisjoint(other):
            both = f"{quoted(sharing[one])} and {quoted(sharing[other])}"
            raise NotAsPlanned(f"The plan has one list of categories for {both}, but they share no label. {own}")


def _ratings(table: StoredTable, row: Row) -> list[str]:
    """The labels in a row. Those of a count table come once each."""
    if table.layout == "counts":
        return [table.header[i] for i in table.rated if int(row[i] or 0)]
    return items_in(row[1] or "[]") if table.layout == "lists" else [cell for i in table.rated if (cell := row[i])]


def _check_absent(table: StoredTable, plan: Plan, absent: Mapping[str, str]) -> None:
    noun = plan.unit_noun
    if absent and plan.n_units is None:
        raise Refusal(f"The plan states no number of {noun}s, so none can be " + mention("absent") + ".")
    if present := in_the_data(table, plan, list(absent)):
        example = next(iter(sessions_of(table) if plan.command == "study" else units_of(table)))
        advice = f" If you mean another of that name, give it in full, as in '{example}'."
        raise Refusal(
            mention("absent") + f" names {listed(present)}, which the data have." + (advice if example.context else "")
        )


def _check_number(planned: int, found: int, n_absent: int, noun: str) -> None:
    if found + n_absent == planned:
        return
    stated = f"The plan has {counted(planned, noun)}, but the data have {found:,}"
    stated += f", with {n_absent:,} more named as absent." if n_absent else "."
    if found + n_absent > planned:
        raise Refusal(f"{stated} Use the planned data, or amend the number in the plan.", kind="surplus")
    raise Refusal(
        f"{stated} A {noun} can be left out only with a reason.\n"
        f"  - If it was rated, put it back in the data, and amend the plan to exclude it.\n"
        "  - If it never reached the data, name it in " + mention("absent") + " with the reason, as in "
        "'5=The video was lost'.\n"
        "  - If there are too many to name, amend the number in the plan. The status line will say so.",
        kind="shortfall",
    )


def lists_raters(table: StoredTable, plan: Plan) -> bool:
    """Whether the plan names its raters, as opposed to describing them: it has one of their names, or one each."""
    if "rater_names" not in plan.design or not table.observers:
        return False
    text = str(plan.design["rater_names"])
    return len(_parts(text)) == len(table.observers) or any(_mentions(text, name) for name in table.observers)


def _parts(text: str) -> list[str]:
    return [part for part in map(tidy, re.split(r"[,;\n]|\band\b", text)) if part]


def _is_plain_list(text: str, table: StoredTable, plan: Plan) -> bool:
    """Names and nothing else, each of whom must then be present."""
    return not plan.analysis.get("incomplete") and set(map(key, table.observers)) <= set(map(key, _parts(text)))


def _mentions(text: str, name: str) -> bool:
    flags = re.IGNORECASE if len(name) > 1 else re.NOFLAG  # a rater called A is not the article
    return bool(re.search(rf"(?<!\w){re.escape(tidy(name))}(?!\w)", tidy(text), flags))


def _check_sizes(table: StoredTable, plan: Plan, field: str, n_excluded: Mapping[str | None, int]) -> None:
    """A unit that was excluded may be short of ratings. `n_excluded` counts those of each variable."""
    planned, sizes = int(plan.design[field]), list(_sizes(table, plan))
    short = [row for row, size in sizes if size < planned]
    if plan.analysis.get("pool"):  # a unit that is excluded by name counts once, for all its variables
        n_short = Counter[str | None]({None: len({_whole_unit(table, row) for row in short})})
    else:
        n_short = Counter(table.variable_of(row) for row in short)
    accounted = all(number <= n_excluded[name] for name, number in n_short.items()) and len(short) < len(sizes)
    gaps = plan.analysis.get("incomplete") or accounted
    odd = [(row, size) for row, size in sizes if size > planned or (size < planned and not gaps)]
    if odd:
        names = [f"unit '{unit_of(table, row)}'" if row else "each unit" for row, _ in odd[:MOST_LISTED]]
        raise Refusal.at(
            f"The plan has {field} = {planned}, but:",
            [Place(f"{name} has {counted(size, 'rating')}") for name, (_, size) in zip(names, odd, strict=False)],
            "Use the planned data, or amend the plan.",
            len(odd),
        )


def _sizes(table: StoredTable, plan: Plan) -> Iterator[tuple[Row, int]]:
    """A row of each unit, with the unit's number of ratings. A contingency table has no row for a unit."""
    rated, options = table.rated, plan.options()
    if table.layout == "table":
        yield [], 2
    elif table.layout == "counts" and isinstance(options, ReadingOptions):
        rated = [i for i in rated if key(table.header[i]) not in {*BLANKS, *map(key, options.marks)}]
        yield from ((row, sum(int(row[i] or 0) for i in rated)) for row in table.rows)
    elif table.layout == "lists":
        yield from ((row, len(_ratings(table, row))) for row in table.rows)
    else:
        sizes, rows, naming = Counter[tuple[str | None, ...]](), {}, [0, *table.context]
        for row in table.rows:
            rows[unit := tuple(row[i] for i in naming)] = row
            sizes[unit] += sum(row[i] is not None for i in rated)
        yield from ((rows[unit], size) for unit, size in sizes.items())
