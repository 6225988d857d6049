"""The one runner: a question put to each variable of a source, and to each part of a variable, such as a group.

An analysis is first checked, and a refusal there stops the whole run with its remedies. After that, whatever
refuses one of several results makes it an undefined row with the reason, and leaves the others alone.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import accumulate
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from coincide.arrays import Floats
from coincide.data.dataset import Dataset, LeftOut
from coincide.messages import Refusal
from coincide.methods.shared import variables
from coincide.options.base import Options
from coincide.options.ratings import CoefficientOptions
from coincide.reading.labels import Wanted
from coincide.reading.name_search import codes_for
from coincide.reading.read import read_variables
from coincide.reading.variable import Variable
from coincide.results import Result, Results, UndefinedResult, changed
from coincide.sources.files import Source
from coincide.sources.opened import Opened

One: TypeAlias = Result[Any] | UndefinedResult
Summary: TypeAlias = Callable[[], Mapping[str, Any]]  # gives the columns of `Results.to_frame`


class Analysis(Protocol):
    """One question put to one variable's data."""

    @property
    def data(self) -> Dataset:
        """The ratings or scores."""

    def with_data(self, data: Any) -> Any:
        """The same question, put to the same data under other names."""

    def check(self) -> None:
        """Refuse a design or an option that does not fit the data."""

    def result(self) -> Result[Any]:
        """The coefficient on all the data."""

    def undefined(self, why: Refusal) -> UndefinedResult:
        """What stands in its place if it has no value."""


class Parts(ABC):
    """The same question put to several parts of one variable. `column` says what they are, and `names` which."""

    column: str
    names: Sequence[str]
    options: Options

    @abstractmethod
    def result(self, part: int) -> Result[Any]:
        """One part's coefficient."""

    @abstractmethod
    def undefined(self, part: int, why: Refusal) -> UndefinedResult:
        """What stands in its place if it has no value."""

    def in_one_pass(self) -> Summary | None:
        """A quicker way to the figures of all parts than building each result, if there is one."""
        return None

    def outcome(self, part: int) -> One:
        """One part's result, with a value or without."""
        return attempt(partial(self.result, part), partial(self.undefined, part))

    def reason(self, part: int) -> str | None:
        """Why a part has no value."""
        return self.outcome(part).undefined

    def results(self) -> Results[Any]:
        """Every part's result, each built when first read."""
        return Results(self.column, self.names, self.outcome, self.options, self.in_one_pass())

    def columns(self, found: Sequence[Floats], textbook: Sequence[Floats], n_units: Any, n_ratings: Any) -> Any:
        """The summary, from the parts' estimates, standard errors and limits, and their textbook limits."""
        estimate = found[0]
        reasons: list[str | None] = [None] * len(estimate)
        for part in np.flatnonzero(np.isnan(estimate)).tolist():
            reasons[part] = self.reason(part)
        se, low, high, textbook_low, textbook_high = (
            np.where(np.isfinite(each) & ~np.isnan(estimate), each, np.nan) for each in (*found[1:], *textbook)
        )
        return {
            "estimate": estimate,
            "se": se,
            "ci_low": low,
            "ci_high": high,
            "n_units": np.asarray(n_units, np.int64),
            "n_ratings": np.asarray(n_ratings, np.int64),
            "undefined": reasons,
            "textbook_low": textbook_low,
            "textbook_high": textbook_high,
        }


A = TypeVar("A", bound=Analysis)
O = TypeVar("O", bound=CoefficientOptions)  # noqa: E741


def attempt(result: Callable[[], Result[Any]], undefined: Callable[[Refusal], UndefinedResult]) -> One:
    """One of several results: a variable, a part, a comparison or a what-if."""
    try:
        return result()
    except Refusal as why:
        return undefined(why)


def run(
    source: Source, options: O, wanted: Wanted, prepare: Callable[[Variable, O], A], split: Callable[[A], Parts | None]
) -> Any:
    """One result, or a sequence with one for each variable and part. `split` gives the parts that were asked for."""
    opened = Opened.of(source)
    found = read_variables(opened, options, wanted)
    variables.check_names(options, [each.name for each in found])
    alone = len(found) == 1
    names, analyses = [None if alone else each.name for each in found], []
    for name, variable in zip(names, found, strict=True):
        with _about(name, options):
            analyses.append(prepare(variable, variables.options_for(options, variable.name)))
    if codes := codes_for(opened, options):
        names, coded = codes.for_variables(names, [each.data for each in analyses])
        analyses = [each.with_data(data) for each, data in zip(analyses, coded, strict=True)]
    answers = []
    for name, analysis in zip(names, analyses, strict=True):
        with _about(name, options):
            analysis.check()
            outcome: One | Results[Any]
            if parts := split(analysis):
                outcome = parts.results()
            else:
                outcome = analysis.result() if alone else attempt(analysis.result, analysis.undefined)
        answers.append(_marked(outcome, name, analysis.data.left_out))
    return answers[0] if alone else joined("variable", answers, options)


@contextmanager
def _about(variable: str | None, options: CoefficientOptions) -> Iterator[None]:
    """A refusal says which of several variables it is about."""
    try:
        yield
    except Refusal as refusal:
        if variable is None:
            raise
        raise variables.of_variable(refusal, variable, options) from None


def _marked(found: Any, variable: str | None, left_out: LeftOut | None) -> Any:
    """A result, or each group's, with its variable and its own part of the units that were left out."""
    if variable is None and left_out is None:
        return found
    if not isinstance(found, Results):
        return _with_variable(found, variable, left_out)

    @cache
    def members() -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, group in enumerate(left_out.groups or () if left_out else ()):
            rows[group].append(row)
        return rows

    def one(index: int) -> One:
        own = left_out and left_out.take(np.array(members().get(found.groups[index], []), np.int64))
        return _with_variable(found[index], variable, own)

    groups = found.groups if variable is None else [f"{variable}, {group}" for group in found.groups]
    return Results(found.column, groups, one, found.options, found.summary)


def _with_variable(result: One, variable: str | None, left_out: LeftOut | None) -> One:
    changes: dict[str, Any] = {"variable": variable, "left_out": left_out}
    if variable is not None:
        changes["group"] = variable if result.group is None else f"{variable}, {result.group}"
    if left_out and isinstance(result, Result):
        changes["n_excluded"] = result.n_excluded + len(left_out.units)
    return changed(result, **changes)


def joined(column: str, parts: Sequence[One | Results[Any]], options: Options) -> Results[Any]:
    """One sequence of results from those for each value of `column`, which may be sequences themselves."""
    several = [
        each if isinstance(each, Results) else Results("", [str(each.group)], [each].__getitem__, options)
        for each in parts
    ]
    starts = [0, *accumulate(map(len, several))]

    def one(index: int) -> One:
        part = int(np.searchsorted(starts, index, "right")) - 1
        result: One = several[part][index - starts[part]]
        return result

    def summary() -> dict[str, Any]:
        tables = [each.summary() for each in several]
        return {
            name: [value for table in tables for value in np.asarray(table[name], object).tolist()]
            for name in tables[0]
        }

    column = ", ".join([column, *dict.fromkeys(each.column for each in several if each.column)])
    return Results(column, [group for each in several for group in each.groups], one, options, summary)
