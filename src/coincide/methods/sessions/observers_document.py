"""A study's observers over time: who is worth a review, who shows no fall, and who could not be tested."""

from collections.abc import Iterator

from coincide.messages import counted
from coincide.methods.sessions.drift import LEAST_CHECKS, Trend
from coincide.methods.sessions.study import Study
from coincide.methods.sessions.wording import Voice, in_prose
from coincide.report.document import Block, Cell, Paragraph, Table
from coincide.report.extent import Extent


def over_time(study: Study, voice: Voice, extent: Extent) -> Iterator[Block]:
    """Every observer is named under one finding, so that silence never passes for good news."""
    if not study.n_checked:
        return
    flagged = [trend for trend in study.observers if trend.review]
    yield from (Paragraph(_prompt(trend, voice), "notice") for trend in flagged[: extent.rows])
    possible, steady = (
        [trend.observer for trend in study.observers if trend.finding == finding]
        for finding in ("possible fall", "no clear fall")
    )
    apart = f", leaving aside the checks with {in_prose([trend.observer for trend in flagged], 5)}" if flagged else ""
    if possible:
        yield Paragraph(
            f"Possible fall{apart}: {in_prose(possible)}. The trend goes down, but the checks are too few or too "
            "uneven to rule out chance. More checks would tell."
        )
    if steady:
        yield Paragraph(
            f"No clear fall{apart}: {in_prose(steady)}. A small fall, or one over few checks, can go unnoticed."
        )
    if study.untested:
        checks = {trend.observer: trend.n_checks for trend in study.observers}
        names = [f"{name} ({counted(checks.get(name, 0), 'check')})" for name in study.untested]
        yield Paragraph(
            f"Not tested for a fall: {in_prose(names)}. That takes {LEAST_CHECKS} checks, at three or more "
            f"times{apart}. A check is a session with a second observer, in which either recorded a behavior."
        )
    if study.observers:
        yield _table(study, voice, extent, len(flagged))


def _prompt(trend: Trend, voice: Voice) -> str:
    partner = f" All were with {trend.shared_with[0]}, so the change may lie with either." if trend.shared_with else ""
    return (
        f"Worth a review: agreement in {trend.observer}'s {trend.n_checks} checks fell from about "
        f"{voice.value(trend.start)} to {voice.value(trend.end)}.{partner} Going over the definitions and a session "
        "together may show why. This says nothing about anyone's competence."
    )


def _table(study: Study, voice: Voice, extent: Extent, n_flagged: int) -> Table:
    kept = study.observers[: 2 * extent.rows]
    columns: dict[str, list[Cell]] = {
        "Observer": [each.observer for each in kept],
        "Checks": [each.n_checks for each in kept],
        "Mean" + voice.unit: [each.mean for each in kept],
        "Trend from": [each.start for each in kept],
        "Trend to": [each.end for each in kept],
        "Missed (%)": [each.missed for each in kept],
        "Extra (%)": [each.extra for each in kept],
    }
    columns = {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}
    note = "Missed is what only the partner recorded, and extra what only this observer did, of all that either did."
    return Table(
        "Each observer's agreement with their partners",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        marked=frozenset(range(n_flagged)),
        note=extent.cut(len(kept), len(study.observers), "observers") or (note if "Missed (%)" in columns else ""),
    )
