"""Count once. Units with the same category counts are one profile with a frequency, and all else follows from that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from coincide.arrays import Floats, Ints, renumber, row_blocks, run_starts

EXACT = 2**53  # whole numbers below this add up exactly as floats
BATCH = 1 << 21  # category totals held at once across groups


class Entries(NamedTuple):
    """Sparse ratings: row `row[i]` has `count[i]` ratings (one, if None) in `category[i]`, from `observer[i]`."""

    row: Ints
    category: Ints
    count: Ints | None = None  # type: ignore[assignment]  # hides tuple.count
    observer: Ints | None = None

    def take(self, chosen: Ints) -> "Entries":
        """These entries."""
        count, observer = (None if part is None else part[chosen] for part in (self.count, self.observer))
        return Entries(self.row[chosen], self.category[chosen], count, observer)


# A rows × observers grid of category codes with -1 for a gap, or its sparse form.
Cells: TypeAlias = Ints | Entries


def as_entries(cells: Cells) -> Entries:
    """The sparse form of any cells."""
    if isinstance(cells, Entries):
        return cells
    flat = cells.ravel()
    given = np.flatnonzero(flat >= 0)
    row = given // cells.shape[1]
    return Entries(row, flat[given], None, given - row * cells.shape[1])


@dataclass(frozen=True, eq=False)
class Profiles:
    """Profile p stands for `frequency[p]` units of `size[p]` ratings each. Frequencies may be fractional.

    `row`, `category` and `count` list the counts above zero, ordered by profile and then category.
    `marks` also keeps who gave each rating. Groups are analyzed apart; a cluster lies within one group.
    """

    n_categories: int
    frequency: Floats
    size: Floats
    row: Ints
    category: Ints
    count: Floats
    group: Ints
    n_groups: int = 1
    cluster: Ints | None = None
    marks: Entries | None = None

    @cached_property
    def slot(self) -> Ints:
        """Each count's place in a flattened groups × categories array."""
        return self.category if self.n_groups == 1 else self.group[self.row] * self.n_categories + self.category


def count_profiles(
    cells: Cells,
    n_rows: int,
    n_categories: int,
    *,
    frequency: Floats | None = None,
    group: Ints | None = None,
    cluster: Ints | None = None,
    by_observer: bool = False,
) -> tuple[Profiles, Ints | None]:
    """Reduce rows of ratings to profiles. Also gives each row's profile, or None where every row is its own."""
    group = np.zeros(n_rows, np.int64) if group is None else group.astype(np.int64)
    n_groups = int(group.max(initial=0)) + 1
    strata = group if cluster is None else cluster
    if not (by_observer or isinstance(cells, Entries)) and cells.shape[1] >= 100 and n_categories <= 20:
        dense = np.stack([(cells == k).view(np.uint8).sum(1, np.uint32) for k in range(n_categories)], 1)
        cells = Entries(np.nonzero(dense)[0], np.nonzero(dense)[1], dense[dense > 0])
    base = (int(_sizes(cells, n_rows).max()) if isinstance(cells, Entries) else cells.shape[1]) + 1
    span = base ** min(n_categories, 64)
    n_strata = n_groups if cluster is None else int(cluster.max()) + 1
    if by_observer or span >= EXACT or n_rows < 200:
        entries = as_entries(cells)
        row, category, count = _tally(entries, n_rows, n_categories)
        weights = np.ones(n_rows) if frequency is None else frequency
        size = np.bincount(row, count, n_rows).astype(np.float64, copy=False)
        marks = entries if by_observer else None
        return Profiles(n_categories, weights, size, row, category, count, group, n_groups, cluster, marks), None

    # A row's counts are the digits of one number.
    powers = base ** np.arange(n_categories)
    keys = _row_sums(cells, powers, n_rows)
    distinct, of_row = renumber(keys, span)
    counts = distinct[:, None] // powers % base
    if n_strata > 1:
        kinds = len(distinct)
        distinct, of_row = renumber(strata * np.int64(kinds) + of_row, n_strata * kinds)
        counts = counts.take(distinct % kinds, 0)
    filled = np.flatnonzero(counts > 0)
    row = filled // n_categories
    count = counts.ravel()[filled].astype(np.float64)
    example = np.empty(len(distinct), np.intp)
    example[of_row] = np.arange(n_rows)
    profiles = Profiles(
        n_categories,
        np.bincount(of_row, frequency).astype(np.float64),
        np.bincount(row, count, len(counts)).astype(np.float64),
        row,
        filled - row * n_categories,
        count,
        group[example],
        n_groups,
        None if cluster is None else cluster[example],
    )
    return profiles, of_row


def _sizes(entries: Entries, n_rows: int) -> Ints:
    return np.bincount(entries.row, entries.count, n_rows)


def _row_sums(cells: Cells, values: Ints, n_rows: int) -> Ints:
    """Each row's total of its categories' values."""
    table = np.concatenate([values, [0.0]])
    if isinstance(cells, Entries):
        weights = table[cells.category] if cells.count is None else table[cells.category] * cells.count
        return np.bincount(cells.row, weights, n_rows).astype(np.int64)
    sums, ones = np.empty(n_rows, np.int64), np.ones(cells.shape[1])
    for block in row_blocks(*cells.shape):
        sums[block] = table.take(cells[block]) @ ones
    return sums


def _tally(entries: Entries, n_rows: int, n_categories: int) -> tuple[Ints, Ints, Floats]:
    """Row, category and count of each pair that occurs, in order."""
    keys = entries.row.astype(np.int64) * n_categories + entries.category
    if n_rows * n_categories <= 2 * len(keys) + 4096:
        dense = np.bincount(keys, entries.count)
        keys = np.flatnonzero(dense > 0)
        count = dense[keys]
    elif entries.count is None:
        keys.sort()
        starts = run_starts(keys)
        keys, count = keys[starts], np.diff(starts, append=len(keys))
    else:
        keys, place = np.unique(keys, return_inverse=True)
        count = np.bincount(place, entries.count)
    row = keys // n_categories
    narrow = np.int32 if len(keys) > 1 << 20 and max(n_rows, n_categories) < 2**31 else np.int64
    return (
        row.astype(narrow, copy=False),
        (keys - row * n_categories).astype(narrow, copy=False),
        count.astype(np.float64, copy=False),
    )


def pairs_within(row: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of positions i < j with the same row, a batch at a time. `row` is in order."""
    first, gap = np.arange(len(row)), 1
    while len(first):
        first = first[: np.searchsorted(first, len(row) - gap)]
        first = first[row[first] == row[first + gap]]
        yield first, first + gap
        gap += 1


class GroupBatch(NamedTuple):
    """Groups that use equally many categories, renumbered from 0. `categories[g]` lists group g's own."""

    groups: Ints
    categories: Ints
    profiles: Profiles


def batches(profiles: Profiles, *, own_categories: bool, cost: Ints) -> Iterator[GroupBatch]:
    """Split many groups into batches of bounded size. `cost` is the room that each group needs per category."""
    q, n_groups = profiles.n_categories, profiles.n_groups
    if own_categories:
        pairs = renumber(profiles.slot, n_groups * q)[0]
        widths = np.bincount(pairs // q, minlength=n_groups)
    else:
        pairs, widths = np.arange(0), np.full(n_groups, q)
    starts = widths.cumsum() - widths
    for width in np.unique(widths[widths > 0]):
        alike = np.flatnonzero(widths == width)
        cuts = run_starts((cost[alike] * width).cumsum() // BATCH)
        for groups in np.split(alike, cuts[1:]):
            if own_categories:
                categories = pairs[starts[groups, None] + np.arange(width)] % q
            else:
                categories = np.broadcast_to(np.arange(q), (len(groups), q))
            yield GroupBatch(groups, categories, _select(profiles, groups, categories))


def _select(profiles: Profiles, groups: Ints, categories: Ints) -> Profiles:
    q, width = profiles.n_categories, categories.shape[1]
    if len(groups) == profiles.n_groups and width == q:
        return profiles
    place = np.full(profiles.n_groups, -1)
    place[groups] = np.arange(len(groups))
    kept = place[profiles.group] >= 0
    new_row, group = kept.cumsum() - 1, place[profiles.group[kept]]
    slots = (np.arange(len(groups))[:, None] * q + categories).ravel()

    def narrowed(entries: Entries) -> Entries:
        entries = entries.take(np.flatnonzero(kept[entries.row]))
        row = new_row[entries.row]
        category = entries.category if width == q else np.searchsorted(slots, group[row] * q + entries.category) % width
        return entries._replace(row=row, category=category)

    counts = narrowed(Entries(profiles.row, profiles.category))
    return replace(
        profiles,
        n_categories=width,
        frequency=profiles.frequency[kept],
        size=profiles.size[kept],
        row=counts.row,
        category=counts.category,
        count=profiles.count[kept[profiles.row]],
        group=group,
        n_groups=len(groups),
        cluster=None if profiles.cluster is None else profiles.cluster[kept],
        marks=profiles.marks and narrowed(profiles.marks),
    )
