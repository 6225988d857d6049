"""The one description of an output. Every format renders these blocks, and every string in them is plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

# A float is rounded on display, an int is shown whole, and None is an empty cell.
Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class Headline:
    """The result: what was estimated, its value, its interval, and the sentence that says all three."""

    name: str
    value: str
    interval: str
    sentence: str


@dataclass(frozen=True)
class Paragraph:
    """Prose. A notice stands out, as for a draft or a hypothetical view; a formula is arithmetic written out."""

    text: str
    tone: Literal["plain", "quiet", "notice", "formula"] = "plain"


@dataclass(frozen=True)
class Facts:
    """Named values, one to a line."""

    items: Sequence[tuple[str, Cell]]


@dataclass(frozen=True)
class Bullets:
    """A list of sentences."""

    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """The first cell of a row heads it. `marked` rows stand out, and `note` says what was cut from a long table."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    footer: Sequence[Sequence[Cell]] = ()
    marked: frozenset[int] = frozenset()
    note: str = ""


@dataclass(frozen=True)
class Chart:
    """`spec` builds a Vega-Lite specification with its data inline. It is called only if the chart is drawn."""

    name: str
    caption: str
    description: str
    spec: Callable[[], dict[str, Any]]


Block: TypeAlias = Headline | Paragraph | Facts | Bullets | Table | Chart


@dataclass(frozen=True)
class Section:
    """Blocks under one heading."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    """A whole output. `status` says whether it was planned and signed; `paragraph` is the text for a paper."""

    title: str
    sections: Sequence[Section]
    digits: int = 4
    status: str = ""
    paragraph: str = ""


def shown(cell: Cell, digits: int) -> str:
    """A cell as every format displays it."""
    if isinstance(cell, float):
        return f"{cell:z,.{digits}f}"
    return f"{cell:,}" if isinstance(cell, int) else cell or ""
