"""The steps of a record. The browser holds the record, and sends it with each step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from coincide.api import COMMANDS
from coincide.messages import Refusal, mention, printable, spelled
from coincide.options import kinds
from coincide.record import PlanRefusal, Record, describe, verify_content
from coincide.record.fields import VERIFIER, gate_title
from coincide.record.refusals import NotAsPlanned
from coincide.web.controls import FormControl, MenuChoice
from coincide.web.documents import Shown
from coincide.web.planning import NOT_PLANNED, amended, draft, form_values
from coincide.web.replies import Reply, answered
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import option_labels

_BY = FormControl("by", "Your name", "As it should stand in the trail.")
FORMS = {
    "run": [
        FormControl(
            "add", "Only further sessions", "Tick this if you gave just the new sessions, not all of them.", "checkbox"
        ),
        FormControl(
            "reason",
            "Reason for replacing the data",
            "Needed only if stored data change or go. They stay in the trail.",
            "lines",
        ),
        FormControl(
            "absent", "Never reached the data", "One to a line, with its reason: 5=The video was lost.", "lines"
        ),
    ],
    "amend": [FormControl("reason", "Reason for the amendment", "The earlier plan stays in the trail.", "lines"), _BY],
    "correct": [
        FormControl("unit", "Unit to correct", "Its name in the data, in full if names recur."),
        FormControl("observer", "Whose rating", "The observer's name in the data."),
        FormControl("was", "Counted as", "The category in which the rating was counted."),
        FormControl(
            "where", "Which of that name", "Only where units share a name, as in client=C2 or variable=praise."
        ),
        FormControl("value", "Correct rating", "A period makes it missing."),
        FormControl("reason", "Reason for the correction", "Such as a slip in copying."),
        FormControl("source", "Source record", "The paper sheet or file that shows the right value."),
        FormControl("by", "Corrected by", _BY.help),
    ],
    "sign": [
        FormControl("gate", "Review to sign", widget="select"),
        FormControl("by", "Signed by", _BY.help),
        FormControl("note", "Note", "Needed only if the review does not apply."),
        FormControl("not_applicable", "This review does not apply", widget="checkbox"),
    ],
    "verify": [
        FormControl("fingerprint", "Fingerprint", "Optional: from a report, to check that it is of this record.")
    ],
}


def opened(submission: Submission) -> Record:
    """The record that the page holds, if it verifies."""
    return Record.from_bytes(submission.record)


def shown(record: Record, submission: Submission) -> Shown:
    """The record's report."""
    chosen = {name: bool(submission.options.get(name)) for name in NOT_PLANNED}
    own = msgspec.structs.replace(submission, command=record.plan.command)
    return Shown(*describe(record, **chosen), own, {})


def _text(submission: Submission, *names: str) -> dict[str, Any]:
    return {name: str(submission.fields.get(name) or "").strip() for name in names}


def _run(record: Record, submission: Submission) -> None:
    lines = [line.partition("=") for line in _text(submission, "absent")["absent"].splitlines() if line.strip()]
    absent, add = {unit: reason for unit, _, reason in lines}, bool(submission.fields.get("add"))
    record.run(submission.source(), absent=absent, add=add, **_text(submission, "reason"))


def _amend(record: Record, submission: Submission) -> None:
    record.amend(amended(record.plan, submission), **_text(submission, "reason", "by"))


def _correct(record: Record, submission: Submission) -> None:
    optional: dict[str, Any] = {
        name: text or None for name, text in _text(submission, "observer", "was", "where").items()
    }
    pairs = [item.partition("=") for item in kinds.NAMES.read(optional.pop("where") or "")]
    given = _text(submission, "unit", "value", "reason", "source", "by")
    if not given["unit"] or not given["value"]:
        raise Refusal(
            "Fill in " + mention("unit") + " and " + mention("value") + ". A period stands for a missing rating."
        )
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
    except (PlanRefusal, NotAsPlanned):
        raise
    except Refusal as refusal:
        raise Refusal(
            _in_form_words(refusal.message, name, record.plan.command), refusal.places, kind=refusal.kind
        ) from None
    has_result = record.state.result is not None
    return answered(
        record=record.to_bytes().decode(),
        fingerprint=record.fingerprint,
        form=form_values(record.plan),
        review=_review(record),
        html=shown(record, submission).html() if has_result else None,
        has_run=record.state.run is not None,
    )


def _in_form_words(message: str, form: str, command: str = "") -> str:
    """A step's own refusal names the fields of its form, which are already in view."""
    return spelled(
        message, option_labels(COMMANDS.get(command), {each.name: each.label for each in FORMS[form]}).option
    )


def _review(record: Record) -> str:
    """The gates, and the forms that apply to this record as it stands."""
    state, forms = record.state, {}
    titles = {gate: gate_title(gate) + ("" if gate == VERIFIER else " review") for gate in record.plan.gates}
    if state.result is not None:
        table = state.current()
        unused = {"observer" if table.is_tallied else "was"}
        unused |= set() if table.context or table.layout == "behavior" else {"where"}
        if table.layout != "table" and (table.layout != "behavior" or "interval" in table.header):
            forms["correct"] = [each for each in FORMS["correct"] if each.name not in unused]
        if gates := dict.fromkeys([*state.open_gates, *filter(state.may_sign, record.plan.gates)]):
            choices = tuple(MenuChoice(gate, titles[gate]) for gate in gates)
            forms["sign"] = [replace(FORMS["sign"][0], choices=choices), *FORMS["sign"][1:]]
    return fill("review", state=state, titles=titles, forms=forms, fingerprint=record.fingerprint)


def verify(submission: Submission) -> Reply:
    """Check the trail and recompute every result. A record that fails is an answer, not a refusal."""
    try:
        found = verify_content(submission.record, _text(submission, "fingerprint")["fingerprint"] or None)
    except Refusal as refusal:
        raise Refusal(_in_form_words(refusal.message, "verify")) from None
    command = opened(submission).plan.command if found else None
    lines = printable(_in_form_words(found.summary(), "verify", command or "")).splitlines()
    faults = [printable(_in_form_words(fault, "verify")) for fault in found.faults]
    return answered(html=fill("verification", found=found, lines=lines, faults=faults), command=command)
