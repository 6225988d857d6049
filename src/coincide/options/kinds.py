"""Kinds of option value. Each reads a Python value, or the text typed on a command line or page."""

import csv
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal

from coincide.messages import quoted


class Repeated(tuple[str, ...]):
    """The texts of an option that was given several times. Each may itself be a list with commas."""


@dataclass(frozen=True)
class Kind:
    """`read` returns the value in its one stored form, or raises a ValueError that says what was expected.

    `write` turns a stored value back into the texts to type, one for each use of the option.
    """

    shape: Literal["flag", "choice", "number", "text", "list", "path", "matrix"]
    read: Callable[[Any], Any]
    metavar: str = ""
    choices: tuple[str, ...] = ()
    write: Callable[[Any], list[str]] = lambda value: [_typed(value)]
    repeats: bool = False


def _typed(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _flag(value: object) -> bool:
    if isinstance(value, str) or value not in (True, False):
        raise ValueError("true or false")
    return bool(value)


def _text(value: object) -> str:
    if not isinstance(value, str | Real):
        raise ValueError("a name")
    return str(value).strip()


def split(text: str) -> list[str]:
    """A list typed with commas. An item in double quotes may hold commas itself."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])


def _enclosed(text: str, marks: str = ',"') -> str:
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in marks) else text


def _joined(items: Iterable[object]) -> list[str]:
    return [",".join(_enclosed(_typed(item)) for item in items)]


def _items(value: object) -> list[Any]:
    if isinstance(value, str):
        return split(value)
    if isinstance(value, Repeated):
        return [item for text in value for item in split(text)]
    return list(value) if isinstance(value, Iterable) else [value]


def _unsplit(value: object) -> tuple[str, ...]:
    """Headings may hold commas, so a list of them is split only once the table is known."""
    return tuple(map(_text, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))


def _write_headings(names: Iterable[str] | str) -> list[str]:
    texts = _unsplit(names)
    return list(texts) if any("," in text or '"' in text for text in texts) else [",".join(texts)]


def _finite(value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number) or isinstance(value, bool):
        raise ValueError("a number")
    return number


def _amounts(value: object) -> dict[str, float]:
    pairs = value.items() if isinstance(value, Mapping) else [str(item).rpartition("=")[::2] for item in _items(value)]
    amounts = {str(name).strip(): _finite(amount) for name, amount in pairs}
    if "" in amounts or len(amounts) < len(pairs):
        raise ValueError("NAME=NUMBER, with each name once")
    return amounts


def _path(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("a file name")
    return str(value)


_SIDE = r'"(?:[^"]|"")*"'
_PAIR = re.compile(rf"\s*({_SIDE}|[^=]+)=(.*)", re.DOTALL)
_LISTED_PAIR = re.compile(rf'\s*({_SIDE}|[^=,]+)=({_SIDE}|[^=,"]*)(?:,|$)')


def _pairs_in(text: str, form: str) -> list[tuple[str, str]]:
    """One pair, or several with commas between. A side in double quotes may hold commas and equals signs."""
    several = list(_LISTED_PAIR.finditer(text))
    whole = sum(len(each[0]) for each in several) == len(text)
    found = several if several and whole else [_PAIR.fullmatch(text)]
    if found[0] is None:
        raise ValueError(form)
    return [(_opened(each[1]), _opened(each[2])) for each in found if each]


def _opened(side: str) -> str:
    side = side.strip()
    return side[1:-1].replace('""', '"') if re.fullmatch(_SIDE, side) else side


def pairs(form: str, *, several: bool = False) -> Kind:
    """NAME=VALUE pairs, as a dict. With `several`, a name may have more than one value, and each has a list."""

    def read(value: object) -> dict[str, Any]:
        if isinstance(value, Mapping):
            given = [
                (_text(name), each) for name, item in value.items() for each in _unsplit("" if item is None else item)
            ]
        else:
            given = [pair for text in _unsplit(value) for pair in _pairs_in(text, form)]
        found: dict[str, list[str]] = {}
        for name, each in dict.fromkeys(given):
            found.setdefault(name, []).append(each)
        if not several and len(found) < len(set(given)):
            raise ValueError(f"{form}, with one value for each name")
        return found if several else {name: values[0] for name, values in found.items()}

    def write(value: Mapping[str, Any]) -> list[str]:
        sides = [(name, each) for name, item in value.items() for each in _unsplit(item)]
        return ["=".join(_enclosed(side, '="') for side in pair) for pair in sides]

    return Kind("list", read, form, write=write, repeats=True)


def choice(*choices: str) -> Kind:
    """One of a few words, in any letter case."""

    def read(value: object) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return word

    return Kind("choice", read, "|".join(choices), choices)


def choice_or_matrix(*choices: str) -> Kind:
    """One of a few words; otherwise a matrix, or the file that holds one."""

    def read(value: object) -> object:
        if not isinstance(value, str):
            return value
        if value.strip().lower() in choices:
            return value.strip().lower()
        if not os.path.exists(value):  # noqa: PTH110 (Path.exists raises on an overlong name)
            raise ValueError(f"one of {', '.join(choices)}, or a matrix file (no file is called {quoted(value)})")
        return value

    return Kind("matrix", read, "NAME|FILE", choices)


def per_variable(kind: Kind) -> Kind:
    """One value for all, or a dict from NAME=VALUE pairs, in which the name '' has the value for the others."""

    def read(value: object) -> object:
        if isinstance(value, Mapping):
            return {_text(name): kind.read(each) for name, each in value.items()}
        texts = list(value) if isinstance(value, Repeated) else [value]
        if not any(isinstance(text, str) and "=" in text and not os.path.exists(text) for text in texts):  # noqa: PTH110
            return kind.read(texts[-1])
        items = [item.rpartition("=") for text in texts for item in split(str(text))]
        return {name.strip(): kind.read(each) for name, _, each in items}

    def write(value: object) -> list[str]:
        if not isinstance(value, Mapping):
            return kind.write(value)
        return [_enclosed(f"{name}={each}".removeprefix("=")) for name, each in value.items()]

    return replace(kind, read=read, write=write, repeats=True)


def number(above: float = -math.inf, below: float = math.inf) -> Kind:
    """A finite number strictly between two bounds."""

    def read(value: object) -> float:
        found = _finite(value)
        if not above < found < below:
            raise ValueError(f"a number above {above:g}" + (f" and below {below:g}" if below < math.inf else ""))
        return found

    return Kind("number", read, "NUMBER")


def whole(least: int, most: int) -> Kind:
    """A whole number from `least` to `most`."""

    def read(value: object) -> int:
        found = _finite(value)
        if not (found.is_integer() and least <= found <= most):
            raise ValueError(f"a whole number from {least:,} to {most:,}")
        return int(found)

    return Kind("number", read, "N")


def _list(read: Callable[[Any], Any], metavar: str) -> Kind:
    return Kind("list", lambda value: tuple(map(read, _items(value))), metavar, write=_joined, repeats=True)


MOST_ROWS = 5_000_000


def _rows(value: object) -> tuple[int, ...]:
    """Numbers of rows, where 7-9 stands for 7, 8 and 9."""
    number, rows = whole(1, 10**12).read, list[int]()
    for item in _items(value):
        first, _, last = item.partition("-") if isinstance(item, str) and item[:1].isdigit() else (item, "", "")
        span = range(number(first), number(last or first) + 1)
        if not 0 < len(span) <= MOST_ROWS - len(rows):
            raise ValueError(f"up to {MOST_ROWS:,} rows, with the lower end of each range first")
        rows += span
    return tuple(rows)


def _columns_or_labels(value: object) -> object:
    if isinstance(value, Repeated):
        return value[0].strip() if len(value) == 1 else list(value)
    return _text(value) if isinstance(value, str | Real) else value


_OF_VARIABLE = re.compile(r'\s*("(?:[^"]|"")*"|[^=,"]*[^=,"<>!])=((?:"[^"]*"|[^="])*)')


def _categories(value: object) -> object:
    """Labels for all variables, or a dict from texts such as grade=low,mid,high. In it '' has the others' labels."""
    if isinstance(value, Mapping):
        return {_text(name): NAMES.read(labels) for name, labels in value.items()}
    texts = value if isinstance(value, Repeated) else value.splitlines() if isinstance(value, str) else ()
    found = {text: _OF_VARIABLE.fullmatch(text) if "," in text else None for text in texts}
    if not any(found.values()):
        return NAMES.read(value)
    others = NAMES.read(Repeated(text for text in texts if not found[text]))
    own = {_opened(each[1]): NAMES.read(each[2]) for each in found.values() if each}
    return own | ({"": others} if others else {})


def _write_categories(value: Any) -> list[str]:
    if not isinstance(value, Mapping):
        return [",".join(_enclosed(_typed(label), ',"=') for label in value)]
    prefixes = {name: _enclosed(name, ',"=') + "=" if name else "" for name in value}
    return [prefixes[name] + _write_categories(labels)[0] for name, labels in value.items() if labels]


FLAG = Kind("flag", _flag)
NAME = Kind("text", _text, "NAME")
PATTERN = Kind("text", _text, "PATTERN")
COLUMN = Kind("text", _text, "COLUMN")
COLUMNS = Kind("list", _unsplit, "COLUMN", write=_write_headings, repeats=True)
COLUMNS_OR_LABELS = Kind("text", _columns_or_labels, "COLUMN", write=_write_headings, repeats=True)
NAMES = _list(lambda item: str(item).strip(), "A,B,C")
CATEGORIES = replace(NAMES, read=_categories, write=_write_categories)
NUMBERS = _list(_finite, "1,2,3")
ROWS = Kind("list", _rows, "3,7-9", write=_joined, repeats=True)
AMOUNTS = Kind(
    "list", _amounts, "NAME=NUMBER", write=lambda value: _joined(f"{k}={v}" for k, v in value.items()), repeats=True
)
PATH = Kind("path", _path, "FILE")
