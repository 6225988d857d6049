"""Vega-Lite specifications. Users' text goes only into data and scale domains, never into a field or expression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from coincide.report.document import Chart, shown
from coincide.results import Interval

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
    description += " Hollow dots are hypothetical." * any(each.hypothetical for each in drawn)
    description += " A line that runs to the left edge has no lower limit." * unbounded
    description += " A row with no dot is undefined." * (len(drawn) < len(every))
    return Chart("estimate", caption, description, spec)


def tiles(
    cells: Sequence[Sequence[str | None]],
    rows: Sequence[str],
    columns: Sequence[str],
    color: Spec,
    titles: Sequence[str],
) -> Spec:
    """A grid of labels, colored by label. `titles` name the rows and the columns, and None is a gap."""
    values = [
        {"row": row, "column": column, "value": cell}
        for row, line in zip(rows, cells, strict=True)
        for column, cell in zip(columns, line, strict=True)
        if cell is not None
    ]
    longest = max(len(name) for name in color["scale"]["domain"])
    width = min(max(44, min(7 * longest + 12, 110)) * len(columns), WIDTH + 40)
    place = {"y": named("row", rows, titles[0]), "x": across("column", columns, titles[1], width)}
    layers = [layer("rect", place | {"color": color}, stroke="white", strokeWidth=1.5)]
    if (room := width / len(columns) - 3) >= 7 * min(longest, 4):
        layers.append(layer("text", place | {"text": {"field": "value"}}, limit=room, aria=False))
    return layered(values, width, 24 * len(rows), *layers)


def matrix(amounts: Sequence[Sequence[float]], names: Sequence[str], titles: Sequence[str]) -> Spec:
    """A square table of amounts, shaded by size."""
    largest = max(map(max, amounts)) or 1
    values = [
        {
            "row": row,
            "column": column,
            "amount": shown(round(amount) if amount >= 100 or amount % 1 == 0 else amount, 1),
            "shade": 0.04 + 0.56 * (amount / largest) ** 0.5,
        }
        for row, line in zip(names, amounts, strict=True)
        for column, amount in zip(names, line, strict=True)
    ]
    width = min(WIDTH, 76 * len(names))
    place = {"y": named("row", names, titles[0]), "x": across("column", names, titles[1], width)}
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


def profiles(
    scores: Sequence[Sequence[float | None]], units: Sequence[str], observers: Sequence[str], titles: Sequence[str]
) -> Spec:
    """Each unit's scores, with a line per observer if they can be told apart. `titles` name the two."""
    values = [
        {"unit": unit, "observer": observers[place] if observers else "", "score": score}
        for unit, line in zip(units, scores, strict=True)
        for place, score in enumerate(line)
        if score is not None
    ]
    place = {"x": across("unit", units, titles[0], WIDTH), "y": numeric("score", "Score")}
    if not 0 < len(observers) <= len(HUES):
        return layered(values, WIDTH, 210, layer("point", place, color=ACCENT, filled=True, opacity=0.55))
    color, shape = (keyed("observer", observers, titles[1], marks) for marks in (HUES, SHAPES))
    order = {name: index for index, name in enumerate(units)}
    values = [row | {"place": order[str(row["unit"])]} for row in values]
    along = {"order": {"field": "place", "type": "quantitative"}}
    lines = layer("line", place | along | {"color": color}, strokeWidth=1, opacity=0.5, aria=False)
    points = layer("point", place | {"color": color, "shape": shape}, filled=True, size=55, opacity=0.85)
    return layered(values, WIDTH, 210, lines, points)


def scatter(pairs: Sequence[Sequence[float]], titles: Sequence[str]) -> Spec:
    """Two observers' scores against the line of equality."""
    ends = [min(map(min, pairs)), max(map(max, pairs))]
    place = {axis: numeric(axis, title, domain=ends) for axis, title in zip("xy", titles, strict=True)}
    line = layer("line", place, [{"x": end, "y": end} for end in ends], color=GRAY, strokeWidth=1, aria=False)
    dots = layer("point", place, color=ACCENT, filled=True, size=45, opacity=0.7, aria=False)
    return layered([{"x": x, "y": y} for x, y in pairs], 240, 240, line, dots)


def bland_altman(points: Sequence[Sequence[float]], levels: Sequence[tuple[str, float, Interval]]) -> Spec:
    """Each unit's mean and difference, with a line for each level and, beside it, a bar for its interval."""
    up = numeric("difference", "Difference")
    lines = [{"name": name, "difference": value} for name, value, _ in levels]
    bar = {"y": up, "y2": {"field": "to"}}
    intervals = [
        layer("rule", bar, [{"difference": ci.low, "to": ci.high}], x=WIDTH + 6 + 7 * (place % 2), color=GRAY, size=2)
        for place, (*_, ci) in enumerate(levels)
        if None not in (ci.low, ci.high)
    ]
    label = {"y": up, "x": {"value": WIDTH + 22}, "text": {"field": "name"}}
    dots = {"x": numeric("mean", "Mean of the two scores"), "y": up}
    return layered(
        [{"mean": mean, "difference": difference} for mean, difference in points],
        WIDTH,
        260,
        *intervals,
        layer("rule", {"y": up}, lines, color=GRAY, strokeDash=[5, 3]),
        layer("text", label, lines if len({value for _, value, _ in levels}) > 1 else [], align="left", aria=False),
        layer("point", dots, color=ACCENT, filled=True, size=45, opacity=0.7, aria=False),
    )
