"""What a reader should know beside a coefficient on categories."""

from coincide.data.ratings import Ratings
from coincide.messages import Note, Remedy, counted
from coincide.methods.categories.figures import Figures
from coincide.methods.categories.method import Method
from coincide.options.categories import CategoryOptions

MOST_DECLARED = 30  # categories, in a remedy that lists them
_COUNT_TABLE = "A count table cannot tell who gave which rating, so there is nothing to show by observer."
TWO_CHANCE_MODELS = (
    "AC1 and Fleiss's kappa start from the same observed agreement, but model chance differently: when one category "
    "dominates, Fleiss's chance term rises and AC1's falls. So the two are not interchangeable."
)
HYPOTHETICAL = (
    "This is a hypothetical view, not a result: the unit agreements are real, and the category totals are not."
)
COMPLETE_CASES = (
    "Leaving out every unit with a gap gives a different data set, not a repair: "
    "its units, observer mix and category mix may all differ from those of the main result."
)
_INTERVALS = {
    "calibrated": "The adjustment for small samples is Coincide's own method (the calibrated, or pseudo-unit Beta, "
    "interval). It was checked by simulation, and is not peer reviewed.",
    "classic": "The classic interval is Gwet's (2014) standard error with Student's t.",
    "bootstrap": "The interval is the percentile bootstrap over {drawn}, with {resamples:,} resamples and seed {seed}.",
}


def beside(found: Figures, ratings: Ratings, method: Method, options: CategoryOptions) -> list[str]:
    """The notes of one result: on the reading, the value, the design and the interval."""
    n_single = int(found.n_units - found.n_pairable)
    return [
        *ratings.notes,
        *([_COUNT_TABLE] if ratings.observers is None else []),
        *_surprise(method, found.estimate, found.agreement),
        *_design(method, int(found.n_categories), ratings, n_single),
        *_interval(options, found, clustered=ratings.clusters is not None),
    ]


def _interval(options: CategoryOptions, found: Figures, *, clustered: bool) -> list[str]:
    """How the interval was made, and what it assumes."""
    if options.ci == "none":
        return []
    drawn = "clusters" if clustered else "units"
    notes = [_INTERVALS[options.ci].format(drawn=drawn, resamples=options.resamples, seed=options.seed)]
    if options.ci != "calibrated" and found.n_independent < 100:
        notes[0] += f" With few {drawn} or high agreement it is often too narrow."
    if clustered:
        notes.append(
            f"The interval takes the {counted(int(found.n_independent), 'cluster')} as independent, not the units."
        )
    if found.n_failed:
        notes.append(f"The coefficient was undefined in {found.n_failed:,.0f} resamples, which were left out.")
    return notes


def _design(method: Method, n_categories: int, ratings: Ratings, n_single: int) -> list[str]:
    """What the coefficient took for granted."""
    notes: list[str] = []
    if method.chance.counts_categories and not (ratings.scale.declared or ratings.headed):
        remedies = []
        if len(labels := ratings.scale.labels) <= MOST_DECLARED and not ratings.origin.coded:
            remedies.append(
                Remedy("Declare the categories, adding any that went unused.", {"categories": list(labels)})
            )
        text = (
            f"No categories were declared, so the {n_categories} that occur were counted. "
            "The coefficient depends on that number, which should count every category that could have been given."
        )
        notes.append(Note(text, "categories", remedies=remedies))
    if n_single and not method.chance.by_value:
        have = "has" if n_single == 1 else "have"
        use = "count toward the category shares, but not" if method.chance.uses_shares else "do not count"
        notes.append(f"{counted(n_single, 'unit')} {have} one rating. Such units {use} toward observed agreement.")
    return notes


def _surprise(method: Method, estimate: float, agreement: float) -> list[str]:
    """Why a value is negative, or far below the agreement that was observed."""
    if agreement >= 0.7 and estimate < 0.4:
        cause = (
            "Most ratings fall in few categories, so observers would often match even without looking at the units."
            if method.metric == "nominal"
            else "The weights give credit to most pairs of the categories in use, so chance alone earns nearly as much."
        )
        sign = "is negative" if estimate < 0 else "is much lower"
        return [f"Observed agreement is {agreement:.0%}, yet the coefficient {sign}. {cause}"]
    if estimate < -1e-12:
        return [
            "The coefficient is negative: the observers disagree more than the chance model expects. "
            "That can happen by chance in a small sample, or when observers use the categories in opposite ways."
        ]
    return []
