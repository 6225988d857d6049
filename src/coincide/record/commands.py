"""The steps of a record on files, shared by Python and the command line."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coincide.data.codes import CODED
from coincide.data.dataset import Source
from coincide.options.reading import load_reading
from coincide.record import storage
from coincide.record.fields import VERIFIER
from coincide.record.limits import MOST_PLAN_BYTES, MOST_RECORD_BYTES
from coincide.record.plan import written_out
from coincide.record.plan_text import read_plan, template
from coincide.record.record import Record
from coincide.record.reporting import describe
from coincide.record.storage import PathLike
from coincide.record.verification import Verification, verify_content
from coincide.report import write
from coincide.results import Outcome, Results


def new(command: str, output: PathLike) -> None:
    """Write the commented plan for a command.

    Examples:
        >>> import coincide
        >>> coincide.record.new("alpha", "plan.toml")
    """
    storage.create(output, template(command).encode())


def freeze(plan: PathLike, output: PathLike) -> Record:
    """Check a plan, and start a record with it.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> record.plan.command
        'ac1'
    """
    record = Record.freeze(plan_at(plan))
    storage.create(output, record.to_bytes())
    return record


def load(path: PathLike) -> Record:
    """The record in a file, if it verifies.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> coincide.record.load("review.json").fingerprint == record.fingerprint
        True
    """
    return Record.from_bytes(storage.read(path, MOST_RECORD_BYTES))


@contextmanager
def editing(path: PathLike) -> Iterator[Record]:
    """The record in a file, locked. What is added to it is saved at the end, unless something is refused."""
    with storage.locked(path) as target:
        record = load(path)
        before = record.fingerprint
        yield record
        if record.fingerprint != before:
            storage.replace(target, record.to_bytes())


def run(
    path: PathLike,
    data: Source,
    *,
    reason: str | None = None,
    absent: Mapping[Any, str] | None = None,
    add: bool = False,
) -> Outcome:
    """Compute what was planned, and store the data and the result. See `Record.run`.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> result = coincide.record.run("review.json", "ac1-ratings.csv")
        >>> result.n_units
        8
    """
    with editing(path) as record:
        return record.run(data, reason=reason, absent=absent, add=add)


def correct(
    path: PathLike,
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
    """Change one rating, and keep the old value and both results. See `Record.correct`.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> result = coincide.record.run("review.json", "ac1-ratings.csv")
        >>> why = {"reason": "Mistyped", "source": "Data sheet, page 2", "by": "Coordinator"}
        >>> coincide.record.correct("review.json", unit=4, observer="O2", value="C", **why).estimate == result.estimate
        False
    """
    with editing(path) as record:
        return record.correct(
            unit=unit, observer=observer, value=value, reason=reason, source=source, by=by, was=was, where=where
        )


def amend(path: PathLike, plan: PathLike, *, reason: str, by: str) -> Outcome | None:
    """Replace the plan. Gives the new result, or None if there are no data yet or they must be run again.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> from pathlib import Path
        >>> plan = Path("ac1-plan.toml").read_text("utf-8").replace("[analysis]", "[analysis]\\nincomplete = true")
        >>> _ = Path("plan-2.toml").write_text(plan, "utf-8")
        >>> coincide.record.amend("review.json", "plan-2.toml", reason="An observer left", by="Coordinator")
    """
    with editing(path) as record:
        return record.amend(plan_at(plan), reason=reason, by=by)


def sign(
    path: PathLike, *, by: str, gate: str = VERIFIER, not_applicable: bool = False, note: str | None = None
) -> Record:
    """Close a gate: the verifier's, or one of the plan's reviews.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> result = coincide.record.run("review.json", "ac1-ratings.csv")
        >>> record = coincide.record.sign("review.json", by="Clinical director")
    """
    with editing(path) as record:
        record.sign(by=by, gate=gate, not_applicable=not_applicable, note=note)
        return record


def verify(path: PathLike, *, fingerprint: str | None = None) -> Verification:
    """Check the chain of entries and recompute every result. The answer is true if nothing is wrong.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> result = coincide.record.run("review.json", "ac1-ratings.csv")
        >>> bool(coincide.record.verify("review.json"))
        True
    """
    return verify_content(storage.read(path, MOST_RECORD_BYTES), fingerprint)


def report(path: PathLike, output: PathLike, *, pseudonymize: bool = False, full: bool = False) -> Record:
    """Write the report, in the format of the ending: .html, .xlsx or .md. `full` shows long tables whole.

    Examples:
        >>> import coincide
        >>> record = coincide.record.freeze("ac1-plan.toml", "review.json")
        >>> result = coincide.record.run("review.json", "ac1-ratings.csv")
        >>> record = coincide.record.report("review.json", "review.html")
    """
    record = load(path)
    save_report(record, output, pseudonymize=pseudonymize, full=full)
    return record


def save_report(record: Record, output: PathLike, *, pseudonymize: bool = False, full: bool = False) -> list[str]:
    """The same for an open record. Gives what its author should read before sharing a coded report."""
    document, outcome = describe(record, pseudonymize=pseudonymize, full=full or None)
    write(outcome, output, document)
    first = outcome[0] if isinstance(outcome, Results) else outcome
    return [note for note in getattr(first, "notes", ()) if getattr(note, "kind", "") == CODED]


def plan_at(path: PathLike) -> dict[str, Any]:
    """A plan's tables, with a matrix or saved reading beside it written out, so that the record stands alone."""
    tables = read_plan(storage.read(path, MOST_PLAN_BYTES))
    analysis = tables.get("analysis")
    if not isinstance(analysis, dict):
        return tables
    beside = Path(path).parent

    def whole(given: object, name: str) -> object:
        if isinstance(given, dict):
            return {variable: whole(each, name) for variable, each in given.items()}
        is_file = isinstance(given, str) and "." in given and "=" not in given
        return written_out(beside / str(given), name) if is_file else given

    analysis |= {name: whole(analysis[name], name) for name in ("weights", "level") if name in analysis}
    if isinstance(analysis.get("reading"), str):
        analysis = load_reading(str(beside / analysis.pop("reading"))) | analysis
    return tables | {"analysis": analysis}
