"""One result per group of scores."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from coincide.arrays import sum_by
from coincide.data.names import Grouping
from coincide.messages import Refusal
from coincide.methods.scores.analysis import AllGroups, ScoreAnalysis
from coincide.methods.shared.runner import Parts, Summary
from coincide.results import Result, UndefinedResult


class ScoreGroups(Parts):
    """Each group has the observers who scored in it."""

    def __init__(self, whole: ScoreAnalysis[Any], grouping: Grouping) -> None:
        self.whole, self.codes = whole, grouping.codes
        self.column, self.names, self.options = grouping.column, grouping.names, whole.options

    def _analysis(self, group: int) -> ScoreAnalysis[Any]:
        return replace(self.whole, data=self.whole.data.group(group), group=self.names[group])

    def result(self, part: int) -> Result[Any]:
        return self._analysis(part).result()

    def undefined(self, part: int, why: Refusal) -> UndefinedResult:
        return self._analysis(part).undefined(why)

    def in_one_pass(self) -> Summary | None:
        all_groups = self.whole.all_groups()
        return None if all_groups is None else partial(self._summary, all_groups)

    def _summary(self, all_groups: AllGroups[Any]) -> Any:
        options, n_groups = self.whole.options, len(self.names)
        textbook = (np.full(n_groups, np.nan),) * 2
        if options.ci == "calibrated":
            textbook = all_groups(replace(options, ci="classic"))[2:]
        n_ratings = sum_by(self.codes, self.whole.data.per_unit, n_groups)
        return self.columns(all_groups(options), textbook, np.bincount(self.codes), n_ratings)
