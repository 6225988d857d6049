import re

import pytest
from record.plans import EXAMPLES, WORKED, example, filled

from coincide import Refusal, record
from coincide.record import PlanRefusal, Record

METHODS = {"icc": {"agreement": "absolute", "measure": "single"}, "ioa": {"method": "total-count"}}
METHODS["study"] = METHODS["ioa"]


def faults(plan):
    with pytest.raises(PlanRefusal) as caught:
        Record.freeze(plan)
    return {fault.field: fault.message for fault in caught.value.faults}


@pytest.mark.parametrize("command", record.PLANNED)
def test_a_template_lists_every_blank_at_once_and_freezes_when_filled(command):
    text = record.template(command)
    required = {each.path for each in record.plan_fields(command) if each.required and each.name != "gates"}
    assert required | {f"analysis.{name}" for name in METHODS.get(command, ())} <= faults(text).keys()

    for name, value in METHODS.get(command, {}).items():
        text = text.replace(f'\n{name} = ""', f'\n{name} = "{value}"')
    text = re.sub(r"(?m)= 0$", "= 3", text.replace('""', '"Some words"').replace("= false", "= true"))
    assert Record.freeze(text).plan.gates == ["verifier", "statistical", "clinical-measurement"]


@pytest.mark.parametrize("command", WORKED)
def test_a_plan_written_out_again_is_the_same_plan(command):
    plan = Record.freeze(example(f"{command}-plan.toml").content).plan
    assert Record.freeze(record.template(command, plan.to_dict())).plan == plan


@pytest.mark.parametrize(
    ("command", "condition", "method"),
    [
        ("ac1", "independent_units", {"cluster": "client"}),
        ("ac1", "same_number_of_ratings", {"incomplete": True}),
        ("ac1", "unordered_categories", {"weights": "linear"}),
        ("icc", "no_empty_cell", {"incomplete": True}),
        ("icc", "same_raters", {"model": "one-way", "agreement": ""}),
    ],
)
def test_a_no_stops_the_plan_unless_the_analysis_names_its_method(command, condition, method):
    plan = filled(command, **METHODS.get(command, {}))
    plan["confirm"][condition] = False
    assert faults(plan).keys() == {f"confirm.{condition}"}
    plan["analysis"] |= method
    assert Record.freeze(plan).plan.confirm[condition] is False


def test_faults_of_every_kind_come_together():
    plan = filled("ac1", ci="exact", compair="fleiss", categories=["A", "."]) | {"extra": {}}
    plan["design"] |= {"ratings_per_unit": 1, "construct": " ", "unit": {"a": 1}}
    plan["confirm"]["exclusive_categories"] = "yes"
    plan["review"] = {"gates": ["Clinical measurement", "astral"], "threshold": 0.8}
    found = faults(plan)
    assert "Did you mean compare?" in found["analysis.compair"]
    assert found.keys() == {
        *("extra", "analysis.ci", "analysis.compair", "definitions..", "confirm.exclusive_categories"),
        *("design.ratings_per_unit", "design.construct", "design.unit"),
        *("review.gates", "review.threshold_justification", "review.threshold_justified_by"),
    }


def test_options_that_contradict_each_other_are_named_as_the_plan_spells_them():
    said = faults(filled("icc", model="one-way", agreement="absolute", measure="single"))["analysis"]
    assert "takes no agreement." in said
    assert '(model = "two-way")' in said
    assert "confidence must be" in faults(filled("ac1", confidence=2))["analysis.confidence"]
    but_commands = re.sub(r"#     coincide .*", "", "".join(map(record.template, record.PLANNED)))
    assert not re.findall(r" --[a-z]|[a-z]=(?:True|\W)", but_commands)
    assert "also a category" in faults(filled("alpha", design={"missing_symbol": "a"}))["design.missing_symbol"]


@pytest.mark.parametrize(("command", "option"), [("ac1", "weights"), ("alpha", "level"), ("ac1", "report")])
def test_a_plan_in_memory_never_reaches_a_file(command, option, write):
    there, absent = write("1,0,0\n0,1,0\n0,0,1\n", "m.csv"), write("", "x").with_name("n.csv")
    one, other = (faults(filled(command, **{option: str(path)})) for path in (there, absent))
    assert one.keys() == {f"analysis.{option}"}
    assert one[f"analysis.{option}"].replace("m.csv", "n.csv") == other[f"analysis.{option}"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text).encode("cp1252"),
        lambda text: re.sub(r'(?m)"$', "”", text).replace(" = ", "\u00a0= "),
    ],
)
def test_a_plan_is_read_however_an_editor_saved_it(saved):
    text = (EXAMPLES / "icc-plan.toml").read_text("utf-8").replace("Written rules", "Règles (it’s written)")
    assert Record.freeze(saved(text)).plan == Record.freeze(text).plan


def test_a_date_or_a_list_may_stand_for_text():
    text = (EXAMPLES / "icc-plan.toml").read_text("utf-8").replace('"Within two weeks of the run"', "2027-03-01")
    design = Record.freeze(text.replace('"Rater 1, Rater 2, Rater 3"', '["P", "Q", "R"]')).plan.design
    assert (design["review_date"], design["rater_names"]) == ("2027-03-01", "P, Q, R")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[design]\nconstruct = no quotes\n", "Line 2 is 'construct = no quotes'"),
        ("a = " + "[" * 20 + "]" * 20, "nested"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested"),
        ("#" * (2 << 20), "at most 1 MiB"),
        (b"PK\x03\x04\x00\x00\x81", "text"),
        ("", "analysis.command"),
        ('analysis = 3\n[design]\nunit = "x"', "must be a table"),
    ],
    ids=range(7),
)
def test_an_unreadable_plan_is_refused(content, words):
    with pytest.raises(Refusal, match=re.escape(words)):
        Record.freeze(content)
