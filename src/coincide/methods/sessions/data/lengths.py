"""When each pair's observation begins on the clock of its records, and how long both observers watched."""

from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Floats, Ints
from coincide.messages import Place, Refusal, Remedy, mention
from coincide.methods.sessions.data.observations import Observations
from coincide.methods.sessions.times import SECOND, refuse_any, spoken, tick, ticks
from coincide.options.sessions import MOST_SECONDS, BehaviorOptions

DAY = 86_400 * SECOND
CUT = Remedy("Compare only the time that both watched, and leave out the rest.", {"cut": True})


class Watched(NamedTuple):
    """Per pair, in microseconds. `length` is 0 if unknown. An event up to `slack` past the end counts as at the end."""

    begin: Ints
    length: Ints
    slack: Ints


def stated_times(data: Observations, name: str) -> tuple[Floats, Floats]:
    """Per cell, the `duration` or `begin` that each observer's record states, or NaN."""
    entries, stated = data.entries, data.entries.numbers(name)
    if name not in entries.times:
        return np.full(len(data.checked), np.nan), np.full(len(data.checked), np.nan)
    watcher = 2 * data.occasion + data.side
    latest = np.full(2 * int(data.occasion.max()) + 2, np.nan)
    used = data.cell >= 0
    with np.errstate(invalid="ignore"):
        np.fmax.at(latest, watcher[used], stated[used])
    what = "length" if name == "duration" else "start"
    refuse_any(
        used & ((stated < latest[watcher]) | ((name == "duration") & ((stated == 0) | (stated > MOST_SECONDS)))),
        f"The {what} of the whole observation must be the same on all of an observer's rows, and a length above 0:",
        lambda i: entries.place(i, f"{spoken(stated[i])}, and at most {spoken(latest[watcher[i]])}", "observer"),
        "Correct it. The end of an episode belongs in a column called stop.",
    )
    first, second = (
        np.where(entry >= 0, np.fmax(latest[2 * data.cells["occasion"] + side], stated[entry]), np.nan)
        for side, entry in enumerate((data.cells["first"], data.cells["second"]))
    )
    return first, second


def watched(data: Observations, earliest: Ints, options: BehaviorOptions) -> Watched:
    """Time that one observer did not watch is never taken as empty. Times under a second apart are one.

    `earliest` is the time of the first event in each pair's observation.
    """
    lengths, begins = (np.array(stated_times(data, name))[:, data.checked] for name in ("duration", "begin"))
    start, asked = tick(options.start), tick(options.duration)
    has_clock = ~np.isnan(begins).all(0)
    own = ticks(np.nan_to_num(np.where(np.isnan(begins), begins[::-1], begins)))
    own = np.where(has_clock, own, start or 0)
    own += np.where((own < DAY) & (earliest > MOST_SECONDS * SECOND), earliest // DAY * DAY, 0)  # times since 1970
    ends = np.where(np.isnan(lengths), 0, own + ticks(np.nan_to_num(lengths)))
    begin = (
        own.max(0)
        if start is None
        else np.where(has_clock, start + own.max(0) // DAY * DAY * (start < DAY), own.max(0))
    )
    late = ends.max(0)
    early = np.where(ends.min(0) > 0, ends.min(0), late)
    occasion, entry = data.cells["occasion"][data.checked], data.cells["first"][data.checked]

    def refuse(wrong: Flags, why: str, advice: str, *remedies: Remedy) -> None:
        def place(i: int) -> Place:
            sides = zip(lengths[:, i], np.nan_to_num(begins[:, i]), strict=True)
            said = [spoken(length) + (f" from {spoken(at)}" if at else "") for length, at in sides if length > 0]
            return data.entries.place(int(entry[i]), " and ".join(dict.fromkeys(said)))

        refuse_any(wrong & (np.diff(occasion, prepend=-1) != 0), why, place, advice, *remedies, kind="length")

    unwatched = "Unwatched time is not empty time."
    if start is not None:
        refuse(
            (begin <= own.max(0) - SECOND) | ((early > 0) & (begin >= early)),
            mention("start") + " lies outside what was watched:",
            unwatched,
        )
    elif not options.cut:
        refuse(np.ptp(own, axis=0) >= SECOND, "The two records begin at different times:", "", CUT)
    if asked is None:
        if options.cut and not late.any() and start is None:
            raise Refusal(
                mention("cut", True) + " needs the length to cut to. Give " + mention("duration") + ".", kind="option"
            )
        if not options.cut:
            refuse(late - early >= SECOND, "The two records differ in length:", "", CUT)
        refuse((early > 0) & (early <= begin), "The two records have no time in common:", "Check that they are a pair.")
        return Watched(begin, np.where(early > 0, early - begin, 0), np.where(late - early < SECOND, late - early, 0))
    why = mention("duration") + f" is {spoken(asked / SECOND)}, but the records state"
    if not options.as_is:
        refuse(
            (early > 0) & (early <= begin + asked - SECOND),
            why + " less:",
            unwatched,
            Remedy("Use the length that they state.", {"duration": None}),
        )
    if not options.cut and start is None:
        remedies = (
            Remedy("Compare only the first part, of that length.", {"cut": True}),
            Remedy("Use the length that they state.", {"duration": None}),
        )
        refuse(
            late >= begin + asked + SECOND,
            why + " more:",
            "If a later part was coded, give its " + mention("start") + ".",
            *remedies,
        )
    over = late - begin - asked
    return Watched(begin, np.full(len(begin), asked), np.where((over > 0) & (over < SECOND), over, 0))
