"""Long columns of text, which Polars holds and codes. This module loads Polars, so only large sources import it."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import cast

import numpy as np
import polars as pl

from coincide.arrays import Flags, Ints, first_rows, first_seen, recode, run_starts
from coincide.sources.columns import Coded, Column, Levels, NumberColumn, Rows
from coincide.sources.spelling import PADDING

MOST_LISTED = 10_000  # distinct texts that become a Python list
FEWEST_ASIDE = 200_000  # cells, from which a column is coded on a thread of its own
FEWEST_HELD = 2000  # cells, below which Python codes a column sooner than Polars


class SeriesColumn(Column):
    """Text that is coded only if it is used, so that a column of remarks costs nothing."""

    def __init__(self, series: pl.Series) -> None:
        self.series = series
        self._coding: Future[Coded] | None = None

    @cached_property
    def coded(self) -> Coded:  # type: ignore[override]
        return self._coding.result() if self._coding else self._code()

    def start_coding(self) -> None:
        if len(self) >= FEWEST_ASIDE and self._coding is None and "coded" not in vars(self):
            pool = ThreadPoolExecutor(1)
            self._coding = pool.submit(self._code)
            pool.shutdown(wait=False)

    def _code(self) -> Coded:
        codes, values = factorize(self.series)
        if (blank := _blank(values)).any():
            codes, values = recode(codes, np.where(blank, -1, (~blank).cumsum() - 1)), values.filter(~blank)
        return Coded(codes, values.to_list() if len(values) <= MOST_LISTED else values)

    def __len__(self) -> int:
        return len(self.series)

    def texts(self, rows: Rows = slice(None)) -> list[str]:
        return [text if text and not text.isspace() else "" for text in self.series[rows].to_list()]

    def empty(self, rows: Rows = slice(None)) -> Flags:
        return _blank(self.series[rows])

    def equal_to(self, text: str) -> Ints:
        return (self.series == text).arg_true().to_numpy().astype(np.int64)

    def _take(self, rows: Rows) -> Column:
        return SeriesColumn(self.series[rows])

    def stacked(self, others: Sequence[Column]) -> Column:
        return SeriesColumn(pl.concat([self.series, *(cast(SeriesColumn, each).series for each in others)]))


def _blank(texts: pl.Series) -> Flags:
    maybe: Flags = (texts < "!").fill_null(True).to_numpy(writable=True)  # spaces sort before "!"
    rows = np.flatnonzero(maybe)
    maybe[rows] = ~texts.gather(rows).str.contains(r"\S").fill_null(False).to_numpy()
    return maybe


def from_series(series: pl.Series) -> Column:
    """A column of a Polars frame that holds single values."""
    dtype = series.dtype
    exact = not (series.has_nulls() and dtype.is_integer()) or bool(series.is_between(-(2**53), 2**53).all())
    if dtype.is_numeric() and dtype != pl.Int128 and exact:
        widened = dtype.is_decimal() or (dtype.is_integer() and series.has_nulls())
        return NumberColumn((series.cast(pl.Float64) if widened else series).to_numpy())
    if dtype == pl.Duration:
        return NumberColumn(series.dt.total_microseconds().cast(pl.Float64).to_numpy() / 1e6)
    texts = series.cast(pl.String)
    column = SeriesColumn(texts) if len(texts) >= FEWEST_HELD else Column.of(texts.to_list())
    if isinstance(dtype, pl.Enum):
        column.levels = Levels(tuple(dtype.categories), ordered=True)
    return column


def factorize(texts: pl.Series) -> Coded:
    """Code the cells exactly as they are."""
    if len(texts) > 100_000 and not texts.has_nulls() and texts.gather_every(len(texts) // 20_000).n_unique() > 10_000:
        texts = texts.rechunk()  # gathering across chunks is ten times as slow
        like = _first_alike(texts)
        is_first = like == np.arange(len(like), dtype=like.dtype)
        return Coded((is_first.cumsum(dtype=np.int32) - 1)[like], texts.filter(is_first))
    return _by_hash_table(texts)


def _by_hash_table(texts: pl.Series) -> Coded:
    categories = pl.Categories.random()
    physical = texts.cast(pl.Categorical(categories)).to_physical()
    keys = (physical.cast(pl.Int64).fill_null(-1) if physical.has_nulls() else physical).to_numpy()
    codes, seen = first_seen(keys, int(keys.max(initial=0)) + 1)
    return Coded(codes, texts.gather(first_rows(codes, len(seen))))


def _first_alike(texts: pl.Series) -> Ints:
    """For each text, the first row that has it. With very many distinct texts, sorting hashes beats a hash table."""
    bits = np.uint64(len(texts).bit_length())
    packed = texts.hash().to_numpy() << bits
    packed |= np.arange(len(texts), dtype=np.uint64)
    packed.sort()
    rows = (packed & np.uint64(2 ** int(bits) - 1)).astype(np.uint32)
    starts = run_starts(packed >> bits)
    like: Ints = np.empty_like(rows)
    like[rows] = np.repeat(rows[starts], np.diff(starts, append=len(rows)))
    collided = (texts.gather(like) != texts).arg_true().to_numpy()
    if len(collided):
        codes, values = _by_hash_table(texts.gather(collided))
        like[collided] = collided[first_rows(codes, len(values))][codes]
    return like


def name_keys(names: pl.Series, *, exact: bool) -> Column | None:
    """Very many distinct names coded by what their spellings share, or None if no two share it."""

    def folded(texts: pl.Series) -> pl.Series:
        texts = texts.str.strip_chars()
        return texts if exact else texts.str.to_lowercase().str.replace(PADDING, "${1}")

    unusual = names.filter(names.str.contains(r"^\s|\s$" if exact else r"^[\s0]|\s$|\.0$|\p{Lu}"))
    if len(unusual) < MOST_LISTED and (folded(unusual) == unusual).all():  # such as the one name 0
        return None
    keys = folded(names)
    return None if keys.hash().n_unique() == len(keys) else SeriesColumn(keys)


def split_regular(content: bytes, encoding: str, delimiter: str) -> list[Column] | None:
    """The columns of a large text, or None unless every row is as long as the first. Polars pads short rows."""
    try:
        frame = pl.read_csv(content, has_header=False, separator=delimiter, infer_schema=False, encoding=encoding)
    except pl.exceptions.PolarsError:
        return None
    columns = frame.get_columns()
    if columns[-1].has_nulls():
        inside = sum(int(each.str.count_matches(delimiter, literal=True).sum()) for each in columns if b'"' in content)
        lines = frame.height - (content.count(b"\n", len(content.rstrip(b"\r\n")) + 2) if encoding == "utf8" else 0)
        if content.count(delimiter.encode()) - inside != lines * (frame.width - 1):
            return None
    return [SeriesColumn(column) for column in columns]
