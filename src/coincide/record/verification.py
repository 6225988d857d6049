"""Checking a record: the chain of its entries, and then every result against its data."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from coincide.messages import Refusal, Text, counted, mention, quoted
from coincide.record import chain
from coincide.record.entries import Addition, Amendment, Correction, Entry, Freeze, Run, State, software
from coincide.record.figures import differences, figures_of
from coincide.record.history import Trail
from coincide.record.release_sections import in_words
from coincide.record.superseded import ChangesSince, Superseded

_DRAWN = ("se", "low", "high")


@dataclass
class Verification:
    """True if nothing is wrong. Each of `faults` names a place.

    `n_superseded` of the `n_results` are an earlier release's, by a method that has changed; `notes` say how.
    """

    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fingerprint: str | None = None
    n_entries: int = 0
    n_results: int = 0
    n_superseded: int = 0

    @property
    def ok(self) -> bool:
        """Whether the record verifies."""
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return str(self.summary())

    def summary(self) -> Text:
        """The answer in words."""
        if self.faults:
            return Text("The record does not verify.", *("\n  - " + fault for fault in self.faults[:20]))
        found = f"{counted(self.n_entries, 'entry', 'entries')} unchanged, {counted(self.n_results, 'result')}"
        opening = f"The record verifies: {found} recomputed.\nFingerprint: {self.fingerprint}"
        return Text(opening, *("\n" + note for note in self.notes))


def replay(file: dict[str, Any]) -> tuple[Verification, Trail]:
    """Go through a decoded file. The trail has each entry with the state after it, and is whole if all is well."""
    found = Verification(list(chain.broken_links(file)), n_entries=len(file["entries"]))
    trail: Trail = []
    for number, link in enumerate([] if found.faults else file["entries"], 1):
        try:
            entry = msgspec.convert(chain.unsealed(link), Entry)
            if not trail and not isinstance(entry, Freeze):
                raise Refusal("A record must begin with its frozen plan.")
            state = trail[-1][1].after(entry) if trail else State(entry.plan)
            state.plan.options()
            if isinstance(entry, Run | Addition | Correction | Amendment) and entry.result is not None:
                state = replace(state, superseded=_recompute(entry, state, found))
                if state.superseded:
                    found.n_superseded += 1
                    found.notes.append(in_words(number, state.superseded, state.plan))
                found.n_results += 1
        except (Refusal, msgspec.ValidationError) as error:
            why = error.message if isinstance(error, Refusal) else str(error)
            found.faults.append(f"In {chain.place(number, link)}: " + why)
            break
        trail.append((entry, state))
    if found:
        found.fingerprint = file["fingerprint"]
    return found, trail


def _recompute(entry: Entry, state: State, found: Verification) -> Superseded | None:
    """None if the stored result is today's. Refuses if it differs in a way that no change of method accounts for."""
    stored, table = state.result or [], state.current()
    since = ChangesSince(entry.release, state.plan, table)
    try:
        again = figures_of(table.compute(state.plan))
    except Refusal as stop:
        return since.explain_stop(stop, stored)
    differing = list(differences(stored, again))
    other_draws = state.plan.analysis.get("ci") == "bootstrap" and entry.software.get("numpy") != software()["numpy"]
    if other_draws and any(each.name in _DRAWN for each in differing):
        differing = [each for each in differing if each.name not in _DRAWN]
        found.notes.append(
            "A bootstrap interval was drawn under another release of NumPy, whose random numbers differ. "
            "Its estimate was recomputed; its limits could not be."
        )
    return since.explain(differing, again) if differing else None


def verify_content(content: bytes | str, fingerprint: str | None = None) -> Verification:
    """Check a record's bytes, and perhaps that it is the record whose `fingerprint` a report prints."""
    wanted = "".join((fingerprint or "").split()).lower()
    if fingerprint is not None and not re.fullmatch("[0-9a-f]{16,64}", wanted):
        raise Refusal(
            mention("fingerprint") + f" needs at least the first 16 characters of one, not {quoted(fingerprint)}."
        )
    try:
        file = chain.decode(content)
    except chain.Damaged as damage:
        return Verification([str(damage)])
    found = replay(file)[0]
    if found and wanted:
        reached = [number for number, link in enumerate(file["entries"], 1) if link["hash"].startswith(wanted)]
        if not reached:
            found.faults.append(
                "No entry has the fingerprint that was given. This is another record or an earlier copy, "
                "or its trail was cut short or rewritten."
            )
        elif later := found.n_entries - reached[0]:
            added = counted(later, "entry", "entries")
            found.notes.append(f"The fingerprint given is that of entry {reached[0]}, with {added} added since.")
    return found
