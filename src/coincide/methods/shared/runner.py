"""One result for each variable, and the units that the Reading left out of each."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from coincide.data.dataset import Dataset, LeftOut
from coincide.messages import Refusal, Remedy, Undefined, listed, mention, quoted
from coincide.options.ratings import CoefficientOptions
from coincide.reading.labels import Wanted
from coincide.reading.read import read_variables
from coincide.reading.variable import Variable
from coincide.results import Result, Results, UndefinedResult
from coincide.sources.files import Source
from coincide.sources.spelling import key

PER_VARIABLE = ("level", "weights", "categories")

O = TypeVar("O", bound=CoefficientOptions)  # noqa: E741
One = Result[Any] | UndefinedResult


class Prepared(NamedTuple):
    """One variable's data, what computes its result, and what stands for that if it is undefined."""

    data: Dataset
    compute: Callable[[], Any]
    undefined: Callable[[Undefined], UndefinedResult]


def for_each_variable(source: Source, options: O, wanted: Wanted, prepare: Callable[[Variable, O], Prepared]) -> Any:
    """The result of the only variable, or a sequence with the results of each variable and group."""
    variables = read_variables(source, options, wanted)
    _check_names(options, [each.name for each in variables])
    if len(variables) == 1:
        data, compute, _ = prepare(variables[0], options_for(options, variables[0].name))
        return compute() if data.left_out is None else _marked(compute(), None, data.left_out)
    parts = []
    for variable in variables:
        try:
            data, compute, undefined = prepare(variable, options_for(options, variable.name))
            try:
                found = compute()
            except Undefined as why:
                found = undefined(why)
        except Refusal as refusal:
            raise _of_variable(refusal, str(variable.name), options) from None
        parts.append(_marked(found, variable.name, data.left_out))
    return _joined(parts, options)


def options_for(options: O, variable: str | None) -> O:
    """With the level, weights and categories of one variable."""
    for name in PER_VARIABLE:
        if isinstance(given := getattr(options, name, None), Mapping):
            by_key = {key(each): value for each, value in given.items()}
            own = next(iter(given.values())) if variable is None else by_key.get(key(variable), by_key.get(""))
            changes: dict[str, Any] = {name: own} | ({"period": None} if name == "level" and own != "circular" else {})
            options = replace(options, **changes)
    return options


def _check_names(options: CoefficientOptions, variables: Sequence[str | None]) -> None:
    for name in PER_VARIABLE:
        if isinstance(given := getattr(options, name, None), Mapping):
            if variables == [None] and len(given) == 1 and not options.pool:
                continue
            if unknown := [each for each in given if each and key(each) not in {key(v or "") for v in variables}]:
                there = f"the variables are {listed(variables, 20)}" if variables[0] else "there is only one result"
                raise Refusal(mention(name) + f" names {listed(unknown)}, but {there}.", kind="option")


def _of_variable(refusal: Refusal, variable: str, options: CoefficientOptions) -> Refusal:
    """The refusal with its variable named. A remedy's level, weights or categories are for that variable alone."""

    def narrowed(remedy: Remedy) -> Remedy:
        keywords = dict(remedy)
        for name in keywords.keys() & set(PER_VARIABLE) if remedy.command is None else ():
            given = getattr(options, name)
            keywords[name] = (dict(given) if isinstance(given, Mapping) else {"": given} if given else {}) | {
                variable: keywords[name]
            }
        return replace(remedy, keywords=keywords)

    leave_out = Remedy(f"Leave out the variable {quoted(variable)}.", {"where": {"variable!": [variable]}})
    remedies = [*map(narrowed, refusal.remedies), leave_out]
    return Refusal(
        f"In the variable {quoted(variable)}: " + refusal.message, refusal.places, remedies, kind=refusal.kind
    )


def _marked(found: Any, variable: str | None, left_out: LeftOut | None) -> Any:
    """A result, or each group's, with its variable and its own part of the units that were left out."""
    if not isinstance(found, Results):
        return _with_variable(found, variable, left_out)

    @cache
    def members() -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, group in enumerate(left_out.groups or () if left_out else ()):
            rows[group].append(row)
        return rows

    def one(index: int) -> One:
        own = left_out and left_out.take(np.array(members().get(found.groups[index], []), np.int64))
        return _with_variable(found[index], variable, own)

    groups = found.groups if variable is None else [f"{variable}, {group}" for group in found.groups]
    return Results(found.column, groups, one, found.options, found.summary)


def _with_variable(result: One, variable: str | None, left_out: LeftOut | None) -> One:
    changes: dict[str, Any] = {"variable": variable, "left_out": left_out}
    if variable is not None:
        changes["group"] = variable if result.group is None else f"{variable}, {result.group}"
    if left_out and isinstance(result, Result):
        changes["n_excluded"] = result.n_excluded + len(left_out.units)
    marked = object.__new__(type(result))  # a copy that leaves its deferred data unread
    vars(marked).update(vars(result), **changes)
    return marked


def _joined(parts: Sequence[Any], options: CoefficientOptions) -> Results[Any]:
    several = [
        each if isinstance(each, Results) else Results("", [each.group], [each].__getitem__, options) for each in parts
    ]
    starts = [0, *accumulate(map(len, several))]

    def one(index: int) -> One:
        part = int(np.searchsorted(starts, index, "right")) - 1
        result: One = several[part][index - starts[part]]
        return result

    def summary() -> dict[str, Any]:
        tables = [each.summary() for each in several]
        return {
            name: [value for table in tables for value in np.asarray(table[name], object).tolist()]
            for name in tables[0]
        }

    column = ", ".join(["variable", *dict.fromkeys(each.column for each in several if each.column)])
    return Results(column, [group for each in several for group in each.groups], one, options, summary)
