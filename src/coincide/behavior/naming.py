"""The entries with integer codes for their names, and codes in place of people's names when asked."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import polars as pl

from coincide.arrays import Ints, recode
from coincide.behavior.reading import Entries, SetAside
from coincide.behavior.sources import natural
from coincide.data.coding import code_names
from coincide.data.words import ROLE_WORDS, key
from coincide.messages import Place, Refusal, listed, quoted

NAMED = ("client", "phase", "condition", "observation", "date", "observer", "role", "behavior", "interval")
LABELS = ("behavior", "phase", "condition")


@dataclass(frozen=True, eq=False)
class Named:
    """`names[column][codes[column][i]]` is entry i's name. A blank has the code −1, and its name is last: ''."""

    entries: Entries
    codes: dict[str, Ints]
    names: dict[str, list[str]]
    notes: list[str]
    spellings: dict[str, list[str]]  # before codes took their place

    def name(self, column: str, entry: int) -> str:
        """One entry's client, observer or the like."""
        return self.names[column][int(self.codes[column][entry])]

    def texts(self, column: str, codes: Ints) -> pl.Series:
        """The names that have these codes, with null for a blank."""
        return pl.Series(column, [name or None for name in self.names[column]], pl.String).gather(codes)

    def numbers(self, column: str) -> np.ndarray:
        """A column of times, with NaN where there is none."""
        rows = self.entries.rows
        return rows[column].to_numpy() if column in rows.columns else np.full(rows.height, np.nan)

    def chosen(self, column: str, wanted: Sequence[str], flag: str) -> list[int]:
        """The codes of the names that an option gives, in any letter case."""
        plain = _loose if column in LABELS else key
        known = {plain(name): code for names in (self.names, self.spellings) for code, name in enumerate(names[column])}
        for name in wanted:
            if not plain(name) or plain(name) not in known:
                choices = self.names[column][:-1]
                hint = f"Give {flag} one of {listed(choices, 30)}." if choices else f"Leave {flag} out."
                raise Refusal(f"No {column} is called {quoted(name)}. {hint}")
        return [known[plain(name)] for name in wanted]

    def place(self, entry: int, what: str, *columns: str) -> Place:
        """An entry by its file and row, and by those of its names that tell it from others."""
        rows, files = self.entries.rows, self.entries.files
        row = rows["row"][entry]
        parts = [files[rows["file"][entry]]] * (len(files) > 1) + [f"row {row}"] * (row is not None)
        for column in ("client", "observation", *columns):
            if (name := self.name(column, entry)) and (column in columns or len(self.names[column]) > 2):
                parts.append(f"{column} {name if name.isdecimal() else quoted(name)}")
        return Place(f"{', '.join(parts)}: {what}", row)


def code_entries(entries: Entries, pseudonymize: bool) -> Named:
    """Names that differ only in letter case or spaces are one name, and so are labels that look alike."""
    rows, notes = _with_defaults(entries.rows, pseudonymize), list(entries.notes)
    codes: dict[str, Ints] = {}
    names: dict[str, list[str]] = {}
    for column in NAMED:
        codes[column], names[column] = np.full(rows.height, -1, np.int32), [""]
        if column in rows.columns:
            (codes[column], values), merged = code_names(rows[column])
            names[column] = [*values, ""]
            if column in (*LABELS, "observation") and (alike := _look_alike(values)):
                first = {name: group[0] for group in alike for name in group}
                (same, values), _ = code_names(values.replace(first))
                codes[column], names[column] = recode(codes[column], same), [*values, ""]
                merged = alike + merged
            if merged and pseudonymize:
                notes.append(
                    f"In the {column} column, spellings that differ in case, spaces or punctuation were taken as one."
                )
            elif merged:
                notes += [f"Took {listed(spellings)} as one {column}." for spellings in merged[:5]]
    for column in ("client", "observer"):
        for group in _look_alike(names[column][:-1])[:5]:
            which = "Some names" if pseudonymize else listed(group)
            notes.append(f"{which} look alike, and were kept apart. If they are one {column}, spell them the same.")
    if not pseudonymize:
        return Named(entries, codes, names, notes, names)
    hidden = {column: [*pseudonyms(names[column][:-1], column[0].upper()), ""] for column in ("client", "observer")}
    hidden |= _without_people(names, hidden)
    entries = replace(
        entries,
        files=[f"File {i}" for i, _ in enumerate(entries.files, 1)],
        skipped=[SetAside(f"File {i}", each.reason) for i, each in enumerate(entries.skipped, len(entries.files) + 1)],
    )
    return Named(entries, codes, names | hidden, notes, names)


def _without_people(names: dict[str, list[str]], hidden: dict[str, list[str]]) -> dict[str, list[str]]:
    """Codes also for a client or observer named within another label, as in 'baseline with Tech-P'."""
    codes = {key(name): code for column in hidden for name, code in zip(names[column], hidden[column], strict=True)}
    people = [name for name in codes if len(name) > 1 and not name.isdecimal() and name not in ROLE_WORDS]
    pattern = re.compile(rf"(?<![^\W_])({'|'.join(map(re.escape, sorted(people, key=len)[::-1]))})(?![^\W_])", re.I)
    return {
        column: [pattern.sub(lambda found: codes.get(key(found[0]), "?"), name) for name in names[column]]
        for column in (*LABELS, "role")
        if people
    }


def _loose(name: str) -> str:
    """What 'self-injury' and 'self injury.' share, or '01' and '1'. '1-1' and '11' stay apart, as do '-1' and '1'."""
    return re.sub(r"(?<=[^\W\d])[-_ ](?=\w)|(?<=\w)[.,;:]+$|(?<![\d.,:])0+(?=\d)", "", key(normalize("NFKC", name)))


def _look_alike(names: Iterable[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(_loose(name), []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def pseudonyms(names: Sequence[str], prefix: str) -> list[str]:
    """O1, O2 and so on in the order of the input. Names that already are just those codes stay as they are."""
    codes = [f"{prefix}{i}" for i, _ in enumerate(names, 1)]
    return list(names) if set(names) == set(codes) else codes


def only_numbers(names: Sequence[str]) -> bool:
    """Whether the names are small numbers, which identify nobody."""
    return all(re.fullmatch(r"\d{0,4}", name) for name in names)


def ranks(names: Sequence[str]) -> Ints:
    """Each name's place in natural order."""
    return np.argsort(sorted(range(len(names)), key=lambda i: natural(names[i])))


def _with_defaults(rows: pl.DataFrame, pseudonymize: bool) -> pl.DataFrame:
    """A condition stands in for a missing phase. A subject and a code become part of the behavior's name."""
    if "condition" in rows.columns:
        rows = rows.with_columns(phase=pl.coalesce("phase", "condition") if "phase" in rows.columns else "condition")
    for column, prefix in (("subject", "S"), ("code", "V")):
        if column in rows.columns and rows[column].count():
            (codes, values), _ = code_names(rows[column])
            shown = (
                pseudonyms(list(values), prefix)
                if pseudonymize and not (column == "code" and only_numbers(list(values)))
                else values
            )
            part = pl.Series([*shown, None], dtype=pl.String).gather(codes)
            joined = part + ": " + rows["behavior"] if column == "subject" else rows["behavior"] + " = " + part
            rows = rows.with_columns(behavior=pl.coalesce(joined, "behavior"))
    return rows
