"""The one description of an output. Every format renders these blocks, and no string in them is markup.

A string may be a `Text` or a `Note`, whose options and remedies are spelled when it is rendered.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any, Literal, TypeAlias

from coincide.messages import printable

NOISE = 1e-12  # a coefficient or share this near to 0 or 1 differs from it by floating-point rounding only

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


class Measure(float):
    """A figure in the scores' own unit. However small, it keeps its leading digits on display."""


class Given(float):
    """A number as the user gave it, which is displayed unrounded."""


def measure(value: float | None, scale: float = 0.0) -> Measure | None:
    """`scale` is the size of the numbers that the value came from; what their rounding alone left over is zero."""
    return None if value is None else Measure(value if abs(value) > scale * NOISE / 100 else 0)


def shown(cell: Cell, digits: int) -> str:
    """A cell as every format displays it. Rounding never passes a value off as 0, 1 or 100."""
    if not isinstance(cell, float):
        return f"{cell:,}" if isinstance(cell, int) else printable(cell or "")
    if isinstance(cell, Given):
        return f"{cell:z.15g}"
    size = abs(cell)
    if size >= 1e15 or (isinstance(cell, Measure) and 0 < size < 10.0 ** -(digits / 2)):
        return f"{cell:#.{max(digits, 2)}g}"
    if size > NOISE and not round(size, digits):
        return f"{cell:.2g}"
    while any(NOISE < top - size <= 0.5000001 * 10.0**-digits for top in (1, 100)):
        digits += 1
    with localcontext(rounding=ROUND_HALF_UP):  # as on paper and in a spreadsheet
        return f"{Decimal(repr(float(cell))):z,.{digits}f}"


def sections(parts: Mapping[str, Iterable[Block]]) -> list[Section]:
    """A section for each part that has something to say."""
    return [Section(title, blocks) for title, part in parts.items() if (blocks := list(part))]
