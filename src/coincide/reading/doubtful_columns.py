"""Columns that may or may not be observers: those like the ratings but apart from them, and those unlike them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from coincide.reading import hints
from coincide.reading.samples import ColumnSample, association

KIND = "columns"
MOST_COMPARED = 12  # columns that are compared pair by pair
FEWEST_TELLING = 8  # rows, before poor agreement is taken for more than chance


def doubtful_columns(
    rated: Sequence[ColumnSample], outsiders: Sequence[ColumnSample], *, turned: bool
) -> dict[ColumnSample, str]:
    """Each column to ask about, with the reason. `rated` draw on the same values, and `outsiders` on others."""
    shapes = Counter(each.shape for each in rated)
    series = {shape for shape, count in shapes.items() if count > 1 and "#" in shape}
    found = {each: _reason_to_leave_out(each, rated, series, turned) for each in rated}
    found |= {each: _reason_to_keep(each, rated, series) for each in outsiders if not turned}
    found |= {
        each: "its values are unlike the others'" for each in outsiders if turned and each.kind in ("word", "number")
    }
    return {each: reason for each, reason in sorted(found.items(), key=lambda item: item[0].index) if reason}


def _reason_to_leave_out(
    sample: ColumnSample, rated: Sequence[ColumnSample], series: set[str], turned: bool
) -> str | None:
    name = sample.written
    if sample.shape in series or hints.suggests_one_observer(name):
        return None
    others = [each for each in rated if each is not sample]
    if not name and any(each.written for each in others):
        return "it has no heading"
    named = hints.suggests_context(name) or hints.suggests_observers(name) or (name and hints.suggests_units(name))
    hinted = hints.hinted_summary(name) if len(name) > 3 and "#" not in sample.shape else None
    if ((named and len(name) > 2) or name in ("n", "id", "ID")) or (
        hinted and hinted != hints.hinted_summary(others[0].written)
    ):
        return "it is headed like a context, a name or a summary"
    if turned:
        return "it is headed unlike the others" if series and all(each.shape in series for each in others) else None
    fullest, apart = max(each.filled for each in others), sample.index - 1 not in [each.index for each in others]
    if len(others) > 1 and sample is rated[-1] and 3 * sample.filled <= fullest and (apart or sample.filled == 1):
        return "it is mostly empty, and stands apart from the table"
    if sample.kind == "number" and _lies_apart(sample, others):
        return "its numbers lie apart from those of the other columns"
    outside_series = bool(series) and all(each.shape in series for each in others)
    return _by_agreement(sample, others[:MOST_COMPARED], outside_series) if len(others) > 1 else None


def _lies_apart(sample: ColumnSample, others: Sequence[ColumnSample]) -> bool:
    """Whether its range does not meet that of two other columns whose ranges meet."""
    ranges = [_range(each) for each in others[:MOST_COMPARED] if each.kind == "number"]
    low, high = _range(sample)
    apart = [each for each in ranges if each[0] > high or each[1] < low]
    together = any(a[0] <= b[1] and b[0] <= a[1] for i, a in enumerate(apart) for b in apart[:i])
    return sample.filled >= FEWEST_TELLING / 2 and together and len(apart) > len(ranges) - len(apart)


def _range(sample: ColumnSample) -> tuple[float, float]:
    numbers = [label for label in sample.labels if isinstance(label, float)]
    return min(numbers), max(numbers)


def _by_agreement(sample: ColumnSample, others: Sequence[ColumnSample], outside_series: bool) -> str | None:
    """A poor observer looks much like a column of something else, so the evidence must be strong or come twice."""
    if sample.filled < FEWEST_TELLING or len(others) == MOST_COMPARED:
        return None
    if outside_series and _settles_disagreements(sample, others):
        return "it is headed unlike the others, and never departs from their majority, as a consensus would not"
    pairs = association([sample, *others])
    own, among_others = (each[~np.isnan(each)] for each in (pairs[0], pairs[1:, 1:]))
    if not len(own) or not len(among_others):
        return None
    own_z, others_z = np.arctanh(np.clip([own.max(), among_others.max()], 0, 0.95))
    gap = (others_z - own_z) * np.sqrt(sample.filled - 3)
    unrelated = own_z * np.sqrt(sample.filled - 3) < 2 or own.max() < among_others.max() / 3
    between = others[0].index < sample.index < others[-1].index  # a context seldom stands among the observers
    needed = 1.5 if outside_series or sample.patterned or len(sample.labels) == 1 else 4
    if unrelated and gap > needed + 2 * between:
        return "it has little to do with the other columns, which agree with each other"
    return None


def _settles_disagreements(sample: ColumnSample, others: Sequence[ColumnSample]) -> bool:
    rows = [
        (own, rest)
        for own, *rest in zip(sample.values, *(each.values for each in others), strict=True)
        if own is not None
    ]
    follows = all(rest.count(own) == max(map(rest.count, rest)) for own, rest in rows)
    return follows and sum(len(set(rest)) > 1 for _, rest in rows) >= FEWEST_TELLING / 2


def _reason_to_keep(sample: ColumnSample, rated: Sequence[ColumnSample], series: set[str]) -> str | None:
    """An observer may have used other labels. Dates, remarks, and columns that follow a design are no such thing."""
    if sample.kind not in ("word", "number"):
        return None
    if sample.shape in series or hints.suggests_one_observer(sample.written):
        return "it is headed like an observer, but its values are unlike the others'"
    labels = len({label for each in rated for label in each.labels})
    comparable = 2 <= len(sample.labels) <= min(2 * labels, sample.filled / 2) and labels <= 2 * len(sample.labels) + 1
    if comparable and not sample.patterned and not hints.suggests_context(sample.written):
        return "its values are unlike the others', so it may be a context, or an observer who used other labels"
    return None
