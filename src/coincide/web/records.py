"""The steps of a record. The browser holds the record, and sends it with each step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from coincide.messages import Refusal, printable
from coincide.options import kinds
from coincide.options.base import Option
from coincide.record import PlanRefusal, Record, describe, verify_content
from coincide.record.fields import VERIFIER, gate_title
from coincide.web.controls import Choice, Control
from coincide.web.planning import NOT_PLANNED, draft, form_values
from coincide.web.replies import Reply, answered
from coincide.web.showing import Shown
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import in_page_words

_BY = Control("by", "Your name", "As it should stand in the trail.")
FORMS = {
    "run": [Control("reason", "Reason for replacing the data", "The earlier data stay in the trail.", "lines")],
    "amend": [Control("reason", "Reason for the amendment", "The earlier plan stays in the trail.", "lines"), _BY],
    "correct": [
        Control("unit", "Unit to correct", "Its name in the data."),
        Control("observer", "Whose rating", "The observer's name in the data."),
        Control("was", "Counted as", "The category in which the rating was counted."),
        Control("where", "Which of that name", "Only where units share a name, as in client=C2."),
        Control("value", "Correct rating", "A period makes it missing."),
        Control("reason", "Reason for the correction", "Such as a slip in copying."),
        Control("source", "Source record", "The paper sheet or file that shows the right value."),
        Control("by", "Corrected by", _BY.help),
    ],
    "sign": [
        Control("gate", "Review to sign", widget="select"),
        Control("by", "Signed by", _BY.help),
        Control("note", "Note", "Needed only if the review does not apply."),
        Control("not_applicable", "This review does not apply", widget="checkbox"),
    ],
    "verify": [Control("fingerprint", "Fingerprint", "Optional: from a report, to check that it is of this record.")],
}


def opened(submission: Submission) -> Record:
    """The record that the page holds, if it verifies."""
    return Record.from_bytes(submission.record)


def shown(record: Record, submission: Submission) -> Shown:
    """The record's report."""
    chosen = {name: bool(submission.options.get(name)) for name in NOT_PLANNED}
    return Shown(*describe(record, **chosen))


def _text(submission: Submission, *names: str) -> dict[str, Any]:
    return {name: str(submission.fields.get(name) or "").strip() for name in names}


def _run(record: Record, submission: Submission) -> None:
    record.run(submission.source(), **_text(submission, "reason"))


def _amend(record: Record, submission: Submission) -> None:
    record.amend(draft(submission, record.plan), **_text(submission, "reason", "by"))


def _correct(record: Record, submission: Submission) -> None:
    optional: dict[str, Any] = {
        name: text or None for name, text in _text(submission, "observer", "was", "where").items()
    }
    pairs = [item.partition("=") for item in kinds.NAMES.read(optional.pop("where") or "")]
    given = _text(submission, "unit", "value", "reason", "source", "by")
    if not given["unit"] or not given["value"]:
        raise Refusal("Fill in --unit and --value. A period stands for a missing rating.")
    record.correct(**given, **optional, where={column.strip(): name.strip() for column, _, name in pairs})


def _sign(record: Record, submission: Submission) -> None:
    given = _text(submission, "gate", "by", "note")
    record.sign(**given, not_applicable=bool(submission.fields.get("not_applicable")))


_CHANGES: dict[str, Callable[[Record, Submission], None]] = {
    "run": _run,
    "amend": _amend,
    "correct": _correct,
    "sign": _sign,
}
STEPS = ("freeze", "open", *_CHANGES)


def take_step(name: str, submission: Submission) -> Reply:
    """The record after a step, with all that the page shows of it."""
    record = Record.freeze(draft(submission)) if name == "freeze" else opened(submission)
    try:
        if name in _CHANGES:
            _CHANGES[name](record, submission)
    except PlanRefusal:
        raise
    except Refusal as refusal:
        raise Refusal(_reworded(str(refusal), name), refusal.places) from None
    has_result = record.state.result is not None
    return answered(
        record=record.to_bytes().decode(),
        fingerprint=record.fingerprint,
        form=form_values(record.plan),
        review=_review(record),
        html=shown(record, submission).html() if has_result else None,
        has_run=record.state.run is not None,
    )


def _reworded(message: str, form: str) -> str:
    known = {each.name: Option(each.name, None, kinds.NAME, "question", each.label, "") for each in FORMS[form]}
    return in_page_words(message, known)


def _review(record: Record) -> str:
    """The gates, and the forms that apply to this record as it stands."""
    state, forms = record.state, {}
    titles = {gate: gate_title(gate) + ("" if gate == VERIFIER else " review") for gate in record.plan.gates}
    if state.result is not None:
        table = state.current()
        unused = {"observer" if table.layout == "counts" else "was"}
        unused |= set() if table.context or table.layout == "behavior" else {"where"}
        if table.layout != "table" and (table.layout != "behavior" or "interval" in table.header):
            forms["correct"] = [each for each in FORMS["correct"] if each.name not in unused]
        if state.open_gates:
            choices = tuple(Choice(gate, titles[gate]) for gate in state.open_gates)
            forms["sign"] = [replace(FORMS["sign"][0], choices=choices), *FORMS["sign"][1:]]
    return fill("review", state=state, titles=titles, forms=forms, fingerprint=record.fingerprint)


def verify(submission: Submission) -> Reply:
    """Check the trail and recompute every result. A record that fails is an answer, not a refusal."""
    try:
        found = verify_content(submission.record, _text(submission, "fingerprint")["fingerprint"] or None)
    except Refusal as refusal:
        raise Refusal(_reworded(str(refusal), "verify")) from None
    faults = [_reworded(printable(fault), "verify") for fault in found.faults]
    command = opened(submission).plan.command if found else None
    return answered(html=fill("verification", found=found, faults=faults), command=command)
