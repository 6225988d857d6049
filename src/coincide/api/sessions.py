"""The behavior analyst's commands."""

from typing import TYPE_CHECKING, Any, cast

from coincide.api.commands import COMMANDS, command
from coincide.arrays import Ints
from coincide.data.dataset import Source
from coincide.options.sessions import IOAOptions, StudyOptions
from coincide.results import Result

if TYPE_CHECKING:
    from coincide.methods.sessions.ioa import IOAResult, IOAResults
    from coincide.methods.sessions.study import Study


@command(
    IOAOptions,
    shell=[
        "coincide ioa intervals.csv --method scored-interval",
        "coincide ioa log.csv --method mean-count --bin 10 --duration 5:00",
        "coincide ioa primary.json reliability.json --method time-window --window 2",
    ],
)
def ioa(source: Source, options: IOAOptions) -> "IOAResult | IOAResults":
    """Percent agreement between two observers of one session, by the classic methods.

    Give a table with a row per interval or trial and a column per observer; a log with the columns
    observer, behavior, time and perhaps stop; or each observer's own sheet, log or export from BORIS,
    cometrics, DataTracker, Datavyu, ELAN or Observer XT. Each behavior gets its own result, with the places
    where the observers differed.

    Examples:
        >>> import coincide
        >>> intervals = {"Ann": [1, 0, 1, 1, 0, 0, 1, 0], "Ben": [1, 0, 0, 1, 0, 0, 1, 0]}
        >>> float(coincide.ioa(intervals, method="scored-interval"))
        75.0
    """
    from coincide.methods.sessions.ioa import compute_ioa

    def coefficient(codes: Ints, size: int) -> Result[Any]:
        given = {"categories": tuple(range(size)), "layout": "units", "ci": "none", "full": options.full}
        return cast(Result[Any], COMMANDS[str(options.method)].run(codes, given))

    return compute_ioa(source, options, coefficient)


@command(
    StudyOptions,
    shell=[
        "coincide study study.csv --method mean-count --bin 10 --checklist",
        "coincide study study.csv --method total-count --method tantrum=total-duration",
        "coincide study sessions/ --method time-window --window 2 --report agreement.html",
    ],
)
def study(source: Source, options: StudyOptions) -> "Study":
    """Mean and range of agreement over many sessions, by client, behavior, phase and observer.

    Give a folder of data sheets, logs or exports, a workbook with a tab per session, or one table, such as a
    row per session with two totals. It shows how the files were paired and how many sessions had a second
    observer, and points out any observer whose agreement is falling.

    Examples:
        >>> import coincide
        >>> sessions = {
        ...     "client": ["C1"] * 8,
        ...     "behavior": ["calling out"] * 8,
        ...     "phase": ["baseline"] * 8,
        ...     "observation": [1, 1, 1, 1, 2, 2, 2, 2],
        ...     "observer": ["Ann", "Ann", "Ben", "Ben"] * 2,
        ...     "interval": [1, 2] * 4,
        ...     "value": [1, 0, 1, 0, 1, 1, 1, 0],
        ... }
        >>> group = coincide.study(sessions, method="interval-by-interval").groups[0]
        >>> group.mean, group.min, group.max
        (75.0, 50.0, 100.0)
    """
    from coincide.methods.sessions.study import compute_study

    return compute_study(source, options)
