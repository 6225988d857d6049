"""One result per group, each the same as it would be alone, with the numbers of all found in one pass."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.dataset import Source
from coincide.data.ratings import Ratings
from coincide.messages import Refusal, Undefined, mention
from coincide.methods.categories import checks
from coincide.methods.categories.analysis import Analysis
from coincide.methods.categories.figures import Figures, figures
from coincide.methods.categories.method import Method, Question
from coincide.methods.shared.runner import Prepared, for_each_variable
from coincide.options.categories import CategoryOptions
from coincide.reading.labels import Wanted
from coincide.reading.variable import Variable
from coincide.results import Result, Results, UndefinedResult
from coincide.stats.chance import ChanceModel
from coincide.stats.profiles import batches


def analyze(source: Source, options: CategoryOptions, chance: ChanceModel) -> Result[Any] | Results[Result[Any]]:
    """Read the ratings, and answer the declared question for all of them, or for each variable and group."""

    def prepare(variable: Variable, own: CategoryOptions) -> Prepared:
        question = Question.of(own, chance)
        ratings = variable.ratings(question.wanted)
        ratings = ratings.pseudonymized() if own.pseudonymize else ratings
        whole = Analysis(ratings, question.method(ratings, doubt=not own.as_is), own)
        n_units, n_ratings = len(ratings.units), partial(_count_ratings, ratings)
        return Prepared(ratings, partial(_results, whole), lambda why: whole.undefined(why, n_units, n_ratings()))

    wanted = Wanted(categories=options.every_category, missing=options.marks)
    found: Result[Any] | Results[Result[Any]] = for_each_variable(source, options, wanted, prepare)
    return found


def _count_ratings(ratings: Ratings) -> float:
    profiles, _ = ratings.profiles()
    return float(profiles.frequency @ profiles.size)


def _results(whole: Analysis) -> Result[Any] | Results[Result[Any]]:
    options = whole.options
    grouping = whole.ratings.groups
    if grouping is None:
        return whole.result()
    if getattr(options, "what_if_totals", None) is not None:
        raise Refusal(
            mention("what_if_totals") + " belongs to one set of units, so it cannot go with " + mention("by") + "."
        )
    groups = Groups(whole)
    return Results(grouping.column, grouping.names, groups.result, options, None if groups.alone else groups.summary)


class Groups:
    """Unless categories are declared or head a count table, each group has those that occur in it."""

    def __init__(self, whole: Analysis) -> None:
        assert whole.ratings.groups is not None
        self.whole, self.grouping = whole, whole.ratings.groups
        self.own_categories = not (whole.ratings.scale.declared or whole.ratings.headed)
        self.alone = whole.options.ci == "bootstrap" or getattr(whole.options, "compare", None) is not None
        self.table = self._figures(CategoryOptions(ci="none") if self.alone else whole.options)

    def _figures(self, options: CategoryOptions) -> Floats:
        ratings, method, n_groups = self.whole.ratings, self.whole.method, len(self.grouping.names)
        profiles, _ = ratings.profiles(by_observer=method.chance.by_observer)
        table = np.zeros((n_groups, len(Figures._fields)))
        table[:, :4] = np.nan
        cost = self.n_observers if method.chance.by_observer else np.ones(n_groups, np.intp)
        for groups, categories, part in batches(profiles, own_categories=self.own_categories, cost=cost):
            sample = method.sample(part, ratings.scale, categories)
            if self.whole.equal_totals and (unequal := checks.unequal_groups(sample)).any():
                self._analysis(int(groups[unequal.argmax()])).result()  # stops, naming that group's units
            table[groups] = figures(sample, options)
        return table

    @cached_property
    def n_observers(self) -> Ints:
        """The observers who rated in each group."""
        ratings, n_groups = self.whole.ratings, len(self.grouping.names)
        if ratings.observers_by_group is None:
            return np.full(n_groups, len(ratings.observers or ()))
        return np.bincount(ratings.observers_by_group[0], minlength=n_groups)

    @cached_property
    def members(self) -> list[Ints]:
        """The rows of each group."""
        return self.grouping.members()

    def _ratings(self, group: int) -> Ratings:
        whole = self.whole.ratings
        ratings = whole.select(self.members[group], own_categories=self.own_categories)
        if whole.present is None or whole.observers is None or whole.entries.observer is not None:
            return ratings
        return replace(ratings, observers=whole.observers.take(whole.present[1][whole.present[0] == group]))

    def _method(self, group: int) -> Method:
        method = self.whole.method
        if method.matrix is None or not self.own_categories:
            return method
        return method.within(np.unique(self.whole.ratings.select(self.members[group]).entries.category))

    def _analysis(self, group: int) -> Analysis:
        return Analysis(self._ratings(group), self._method(group), self.whole.options, self.grouping.names[group])

    def result(self, group: int) -> Result[Any] | UndefinedResult:
        """One group's result. Its ratings are picked out only if its working is read."""
        found, name, whole = Figures(*self.table[group].tolist()), self.grouping.names[group], self.whole
        try:
            if self.alone and found.n_pairable:
                return self._analysis(group).result()
            working = whole.working(partial(self._ratings, group), partial(self._method, group))
            return whole.assemble(
                found, partial(getattr, working, "ratings"), working, int(self.n_observers[group]), name
            )
        except Undefined as why:
            return whole.undefined(why, found.n_units, found.n_ratings, partial(self._ratings, group), group=name)

    def summary(self) -> dict[str, Any]:
        """The columns of `to_frame`."""
        found = Figures(*self.table.T)
        textbook = np.full_like(self.table, np.nan)
        if self.whole.options.ci == "calibrated":
            textbook = self._figures(replace(self.whole.options, ci="classic"))
        reasons: list[str | None] = [None] * len(self.table)
        for group in np.flatnonzero(np.isnan(found.estimate)).tolist():
            reasons[group] = self.whole.why_undefined(Figures(*self.table[group].tolist())).message
        return {
            "estimate": found.estimate,
            "se": found.se,
            "ci_low": found.low,
            "ci_high": found.high,
            "n_units": np.asarray(found.n_units, np.int64),
            "n_ratings": np.asarray(found.n_ratings, np.int64),
            "undefined": reasons,
            "textbook_low": Figures(*textbook.T).low,
            "textbook_high": Figures(*textbook.T).high,
        }
