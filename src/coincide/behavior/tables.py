"""The checks on a table of intervals or trials, and its two observers' values side by side."""

import numpy as np
import polars as pl

from coincide.arrays import Flags, Floats, Ints, run_starts
from coincide.behavior.methods import Method
from coincide.behavior.observations import Observations
from coincide.behavior.rows import Rows
from coincide.behavior.times import clock_notes, read_times, refuse_any, ticks
from coincide.data.coding import code_names
from coincide.data.labels import BLANKS, NO_VALUE
from coincide.data.numbers import read_numbers
from coincide.data.summaries import hinted_kind, kind_of
from coincide.data.words import key
from coincide.messages import Place, Refusal, listed, quoted

MARKS = {"yes": 1, "y": 1, "+": 1, "true": 1, "x": 1, "no": 0, "n": 0, "-": 0, "−": 0, "false": 0, "o": 0}
GAPS = BLANKS | NO_VALUE - MARKS.keys()
MOST_COUNT = 10**9


def read_table(data: Observations, method: Method, notes: list[str]) -> tuple[Rows, Ints]:
    """A row per interval of every pair, and the first observer's entry for each row."""
    named, entry = data.named, np.flatnonzero(data.pair >= 0)

    def place(i: int, what: str) -> Place:
        return named.place(int(entry[i]), what, "interval", "observer")

    why, remedy = "A total or mean would be counted as one more interval:", "Delete these rows."
    refuse_any(_summaries(data)[named.codes["interval"][entry]], why, lambda i: place(i, "not an interval"), remedy)
    unit = data.pair[entry] * len(named.names["interval"]) + interval_ranks(data)[named.codes["interval"][entry]]
    order = np.argsort(unit * 2 + data.side[entry], kind="stable")
    entry, unit = entry[order], unit[order]
    repeated = np.append(False, (unit[1:] == unit[:-1]) & (data.side[entry[1:]] == data.side[entry[:-1]]))
    why = "An observer has two values for one interval or trial:"
    refuse_any(repeated, why, lambda i: place(i, "repeated"), "Keep one. They are never added or averaged.")
    sizes = np.diff(run_starts(unit), append=len(unit))
    remedy = "Not observed is not the same as zero. Fill it in, or remove that interval for both observers."
    why = "A value is missing:"
    refuse_any(np.repeat(sizes < 2, sizes), why, lambda i: place(i, "the other observer has no row for it"), remedy)
    (codes, texts), merged = code_names(named.entries.rows["value"].gather(entry))
    blank = np.array([*(key(text) in GAPS for text in texts), True])
    refuse_any(blank[codes], why, lambda i: place(i, "blank" if codes[i] < 0 else quoted(texts[int(codes[i])])), remedy)
    values: Ints
    labels = None
    if method.amount == "label":
        values, labels = _labels(texts)
        if merged or len(labels) < len(texts):
            notes.append("Labels that differ only in letter case, spaces or trailing zeros were taken as one.")
    elif method.amount == "time":
        values = ticks(read_times(texts, lambda code, what: place(int(np.argmax(codes == code)), what)))
        notes += clock_notes(texts)
    else:
        amounts, wrong, rule = _amounts(texts, method, notes)
        refuse_any(wrong[codes], rule, lambda i: place(i, quoted(texts[int(codes[i])])), _other_methods(method))
        values = np.ceil(amounts).astype(np.int64)
    values = values[codes]
    rows = Rows(int(data.checked.sum()), data.pair[entry[::2]], values[::2], values[1::2], labels=labels)
    return rows.marks() if method.amount == "mark" else rows, entry[::2]


def interval_ranks(data: Observations) -> Ints:
    """Intervals in the order of their numbers; if they are not numbered, in the order of the input."""
    names = pl.Series(data.named.names["interval"][:-1], dtype=pl.String)
    numbers = names.str.extract(r"^\D*(\d+(?:\.\d+)?)\D*$").cast(pl.Float64, strict=False)
    if numbers.has_nulls() or numbers.n_unique() < len(numbers):
        return np.arange(len(names))
    return np.argsort(np.argsort(numbers.to_numpy()))


def _summaries(data: Observations) -> Flags:
    """Which names stand for a total or the like among intervals that are otherwise numbered."""
    names, found = pl.Series(data.named.names["interval"]), np.zeros(len(data.named.names["interval"]), bool)
    worded = (~names.str.contains(r"\d|^$")).arg_true()
    if len(worded) < len(names) - 1:
        found[worded.to_numpy()] = [bool(kind_of(name) or hinted_kind(name)) for name in names.gather(worded)]
    return found


def _labels(texts: pl.Series) -> tuple[Ints, list[str]]:
    """'1' and '1.0' are one label."""
    same, labels = code_names(texts.str.replace(r"^(-?\d+)[.,]0+$", "$1"))[0]
    return same, labels.to_list()


def _amounts(texts: pl.Series, method: Method, notes: list[str]) -> tuple[Floats, Flags, str]:
    """Each distinct value's amount, whether it is unfit, and the rule that it then breaks."""
    amounts, spelled = read_numbers(texts), [key(text) for text in texts]
    if method.amount == "mark" and np.isnan(amounts).all() and set(spelled) <= MARKS.keys():
        yes = [text for text in texts if MARKS[key(text)]]
        if len(yes) > 1 and {"+", "x"} <= set(spelled):
            raise Refusal(f"It is not clear which of {listed(yes)} means that the behavior occurred. Write 1 and 0.")
        amounts = np.array([float(MARKS[text]) for text in spelled])
        notes.append("Read " + ", ".join(f"{quoted(text)} as {MARKS[key(text)]}" for text in texts) + ".")
    fit = (amounts >= 0) & (amounts <= MOST_COUNT)
    if method.amount == "mark":
        return amounts, ~fit, "Every value must be a number of at least 0, or every value yes or no, + or -:"
    whole = fit & (amounts == np.floor(amounts))
    return amounts, ~whole, f"A count must be a whole number, at least 0 and at most {MOST_COUNT:,}:"


def _other_methods(method: Method) -> str:
    seconds = " duration-per-interval compares seconds, and" if method.amount == "count" else ""
    return f"Correct the value, or choose another --method:{seconds} trial-by-trial compares labels."
