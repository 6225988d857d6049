"""The stops: designs that a coefficient does not fit, and data for which it has no value."""

import numpy as np

from coincide.arrays import Flags, Floats
from coincide.messages import MOST_LISTED, Place, Refusal, Remedy, Undefined, counted, listed, mention, quoted
from coincide.methods.categories.working import CategoryWorking
from coincide.methods.shared.remedies import COMPLETE_CASES
from coincide.stats.agreement import Sample
from coincide.stats.chance import ChanceModel

INCOMPLETE = Remedy("Use every rating, by the method that allows for missing ones.", {"incomplete": True})


def unequal_groups(sample: Sample) -> Flags:
    """The groups whose units differ in their number of ratings. For Cohen, every observer must rate every unit."""
    profiles = sample.profiles
    most = np.zeros(profiles.n_groups)
    np.maximum.at(most, profiles.group, profiles.size)
    wanted = np.where(most >= 2, sample.n_panels, most) if sample.chance.by_observer else most
    return (sample.by_group(profiles.size != wanted[profiles.group]) > 0) & (most >= 2)


def unequal_ratings(working: CategoryWorking, group: str | None) -> Refusal:
    """The stop for missing ratings, with the units that lack them."""
    ratings, profiles, by_observer = working.ratings, working.sample.profiles, working.method.chance.by_observer
    sizes, place = np.unique(profiles.size, return_inverse=True)
    commonest = sizes[::-1][np.bincount(place, profiles.frequency * (sizes >= 2)[place])[::-1].argmax()]
    usual = int(working.sample.n_panels[0] if by_observer else commonest)
    odd = profiles.size != usual
    places: list[Place] = []
    for unit in np.flatnonzero(odd[working.profile_of_unit])[:MOST_LISTED].tolist():
        if len(ratings.observers or ()) == usual:
            gaps = np.flatnonzero(ratings.grid(np.array([unit]))[0] < 0)[:3]
            places += [ratings.locate(unit, int(observer), "missing") for observer in gaps]
        else:
            size = int(profiles.size[working.profile_of_unit[unit]])
            places.append(ratings.locate(unit, None, f"a total of {counted(size, 'rating')}"))
    need = (
        "every observer to rate every unit" if by_observer else f"the same number of ratings ({usual}) for every unit"
    )
    n_odd, where = int(profiles.frequency @ odd), "" if group is None else f" of group {quoted(group)}"
    return Refusal.at(
        f"This method needs {need}, but ratings are missing or unequal in {counted(n_odd, 'unit')}{where}:",
        places,
        "Fill them in from the source records, if they were rated.",
        max(n_odd, len(places)),
        remedies=[COMPLETE_CASES, INCOMPLETE] if by_observer and usual == 2 else [INCOMPLETE, COMPLETE_CASES],
        kind="missing",
    )


def require_totals(totals: Floats, working: CategoryWorking) -> None:
    """Refuse hypothetical category totals that these ratings could not have."""
    labels, n_ratings = working.ratings.scale.labels, sum(working.totals())
    if len(totals) != len(labels) or (totals < 0).any() or (totals % 1).any():
        raise Refusal(
            mention("what_if_totals") + f" needs a count for each of {listed(labels)}, in that order.", kind="option"
        )
    if totals.sum() != n_ratings:
        raise Refusal(
            mention("what_if_totals") + f" adds up to {totals.sum():.0f}, but must equal the {n_ratings} ratings.",
            kind="option",
        )


def why_undefined(chance: ChanceModel, n_pairable: float, n_categories: int, n_clusters: float | None) -> Undefined:
    """The reason that a group has no coefficient."""
    if not n_pairable:
        return Undefined(
            "No unit has two ratings, so none is pairable and there is nothing to compare. "
            "At least two observers must rate the same unit."
        )
    if n_clusters == 1:
        return Undefined(
            "All units lie in a single cluster, and at least two are needed to measure how clusters vary. "
            "Without " + mention("cluster") + " the result speaks of this one only, and takes its units as independent."
        )
    if n_categories < 2 and chance.counts_categories:
        return Undefined(
            "Every rating is in one category, and the coefficient is undefined with fewer than two. "
            "List every category that could have been given with " + mention("categories") + "."
        )
    term = "expected disagreement is zero" if chance.uses_distances else "chance agreement is 1"
    return Undefined(
        f"The coefficient is undefined: the ratings that count do not vary, so {term} and the denominator is zero. "
        "Report the pair agreement (the percent command), or rate units that differ."
    )
