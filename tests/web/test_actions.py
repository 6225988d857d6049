import html
import itertools
import json
import re

import pytest
from web.driving import example, file

from coincide.api import COMMANDS
from coincide.options.base import declared
from coincide.record import PLANNED, Record, plan_fields
from coincide.web import actions, pages, wizard
from coincide.web.catalog import WORKSHEETS
from coincide.web.controls import controls
from coincide.web.wording import in_page_words

RATINGS = example("ac1-ratings.csv")
MATRIX = b"A,B,C\n1,0.5,0\n0.5,1,0.5\n0,0.5,1\n"
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")


def ask(action, command="ac1", **submission):
    reply = actions.act(action, json.dumps({"command": command, **submission}).encode())
    return json.loads(reply.content)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def refusal(action="result", command="ac1", **submission):
    return words(ask(action, command, **submission)["problem"]["html"])


def filled_plan(command, categories="ABC"):
    answers = {"text": "As planned", "whole": "4", "flag": True}
    fields = {each.path: answers[each.kind] for each in plan_fields(command) if each.table != "review"}
    return fields | {f"definitions.{label}": f"What {label} means" for label in categories}


def test_every_command_has_a_worksheet():
    assert WORKSHEETS.keys() == COMMANDS.keys()


@pytest.mark.parametrize("command", WORKSHEETS)
def test_every_example_gives_a_result_in_the_words_of_the_page(command):
    found = WORKSHEETS[command].example
    result = ask("result", command, options=dict(found.options), text=found.text)["html"]
    assert "Not planned" in result or command not in PLANNED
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
        ("Give --layout counts if they are.", "Give “Layout: A row per unit, a count per category” if they are."),
        ("Give --id 'Clip' or --no-id if not.", "Give “Identifier column: Clip” or “No identifier column” if not."),
        ("The rater's cell holds '--layout long'.", "The rater's cell holds '--layout long'."),
        ("A cell -- or --unknown stays.", "A cell -- or --unknown stays."),
    ],
)
def test_flags_become_labels_and_users_text_stays(message, expected):
    assert in_page_words(message, declared(COMMANDS["ac1"].options)) == expected


def test_a_proposed_value_becomes_a_button():
    problem = ask("read", text=example("ac1-counts.csv"))["problem"]["html"]
    assert re.findall(r'data-option="layout" data-value="(\w+)"', problem) == ["counts", "units"]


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
    reply = ask("read", text="Unit,O1,O2\n" + "".join(f"{i},A,{'AB'[i % 2]}\n" for i in range(70_000)))
    assert (reply["table"]["whole"], len(reply["table"]["rows"])) == (False, 50)
    assert "70,000" in reply["html"]


def test_a_sheet_edited_on_the_page_runs_under_its_plan_and_says_so():
    options = {"categories": "A,B,C", "sheet": "March"}
    frozen = ask("freeze", options=options, plan=filled_plan("ac1"))["record"]
    reply = ask("run", record=frozen, options=options, text=RATINGS, edited="probes.xlsx")
    assert "0.5328" in reply["html"]
    assert Record.from_bytes(reply["record"]).state.run.files[0].name == "probes.xlsx (edited on the page)"
