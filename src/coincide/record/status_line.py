"""Where a record stands, in words: for the status line of every output, and for the paragraph of a paper."""

from collections.abc import Iterator, Sequence

from coincide.messages import counted
from coincide.record import release_sections
from coincide.record.design_checks import units_by_variable, units_used
from coincide.record.entries import Amendment, Correction, Run, State
from coincide.record.fields import BEHAVIOR, VERIFIER
from coincide.record.history import History
from coincide.record.signers import reservations
from coincide.record.unit_names import sessions_of


def status(record: History) -> str:
    """One line: signed or a draft, planned, and whatever has changed since."""
    state, doubts, changed = record.state, in_a_series(list(reservations(record))), afterthoughts(record)
    planned = f"Planned in advance, with {changed} after a result existed." if changed else "Planned in advance."
    parts = [_signed(state, doubts), planned, *_size(record), *_additions(state)]
    if state.open_gates:
        parts.append(f"Still to sign: {', '.join(state.open_gates)}.")
        parts += [f"So far it was {doubts}."] if doubts else []
    return " ".join([*parts, *release_sections.standing(record)])


def for_paper(record: History) -> str:
    """The sentences that follow a result's own."""
    changed = afterthoughts(record)
    frozen = f"The analysis plan was frozen on {record.trail[0][0].at[:10]}, before this result was computed"
    later = f"; after a first result existed, the record received {changed}" if changed else ""
    planned = f"{frozen}{later} (record fingerprint {record.fingerprint[:16]})."
    return " ".join([planned, *_size(record), *release_sections.standing(record)])


def in_a_series(parts: Sequence[str]) -> str:
    """As in 'a, b and c'."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def afterthoughts(record: History) -> str:
    """What was changed once a result existed, as in '1 correction and 2 amendments'. Adding sessions is no change."""
    late = [type(entry) for _, entry, before, _ in record.steps() if before.run is not None]
    nouns = {Correction: "correction", Amendment: "amendment", Run: "further run"}
    return in_a_series([counted(late.count(kind), noun) for kind, noun in nouns.items() if kind in late])


def _signed(state: State, doubts: str) -> str:
    if not state.open_gates:
        signed = "Signed for the recorded figures, not for those shown" if state.signed_other_figures else "Signed"
        return f"{signed}, but {doubts}." if doubts else f"{signed}."
    verified = [each.n_sessions for each in state.signed if each.signature.gate == VERIFIER]
    if verified and state.open_gates == [VERIFIER]:
        return f"Signed for the first {counted(verified[-1], 'session')}; what was added since is a draft."
    return "Draft, not for publication or decisions."


def _size(record: History) -> Iterator[str]:
    state, first, planned = record.state, record.trail[0][1].plan.n_units, record.plan.n_units
    noun = record.plan.unit_noun
    if planned is None and first is None:
        if record.plan.command not in BEHAVIOR:
            yield "The plan does not state its number of units."
        return
    if planned != first:
        was, now = (f"{number:,}" if number else "none" for number in (first, planned))
        yield f"The planned number of {noun}s was amended from {was} to {now}."
    if planned is None or state.result is None:
        return
    used, absent = units_used(state.current(), record.plan, state.result), len(state.absent)
    if record.plan.command == "study":
        if used != planned:
            excluded = f", and {absent:,} excluded" if absent else ""
            yield f"It has {counted(used, noun)} of {planned:,} planned{excluded}."
    elif len(state.current().variables) > 1:
        yield from _excluded_from_variables(state, planned, used)
    elif used < planned:
        yield f"Of {planned:,} planned {noun}s, {_were(planned - used)} excluded."


def _excluded_from_variables(state: State, planned: int, used: int) -> Iterator[str]:
    """A unit is planned once, but each variable may lack other ones."""
    table, opening = state.current(), f"Of {planned:,} planned units"
    if state.plan.analysis.get("pool"):
        if used < (pooled := planned * len(table.variables)):
            yield f"{opening}, which make {pooled:,} when the variables are pooled, {_were(pooled - used)} excluded."
        return
    lacking = [planned - number for number in units_by_variable(table, state.result or []).values()]
    if min(lacking) < max(lacking):
        yield f"{opening}, up to {_were(max(lacking))} excluded from a variable."
    elif lacking[0]:
        yield f"{opening}, {_were(lacking[0])} excluded from each variable."


def _were(number: int) -> str:
    return f"{number:,} {'was' if number == 1 else 'were'}"


def _additions(state: State) -> Iterator[str]:
    if not state.additions or state.run is None or state.data is None:
        return
    first, now = len(sessions_of(state.run.data)), len(sessions_of(state.data))
    if now > first:
        yield f"It has grown from {first:,} to {now:,} sessions in {counted(len(state.additions), 'addition')}."
    if earlier := [gate for gate in state.signatures if not state.covers_all(gate)]:
        yield f"Reviewed before the latest addition: {', '.join(earlier)}."
