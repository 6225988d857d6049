"""The entries that take no part: those excluded, an absent observer's blanks, and intervals that lack a value."""

from collections.abc import Mapping

import numpy as np

from coincide.arrays import Flags
from coincide.data.codes import QUOTES_NOTHING
from coincide.messages import Note, Refusal, Remedy, counted, listed, mention, quoted
from coincide.methods.sessions.data.entries import SessionEntries
from coincide.methods.sessions.times import refuse_any
from coincide.options.sessions import BehaviorOptions, StudyOptions
from coincide.reading.labels import BLANKS, ERROR, NO_VALUE
from coincide.sources.columns import Column
from coincide.sources.spelling import key, name_key

SESSION = ("client", "phase", "observation")
SAMPLED = "sampled"  # the kind of doubt about a second observer who scored only some episodes
_EXCLUDABLE = ("interval", "observation", "name", "table")


def without_excluded(entries: SessionEntries, excluded: Mapping[str, str], notes: list[str]) -> SessionEntries:
    """An interval, a session, a recording or a file, by its name. 'observation:3' is the session, not the interval."""
    gone = np.zeros(len(entries), bool)
    for given, reason in excluded.items():
        role, _, name = given.partition(":")
        columns, name = (["observation"], name) if key(role) in ("observation", "session") else (_EXCLUDABLE, given)
        for column in columns:
            if (named := np.array([name_key(each) == name_key(name) for each in entries.names[column]]))[:-1].any():
                gone |= named[entries.codes[column]]
                what = {"name": "recording", "table": "file"}.get(column, column)
                notes.append(Note(f"Excluded the {what} {quoted(name)}: {reason.rstrip('.')}.", "excluded"))
                break
        else:
            raise Refusal(
                mention("exclude") + f" names {quoted(given)}, which is no interval, session or file here.",
                kind="option",
            )
    if gone.all():
        raise Refusal(mention("exclude") + " leaves nothing to compare.", kind="option")
    return entries.take(~gone) if gone.any() else entries


def without_absences(entries: SessionEntries, options: BehaviorOptions, notes: list[str]) -> SessionEntries:
    """An observer whose cells of a session are all blank or 'n/a' was not there. Nor were the last blank rows used."""
    blank = gaps(entries, options, marked=False)
    whole = isinstance(options, StudyOptions) or not entries.has("interval")
    dashes = np.array([key(text) == "-" for text in entries.names["value"]])[entries.codes["value"]]  # may be zeros
    no_mark = blank | (gaps(entries, options, marked=True) & ~dashes) if whole else blank
    if not no_mark.any():
        return entries
    record, first = entries.groups(*SESSION, "behavior", "observer")
    unfilled = np.bincount(record, ~blank) == 0
    if options.blank is not None:
        absent = _doubtful_absences(entries, unfilled, first, options)[record]
        absent |= (np.bincount(record, blank | ~no_mark) == 0)[record]
        codes = np.where(entries.codes["value"] < 0, len(entries.names["value"]) - 1, entries.codes["value"])
        entries = entries.with_names(
            value=Column(codes, [*entries.names["value"][:-1], str(options.blank)]).mapped(str)
        )
        notes.append(f"Read each empty cell as {quoted(options.blank)}.")
        return entries.take(~absent) if absent.any() else entries
    absent = (np.bincount(record, ~no_mark) == 0)[record]
    if not isinstance(options, StudyOptions) and len(entries.groups(*SESSION)[1]) == 1 and entries.has("interval"):
        watched, _ = entries.groups("observer")  # in one session, only a behavior that nobody scored is passed over
        cell, _ = entries.groups("behavior")
        absent &= (np.bincount(cell, ~blank) == 0)[cell] | (
            (np.bincount(watched, ~blank) == 0)[watched] & (watched.max() > 1)
        )
    cell, _ = entries.groups(*SESSION, "behavior")
    last = np.zeros(int(record.max()) + 1, np.int64)
    np.maximum.at(last, cell, np.where(blank, -1, entries.codes["interval"]))
    unused = blank & ~absent & (entries.codes["interval"] > last[cell]) & (not _marks_only(entries))
    if unused.any():
        number = counted(
            len(entries.take(unused).groups(*SESSION, "interval")[1]), "interval or trial", "intervals or trials"
        )
        notes.append(Note(f"Left out {number} at the end, which nobody filled in.", QUOTES_NOTHING))
    if (absent | unused).all():
        raise Refusal("The table holds no values.", kind="empty")
    return entries.take(~(absent | unused)) if (absent | unused).any() else entries


def _marks_only(entries: SessionEntries) -> bool:
    """With one mark and no other, a blank is likely to be a value too."""
    return len({key(text) for text in entries.names["value"]} - BLANKS) == 1


def _doubtful_absences(entries: SessionEntries, unfilled: Flags, first: np.ndarray, options: BehaviorOptions) -> Flags:
    """Where a blank is a value, a second observer's wholly blank column may be their record or their absence."""
    heads = entries.take(first)
    watcher, _ = heads.groups(*SESSION, "observer")
    shared, _ = heads.groups(*SESSION, "table")
    beside_others = np.bincount(shared)[shared] > np.bincount(watcher)[watcher]
    is_second = heads.codes["observer"] != np.bincount(heads.codes["observer"], ~unfilled).argmax()
    doubtful: Flags = (np.bincount(watcher, ~unfilled) == 0)[watcher] & beside_others & is_second
    if not isinstance(options, StudyOptions) or options.as_is or "absence" in options.accept:
        return np.zeros_like(doubtful)
    refuse_any(
        doubtful & (not options.listed_only),
        "A second observer's column is wholly blank. They may have seen nothing, or not have been there:",
        lambda i: heads.place(i, "blank", "observer"),
        "",
        Remedy("They were not there.", {"listed_only": True}),
        Remedy("They watched, and saw nothing.", {"accept": ["absence"]}),
        kind="absence",
    )
    return doubtful


def gaps(entries: SessionEntries, options: BehaviorOptions, *, marked: bool) -> Flags:
    """The entries with no value: blanks, declared missing marks and, if `marked`, such marks as NA."""
    none = {*BLANKS, *map(key, options.marks), *(NO_VALUE - {"-"} if marked else ())}
    others = {key(text) for text in entries.names["value"]} - none - {"-"}
    if marked and others and all(text[0].isdigit() for text in others):
        none.add("-")
    return np.array([key(text) in none for text in entries.names["value"]])[entries.codes["value"]]


def complete_only(entries: SessionEntries, options: BehaviorOptions, notes: list[str]) -> SessionEntries:
    """Without the intervals or trials that lack a value from an observer of their session."""
    cell, _ = entries.groups(*SESSION, "behavior")
    unit, first = entries.groups(*SESSION, "behavior", "interval")
    observers = np.bincount(cell[entries.groups(*SESSION, "behavior", "observer")[1]])
    errors = np.array([bool(ERROR.fullmatch(key(text))) for text in entries.names["value"]])[entries.codes["value"]]
    lacking = np.bincount(unit, ~(gaps(entries, options, marked=True) | errors)) < observers[cell[first]]
    if lacking.all():
        raise Refusal("No interval or trial has a value from both observers.", kind="empty")
    if lacking.any():
        names = list(dict.fromkeys(entries.texts("interval", first[lacking])))
        number = counted(int(lacking.sum()), "interval or trial", "intervals or trials")
        notes.append(Note(f"Left out {number} without a value from each observer: {listed(names)}.", "excluded"))
    return entries.take(~lacking[unit]) if lacking.any() else entries


def sampled_only(entries: SessionEntries, options: BehaviorOptions, notes: list[str]) -> SessionEntries:
    """A reliability column may copy only every fourth episode. Then the others are no disagreements."""
    start = entries.numbers("time")
    stop, timed = np.fmax(start, entries.numbers("stop")), np.flatnonzero(~np.isnan(start))
    track, _ = entries.groups(*SESSION, "family")
    timed = timed[np.argsort(track[timed], kind="stable")]
    unsampled, doubts = np.zeros(len(entries), bool), {}
    for own in np.split(timed, np.flatnonzero(np.diff(track[timed])) + 1):
        sides = [own[entries.codes["observer"][own] == code] for code in np.unique(entries.codes["observer"][own])]
        if len(sides) != 2:
            continue
        few, many = sorted(sides, key=lambda side: len(np.unique(start[side])))
        order = few[np.argsort(start[few])]
        before = np.searchsorted(start[order], stop[many]) - 1  # the last that starts before this one stops
        meets = np.isin(start[many], start[few]) | (
            (before >= 0) & (np.maximum.accumulate(stop[order])[before] > start[many])
        )
        unsampled[many[~meets]] = True
        n_few, n_many = len(np.unique(start[few])), len(np.unique(start[many]))
        copied = np.isin(start[few], start[many]).all() and n_few < n_many
        if key(entries.name("role", few[0])) == "reliability" and not meets.all() and (copied or 2 * n_few <= n_many):
            doubts[int(few[0])] = f"{n_few:,} of {counted(n_many, 'episode')}"
    if not options.sampled:
        refuse_any(
            np.isin(np.arange(len(entries)), list(doubts)),
            "The second observer may have scored only a sample of the episodes:",
            lambda i: entries.place(i, doubts[i], "behavior"),
            "",
            Remedy("Compare only the episodes that the second observer scored.", {"sampled": True}),
            Remedy("They watched it all: count the others as disagreements.", {"accept": [SAMPLED]}),
            kind=SAMPLED,
        )
        return entries
    if options.bin is not None:
        why = "Intervals cannot be counted over a sample of episodes: the time between them was not watched. Leave out "
        raise Refusal(why + mention("bin") + ", and use a method that needs no intervals.", kind="option")
    left = counted(len(np.unique(np.c_[track, start][unsampled], axis=0)), "episode")
    notes.append(
        Note(
            f"Only the episodes that both scored were compared; {left} left out. This cannot show missed episodes.",
            QUOTES_NOTHING,
        )
    )
    return entries.take(~unsampled)
