"""Both observers' records on one time line, with the places where they differed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from coincide.behavior.events import Log
from coincide.behavior.ioa import IOAResult
from coincide.behavior.times import SECOND
from coincide.report.charts import GRAY, HUES, WIDTH
from coincide.report.document import Chart

MOST_MARKS = 1000  # for each observer
MOST_ROWS = 150
FIRST, SECOND_OBSERVER, DIFFERED = HUES[0], GRAY, HUES[1]
_CLOCK = "floor(datum.value / 60) + ':' + pad(format(datum.value % 60, '~f'), 2, '0', 'left')"


def chart(result: IOAResult) -> Iterator[Chart]:
    """A time line for a log; for a table, each observer's value in each row."""
    first, second = result.observers
    differed = f"They differed in {len(result.working.differences):,} of {result.n_units:,}"
    if result.log is not None:
        marks = "" if result.working.unit == "total" else " The lowest line marks where they differed."
        cut = any(len(side.start) > MOST_MARKS for side in result.log.sides)
        more = f" Only the time up to an observer's {MOST_MARKS:,}th event is drawn." * cut
        caption = f"Time line of {result.group}" if result.group else "Time line"
        description = f"What {first} and {second} recorded, from left to right.{marks}{more}"
        yield Chart("timeline", caption, description, partial(_timeline, result, result.log))
    else:
        more = f" The first {MOST_ROWS} are drawn." * (result.n_units > MOST_ROWS)
        description = f"{differed} {result.working.unit}s, which are shaded.{more}"
        yield Chart(
            "timeline",
            f"Both observers, {result.working.unit} by {result.working.unit}",
            description,
            partial(_rows, result),
        )


def _timeline(result: IOAResult, log: Log) -> dict[str, Any]:
    drawn = [int(side.start[MOST_MARKS - 1]) for side in log.sides if len(side.start) > MOST_MARKS]
    last = max(int(side.stop.max(initial=SECOND)) for side in log.sides)
    end = (min(drawn) if drawn else int(log.length[0]) or last) / SECOND
    lanes = [*result.observers, "Differed "]  # the space keeps it apart from any observer's name
    marks = [
        {"lane": lane, "start": start / SECOND, "stop": stop / SECOND}
        for lane, side in zip(lanes, log.sides, strict=False)
        for start, stop in zip(side.start[:MOST_MARKS].tolist(), side.stop[:MOST_MARKS].tolist(), strict=True)
    ]
    differences = result.working.differences
    if "start" in differences.columns:
        marks += differences.head(2 * MOST_MARKS).select("start", "stop", lane=pl.lit(lanes[2])).to_dicts()
    else:
        lanes.pop()
    marks = [mark | {"stop": min(mark["stop"], end)} for mark in marks if mark["start"] <= end]
    axis: dict[str, Any] = {"labelExpr": _CLOCK, "grid": True}
    step = next((step for step in (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600) if end <= 12 * step), 0)
    if step:
        axis["values"] = list(range(0, int(end) + 1, step))
    scale = {"domain": [0, end], "nice": False}
    x = {"field": "start", "type": "quantitative", "title": "Time (m:ss)", "scale": scale, "axis": axis}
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
    rows = result.working.rows.head(MOST_ROWS).with_row_index("place", 1)
    values = [
        {"place": place, "observer": observer, "value": value}
        for observer, side in zip(result.observers, ("first", "second"), strict=True)
        for place, value in rows.select("place", side).rows()
    ]
    bands = [{"place": place - 0.5, "end": place + 0.5} for place in rows.filter(pl.col("agreement") < 1)["place"]]
    kind, title = rows["first"].dtype, f"{result.working.unit.capitalize()}, in order"
    y: dict[str, Any] = {"field": "value", "type": "quantitative", "title": "Seconds" if kind.is_float() else "Count"}
    if kind == pl.String or result.occurrence:
        y |= {"type": "nominal", "title": "Marked" if result.occurrence else None, "sort": "descending"}
    elif kind.is_integer():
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
