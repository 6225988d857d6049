"""Which method and which scoring each behavior gets, and which behaviors are exclusive states."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.messages import Refusal, Remedy, listed, mention
from coincide.methods.sessions.ioa_methods import METHODS, IOAMethod, applied
from coincide.methods.sessions.roster import Roster, in_order
from coincide.options.ioa_methods import COEFFICIENTS, OTHERS, by_behavior
from coincide.options.sessions import BehaviorOptions

O = TypeVar("O", bound=BehaviorOptions)  # noqa: E741


def choose(roster: Roster, lasting: Flags, options: BehaviorOptions) -> tuple[Ints, list[IOAMethod]]:
    """Each cell's place in a list of the methods in use. `lasting` marks the cells whose behavior has a duration."""
    behaviors = roster.behavior.distinct()
    names, scorings = (_checked_setting(options, option, behaviors) for option in ("method", "scoring"))
    if left := [behavior for behavior in behaviors or [OTHERS] if not names.get(behavior)]:
        raise Refusal(
            f"No method is given for {listed(left) if behaviors else 'these data, which name no behavior'}. Add a "
            "method with no behavior before it to " + mention("method") + ", and it applies to all that have none.",
            kind="option",
        )
    kind, examples = in_order(roster.behavior.codes, lasting.astype(np.int8))
    found = []
    for cell in examples.tolist():
        behavior = roster.behavior.at(cell) or OTHERS
        name = "interval-by-interval" if names[behavior] in COEFFICIENTS else str(names[behavior])
        found.append(applied(name, lasting=bool(lasting[cell]), starts=options.starts, scoring=scorings[behavior]))
    methods = sorted(set(found), key=lambda method: (list(METHODS).index(method.name), method.variant))
    return np.array([methods.index(method) for method in found], np.int64)[kind], methods


def chosen_states(roster: Roster, options: BehaviorOptions) -> Flags:
    """The cells of the behaviors that were declared to exclude one another."""
    behaviors, wanted = roster.behavior.distinct(), options.states or ()
    found = set(_matches(behaviors, wanted, "states"))
    if not found and [name.lower() for name in wanted] == ["all"]:
        found = set(behaviors)
    elif wanted:
        _check_names(behaviors, wanted, "states")
    return np.isin(roster.behavior.codes, [code for code, name in enumerate(roster.behavior.names) if name in found])


def setting_of(options: BehaviorOptions, option: str, behaviors: Sequence[str]) -> dict[str, str | None]:
    """The value of an option that may differ by behavior, for each of these, and for `OTHERS`."""
    given = by_behavior(getattr(options, option) or {})
    named = _matches(behaviors, given, option)
    return {behavior: given.get(named.get(behavior, OTHERS)) for behavior in [*behaviors, OTHERS]}


def with_behaviors_renamed(options: O, shown: Mapping[str, str]) -> O:
    """The same settings for the chosen behaviors under other names. `shown` has the new name of each."""
    behaviors = list(shown)
    changes: dict[str, Any] = {"behavior": None}
    for option in ("method", "scoring"):
        if isinstance(getattr(options, option), Mapping):
            settings = _checked_setting(options, option, behaviors)
            changes[option] = {shown.get(behavior, OTHERS): word for behavior, word in settings.items() if word}
    if found := _matches(behaviors, options.states or (), "states"):
        _check_names(behaviors, options.states or (), "states")
        changes["states"] = tuple(shown[behavior] for behavior in found)
    return replace(options, **changes)


def _checked_setting(options: BehaviorOptions, option: str, behaviors: Sequence[str]) -> dict[str, str | None]:
    if options.behavior is None:
        _check_names(behaviors, by_behavior(getattr(options, option) or {}), option)
    return setting_of(options, option, behaviors)


def behavior_key(name: str) -> str:
    """The same for two spellings of a behavior that an option takes as one."""
    return re.sub(r"(?<=\w)[\s_-]+(?=[^\W\d])|\.$", "", name.casefold())


def _matches(behaviors: Sequence[str], wanted: Iterable[str], option: str) -> dict[str, str]:
    """For each behavior that an option names, its spelling there, which may differ in case, spaces and hyphens."""
    spellings: dict[str, str] = {}
    for name in wanted:
        if spellings.setdefault(behavior_key(name), name) != name:
            raise Refusal(
                mention(option) + f" names one behavior twice: {listed([spellings[behavior_key(name)], name])}.",
                kind="option",
            )
    return {
        behavior: spellings[behavior_key(behavior)] for behavior in behaviors if behavior_key(behavior) in spellings
    }


def _check_names(behaviors: Sequence[str], wanted: Mapping[str, str] | Sequence[str], option: str) -> None:
    """A name that the data lack may be a slip for one that goes unnamed. If all are named, it just did not occur."""
    found = _matches(behaviors, wanted, option)
    unknown = [name for name in wanted if name not in (OTHERS, *found.values())]
    unnamed = [behavior for behavior in behaviors if behavior not in found]
    if not unknown or (behaviors and not unnamed):
        return

    def renamed(new: Mapping[str, str | None]) -> dict[str, object]:
        names = {name: spelled for name in wanted if (spelled := new.get(name, name))}
        value = {names[name]: wanted[name] for name in names} if isinstance(wanted, Mapping) else list(names.values())
        return {option: value or None}

    near = {name: match for name in unknown for match in difflib.get_close_matches(name, unnamed, 1)}
    remedies = [Remedy(f"Take {listed(list(near))} for {listed(list(near.values()))}.", renamed(near))] if near else []
    remedies.append(Remedy(f"Leave out {listed(unknown)}, which did not occur.", renamed(dict.fromkeys(unknown))))
    known = f"The behaviors are {listed(behaviors, 30)}." if behaviors else "The data name no behavior."
    message = mention(option) + f" names {listed(unknown)}, but no behavior is called that. {known}"
    raise Refusal(message, remedies=remedies, kind="option")
