"""Vega-Lite specifications. Users' text goes only into data and scale domains, never into a field or expression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, TypeAlias

from coincide.report.document import Chart, shown
from coincide.stats.confidence import Interval

Spec: TypeAlias = dict[str, Any]

WIDTH = 560
ACCENT, GRAY, PALE = "#1f5c8b", "#6b7785", "#e4e9ee"
# Okabe and Ito's hues, which stay apart in color blindness. Text or shape always repeats what color says.
HUES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b7785", "#8c6d31")
TINTS = ("#a9d3ec", "#f6bf94", "#a3dcc9", "#ebc6db", "#f5e79e", "#c9c3ec", "#d0d5da", "#d9c5a0")
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left", "triangle-right")


def named(field: str, names: Sequence[str], title: str | None, **axis: Any) -> Spec:
    """An axis of names, in the order given."""
    return {
        "field": field,
        "type": "nominal",
        "scale": {"domain": list(names)},
        "title": title,
        "axis": {"ticks": False, "domain": False, "labelPadding": 6, "labelLimit": 140, **axis},
    }


def across(field: str, names: Sequence[str], title: str | None, width: float) -> Spec:
    """A horizontal axis of names, which are turned if they would collide."""
    fits = max(map(len, names), default=0) * 7 <= width / max(len(names), 1) - 2
    return named(field, names, title, labelAngle=0 if fits else -90, labelOverlap=len(names) * 12 > width)


def numeric(field: str, title: str | None, **scale: Any) -> Spec:
    """An axis of numbers, which need not begin at zero."""
    scale = {"zero": False, "padding": 12, **scale}
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": {"tickCount": 6}}


def keyed(field: str, names: Sequence[str], title: str, marks: Sequence[str]) -> Spec:
    """A color or shape for each name."""
    scale = {"domain": list(names), "range": list(marks[: len(names)])}
    return {"field": field, "type": "nominal", "title": title, "scale": scale}


def layer(mark: str, encoding: Spec, rows: Sequence[Spec] | None = None, **style: Any) -> Spec:
    """One kind of mark, with its own rows if it does not draw those of the chart."""
    return {"mark": {"type": mark, **style}, "encoding": encoding} | ({} if rows is None else _data(rows))


def layered(rows: Sequence[Spec], width: float, height: float, *layers: Spec) -> Spec:
    """A whole chart."""
    return _data(rows) | {"width": width, "height": height, "layer": list(layers)}


def _data(rows: Sequence[Spec]) -> Spec:
    return {"data": {"values": list(rows)}}


@dataclass(frozen=True)
class Estimate:
    """One row of the chart of estimates. `value` is None where it is undefined."""

    name: str
    value: float | None
    ci: Interval
    hypothetical: bool = False


def estimates(every: Sequence[Estimate], caption: str) -> Chart:
    """A dot and a line for each estimate and its interval, on a scale that always takes in 0 and 1."""
    drawn = [each for each in every if each.value is not None]
    least = min([0.0, *(end for each in drawn for end in (each.value, each.ci.low) if end is not None)])
    unbounded = any(each.ci.low is None and each.ci.high is not None for each in drawn)
    edge = least - 0.25 if unbounded else least

    def spec() -> Spec:
        rows = [
            {
                "name": each.name,
                "estimate": each.value,
                "low": edge if each.ci.low is None and each.ci.high is not None else each.ci.low,
                "high": each.ci.high,
                "color": GRAY if each.hypothetical else ACCENT,
                "fill": "white" if each.hypothetical else ACCENT,
            }
            for each in drawn
        ]
        y = named("name", [each.name for each in every], None, labelLimit=360)
        scale = numeric("estimate", None, domain=[edge, 1], padding=8, nice=False)
        stroke, fill = ({"field": field, "type": "nominal", "scale": None} for field in ("color", "fill"))
        line = {"y": y, "x": scale | {"field": "low"}, "x2": {"field": "high"}, "stroke": stroke}
        lines = [layer("rule", line, strokeWidth=2)] if any(row["high"] is not None for row in rows) else []
        dot = layer("point", {"y": y, "x": scale, "stroke": stroke, "fill": fill}, size=90, opacity=1)
        longest = max(len(each.name) for each in every)
        return layered(rows, max(360, 720 - 7 * longest), (28 if len(every) < 12 else 18) * len(every), *lines, dot)

    description = "Each dot is an estimate, and a line is its confidence interval."
    if any(each.hypothetical for each in drawn):
        description += " Hollow dots are hypothetical."
    if unbounded:
        description += " A line that runs to the left edge has no lower limit."
    if len(drawn) < len(every):
        description += " A row with no dot is undefined."
    return Chart("estimate", caption, description, spec)


@dataclass(frozen=True)
class Axes:
    """The names down the side and along the foot of a grid, and the title of each."""

    rows: Sequence[str]
    columns: Sequence[str]
    titles: Sequence[str]

    def place(self, width: float) -> Spec:
        """The encoding of the fields `row` and `column`."""
        return {
            "y": named("row", self.rows, self.titles[0]),
            "x": across("column", self.columns, self.titles[1], width),
        }

    def cells(self, grid: Sequence[Sequence[Any]]) -> Iterator[tuple[Spec, Any]]:
        """Each cell's place, and its content."""
        for row, line in zip(self.rows, grid, strict=True):
            for column, cell in zip(self.columns, line, strict=True):
                yield {"row": row, "column": column}, cell


def tiles(codes: Sequence[Sequence[int]], axes: Axes, labels: Sequence[str]) -> Spec:
    """A grid of categories, with -1 for a gap. Where labels do not fit, a letter stands for each."""
    longest = 7 * max(map(len, labels))
    width = min(max(44, min(longest + 12, 110)) * len(axes.columns), WIDTH)
    texts = labels if longest <= width / len(axes.columns) - 3 else ascii_lowercase
    keys = labels if texts is labels else [f"{letter}: {label}" for letter, label in zip(texts, labels, strict=False)]
    values = [place | {"category": keys[k], "text": texts[k]} for place, k in axes.cells(codes) if k >= 0]
    color = {"color": keyed("category", keys, "Category", TINTS)}
    return layered(
        values,
        width,
        24 * len(axes.rows),
        layer("rect", axes.place(width) | color, stroke="white", strokeWidth=1.5),
        layer("text", axes.place(width) | {"text": {"field": "text"}}, aria=False),
    )


def gaps(absent: Sequence[Sequence[bool]], axes: Axes) -> Spec:
    """A grid that is dark where a rating is missing."""
    width = min(44 * len(axes.columns), WIDTH)
    values = [place | {"rating": "missing" if gap else "given"} for place, gap in axes.cells(absent)]
    encoding = axes.place(width) | {"color": keyed("rating", ["given", "missing"], "", (PALE, ACCENT))}
    return layered(values, width, 24 * len(axes.rows), layer("rect", encoding, stroke="white", strokeWidth=1.5))


def matrix(amounts: Sequence[Sequence[float]], names: Sequence[str], titles: Sequence[str]) -> Spec:
    """A square table of amounts, shaded by size."""
    largest, axes, width = max(map(max, amounts)) or 1, Axes(names, names, titles), min(WIDTH, 76 * len(names))
    values = [
        cell
        | {"amount": shown(round(amount) if amount >= 100 or amount % 1 == 0 else amount, 1)}
        | {"shade": 0.04 + 0.56 * (amount / largest) ** 0.5}
        for cell, amount in axes.cells(amounts)
    ]
    place = axes.place(width)
    shade = {"opacity": {"field": "shade", "type": "quantitative", "scale": None}}
    return layered(
        values,
        width,
        (36 if len(names) < 7 else 24) * len(names),
        layer("rect", place | shade, color=ACCENT, stroke="white", strokeWidth=2, aria=False),
        layer("text", place | {"text": {"field": "amount"}}, limit=width / len(names) - 2),
    )


def stacked(counts: Sequence[Sequence[int]], rows: Sequence[str], categories: Sequence[str], title: str) -> Spec:
    """A bar for each row, divided among the categories."""
    values = [
        {"row": row, "category": category, "place": place, "ratings": count}
        for row, line in zip(rows, counts, strict=True)
        for place, (category, count) in enumerate(zip(categories, line, strict=True))
        if count
    ]
    encoding = {
        "y": named("row", rows, title),
        "x": {"field": "ratings", "type": "quantitative", "title": "Ratings", "axis": {"tickMinStep": 1}},
        "color": keyed("category", categories, "Category", TINTS),
        "order": {"field": "place", "type": "quantitative"},
    }
    return layered(values, WIDTH - 80, 20 * len(rows), layer("bar", encoding, stroke="white"))


def bars(amounts: Sequence[float], rows: Sequence[str], titles: Sequence[str]) -> Spec:
    """A bar for each row. `titles` name the rows and the amount."""
    values = [{"row": row, "amount": amount} for row, amount in zip(rows, amounts, strict=True)]
    length = {"field": "amount", "type": "quantitative", "title": titles[1], "axis": {"tickMinStep": 1}}
    bar = layer("bar", {"y": named("row", rows, titles[0]), "x": length}, color=ACCENT)
    return layered(values, WIDTH - 80, 20 * len(rows), bar)
