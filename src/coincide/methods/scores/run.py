"""The way in for every coefficient on scores: from a source to its result, or to several."""

from typing import Any

from coincide.methods.scores.analysis import S, ScoreAnalysis
from coincide.methods.scores.groups import ScoreGroups
from coincide.methods.shared.runner import Parts, run
from coincide.reading.labels import Wanted
from coincide.reading.variable import Variable
from coincide.results import Result, Results
from coincide.sources.files import Source


def analyze(source: Source, options: S, kind: type[ScoreAnalysis[S]]) -> Result[Any] | Results[Any]:
    """Read the scores, and answer the declared question for all of them, or for each variable and group."""
    wanted = Wanted(scores=True, missing=options.marks)

    def prepare(variable: Variable, own: S) -> ScoreAnalysis[S]:
        return kind(variable.scores(wanted), own)

    found: Result[Any] | Results[Any] = run(source, options, wanted, prepare, _split)
    return found


def _split(whole: ScoreAnalysis[Any]) -> Parts | None:
    return None if whole.data.groups is None else ScoreGroups(whole, whole.data.groups)
