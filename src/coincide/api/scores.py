"""The coefficients for numeric scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from coincide.api.commands import command
from coincide.data.dataset import Source
from coincide.data.scores import Scores
from coincide.methods.scores import ccc as ccc_worksheet
from coincide.methods.scores import icc as icc_worksheet
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.groups import undefined
from coincide.methods.scores.icc_working import ICCWorking
from coincide.methods.shared.runner import Prepared, for_each_variable
from coincide.options.scores import CCCOptions, ICCOptions, ScoreOptions
from coincide.reading.labels import Wanted
from coincide.reading.variable import Variable
from coincide.results import Result, Results
from coincide.stats.icc import Form

S = TypeVar("S", bound=ScoreOptions)
R = TypeVar("R")


@command(ICCOptions)
def icc(data: Source, options: ICCOptions) -> Result[ICCWorking] | Results[Result[ICCWorking]]:
    """How much of the variation in numeric scores lies between targets, not between raters?

    The intraclass correlation is the targets' variance over that variance plus error. It is at most 1, and it
    depends on the range of targets sampled. Two questions come first, and have no default: absolute agreement or
    consistency, and one rater's score or the mean of several.

    Reference: Shrout and Fleiss (1979), Psychological Bulletin 86, 420-428.

    Examples:
        coincide icc scores.csv --agreement absolute --measure single
        coincide icc scores.csv --agreement absolute --measure single --raters random
        coincide icc scores.csv --agreement consistency --measure average --incomplete --k 2
        coincide icc scores.csv --model one-way --measure single --cluster client
    """
    return _for_scores(data, options, "icc", Form.of(options.agreement, options.measure).name, icc_worksheet.compute)


@command(CCCOptions)
def ccc(data: Source, options: CCCOptions) -> Result[CCCWorking] | Results[Result[CCCWorking]]:
    """How closely do two observers' or instruments' numeric scores match?

    Lin's concordance runs from -1 to 1, and is 1 only when every pair of scores is equal. Beside it stand the mean
    difference (bias) and the limits of agreement, which are in the scores' own unit.

    Reference: Bland and Altman (1986), Lancet 327, 307-310.

    Examples:
        coincide ccc meters.csv
        coincide ccc scores.csv --observers Ana,Ben --cluster client
    """
    return _for_scores(data, options, "ccc", ccc_worksheet.NAME, ccc_worksheet.compute)


def _for_scores(data: Source, options: S, command: str, coefficient: str, compute: Callable[[Scores, S], R]) -> R:
    wanted = Wanted(scores=True, missing=options.marks)

    def prepare(variable: Variable, own: S) -> Prepared:
        scores = named = variable.scores(wanted)
        if own.pseudonymize:
            scores = named.pseudonymized()
            if isinstance(own, ICCOptions) and own.what_if_shift:  # it names raters as the source does
                codes = dict(zip(named.observers or (), scores.observers or (), strict=True))
                own = replace(own, what_if_shift={codes.get(name, name): by for name, by in own.what_if_shift.items()})
        return Prepared(scores, partial(compute, scores, own), partial(undefined, command, coefficient, scores, own))

    found: R = for_each_variable(data, options, wanted, prepare)
    return found
