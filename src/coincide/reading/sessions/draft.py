"""The roles proposed so far for the columns of tables that have the same headings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from coincide.messages import Refusal, Remedy, listed
from coincide.reading.body import Body
from coincide.reading.reading import Reading
from coincide.reading.sessions.evidence import ColumnCells, groups_of, sample
from coincide.reading.sessions.words import hinted_role, names_remarks
from coincide.sources.spelling import key

CONTEXT = ("client", "phase", "condition", "observation", "date")
IN_LINES = (*CONTEXT, "observer", "variable", "role", "duration", "begin")
ROLES = "roles"  # the kind of doubt about what a column or a part of a name means
OPTION_NAMES = {"variable": "behavior", "unit": "interval"}


@dataclass(frozen=True)
class Task:
    """What the command wants: `many` sessions or one, and what its method compares.

    That is `totals`, times (`timed`), the labels of `trials`, or what only a log can give (`needs_log`).
    """

    many: bool
    totals: bool = False
    timed: bool = False
    trials: bool = False
    needs_log: bool = False


class Draft:
    """`free` are the columns that have no role yet, and `values` those that hold what was recorded.

    `given` are the roles that the user declared, which are never proposed.
    """

    def __init__(self, bodies: Sequence[Body], declared: Reading, task: Task) -> None:
        self.declared, self.task, self.given = declared, task, declared.roles()
        self.columns, self.table = sample(bodies)
        body = self.body = bodies[0]
        self.roles: dict[str, list[ColumnCells]] = {
            role: [self.columns[body.find(name, "column")] for name in names] for role, names in declared.column.items()
        }
        self.values = self.roles.pop("value", [])
        named = {body.index(name) for name in (*declared.cells, *declared.ignore)}
        taken = [*self.values, *(each for own in self.roles.values() for each in own)]
        self.free = [
            each
            for i, each in enumerate(self.columns)
            if i not in named and each not in taken and (each.labels or body.written[i])
            if not (names_remarks(each.heading) and each.hint is None)
        ]
        self.keys: list[ColumnCells] = []  # columns that name rows, under headings that do not say how
        self.pattern = declared.columns
        self.lines = {role: label for role, label in line_roles(body).items() if role not in self.given}
        self.constant: dict[str, str] = {}
        self.cells: dict[str, str] = {}

    @property
    def is_log(self) -> bool:
        """Whether a row is an event."""
        return self.has("time")

    def has(self, role: str) -> bool:
        """Whether the tables, or the user, give this role."""
        in_patterns = any("{" + role + "}" in pattern for pattern in (self.pattern or "", *self.cells.values()))
        return role in self.given or role in self.roles or role in self.lines or role in self.constant or in_patterns

    def give(self, role: str, column: ColumnCells) -> None:
        """Settle a column's role. It prevails over a line above the table."""
        self.roles.setdefault(role, []).append(column)
        self.lines.pop(role, None)
        self.drop(column)

    def drop(self, column: ColumnCells) -> None:
        """Take a column out of consideration."""
        for each in (self.free, self.keys, self.values):
            if column in each:
                each.remove(column)

    def hinted(self, role: str) -> list[ColumnCells]:
        """The free columns whose headings suggest a role."""
        return [each for each in self.free if each.hint == role]

    def give_hinted(self, role: str) -> None:
        """Give a role to the column whose heading suggests it. Of several, one must be headed exactly so."""
        found = [
            each
            for each in self.hinted(role)
            if each.labels or role in ("time", "stop", "unit") or (role == "variable" and self.is_log)
        ]
        exact = [each for each in found if key(each.heading) == OPTION_NAMES.get(role, role)] or found
        if role not in self.given and role not in self.roles and exact:
            if len(exact) > 1 and role in ("observation", "unit", "variable", "client"):
                exact = found
            elif len(exact) > 1 and self.declared.doubts(ROLES):
                name = OPTION_NAMES.get(role, role)
                remedies = [column_remedy(f"The {name} is in '{each.heading}'.", role, each) for each in exact]
                why = f"The columns {listed([each.heading for each in exact])} could each be the {name}."
                raise Refusal(why, remedies=remedies, kind=ROLES)
            else:
                exact = exact[:1]
            for each in exact:
                self.give(role, each)
        for each in self.hinted(role):
            self.drop(each)

    def groups(self, *more: ColumnCells, without: str = "") -> list[list[int]]:
        """The rows that the columns with a role, and these, do not tell apart."""
        settled = [
            each
            for role, own in self.roles.items()
            for each in own
            if role in (*CONTEXT, "observer", "variable", "unit") and role != without
        ]
        return groups_of([self.table, *(each.filled_down for each in (*settled, *more))], len(self.table))

    def options(self) -> dict[str, Any]:
        """What was proposed, as the options that say it."""
        column = {role: [each.heading for each in own] for role, own in self.roles.items() if role not in self.given}
        found: dict[str, Any] = {"column": column, "lines": self.lines, "constant": self.constant}
        found["cells"] = {**self.declared.cells, **self.cells}
        if self.pattern and not self.declared.columns and "value" not in self.given:
            used = [*self.values, *(each for own in self.roles.values() for each in own)]
            unused = [each for each in self.columns if each not in used and each.heading not in found["cells"]]
            found["ignore"] = [each.heading for each in unused if each.labels or not each.heading.startswith("Column ")]
        elif self.values and not self.pattern and "value" not in self.given:
            column["value"] = [each.heading for each in self.values]
        return found | ({"columns": self.pattern} if self.pattern else {})


def line_roles(body: Body) -> dict[str, str]:
    """The roles that the lines above a table state, each with its label."""
    found: dict[str, str] = {}
    for label in body.lines:
        role = hinted_role(label)
        role = {"length": "duration"}.get(role or "", role)
        if role in IN_LINES:
            found.setdefault(role, label)
    return found


def column_remedy(says: str, role: str, column: ColumnCells) -> Remedy:
    """The remedy that gives a column a role. Sessions are for a study."""
    options = {"column": {OPTION_NAMES.get(role, role): [column.heading]}}
    return Remedy(says, options, "study" if role == "observation" else None)
