"""One result per group of scores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from coincide.arrays import Floats, sum_by
from coincide.data.scores import Scores
from coincide.messages import Refusal
from coincide.options.scores import ScoreOptions
from coincide.results import Interval, Result, Results, UndefinedResult

R = TypeVar("R", bound=Result[Any])


@dataclass(frozen=True)
class Grouped(Generic[R]):
    """`compute` gives the result for one group's scores and name.

    `at_once`, if any, gives the estimate, standard error and limits of all groups under the options that it is
    given, with NaN where one is undefined.
    """

    command: str
    coefficient: str
    scores: Scores
    options: ScoreOptions
    compute: Callable[[Scores, str], R]
    at_once: Callable[[Any], tuple[Floats, Floats, Floats, Floats]] | None = None

    def results(self) -> Results[R]:
        """The groups' results, each computed when first read."""
        groups = self.scores.groups
        assert groups is not None
        return Results(groups.column, groups.names, self._one, self.options, self._summary if self.at_once else None)

    def _one(self, index: int) -> R | UndefinedResult:
        assert self.scores.groups is not None
        part, name = self.scores.group(index), self.scores.groups.names[index]
        try:
            return self.compute(part, name)
        except Refusal as stop:
            return undefined(self.command, self.coefficient, part, self.options, stop, group=name)

    def _summary(self) -> Mapping[str, Any]:
        assert self.scores.groups is not None
        assert self.at_once is not None
        codes = self.scores.groups.codes
        estimate, se, low, high = self.at_once(self.options)
        textbook = (np.full_like(estimate, np.nan),) * 2
        if self.options.ci == "calibrated":
            textbook = self.at_once(replace(self.options, ci="classic"))[2:]
        se, low, high, textbook_low, textbook_high = (
            np.where(np.isfinite(each) & ~np.isnan(estimate), each, np.nan) for each in (se, low, high, *textbook)
        )
        reasons: list[str | None] = [None] * len(estimate)
        for index in np.isnan(estimate).nonzero()[0].tolist():
            reasons[index] = self._one(index).undefined
        return {
            "estimate": estimate,
            "se": se,
            "ci_low": low,
            "ci_high": high,
            "n_units": np.bincount(codes),
            "n_ratings": sum_by(codes, self.scores.per_unit, len(estimate)).astype(np.int64),
            "undefined": reasons,
            "textbook_low": textbook_low,
            "textbook_high": textbook_high,
        }


def group_origins(scores: Scores) -> Floats:
    """Observers × groups: the scores of each group's first unit, from which its other scores are measured."""
    assert scores.groups is not None
    return scores.packed[np.unique(scores.groups.codes, return_index=True)[1]].T


def undefined(
    command: str,
    coefficient: str,
    scores: Scores,
    options: ScoreOptions,
    stop: Refusal,
    *,
    group: str | None = None,
    label: str | None = None,
) -> UndefinedResult:
    """A stop, as the result of one group or hypothetical view."""
    return UndefinedResult(
        command=command,
        coefficient=coefficient,
        undefined=stop.message,
        label=label,
        group=group,
        ci=Interval(None, None, options.confidence, "none"),
        n_units=len(scores.units),
        n_observers=None if scores.observers is None else len(scores.observers),
        n_ratings=scores.n_ratings,
        notes=list(scores.notes),
        data=scores,
        options=options,
    )
