"""What a reader should know of an intraclass correlation: what the form means, and why a value may surprise."""

from collections.abc import Iterator

from coincide.messages import Note, Remedy, counted
from coincide.methods.scores.icc_intervals import of_fixed_levels
from coincide.methods.scores.icc_reml import REMLWorking
from coincide.methods.scores.icc_working import ICCWorking
from coincide.options.scores import ICCOptions
from coincide.results import Interval

# These decide only whether a line of explanation is worth its space. None is a pass mark.
WIDE_GAP, LOW_SHARE, CLOSE = 0.1, 0.5, 0.05


def notes(working: ICCWorking, options: ICCOptions, ci: Interval) -> list[str]:
    """The notes on one result."""
    fit = _on_fit(working, options) if isinstance(working, REMLWorking) else ()
    return [*_on_form(working, options), *fit, *_on_value(working), *_on_interval(working, options, ci)]


def _on_form(working: ICCWorking, options: ICCOptions) -> Iterator[str]:
    if working.form.average:
        yield f"This is the reliability of the mean of {working.k:.4g} scores, not of one person's score."
    if working.form.kind == "C":
        yield "Consistency lets a rater run steadily higher or lower. It does not show that their numbers match."
    if working.one_way:
        yield "The one-way model takes each target's raters as a fresh sample, and counts their differences as error."
    elif options.raters == "fixed":
        others = Remedy("If they are a sample of other raters, speak of those.", {"raters": "random"})
        yield Note("The result speaks of these raters only.", "raters", remedies=[others])
    else:
        yield "The raters were declared a sample, so the result speaks of others like them."


def _on_fit(working: REMLWorking, options: ICCOptions) -> Iterator[str]:
    fit = working.fit
    yield (
        "The variances were estimated by restricted maximum likelihood (REML) from every score given. "
        "That assumes that a gap does not depend on the score that would have filled it."
    )
    if working.form.average:
        source = "as declared" if options.k else "the harmonic mean of the scores per target, as no other was declared"
        yield f"The average is over k = {working.k:.4g} scores, {source}."
    if fit.targets == 0:
        yield "The targets differ no more than error would make them, and REML allows no variance below zero."
    if fit.raters == 0 and not working.one_way:
        yield "The raters' variance is estimated at zero, so absolute agreement and consistency are equal."
    if fit.panels > 1:
        yield (
            f"The raters form {counted(fit.panels, 'panel')} that share no target. "
            "Only the model tells a panel's level from the level of its targets."
        )


def _on_value(working: ICCWorking) -> Iterator[str]:
    forms = working.forms
    single = forms[f"{working.form.kind},1"] or 0.0
    absolute, consistency = forms.get("A,1"), forms.get("C,1")
    if single < 0:
        yield (
            "The ICC is negative because scores for the same target differ more than the targets do. "
            "The targets may be much alike, or the raters may be using the scale in opposite directions."
        )
    if absolute is not None and consistency is not None and consistency - absolute > WIDE_GAP and consistency > 0:
        yield "The raters differ steadily in level, which lowers absolute agreement and leaves consistency alone."
    elif 0 <= single < LOW_SHARE and working.sem < CLOSE * abs(working.grand_mean):
        yield (
            "The scores for a target lie close together for their size, but so do the targets. An ICC compares error "
            "with the range sampled; the standard error of measurement does not depend on that range."
        )
    for key in (key for key, value in forms.items() if value is None):
        yield f"ICC({key}), which was not asked for, is undefined: its denominator is not positive."


def _on_interval(working: ICCWorking, options: ICCOptions, ci: Interval) -> Iterator[str]:
    if options.ci == "none":
        return
    if working.squares.error == 0 and ci.low == ci.high:
        yield (
            "The sample shows no error at all, so the interval has no width. That is no proof that there is none: "
            "on a coarse scale, raters can match on a few targets by chance."
        )
    if ci.low is None:
        yield "The lower limit is unbounded: the data allow a denominator of zero for this form."
    if options.raters == "random" and working.form.kind == "A":
        if options.ci == "classic":
            yield "With few raters, the classic interval is too narrow to speak of others. The default allows for that."
        elif working.squares.df_raters < 3:
            yield "Few raters say little about how far others' levels may differ, which pulls the lower limit down."
    if of_fixed_levels(options):
        yield "The textbook interval takes the raters for a sample, so more targets do not always narrow it."
    if of_fixed_levels(options) or (options.ci != "bootstrap" and (options.incomplete or options.cluster is not None)):
        yield "The interval's degrees of freedom come from Coincide's own method, checked by simulation only."
