"""Which methods changed in which release. No old code is kept.

A figure that an earlier release stored may differ from today's only where an entry here says so. Any other difference
fails verification, so each entry is as narrow as its change.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coincide.record.figures import Figure

LIMITS = ("low", "high")


@dataclass(frozen=True)
class StoredResult:
    """One estimate in a record, with the plan's `options` for its command.

    For ioa and study, `rows` are the stored rows of its client and behavior, by column. Other commands have none.
    """

    options: Any
    figure: Figure
    rows: Sequence[Mapping[str, str | None]]

    def has(self, column: str) -> bool:
        """Whether any of its rows has a value in this column, as `stop` has for behavior that lasts."""
        return any(row.get(column) is not None for row in self.rows)


@dataclass(frozen=True, kw_only=True)
class MethodChange:
    """One change, from `release` on. `what` tells the record's reader, in whole sentences that name no option.

    It touches those results of `commands` for which `applies` holds, and in them only `figures`: the fields of a
    `Figure`, the names in its `working`, or `LISTED` if the result itself may come or go. `stops` has the kinds of
    refusal with which the command may now stop where it gave a number.
    """

    release: str
    what: str
    commands: tuple[str, ...]
    applies: Callable[[StoredResult], bool]
    figures: tuple[str, ...]
    stops: tuple[str, ...] = ()


def _lasts(result: StoredResult) -> bool:
    return any(row.get("stop") not in (None, row.get("time")) for row in result.rows)


def _never_recorded(result: StoredResult) -> bool:
    """Whether there is no event, and no value that 0.1.0 read as an occurrence."""
    return result.figure.estimate == 100 and not any(
        row.get("time") is not None or re.search(r"(?i)[1-9+xy]|true", row.get("value") or "") for row in result.rows
    )


def _graded_by_default(result: StoredResult) -> bool:
    distance = getattr(result.options, "weights", None) or getattr(result.options, "level", None)
    return result.options.ci == "calibrated" and distance not in (None, "none", "nominal")


_BY_SECONDS = "Time-window agreement compares behavior that lasts second by second. It used to match only the starts."
_IOA_FIGURES = ("estimate", *LIMITS, "n_undefined")
METHOD_CHANGES: list[MethodChange] = [
    MethodChange(
        release="0.2.0",
        what="The default interval for graded and continuous ratings takes the size of an unseen disagreement from "
        "the data. It used to allow for one between any two categories.",
        commands=("ac1", "alpha", "brennan-prediger", "cohen", "fleiss", "percent"),
        applies=_graded_by_default,
        figures=LIMITS,
    ),
    MethodChange(
        release="0.2.0",
        what="The default interval of an absolute-agreement ICC for fixed raters narrows as targets are added. "
        "It used to take those raters for a sample.",
        commands=("icc",),
        applies=lambda result: (
            (result.options.ci, result.options.raters, result.options.agreement) == ("calibrated", "fixed", "absolute")
        ),
        figures=LIMITS,
    ),
    MethodChange(
        release="0.2.0",
        what="With clusters, the bias and the limits of agreement allow each cluster its own bias. "
        "They used to take the units as independent.",
        commands=("ccc",),
        applies=lambda result: result.options.cluster is not None,
        figures=("bias", "sd_differences", "lower_limit", "upper_limit", "n_outside"),
    ),
    MethodChange(
        release="0.2.0",
        what=_BY_SECONDS,
        commands=("ioa",),
        applies=lambda result: result.options.method == "time-window" and _lasts(result),
        figures=("estimate", "n_units"),
    ),
    MethodChange(
        release="0.2.0",
        what=_BY_SECONDS,
        commands=("study",),
        applies=lambda result: result.options.method == "time-window" and _lasts(result),
        figures=_IOA_FIGURES,
    ),
    MethodChange(
        release="0.2.0",
        what="Mean duration-per-occurrence has no result where two episodes that are paired in order never overlap.",
        commands=("ioa", "study"),
        applies=lambda result: result.options.method == "mean-duration" and _lasts(result),
        figures=_IOA_FIGURES,
        stops=("unpaired-episodes",),
    ),
    MethodChange(
        release="0.2.0",
        what="A behavior that no observer ever recorded has no mean. It had 100%.",
        commands=("study",),
        applies=_never_recorded,
        figures=_IOA_FIGURES,
    ),
]
