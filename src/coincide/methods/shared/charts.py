"""The charts that suit both categories and scores: ratings unit by unit, and the pattern of gaps."""

from collections.abc import Sequence
from functools import partial

from coincide.report.charts import ACCENT, HUES, SHAPES, WIDTH, Axes, Spec, across, gaps, keyed, layer, layered, numeric
from coincide.report.document import Chart
from coincide.report.extent import distinct

MOST_UNITS, MOST_OBSERVERS = 50, 16


def profiles(
    scores: Sequence[Sequence[float | None]], units: Sequence[str], observers: Sequence[str], titles: Sequence[str]
) -> Spec:
    """Each unit's scores, with a line per observer, broken at gaps, if they are few. `titles` name the two."""
    values = [
        {"unit": unit, "place": place, "observer": observers[k] if observers else "", "score": score}
        for place, (unit, line) in enumerate(zip(units, scores, strict=True))
        for k, score in enumerate(line)
    ]
    place = {"x": across("unit", units, titles[0], WIDTH), "y": numeric("score", "Score")}
    if not 0 < len(observers) <= len(HUES):
        return layered(values, WIDTH, 210, layer("point", place, color=ACCENT, filled=True, opacity=0.55))
    color, shape = (keyed("observer", observers, titles[1], marks) for marks in (HUES, SHAPES))
    along = {"order": {"field": "place", "type": "quantitative"}}
    lines = layer("line", place | along | {"color": color}, strokeWidth=1, opacity=0.5, aria=False)
    points = layer("point", place | {"color": color, "shape": shape}, filled=True, size=55, opacity=0.85)
    return layered(values, WIDTH, 210, lines, points)


def gap_pattern(
    absent: list[list[bool]], observers: list[str], units: list[str], total: int, titles: tuple[str, str]
) -> Chart:
    """`absent` is observers × units, for the first of `total` units with a gap."""
    spec = partial(gaps, absent, Axes(observers, distinct(units), titles))
    nouns = f"{titles[1].lower()}s"
    which = f"the first {len(units)} of {total:,} {nouns}" if len(units) < total else f"the {nouns}"
    return Chart("missingness", "Pattern of gaps", f"Dark cells are missing. Only {which} with a gap are shown.", spec)
