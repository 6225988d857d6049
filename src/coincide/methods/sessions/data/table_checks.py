"""The checks on a table of intervals, trials or totals, and its two observers' values side by side."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from coincide.arrays import Flags, Floats, Ints, run_starts
from coincide.messages import Place, Refusal, Remedy, listed, quoted
from coincide.methods.sessions.data.entries import SessionEntries
from coincide.methods.sessions.data.exclusions import gaps
from coincide.methods.sessions.data.names import interval_ranks
from coincide.methods.sessions.data.observations import Observations
from coincide.methods.sessions.ioa_methods import IOAMethod
from coincide.methods.sessions.rows import Rows
from coincide.methods.sessions.times import minutes_doubt, read_times, refuse_any, ticks
from coincide.options.sessions import MOST_SECONDS, BehaviorOptions
from coincide.reading.hints import named_summary
from coincide.reading.labels import BLANKS, ERROR
from coincide.reading.numbers import read_numbers
from coincide.reading.sessions.evidence import MARKS, times_in
from coincide.sources.columns import Column
from coincide.sources.spelling import key, tidy

MOST_COUNT = 10**9
_TALLY = re.compile(r"[|/] ?(?:[|/] ?)*")
_COMPLETE = Remedy("Leave out the intervals or trials that lack a value, and list them.", {"complete_cases": True})


def read_table(data: Observations, method: IOAMethod, options: BehaviorOptions, notes: list[str]) -> tuple[Rows, Ints]:
    """A row per interval of every pair, and the first observer's entry for each row."""
    entries, entry = data.entries, np.flatnonzero(data.pair >= 0)

    def place(i: int, what: str) -> Place:
        return entries.place(int(entry[i]), what, "interval", "observer")

    if not options.as_is and "summary" not in options.accept:
        why, advice = "A total or mean would be counted as one more interval:", "Delete these rows."
        refuse_any(
            _summaries(entries)[entries.codes["interval"][entry]], why, lambda i: place(i, "not an interval"), advice
        )
    unit = data.pair[entry] * len(entries.names["interval"]) + interval_ranks(entries)[entries.codes["interval"][entry]]
    order = np.argsort(unit * 2 + data.side[entry], kind="stable")
    entry, unit = entry[order], unit[order]
    repeated = np.append(False, (unit[1:] == unit[:-1]) & (data.side[entry[1:]] == data.side[entry[:-1]]))
    why = "An observer has two values for one interval or trial:"
    refuse_any(repeated, why, lambda i: place(i, "repeated"), "Keep one. They are never added or averaged.")
    sizes = np.diff(run_starts(unit), append=len(unit))
    advice = "Not observed is not the same as zero."
    lone = np.repeat(sizes < 2, sizes)
    refuse_any(
        lone,
        "A value is missing:",
        lambda i: place(i, "the other observer has no row for it"),
        advice,
        _COMPLETE,
        kind="missing",
    )
    column = entries.coded("value").take(entry)
    _check_gaps(column, gaps(entries, options, marked=True)[entry], method, place)
    values, labels = _values(column, method, options, place, notes)
    rows = Rows(int(data.checked.sum()), data.pair[entry[::2]], values[::2], values[1::2], labels=labels)
    return rows.marks() if method.amount == "mark" else rows, entry[::2]


def _check_gaps(column: Column, missing: Flags, method: IOAMethod, place: Callable[[int, str], Place]) -> None:
    """A blank may mean that nothing occurred, and 'N/A' that a step did not apply."""
    missing = missing | np.array([*(bool(ERROR.fullmatch(key(text))) for text in column.values), False])[column.codes]
    marks = [text for text in dict.fromkeys(column.texts(np.flatnonzero(missing))) if key(text) not in BLANKS]
    remedies = [_COMPLETE]
    if (column.codes < 0).any() and method.amount != "label":
        none = Remedy("A blank means that the behavior did not occur.", {"blank": "0"})
        remedies.insert(int(any(key(text) == "0" or MARKS.get(key(text)) == 0 for text in column.values)), none)
    elif (column.codes < 0).any():
        remedies.insert(int(len(column.values) > 1), Remedy("A blank is an outcome of its own.", {"blank": "no mark"}))
    if "-" in map(key, marks) and method.amount != "label":
        remedies.insert(0, Remedy("A dash means that the behavior did not occur.", {"recode": {"-": "0"}}))
        absent = Remedy("A dash means that the observer was not there.", {"missing": ["-"]})
        remedies.insert(int(missing[::2].any()), absent)  # likelier, if only the second observer has any
    if marks and method.amount == "label":
        remedies.append(
            Remedy(f"{listed(marks)} is an outcome of its own.", {"recode": dict.fromkeys(marks, "not applicable")})
        )
    refuse_any(
        missing,
        "A value is missing:",
        lambda i: place(i, quoted(text) if (text := column.text(i)) else "blank"),
        "Not observed is not the same as zero.",
        *remedies,
        kind="missing",
    )


def _values(
    column: Column, method: IOAMethod, options: BehaviorOptions, place: Callable[[int, str], Place], notes: list[str]
) -> tuple[Ints, list[str] | None]:
    """Each entry's amount, in microseconds if it is a time, or its code among the labels."""
    codes, texts = column.coded
    if method.amount == "label":
        same = Column.of(
            tidy(text) if options.exact else re.sub(r"^(-?\d+)[.,]0+$", r"\1", key(text)) for text in texts
        )
        if len(same.values) < len(texts):
            notes.append("Labels that differ only in letter case, spaces or trailing zeros were taken as one.")
        return same.codes[codes], [tidy(texts[i]) for i in np.unique(same.codes, return_index=True)[1]]
    if method.amount == "time":
        times = read_times(column, place, options.time_unit or "s")
        why = f"A time must be at most {MOST_SECONDS:,} seconds:"
        refuse_any(~(times <= MOST_SECONDS), why, lambda i: place(i, quoted(column.text(i))), "Correct these cells.")
        notes += [doubt] if not options.time_unit and (doubt := minutes_doubt(texts)) else []
        return ticks(times), None
    amounts = _amounts(texts, method, notes)
    wrong, rule = (
        ~((amounts >= 0) & (amounts <= MOST_COUNT)),
        "Every value must be a number of at least 0, or yes or no, + or -:",
    )
    if method.amount != "mark":
        wrong, rule = (
            wrong | (amounts != np.floor(amounts)),
            f"A count must be a whole number, at least 0 and at most {MOST_COUNT:,}:",
        )
    remedies = _meanings_of_marks(texts, amounts) if method.amount == "mark" else []
    words = [text for text, amount in zip(texts, amounts, strict=True) if np.isnan(amount)]
    if 0 < len(words) <= min(3, len(texts) - 2) and not re.search(r"\d", "".join(words)):
        remedies.append(Remedy(f"{listed(words)} means that there is no value.", {"missing": words}))
    if np.isnan(amounts).all():
        remedies.append(Remedy("Compare the labels as they stand.", {"method": "trial-by-trial"}))
    advice = "Correct the value. duration-per-interval compares seconds, and trial-by-trial compares labels."
    refuse_any(wrong[codes], rule, lambda i: place(i, quoted(column.text(i))), advice, *remedies, kind="values")
    return np.ceil(amounts).astype(np.int64)[codes], None


def _amounts(texts: Sequence[str], method: IOAMethod, notes: list[str]) -> Floats:
    """Each distinct value's amount: a number, a tally of strokes, a count such as '3x' or, for occurrence, a mark."""
    amounts, spelled = read_numbers(list(texts)), [key(text) for text in texts]
    read = {text: sum(map(text.count, "|/")) for text in texts if _TALLY.fullmatch(text.strip())}
    worded = [text for text, amount in zip(texts, amounts, strict=True) if np.isnan(amount)]
    if all(re.fullmatch("[Il]+", text) for text in worded) and any(len(text) > 1 for text in worded):
        read = {text: len(text) for text in worded}  # a lone 'I' may stand for independent or incorrect
    if method.amount in ("count", "mark"):
        read |= {text: count for text in worded if (count := times_in(key(text))) is not None}
    if method.amount == "mark" and (np.isnan(amounts) | (amounts == 0)).all():
        read |= {text: MARKS[word] for text, word in zip(texts, spelled, strict=True) if word in MARKS}
        if "x" in spelled and any(MARKS.get(word) for word in spelled if word != "x") and "-" not in spelled:
            read = {}  # beside a tick, a cross may well mean no
        elif {"+", "x"} <= set(spelled):
            yes = [text for text in read if read[text]]
            raise Refusal(f"It is not clear which of {listed(yes)} means that the behavior occurred. Write 1 and 0.")
    if read:
        notes.append(
            "Read " + ", ".join(f"{quoted(text)} as {amount}" for text, amount in list(read.items())[:10]) + "."
        )
    return np.array([read.get(text, amount) for text, amount in zip(texts, amounts.tolist(), strict=True)], np.float64)


def _meanings_of_marks(texts: Sequence[str], amounts: Floats) -> list[Remedy]:
    """With one or two unknown marks, each may be the one for an occurrence."""
    unknown = list({key(text): text for text, amount in zip(texts, amounts, strict=True) if np.isnan(amount)}.values())
    known = {
        text: f"{amount:g}"
        for text, amount in zip(texts, amounts.tolist(), strict=True)
        if key(text) in MARKS and amount >= 0
    }
    return [
        Remedy(
            f"{quoted(mark)} means that the behavior occurred.",
            {"recode": known | {text: str(int(text == mark)) for text in unknown}},
        )
        for mark in (unknown if len(unknown) <= 2 else ())
    ]


def _summaries(entries: SessionEntries) -> Flags:
    """Which names stand for a total or the like among intervals that are otherwise numbered."""
    names = entries.names["interval"]
    worded = [bool(name) and not re.search(r"\d", name) for name in names]
    return (
        np.array(
            [
                each and sum(worded) < len(names) - 1 and bool(named_summary(name))
                for name, each in zip(names, worded, strict=True)
            ]
        )
        if any(worded)
        else np.zeros(len(names), bool)
    )
