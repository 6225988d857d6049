"""An amendment on the page changes what was changed, and nothing else, whatever the plan holds."""

import pytest
from playwright.sync_api import expect
from record.plans import filled
from web.driving import ask, downloaded, example, field, file, press

from coincide.record import PLANNED, Record, plan_options

WHY = {"reason": "Asked for", "by": "Analyst"}
MATRIX = [[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]]
NAMES = ['Rating, "first"', "Second\nrating"]
# Values that are awkward to hold in a box, by the form that an option takes.
BY_FORM = {
    "COLUMN": ["Rating, first", "Rating\n(1 to 5)"],
    "NAME": ["a=b, c"],
    "PATTERN": ["{observer}, week *"],
    "A,B,C": [["n/a, twice", "-"]],
    "1,2,3": [[27, 4, 1]],
    "3,7-9": [[3, 4]],
    "NAME=NUMBER": [{"Rater, 2": 0.1}],
    "TIME": [90.5, 1e-3],
    "ROLE=HEADING": [{"unit": NAMES}],
    "HEADING=PATTERN": [{"Who, when": "{observer}={unit}"}],
    "ROLE=LABEL": [{"observer": "Coder:"}],
    "ROLE=VALUE": [{"observer": "Lee, A."}],
    "COLUMN=VALUE": [{"phase!": ["A, B", ""]}],
    "UNIT=REASON": [{"5": "Lost,\nand x=y"}],
    "OLD=NEW": [{"a=b": "", "c": '"d"'}],
}
BY_NAME = {
    "method": [{"*": "total-count", "hits, kicks": "mean-count", "x=y": "overlap"}, "block-by-block"],
    "scoring": [{"tantrum": "momentary", "*": "whole-interval"}],
    "weights": [MATRIX, {"grade, 2": "ordinal", "": "linear"}, {"grade": MATRIX, "": "linear"}],
    "level": [{"grade": "ordinal"}, {"grade": [[0, 1, 4], [1, 0, 1], [4, 1, 0]]}],
    "value": [NAMES],
    "by": [NAMES],
    "confidence": [0.9],
    "digits": [2],
    "resamples": [50_000],
    "seed": [2**53],
    "period": [12],
    "k": [3],
    "what_if_spread": [2],
    "minimum": [80],
}
NEEDS = {
    "period": {"level": "circular"},
    "k": {"measure": "average", "incomplete": True},
    "states": {"method": "time-unit-kappa", "window": 1},
}
REQUIRED = {
    "icc": {"agreement": "absolute", "measure": "single"},
    "ioa": {"method": "total-count"},
    "study": {"method": "total-count"},
}


def values_of(option):
    if option.kind.shape == "flag":
        return [True]
    return BY_NAME.get(option.name) or option.kind.choices[:1] or BY_FORM[option.kind.metavar]


def frozen(command, **analysis):
    return Record.freeze(filled(command, **REQUIRED.get(command, {}) | analysis))


def amended(record, options=(), **sent):
    """The changes from a new decision and these options, entered in the form that the page is given."""
    saved, command = record.to_bytes().decode(), record.plan.command
    form = ask("open", command, record=saved)["form"]
    form["options"] |= dict(options)
    form["plan"]["design.decision"] = "Another"
    reply = ask("amend", command, record=saved, fields=WHY, **form | sent)
    assert "record" in reply, reply
    return other_changes(Record.from_bytes(reply["record"]), record)


def other_changes(after, before):
    changes = list(after.plan.changes_from(before.plan))
    changes.remove(("design", "decision", "Stated", "Another"))
    return changes


@pytest.mark.parametrize("command", PLANNED)
def test_every_option_outlasts_an_amendment(command):
    for option in plan_options(command):
        for value in values_of(option):
            record = frozen(command, **{option.name: value}, **NEEDS.get(option.name, {}))
            assert option.name in record.plan.analysis
            assert not amended(record)


def test_what_the_page_does_not_send_is_kept():
    record = frozen("alpha", n=8, level={"grade": "ordinal"}, where={"phase": "A"})
    sent = {"record": record.to_bytes().decode(), "fields": WHY, "plan": {"design.decision": "Another"}}
    assert not other_changes(Record.from_bytes(ask("amend", "alpha", **sent)["record"]), record)


def test_what_is_changed_or_cleared_is_amended():
    record = frozen("ac1", weights=MATRIX, incomplete=True, sheet="March")
    assert {each[1:] for each in amended(record, {"incomplete": False, "sheet": ""})} == {
        ("incomplete", True, None),
        ("sheet", "March", None),
    }
    [(_, name, _, matrix)] = amended(record, matrix=file("w.csv", b"1,0.9,0\n0.9,1,0\n0,0,1"))
    assert (name, matrix[0]) == ("weights", [1, 0.9, 0])


def test_data_are_read_under_a_plan_with_a_matrix_for_one_variable():
    record = frozen("ac1", weights={"grade": MATRIX})
    options = ask("open", record=record.to_bytes().decode())["form"]["options"]
    assert "What was read" in ask("read", options=options, text=example("ac1-ratings.csv"))["html"]
    assert "problem" in ask("result", options=options, text=example("ac1-ratings.csv"))


@pytest.mark.parametrize("command", ["ac1", "study"])
def test_the_browser_keeps_them_too(page, write, command):
    clashing = {"no_id", "no_header", "states", "behavior", "compare", "what_if_totals"}
    last = {each.name: values_of(each)[-1] for each in plan_options(command) if each.name not in clashing}
    record = frozen(command, **last | ({"method": BY_NAME["method"][0]} if "method" in last else {}))
    page.goto("/record")
    field(page, "Record file").set_input_files(write(record.to_bytes(), "record.json"))
    press(page, "Read, correct or sign it")
    expect(field(page, "Decision")).to_have_value("Stated")
    press(page, "Amend the plan")
    for label, text in {"Decision": "Another", "Reason for the amendment": "Asked for", "Your name": "Me"}.items():
        field(page, label).fill(text)
    press(page, "Save the amendment")
    expect(page.locator("#frozen")).to_be_focused()
    assert not other_changes(Record.from_bytes(downloaded(page, "Download the record")), record)
