"""What a Reading says of the ratings' own cells: lists, sets, recoded labels and what a blank means."""

import json
import re
from dataclasses import replace

import numpy as np

from coincide.data.tidy import Tidy
from coincide.messages import Note, Refusal, listed, mention, quoted
from coincide.reading.numbers import number_in
from coincide.reading.reading import SYNONYMS, Reading
from coincide.sources.columns import Column, texts_of
from coincide.sources.nested import cell_text
from coincide.sources.spelling import key, tidy

_BETWEEN = re.compile(r"[,;|]")


def items_in(text: str) -> list[str]:
    """The labels that a cell lists: as JSON, as Python prints a list or set, or with commas, semicolons or bars."""
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        try:
            return [cell_text(item) for item in list(json.loads(text))]
        except (ValueError, TypeError, RecursionError):
            return [item.strip().strip("'\"") for item in text[1:-1].split(",") if item.strip()]
    return [item.strip() for item in _BETWEEN.split(text)]


def with_cells_read(table: Tidy, reading: Reading) -> Tidy:
    """With one mark for each rating, under its recoded label."""
    if reading.lists and not reading.sets:
        table = _with_lists_spread(table.flat())
    if changes := label_changes(reading):
        new = recoding(texts_of(table.value().values), changes)
        table = table.with_value(table.value().mapped(lambda text: new.get(text, text))).noting(recoding_note(new))
    if reading.sets:
        table = table.with_value(table.value().mapped(_as_set))
    if reading.blank is not None:
        codes, values = table.value().coded
        filled = Column(np.where(codes < 0, len(values), codes), [*texts_of(values), reading.blank]).mapped(str)
        table = table.with_value(filled).noting(Note(f"Read each empty cell as {quoted(reading.blank)}.", "labels"))
    return table


def label_changes(reading: Reading) -> dict[str, str]:
    """The entries of `recode` that are not of the form ROLE:OLD."""
    if not reading.recode:
        return {}
    roles = {"unit", "observer", "variable", *SYNONYMS, *reading.roles(), *map(key, (*reading.by, *reading.cluster))}
    return {
        old.removeprefix("value:"): new
        for old, new in reading.recode.items()
        if not (":" in old and key(old.partition(":")[0]) in roles - {"value"})
    }


def recoding(texts: list[str], changes: dict[str, str]) -> dict[str, str]:
    """The new label of each text that changes. An old label stands for all its spellings that are not recoded apart."""
    exactly = {tidy(old): new for old, new in changes.items()}
    targets = {tidy(new) for new in changes.values()}
    alike = {_identity(old): new for old, new in changes.items()}
    found = {
        text: exactly.get(tidy(text), None if tidy(text) in targets else alike.get(_identity(text))) for text in texts
    }
    return {text: new for text, new in found.items() if new is not None}


def recoding_note(new: dict[str, str]) -> Note:
    """What was recoded."""
    changes = [f"{quoted(old)} as {quoted(label) if label else 'missing'}" for old, label in list(new.items())[:20]]
    return Note(f"Recoded {', '.join(changes)}." if new else "No rating has a label that was to be recoded.", "labels")


def _identity(text: str) -> object:
    number = number_in(text.strip())
    return key(text) if number is None else number


def _as_set(text: str) -> str:
    """One spelling for each set of labels."""
    return "; ".join(sorted({key(item) for item in items_in(text)} - {""}))


def not_unnamed(option: str, table: Tidy) -> Refusal:
    """The refusal of an option that does not go with named observers."""
    names = listed(texts_of(table["observer"].values), 3)
    return Refusal(mention(option, True) + f" is for unnamed observers, but these have names: {names}.", kind="option")


def _with_lists_spread(table: Tidy) -> Tidy:
    """A row for each item of a cell. Nothing tells whose it is."""
    if "observer" in table:
        raise not_unnamed("lists", table)
    codes, values = table.value().coded
    lists = [items_in(text) or [""] for text in texts_of(values)] + [[""]]
    items = Column.of(item for each in lists for item in each)
    lengths = np.array(list(map(len, lists)), np.int64)
    rows = np.repeat(np.arange(len(codes)), lengths[codes])
    within = np.arange(len(rows)) - np.repeat(lengths[codes].cumsum() - lengths[codes], lengths[codes])
    marks = items.codes[(lengths.cumsum() - lengths)[codes][rows] + within]
    return replace(table.take_rows(rows), marks=marks[:, None], texts=items.values)
