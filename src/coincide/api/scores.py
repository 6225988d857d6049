"""The coefficients for numeric scores."""

from coincide.api.commands import command
from coincide.data.dataset import Source
from coincide.methods.scores.ccc import CCCAnalysis
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.icc import ICCAnalysis
from coincide.methods.scores.icc_working import ICCWorking
from coincide.methods.scores.run import analyze
from coincide.options.scores import CCCOptions, ICCOptions
from coincide.results import Result, Results, UndefinedResult


@command(
    ICCOptions,
    shell=[
        "coincide icc scores.csv --agreement absolute --measure single",
        "coincide icc scores.csv --agreement absolute --measure single --raters random",
        "coincide icc scores.csv --agreement consistency --measure average --incomplete --k 2",
        "coincide icc scores.csv --model one-way --measure single --cluster client",
    ],
)
def icc(data: Source, options: ICCOptions) -> Result[ICCWorking] | Results[Result[ICCWorking] | UndefinedResult]:
    """How much of the variation in numeric scores lies between targets, not between raters?

    The intraclass correlation is the targets' variance over that variance plus error. It is at most 1, and it
    depends on the range of targets sampled. Two questions come first, and have no default: absolute agreement or
    consistency, and one rater's score or the mean of several.

    Reference: Shrout and Fleiss (1979), Psychological Bulletin 86, 420-428.

    Examples:
        >>> import coincide
        >>> scores = {"Ann": [12, 15, 9, 20, 17, 11], "Ben": [14, 16, 9, 23, 18, 14]}
        >>> result = coincide.icc(scores, agreement="absolute", measure="single")
        >>> round(result.estimate, 2), round(result.working.ms_error, 2)
        (0.9, 0.73)
    """
    return analyze(data, options, ICCAnalysis)


@command(
    CCCOptions,
    shell=[
        "coincide ccc meters.csv",
        "coincide ccc scores.csv --observers Ana,Ben --cluster client",
    ],
)
def ccc(data: Source, options: CCCOptions) -> Result[CCCWorking] | Results[Result[CCCWorking] | UndefinedResult]:
    """How closely do two observers' or instruments' numeric scores match?

    Lin's concordance runs from -1 to 1, and is 1 only when every pair of scores is equal. Beside it stand the mean
    difference (bias) and the limits of agreement, which are in the scores' own unit.

    Reference: Bland and Altman (1986), Lancet 327, 307-310.

    Examples:
        >>> import coincide
        >>> result = coincide.ccc([12, 15, 9, 20, 17, 11], [14, 16, 9, 23, 18, 14])
        >>> round(result.estimate, 2), round(result.working.bias, 2)
        (0.89, -1.67)
    """
    return analyze(data, options, CCCAnalysis)
