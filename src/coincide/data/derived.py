"""Totals, means and the like on a paper worksheet. One is skipped only when both its name and its arithmetic say so."""

import re
import warnings
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property

import numpy as np
import polars as pl

from coincide.arrays import Floats, Ints
from coincide.data.coding import as_text
from coincide.data.context import column_names
from coincide.data.labels import BLANKS, NO_VALUE
from coincide.data.numbers import read_numbers
from coincide.data.sheet import Sheet
from coincide.data.words import OBSERVER_WORDS, UNIT_WORDS, key, words
from coincide.errors import Place, Refusal, quoted
from coincide.options.ratings import ReadingOptions

_KINDS = {
    "pairable": {"pairable"},
    "agreement": {"agreement", "agree", "match", "ioa", "pi", "pa"},
    "mean": {"mean", "average", "avg"},
    "share": {"proportion", "share", "percent", "percentage", "%", "prevalence", "pk"},
    "total": {"total", "sum", "marginal", "subtotal"},
    "spread": {"sd", "stdev", "std", "variance", "median"},
    "count": {"count", "number", "mu", "n", "all"},
}
_QUALIFIERS = OBSERVER_WORDS | UNIT_WORDS.union(
    "row column col grand overall category pair pairwise pooled observed value rating score".split(),
    "of per by the r p i k m u j x standard deviation".split(),
)
_KEY_WORDS = set().union(*_KINDS.values())
_MAYBE = r"(?i)total|sum|mean|av[eg]|count|number|pairable|agree|ioa|propor|share|percent|%|preval|margin|sd|std|"
_MAYBE += r"varian|median|^\s*(n|all|[mp]_?[uik])\b"
_YES, _NO = {"yes", "y", "true", "+", "agree", "a", "✓"}, {"no", "n", "false", "-", "disagree", "d", "✗"}


def kind_of(name: str) -> str | None:
    """What a line so named would hold, if every word of the name speaks of a summary."""
    found = words(re.sub(r"(?i)\b([mp])[_ ]([uik])\b", r"\1\2", name.translate(str.maketrans("ᵢᵤₖ", "iuk"))))
    if not set(found) <= _KEY_WORDS | _QUALIFIERS:
        return None
    return next((kind for kind, keys in _KINDS.items() if keys.intersection(found)), None)


class _Block:
    """The table's cells as cleaned text and as numbers."""

    def __init__(self, sheet: Sheet, columns: Sequence[int], options: ReadingOptions) -> None:
        texts = pl.concat([as_text(sheet.columns[i]) for i in columns]).fill_null("").str.strip_chars()
        self.shape = (len(columns), len(sheet.rows))
        self.series, self.delimiter, self.options = texts.str.to_lowercase(), sheet.delimiter, options
        self.texts = self.series.to_numpy().reshape(self.shape).T

    @cached_property
    def numbers(self) -> Floats:
        bare = self.series.str.strip_suffix("%")
        return read_numbers(bare, self.delimiter).reshape(self.shape).T

    @cached_property
    def labels(self) -> Ints:
        """A code per distinct label, and -1 for a gap."""
        declared = {key(name) for name in getattr(self.options, "categories", None) or ()}
        gaps = {*BLANKS, *map(key, self.options.marks), *NO_VALUE} - declared - ({"-"} if "+" in self.series else set())
        same = np.where(np.isnan(self.numbers), self.texts, self.numbers.astype(str))
        codes = np.unique(same, return_inverse=True)[1].reshape(same.shape)
        return np.where(self.series.is_in(list(gaps)).to_numpy().reshape(self.shape).T, -1, codes)


def _candidates(kind: str, numbers: Floats, labels: Ints, counted: bool) -> Iterator[Floats]:
    """The values that a line of this kind may hold, beside each row of the data."""
    numbers = np.where(labels < 0, np.nan, numbers)
    size = np.nansum(numbers, 1) if counted else (labels >= 0).sum(1).astype(float)
    if kind == "pairable":
        yield (size >= 2).astype(float)
    if kind in ("total", "count"):
        yield size
        yield np.nansum(numbers, 1)
    if kind == "mean":
        yield np.nanmean(numbers, 1)
    if kind == "spread":
        yield np.nanmedian(numbers, 1)
        for ddof in (0, 1):
            yield from (np.nanstd(numbers, 1, ddof=ddof), np.nanvar(numbers, 1, ddof=ddof))
    if kind == "share":
        shares = np.nansum(numbers, 1) / np.nansum(numbers) if counted else np.nanmean(numbers, 1)
        yield from (shares, 100 * shares)
    if kind == "agreement":
        alike = np.nansum(numbers**2, 1) if counted else sum((labels == c[:, None]).sum(1) * (c >= 0) for c in labels.T)
        agreement = (alike - size) / (size * (size - 1))
        yield from (agreement, 100 * agreement, (agreement == 1).astype(float))


def _first_mismatch(
    kind: str, texts: Sequence[str], shown: Floats, numbers: Floats, labels: Ints, counted: bool
) -> int:
    """Where a line first departs from the arithmetic of its kind, to the digits shown; -1 if nowhere."""
    if kind in ("pairable", "agreement"):
        shown = np.array(
            [1.0 if text in _YES else 0.0 if text in _NO else x for text, x in zip(texts, shown, strict=True)]
        )
    empty = np.array(
        [text in ("", ".") or (np.isnan(x) and text in NO_VALUE) for text, x in zip(texts, shown, strict=True)]
    )
    decimals = np.array([_decimals(text) for text in texts])
    if kind in ("agreement", "share"):
        decimals = np.maximum(decimals, np.where(shown <= 1, 1, 0))
    slack = 0.5 * 10.0**-decimals + 1e-12 * abs(shown)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        wrong = [~empty & ~(abs(shown - values) <= slack) for values in _candidates(kind, numbers, labels, counted)]
    best = min(wrong, key=np.count_nonzero)
    return int(best.argmax()) if best.any() else -1


def _decimals(text: str) -> int:
    digits = re.search(r"[.,]\d+(e[-+]?\d{1,2})?\s*%?$", text)
    exponent = Decimal("0." + digits[0][1:].rstrip("% ")).as_tuple().exponent if digits else 0
    return -exponent if isinstance(exponent, int) else 0


def without_derived(
    sheet: Sheet, names: int, columns: list[int], options: ReadingOptions, *, check_columns: bool = True
) -> tuple[Sheet, list[int]]:
    """The sheet without derived rows, and `columns` without derived ones. Column `names` holds the rows' names."""
    row_kinds = _row_kinds(sheet.columns[names])
    column_kinds = {i: kind for i, at in enumerate(columns) if check_columns and (kind := kind_of(sheet.header[at]))}
    if not (row_kinds or column_kinds) or len(column_kinds) == len(columns):
        return sheet, columns
    block, tabulated = _Block(sheet, columns, options), options.layout in ("counts", "table")
    rows = np.delete(np.arange(len(sheet.rows)), list(row_kinds))
    data = [i for i in range(len(columns)) if i not in column_kinds]

    def mismatch(kind: str, line: tuple[object, object], across: bool) -> int:
        area = np.ix_(rows, data)
        numbers, labels = (part[area] if across else part[area].T for part in (block.numbers, block.labels))
        return _first_mismatch(kind, block.texts[line], block.numbers[line], numbers, labels, tabulated)  # type: ignore[index]

    if row_kinds and tabulated and options.layout == "table":  # a category may be called Average both ways
        alike = {i: kind for i, kind in column_kinds.items() if kind not in ("total", "count")}
        data, column_kinds = sorted([*data, *alike]), {i: kind for i, kind in column_kinds.items() if i not in alike}
        row_kinds = {i: kind for i, kind in row_kinds.items() if kind in ("total", "count")}
        rows = np.delete(np.arange(len(sheet.rows)), list(row_kinds))
    for i, kind in sorted(column_kinds.items(), key=lambda item: item[1] in ("total", "count")):
        wrong = mismatch(kind, (rows, i), across=True) if len(rows) else 0
        if wrong >= 0 and (kind == "total" or (kind == "mean" and not tabulated)) and len(rows):
            raise _does_not_add_up(sheet.place(int(rows[wrong]), columns[i], quoted(block.texts[rows[wrong], i])), kind)
        data = sorted([*data, i]) if wrong >= 0 else data
    derived = []
    for i, kind in row_kinds.items():
        wrong = (
            mismatch(kind, (i, [j for j in data if columns[j] != names]), across=False) if names not in columns else 0
        )
        if wrong >= 0 and kind not in ("count", "pairable") and (names not in columns or kind == "total"):
            raise _does_not_add_up(sheet.place(i, columns[data[wrong]], quoted(block.texts[i, data[wrong]])), kind)
        derived += [i] if wrong < 0 else []
    if skipped := [at for i, at in enumerate(columns) if i not in data]:
        sheet = sheet.noting(f"Skipped as derived from the ratings: {column_names(sheet, skipped, options)}.")
    return sheet.without_rows(np.array(derived, int), "Skipped as derived from the ratings: {}."), [
        columns[i] for i in data
    ]


def _row_kinds(names: pl.Series) -> dict[int, str]:
    if names.dtype != pl.String:
        return {}
    rows = np.flatnonzero(names.str.contains(_MAYBE).fill_null(False).to_numpy())[-1000:]
    return {int(row): kind for row in rows if (kind := kind_of(names[int(row)]))}


def _does_not_add_up(place: Place, kind: str) -> Refusal:
    return Refusal.at(
        f"A line is named as a summary ({kind}), but does not add up from the ratings beside it:",
        [place],
        "Check the ratings against it. Then correct it, delete it, or rename it if it holds ratings.",
    )
