"""Agreement across observations with phase lines, and each observer's checks over time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from coincide.behavior.study import Study
from coincide.messages import mention
from coincide.report.charts import GRAY, WIDTH
from coincide.report.document import Block, Chart, Paragraph
from coincide.report.ioa_charts import DIFFERED, FIRST
from coincide.report.ioa_wording import Voice

MOST_SERIES, MOST_WITH_FULL = 12, 200
MOST_PHASE_LINES = 10  # past this the phases alternate, and each gets its own symbol
MOST_OBSERVERS = 24


def phases(study: Study) -> Iterator[Block]:
    """A chart for each client and behavior that has a result."""
    series = study.observations.filter(pl.count("estimate").over("client", "behavior") > 0)
    parts = series.partition_by("client", "behavior")
    most = MOST_WITH_FULL if study.options.full else MOST_SERIES
    for part in parts[:most]:
        caption = ", ".join(filter(None, [part["client"][0], part["behavior"][0]])) or "All observations"
        description = (
            f"Each point is one of the {part['estimate'].count():,} observations with a result. "
            "A gray tick on the axis is an observation without one."
        )
        yield Chart("phases", caption, description, partial(_phases, study, part))
    if len(parts) > most:
        more = "choose a behavior with " + mention("behavior") if study.options.full else "add " + mention("full", True)
        yield Paragraph(f"Of {len(parts):,} charts, the first {most} are drawn. For others, " + more + ".", "quiet")


def observers(study: Study) -> Iterator[Block]:
    """A small panel for each observer who has a trend, those to review first."""
    drawn = [trend for trend in study.observers if trend.start is not None]
    if drawn:
        more = f" The first {MOST_OBSERVERS} of {len(drawn):,} observers are drawn." * (len(drawn) > MOST_OBSERVERS)
        description = f"Each point is one check, averaged over its behaviors, and the line is the trend.{more}"
        yield Chart("observers", "Each observer's checks over time", description, partial(_observers, study))


def _agreement(study: Study, values: pl.Series) -> dict[str, Any]:
    domain = [0, 100] if study.percentage else [-1 if (values < 0).any() else 0, 1]
    title = ("Agreement" if study.percentage else "Kappa") + Voice(study).unit
    return {
        "field": "estimate",
        "type": "quantitative",
        "title": title,
        "scale": {"domain": domain},
        "axis": {"tickCount": 5},
    }


def _phases(study: Study, part: pl.DataFrame) -> dict[str, Any]:
    rows = part.select("phase", "estimate", run=pl.col("phase").rle_id()).with_row_index("place", 1)
    runs = rows.group_by("run", maintain_order=True).agg(
        pl.first("phase"), place=pl.mean("place"), edge=pl.min("place") - 0.5, room=pl.len() * WIDTH / len(rows)
    )
    span = {"domain": [0.5, len(rows) + 0.5], "nice": False, "zero": False}
    axis = {"tickMinStep": 1, "grid": False, "format": "d"}
    x = {"field": "place", "type": "quantitative", "title": "Observation, in order", "scale": span, "axis": axis}
    line: dict[str, Any] = {"x": x, "y": _agreement(study, rows["estimate"])}
    layers: list[dict[str, Any]] = [
        {
            "data": {"values": rows.filter(pl.col("estimate").is_null()).select("place").to_dicts()},
            "mark": {"type": "tick", "color": GRAY, "size": 8, "orient": "vertical", "aria": False},
            "encoding": {"x": x, "y": {"value": 146}},
        }
    ]
    if len(runs) > MOST_PHASE_LINES:
        line |= {channel: {"field": "phase", "type": "nominal", "title": None} for channel in ("color", "shape")}
    else:
        line |= {"detail": {"field": "run"}, "color": {"value": FIRST}}
        layers += [
            {
                "data": {"values": runs[1:].select(place="edge").to_dicts()},
                "mark": {"type": "rule", "color": GRAY, "strokeDash": [4, 3], "aria": False},
                "encoding": {"x": x},
            },
            {
                "data": {"values": runs.drop_nulls("phase").to_dicts()},
                "mark": {"type": "text", "fontSize": 12, "dy": -14, "limit": {"expr": "datum.room"}},
                "encoding": {"x": x, "y": {"value": 0}, "text": {"field": "phase"}},
            },
        ]
    mark = {"type": "line", "point": {"size": 45, "filled": True}, "strokeWidth": 1.5}
    layers.append({"data": {"values": rows.drop_nulls("estimate").to_dicts()}, "mark": mark, "encoding": line})
    return {"width": WIDTH, "height": 150, "layer": layers}


def _observers(study: Study) -> dict[str, Any]:
    trends = [trend for trend in study.observers if trend.start is not None][:MOST_OBSERVERS]
    dated, values = study.checks["time"].dtype == pl.Date, []
    names = [trend.observer + " (review)" * trend.review for trend in trends]
    for trend, name in zip(trends, names, strict=True):
        own = study.checks.filter(observer=trend.observer).sort("time")
        times = own["time"].cast(pl.String if dated else pl.Int64).to_list()
        points = [*zip(times, own["estimate"], strict=True), (times[0], trend.start), (times[-1], trend.end)]
        values += [
            {"observer": name, "review": trend.review, "time": time, "estimate": estimate, "fitted": i >= len(times)}
            for i, (time, estimate) in enumerate(points)
        ]
    x: dict[str, Any] = {"field": "time", "type": "quantitative", "title": "Observation", "axis": {"grid": False}}
    if dated:
        axis = {"grid": False, "tickCount": 3, "format": "%b %-d"}
        x |= {"type": "temporal", "title": None, "scale": {"type": "utc"}, "axis": axis}
    color = {"condition": {"test": "datum.review", "value": DIFFERED}, "value": FIRST}
    header = {"labelFontSize": 12, "labelPadding": 6}
    return {
        "data": {"values": values},
        "facet": {"field": "observer", "type": "nominal", "title": None, "sort": names, "header": header},
        "columns": 4,
        "spec": {
            "width": WIDTH // min(len(trends), 4) - 20,
            "height": 110,
            "encoding": {"x": x, "y": _agreement(study, study.checks["estimate"]), "color": color},
            "layer": [
                {"transform": [{"filter": "!datum.fitted"}], "mark": {"type": "circle", "size": 28, "aria": False}},
                {"transform": [{"filter": "datum.fitted"}], "mark": {"type": "line", "strokeWidth": 1.5}},
            ],
        },
    }
