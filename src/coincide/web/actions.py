"""What the page can ask for. Each action is a function from one submission to one reply."""

from collections.abc import Callable
from functools import partial

import msgspec

from coincide import report
from coincide.messages import Refusal
from coincide.record import PlanRefusal
from coincide.web import records
from coincide.web.catalog import WORKSHEETS
from coincide.web.documents import Shown
from coincide.web.planning import refused_plan
from coincide.web.preview import preview
from coincide.web.remedies import answer
from coincide.web.replies import Reply, answered, refused
from coincide.web.submission import Submission


def _shown(submission: Submission) -> Shown:
    if submission.record:
        return records.shown(records.opened(submission), submission)
    given = submission.given()
    outcome = answer(submission, given)
    return Shown(report.describe(outcome, report=True), outcome, submission, given)


def _file(ending: str, submission: Submission) -> Reply:
    return _shown(submission).file(ending)


DRAWING: dict[str, Callable[[Submission], Reply]] = {
    "charts": lambda submission: _shown(submission).charts(),
    **{ending: partial(_file, ending) for ending in report.ENDINGS},
}
ACTIONS: dict[str, Callable[[Submission], Reply]] = {
    "read": preview,
    "result": lambda submission: answered(html=_shown(submission).html()),
    "verify": records.verify,
    **{name: partial(records.take_step, name) for name in records.STEPS},
    **DRAWING,
}


def act(name: str, body: bytes) -> Reply:
    """Answer a request, whatever it holds."""
    submission = Submission()
    try:
        submission = Submission.of(body)
        return ACTIONS[name](submission)
    except PlanRefusal as refusal:
        return refused_plan(refusal, submission.command)
    except Refusal as refusal:
        return refused(refusal, submission)
    except BaseException as error:  # a library's panic too. Its text may quote ratings, so only its kind is told
        fault = (
            f"Coincide met a fault of its own ({type(error).__name__}) and could not finish. What you entered is "
            "still here. Check the table and the options; the command line gives details for a bug report."
        )
        return refused(Refusal(fault))


def _rehearse(action: str, command: str) -> None:
    example = WORKSHEETS[command].example
    act(action, msgspec.json.encode(Submission(command, dict(example.options), example.text)))


def warm_numbers() -> None:
    """Load the libraries and templates that a first result would wait for."""
    for command in ("ac1", "icc", "alpha", "ioa"):
        _rehearse("read", command)
        _rehearse("result", command)


def warm_drawing() -> None:
    """Start the chart engine."""
    _rehearse("charts", "ac1")
