"""The rows and observers that a Reading keeps: `where` and `observers`."""

from collections.abc import Iterator, Sequence

import numpy as np

from coincide.arrays import Flags
from coincide.data.tidy import Tidy
from coincide.messages import Note, Refusal, listed, mention, quoted
from coincide.reading.body import Body, among
from coincide.reading.names import written_once
from coincide.reading.numbers import number_in
from coincide.reading.reading import Reading, role_name
from coincide.sources.columns import texts_of
from coincide.sources.spelling import name_key


def conditions(reading: Reading, headings: Sequence[str] = ()) -> Iterator[tuple[str, bool, list[str]]]:
    """Each condition's column or role, whether its values are the ones to keep, and those values."""
    for name, values in reading.where.items():
        negated = name.endswith("!") and name not in headings
        yield (name[:-1].strip() if negated else name), not negated, values


def _is_role(name: str, reading: Reading) -> bool:
    several = len(reading.column.get("value", ())) > 1
    return not name.startswith("(") and role_name(name) in reading.roles() - {"value"} | (
        {"variable"} if several else set()
    )


def chosen_values(known: Sequence[str], given: Sequence[str], title: str, *, required: bool = True) -> Flags:
    """Which distinct values are among those given. A number is chosen by its value, and '' stands last."""
    keys = [_identity(text) for text in (*known, "")]
    wanted = {_identity(text): text for text in among(given, known)}
    if required and (unknown := [text for each, text in wanted.items() if each not in keys]):
        choices = f". It has {listed(known, 20)}."
        raise Refusal(
            mention("where") + f" names {listed(unknown)}, which {quoted(title)} lacks{choices}", kind="option"
        )
    return np.array([each in wanted for each in keys])


def _identity(text: str) -> object:
    number = number_in(text)
    return name_key(text) if number is None else number


def rows_where(body: Body, reading: Reading, *, alone: bool = False) -> Body:
    """The rows that meet each condition on a column. In a body that is `alone`, each value named must occur."""
    kept = None
    for name, keep, values in conditions(reading, body.headings):
        if body.index(name) is None and _is_role(name, reading):
            continue
        column = body.columns[body.find(name, "where")]
        column = column.filled_down() if written_once(column) and len(column.values) > 1 else column
        meets = chosen_values(texts_of(column.values), values, name, required=alone)[column.codes] == keep
        kept = meets if kept is None else kept & meets
    return body if kept is None else body.take(np.flatnonzero(kept))


def with_conditions(tidy: Tidy, body: Body, reading: Reading) -> Tidy:
    """The marks that meet each condition on a role that no column has."""
    for name, keep, values in conditions(reading, body.headings):
        if body.index(name) is None and (role := role_name(name)) in tidy:
            tidy = tidy.where(role, chosen_values(texts_of(tidy[role].values), values, name)[:-1] == keep)
    return tidy.noting(*where_notes(reading))


def where_notes(reading: Reading) -> list[Note]:
    """The conditions, in words."""
    said = [f"{quoted(name)} is {'' if keep else 'not '}{listed(values)}" for name, keep, values in conditions(reading)]
    return [Note(f"Used only the rows where {' and '.join(said)}.", "where")] if said else []


def chosen_observers(names: Sequence[str], reading: Reading) -> Flags:
    """Which of these observers the Reading names."""
    wanted, known = among(reading.observers, names), {name_key(name) for name in names}
    if unknown := [name for name in wanted if name_key(name) not in known]:
        choices = f" from {listed(names, 20)}."
        raise Refusal(f"No observer is called {listed(unknown)}. Give " + mention("observers") + choices, kind="option")
    return np.isin([name_key(name) for name in names], [name_key(name) for name in wanted])


def with_observers(tidy: Tidy, reading: Reading) -> Tidy:
    """Only the observers named."""
    if not reading.observers or (reading.columns == "{observer}" and "value" not in reading.column):
        return tidy  # they were chosen as columns
    if "observer" not in tidy:
        cannot = "These data cannot tell who gave which rating, so "
        raise Refusal(cannot + mention("observers") + " does not apply.", kind="option")
    names = texts_of(tidy["observer"].values)
    kept = chosen_observers(names, reading)
    others = [name for name, each in zip(names, kept, strict=True) if not each]
    notes = [Note(f"Left out, as not among the observers named: {listed(others)}.", "columns")] if others else []
    return tidy.where("observer", kept).noting(*notes)
