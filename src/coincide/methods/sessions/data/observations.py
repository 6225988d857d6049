"""Which observations there are, in order, and for each of their behaviors who is compared with whom."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coincide.arrays import Flags, Ints, recode
from coincide.data.codes import QUOTES_NOTHING
from coincide.messages import Note, listed
from coincide.methods.sessions.data.behaviors_watched import watching
from coincide.methods.sessions.data.entries import SessionEntries, numbered
from coincide.methods.sessions.data.exclusions import SESSION
from coincide.methods.sessions.data.names import ranks
from coincide.methods.sessions.times import refuse_any
from coincide.options.sessions import BehaviorOptions, StudyOptions
from coincide.reading.dates import bare_dates, has_year, is_date, read_dates, rough_dates, without_time
from coincide.sources.columns import Column

NO_DAY = -1
_EPOCH = 719_163  # the ordinal of 1 January 1970


@dataclass(frozen=True, eq=False)
class Observations:
    """A cell is one behavior in one observation; a pair is a cell with two observers.

    `cells` has arrays with an item per cell, in order: the codes of its `behavior` and `condition`; its `occasion`,
    which numbers the observations in order; its `date`; and `first` and `second`, an entry of each observer (−1 for
    none). Entry i belongs to `occasion[i]`, to `cell[i]` (−1 if it is not used) and to the observer on `side[i]`.
    `watchers` has an entry for each observer's record of an observation in a table, and `days` the day of each.
    """

    entries: SessionEntries
    cells: dict[str, np.ndarray]
    occasion: Ints
    cell: Ints
    side: Ints
    watchers: Ints
    days: Ints

    @cached_property
    def checked(self) -> Flags:
        """The cells that have a second observer."""
        return np.asarray(self.cells["second"] >= 0)

    @cached_property
    def pair(self) -> Ints:
        """Each entry's pair, or −1."""
        return recode(self.cell, np.where(self.checked, np.cumsum(self.checked) - 1, -1))

    def of_side(self, side: str, column: str) -> Ints:
        """Per cell, the code of a name that the first or the second observer's record has."""
        entry = self.cells[side]
        return np.where(entry >= 0, self.entries.codes[column][entry], -1)


def arrange(entries: SessionEntries, options: BehaviorOptions, notes: list[str]) -> Observations:
    """Group the entries into cells, and put the cells in order. The work is done on one entry of each record."""
    record, first = entries.groups(*SESSION, "date", "condition", "observer", "behavior", "table", "video")
    _check_names(entries, record, first)
    days = _days(entries, options)[entries.codes["date"][first]]
    entries = _with_daily_numbers(entries, record, first, days, notes)
    occasion, date = _occasions(entries, first, days, options, notes)
    timed = np.bincount(record, ~np.isnan(entries.numbers("time"))) > 0 if entries.is_log else np.ones(len(first), bool)
    found = watching(entries, first, occasion, timed, options, notes)
    width = len(entries.names["behavior"])
    keys = found.occasion * width + ranks(entries.names["behavior"])[found.behavior]
    order, cell = np.unique(keys, return_inverse=True)
    cells = {name: np.full(len(order), -1, np.int64) for name in ("occasion", "behavior", "first", "second")}
    cells["occasion"][cell], cells["behavior"][cell] = found.occasion, found.behavior
    for side, name in enumerate(("first", "second")):
        cells[name][cell[found.side == side]] = found.entry[found.side == side]
    cells |= {"condition": _conditions(entries, first, occasion)[cells["occasion"]], "date": date[cells["occasion"]]}
    observer, behavior = entries.codes["observer"], entries.codes["behavior"][first]
    both = np.concatenate([found.occasion, occasion]), np.concatenate([found.behavior, behavior])
    number, _ = numbered(len(both[0]), *both, np.concatenate([observer[found.entry], observer[first]]))
    home = np.where(number < len(cell), number, -1)[len(cell) :]  # each record's place among those found
    watchers = numbered(len(first), occasion, observer[first], entries.codes["table"][first])[1]
    side_of = found.side[home].astype(np.int8)
    return Observations(
        entries, cells, occasion[record], recode(home, cell)[record], side_of[record], first[watchers], days[watchers]
    )


def _check_names(entries: SessionEntries, record: Ints, first: Ints) -> None:
    for column in (*SESSION, "behavior"):
        if entries.has(column) and (blank := entries.codes[column][first] < 0).any():
            has_data = ~np.isnan(entries.numbers("time")) if entries.is_log and column == "behavior" else True
            refuse_any(
                blank[record] & has_data,
                f"Every row with data must name its {column}:",
                lambda i: entries.place(i, "blank"),
                "Fill it in on every row, also where it is the same as above.",
            )


def _days(entries: SessionEntries, options: BehaviorOptions) -> Ints:
    """Each date's ordinal. One observation needs no order, so its dates need only be told apart."""
    texts = entries.names["date"][:-1]
    if isinstance(options, StudyOptions):
        return np.array([*(day.toordinal() for day in read_dates(texts, options.dates)), NO_DAY], np.int64)
    read = zip(rough_dates(texts), Column.of(map(without_time, texts)).codes.tolist(), strict=True)
    return np.array([*(day.toordinal() if day else code for day, code in read), NO_DAY], np.int64)


def _with_daily_numbers(
    entries: SessionEntries, record: Ints, first: Ints, days: Ints, notes: list[str]
) -> SessionEntries:
    """Where the sessions' numbers start again each day, the date is part of the name. Otherwise a record has one."""
    watcher, heads = numbered(len(first), *(entries.codes[column][first] for column in (*SESSION, "observer")))
    latest = np.full(len(heads), NO_DAY, np.int64)
    np.maximum.at(latest, watcher, days)
    differs = (days != NO_DAY) & (days != latest[watcher])
    if not differs.any():
        return entries
    on_day, dated = numbered(len(first), watcher, days)
    if len(dated) >= 2 * len(heads) and len(dated) > 3 and (days != NO_DAY).all():
        notes.append(
            Note("The sessions' numbers start again each day, so each is named with its date.", QUOTES_NOTHING)
        )
        spelled = dict(zip(days.tolist(), entries.texts("date", first), strict=True))
        names = zip(days[dated].tolist(), entries.texts("observation", first[dated]), strict=True)
        codes, values = Column.of(f"{without_time(spelled[day])}, {name}" for day, name in names).coded
        return entries.with_names(observation=Column(codes[on_day][record], values))
    refuse_any(
        differs,
        "One observer's record of an observation has more than one date:",
        lambda i: entries.place(int(first[i]), entries.name("date", int(first[i])), "observer"),
        "Correct the date, or give each observation its own number.",
    )
    return entries


def _occasions(
    entries: SessionEntries, first: Ints, days: Ints, options: BehaviorOptions, notes: list[str]
) -> tuple[Ints, np.ndarray]:
    """Each record's observation, numbered by client, then date, then number; and each observation's date.

    Where numbers start again, phases keep the input's order. The date is the earlier observer's.
    """
    occasion, heads = numbered(len(first), *(entries.codes[column][first] for column in SESSION))
    client, phase, label = (entries.codes[column][first[heads]] for column in SESSION)
    day = np.full(len(heads), np.iinfo(np.int64).max)
    np.minimum.at(day, occasion[days != NO_DAY], days[days != NO_DAY])
    dated = day < np.iinfo(np.int64).max
    number = _numbers(entries.names["observation"], getattr(options, "dates", None))[label]
    repeats = numbered(len(heads), client, np.unique(number, return_inverse=True)[1])[0]
    restarts = (4 * np.bincount(client + 1, np.bincount(repeats)[repeats] > 1) > np.bincount(client + 1))[client + 1]
    all_dated = np.bincount(client + 1, ~dated)[client + 1] == 0
    stretch = numbered(len(heads), client, phase)[0]
    order = np.lexsort((number, stretch * restarts, day * all_dated, ranks(entries.names["client"])[client]))
    if len(numbered(len(heads), client, label)[1]) < len(heads) and isinstance(options, StudyOptions):
        text = (
            "Some observations of a client have one name in different phases, and were taken as different "
            "observations. If two observers only spelled the phase differently, correct that."
        )
        notes.append(Note(text, QUOTES_NOTHING))
    shown = dated & has_year(day) & isinstance(options, StudyOptions)
    date = np.where(shown, (day - _EPOCH).astype("datetime64[D]"), np.datetime64("NaT", "D"))
    return np.argsort(order)[occasion], date[order]


def _numbers(labels: list[str], order: str | None) -> np.ndarray:
    """Each name's number, if it has just one. Names with several go in natural order, and others as they come."""
    if is_date(labels[0]):
        return np.arange(len(labels))
    if days := bare_dates(labels[:-1], order):
        return np.array([*(day.toordinal() for day in days), 0])
    found = [re.fullmatch(r"\D*(\d{1,15}(?:\.\d+)?)\D*", re.sub(r"\.\w{3}$", "", label)) for label in labels[:-1]]
    if all(found):
        return np.array([*(float(each[1]) for each in found if each), 0.0])
    return ranks(labels) if all(re.search(r"\d", label) for label in labels[:-1]) else np.arange(len(labels))


def _conditions(entries: SessionEntries, first: Ints, occasion: Ints) -> Ints:
    """The one condition that the records of each observation give, where they give any."""
    codes, found = entries.codes["condition"][first], np.full(int(occasion.max()) + 1, -1, np.int64)
    np.maximum.at(found, occasion, codes)
    names = entries.names["condition"]
    refuse_any(
        (codes >= 0) & (codes != found[occasion]),
        "An observation has one condition, but these rows differ from others of theirs:",
        lambda i: entries.place(int(first[i]), listed([names[codes[i]], names[found[occasion[i]]]])),
        "Correct the condition, or give each observation its own number.",
    )
    return found
