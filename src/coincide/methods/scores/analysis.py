"""What the intraclass correlation and concordance each supply to the runner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np

from coincide.arrays import Floats
from coincide.data.scores import Scores
from coincide.messages import Refusal
from coincide.options.scores import ScoreOptions
from coincide.results import Interval, Result, UndefinedResult

S = TypeVar("S", bound=ScoreOptions)

# From options to every group's estimate, standard error and two limits, with NaN where one is undefined.
AllGroups: TypeAlias = Callable[[S], tuple[Floats, Floats, Floats, Floats]]


@dataclass(frozen=True)
class ScoreAnalysis(ABC, Generic[S]):
    """One question put to one set of scores."""

    command: ClassVar[str]

    data: Scores
    options: S
    group: str | None = None

    @property
    @abstractmethod
    def coefficient(self) -> str:
        """The coefficient's name."""

    @abstractmethod
    def check(self) -> None:
        """Refuse a design or an option that does not fit the scores."""

    @abstractmethod
    def result(self) -> Result[Any]:
        """The coefficient and its declared views."""

    @abstractmethod
    def all_groups(self) -> AllGroups[S] | None:
        """The way to every group's figures in one pass, where the scores and options allow one."""

    def with_data(self, data: Scores) -> "ScoreAnalysis[S]":
        """The same question, put to the same scores under other names."""
        return replace(self, data=data)

    def undefined(self, why: Refusal, label: str | None = None) -> UndefinedResult:
        """What stands in place of a result, or of the view with this `label`, that has no value."""
        scores = self.data
        return UndefinedResult(
            command=self.command,
            coefficient=self.coefficient,
            undefined=why.message,
            label=label,
            group=self.group,
            ci=Interval(None, None, self.options.confidence, "none"),
            n_units=len(scores.units),
            n_observers=None if scores.observers is None else len(scores.observers),
            n_ratings=scores.n_ratings,
            notes=list(scores.notes),
            data=scores,
            options=self.options,
        )


def group_origins(scores: Scores) -> Floats:
    """Observers × groups: the scores of each group's first unit, from which its other scores are measured."""
    assert scores.groups is not None
    return scores.packed[np.unique(scores.groups.codes, return_index=True)[1]].T
