"""A record in memory. It touches no file but those given to `run` by their paths."""

import hashlib
from collections.abc import Mapping
from functools import partial
from typing import Any, Self, TypeAlias

import msgspec

from coincide.api import COMMANDS
from coincide.data.codes import Naming
from coincide.data.dataset import Source, Upload
from coincide.data.names import label_text
from coincide.messages import Refusal, Text, Undefined, counted, mention, printable
from coincide.options.base import declared
from coincide.reading.labels import NO_VALUE
from coincide.reading.sessions.opening import session_files
from coincide.record import chain, reporting
from coincide.record.additions import check_alike, growth, joined
from coincide.record.capture import capture
from coincide.record.checking import Fault, PlanRefusal, check_plan, gate_name
from coincide.record.corrections import corrected, find_change
from coincide.record.design_checks import check_design, in_the_data
from coincide.record.entries import Addition, Amendment, Correction, Entry, Freeze, Run, Signature, SourceFile, State
from coincide.record.fields import BEHAVIOR, VERIFIER
from coincide.record.figures import difference, figures_of
from coincide.record.history import History
from coincide.record.plan import Plan
from coincide.record.plan_text import read_plan
from coincide.record.refusals import NotAsPlanned, changes_in
from coincide.record.unit_names import listed_in_full
from coincide.record.verification import replay
from coincide.results import Outcome, described_by
from coincide.sources.files import load
from coincide.sources.opened import Opened
from coincide.sources.spelling import key, tidy

# A plan's TOML text or bytes, or its tables.
Draft: TypeAlias = str | bytes | Mapping[str, Any]


class Record(History):
    """A frozen plan and all that followed. Each step adds one entry, or is refused and adds nothing."""

    @classmethod
    def freeze(cls, plan: Draft) -> Self:
        """Start a record. A `PlanRefusal` lists every fault of the plan, each with its field."""
        entry = Freeze(plan=_checked(plan))
        return cls([chain.sealed(msgspec.to_builtins(entry), None)], [(entry, State(entry.plan))])

    @classmethod
    def from_bytes(cls, content: bytes | str) -> Self:
        """Open a saved record. One that does not verify is refused."""
        file = chain.decode(content)
        found, trail = replay(file)
        if not found:
            edited = any(chain.broken_links(file))
            advice = "Restore it from a copy, or start a new record." if edited else "Nothing can be added to it."
            raise Refusal(found.summary() + f"\nIt was left as it is. {advice}")
        return cls(file["entries"], trail)

    def to_bytes(self) -> bytes:
        """The record as its file."""
        return chain.encode(self.links)

    def outcome(self, *, pseudonymize: bool = False) -> Outcome:
        """The present result, from the stored data. Its report is the record's."""
        return self._own(*reporting.computed(self, pseudonymize=pseudonymize))

    def _own(self, outcome: Outcome, names: Naming | None = None) -> Outcome:
        """The outcome, showing and saving itself as part of the record as that stands now."""
        history = History(self.links[:], self.trail[:])
        return described_by(outcome, partial(reporting.document, history, outcome, names or Naming()))

    def run(
        self, data: Source, *, reason: str | None = None, absent: Mapping[Any, str] | None = None, add: bool = False
    ) -> Outcome:
        """Compute what was planned. The same data again add nothing; other data need a reason.

        `absent` has each planned unit that never reached the data, with the reason. A study's data may grow with no
        reason given: they are the earlier sessions and further ones or, with `add`, only the further ones.
        """
        state, command = self.state, COMMANDS[self.plan.command]
        if add and (command.name != "study" or state.result is None):
            raise Refusal(mention("add") + " is for further sessions, in a study's record that has a result.")
        data, files = _with_files(data, behavior=command.name in BEHAVIOR)
        outcome = _planned(data, self.plan)
        table, notes = capture(data, self.plan, outcome)
        result = figures_of(outcome)
        if wrong := difference(result, figures_of(table.compute(self.plan))):
            raise Refusal(
                f"These data cannot be stored so that they give the same result again: {wrong}. "
                "Save them as a plain table with decimal points, and run that."
            )
        notes = list(map(printable, notes))
        run = Run(
            reason=_optional(reason), files=files, notes=notes, absent=_reasons(absent or {}), result=result, data=table
        )
        if command.name == "study" and state.result is not None and self._grow(run, only_new=add):
            return self.outcome()
        if state.run is not None and run.reason is None:
            run = msgspec.structs.replace(run, absent=run.absent or state.absent)
            same = (table.header, table.rows, run.absent) == (state.run.data.header, state.run.data.rows, state.absent)
            if same and state.result is not None:
                return self.outcome() if state.corrections else self._own(outcome)
            hashes = [{file.sha256 for file in each} for each in (files, state.files)]
            if state.corrections or not files or hashes[0] != hashes[1] or run.absent != state.absent:
                raise Refusal("This record already has a run. " + _ask_for_reason(state))
        check_design(table, self.plan, outcome, run.absent)
        self._add(run)
        return self._own(outcome)

    def _grow(self, run: Run, *, only_new: bool) -> bool:
        """Add a study's further sessions. False if the run is to replace the stored data instead."""
        state, stored = self.state, self.state.current()
        found = growth(joined([entry.data for entry in state.deliveries]), stored, run.data)
        left_out = [] if only_new else found.left_out
        if run.reason and not only_new and (found.changed or left_out or not found.added):
            return False
        if found.changed or left_out:
            what = "change" if found.changed else "lack"
            why = f"These data {what} sessions that the record has: {listed_in_full(found.changed or left_out)}. "
            if only_new:
                raise Refusal(why + "To replace the data, run all the files without " + mention("add") + ".")
            way = "" if found.changed else "If they are only the new sessions, give " + mention("add", True) + ". "
            raise Refusal(why + way + _ask_for_reason(state))
        if found.added is None and only_new and run.absent:
            raise Refusal("The record already has all these sessions, so there is nothing to add.")
        if found.added is None:
            return run.absent.items() <= state.absent.items()
        if found.left_out:
            check_alike(stored, run.data, listed_only=bool(self.plan.analysis.get("listed_only")))
        table = joined([stored, found.added])
        outcome = table.compute(self.plan)
        arrived = in_the_data(table, self.plan, list(state.absent))
        absent = {name: why for name, why in state.absent.items() if name not in arrived} | run.absent
        check_design(table, self.plan, outcome, absent)
        files = [file for file in run.files if file not in state.files]
        notes = list(dict.fromkeys([*self.origin[1], *run.notes])) if found.left_out else run.notes
        result = figures_of(outcome)
        self._add(Addition(reason=run.reason, files=files, notes=notes, absent=absent, result=result, data=found.added))
        return True

    def correct(
        self,
        *,
        unit: object,
        observer: object = None,
        value: object,
        reason: str,
        source: str,
        by: str,
        was: object = None,
        where: Mapping[str, object] | None = None,
    ) -> Outcome:
        """Change one rating; None or '.' makes it missing. `source` is the record that shows the right value.

        Where names recur, `unit` is the name in full, or `where` tells them apart, as in {"client": "C2"}.
        In a count table, `was` names the rating.
        """
        why = _required(reason=reason, source=source, by=by)
        table = self.state.current()
        observer, was = (None if each is None else label_text(each) for each in (observer, was))
        narrowed = {column: label_text(name) for column, name in (where or {}).items()}
        change = find_change(table, self.plan, label_text(unit), observer, label_text(value), was, narrowed)
        table = corrected(table, change)
        try:
            outcome = table.compute(self.plan, *self.origin)
            check_design(table, self.plan, outcome, self.state.absent)
        except Refusal as refusal:
            why_not = "The correction was not made, as the plan would then give no result. "
            raise NotAsPlanned(why_not + refusal.message, remedies=refusal.remedies, kind=refusal.kind) from None
        self._add(Correction(change=change, result=figures_of(outcome), **why))
        return self._own(outcome)

    def amend(self, plan: Draft, *, reason: str, by: str) -> Outcome | None:
        """Replace the plan. Gives the new result, or None if there are no data yet or they must be run again."""
        why, new = _required(reason=reason, by=by), _checked(plan)
        if not any(new.changes_from(self.plan)):
            raise Refusal("This plan is the same as the record's, so there is nothing to amend.")
        if self.plan.n_units is not None and new.n_units is None and new.command not in BEHAVIOR:
            raise PlanRefusal([Fault("design.number_of_units", "is missing. A plan that has stated it keeps it.")])
        outcome = self._under(new)
        self._add(Amendment(plan=new, result=None if outcome is None else figures_of(outcome), **why))
        return None if outcome is None else self._own(outcome)

    def sign(self, *, by: str, gate: str = VERIFIER, not_applicable: bool = False, note: str | None = None) -> None:
        """Close a gate. Marking a review as not applicable needs a note that says why."""
        why = _required(by=by, note=note) if not_applicable else _required(by=by)
        self._add(Signature(gate=gate_name(gate), by=why["by"], applicable=not not_applicable, note=_optional(note)))

    def _under(self, plan: Plan) -> Outcome | None:
        """The stored data's result under another plan, if that plan would read the source alike and accept it."""
        table = self.state.data
        read_under = next((state.plan for entry, state in reversed(self.trail) if isinstance(entry, Run)), None)
        if table is None or read_under is None or _reading(plan) != _reading(read_under):
            return None
        if not {*read_under.analysis.get("exclude", ())} <= {*plan.analysis.get("exclude", ())}:
            return None  # an excluded unit's ratings were not stored
        try:
            outcome = table.compute(plan, *self.origin)
            check_design(table, plan, outcome, self.state.absent)
        except Refusal:
            return None
        return outcome

    def _add(self, entry: Entry) -> None:
        state = self.state.after(entry)
        self.links.append(chain.sealed(msgspec.to_builtins(entry), self.fingerprint))
        self.trail.append((entry, state))


def _checked(plan: Draft) -> Plan:
    return check_plan(plan if isinstance(plan, Mapping) else read_plan(plan))


def _planned(data: Source, plan: Plan) -> Outcome:
    """The command's own remedies are other options, which a record takes only from its plan."""
    command, keywords = COMMANDS[plan.command], plan.keywords()
    try:
        return command.answer(data, keywords)
    except Refusal as refusal:
        if isinstance(refusal, Undefined) and not refusal.remedies:
            raise
        remedies = [changes_in(remedy, command.options, keywords) for remedy in refusal.remedies]
        raise NotAsPlanned(refusal.message, refusal.places, remedies, kind=refusal.kind) from None


def _ask_for_reason(state: State) -> str:
    lost = f", with its {counted(state.corrections, 'correction')}," if state.corrections else ""
    return (
        "To replace the data, say why with " + mention("reason") + ". "
        f"The earlier run{lost} stays in the record and its reports, but no longer counts."
    )


def _reading(plan: Plan) -> tuple[object, ...]:
    """All that decides which cells of a source are stored, and as what."""
    options = plan.options()
    names = [name for name, each in declared(type(options)).items() if each.topic == "reading"]
    if plan.command not in BEHAVIOR:
        names = [name for name in names if name not in ("exclude", "complete_cases")]  # applied to the stored data
    chosen = {name: getattr(options, name, None) for name in (*names, "by", "cluster", "behavior")}
    keys = [key(label) for label in plan.labels]
    return {name: value for name, value in chosen.items() if value}, NO_VALUE & {*keys}, len(keys) - len({*keys})


def _optional(text: str | None) -> str | None:
    return printable(tidy(str(text or ""))) or None


def _reasons(absent: Mapping[object, str]) -> dict[str, str]:
    found = {_optional(label_text(unit)) or "": _optional(reason) or "" for unit, reason in absent.items()}
    if not all((*found, *found.values())) or len({*map(key, found)}) < len(absent):
        raise Refusal(mention("absent") + " needs each unit once, with its reason, as in '5=The video was lost'.")
    return found


def _required(**given: str | None) -> dict[str, Any]:
    found = {name: _optional(text) for name, text in given.items()}
    if blank := [part for name, text in found.items() if text is None for part in (" and ", mention(name))]:
        raise Refusal(Text("The trail must say why and by whom. Fill in ", *blank[1:], "."))
    return found


def _with_files(data: Source, *, behavior: bool) -> tuple[Source, list[SourceFile]]:
    """The data and the files that they are in. Ratings are read once, so that each hash is of the bytes used."""
    if behavior:
        files = [Upload(each.name, load(each.file).content) for each in session_files(data)]
    else:
        data = Opened(data)
        files = data.uploads()
    return data, [SourceFile(printable(each.name), hashlib.sha256(each.content).hexdigest()) for each in files]
