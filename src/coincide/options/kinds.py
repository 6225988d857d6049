"""Kinds of option value. Each reads a Python value, or the text typed on a command line or page."""

import csv
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from coincide.messages import quoted


@dataclass(frozen=True)
class Kind:
    """`read` returns the value in its one stored form, or raises a ValueError that says what was expected."""

    shape: Literal["flag", "choice", "number", "text", "list", "path", "matrix"]
    read: Callable[[Any], Any]
    metavar: str = ""
    choices: tuple[str, ...] = ()


def _flag(value: object) -> bool:
    if isinstance(value, str) or value not in (True, False):
        raise ValueError("true or false")
    return bool(value)


def _text(value: object) -> str:
    if not isinstance(value, str | Real):
        raise ValueError("a name")
    return str(value).strip()


def _items(value: object) -> list[Any]:
    if isinstance(value, str):
        return next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
    return list(value) if isinstance(value, Iterable) else [value]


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


FLAG = Kind("flag", _flag)
NAME = Kind("text", _text, "NAME")
COLUMN = Kind("text", _text, "COLUMN")
COLUMN_OR_LABELS = Kind("text", lambda value: _text(value) if isinstance(value, str | Real) else value, "COLUMN")
NAMES = Kind("list", lambda value: tuple(str(item).strip() for item in _items(value)), "A,B,C")
NUMBERS = Kind("list", lambda value: tuple(_finite(item) for item in _items(value)), "1,2,3")
AMOUNTS = Kind("list", _amounts, "NAME=NUMBER")
PATH = Kind("path", _path, "FILE")
