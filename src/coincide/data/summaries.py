"""What a total, a mean and the like are called on a worksheet, and what they come to."""

import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coincide.arrays import Floats, Ints
from coincide.data.coding import as_text, factorize
from coincide.data.labels import BLANKS, NO_VALUE
from coincide.data.numbers import read_numbers
from coincide.data.words import OBSERVER_WORDS, UNIT_WORDS, key, names_one_observer, words
from coincide.options.ratings import ReadingOptions

# Words that name a summary, and then those that only hint at one.
_KINDS = {
    "pairable": ("pairable", ""),
    "agreement": ("agreement agree match ioa pi pa", "same disagree disagreement kappa icc"),
    "mean": ("mean average avg", "m"),
    "share": ("proportion share percent percentage % prevalence pk pj", ""),
    "total": ("total sum marginal subtotal", "σ overall"),
    "spread": (
        "sd stdev std deviation variance median",
        "min minimum smaller max maximum larger range diff difference",
    ),
    "count": ("count number mu n all", "#"),
}
_NAMING = {kind: set(naming.split()) for kind, (naming, _) in _KINDS.items()}
_HINTING = {kind: {*naming.split(), *hinting.split()} for kind, (naming, hinting) in _KINDS.items()}
_KEY_WORDS = set().union(*_NAMING.values())
_QUALIFIERS = (OBSERVER_WORDS | UNIT_WORDS).union(
    "row column col grand overall category pair pairwise pooled observed value rating score".split(),
    "of per by the r p i k m u j x standard".split(),
)
MAYBE_DERIVED = rf"(?i)(^|[^a-z])({'|'.join(sorted(_KEY_WORDS))}|[mp][_ ]?[uijkᵢᵤₖ])s?([^a-z]|$)"
_YES, _NO = "yes y true + agree a ✓".split(), "no n false - disagree d ✗".split()
_ANSWERS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
_SUBSCRIPTS = str.maketrans("ᵢᵤₖ", "iuk")
_SYMBOL = re.compile(r"(?i)\b([mp])[_ ]([uijk])\b")

CLOSE = 0.05  # however few digits are shown, a proportion or a merely hinted summary must come this near
MOST_TALLIED = 20  # labels whose tally a line may be
MOST_PAIRED = 200  # observers whose agreement a line may be


def _words(name: str) -> set[str]:
    return set(words(_SYMBOL.sub(r"\1\2", name.translate(_SUBSCRIPTS))))


def kind_of(name: str) -> str | None:
    """What a line so named would hold, if every word of the name speaks of a summary."""
    found = _words(name)
    return _first_kind(found, _NAMING) if found <= _KEY_WORDS | _QUALIFIERS else None


def hinted_kind(name: str) -> str | None:
    """What it might hold, if some word does: 'Total responses', 'Exact agreement' or 'Range'."""
    found = _words(name)
    kind = "agreement" if found >= {"smaller", "larger"} else _first_kind(found, _HINTING)
    return None if kind is None or names_one_observer(name) else kind


def _first_kind(found: set[str], kinds: dict[str, set[str]]) -> str | None:
    return next((kind for kind, keys in kinds.items() if keys & found), None)


class Marks(NamedTuple):
    """For each distinct text: its number, a code shared by its spellings (-1 for a gap), and its last digit's place."""

    numbers: Floats
    labels: Ints
    answers: Floats
    last_digit: Floats
    counts: bool

    @classmethod
    def of(cls, texts: pl.Series, delimiter: str, options: ReadingOptions) -> "Marks":
        """Read the distinct texts of a table."""
        texts = texts.append(pl.Series([""])).str.strip_chars().str.to_lowercase()
        numbers = read_numbers(texts.str.strip_suffix("%"), delimiter)
        declared = {key(name) for name in getattr(options, "categories", None) or ()}
        declared |= {"-"} if "+" in texts else set()
        gaps = texts.is_in(list({*BLANKS, *NO_VALUE, *map(key, options.marks)} - declared)).to_numpy()
        labels = factorize(as_text(pl.Series(numbers)).fill_null(texts)).codes
        decimals = texts.str.extract(r"[.,](\d+)").str.len_chars().fill_null(0).to_numpy().astype(int)
        powers = texts.str.extract(r"\de([-+]?\d\d?)$").cast(pl.Int64, strict=False).fill_null(0).to_numpy()
        return cls(
            np.where(gaps, np.nan, numbers),
            np.where(gaps, -1, labels),
            texts.replace_strict(_ANSWERS, default=np.nan).to_numpy(),
            10.0 ** (powers - decimals),
            options.layout in ("counts", "table"),
        )

    def first_mismatch(self, kind: str, line: Ints, beside: Ints, *, hinted: bool = False) -> int | None:
        """Where `line` first departs, to the digits shown, from the arithmetic of its kind on each row of `beside`."""
        shown, slack = self.numbers[line], self.last_digit[line] / 2
        if kind in ("pairable", "agreement"):
            shown = np.where(np.isnan(shown), self.answers[line], shown)
        if kind in ("agreement", "share"):
            slack = np.where(shown <= 1, np.minimum(slack, CLOSE), slack)
        elif hinted:
            slack = np.minimum(slack, CLOSE)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            expected = self._arithmetic(kind, self.numbers[beside], self.labels[beside])
            wrong = [(self.labels[line] >= 0) & ~(abs(shown - each) <= slack + 1e-12 * abs(shown)) for each in expected]
        closest = min(wrong, key=lambda flags: int(flags.sum()))
        return int(closest.argmax()) if closest.any() else None

    def _arithmetic(self, kind: str, numbers: Floats, labels: Ints) -> Iterator[NDArray[Any]]:
        """The values that a line of this kind may hold."""
        total, low, high = np.nansum(numbers, 1), np.nanmin(numbers, 1), np.nanmax(numbers, 1)
        size = total if self.counts else (labels >= 0).sum(1)
        worded = np.unique(labels[np.isnan(numbers) & (labels >= 0)])[:MOST_TALLIED]
        tallies = ((labels == label).sum(1) for label in worded)
        match kind:
            case "pairable":
                yield size >= 2
            case "total" | "count":
                yield from (size, total, *tallies)
            case "mean":
                yield np.nanmean(numbers, 1)
            case "spread":
                yield from (np.nanmedian(numbers, 1), low, high, high - low)
                yield from (spread(numbers, 1, ddof=ddof) for spread in (np.nanstd, np.nanvar) for ddof in (0, 1))
            case "share":
                shares = total / total.sum() if self.counts else np.nanmean(numbers, 1)
                yield from (scale * each for each in (shares, *(t / size for t in tallies)) for scale in (1, 100))
            case _:
                matches = ((labels == each[:, None]).sum(1) * (each >= 0) for each in labels.T[:MOST_PAIRED])
                pairs = ((np.nansum(numbers**2, 1) if self.counts else sum(matches)) - size) / (size * (size - 1))
                yield from (pairs, 100 * pairs, pairs == 1)
                if not self.counts:
                    smaller_by_larger = np.where(low == high, 1, low / high)
                    yield from (smaller_by_larger, 100 * smaller_by_larger, pairs < 1)
