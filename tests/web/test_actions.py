import html
import itertools
import json
import re
from pathlib import Path

import pytest
from record.plans import worked
from web.driving import ask, example, file

from coincide.api import COMMANDS
from coincide.messages import Remedy, mention
from coincide.options.base import declared
from coincide.record import PLANNED, Record, plan_fields
from coincide.web import actions, pages, wizard
from coincide.web.catalog import WORKSHEETS
from coincide.web.controls import controls
from coincide.web.remedies import Offers
from coincide.web.submission import Submission
from coincide.web.wording import option_labels

RATINGS = example("ac1-ratings.csv")
MATRIX = b"A,B,C\n1,0.5,0\n0.5,1,0.5\n0,0.5,1\n"
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def buttons(markup):
    return [json.loads(values) for values in re.findall("data-values='([^']*)'", markup)]


def refusal(action="result", command="ac1", **submission):
    return words(ask(action, command, **submission)["problem"]["html"])


def filled_plan(command, categories="ABC"):
    answers = {"text": "As planned", "whole": "4", "flag": True}
    fields = {each.path: answers[each.kind] for each in plan_fields(command) if each.table != "review"}
    fields |= {"design.number_of_units": "8"} if "design.number_of_units" in fields else {}
    return fields | {f"definitions.{label}": f"What {label} means" for label in categories}


def test_every_command_has_a_worksheet():
    assert WORKSHEETS.keys() == COMMANDS.keys() - {"read"}  # which every worksheet shows


@pytest.mark.parametrize("command", WORKSHEETS)
def test_every_example_gives_a_result_in_the_words_of_the_page(command):
    found = WORKSHEETS[command].example
    result = ask("result", command, options=dict(found.options), text=found.text)["html"]
    assert "Quick look" in result or command not in PLANNED
    assert not FLAG.findall(words(result + pages.worksheet(command, example=True)))
    assert not re.search(r"<style|<script| style=", result)
    assert (
        not found.text or "What was read" in ask("read", command, options=dict(found.options), text=found.text)["html"]
    )


def test_every_set_of_answers_leads_to_options_that_its_worksheet_offers():
    names = [question.name for question in wizard.QUESTIONS]
    for values in itertools.product(*([each.value for each in question.answers] for question in wizard.QUESTIONS)):
        found = wizard.suggest(dict(zip(names, values, strict=True)))
        offered = controls(COMMANDS[found.command], {})
        for name, value in found.options.items():
            assert value in ([choice.value for choice in offered[name].choices] or ["", "on"])
    assert wizard.suggest({"kind": "numbers", "observers": "same"}) is None


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Give " + mention("layout", "counts") + ".", "Give “Layout: A row per unit, a count per category”."),
        (
            mention("id", "Clip") + " or " + mention("no_id", True),
            "“Identifier column: Clip” or “No identifier column”",
        ),
        ("A cell holds --layout long, or no_id=True.", "A cell holds --layout long, or no_id=True."),
    ],
)
def test_mentions_become_labels_and_all_other_text_stays(message, expected):
    assert option_labels(COMMANDS["ac1"]).sentences(message) == expected


def test_a_tried_remedy_becomes_a_button_that_changes_only_its_own_controls():
    options = {"model": "one-way", "agreement": "absolute", "measure": "single", "digits": "2"}
    problem = ask("result", "icc", text=example("icc.csv"), options=options)["problem"]["html"]
    assert buttons(problem) == [{"agreement": ""}, {"model": "two-way"}]
    for values in buttons(problem):
        assert "html" in ask("result", "icc", text=example("icc.csv"), options=options | values)


def test_a_remedy_for_another_command_leads_to_its_worksheet_with_the_options_that_it_shares():
    sent = Submission("icc", {"agreement": "absolute", "digits": "2"})
    button = Offers(sent).button(Remedy("Use alpha.", {"level": "interval"}, "alpha"))
    assert (button.command, button.values) == ("alpha", {"digits": "2", "level": "interval"})


def test_a_notes_remedy_is_a_button_in_a_quick_look_and_absent_from_a_record():
    options = {"agreement": "absolute", "measure": "single"}
    sent = {"text": example("icc.csv"), "options": options}
    assert {"raters": "random"} in buttons(ask("result", "icc", **sent)["html"])
    assert "“Raters: Random”" in actions.act("md", json.dumps({"command": "icc"} | sent).encode()).content.decode()
    assert not buttons(ask("open", "icc", record=worked("icc").to_bytes().decode())["html"])


def test_a_plans_faults_are_in_the_words_of_the_page():
    plan = filled_plan("ac1") | {"design.training": "", "confirm.independent_units": False}
    said = refusal("freeze", options={"categories": "A,B,C", "confidence": "2"}, plan=plan)
    assert "ready “Confidence” must be a number" in said
    assert "“Training” is blank. “The units are" in said


def test_a_record_from_before_the_number_of_units_is_amended_on_the_page():
    saved = (Path(__file__).parents[1] / "record" / "version-1.json").read_text("utf-8")
    form = ask("open", record=saved)["form"]
    form["options"]["digits"] = "3"
    assert "html" in ask("amend", record=saved, fields={"reason": "Shorter", "by": "Me"}, **form)


@pytest.mark.parametrize(("command", "option"), [("ac1", "weights"), ("alpha", "level")])
@pytest.mark.parametrize("action", ["read", "result", "html", "freeze"])
def test_a_matrix_is_never_looked_for_on_the_server(write, command, option, action):
    there = write(MATRIX)
    said = [
        refusal(action, command, text=RATINGS, options={option: str(path)}) for path in (there, there.parent / "no")
    ]
    assert said[0] == said[1]
    assert "or an uploaded matrix" in said[0]


def test_an_uploaded_matrix_is_used():
    options = {"categories": "A,B,C", "weights": "own matrix"}
    own = ask("result", text=RATINGS, options=options, matrix=file("weights.csv", MATRIX))["html"]
    linear = ask("result", text=RATINGS, options=options | {"weights": "linear"})["html"]
    value = re.compile(r'class="value">([^<]+)')
    assert value.search(own)[1] == value.search(linear)[1] != "0.5328"


@pytest.mark.parametrize("command", ["ac1", "study"])
def test_no_path_is_read_or_written(write, tmp_path, command):
    options = {"method": "total-count"} if command == "study" else {}
    path = str(write(example("study.csv") if command == "study" else RATINGS))
    assert "problem" in ask("result", command, text=path, options=options)
    assert "problem" in ask("result", command, files=[file(path, b"")], options=options)
    assert "writes no file" in refusal(text=RATINGS, options={"report": str(tmp_path / "report.html")})
    assert not (tmp_path / "report.html").exists()


def test_long_work_is_refused_with_a_control_to_shorten_it():
    problem = ask("result", text=RATINGS, options={"ci": "bootstrap", "resamples": "1000000"})["problem"]["html"]
    assert "at most 20,000 resamples" in problem
    assert 'name="resamples"' in problem
    assert "Turn off “Everything”" in refusal(text=RATINGS + "\n" * 300_000, options={"full": True})
    fine = {"method": "mean-count", "bin": "0.01", "duration": "180", "full": True}
    assert "too many for a browser" in refusal("result", "ioa", text=example("ioa-log.csv"), options=fine)


@pytest.mark.parametrize("action", actions.ACTIONS)
def test_malformed_requests_get_a_reason(action):
    odd = [
        {"command": "nothing"},
        {"command": "ac1", "options": {"layout": True, "digits": "many"}, "text": "\0", "record": "{}"},
        {"command": "ac1", "files": [file("a.xlsx", b"PK\x03\x04 cut short")], "plan": {"": "", "gates.": "x"}},
        {"command": "ioa", "files": [file("a", b"\xff\xfe\xfd"), file("b", b"PAR1")], "record": "[1]"},
        {"command": "ac1", "files": [{"name": "a", "content": "not base64"}]},
    ]
    for body in [b"", b"[]", b"\xff", b"[" * 5000, *(json.dumps(each).encode() for each in odd)]:
        content = actions.act(action, body).content.decode()
        assert 'class=\\"problem\\"' in content
        assert "fault of its own" not in content


@pytest.mark.parametrize("command", PLANNED)
def test_a_frozen_plan_fills_the_form_with_the_same_plan(command):
    options = dict(WORKSHEETS[command].example.options)
    has_categories = "categories" in declared(COMMANDS[command].options)
    options |= {"categories": 'A, B, "C, or more"'} if has_categories else {}
    options |= {"weights": "own matrix"} if command == "cohen" else {}
    plan = filled_plan(command, ["A", "B", "C, or more"] if has_categories else [])
    frozen = ask("freeze", command, options=options, plan=plan, matrix=file("w.csv", MATRIX.partition(b"\n")[2]))
    form = frozen["form"]
    assert Record.from_bytes(ask("freeze", command, **form)["record"]).plan == Record.from_bytes(frozen["record"]).plan


def test_a_large_table_is_shown_in_part_and_read_whole():
    reply = ask("read", text="Unit,O1,O2\n" + "".join(f"{i},{'AAB'[i % 3]},{'AB'[i % 2]}\n" for i in range(70_000)))
    assert (reply["table"]["whole"], len(reply["table"]["rows"])) == (False, 50)
    assert "70,000" in reply["html"]


def test_a_sheet_edited_on_the_page_runs_under_its_plan_and_says_so():
    options = {"categories": "A,B,C", "sheet": "March"}
    frozen = ask("freeze", options=options, plan=filled_plan("ac1"))["record"]
    reply = ask("run", record=frozen, options=options, text=RATINGS, edited="probes.xlsx")
    assert "0.5328" in reply["html"]
    assert Record.from_bytes(reply["record"]).state.run.files[0].name == "probes.xlsx (edited on the page)"
