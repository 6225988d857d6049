"""The intraclass correlation worksheet: from validated scores to a result."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from coincide.arrays import Floats, sum_by
from coincide.data.scores import Scores
from coincide.messages import Refusal, Remedy, Undefined, counted, listed, mention, quoted
from coincide.methods.scores import checks
from coincide.methods.scores.analysis import AllGroups, ScoreAnalysis, group_origins
from coincide.methods.scores.icc_intervals import of_fixed_levels, of_new_raters, uncertainty
from coincide.methods.scores.icc_notes import notes
from coincide.methods.scores.icc_reml import REMLWorking
from coincide.methods.scores.icc_working import AnovaWorking, ICCWorking
from coincide.methods.shared.runner import attempt
from coincide.options.scores import ICCOptions
from coincide.results import Result
from coincide.stats import icc, reml
from coincide.stats.anova import from_totals, resolved, target_terms
from coincide.stats.icc import Form
from coincide.stats.icc_intervals import limits, with_fixed_raters
from coincide.stats.reml_likelihood import ONE_WAY


class ICCAnalysis(ScoreAnalysis[ICCOptions]):
    """The declared form, with its what-ifs."""

    command = "icc"

    @property
    def form(self) -> Form:
        """The declared form."""
        return Form.of(self.options.agreement, self.options.measure)

    @property
    def coefficient(self) -> str:
        return self.form.name

    def with_data(self, data: Scores) -> ScoreAnalysis[ICCOptions]:
        """A shift names its raters as the source does, so it takes their codes too."""
        coded = super().with_data(data)
        if not self.options.what_if_shift:
            return coded
        codes = dict(zip(self.data.observers or (), coded.data.observers or (), strict=True))
        shifts = {codes.get(name, name): by for name, by in self.options.what_if_shift.items()}
        return replace(coded, options=replace(self.options, what_if_shift=shifts))

    def check(self) -> None:
        _require_design(self.data, self.options)
        _require_what_ifs(self.data, self.options)

    def result(self) -> Result[ICCWorking]:
        result = _result(self.data, self.form, self.options, self.group)
        views = [
            attempt(
                partial(_result, replace(changed, notes=()), self.form, self.options, self.group, label),
                partial(replace(self, data=changed).undefined, label=label),
            )
            for label, changed in _hypothetical(result.working, self.options)
        ]
        return replace(result, what_ifs=views) if views else result

    def all_groups(self) -> AllGroups[ICCOptions] | None:
        scores, options = self.data, self.options
        if options.incomplete or scores.clusters or options.ci == "bootstrap" or np.ptp(scores.per_unit):
            return None
        return partial(_all_groups, scores, self.form) if scores.n_named and scores.per_unit[0] > 1 else None


def _require_design(scores: Scores, options: ICCOptions) -> None:
    if options.model == "two-way":
        checks.require_named(scores, "The two-way ICC", "Give a column per rater.", ONE_WAY)
    if options.incomplete:
        return
    if options.model == "one-way":
        checks.require_equal_counts(scores)
    else:
        checks.require_complete(
            scores,
            "The two-way ICC needs every rater's score for every target",
            "Fill them in from the source record, if they exist.",
            Remedy("Use every score given, by restricted maximum likelihood (REML).", {"incomplete": True}),
            ONE_WAY,
        )


def _require_what_ifs(scores: Scores, options: ICCOptions) -> None:
    if options.what_if_shift is not None:
        checks.require_named(scores, "A shift in one rater's scores", "Give a column per rater.")
        raters = list(scores.observers or ())
        if unknown := [name for name in options.what_if_shift if name not in raters]:
            raise Refusal(
                mention("what_if_shift") + f" names {listed(unknown)}, but the raters are {listed(raters)}.",
                kind="option",
            )
    if options.what_if_offsets is not None and len(options.what_if_offsets) != len(scores.units):
        raise Refusal(
            mention("what_if_offsets") + " needs one amount per target, in the order of the input: there are "
            f"{counted(len(scores.units), 'target')} and {counted(len(options.what_if_offsets), 'amount')}.",
            kind="option",
        )


def _hypothetical(working: ICCWorking, options: ICCOptions) -> Iterator[tuple[str, Scores]]:
    """Each what-if's label and scores."""
    scores = working.scores
    if options.what_if_shift:
        shifts: Mapping[str, float] = options.what_if_shift
        changes = " and ".join(
            f"{quoted(name)} scores {abs(by):g} {'lower' if by < 0 else 'higher'}" for name, by in shifts.items()
        )
        amounts = np.array([shifts.get(name, 0.0) for name in scores.observers or ()])
        yield f"Hypothetical: {changes}", scores.shifted(np.zeros(len(scores.units)), amounts)
    if options.what_if_offsets is not None:
        moved = scores.shifted(np.array(options.what_if_offsets), np.zeros(scores.n_columns))
        yield "Hypothetical: each target moved by its given amount", moved
    if (factor := options.what_if_spread) is not None:
        distances = np.nan_to_num(np.array(working.target_means, float) - working.grand_mean)
        moved = scores.shifted((factor - 1) * distances, np.zeros(scores.n_columns))
        yield f"Hypothetical: target means at {factor:g} times their distance from the grand mean", moved


def _result(
    scores: Scores, form: Form, options: ICCOptions, group: str | None, label: str | None = None
) -> Result[ICCWorking]:
    n_units = int(np.count_nonzero(scores.per_unit)) if options.incomplete else len(scores.units)
    if n_units < 2:
        raise Undefined(f"The ICC needs at least two targets to compare, and there is {counted(n_units, 'target')}.")
    if scores.n_ratings <= n_units:
        raise Undefined("The ICC needs at least two raters' scores for a target, and no target has more than one.")
    working = _by_reml(scores, form, options) if options.incomplete else _by_anova(scores, form, options)
    estimate = float(icc.estimate(working.squares, form, working.k))
    if np.isnan(estimate):
        raise _no_denominator(working)
    around = uncertainty(working, options)
    raters = scores.n_columns if scores.complete else int(np.count_nonzero(np.bincount(scores.entries.observer)))
    return Result(
        command="icc",
        coefficient=form.name,
        label=label,
        group=group,
        estimate=estimate,
        se=around.se,
        ci=around.ci,
        test=working.test(),
        n_units=n_units,
        n_pairable=int(np.count_nonzero(scores.per_unit > 1)) if options.incomplete else n_units,
        n_excluded=len(scores.units) - n_units,
        n_observers=None if scores.observers is None else raters,
        n_ratings=scores.n_ratings,
        notes=[*scores.notes, *notes(working, options, around.ci), *around.all_notes],
        working=working,
        data=scores,
        options=options,
    )


def _by_anova(scores: Scores, form: Form, options: ICCOptions) -> AnovaWorking:
    anova = scores.anova
    if not resolved(anova.size, anova.spread):
        checks.require_variation(scores.known, "the ICC")
        raise checks.out_of_range("the ICC", anova.size)
    return AnovaWorking(scores, form, form.view(anova.mean_squares()), anova.k, options.confidence, anova)


def _by_reml(scores: Scores, form: Form, options: ICCOptions) -> REMLWorking:
    unit, observer, value = scores.entries
    checks.require_variation(value, "the ICC")
    fit = reml.fit(unit, None if form.kind == "1" else observer, value)
    counts = scores.per_unit[scores.per_unit > 0]
    return REMLWorking(scores, form, fit.squares, options.k or float(1 / (1 / counts).mean()), options.confidence, fit)


def _no_denominator(working: ICCWorking) -> Undefined:
    squares, form = working.squares, working.form
    if squares.targets == 0 and squares.error == 0:
        why = "each rater gives every target the same score, so the targets do not vary"
    elif squares.targets == 0:
        why = "every target has the same mean score"
    else:
        why = "scores for the same target differ far more than the targets do"
    sign = "negative" if icc.denominator(squares, form, working.k) < 0 else "zero"
    return Undefined(
        f"{form.name} is undefined: its denominator is {sign}, because {why}. "
        "Check that the raters use the scale in the same direction, and that the targets span a range."
    )


def _all_groups(scores: Scores, form: Form, options: ICCOptions) -> tuple[Floats, Floats, Floats, Floats]:
    """Every group's estimate and limits in one pass."""
    assert scores.groups is not None
    codes, origins = scores.groups.codes, group_origins(scores)
    with np.errstate(all="ignore"):
        totals = sum_by(codes, target_terms(scores.packed, origins[:, codes]), origins.shape[1])
        anova = from_totals(totals, origins)
        squares = form.view(anova.mean_squares())
        estimate = np.where(resolved(anova.size, anova.spread), icc.estimate(squares, form, anova.k), np.nan)
        low = high = nothing = np.full(len(estimate), np.nan)
        if of_fixed_levels(options):
            squares = with_fixed_raters(squares)
        if options.ci != "none":
            low, high = limits(squares, form, anova.k, options.confidence, new_raters=of_new_raters(options))
    return estimate, nothing, low, high
