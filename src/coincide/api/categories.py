"""The coefficients for ratings in categories."""

from typing import TypeAlias

from coincide.api.commands import command
from coincide.data.dataset import Source
from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.categories.run import analyze
from coincide.options.categories import AC1Options, AgreementOptions, AlphaOptions
from coincide.results import Result, Results, UndefinedResult
from coincide.stats import chance

Agreement: TypeAlias = Result[AgreementWorking] | Results[Result[AgreementWorking] | UndefinedResult]


@command(
    AC1Options,
    shell=[
        "coincide ac1 ratings.xlsx --categories engaged,passive,away",
        "coincide ac1 counts.csv --layout counts --compare fleiss",
        "coincide ac1 levels.csv --weights linear --categories low,medium,high --report ac2.html",
    ],
)
def ac1(data: Source, options: AC1Options) -> Agreement:
    """Gwet's AC1: agreement on categories beyond chance, steady when one category dominates.

    AC1 = (pa − pe) / (1 − pe), with pa the share of agreeing pairs and pe = Σ π(1 − π) / (Q − 1).
    Every unit needs the same number of ratings, though the observers may rotate. With weights it is AC2.
    The method is Gwet's (2008, 2014).

    Examples:
        >>> import coincide
        >>> ann = ["on", "on", "off", "on", "on", "off", "on", "on", "on", "on"]
        >>> ben = ["on", "on", "off", "on", "off", "off", "on", "on", "on", "on"]
        >>> result = coincide.ac1(ann, ben, categories=["on", "off"])
        >>> round(result.estimate, 2), round(result.working.observed_agreement, 2)
        (0.84, 0.9)
    """
    return analyze(data, options, chance.Gwet())


@command(
    AlphaOptions,
    shell=[
        "coincide alpha ratings.csv --compare complete-cases",
        "coincide alpha scores.xlsx --level interval",
        "coincide alpha labels.parquet --layout long --unit clip --observer worker --value genre --by task",
    ],
)
def alpha(
    data: Source, options: AlphaOptions
) -> Result[AlphaWorking] | Results[Result[AlphaWorking] | UndefinedResult]:
    """Krippendorff's alpha: agreement at any level of measurement, where observers may skip units.

    alpha = 1 − Do / De, observed over expected disagreement. A unit with fewer than two values is listed and adds
    nothing. The method is Krippendorff's (2011).

    Examples:
        >>> import coincide
        >>> ratings = [[1, 1, 1], [2, 2, None], [3, 2, 3], [1, 1, 2], [3, 3, 3], [2, 2, 2]]  # a row per unit
        >>> round(coincide.alpha(ratings, level="ordinal").estimate, 2)
        0.81
        >>> round(coincide.alpha(ratings, level=lambda a, b: abs(a - b)).estimate, 2)  # your own squared distance
        0.73
    """
    return analyze(data, options, chance.Krippendorff())


@command(
    AgreementOptions,
    shell=[
        "coincide fleiss ratings.csv",
        "coincide fleiss counts.csv --layout counts --ci classic",
    ],
)
def fleiss(data: Source, options: AgreementOptions) -> Agreement:
    """Fleiss's kappa, or Scott's pi for two observers: chance comes from the pooled category shares.

    kappa = (pa − pe) / (1 − pe), with pe = Σ π². The method is Scott's (1955) and Fleiss's (1971).

    Examples:
        >>> import coincide
        >>> counts = {"mild": [3, 0, 1, 0, 3], "severe": [0, 3, 2, 3, 0]}  # three ratings of each of five units
        >>> round(coincide.fleiss(counts, layout="counts").estimate, 2)
        0.73
    """
    return analyze(data, options, chance.Fleiss())


@command(
    AgreementOptions,
    shell=[
        "coincide cohen ratings.csv --observers Primary,Second",
        "coincide cohen table.csv --layout table --weights quadratic",
    ],
)
def cohen(data: Source, options: AgreementOptions) -> Agreement:
    """Cohen's kappa, or Conger's for more than two observers: chance comes from each observer's own shares.

    kappa = (pa − pe) / (1 − pe), with pe the mean over pairs of observers of Σ p·p′.
    The method is Cohen's (1960, 1968) and Conger's (1980).

    Examples:
        >>> import coincide
        >>> ann = ["on", "on", "off", "on", "on", "off", "on", "on", "on", "on"]
        >>> ben = ["on", "on", "off", "on", "off", "off", "on", "on", "on", "on"]
        >>> round(float(coincide.cohen(ann, ben)), 2)
        0.74
    """
    return analyze(data, options, chance.Cohen())


@command(
    AgreementOptions,
    shell=[
        "coincide brennan-prediger ratings.csv --categories yes,no",
    ],
)
def brennan_prediger(data: Source, options: AgreementOptions) -> Agreement:
    """Brennan-Prediger (PABAK, Bennett's S): chance is a blind choice among the categories.

    The coefficient is (pa − 1/Q) / (1 − 1/Q). The method is Brennan and Prediger's (1981).

    Examples:
        >>> import coincide
        >>> ann = ["on", "on", "off", "on", "on", "off", "on", "on", "on", "on"]
        >>> ben = ["on", "on", "off", "on", "off", "off", "on", "on", "on", "on"]
        >>> round(coincide.brennan_prediger(ann, ben, categories=["on", "off", "away"]).estimate, 2)
        0.85
    """
    return analyze(data, options, chance.BrennanPrediger())


@command(
    AgreementOptions,
    shell=[
        "coincide percent ratings.csv",
        "coincide percent ratings.csv --cluster client",
    ],
)
def percent(data: Source, options: AgreementOptions) -> Agreement:
    """Pair agreement, as a proportion, with no correction for chance.

    Within each unit, the share of pairs of ratings that match; then the mean over units.

    Examples:
        >>> import coincide
        >>> ann = ["on", "on", "off", "on", "on", "off", "on", "on", "on", "on"]
        >>> ben = ["on", "on", "off", "on", "off", "off", "on", "on", "on", "on"]
        >>> results = coincide.percent(ann, ben, by=["morning"] * 5 + ["evening"] * 5)
        >>> [(each.group, each.estimate) for each in results]
        [('morning', 0.8), ('evening', 1.0)]
    """
    return analyze(data, options, chance.NoChance())
