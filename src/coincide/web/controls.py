"""A declared option as a form control, with its choices in the page's words."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

from coincide.api import Command
from coincide.messages import spelled
from coincide.methods.sessions.ioa_methods import METHODS
from coincide.options import kinds
from coincide.options.base import Option, declared
from coincide.web.submission import OWN_MATRIX, takes_lines
from coincide.web.wording import caption, option_labels

_SHORT_HELP = {  # in place of help that lists the choices, or that is worded for a command line
    "layout": "What a row is.",
    "method": "How agreement is counted. No default. Once the data are read, a behavior can be given its own.",
    "categories": "Every category that could be given, in order, used or not, with commas between. If variables "
    "differ, give each a line, as in grade=low, mid, high.",
    "level": "How far apart two different ratings are.",
    "weights": "Partial credit for near misses on an ordered scale.",
    "window": "The most seconds that two matching marks may lie apart.",
    "starts": "Match the starts of behavior that lasts. Otherwise it is compared second by second.",
    "minimum": "Also check each phase's mean against your own minimum: a percentage, or a kappa for that method.",
    "accept": "Filled in when you answer a question about the data. Empty it to be asked again.",
}
_ALWAYS_ON = ("diagnostics",)  # the page shows the whole report
_UNCHOSEN = {
    "layout": "The usual one, and ask if in doubt",
    "weights": "Not declared: exact matches only",
    "level": "Not declared: nominal",
    "compare": "None",
    "scoring": "Not declared: partial-interval",
}
_APPLIES_WITH = {  # an option that is left alone is shown only beside these choices of another
    **dict.fromkeys(["resamples", "seed"], "ci bootstrap"),
    **dict.fromkeys(["agreement", "measure", "model", "raters", "rater_share"], "coefficient icc"),
    "proportions": "coefficient ac1 kappa alpha",
    "period": "level circular",
    "k": "measure average",
    "starts": "method time-window",
    "scoring": "method interval-by-interval scored-interval unscored-interval time-unit-kappa ac1 cohen alpha",
    "states": "method time-unit-kappa ac1 cohen alpha",
    "window": "method time-window time-unit-kappa",
}
# The folds of "Change how the table is read". Any other reading option stands above them, after those in _READ_FIRST.
READING_FOLDS = {
    "Leave out rows or units": ("where", "exclude", "complete_cases", "skip_rows"),
    "Labels and empty cells": ("missing", "blank", "recode", "exact", "lists", "sets"),
    "Names inside headings, file names or sheet names": (
        *("columns", "paths", "sheets", "cells"),
        *("column", "lines", "constant"),
    ),
    "Header rows and row names": ("header_rows", "no_header", "id", "no_id"),
    "Doubts about the data": ("accept", "as_is"),
}
_READ_FIRST = ("layout", "sheet", "unit", "observer", "value", "ignore", "observers", "unnamed")
_ORDER = {name: place for place, name in enumerate(chain(_READ_FIRST, *READING_FOLDS.values()))}
_TOPICS = {name: title for title, names in READING_FOLDS.items() for name in names}
_TOPICS |= dict.fromkeys(["by", "cluster", "pool"], "grouping")
_HINTS = {
    "A,B,C": "Separate them with commas.",
    "1,2,3": "Separate the numbers with commas.",
    "NAME=NUMBER": "Write the name, an equals sign and the amount.",
}


class MenuChoice(NamedTuple):
    """`detail` is shown while the choice is selected."""

    value: str
    caption: str
    detail: str = ""


@dataclass(frozen=True)
class FormControl:
    """What the templates need to draw one field. `suggests` names the list that the data fill for it."""

    name: str
    label: str
    help: str = ""
    widget: Literal["text", "lines", "checkbox", "select"] = "text"
    value: str | bool = ""
    choices: tuple[MenuChoice, ...] = ()
    topic: str = ""
    suggests: str = ""
    takes_matrix: bool = False
    applies_with: str = ""
    default: str = ""


def controls(entry: Command, values: Mapping[str, str | bool]) -> dict[str, FormControl]:
    """A control for each option that the page offers."""
    known = declared(entry.options)
    offered = [each for each in known.values() if each.kind.shape != "path" and each.name not in _ALWAYS_ON]
    offered.sort(key=lambda each: _ORDER.get(each.name, len(_ORDER)))
    offered.sort(key=lambda each: _APPLIES_WITH.get(each.name) == "coefficient icc" and "coefficient" in known)
    return {each.name: _control(each, entry, values) for each in offered}


def typed(entry: Command, name: str, value: Any) -> str | bool:
    """An option's value as its control holds it. None is the default."""
    option = declared(entry.options)[name]
    if option.kind.shape == "flag":
        return bool(value)
    if value is None:
        return _default(option)
    texts = [" ".join(text.splitlines()) for text in option.kind.write(option.read(value))]
    if option.kind.choices or len(texts) < 2:
        return ",".join(texts)
    return "\n".join(texts) if takes_lines(option) else kinds.NAMES.write(texts)[0]


def _default(option: Option) -> str:
    return "" if option.default in (None, ()) or option.kind.shape == "flag" else str(option.default)


def _control(option: Option, entry: Command, values: Mapping[str, str | bool]) -> FormControl:
    kind, name = option.kind, option.name
    text, default = spelled(_SHORT_HELP.get(name, option.help), option_labels(entry).option), _default(option)
    hint = _HINTS.get(kind.metavar, f"One to a line, as {kind.metavar}." if takes_lines(option) else "")
    hint = "" if name in _SHORT_HELP else hint
    choices = [_choice(option, value) for value in kind.choices]
    if choices and not default:
        choices.insert(0, MenuChoice("", _UNCHOSEN.get(name, "Choose…")))
    if kind.shape == "matrix":
        choices.append(MenuChoice(OWN_MATRIX, "A matrix of my own"))
    if choices and (held := values.get(name)) and held not in [each.value for each in choices]:
        choices.append(MenuChoice(str(held), "Keep as it is"))  # such as a method for each behavior
    box: Literal["lines", "text"] = "lines" if takes_lines(option) else "text"
    return FormControl(
        name,
        option.label,
        f"{text[0].upper()}{text[1:]} {hint}".strip(),
        widget="select" if choices else "checkbox" if kind.shape == "flag" else box,
        value=values.get(name, default),
        choices=tuple(choices),
        topic=_TOPICS.get(name, option.topic),
        suggests="columns" if kind.metavar == "COLUMN" else "sheet" if name == "sheet" else "",
        takes_matrix=kind.shape == "matrix",
        applies_with=_APPLIES_WITH.get(name, ""),
        default=default,
    )


def _choice(option: Option, value: str) -> MenuChoice:
    rule = METHODS[value].rule if option.name == "method" and value in METHODS else ""
    return MenuChoice(value, caption(option.name, value), rule and f"{rule[0].upper()}{rule[1:]}.")
