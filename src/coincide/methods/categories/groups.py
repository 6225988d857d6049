"""One result per group, each the same as it would be alone, with the numbers of all found in one pass."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.names import Grouping
from coincide.data.ratings import Ratings
from coincide.messages import Refusal
from coincide.methods.categories import checks
from coincide.methods.categories.analysis import CategoryAnalysis
from coincide.methods.categories.figures import Figures, figures
from coincide.methods.categories.method import Method
from coincide.methods.shared.runner import Parts, Summary
from coincide.options.categories import CategoryOptions
from coincide.results import Result, UndefinedResult
from coincide.stats import intervals
from coincide.stats.profiles import batches


class CategoryGroups(Parts):
    """Unless categories are declared or head a count table, each group has those that occur in it."""

    def __init__(self, whole: CategoryAnalysis, grouping: Grouping) -> None:
        self.whole, self.grouping = whole, grouping
        self.column, self.names, self.options = grouping.column, grouping.names, whole.options
        self.own_categories = not (whole.data.scale.declared or whole.data.headed)
        self.alone = whole.options.ci == "bootstrap" or getattr(whole.options, "compare", None) is not None
        self.textbook = np.full((2, len(self.names)), np.nan)
        self.table = self._figures(CategoryOptions(ci="none") if self.alone else whole.options)

    def _figures(self, options: CategoryOptions) -> Floats:
        ratings, method, n_groups = self.whole.data, self.whole.method, len(self.names)
        profiles, _ = ratings.profiles(by_observer=method.chance.by_observer)
        table = np.zeros((n_groups, len(Figures._fields)))
        table[:, :4] = np.nan
        cost = self.n_observers if method.chance.by_observer else np.ones(n_groups, np.intp)
        for groups, categories, part in batches(profiles, own_categories=self.own_categories, cost=cost):
            sample = method.sample(part, ratings.scale, categories)
            if self.whole.equal_totals and (unequal := checks.unequal_groups(sample)).any():
                self._analysis(int(groups[unequal.argmax()])).check()  # stops, naming that group's units
            table[groups] = figures(sample, options)
            if options.ci == "calibrated":
                self.textbook[:, groups] = intervals.classic(sample, options.confidence)[2:4]
        return table

    @cached_property
    def n_observers(self) -> Ints:
        """The observers who rated in each group."""
        ratings, n_groups = self.whole.data, len(self.names)
        if ratings.observers_by_group is None:
            return np.full(n_groups, len(ratings.observers or ()))
        return np.bincount(ratings.observers_by_group[0], minlength=n_groups)

    @cached_property
    def members(self) -> list[Ints]:
        """The rows of each group."""
        return self.grouping.members()

    def _ratings(self, group: int) -> Ratings:
        whole = self.whole.data
        ratings = whole.select(self.members[group], own_categories=self.own_categories)
        if whole.present is None or whole.observers is None or whole.entries.observer is not None:
            return ratings
        return replace(ratings, observers=whole.observers.take(whole.present[1][whole.present[0] == group]))

    def _method(self, group: int) -> Method:
        method = self.whole.method
        if method.matrix is None or not self.own_categories:
            return method
        return method.within(np.unique(self.whole.data.select(self.members[group]).entries.category))

    def _analysis(self, group: int) -> CategoryAnalysis:
        return CategoryAnalysis(self._ratings(group), self._method(group), self.whole.options, self.names[group])

    def result(self, part: int) -> Result[Any]:
        """A group's ratings are picked out only if its working is read."""
        found, whole = Figures(*self.table[part].tolist()), self.whole
        if self.alone and found.n_pairable:
            return self._analysis(part).result()
        working = whole.working(partial(self._ratings, part), partial(self._method, part))
        ratings = partial(getattr, working, "ratings")
        return whole.assemble(found, ratings, working, int(self.n_observers[part]), self.names[part])

    def undefined(self, part: int, why: Refusal) -> UndefinedResult:
        found, ratings = Figures(*self.table[part].tolist()), partial(self._ratings, part)
        return self.whole.without_value(why, found.n_units, found.n_ratings, ratings, group=self.names[part])

    def reason(self, part: int) -> str:
        return self.whole.why_undefined(Figures(*self.table[part].tolist())).message

    def in_one_pass(self) -> Summary | None:
        return None if self.alone else self._summary

    def _summary(self) -> Any:
        found = Figures(*self.table.T)
        textbook = np.where(np.isnan(found.estimate), np.nan, self.textbook)
        return self.columns(list(self.table.T[:4]), list(textbook), found.n_units, found.n_ratings)
