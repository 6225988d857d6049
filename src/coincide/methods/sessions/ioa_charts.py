"""Both observers' records on one time line, with the places where they differed."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from coincide.arrays import run_starts
from coincide.methods.sessions.events import Log
from coincide.methods.sessions.frames import as_dicts
from coincide.methods.sessions.ioa import IOAResult
from coincide.methods.sessions.states import NO_STATE
from coincide.methods.sessions.times import SECOND
from coincide.report.charts import GRAY, HUES, WIDTH
from coincide.report.document import Chart
from coincide.results import plain

MOST_MARKS = 1000  # for each observer
MOST_ROWS = 150
FIRST, SECOND_OBSERVER, DIFFERED = HUES[0], GRAY, HUES[1]
_DIFFERED = "Differed "  # the space keeps it apart from any observer's name
_CLOCK = "floor(datum.value / 60) + ':' + pad(format(datum.value % 60, '~f'), 2, '0', 'left')"


def chart(result: IOAResult) -> Iterator[Chart]:
    """A time line for a log; for a table, each observer's value in each row."""
    first, second = result.observers
    differed = f"They differed in {len(result.working.differing):,} of {result.n_units:,}"
    if result.counting.method.exclusive:
        description = (
            f"The state that {first} and {second} recorded in each unit. The lowest line marks where they differed."
        )
        yield Chart("timeline", "Time line of the states", description, partial(_states, result))
    elif result.log is not None:
        marks = "" if result.working.unit == "total" else " The lowest line marks where they differed."
        cut = any(len(side.start) > MOST_MARKS for side in result.log.sides)
        more = f" Only the time up to an observer's {MOST_MARKS:,}th event is drawn." if cut else ""
        caption = f"Time line of {result.group}" if result.group else "Time line"
        description = f"What {first} and {second} recorded, from left to right.{marks}{more}"
        yield Chart("timeline", caption, description, partial(_timeline, result, result.log))
    else:
        more = f" The first {MOST_ROWS} are drawn." if result.n_units > MOST_ROWS else ""
        description = f"{differed} {result.working.unit}s, which are shaded.{more}"
        yield Chart(
            "timeline",
            f"Both observers, {result.working.unit} by {result.working.unit}",
            description,
            partial(_rows, result),
        )


def _time_axis(end: float) -> dict[str, Any]:
    axis: dict[str, Any] = {"labelExpr": _CLOCK, "grid": True}
    step = next((step for step in (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600) if end <= 12 * step), 0)
    if step:
        axis["values"] = list(range(0, int(end) + 1, step))
    scale = {"domain": [0, end], "nice": False}
    return {"field": "start", "type": "quantitative", "title": "Time (m:ss)", "scale": scale, "axis": axis}


def _states(result: IOAResult) -> dict[str, Any]:
    columns, lanes = result.working.columns, [*result.observers, _DIFFERED]
    bars, end = [], float(columns["stop"][-1])
    differed = np.where(columns["agreement"] < 1, _DIFFERED, NO_STATE)
    for lane, codes in zip(lanes, (columns["first"], columns["second"], differed), strict=True):
        edges = np.append(run_starts(codes), len(codes))[: MOST_MARKS + 1]
        end = min(end, float(columns["stop"][edges[-1] - 1]))
        bars += [
            {"lane": lane, "state": str(codes[low]), "start": columns["start"][low], "stop": columns["stop"][high - 1]}
            for low, high in pairwise(edges)
            if codes[low] != NO_STATE
        ]
    color: dict[str, Any] = {"field": "state", "type": "nominal", "legend": {"title": None, "orient": "top"}}
    if len({bar["state"] for bar in bars} - {_DIFFERED}) <= len(HUES):
        color["scale"] = {"range": list(HUES)}
    return {
        "width": WIDTH,
        "height": 32 * len(lanes),
        "data": {"values": plain(bars)},
        "encoding": {
            "x": _time_axis(end),
            "x2": {"field": "stop"},
            "y": {"field": "lane", "type": "nominal", "title": None, "scale": {"domain": lanes}},
        },
        "layer": [
            {
                "transform": [{"filter": f"datum.lane {test} '{_DIFFERED}'"}],
                "mark": {"type": "bar", "height": 16, "clip": True, "aria": False},
                "encoding": {"color": paint},
            }
            for test, paint in (("!=", color), ("==", {"value": "#1d2733"}))
        ],
    }


def _timeline(result: IOAResult, log: Log) -> dict[str, Any]:
    drawn = [int(side.start[MOST_MARKS - 1]) for side in log.sides if len(side.start) > MOST_MARKS]
    last = max(int(side.stop.max(initial=SECOND)) for side in log.sides)
    end = (min(drawn) if drawn else int(log.length[0]) or last) / SECOND
    lanes = [*result.observers, _DIFFERED]
    marks = [
        {"lane": lane, "start": start / SECOND, "stop": stop / SECOND}
        for lane, side in zip(lanes, log.sides, strict=False)
        for start, stop in zip(side.start[:MOST_MARKS].tolist(), side.stop[:MOST_MARKS].tolist(), strict=True)
    ]
    if "start" in result.working.columns:
        differences = as_dicts(result.working.columns, result.working.differing[: 2 * MOST_MARKS])
        marks += [{"lane": lanes[2], "start": row["start"], "stop": row["stop"]} for row in differences]
    else:
        lanes.pop()
    marks = [mark | {"stop": min(mark["stop"], end)} for mark in marks if mark["start"] <= end]
    x = _time_axis(end)
    colors = {"domain": lanes, "range": [FIRST, SECOND_OBSERVER, DIFFERED]}
    return {
        "width": WIDTH,
        "height": 32 * len(lanes),
        "data": {"values": marks},
        "encoding": {
            "x": x,
            "y": {"field": "lane", "type": "nominal", "title": None, "scale": {"domain": lanes}},
            "color": {"field": "lane", "type": "nominal", "scale": colors, "legend": None},
        },
        "layer": [
            {
                "transform": [{"filter": "datum.stop > datum.start"}],
                "mark": {"type": "bar", "height": 16, "aria": False},
                "encoding": {"x2": {"field": "stop"}},
            },
            {
                "transform": [{"filter": "datum.stop == datum.start"}],
                "mark": {"type": "tick", "size": 20, "thickness": 2, "opacity": 0.9, "aria": False},
            },
        ],
    }


def _rows(result: IOAResult) -> dict[str, Any]:
    rows = as_dicts(result.working.columns, slice(MOST_ROWS))
    values = [
        {"place": place, "observer": observer, "value": row[side]}
        for observer, side in zip(result.observers, ("first", "second"), strict=True)
        for place, row in enumerate(rows, 1)
    ]
    bands = [{"place": i + 0.5, "end": i + 1.5} for i in result.working.differing.tolist() if i < MOST_ROWS]
    amount, title = result.counting.method.amount, f"{result.working.unit.capitalize()}, in order"
    y: dict[str, Any] = {"field": "value", "type": "quantitative", "title": "Seconds" if amount == "time" else "Count"}
    if amount in ("label", "mark"):
        y |= {"type": "nominal", "title": "Marked" if result.occurrence else None, "sort": "descending"}
    elif amount == "count":
        y["axis"] = {"tickMinStep": 1}
    span = {"domain": [0.5, len(rows) + 0.5], "nice": False, "zero": False}
    x = {"field": "place", "type": "quantitative", "title": title, "scale": span}
    x["axis"] = {"tickMinStep": 1, "grid": False, "format": "d"}

    def by_observer(*choices: str | int) -> dict[str, Any]:
        scale = {"domain": result.observers, "range": choices}
        return {"field": "observer", "type": "nominal", "scale": scale, "legend": {"title": None, "orient": "top"}}

    return {
        "width": WIDTH,
        "height": 160 if y["type"] == "quantitative" else 100,
        "layer": [
            {
                "data": {"values": bands},
                "mark": {"type": "rect", "color": DIFFERED, "opacity": 0.18, "aria": False},
                "encoding": {"x": x, "x2": {"field": "end"}},
            },
            {
                "data": {"values": values},
                "mark": {"type": "point", "opacity": 1, "strokeWidth": 1.5, "aria": False},
                "encoding": {
                    "x": x,
                    "y": y,
                    "color": by_observer(FIRST, SECOND_OBSERVER),
                    "shape": by_observer("circle", "cross"),
                    "size": by_observer(130, 25),
                },
            },
        ],
    }
