"""Several variables in one source: each has its own level, weights and categories, and is named in its refusals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from coincide.messages import Refusal, Remedy, listed, mention, quoted
from coincide.options.ratings import CoefficientOptions
from coincide.sources.spelling import key

PER_VARIABLE = ("level", "weights", "categories")

O = TypeVar("O", bound=CoefficientOptions)  # noqa: E741


def options_for(options: O, variable: str | None) -> O:
    """With the level, weights and categories of one variable."""
    for name in PER_VARIABLE:
        if isinstance(given := getattr(options, name, None), Mapping):
            by_key = {key(each): value for each, value in given.items()}
            own = next(iter(given.values())) if variable is None else by_key.get(key(variable), by_key.get(""))
            changes: dict[str, Any] = {name: own} | ({"period": None} if name == "level" and own != "circular" else {})
            options = replace(options, **changes)
    return options


def check_names(options: CoefficientOptions, variables: Sequence[str | None]) -> None:
    """Refuse a level, weights or categories for a variable that is not there."""
    for name in PER_VARIABLE:
        if isinstance(given := getattr(options, name, None), Mapping):
            if variables == [None] and len(given) == 1 and not options.pool:
                continue
            if unknown := [each for each in given if each and key(each) not in {key(v or "") for v in variables}]:
                there = f"the variables are {listed(variables, 20)}" if variables[0] else "there is only one result"
                raise Refusal(mention(name) + f" names {listed(unknown)}, but {there}.", kind="option")


def of_variable(refusal: Refusal, variable: str, options: CoefficientOptions) -> Refusal:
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
