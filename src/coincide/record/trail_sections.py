"""The trail, as a report shows it: corrections, amendments, runs, signatures and the fingerprint."""

from collections.abc import Iterator, Sequence

from coincide.data.codes import WITHHELD, Codes, Naming
from coincide.messages import counted, mention
from coincide.record import plan_sections
from coincide.record.corrections import Change, unit_in_full
from coincide.record.entries import Addition, Amendment, Correction, Entry, Run, Signature, SourceFile, State
from coincide.record.fields import gate_title
from coincide.record.figure_rows import figures_table
from coincide.record.figures import difference, keyed
from coincide.record.history import History
from coincide.record.signers import reservations
from coincide.record.unit_names import sessions_of
from coincide.report.document import Block, Cell, Facts, Paragraph, Table


def when(entry: Entry) -> str:
    """As in '2027-01-02 18:30 UTC'."""
    return entry.at[:16].replace("T", " ") + " UTC"


def changes(record: History, names: Naming, *, late: bool) -> Iterator[Block]:
    """Every change made after a result existed or, if not `late`, every amendment made before."""
    for number, entry, before, after in record.steps():
        if (before.run is not None) != late or isinstance(entry, Signature | Addition):
            continue
        head = f"Entry {number}, {when(entry)}"
        if isinstance(entry, Correction):
            yield Paragraph(f"{head}: a rating was corrected.", "notice")
            yield Facts(_correction(entry, before, names, current=after.run is record.state.run))
        elif isinstance(entry, Amendment):
            timing = "after a result" if late else "before any result"
            yield Paragraph(f"{head}: the plan was amended {timing} existed.", "notice" if late else "plain")
            yield Facts([("Reason", names.text(entry.reason)), ("Amended by", names.person(entry.by))])
            yield _amended(before, after, names)
        elif isinstance(entry, Run) and before.run is not None:
            yield Paragraph(f"{head}: a new run replaced the earlier run of {when(before.run)}.", "notice")
            yield Facts(_rerun(entry, before, names))
        if late:
            yield from _both_results(before, after, names)


def _rating(change: Change, state: State, names: Naming, current: bool) -> str:
    """Codes are those of the present data, so a rating of an earlier run gets none."""
    table, named = state.current(), unit_in_full(state.current(), change)
    kinds = {table.cluster: "cluster", table.by: "group", table.variable: "variable"}
    context = [(column, kinds.get(column, column), name) for column, name in named.context]
    context += [("observer", "observer", change.observer)] if change.observer else []
    within = {kind: name for _, kind, name in context if kind in ("group", "cluster")}
    parts = [f"unit {names.unit(change.unit, **within) if current else names.text(change.unit)}"]
    for column, kind, name in context:
        parts.append(f"{names.heading(column, kind)} {names.name(kind, name) if current else names.text(name)}")
    return ", ".join(parts)


def _correction(entry: Correction, before: State, names: Naming, *, current: bool) -> list[tuple[str, Cell]]:
    return [
        ("Rating", _rating(entry.change, before, names, current)),
        ("Old value", names.label("category", entry.change.old or "") or "(missing)"),
        ("New value", names.label("category", entry.change.new or "") or "(missing)"),
        ("Reason", names.text(entry.reason)),
        ("Source record", names.text(entry.source)),
        ("Corrected by", names.person(entry.by)),
    ]


def _amended(before: State, after: State, names: Naming) -> Table:
    rows = []
    for table, name, *values in after.plan.changes_from(before.plan):
        both = zip((before.plan, after.plan), values, strict=True)
        shown = [plan_sections.value(plan, table, name, each, names) for plan, each in both]
        rows.append([plan_sections.label(after.plan, table, name, names), *shown])
    return Table("", ["Field", "Before", "After"], rows)


def _rerun(entry: Run, before: State, names: Naming) -> list[tuple[str, Cell]]:
    reason = names.text(entry.reason or "") or "The same file, under the amended plan."
    facts: list[tuple[str, Cell]] = [("Reason", reason)]
    facts += [("Earlier data", files_of(before.files, names)), ("New data", files_of(entry.files, names))]
    if before.corrections:
        facts.append(("Not carried over", f"{counted(before.corrections, 'correction')} to the earlier data"))
    return facts


def files_of(files: Sequence[SourceFile], names: Naming) -> str:
    """The files' names, or their number."""
    if len(files) > 2 or (files and isinstance(names, Codes)):
        return counted(len(files), "file")
    return ", ".join(names.text(file.name) for file in files) or "a table given in Python"


def absent_units(record: History, names: Naming) -> Iterator[Block]:
    """The planned units that never reached the data, with the reasons."""
    if rows := [[names.text(unit), names.text(reason)] for unit, reason in record.state.absent.items()]:
        yield Table("", [record.plan.unit_noun.capitalize(), "Reason"], rows)


def absent_for_paper(record: History, names: Naming) -> str:
    """The same as a sentence, if there are any."""
    absent = record.state.absent
    units = counted(len(absent), f"planned {record.plan.unit_noun}")
    reasons = "; ".join(dict.fromkeys(map(names.text, absent.values())))
    reasons = "reasons withheld" if reasons == WITHHELD else reasons
    return f"{units} never reached the data ({reasons})." if absent else ""


def additions(record: History, names: Naming) -> Iterator[Block]:
    """Each time that a study's data grew."""
    rows: list[list[Cell]] = []
    for number, entry, before, after in record.steps():
        if isinstance(entry, Addition):
            earlier, touched = set(sessions_of(before.current())), sessions_of(entry.data)
            n_earlier = sum(session in earlier for session in touched)
            counts = [len(touched) - n_earlier, n_earlier, len(sessions_of(after.current()))]
            rows.append(
                [str(number), when(entry), *counts, files_of(entry.files, names), names.text(entry.reason or "")]
            )
    if rows:
        yield Paragraph("Each of these entries only added to the data. Every earlier rating stayed as it was.")
        header = ["Entry", "When", "New sessions", "Earlier sessions added to", "Sessions in all", "From", "Note"]
        yield Table("", header, rows)


def _both_results(before: State, after: State, names: Naming) -> Iterator[Block]:
    earlier = before.result or []
    if before.superseded and before.superseded.figures and not after.superseded:
        earlier = list(before.superseded.figures)
        yield Paragraph("The result before is recomputed by today's method, so that only this change shows.", "quiet")
    old, new = (keyed([each for each in side if each.role == "result"]) for side in (earlier, after.result or []))
    if len(old) > 1 and new:
        same = [place for place in old.keys() & new.keys() if not difference([old[place]], [new[place]])]
        for place in same:
            del old[place], new[place]
        yield Paragraph(f"The result changed in {counted(len(old | new), 'group')}.", "quiet")
    if old or new:
        yield figures_table({"Before": (before.plan, [*old.values()]), "After": (after.plan, [*new.values()])}, names)
    if after.result is None:
        yield Paragraph("The stored data gave no result under this plan, and had to be run again.", "quiet")


def gates(record: History, names: Naming) -> Iterator[Block]:
    """Each gate with the signatures that stand, and those that a later change set aside."""
    state, rows, marked = record.state, [], set()
    for gate in record.plan.gates:
        standing = [each for each in state.signed if each.signature.gate == gate]
        for each in standing:
            done, *details = _signed(each.signature, names)
            scope = f" for {counted(each.n_sessions, 'session')}" if state.additions else ""
            rows.append([gate_title(gate), done + scope, *details])
        if gate in state.open_gates:
            marked.add(len(rows))
            rows.append([gate_title(gate), "open for what was added since" if standing else "open", "", "", ""])
    header = ["Review", "Status", "By", "When", "Note"]
    yield Table("", header, rows, marked=frozenset(marked))
    for doubt in reservations(record):
        yield Paragraph(f"This record was {doubt}.", "notice")
    signed = [entry for entry, _ in record.trail if isinstance(entry, Signature)]
    signed = [entry for entry in signed if not any(entry is each.signature for each in state.signed)]
    if void := [[gate_title(each.gate), *_signed(each, names)] for each in signed]:
        yield Table("Signatures that a later change set aside", header, void)


def _signed(entry: Signature, names: Naming) -> list[str]:
    status = "signed" if entry.applicable else "not applicable"
    return [status, names.person(entry.by), when(entry), names.text(entry.note or "")]


def provenance(record: History, names: Naming) -> Iterator[Block]:
    """The fingerprints, the source, and every entry in order."""
    files = record.state.files
    facts = [("Record fingerprint", record.fingerprint), ("Frozen plan", record.links[0]["hash"])]
    facts += [("Source file", f"{names.text(each.name)}, SHA-256 {each.sha256}") for each in files[:2]]
    if len(files) > 2:
        facts.append(("Further files", f"{len(files) - 2:,}, listed in the record"))
    yield Facts(facts)
    rows = [[str(number), when(entry), _deed(entry)] for number, (entry, _) in enumerate(record.trail, 1)]
    yield Table("The trail", ["Entry", "When", "What"], rows)
    limits = (
        "That shows that no entry was edited, and that each result follows from the stored data. It cannot show that "
        "nobody saw the data before the plan was frozen, or who typed a name. Times come from the computer's own clock."
    )
    check = "To check this report against its record, verify the record with " + mention("fingerprint")
    yield Paragraph(check + ". " + limits, "quiet")


def _deed(entry: Entry) -> str:
    if isinstance(entry, Signature):
        return f"{gate_title(entry.gate)}: {'signed' if entry.applicable else 'marked not applicable'}"
    deeds = {Run: "Data stored and result computed", Correction: "Rating corrected", Amendment: "Plan amended"}
    deeds[Addition] = "Sessions added and result computed"
    return deeds.get(type(entry), "Plan frozen")
