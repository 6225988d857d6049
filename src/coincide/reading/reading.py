"""The Reading: plain data that say everything about how cells become a tidy table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from coincide.messages import Refusal, mention, quoted
from coincide.options.reading import NOT_SAVED, SourceOptions
from coincide.reading.patterns import Pattern

# In `ioa` and `study` some roles have other names.
SYNONYMS = {"interval": "unit", "trial": "unit", "behavior": "variable", "behaviour": "variable"}
SAVED_MARK = "# How Coincide reads these files."


@dataclass(frozen=True)
class Skipped:
    """Rows that were left out for one reason, in the source's numbers."""

    reason: str
    rows: tuple[int, ...]


@dataclass(frozen=True)
class TableRows:
    """Which rows of one file or sheet are its header, and which are left out."""

    table: str
    header: tuple[int, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Each field is the option of the same name. `column` holds the roles of `unit`, `observer`, `value` and `id`.

    Ratings are in the `value` columns or else in those that fit `columns`, apart from any with another role and those
    to `ignore`. `tables` is the one part that only the proposer fills in.
    """

    layout: str | None = None
    sheet: str | None = None
    paths: str | None = None
    sheets: str | None = None
    header_rows: tuple[int, ...] | None = None
    no_header: bool = False
    skip_rows: tuple[int, ...] = ()
    columns: str | None = None
    observers: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    cluster: tuple[str, ...] = ()
    no_id: bool = False
    missing: tuple[str, ...] = ()
    blank: str | None = None
    unnamed: bool = False
    lists: bool = False
    sets: bool = False
    exact: bool = False
    pool: bool = False
    complete_cases: bool = False
    time_unit: str | None = None
    dates: str | None = None
    each_row: bool = False
    listed_only: bool = False
    sampled: bool = False
    accept: tuple[str, ...] = ()
    as_is: bool = False
    column: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    cells: Mapping[str, str] = field(default_factory=dict)
    lines: Mapping[str, str] = field(default_factory=dict)
    constant: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, list[str]] = field(default_factory=dict)
    recode: Mapping[str, str] = field(default_factory=dict)
    exclude: Mapping[str, str] = field(default_factory=dict)
    tables: tuple[TableRows, ...] = ()

    @classmethod
    def declared(cls, options: SourceOptions, changes: Mapping[str, Any] | None = None) -> "Reading":
        """As much as the options say."""
        given = {**vars(options), **changes} if changes else vars(options)
        if not any(map(given.get, _OPTIONS)):
            return PLAIN
        return PLAIN.given({name: value for name in _OPTIONS if (value := given.get(name))})

    def given(self, options: Mapping[str, Any]) -> "Reading":
        """With these options, as a remedy or the proposer gives them."""
        changes = {name: value for name, value in options.items() if name in _FIELDS and value is not None}
        column = dict(self.column) | {role_name(role): _tuple(each) for role, each in changes.pop("column", {}).items()}
        turned = changes.get("layout", self.layout) == "observers"
        for name, role in (("unit",) * 2, ("observer",) * 2, ("value",) * 2, ("id", "observer" if turned else "unit")):
            if options.get(name) is not None:
                column[role] = _tuple(options[name])
        for name in {"lines", "constant"} & changes.keys():
            changes[name] = {**getattr(self, name), **{role_name(role): each for role, each in changes[name].items()}}
        for name in {"observers", "by", "cluster"} & changes.keys():
            changes[name] = _tuple(changes[name])
        for name in {"ignore", "skip_rows", "accept", "missing"} & changes.keys():
            changes[name] = (*getattr(self, name), *_tuple(changes[name]))
        return replace(self, column=column, **changes)

    def pattern(self, option: str) -> Pattern | None:
        """`paths`, `sheets` or `columns`, ready to use."""
        text = getattr(self, option)
        return None if text is None else Pattern(text, option, SYNONYMS)

    def cell_patterns(self) -> dict[str, Pattern]:
        """`cells`, ready to use."""
        return {heading: Pattern(text, "cells", SYNONYMS) for heading, text in self.cells.items()}

    def roles(self) -> set[str]:
        """Every role that has a source."""
        patterns = [*map(self.pattern, ("paths", "sheets", "columns")), *self.cell_patterns().values()]
        return {*self.column, *self.lines, *self.constant, *(role for each in patterns if each for role in each.roles)}

    def doubts(self, kind: str) -> bool:
        """Whether a doubt of this kind is still to be raised."""
        return not self.as_is and kind not in self.accept

    def to_dict(self) -> dict[str, Any]:
        """The options that give this Reading, without those left at their defaults."""
        found = {name: getattr(self, name) for name in _FIELDS if getattr(self, name) != getattr(PLAIN, name)}
        return {name: _listed(value) for name, value in found.items()}

    def to_toml(self) -> str:
        """The file that `reading=` opens. What holds for these files alone is left out, so that others are checked."""
        import tomlkit

        saved = {name: value for name, value in self.to_dict().items() if name not in NOT_SAVED}
        if any(len(table.header) > 1 for table in self.tables):
            saved.setdefault("header_rows", list(self.tables[0].header))
        for name in [name for name, value in saved.items() if isinstance(value, dict)]:
            line = tomlkit.inline_table()  # a table of its own would end a plan's [analysis], if pasted there
            line.update(saved[name])
            saved[name] = line
        return f"{SAVED_MARK} Each line is an option of the same name.\n" + tomlkit.dumps(saved)


PLAIN = Reading()
_FIELDS = [each.name for each in fields(Reading) if each.name != "tables"]
_OPTIONS = [*_FIELDS, "unit", "observer", "value", "id"]


def role_name(text: str) -> str:
    """A role as the tidy table calls it."""
    role = text.strip().lower()
    if not role or role.startswith("("):
        raise Refusal(f"{quoted(text)} cannot be the name of a role in " + mention("column") + ".", kind="option")
    return SYNONYMS.get(role, role)


def _tuple(value: Any) -> tuple[Any, ...]:
    return () if value is None else (value,) if isinstance(value, str | int) else tuple(value)


def _listed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _listed(each) for name, each in value.items()}
    return list(value) if isinstance(value, tuple) else value
