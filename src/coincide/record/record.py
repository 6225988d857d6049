"""A record in memory. It touches no file but those given to `run` by their paths."""

import hashlib
import os
from collections.abc import Mapping
from functools import partial
from typing import Any, Self, TypeAlias

import msgspec

from coincide.api import COMMANDS
from coincide.behavior.sources import ENDINGS, Input, inputs
from coincide.data.dataset import Source, Upload
from coincide.data.files import load
from coincide.data.labels import NO_VALUE
from coincide.data.names import label_text
from coincide.data.words import key, tidy
from coincide.messages import Refusal, counted, printable
from coincide.options.base import declared
from coincide.record import chain, reporting
from coincide.record.capture import capture
from coincide.record.checking import check_plan, gate_name
from coincide.record.corrections import corrected, find_change
from coincide.record.entries import Amendment, Correction, Entry, Freeze, Run, Signature, SourceFile, State
from coincide.record.fields import VERIFIER
from coincide.record.figures import difference, figures_of
from coincide.record.history import History
from coincide.record.holding import hold
from coincide.record.plan import Plan
from coincide.record.plan_text import read_plan
from coincide.record.verification import replay
from coincide.report.dispatch import described_by
from coincide.results import Outcome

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
            raise Refusal(f"{found}\nIt was left as it is. {advice}")
        return cls(file["entries"], trail)

    def to_bytes(self) -> bytes:
        """The record as its file."""
        return chain.encode(self.links)

    def outcome(self, *, pseudonymize: bool = False) -> Outcome:
        """The present result, from the stored data. Its report is the record's."""
        return self._own(reporting.computed(self, pseudonymize=pseudonymize))

    def _own(self, outcome: Outcome) -> Outcome:
        """The outcome, showing and saving itself as part of the record as that stands now."""
        return described_by(outcome, partial(reporting.document, History(self.links[:], self.trail[:]), outcome))

    def run(self, data: Source, *, reason: str | None = None) -> Outcome:
        """Compute what was planned. The same data again add nothing; other data need a reason."""
        state, command = self.state, COMMANDS[self.plan.command]
        data, files = _with_files(data, several=command.takes == "files")
        outcome = _planned(data, self.plan)
        table, notes = capture(data, self.plan, outcome)
        hold(table, self.plan)
        result = figures_of(outcome)
        if wrong := difference(result, figures_of(table.compute(self.plan))):
            raise Refusal(
                f"These data cannot be stored so that they give the same result again: {wrong}. "
                "Save them as a plain table with decimal points, and run that."
            )
        reason = _optional(reason)
        if state.run is not None and reason is None:
            hashes = [{file.sha256 for file in each} for each in (files, state.run.files)]
            if (table.header, table.rows) == (state.run.data.header, state.run.data.rows) and state.result is not None:
                return self.outcome() if state.corrections else self._own(outcome)
            if state.corrections or not files or hashes[0] != hashes[1]:
                lost = f", with its {counted(state.corrections, 'correction')}," * bool(state.corrections)
                raise Refusal(
                    "This record already has a run. Say why these data replace it, with --reason. "
                    f"The earlier run{lost} stays in the record and its reports, but no longer counts."
                )
        self._add(Run(reason=reason, files=files, notes=list(map(printable, notes)), result=result, data=table))
        return self._own(outcome)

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

        `where` tells apart units of one name, as in {"client": "C2"}. In a count table, `was` names the rating.
        """
        why = _required(reason=reason, source=source, by=by)
        table = self.state.current()
        observer, was = (None if each is None else label_text(each) for each in (observer, was))
        narrowed = {column: label_text(name) for column, name in (where or {}).items()}
        change = find_change(table, self.plan, label_text(unit), observer, label_text(value), was, narrowed)
        table = corrected(table, change)
        try:
            outcome = table.compute(self.plan, *self.origin)
            hold(table, self.plan)
        except Refusal as refusal:
            raise Refusal(f"The correction was not made, as the plan would then give no result. {refusal}") from None
        self._add(Correction(change=change, result=figures_of(outcome), **why))
        return self._own(outcome)

    def amend(self, plan: Draft, *, reason: str, by: str) -> Outcome | None:
        """Replace the plan. Gives the new result, or None if there are no data yet or they must be run again."""
        why, new = _required(reason=reason, by=by), _checked(plan)
        if not any(new.changes_from(self.plan)):
            raise Refusal("This plan is the same as the record's, so there is nothing to amend.")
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
        try:
            outcome = table.compute(plan, *self.origin)
            hold(table, plan)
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
    """The command's own refusals speak of options, which a record takes only from its plan."""
    try:
        return COMMANDS[plan.command].compute(data, plan.options())
    except Refusal as refusal:
        if " --" not in str(refusal):
            raise
        where = "In a record, options are set in the plan, and categories in its definitions: amend the plan."
        raise type(refusal)(f"{refusal}\n{where}", refusal.places) from None


def _reading(plan: Plan) -> tuple[object, ...]:
    """All that decides which cells of a source are stored, and as what."""
    options = plan.options()
    names = [name for name, each in declared(type(options)).items() if each.topic == "reading"]
    chosen = {name: getattr(options, name, None) for name in (*names, "by", "cluster", "behavior")}
    keys = [key(label) for label in plan.categories]
    return {name: value for name, value in chosen.items() if value}, NO_VALUE & {*keys}, len(keys) - len({*keys})


def _optional(text: str | None) -> str | None:
    return printable(tidy(str(text or ""))) or None


def _required(**given: str | None) -> dict[str, Any]:
    found = {name: _optional(text) for name, text in given.items()}
    if blank := [f"--{name}" for name, text in found.items() if text is None]:
        raise Refusal(f"The trail must say why and by whom. Fill in {' and '.join(blank)}.")
    return found


def _with_files(data: Source, *, several: bool) -> tuple[Source, list[SourceFile]]:
    """The data and the files that they are in. A single table is read once, so its hash is of the bytes used."""
    if not several and isinstance(data, list) and data and all(isinstance(each, str | Upload) for each in data):
        raise Refusal("This coefficient reads one table. Give one file.")
    if not several and isinstance(data, str | os.PathLike):
        data = load(data)
    given = inputs(data) if several else [Input(getattr(data, "name", ""), data)]
    sources = [each[:2] for each in given if not each.found or each.name.lower().endswith(ENDINGS)]
    files = [(name, source) for name, source in sources if isinstance(source, str | os.PathLike | Upload)]
    return data, [SourceFile(printable(name), hashlib.sha256(load(each).content).hexdigest()) for name, each in files]
