"""The way in for every coefficient on categories: from a source to its result, or to several."""

from typing import Any

from coincide.methods.categories.analysis import CategoryAnalysis
from coincide.methods.categories.groups import CategoryGroups
from coincide.methods.categories.method import DeclaredMethod
from coincide.methods.shared.runner import Parts, run
from coincide.options.categories import CategoryOptions
from coincide.reading.labels import Wanted
from coincide.reading.variable import Variable
from coincide.results import Result, Results
from coincide.sources.files import Source
from coincide.stats.chance import ChanceModel


def analyze(source: Source, options: CategoryOptions, chance: ChanceModel) -> Result[Any] | Results[Any]:
    """Read the ratings, and answer the declared question for all of them, or for each variable and group."""

    def prepare(variable: Variable, own: CategoryOptions) -> CategoryAnalysis:
        declared = DeclaredMethod.of(own, chance)
        ratings = variable.ratings(declared.wanted)
        return CategoryAnalysis(ratings, declared.method(ratings, doubt=not own.as_is), own)

    wanted = Wanted(categories=options.every_category, missing=options.marks)
    found: Result[Any] | Results[Any] = run(source, options, wanted, prepare, _split)
    return found


def _split(whole: CategoryAnalysis) -> Parts | None:
    return None if whole.data.groups is None else CategoryGroups(whole, whole.data.groups)
