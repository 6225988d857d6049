"""Names in the tidy table: filled down, recoded, merged where they are spelled in two ways, and joined."""

from dataclasses import replace

import numpy as np

from coincide.arrays import Ints, recode
from coincide.data.tidy import CLUSTER, COLUMN, COUNT, GROUP, ROW, TABLE, Tidy
from coincide.messages import MOST_LISTED, Note, Place, Refusal, Remedy, listed
from coincide.reading.reading import SYNONYMS, Reading
from coincide.sources.columns import Column, NumberColumn, joined, pick, texts_of
from coincide.sources.spelling import key, name_key, tidy

PART = "+"  # a role with several sources has the parts 'unit', 'unit+', 'unit++' until they are joined
NAMED = ("unit", "observer", "variable", GROUP, CLUSTER)  # the roles in which every rating needs a name
FIGURES = (ROW, COLUMN, TABLE, COUNT, "time", "stop", "length", "frequency")  # the roles that hold no names
_TITLES = {GROUP: "group", CLUSTER: "cluster"}


def with_names_joined(table: Tidy, reading: Reading, spelled: frozenset[str]) -> Tidy:
    """With one column for each role. Spellings merge, except in the roles `spelled`."""
    parts = [part for part in (*table.down, *table.across) if part.rstrip(PART) not in FIGURES]
    parts.sort(key=lambda part: part.startswith("unit"))  # which may still be being coded
    for part in parts:
        role = part.rstrip(PART)
        column = recoded_names(table[part], role, reading)
        merged, spellings = merged_spellings(column, exact=reading.exact or role in spelled)
        notes = [Note(f"Took {listed(each)} as one name.", f"merged {role}") for each in spellings]
        table = table if merged is table[part] else table.with_role(part, merged).noting(*notes)
    named = ("observer",) if "time" in table else NAMED  # in a log, a row with only a name says that nothing occurred
    table = _with_names_filled(table, [part for part in parts if part.rstrip(PART) in named], spelled)
    for role in dict.fromkeys(part.rstrip(PART) for part in parts if part.endswith(PART)):
        own = sorted(part for part in parts if part.rstrip(PART) == role)
        if not (set(own) <= table.down.keys() or set(own) <= table.across.keys()):
            table = table.flat()
        columns = [table[part] if role in NAMED else with_blanks_named(table[part]) for part in own]
        table = table.with_role(role, joined(columns))
        down, across = ({name: each for name, each in axis.items() if name not in own[1:]} for axis in _axes(table))
        table = replace(table, down=down, across=across)
    return table


def _axes(table: Tidy) -> tuple[dict[str, Column], dict[str, Column]]:
    return table.down, table.across


def with_blanks_named(column: Column) -> Column:
    """A context column with a dash in each empty cell, so that it can be part of a name."""
    return Column.of(text or "-" for text in column.texts()) if _has_gaps(column) else column


def recoded_names(column: Column, role: str, reading: Reading) -> Column:
    """`recode` has an entry ROLE:OLD for each name to change."""
    own = {role, *(name for name, meant in SYNONYMS.items() if meant == role)}
    own |= {key(name) for name in {GROUP: reading.by, CLUSTER: reading.cluster}.get(role, ())}
    entries = (old.partition(":") for old in reading.recode)
    new = {name_key(old): reading.recode[prefix + colon + old] for prefix, colon, old in entries if key(prefix) in own}
    return column.mapped(lambda text: new.get(name_key(text), text)) if new else column


def merged_spellings(column: Column, *, exact: bool = False) -> tuple[Column, list[list[str]]]:
    """Names that differ only in spaces, letter case or leading zeros as one, and the first few that were merged."""
    if isinstance(column, NumberColumn):
        return column, []
    codes, values = column.coded
    if isinstance(values, list):
        shown, keys = [tidy(text) for text in values], Column.of(map(tidy if exact else name_key, values))
    else:
        from coincide.sources.series import name_keys

        if (found := name_keys(values, exact=exact)) is None:
            return column, []
        shown, keys = values.str.strip_chars(), found
    if len(keys.values) == len(values):
        return column if isinstance(values, list) and shown == values else Column(codes, shown), []
    named = np.flatnonzero(keys.codes >= 0)
    first = named[np.unique(keys.codes[named], return_index=True)[1]]
    several = np.flatnonzero(np.bincount(keys.codes[named]) > 1)[:MOST_LISTED]
    spellings = [list(dict.fromkeys(texts_of(pick(shown, np.flatnonzero(keys.codes == code))))) for code in several]
    return Column(recode(codes, keys.codes), pick(shown, first)), [each for each in spellings if len(each) > 1]


def written_once(column: Column) -> bool:
    """Whether a column looks as if each name stood only on the first of its rows, as in merged cells."""
    filled = ~column.empty()
    if filled.all() or not filled[0]:
        return False
    names = column.codes[filled]
    return 4 * (~filled).sum() >= len(filled) and not (names[1:] == names[:-1]).any()


def _with_names_filled(table: Tidy, parts: list[str], spelled: frozenset[str]) -> Tidy:
    """A name that stands once for a block is filled down. Any other row with a rating must have its own."""
    for part in parts:
        if not _has_gaps(table[part]):
            continue
        role = part.rstrip(PART)
        title = _TITLES.get(role, role)
        if written_once(table[part]) and role not in spelled:
            note = Note(f"Each {title} is named once for a block of rows, and was filled down.", f"merged {role}")
            table = table.with_role(part, table[part].filled_down()).noting(note)
            continue
        table = table if part in table.down else table.flat()
        nameless = table[part].empty()
        rated = ~table.value().empty().reshape(table.marks.shape).all(1) | ("time" in table)
        if (rows := np.flatnonzero(nameless & rated)).size:
            raise _nameless(table, title, rows)
        table = table.take_rows(np.flatnonzero(~nameless))
    return table


def _has_gaps(column: Column) -> bool:
    if isinstance(column, NumberColumn):
        return not hasattr(column, "range") and bool(column.empty().any())
    return bool(column.codes.min(initial=0) < 0)


def _nameless(table: Tidy, title: str, rows: Ints) -> Refusal:
    width = table.marks.shape[1]
    numbers = list(dict.fromkeys(table.numbers(ROW)[rows].tolist())) if ROW in table.down else []
    where = [f"{table.name(TABLE, row * width)}, " if TABLE in table else "" for row in rows[:MOST_LISTED].tolist()]
    places = [Place(f"{name}row {row}: the {title} is empty", row) for name, row in zip(where, numbers, strict=False)]
    few = 0 < len(numbers) <= 50 and TABLE not in table
    skip = [Remedy("Leave these rows out.", {"skip_rows": numbers})] if few else []
    why = f"Every row with ratings needs the name of its {title}, but:"
    return Refusal.at(why, places, "Fill in the names.", len(numbers), remedies=skip, kind="nameless")
