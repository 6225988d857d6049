"""Telling a result that was edited from one that an earlier release computed by a method that has since changed."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from coincide.messages import Refusal
from coincide.record.figures import Difference, Figure
from coincide.record.plan import Plan
from coincide.record.releases import METHOD_CHANGES, MethodChange, StoredResult
from coincide.record.table import StoredTable
from coincide.version import __version__


@dataclass(frozen=True)
class Superseded:
    """A stored result of `release`, from which today's differs as `changes` say.

    `figures` are today's. If the command now stops on these data there are none, and `stop` says why.
    """

    release: str
    changes: Sequence[MethodChange]
    differences: Sequence[Difference] = ()
    figures: Sequence[Figure] = ()
    stop: Refusal | None = None


def _number(release: str) -> tuple[int, ...]:
    found = re.match(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", release)
    return tuple(map(int, found.groups())) if found else ()


def is_earlier(one: str, other: str) -> bool:
    """Whether both are release numbers, and the first came before the second."""
    return () < _number(one) < _number(other)


class ChangesSince:
    """The changes to one plan's command since the release that computed its result."""

    def __init__(self, release: str, plan: Plan, table: StoredTable) -> None:
        self.release, self.plan, self.table, self.options = release, plan, table, plan.options()
        self.changes = [
            change
            for change in METHOD_CHANGES
            if plan.command in change.commands and is_earlier(release, change.release)
        ]

    def explain(self, differences: Sequence[Difference], figures: Sequence[Figure]) -> Superseded:
        """Refuses unless the changes account for every difference."""
        used: dict[MethodChange, None] = {}
        for each in differences:
            result = self._stored(each.figure)
            causes = [change for change in self.changes if each.name in change.figures and change.applies(result)]
            if not causes:
                raise Refusal(f"{each}.{self._whose()}")
            used |= dict.fromkeys(causes)
        return Superseded(self.release, list(used), differences, figures)

    def explain_stop(self, stop: Refusal, stored: Sequence[Figure]) -> Superseded:
        """Refuses unless a change accounts for the command's stopping on data that once gave a result."""
        stopping = [change for change in self.changes if stop.kind in change.stops]
        causes = [change for change in stopping if any(change.applies(self._stored(each)) for each in stored)]
        if not causes:
            raise Refusal(stop.message + self._whose(), stop.places)
        return Superseded(self.release, causes, stop=stop)

    def _whose(self) -> str:
        if is_earlier(__version__, self.release):
            return f" It was computed by Coincide {self.release}, and this is {__version__}. Install that release."
        if is_earlier(self.release, __version__):
            return f" No change of method since Coincide {self.release}, which computed it, accounts for that."
        return ""

    def _stored(self, figure: Figure) -> StoredResult:
        if self.plan.command == "study":
            client, behavior = [*figure.group, "", ""][:2]
        else:
            client, behavior = "", "".join(figure.group)
        return StoredResult(self.options, figure, self._rows.get((client, behavior), ()))

    @cached_property
    def _rows(self) -> Mapping[tuple[str, str], list[dict[str, str | None]]]:
        """The rows of ioa or study, by client and behavior. The results of ioa name no client."""
        found = defaultdict(list)
        for cells in self.table.rows if self.table.layout == "behavior" else ():
            row = dict(zip(self.table.header, cells, strict=True))
            client = row.get("client") if self.plan.command == "study" else None
            found[client or "", row.get("behavior") or ""].append(row)
        return found
