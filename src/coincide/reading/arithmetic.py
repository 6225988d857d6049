"""Whether a row or column is worked out from others: a sum, a mean, a share, or a line of the paper worksheets."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Floats, Ints
from coincide.reading.samples import Value, value_of
from coincide.sources.spelling import key

CLOSE = 0.05  # however few digits are shown, a proportion must come this near
MOST_TALLIED = 20  # labels whose tally a line may be
MOST_PAIRED = 200  # observers whose agreement a line may be

_YES, _NO = "yes y true + agree a ✓".split(), "no n false - disagree d ✗".split()
_ANSWERS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
_DECIMALS = re.compile(r"[.,](\d+)")
_FRACTION = re.compile(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})")


@dataclass(frozen=True)
class Cases:
    """What a line may be worked out from: for each of its cells, a row of ratings. `labels` has -1 for a gap."""

    numbers: Floats
    labels: Ints
    counts: bool = False  # the cells are counts of ratings

    @classmethod
    def of(cls, lines: Sequence[Sequence[Value]], *, counts: bool) -> "Cases":
        """From lines that run beside the one to test."""
        seen: dict[Value, int] = {None: -1}
        labels = [[seen.setdefault(each, len(seen) - 1) for each in line] for line in lines]
        numbers = np.array([each if isinstance(each, float) else np.nan for each in [*seen][1:]] + [np.nan])
        return cls(numbers[np.array(labels).T], np.array(labels).T, counts)

    def take(self, lines: Ints | slice) -> "Cases":
        """Only some of the lines."""
        return Cases(self.numbers[:, lines], self.labels[:, lines], self.counts)

    def results(self, kind: str) -> Iterator[NDArray[Any]]:
        """The values that a line of this kind may hold."""
        numbers, labels, total = self.numbers, self.labels, np.nansum(self.numbers, 1)
        size = total if self.counts else (labels >= 0).sum(1)
        worded = np.unique(labels[np.isnan(numbers) & (labels >= 0)])[:MOST_TALLIED]
        tallies = ((labels == label).sum(1) for label in worded)
        match kind:
            case "pairable":
                yield size >= 2
            case "sum":
                yield total
            case "total" | "count":
                yield from (size, total, *tallies)
            case "mean":
                yield np.nanmean(numbers, 1)
            case "difference" if numbers.shape[1] == 2:
                yield from (sign(numbers[:, 0] - numbers[:, 1]) for sign in (np.positive, np.negative, np.abs))
            case "spread":
                low, high = np.nanmin(numbers, 1), np.nanmax(numbers, 1)
                yield from (np.nanmedian(numbers, 1), low, high, high - low, *self.results("difference"))
                yield from (spread(numbers, 1, ddof=ddof) for spread in (np.nanstd, np.nanvar) for ddof in (0, 1))
            case "share":
                shares = total / total.sum() if self.counts else np.nanmean(numbers, 1)
                yield from (scale * each for each in (shares, *(t / size for t in tallies)) for scale in (1, 100))
            case "agreement":
                yield from self._agreements(size)

    def _agreements(self, size: NDArray[Any]) -> Iterator[NDArray[Any]]:
        matches = ((self.labels == each[:, None]).sum(1) * (each >= 0) for each in self.labels.T[:MOST_PAIRED])
        pairs = ((np.nansum(self.numbers**2, 1) if self.counts else sum(matches)) - size) / (size * (size - 1))
        yield from (pairs, 100 * pairs, pairs == 1)
        if not self.counts:
            low, high = np.nanmin(self.numbers, 1), np.nanmax(self.numbers, 1)
            smaller_by_larger = np.where(low == high, 1, low / high)
            yield from (smaller_by_larger, 100 * smaller_by_larger, pairs < 1)


@dataclass(frozen=True)
class Line:
    """A row or column that may be a summary, as its cells are written."""

    texts: Sequence[str]

    @cached_property
    def given(self) -> NDArray[np.bool_]:
        """Which cells hold something."""
        return np.array([value_of(text) is not None for text in self.texts], bool)

    @cached_property
    def numbers(self) -> Floats:
        """Each cell's number, or NaN. One such as 4/5 is a share."""
        return np.array([_number(text) for text in self.texts], np.float64)

    @cached_property
    def decimals(self) -> Ints:
        """The digits that each cell shows after the point."""
        found = map(_DECIMALS.search, self.texts)
        return np.array(
            [9 if "/" in text else len(each[1]) if each else 0 for text, each in zip(self.texts, found, strict=True)]
        )

    def first_mismatch(self, kind: str, cases: Cases, *, closely: bool = False) -> int | None:
        """Where it first departs, to the digits shown, from the arithmetic of a kind. None if it never does."""
        shown, slack = self.numbers, 10.0 ** -self.decimals.clip(max=12) / 2
        if kind in ("pairable", "agreement"):
            shown = np.where(np.isnan(shown), [_ANSWERS.get(key(text), np.nan) for text in self.texts], shown)
        if kind in ("agreement", "share"):
            slack = np.where(shown <= 1, np.minimum(slack, CLOSE), slack)
        elif closely:
            slack = np.minimum(slack, CLOSE)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            wrong = [self.given & ~(abs(shown - each) <= slack + 1e-12 * abs(shown)) for each in cases.results(kind)]
        closest = min(wrong, key=lambda flags: int(flags.sum()), default=self.given)
        return int(closest.argmax()) if closest.any() else None

    def is_(self, kind: str, cases: Cases, *, closely: bool = False) -> bool:
        """Whether it has a value, and every one is of this kind."""
        return bool(self.given.any()) and self.first_mismatch(kind, cases, closely=closely) is None


def _number(text: str) -> float:
    if share := _FRACTION.fullmatch(text.strip()):
        return int(share[1]) / int(share[2])
    value = value_of(text)
    return value if isinstance(value, float) else np.nan
