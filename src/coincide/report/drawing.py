"""Charts drawn: as SVG for a report, and as Altair objects for Python."""

from typing import Any

from coincide.messages import Refusal, listed, printable, quoted
from coincide.report.document import Chart, Document

_INK, _MUTED, _LINE = "#1d2733", "#55616e", "#d5dbe1"
_TEXT = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": _INK, "titleColor": _MUTED, "titleFontWeight": 400}
CONFIG = {
    "font": "Helvetica, Arial, sans-serif",
    "padding": {"left": 26, "right": 12, "top": 5, "bottom": 5},  # room for labels, if the reader has only a wider font
    "view": {"stroke": None},
    "axis": {**_TEXT, "domainColor": _LINE, "tickColor": _LINE, "gridColor": "#eceff2", "titlePadding": 8},
    "legend": _TEXT,
}


def svg(chart: Chart) -> str:
    """With no address allowed, the converter can fetch nothing."""
    import vl_convert

    return vl_convert.vegalite_to_svg(_spec(chart), config=CONFIG, allowed_base_urls=[])


def altair_chart(document: Document, name: str | None) -> Any:
    """The document's charts one under another, or the one named."""
    import altair

    charts = [block for section in document.sections for block in section.blocks if isinstance(block, Chart)]
    chosen = [chart for chart in charts if name in (None, chart.name)]
    if not charts:
        raise Refusal("This result has no chart.")
    if not chosen:
        names = list(dict.fromkeys(chart.name for chart in charts))
        raise Refusal(f"There is no chart called {quoted(name)}. This result has {listed(names)}.")
    specs = [_spec(chart) | {"title": printable(chart.caption)} for chart in chosen]
    apart = {"scale": dict.fromkeys(["color", "shape", "size"], "independent")}
    whole = specs[0] if len(specs) == 1 else {"vconcat": specs, "resolve": apart}
    return altair.Chart.from_dict(whole | {"config": CONFIG})


def _spec(chart: Chart) -> dict[str, Any]:
    spec: dict[str, Any] = _printable(chart.spec())
    return spec


def _printable(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _printable(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_printable(value) for value in part]
    return printable(part) if isinstance(part, str) else part
