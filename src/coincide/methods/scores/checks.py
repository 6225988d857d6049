"""The stops that the ICC and concordance share."""

import numpy as np

from coincide.arrays import Floats, renumber
from coincide.data.scores import Scores
from coincide.messages import MOST_LISTED, Place, Refusal, Remedy, Undefined, counted, mention
from coincide.methods.shared.remedies import COMPLETE_CASES
from coincide.stats.anova import FINEST, LARGEST, SMALLEST, resolved


def require_named(scores: Scores, what: str, remedy: str, *remedies: Remedy) -> None:
    """Refuse a count table, which cannot tell who gave which score."""
    if scores.observers is None:
        raise Refusal(
            f"{what} needs to know who gave which score, and a count table cannot tell. {remedy}", remedies=remedies
        )


def require_complete(scores: Scores, why: str, remedy: str, *remedies: Remedy) -> None:
    """Refuse unless each unit was scored by every observer; with groups, by every observer of its group."""
    if scores.complete:
        return
    (unit, observer, _), width = scores.entries, scores.n_columns
    if scores.groups is None:
        group, panel_of, member = np.zeros(len(scores.units), np.int64), np.zeros(width, np.int64), np.arange(width)
    else:
        group = scores.groups.codes.astype(np.int64)
        panel_of, member = np.divmod(renumber(group[unit] * width + observer, (group.max() + 1) * width)[0], width)
    lacking = np.bincount(panel_of, minlength=group.max() + 1)[group] - scores.per_unit
    places: list[Place] = []
    for short in lacking.nonzero()[0][:MOST_LISTED]:
        absent = np.setdiff1d(member[panel_of == group[short]], observer[unit == short])
        places += [scores.locate(short, each) for each in absent[:MOST_LISTED]]
    if places:
        total = int(lacking.sum())
        raise Refusal.at(
            f"{why}, but {counted(total, 'score is', 'scores are')} missing:",
            places,
            remedy,
            total,
            remedies=[*remedies[:1], COMPLETE_CASES, *remedies[1:]],
            kind="missing",
        )


def require_equal_counts(scores: Scores) -> None:
    """Refuse unless the units have equally many scores; with groups, within each group."""
    if scores.complete:
        return
    counts = scores.per_unit
    group = np.zeros(len(counts), np.int64) if scores.groups is None else scores.groups.codes
    most = np.zeros(group.max() + 1, np.int64)
    np.maximum.at(most, group, counts)
    short = (counts < most[group]).nonzero()[0]
    if len(short):
        raise Refusal.at(
            "The one-way ICC needs as many scores for every target, but some are missing:",
            [scores.locate(i, what=f"{counts[i]} of {most[group[i]]} scores") for i in short[:MOST_LISTED]],
            "Fill them in from the source record, if they exist.",
            len(short),
            remedies=[Remedy("Use every score given.", {"incomplete": True})],
            kind="missing",
        )


def require_variation(values: Floats, name: str) -> None:
    """Refuse scores that are all the same, or whose differences the arithmetic cannot hold."""
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise Undefined(f"Every score is {low:g}. With no variance to divide, {name} is undefined.")
    size = max(-low, high)
    if size >= LARGEST or not resolved(size, float((values - low).std())):
        raise out_of_range(name, size)


def out_of_range(name: str, size: float) -> Refusal:
    """The stop for scores of this size that differ, but are not `resolved`."""
    if SMALLEST < size < LARGEST:
        return Undefined(
            f"The scores are near {size:g} and vary by under {FINEST:g} of that, which cannot be told from rounding, "
            f"so {name} is undefined. If the differences are real, subtract a constant from every score at the source."
        )
    return Refusal(
        f"Scores as {'large' if size > 1 else 'small'} as {size:g} cannot be squared and summed safely. "
        f"Look for a mistyped score, or change the unit of measurement, which leaves {name} as it is."
    )


def require_clusters(clusters: int) -> None:
    """Refuse a single cluster."""
    if clusters < 2:
        raise Undefined(
            "Every unit is in one cluster, so nothing shows how clusters differ and there can be no interval. "
            "Add clusters, or leave " + mention("cluster") + " out to speak of this one alone."
        )
