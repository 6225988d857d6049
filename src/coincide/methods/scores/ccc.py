"""Concordance with limits of agreement: from validated scores to a result."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from coincide.arrays import Floats, sum_by
from coincide.data.scores import Scores
from coincide.messages import Refusal, Remedy, Undefined, counted, listed, mention, quoted
from coincide.methods.scores import checks
from coincide.methods.scores.analysis import AllGroups, ScoreAnalysis, group_origins
from coincide.methods.scores.ccc_intervals import (
    independent_agreement,
    independent_limits,
    nested_agreement,
    uncertainty,
)
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.intervals import Draws
from coincide.options.scores import CCCOptions
from coincide.results import Interval, Result
from coincide.stats.concordance import Pair, concordance, pair_terms
from coincide.stats.special import f_upper_tail

NAME = "Lin's concordance"
FEWEST = 3

# These decide only whether a line of explanation is worth its space. None is a pass mark.
WIDE_GAP, RARE = 0.1, 0.01


class CCCAnalysis(ScoreAnalysis[CCCOptions]):
    """Two observers' concordance."""

    command = "ccc"

    @property
    def coefficient(self) -> str:
        return NAME

    def check(self) -> None:
        scores = self.data
        checks.require_named(scores, NAME, "Give a column per observer.")
        if not self.options.incomplete and (scores.groups or scores.n_columns == 2):
            checks.require_complete(
                scores,
                f"{NAME} needs both observers' scores for every unit",
                "Fill them in from the source record, if they exist.",
                Remedy("Use the units that have both scores, and list the others as excluded.", {"incomplete": True}),
            )
        two = scores.n_columns == 2 if scores.groups is None else scores.per_unit.max() <= 2
        if not two:
            raise _not_two(scores)

    def result(self) -> Result[CCCWorking]:
        return _result(self.options, self.data, self.group)

    def all_groups(self) -> AllGroups[CCCOptions] | None:
        scores = self.data
        simple = scores.complete and scores.n_columns == 2 and not (scores.clusters or self.options.ci == "bootstrap")
        return partial(_all_groups, scores) if simple else None


def _not_two(scores: Scores) -> Refusal:
    names = scores.observers or ()
    why = f"{NAME} compares two observers, and the data have {len(names):,}: {listed(names)}."
    if len(names) > 2:
        why += " Choose two with " + mention("observers") + ", or use icc for all of them."
    return Refusal(why, kind="design")


def _result(options: CCCOptions, scores: Scores, group: str | None = None) -> Result[CCCWorking]:
    if scores.n_columns != 2:
        raise _not_two(scores)
    used = (scores.per_unit == 2).nonzero()[0]
    if len(used) < FEWEST:
        raise Undefined(f"{NAME} needs at least three units with both scores, not {counted(len(used), 'unit')}.")
    matrix = scores.matrix if scores.complete else scores.matrix[used]
    checks.require_variation(matrix, NAME)
    terms = pair_terms(matrix, matrix[:1].T)
    pair = Pair.of(terms.sum(1), matrix[0])
    estimate = float(concordance(pair.anova))
    if np.isnan(estimate):
        raise checks.out_of_range(NAME, pair.anova.size)
    if not any(pair.moments()[:2]):
        raise Undefined(f"{NAME} is undefined: each observer gives every unit the same score, so units do not vary.")
    clusters = None if scores.clusters is None else scores.clusters.codes[used]
    origin, pools = matrix[:1].T, None
    if options.ci == "bootstrap" or (clusters is not None and options.ci != "none"):
        pools = Draws.of(len(used), clusters, options)
    around = uncertainty(pair, terms, origin, pools, options)
    if clusters is not None and np.ptp(clusters):
        agreement = nested_agreement(matrix[:, 0] - matrix[:, 1], clusters, pools, options)
    else:
        agreement = independent_agreement(pair, terms, origin, pools, options)
    working = CCCWorking(scores, used, matrix, pair, agreement)
    return Result(
        command="ccc",
        coefficient=NAME,
        group=group,
        estimate=estimate,
        se=around.se,
        ci=around.ci,
        n_units=len(used),
        n_pairable=len(used),
        n_excluded=len(scores.units) - len(used),
        n_observers=2,
        n_ratings=matrix.size,
        notes=[*scores.notes, *_notes(working, estimate, around.ci), *around.all_notes],
        working=working,
        data=scores,
        options=options,
    )


def _notes(working: CCCWorking, estimate: float, ci: Interval) -> Iterator[str]:
    first, second = map(quoted, working.scores.observers or ())
    yield (
        f"A difference is {first} minus {second}. The limits of agreement hold 95% of differences if these are "
        "normal and alike across the scale. How wide they may be is for the user to say."
    )
    if working.sd_between is not None:
        yield (
            "The bias and the limits of agreement are nested (Bland and Altman 1999, 2007): they allow each cluster "
            "its own bias, and speak of one difference in a new cluster."
        )
    if len(working.used) < len(working.scores.units):
        yield "Units without both scores are left out. That assumes that a gap does not depend on the missing score."
    if working.pearson is None:
        yield "One observer gives every unit the same score, which makes the coefficient zero whatever the other does."
        return
    if estimate < 0:
        yield "The coefficient is negative because one observer tends to score higher where the other scores lower."
    elif working.pearson - estimate > WIDE_GAP:
        yield "The observers differ in level or in spread, which lowers concordance and leaves correlation alone."
    if ci.low is not None and ci.low == ci.high:
        yield "The points lie exactly on a line, so the interval has no width. That is no proof that others would."
    elif _trend_p(working) < RARE:
        yield "The difference changes with the size of the score, so one pair of limits may not suit the whole scale."


def _trend_p(working: CCCWorking) -> float:
    """The p of the slope of differences on means, for independent units."""
    anova = working.pair.anova
    if not anova.ss_targets or not working.pair.sd:
        return 1.0
    share = (2 * anova.n * working.pair.tilt) ** 2 / (anova.ss_targets * anova.ss_error)
    return float(f_upper_tail((anova.n - 2) * share / (1 - share), 1, anova.n - 2)) if share < 1 else 0.0


def _all_groups(scores: Scores, options: CCCOptions) -> tuple[Floats, Floats, Floats, Floats]:
    """Every group's estimate, standard error and limits in one pass."""
    assert scores.groups is not None
    codes, origins = scores.groups.codes, group_origins(scores)
    with np.errstate(all="ignore"):
        pair = Pair.of(sum_by(codes, pair_terms(scores.matrix, origins[:, codes]), origins.shape[1]), origins)
        defined = (pair.anova.n >= FEWEST) & (sum(pair.moments()[:2]) > 0)
        estimate = np.where(defined, concordance(pair.anova), np.nan)
        nothing = np.full(len(estimate), np.nan)
        se, low, high = (nothing,) * 3 if options.ci == "none" else independent_limits(pair, options)
    return estimate, se, low, high
