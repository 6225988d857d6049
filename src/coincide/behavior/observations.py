"""Which observations there are, in order, and for each of their behaviors who is compared with whom."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from coincide.arrays import Flags, Ints, recode
from coincide.behavior.dates import read_dates, without_time
from coincide.behavior.naming import Named, only_numbers, ranks
from coincide.behavior.times import refuse_any
from coincide.behavior.watching import CELL, watching
from coincide.data.coding import combine
from coincide.messages import listed
from coincide.options.behavior import BehaviorOptions, StudyOptions

OCCASION = ("client", "phase", "observation")


@dataclass(frozen=True, eq=False)
class Observations:
    """A cell is one behavior in one observation; a pair is a cell with two observers.

    `cells` has a row per cell, in order, with codes for client, phase, condition and behavior; its `occasion`, `label`
    and `date`; and `first` and `second`, an entry of each observer (−1 for none). Entry i belongs to
    `occasion[i]`, to `cell[i]` (−1 if it is not used) and to the observer on `side[i]`.
    """

    named: Named
    cells: pl.DataFrame
    occasion: Ints
    cell: Ints
    side: Ints
    notes: list[str]

    @property
    def is_log(self) -> bool:
        """Whether the entries are events, not the values of intervals or trials."""
        return "time" in self.named.entries.rows.columns

    def column(self, name: str) -> Ints:
        """A column of the cells."""
        return self.cells[name].to_numpy()

    @cached_property
    def checked(self) -> Flags:
        """The cells that have a second observer."""
        return np.asarray(self.column("second") >= 0)

    @cached_property
    def pair(self) -> Ints:
        """Each entry's pair, or −1."""
        return recode(self.cell, np.where(self.checked, np.cumsum(self.checked) - 1, -1))

    def of_side(self, side: str, column: str) -> Ints:
        """Per cell, the code of a name that the first or the second observer's record has."""
        entry = self.column(side)
        return np.where(entry >= 0, self.named.codes[column][entry], -1)


def arrange(named: Named, options: BehaviorOptions) -> Observations:
    """Group the entries into cells, and put the cells in order."""
    codes, is_log, notes = named.codes, "time" in named.entries.rows.columns, list(named.notes)
    occasion, heads = _combined(named, np.zeros(len(codes["client"]), np.int32), *OCCASION)
    record, starts = _combined(named, occasion, "behavior", "observer")
    records = pl.DataFrame({"entry": starts, "occasion": occasion[starts]}).with_columns(
        pl.Series(name, codes[name][starts]) for name in ("client", "behavior", "observer")
    )
    _check_records(named, record, starts)
    watchers = watching(named, records, is_log, options, notes)
    first, second = (watchers.filter(side=side).select(*CELL, "entry") for side in (0, 1))
    cells = first.rename({"entry": "first"}).join(second.rename({"entry": "second"}), on=CELL, how="left")
    cells = (
        cells.with_columns(pl.col("second").fill_null(-1))
        .join(_occasions(named, heads, occasion, options, notes), on="occasion")
        .with_columns(rank=pl.lit(pl.Series(ranks(named.names["behavior"]))).gather(pl.col("behavior")))
        .sort("order", "rank")
        .drop("rank")
    )
    homes = records.join(watchers.drop("entry"), on=[*CELL, "observer"], how="left", maintain_order="left").join(
        cells.select(CELL).with_row_index("cell"),
        on=CELL,
        how="left",
        maintain_order="left",
    )
    cell = homes.select(pl.when(pl.col("side").is_not_null()).then(pl.col("cell").cast(pl.Int64)).fill_null(-1))
    side_of = homes["side"].fill_null(0).to_numpy().astype(np.int8)
    return Observations(named, cells, occasion, cell.to_series().to_numpy()[record], side_of[record], notes)


def _combined(named: Named, outer: Ints, *columns: str) -> tuple[Ints, Ints]:
    for column in columns:
        outer, starts = combine(outer, named.codes[column] + 1, len(named.names[column]))
    return outer, starts


def _check_records(named: Named, record: Ints, starts: Ints) -> None:
    """A record is one observer's entries for one behavior in one observation."""
    files, behavior = named.entries.rows["file"].to_numpy(), named.codes["behavior"]
    elsewhere = (files != files[starts][record]) & (behavior >= 0 if len(named.names["behavior"]) > 1 else True)
    elsewhere[1:] &= ~elsewhere[:-1] | (files[1:] != files[:-1])  # one row speaks for those that follow it
    refuse_any(
        elsewhere,
        "One observer's record of an observation stands in two files, and would be counted twice:",
        lambda i: named.place(i, f"also in {named.entries.files[files[starts[record[i]]]]}", "observer"),
        "Remove one of the files, or give the observations or observers different names.",
    )
    if len(named.names["behavior"]) > 1:
        has_data = ~np.isnan(named.numbers("time")) if "time" in named.entries.rows.columns else True
        refuse_any(
            (behavior < 0) & has_data,
            "Every row with data must name its behavior:",
            lambda i: named.place(i, "blank"),
            "Fill it in on every row, also where it is the same as above.",
        )


def _occasions(named: Named, heads: Ints, occasion: Ints, options: BehaviorOptions, notes: list[str]) -> pl.DataFrame:
    """Each client's observations by date, then by number. Where numbers start again, phases keep the input's order."""
    labels = named.names["observation"]
    numbered = [re.fullmatch(r"\D*(\d{1,15}(?:\.\d+)?)\D*", label) for label in labels[:-1]]
    numbers = np.array([float(found[1]) for found in numbered if found] + [0.0])
    numbers = numbers if len(numbers) == len(labels) else np.arange(len(labels))
    frame = pl.DataFrame({name: named.codes[name][heads] for name in OCCASION}).with_columns(
        occasion=pl.Series(occasion[heads]),
        condition=_stated(named, "condition", occasion, len(heads)),
        number=numbers[named.codes["observation"][heads]],
        rank=ranks(named.names["client"])[named.codes["client"][heads]],
        date=_dates(named, occasion, len(heads), options),
    )
    restarts = (pl.col("number").n_unique() < pl.len()).over("client")
    frame = frame.sort(
        "rank",
        pl.when(pl.col("date").is_not_null().all().over("client")).then("date"),
        pl.when(restarts).then(pl.col("occasion").min().over("client", "phase")),
        "number",
        "occasion",
    )
    repeated = frame.filter(pl.len().over("client", "observation") > 1)
    if repeated.height and isinstance(options, StudyOptions):
        notes.append(
            "Some observations of a client have one name in different phases, and were taken as different "
            "observations. If two observers only spelled the phase differently, correct that."
        )
    label = named.texts("observation", frame["observation"].to_numpy())
    if options.pseudonymize and not only_numbers(labels):
        label = frame.select(pl.int_range(1, pl.len() + 1).over("client").cast(pl.String)).to_series()
    return frame.select("occasion", "client", "phase", "condition", "date", label=label).with_row_index("order")


def _stated(named: Named, column: str, group: Ints, size: int) -> Ints:
    """The one name that the entries of each group give, where they give any."""
    codes, found = named.codes[column], np.full(size, -1, np.int32)
    np.maximum.at(found, group, codes)
    refuse_any(
        (codes >= 0) & (codes != found[group]),
        f"An observation has one {column}, but these rows differ from others of theirs:",
        lambda i: named.place(i, listed([named.name(column, i), named.names[column][found[group[i]]]])),
        f"Correct the {column}, or give each observation its own number.",
    )
    return found


def _dates(named: Named, occasion: Ints, size: int, options: BehaviorOptions) -> pl.Series:
    """The earlier observer's date, since the other may have scored a video later."""
    codes, texts = named.codes["date"], named.names["date"][:-1]
    if not texts:
        return pl.Series([None] * size, dtype=pl.Date)
    # One observation needs no order, so its dates need only be the same.
    read = read_dates(texts, options.dates) if isinstance(options, StudyOptions) else map(without_time, texts)
    days = pl.Series([*read, None]).gather(codes)
    frame = pl.DataFrame({"occasion": occasion, "observer": named.codes["observer"], "date": days}).with_row_index()
    spans = frame.group_by("occasion", "observer").agg(pl.first("index"), low=pl.min("date"), high=pl.max("date"))
    split = spans.filter(pl.col("low") != pl.col("high")).sort("index")
    refuse_any(
        np.ones(split.height, bool),
        "One observer's record of an observation has more than one date:",
        lambda i: named.place(split["index"][i], f"{split['low'][i]} and {split['high'][i]}", "observer"),
        "Correct the date, or give each observation its own number.",
    )
    return spans.group_by("occasion").agg(pl.min("low")).sort("occasion")["low"]
