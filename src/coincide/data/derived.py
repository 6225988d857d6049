"""Totals, means and the like on a paper worksheet. One is skipped only when both its name and its arithmetic say so."""

import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coincide.arrays import Floats, Ints
from coincide.data.coding import as_text, factorize
from coincide.data.context import column_names
from coincide.data.labels import BLANKS, NO_VALUE
from coincide.data.numbers import read_numbers
from coincide.data.sheet import Sheet
from coincide.data.words import OBSERVER_WORDS, UNIT_WORDS, key, words
from coincide.errors import Refusal, quoted
from coincide.options.ratings import ReadingOptions

_KINDS = {
    "pairable": {"pairable"},
    "agreement": {"agreement", "agree", "match", "ioa", "pi", "pa"},
    "mean": {"mean", "average", "avg"},
    "share": {"proportion", "share", "percent", "percentage", "%", "prevalence", "pk"},
    "total": {"total", "sum", "marginal", "subtotal"},
    "spread": {"sd", "stdev", "std", "deviation", "variance", "median"},
    "count": {"count", "number", "mu", "n", "all"},
}
_KEY_WORDS = set().union(*_KINDS.values())
_QUALIFIERS = (OBSERVER_WORDS | UNIT_WORDS).union(
    "row column col grand overall category pair pairwise pooled observed value rating score".split(),
    "of per by the r p i k m u j x standard".split(),
)
MAYBE_DERIVED = rf"(?i)(^|[^a-z])({'|'.join(sorted(_KEY_WORDS))}|[mp][_ ]?[uikᵢᵤₖ])s?([^a-z]|$)"
_YES, _NO = "yes y true + agree a ✓".split(), "no n false - disagree d ✗".split()
_ANSWERS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
_SUMS = ("total", "count")


def kind_of(name: str) -> str | None:
    """What a line so named would hold, if every word of the name speaks of a summary."""
    found = words(re.sub(r"(?i)\b([mp])[_ ]([uik])\b", r"\1\2", name.translate(str.maketrans("ᵢᵤₖ", "iuk"))))
    if not set(found) <= _KEY_WORDS | _QUALIFIERS:
        return None
    return next((kind for kind, keys in _KINDS.items() if keys.intersection(found)), None)


class _Marks(NamedTuple):
    """For each distinct text: its number, a code shared by its spellings (-1 for a gap), and its last digit's place."""

    numbers: Floats
    labels: Ints
    answers: Floats
    last_digit: Floats

    @classmethod
    def of(cls, texts: pl.Series, delimiter: str, options: ReadingOptions) -> "_Marks":
        texts = texts.append(pl.Series([""])).str.strip_chars().str.to_lowercase()
        numbers = read_numbers(texts.str.strip_suffix("%"), delimiter)
        declared = {key(name) for name in getattr(options, "categories", None) or ()} | (
            {"-"} if "+" in texts else set()
        )
        gaps = texts.is_in(list({*BLANKS, *NO_VALUE, *map(key, options.marks)} - declared)).to_numpy()
        labels = factorize(as_text(pl.Series(numbers)).fill_null(texts)).codes
        decimals = texts.str.extract(r"[.,](\d+)").str.len_chars().fill_null(0).to_numpy().astype(int)
        powers = texts.str.extract(r"\de([-+]?\d\d?)$").cast(pl.Int64, strict=False).fill_null(0).to_numpy()
        answers = texts.replace_strict(_ANSWERS, default=np.nan).to_numpy()
        return cls(np.where(gaps, np.nan, numbers), np.where(gaps, -1, labels), answers, 10.0 ** (powers - decimals))

    def first_mismatch(self, kind: str, line: Ints, beside: Ints, *, counts: bool) -> int | None:
        """Where `line` first departs, to the digits shown, from the arithmetic of its kind on each row of `beside`."""
        shown, slack = self.numbers[line], self.last_digit[line] / 2
        if kind in ("pairable", "agreement"):
            shown = np.where(np.isnan(shown), self.answers[line], shown)
        if kind in ("agreement", "share"):
            slack = np.where(shown <= 1, np.minimum(slack, 0.05), slack)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            expected = _arithmetic(kind, self.numbers[beside], self.labels[beside], counts)
            wrong = [(self.labels[line] >= 0) & ~(abs(shown - each) <= slack + 1e-12 * abs(shown)) for each in expected]
        closest = min(wrong, key=lambda flags: int(flags.sum()))
        return int(closest.argmax()) if closest.any() else None


def _arithmetic(kind: str, numbers: Floats, labels: Ints, counts: bool) -> Iterator[NDArray[Any]]:
    """The values that a line of this kind may hold."""
    total = np.nansum(numbers, 1)
    size = total if counts else (labels >= 0).sum(1)
    match kind:
        case "pairable":
            yield size >= 2
        case "total" | "count":
            yield from (size, total)
        case "mean":
            yield np.nanmean(numbers, 1)
        case "spread":
            yield np.nanmedian(numbers, 1)
            yield from (spread(numbers, 1, ddof=ddof) for spread in (np.nanstd, np.nanvar) for ddof in (0, 1))
        case "share":
            shares = total / total.sum() if counts else np.nanmean(numbers, 1)
            yield from (shares, 100 * shares)
        case _:
            matches = ((labels == each[:, None]).sum(1) * (each >= 0) for each in labels.T[:200])
            agreement = ((np.nansum(numbers**2, 1) if counts else sum(matches)) - size) / (size * (size - 1))
            yield from (agreement, 100 * agreement, agreement == 1)


def without_derived(
    sheet: Sheet, names: int, columns: list[int], options: ReadingOptions, *, check_columns: bool = True
) -> tuple[Sheet, list[int]]:
    """The sheet without derived rows, and `columns` without derived ones. Column `names` holds the rows' names."""
    down = _row_kinds(sheet.columns[names])
    across = {i: kind for i, at in enumerate(columns) if check_columns and (kind := kind_of(sheet.header[at]))}
    if options.layout == "table":  # a category may be called Average both ways
        down, across = ({i: kind for i, kind in kinds.items() if kind in _SUMS} for kinds in (down, across))
    if not (down or across) or len(across) == len(columns) or len(down) == len(sheet.rows):
        return sheet, columns
    codes, texts = factorize(pl.concat([as_text(sheet.columns[i]) for i in columns]))
    grid, marks = codes.reshape(len(columns), -1).T, _Marks.of(texts, sheet.delimiter, options)
    counts, rows = options.layout in ("counts", "table"), np.delete(np.arange(len(grid)), list(down))

    data = [i for i in range(len(columns)) if i not in across]
    for i, kind in sorted(across.items(), key=lambda item: item[1] in _SUMS):
        wrong = marks.first_mismatch(kind, grid[rows, i], grid[rows][:, data], counts=counts)
        if wrong is not None and (kind == "total" or (kind == "mean" and not counts)):
            raise _does_not_add_up(sheet, int(rows[wrong]), columns[i], kind)
        data = data if wrong is None else sorted([*data, i])
    if skipped := [at for i, at in enumerate(columns) if i not in data]:
        sheet = sheet.noting(f"Skipped as derived from the ratings: {column_names(sheet, skipped, options)}.")

    derived = []
    for i, kind in down.items():
        wrong = marks.first_mismatch(kind, grid[i, data], grid[rows][:, data].T, counts=counts)
        if wrong is None:
            derived.append(i)
        elif kind == "total" or (names not in columns and kind not in ("count", "pairable")):
            raise _does_not_add_up(sheet, i, columns[data[wrong]], kind)
    sheet = sheet.without_rows(np.array(derived, int), "Skipped as derived from the ratings: {}.")
    return sheet, [columns[i] for i in data]


def _row_kinds(names: pl.Series) -> dict[int, str]:
    if names.dtype != pl.String:
        return {}
    start = max(len(names) - 100_000, 0)  # past any worksheet's length, a summary can stand only at the end
    rows = names[start:].str.contains(MAYBE_DERIVED).arg_true().tail(50).to_list()
    return {start + row: kind for row in rows if (kind := kind_of(names[start + row]))}


def _does_not_add_up(sheet: Sheet, row: int, column: int, kind: str) -> Refusal:
    return Refusal.at(
        f"A line is named as a summary ({kind}), but does not add up from the ratings beside it:",
        [sheet.place(row, column, quoted(sheet.columns[column][row]))],
        "Check the ratings against it. Then correct it, delete it, or rename it if it holds ratings.",
    )
