"""A plan as the TOML text that people edit."""

import re
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit

from coincide.messages import Refusal, quoted, spelled
from coincide.options.base import Option, declared
from coincide.options.reading import SourceOptions
from coincide.record.fields import (
    BEHAVIOR,
    CATEGORICAL,
    NO_DEFAULT,
    USUAL_GATES,
    Field,
    plan_fields,
    plan_options,
)
from coincide.record.limits import MOST_LEVELS, MOST_PLAN_BYTES, too_deep
from coincide.record.refusals import as_field, toml_value
from coincide.sources.text import decode

_OPENING = """A plan for {command}. Fill it in before anyone sees a result, and then freeze it:
    coincide record freeze plan.toml -o review.json
Write text between the straight quotes, and leave no field blank. A line after # is a comment.
Use roles or codes in place of names where you can: the plan is printed in the report."""
_INTRODUCTIONS = {
    "analysis": "What will be computed. To use an option, delete the # before it and set its value. An option that "
    "is left out keeps its default, so no comparison or what-if means none.",
    "design": "How the data come about.",
    "confirm": "Change false to true for each statement that holds. A false stops the plan, unless the analysis "
    "names the method made for that case.",
    "review": "Who must sign.",
}
_CATEGORIES = """One line per category: its label as the data spell it, then its operational definition.
Rename, add or delete lines; put a label that has spaces in quotes. List every category that could be given, \
from lowest to highest if they have an order. The data may hold no other."""
_MEASUREMENTS = "\nFor measurements (the interval, ratio, circular or bipolar level), delete them all."
_VARIABLES = """
If variables have different categories, give each a table of its own, headed as in [definitions.grade]."""
_READING = """How the files are read is worked out from them. If that needs more than the options above, try it on \
some files with
    coincide read FILES --save-reading reading.toml
and name that file here, or paste its lines in this place."""
_LEFT_TO_A_READING = {*declared(SourceOptions), "layout", "lists", "sets"} - {"missing", "exclude", "complete_cases"}
_BLANK: dict[str, Any] = {"text": "", "whole": 0, "number": 0.8, "flag": False, "gates": list(USUAL_GATES)}
_EXAMPLES: dict[str, Any] = {"A,B,C": ["A", "B"], "1,2,3": [1, 2, 3], "NAME=NUMBER": {"Rater 2": 8}, "NUMBER": 1}
_OWN_EXAMPLES: dict[str, Any] = {"missing": ["NA"], "exclude": {"5": "The video was damaged"}}
_CURLY = re.compile(r"""(?m)^[ \t]*(?:[\w-]+|["“”„][^"“”„\n]*["“”])[ \t]*=[ \t]*(?:["“”„].*["“”]|[\[{].*)[ \t]*$""")


def template(command: str, filled: Mapping[str, Any] | None = None) -> str:
    """The commented plan for a command: blank, or with the tables of `filled`, such as `plan.to_dict()`."""
    fields, filled = plan_fields(command), filled or {}
    lines = [*_comment(_OPENING.format(command=command)), *_heading("analysis"), _line("command", command)]
    for option in plan_options(command):
        value = filled.get("analysis", {}).get(option.name, "" if option.name in NO_DEFAULT and not filled else None)
        if value is not None or option.topic != "reading" or option.name not in _LEFT_TO_A_READING:
            lines += ["", *_comment(option.help), _line(option.name, value, _example(option))]
    lines += ["", *_comment(_READING), _line("reading", None, "reading.toml")]
    for table in ("design", "definitions", "confirm", "review"):
        if table == "definitions":
            lines += _definitions(command, filled.get(table))
            continue
        lines += _heading(table)
        for field in (field for field in fields if field.table == table):
            lines += _field(field, filled.get(table, {}).get(field.name), asked=not (field.newer and filled))
    return "\n".join(lines) + "\n"


def _comment(text: str) -> Iterator[str]:
    for paragraph in spelled(text, as_field).splitlines():
        yield from textwrap.wrap(paragraph, 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)


def _heading(table: str) -> list[str]:
    return ["", "", f"[{table}]", *_comment(_INTRODUCTIONS[table])]


def _line(name: str, value: Any, example: Any = None) -> str:
    """A setting, or its example behind a # if there is none."""
    setting = f"{tomlkit.key(name).as_string()} = {toml_value(example if value is None else value)}"
    return f"# {setting}" if value is None else setting


def _example(option: Option) -> Any:
    if option.kind.shape == "flag":
        return True
    if option.name in _OWN_EXAMPLES:
        return _OWN_EXAMPLES[option.name]
    if option.default not in (None, ()):
        return option.default
    choices = [choice for choice in option.kind.choices if choice != "none"]
    return choices[0] if choices else _EXAMPLES.get(option.kind.metavar, option.kind.metavar)


def _field(field: Field, value: Any, *, asked: bool) -> list[str]:
    """An empty field stands behind a # unless it is required and `asked` for."""
    blank = _BLANK[field.kind]
    help = f"{field.label}. " + field.help if field.kind == "flag" else field.help
    return [
        "",
        *_comment(help),
        _line(field.name, blank if value is None and field.required and asked else value, blank),
    ]


def _definitions(command: str, given: Mapping[str, Any] | None) -> list[str]:
    if command in CATEGORICAL:
        help = _CATEGORIES + (_MEASUREMENTS if command == "alpha" else "") + _VARIABLES
        given = dict.fromkeys("ABC", "") if given is None else given
    elif command in BEHAVIOR:
        help = 'Optional: one line per behavior, as in aggression = "Hitting or kicking another person".'
    else:
        help = 'Optional: the anchors of the scale, as in 5 = "Every step done without a prompt".'
    own = {name: each for name, each in (given or {}).items() if isinstance(each, Mapping)}
    lines = ["", "", "[definitions]", *_comment(help)]
    lines += [_line(label, meaning) for label, meaning in (given or {}).items() if label not in own]
    for name, defined in own.items():
        lines += ["", f"[definitions.{tomlkit.key(name).as_string()}]", *(_line(*each) for each in defined.items())]
    return lines


def read_plan(content: str | bytes) -> dict[str, Any]:
    """The tables in a plan's text, not yet checked."""
    if len(content) > MOST_PLAN_BYTES:
        raise Refusal(f"A plan is at most {MOST_PLAN_BYTES >> 20} MiB. Check that this file is the plan.")
    text = (content if isinstance(content, str) else decode(content)).removeprefix("\ufeff")
    text = re.sub(r"\r\n?", "\n", text)
    try:
        try:
            tables = tomllib.loads(text)
        except tomllib.TOMLDecodeError:  # a word processor curls quotes, and pasted text has no-break spaces
            tables = tomllib.loads(_CURLY.sub(_straightened, text.replace("\u00a0", " ")))
    except ValueError as error:
        number = re.search(r"line (\d+)", str(error))
        line = f" Line {number[1]} is {quoted(text.split(chr(10))[int(number[1]) - 1])}." if number else ""
        raise Refusal(
            f"The plan cannot be read: {error}.{line} Each field is name = value, once and on one line, with text in "
            "straight double quotes and single quotes inside it. Save the plan as plain text."
        ) from None
    except RecursionError:
        tables = None
    if tables is None or too_deep(tables):
        raise Refusal(f"The plan has lists or tables nested over {MOST_LEVELS} deep. Start from 'coincide record new'.")
    return tables


def _straightened(line: re.Match[str]) -> str:
    """Curly quotes inside a text are its author's, and stay."""
    name, _, value = (part.strip() for part in line[0].partition("="))
    value = re.sub("[“”„]", '"', value) if value[0] in "[{" else f'"{value[1:-1]}"'
    return re.sub("[“”„]", '"', name) + " = " + value
