"""The trail, as a report shows it: corrections, amendments, runs, signatures and the fingerprint."""

from collections.abc import Iterator
from itertools import pairwise

from coincide.data.words import key
from coincide.messages import counted
from coincide.record import plan_sections
from coincide.record.corrections import Change
from coincide.record.disguise import Names
from coincide.record.entries import Amendment, Correction, Entry, Run, Signature, State
from coincide.record.fields import VERIFIER, gate_title
from coincide.record.figure_rows import figures_table
from coincide.record.figures import difference, keyed
from coincide.record.history import History
from coincide.report.document import Block, Cell, Facts, Paragraph, Table


def when(entry: Entry) -> str:
    """As in '2027-01-02 18:30 UTC'."""
    return entry.at[:16].replace("T", " ") + " UTC"


def _steps(record: History) -> Iterator[tuple[int, Entry, State, State]]:
    """Each entry after the first, with its number and the states before and after it."""
    for number, ((_, before), (entry, after)) in enumerate(pairwise(record.trail), 2):
        yield number, entry, before, after


def afterthoughts(record: History) -> list[str]:
    """What was changed once a result existed, as in ['1 correction', '2 amendments']."""
    late = [type(entry) for _, entry, before, _ in _steps(record) if before.run is not None]
    nouns = {Correction: "correction", Amendment: "amendment", Run: "further run"}
    return [counted(late.count(kind), noun) for kind, noun in nouns.items() if kind in late]


def changes(record: History, names: Names, *, late: bool) -> Iterator[Block]:
    """Every change made after a result existed or, if not `late`, every amendment made before."""
    for number, entry, before, after in _steps(record):
        if (before.run is not None) != late or isinstance(entry, Signature):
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


def _rating(change: Change, state: State, names: Names, current: bool) -> str:
    """Codes are those of the present data, so a rating of an earlier run gets none."""
    table = state.current()
    kinds = {table.cluster: "cluster", table.by: "group"}
    parts = [("unit", "unit", change.unit)]
    parts += [(column, kinds.get(column, column), name) for column, name in change.where.items()]
    parts += [("observer", "observer", change.observer)] if change.observer else []
    return ", ".join(f"{noun} {names.name(kind if current else '', name)}" for noun, kind, name in parts)


def _correction(entry: Correction, before: State, names: Names, *, current: bool) -> list[tuple[str, Cell]]:
    return [
        ("Rating", _rating(entry.change, before, names, current)),
        ("Old value", entry.change.old or "(missing)"),
        ("New value", entry.change.new or "(missing)"),
        ("Reason", names.text(entry.reason)),
        ("Source record", names.private(entry.source)),
        ("Corrected by", names.person(entry.by)),
    ]


def _amended(before: State, after: State, names: Names) -> Table:
    rows = []
    for table, name, *values in after.plan.changes_from(before.plan):
        label = plan_sections.label(after.plan, table, name)
        rows.append([names.text(label), *(plan_sections.value(table, name, each, names) for each in values)])
    return Table("", ["Field", "Before", "After"], rows)


def _rerun(entry: Run, before: State, names: Names) -> list[tuple[str, Cell]]:
    facts: list[tuple[str, Cell]] = [("Reason", names.text(entry.reason or "The same file, under the amended plan."))]
    facts += [
        (title, files_of(run, names)) for title, run in (("Earlier data", before.run), ("New data", entry)) if run
    ]
    if before.corrections:
        facts.append(("Not carried over", f"{counted(before.corrections, 'correction')} to the earlier data"))
    return facts


def files_of(run: Run, names: Names) -> str:
    """The names of a run's files, or their number."""
    if len(run.files) > 2:
        return counted(len(run.files), "file")
    return ", ".join(names.private(file.name) for file in run.files) or "a table given in Python"


def _both_results(before: State, after: State, names: Names) -> Iterator[Block]:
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


def self_verified(record: History) -> bool:
    """Whether the plan's analyst signed as its verifier."""
    signer = record.state.signatures.get(VERIFIER)
    return signer is not None and key(signer.by) == key(str(record.plan.design.get("analyst")))


def gates(record: History, names: Names) -> Iterator[Block]:
    """Each gate, and the signatures that a later change set aside."""
    state, rows = record.state, []
    for gate in record.plan.gates:
        entry = state.signatures.get(gate)
        rows.append([gate_title(gate), *(_signed(entry, names) if entry else ["open", "", "", ""])])
    marked = frozenset(i for i, gate in enumerate(record.plan.gates) if gate in state.open_gates)
    header = ["Gate", "Status", "By", "When", "Note"]
    yield Table("", header, rows, marked=marked)
    if self_verified(record):
        yield Paragraph("The verifier's gate was signed by the plan's analyst, so not independently.", "notice")
    signed = [entry for entry, _ in record.trail if isinstance(entry, Signature)]
    signed = [each for each in signed if state.signatures.get(each.gate) is not each]
    if void := [[gate_title(each.gate), *_signed(each, names)] for each in signed]:
        yield Table("Signatures that a later change set aside", header, void)


def _signed(entry: Signature, names: Names) -> list[str]:
    status = "signed" if entry.applicable else "not applicable"
    return [status, names.person(entry.by), when(entry), names.text(entry.note or "")]


def provenance(record: History, names: Names) -> Iterator[Block]:
    """The fingerprints, the source, and every entry in order."""
    run = record.state.run
    files = run.files if run else []
    facts = [("Record fingerprint", record.fingerprint), ("Frozen plan", record.links[0]["hash"])]
    facts += [("Source file", f"{names.private(each.name)}, SHA-256 {each.sha256}") for each in files[:2]]
    yield Facts(facts + [("Further files", f"{len(files) - 2:,}, listed in the record")] * (len(files) > 2))
    rows = [[str(number), when(entry), _deed(entry)] for number, (entry, _) in enumerate(record.trail, 1)]
    yield Table("The trail", ["Entry", "When", "What"], rows)
    yield Paragraph(
        "To check this report against its record, run 'coincide record verify' with --fingerprint. That shows that no "
        "entry was edited, and that each result follows from the stored data. It cannot show that nobody saw the data "
        "before the plan was frozen, or who typed a name. Times come from the computer's own clock.",
        "quiet",
    )


def _deed(entry: Entry) -> str:
    if isinstance(entry, Signature):
        return f"{gate_title(entry.gate)} gate {'signed' if entry.applicable else 'marked not applicable'}"
    deeds = {Run: "Data stored and result computed", Correction: "Rating corrected", Amendment: "Plan amended"}
    return deeds.get(type(entry), "Plan frozen")
