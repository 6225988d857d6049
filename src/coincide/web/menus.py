"""Menus for an option that may differ by variable or by behavior. Each choice holds the option's whole value."""

from collections.abc import Iterable, Mapping, Sequence

from coincide.api import Command
from coincide.methods.sessions.ioa_methods import METHODS
from coincide.methods.sessions.method_choice import behavior_key
from coincide.methods.shared.variables import options_for
from coincide.options.base import Option, declared
from coincide.options.categories import CategoryOptions
from coincide.options.ioa_methods import OTHERS, by_behavior
from coincide.sources.spelling import key
from coincide.web.controls import FormControl, MenuChoice, typed
from coincide.web.submission import OWN_MATRIX
from coincide.web.wording import caption

_PERCENTAGES = tuple(name for name, method in METHODS.items() if not method.is_kappa)  # only these can be mixed


def variable_menu(variable: str, options: CategoryOptions, entry: Command) -> FormControl:
    """The choices of level or weights for one variable."""
    option = declared(entry.options)["level" if entry.name == "alpha" else "weights"]
    given = getattr(options, option.name)
    named = dict(given) if isinstance(given, Mapping) else {"": given} if isinstance(given, str) else {}
    others = {name: each for name, each in named.items() if key(name) != key(variable)}
    choices = _choices(entry, option, others, variable, option.kind.choices)
    own = getattr(options_for(options, variable), option.name)
    if not isinstance(own, str):
        unset = MenuChoice(str(typed(entry, option.name, others or None)), "Not declared")
        choices = {"": MenuChoice(OWN_MATRIX, "A matrix of my own") if own else unset} | choices
    return _menu(option, choices, own if isinstance(own, str) else "")


def behavior_menus(
    behaviors: Sequence[str], given: Mapping[str, object], entry: Command, *, is_log: bool
) -> dict[str, list[FormControl]]:
    """For each behavior its method and, if some method marks a log's intervals, their scoring."""
    method, scoring = (declared(entry.options)[name] for name in ("method", "scoring"))
    methods, scorings = (
        by_behavior(each.read(given[each.name]) if each.name in given else {}) for each in (method, scoring)
    )
    known = [METHODS[word] for word in methods.values() if word in METHODS]
    is_coefficient = any(word in method.kind.choices and word not in _PERCENTAGES for word in methods.values())
    columns = [] if is_coefficient else [(method, methods, _PERCENTAGES)]
    if scorings or (is_log and (is_coefficient or any(each.marks_intervals for each in known))):
        columns.append((scoring, scorings, scoring.kind.choices))
    return {name: [_behavior_menu(name, entry, *column) for column in columns] for name in behaviors if columns}


def _behavior_menu(
    behavior: str, entry: Command, option: Option, given: Mapping[str, str], words: Sequence[str]
) -> FormControl:
    others = {name: word for name, word in given.items() if behavior_key(name) != behavior_key(behavior)}
    own = next((word for name, word in given.items() if name not in others), "")
    shared = f"As above: {caption(option.name, given[OTHERS])}" if OTHERS in given else "Not declared"
    choices = {"": MenuChoice(str(typed(entry, option.name, others or None)), shared)}
    choices |= _choices(entry, option, others, behavior, filter(None, [*words, own]))
    return _menu(option, choices, own)


def _choices(
    entry: Command, option: Option, others: Mapping[str, str], name: str, words: Iterable[str]
) -> dict[str, MenuChoice]:
    return {
        word: MenuChoice(str(typed(entry, option.name, {**others, name: word})), caption(option.name, word))
        for word in words
    }


def _menu(option: Option, choices: Mapping[str, MenuChoice], chosen: str) -> FormControl:
    return FormControl(option.name, option.label, value=choices[chosen].value, choices=tuple(choices.values()))
