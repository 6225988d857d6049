"""The entries of the trail, and the state that they add up to."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TypeAlias

import msgspec
import numpy as np

from coincide import __version__
from coincide.messages import Refusal, listed, quoted
from coincide.record.corrections import Change, corrected
from coincide.record.fields import VERIFIER
from coincide.record.figures import Figure
from coincide.record.plan import Plan
from coincide.record.superseded import Superseded
from coincide.record.table import Table


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def software() -> dict[str, str]:
    """The releases that compute a result. NumPy's decides the draws of a bootstrap."""
    return {"coincide": __version__, "numpy": np.__version__}


class _Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    at: str = msgspec.field(default_factory=_now)
    software: dict[str, str] = msgspec.field(default_factory=software)


class SourceFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A file's name without its folder, and the hash of its bytes."""

    name: str
    sha256: str


class Freeze(_Entry, frozen=True, kw_only=True, tag="freeze"):
    """The plan, before any result."""

    plan: Plan


class Run(_Entry, frozen=True, kw_only=True, tag="run"):
    """Data and their result. `notes` say how the source was read."""

    reason: str | None
    files: list[SourceFile]
    notes: list[str]
    result: list[Figure]
    data: Table


class Correction(_Entry, frozen=True, kw_only=True, tag="correction"):
    """One rating changed, and the result after it. `source` is the record that shows the right value."""

    change: Change
    reason: str
    source: str
    by: str
    result: list[Figure]


class Amendment(_Entry, frozen=True, kw_only=True, tag="amendment"):
    """A new plan. It has no result if there are no data yet, or if they must be run again."""

    reason: str
    by: str
    plan: Plan
    result: list[Figure] | None


class Signature(_Entry, frozen=True, kw_only=True, tag="signature"):
    """A gate closed: signed, or marked as not applicable."""

    gate: str
    by: str
    applicable: bool
    note: str | None


Entry: TypeAlias = Freeze | Run | Correction | Amendment | Signature


@dataclass(frozen=True)
class State:
    """Where a record stands. `data` are the last run's with its `corrections`; `signatures` are those in force.

    `result` is as it was stored. It is `superseded` if this release computes it by another method.
    """

    plan: Plan
    run: Run | None = None
    data: Table | None = None
    corrections: int = 0
    result: list[Figure] | None = None
    signatures: dict[str, Signature] = field(default_factory=dict)
    superseded: Superseded | None = None

    @property
    def open_gates(self) -> list[str]:
        """What is still to be signed."""
        return [gate for gate in self.plan.gates if gate not in self.signatures]

    def current(self) -> Table:
        """The data of the present result."""
        if self.data is None or self.result is None:
            raise Refusal("The record has no result under its present plan. Give it data with 'coincide record run'.")
        return self.data

    def after(self, entry: Entry) -> "State":
        """The state after one more entry. Everything but a signature reopens the gates."""
        match entry:
            case Run():
                return State(self.plan, entry, entry.data, 0, entry.result)
            case Correction():
                data = corrected(self.current(), entry.change)
                return State(self.plan, self.run, data, self.corrections + 1, entry.result)
            case Amendment():
                return replace(self, plan=entry.plan, result=entry.result, signatures={}, superseded=None)
            case Signature():
                self._check(entry)
                return replace(self, signatures=self.signatures | {entry.gate: entry})
        raise Refusal("A record is frozen only once. Change its plan with 'coincide record amend'.")

    def _check(self, signature: Signature) -> None:
        self.current()
        gate = signature.gate
        if gate not in self.plan.gates:
            raise Refusal(
                f"The plan has no gate called {quoted(gate)}. Give --gate one of {listed(self.plan.gates, 20)}."
            )
        if gate in self.signatures:
            raise Refusal(f"The {gate} gate was already closed by {quoted(self.signatures[gate].by)}.")
        if gate == VERIFIER and not signature.applicable:
            raise Refusal("Every record needs its verifier's signature. Only a review can be marked not applicable.")
