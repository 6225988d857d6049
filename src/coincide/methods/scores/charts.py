"""Vega-Lite specifications for numeric scores."""

from collections.abc import Sequence

from coincide.report.charts import ACCENT, GRAY, WIDTH, Spec, layer, layered, numeric
from coincide.results import Interval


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
