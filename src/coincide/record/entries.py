"""The entries of the trail, and the state that they add up to."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TypeAlias

import msgspec
import numpy as np

from coincide.messages import Refusal, listed, mention, quoted
from coincide.record.additions import joined
from coincide.record.corrections import Change, corrected
from coincide.record.fields import VERIFIER
from coincide.record.figures import Figure
from coincide.record.plan import Plan
from coincide.record.superseded import Superseded, is_earlier
from coincide.record.table import StoredTable
from coincide.record.unit_names import sessions_of
from coincide.version import __version__


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def software() -> dict[str, str]:
    """The releases that compute a result. NumPy's decides the draws of a bootstrap."""
    return {"coincide": __version__, "numpy": np.__version__}


class _Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    at: str = msgspec.field(default_factory=_now)
    software: dict[str, str] = msgspec.field(default_factory=software)

    @property
    def release(self) -> str:
        """The release of Coincide that wrote the entry."""
        return self.software.get("coincide", "")


class SourceFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A file's name without its folder, and the hash of its bytes."""

    name: str
    sha256: str


class Freeze(_Entry, frozen=True, kw_only=True, tag="freeze"):
    """The plan, before any result."""

    plan: Plan


class Run(_Entry, frozen=True, kw_only=True, tag="run"):
    """Data and their result. `notes` say how the source was read.

    `absent` has each planned unit that never reached the data, with the reason.
    """

    reason: str | None
    files: list[SourceFile]
    notes: list[str]
    absent: dict[str, str] = {}
    result: list[Figure]
    data: StoredTable


class Addition(_Entry, frozen=True, kw_only=True, tag="addition"):
    """Further sessions of a study. `files` and `data` hold only what is new; the rest is about the whole study."""

    reason: str | None
    files: list[SourceFile]
    notes: list[str]
    absent: dict[str, str]
    result: list[Figure]
    data: StoredTable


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


Entry: TypeAlias = Freeze | Run | Addition | Correction | Amendment | Signature


@dataclass(frozen=True)
class Signed:
    """A signature that stands. It was given for the first `n_rows` of the data, which in a study are `n_sessions`."""

    signature: Signature
    n_rows: int
    n_sessions: int


@dataclass(frozen=True)
class State:
    """Where a record stands. `data` are the last run's, with its `additions` and its `corrections`.

    `result` is as it was stored. It is `superseded` if this release computes it by another method.
    """

    plan: Plan
    run: Run | None = None
    data: StoredTable | None = None
    corrections: int = 0
    result: list[Figure] | None = None
    additions: tuple[Addition, ...] = ()
    signed: tuple[Signed, ...] = ()
    superseded: Superseded | None = None

    @property
    def deliveries(self) -> list[Run | Addition]:
        """The entries that brought the present data."""
        return [] if self.run is None else [self.run, *self.additions]

    @property
    def files(self) -> list[SourceFile]:
        """The files that the present data came from."""
        return [file for entry in self.deliveries for file in entry.files]

    @property
    def absent(self) -> dict[str, str]:
        """The planned units that never reached the data, with the reasons."""
        return self.deliveries[-1].absent if self.run else {}

    @property
    def signatures(self) -> dict[str, Signature]:
        """The closed gates. A review is of the study, and outlasts an addition; the verifier signs for the data."""
        latest = {each.signature.gate: each.signature for each in self.signed}
        return {gate: signature for gate, signature in latest.items() if gate != VERIFIER or self.covers_all(gate)}

    @property
    def open_gates(self) -> list[str]:
        """What is still to be signed."""
        return [gate for gate in self.plan.gates if gate not in self.signatures]

    def covers_all(self, gate: str) -> bool:
        """Whether a gate was closed with nothing added since."""
        n_rows = len(self.data.rows) if self.data else 0
        return any(each.signature.gate == gate and each.n_rows == n_rows for each in self.signed)

    def may_sign(self, gate: str, release: str = __version__) -> bool:
        """Whether a gate is open, or was closed before the latest addition or under a release before `release`."""
        return not self.covers_all(gate) or is_earlier(self.signatures[gate].release, release)

    @property
    def signed_other_figures(self) -> bool:
        """Whether a gate was closed before the change of method that gives today's figures."""
        changes = self.superseded.changes if self.superseded and not self.superseded.stop else ()
        latest = {each.signature.gate: each.signature.release for each in self.signed}
        return any(is_earlier(release, change.release) for release in latest.values() for change in changes)

    def current(self) -> StoredTable:
        """The data of the present result."""
        if self.data is None or self.result is None:
            raise Refusal("The record has no result under its present plan. Run it on the data first.")
        return self.data

    def after(self, entry: Entry) -> "State":
        """The state after one more entry. A signature stands until something that it was given for changes."""
        match entry:
            case Run():
                return State(self.plan, entry, entry.data, 0, entry.result)
            case Addition():
                if self.plan.command != "study":
                    raise Refusal("Only a study's record takes further sessions.")
                data, additions = joined([self.current(), entry.data]), (*self.additions, entry)
                return replace(self, data=data, result=entry.result, additions=additions, superseded=None)
            case Correction():
                return self._corrected(entry)
            case Amendment():
                return replace(self, plan=entry.plan, result=entry.result, signed=(), superseded=None)
            case Signature():
                self._check(entry)
                data = self.current()
                n_sessions = len(sessions_of(data)) if self.plan.command == "study" else 0
                return replace(self, signed=(*self.signed, Signed(entry, len(data.rows), n_sessions)))
        raise Refusal("A record is frozen only once. Change its plan by an amendment.")

    def _corrected(self, entry: Correction) -> "State":
        """Only a signature from before the corrected session was added still stands."""
        before = self.current()
        data = corrected(before, entry.change)
        earlier = [each for each in self.signed if each.n_rows < len(before.rows)]
        kept = tuple(each for each in earlier if data.rows[: each.n_rows] == before.rows[: each.n_rows])
        return replace(
            self, data=data, corrections=self.corrections + 1, result=entry.result, signed=kept, superseded=None
        )

    def _check(self, signature: Signature) -> None:
        self.current()
        gate = signature.gate
        if gate not in self.plan.gates:
            choices = f" one of {listed(self.plan.gates, 20)}."
            raise Refusal(f"The plan has no review called {quoted(gate)}. Give " + mention("gate") + choices)
        if not self.may_sign(gate, signature.release):
            raise Refusal(f"{quoted(gate)} was already signed off by {quoted(self.signatures[gate].by)}.")
        if gate == VERIFIER and not signature.applicable:
            raise Refusal("Every record needs its verifier's signature. Only a review can be marked not applicable.")
