"""Agreement across observations with phase lines, and each observer's checks over time."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints, run_starts
from coincide.messages import Note
from coincide.methods.sessions.ioa_charts import DIFFERED, FIRST
from coincide.methods.sessions.study import Study
from coincide.report.charts import GRAY, WIDTH
from coincide.report.document import Block, Chart, Paragraph
from coincide.report.extent import IN_FULL
from coincide.results import plain

MOST_SERIES, MOST_WITH_FULL = 12, 200
MOST_PHASE_LINES = 10  # past this the phases alternate, and each gets its own symbol
MOST_OBSERVERS = 24


def phases(study: Study) -> Iterator[Block]:
    """A chart for each client and behavior that has a result."""
    roster, scored = study.results.roster, ~np.isnan(study.results.estimate)
    series = roster.series
    drawn, most = np.unique(series[scored]), MOST_WITH_FULL if study.options.full else MOST_SERIES
    for number in drawn[:most]:
        cells = np.flatnonzero(series == number)
        caption = ", ".join(filter(None, [roster.client.at(cells[0]), roster.behavior.at(cells[0])])) or "All sessions"
        description = (
            f"Each point is one of the {scored[cells].sum():,} sessions with a result. "
            "A gray tick on the axis is a session without one."
        )
        yield Chart("phases", caption, description, partial(_phases, study, cells))
    if len(drawn) > most:
        text = f"Of {len(drawn):,} charts, the first {most} are drawn."
        yield Paragraph(Note(text, "cut", remedies=[] if study.options.full else [IN_FULL]), "quiet")


def observers(study: Study) -> Iterator[Block]:
    """A small panel for each observer who has a trend, those to review first."""
    drawn = [trend for trend in study.observers if trend.start is not None]
    if drawn:
        more = f" The first {MOST_OBSERVERS} of {len(drawn):,} observers are drawn."
        description = (
            "Each point is one check, averaged over the behaviors that were recorded, and the line is the trend."
        )
        description += more if len(drawn) > MOST_OBSERVERS else ""
        yield Chart("observers", "Each observer's checks over time", description, partial(_observers, study))


def _agreement(study: Study, values: Floats) -> dict[str, Any]:
    domain = [0, 100] if study.percentage else [-1 if (values < 0).any() else 0, 1]
    title = "Agreement (%)" if study.percentage else "Kappa"
    return {
        "field": "estimate",
        "type": "quantitative",
        "title": title,
        "scale": {"domain": domain},
        "axis": {"tickCount": 5},
    }


def _phases(study: Study, cells: Ints) -> dict[str, Any]:
    phases, estimates = study.results.roster.phase[cells], study.results.estimate[cells]
    starts = run_starts(phases.codes).tolist()
    spans = list(pairwise([*starts, len(cells)]))
    runs = [
        {"phase": phases.at(low), "place": (low + high + 1) / 2, "room": (high - low) * WIDTH / len(cells)}
        for low, high in spans
    ]
    rows = [
        {"place": i + 1, "phase": phases.at(i), "estimate": plain(estimates[i]), "run": run}
        for run, (low, high) in enumerate(spans)
        for i in range(low, high)
    ]
    span = {"domain": [0.5, len(rows) + 0.5], "nice": False, "zero": False}
    axis = {"tickMinStep": 1, "grid": False, "format": "d"}
    x = {"field": "place", "type": "quantitative", "title": "Session, in order", "scale": span, "axis": axis}
    line: dict[str, Any] = {"x": x, "y": _agreement(study, estimates)}
    layers: list[dict[str, Any]] = [
        {
            "data": {"values": [{"place": row["place"]} for row in rows if row["estimate"] is None]},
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
                "data": {"values": [{"place": low + 0.5} for low in starts[1:]]},
                "mark": {"type": "rule", "color": GRAY, "strokeDash": [4, 3], "aria": False},
                "encoding": {"x": x},
            },
            {
                "data": {"values": [run for run in runs if run["phase"]]},
                "mark": {"type": "text", "fontSize": 12, "dy": -14, "limit": {"expr": "datum.room"}},
                "encoding": {"x": x, "y": {"value": 0}, "text": {"field": "phase"}},
            },
        ]
    mark = {"type": "line", "point": {"size": 45, "filled": True}, "strokeWidth": 1.5}
    scored = [row for row in rows if row["estimate"] is not None]
    layers.append({"data": {"values": scored}, "mark": mark, "encoding": line})
    return {"width": WIDTH, "height": 150, "layer": layers}


def _observers(study: Study) -> dict[str, Any]:
    trends = [trend for trend in study.observers if trend.start is not None][:MOST_OBSERVERS]
    checks, dated, values = study.checks, study.checks.dated, []
    names = [f"{trend.observer} (review)" if trend.review else trend.observer for trend in trends]
    for trend, name in zip(trends, names, strict=True):
        own = checks.where(checks.observer == study.results.roster.first.names.index(trend.observer))
        order = np.argsort(own.time, kind="stable")
        times = (own.time.astype("datetime64[D]").astype(str) if dated else own.time)[order].tolist()
        points = [
            *zip(times, own.estimate[order].tolist(), strict=True),
            (times[0], trend.start),
            (times[-1], trend.end),
        ]
        values += [
            {"observer": name, "review": trend.review, "time": time, "estimate": estimate, "fitted": i >= len(times)}
            for i, (time, estimate) in enumerate(points)
        ]
    x: dict[str, Any] = {"field": "time", "type": "quantitative", "title": "Session", "axis": {"grid": False}}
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
            "encoding": {"x": x, "y": _agreement(study, checks.estimate), "color": color},
            "layer": [
                {"transform": [{"filter": "!datum.fitted"}], "mark": {"type": "circle", "size": 28, "aria": False}},
                {"transform": [{"filter": "datum.fitted"}], "mark": {"type": "line", "strokeWidth": 1.5}},
            ],
        },
    }
