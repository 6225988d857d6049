"""Data as people keep them go through every step of a record, with the plain command's result."""

import json
from pathlib import Path

import pytest
from record.plans import WHY, filled, resealed, sign_all, table

import coincide
from coincide import Refusal, record
from coincide.api import COMMANDS
from coincide.record import Record
from coincide.record.figures import difference, figures_of
from coincide.record.unit_names import unit_of
from coincide.sources.files import Upload

CODES = {
    "Ann": ("yynnyynn", "lmhlmhlm", (11, 25, 32, 47, 15, 29, 36, 41)),
    "Bob": ("ynnnyyyn", "lmhmmhll", (12, 23, 35, 44, 15, 31, 33, 45)),
}
ROWS = [
    ("NS"[i // 4], i % 4 + 1, who, praise[i], grade[i], seconds[i])
    for who, (praise, grade, seconds) in CODES.items()
    for i in range(8)
]
YES_NO, GRADES = dict.fromkeys("yn", "Defined"), dict.fromkeys("lmh", "Defined")
OWN = {"praise": YES_NO, "grade": GRADES}


def csv(header, rows, name="codes.csv"):
    return table(" ".join([header, *(",".join(map(str, row)) for row in rows)]), name)


LONG = csv("site,clip,who,praise,grade,seconds", ROWS)
GAPPY = csv("site,clip,who,praise,grade,seconds", [(*ROWS[0][:4], "", 11), *ROWS[1:]])
PER_CODER = [
    csv("clip,praise,grade", [(f"c{i}", praise[i], grade[i]) for i in range(8)], f"{who}.csv")
    for who, (praise, grade, _) in CODES.items()
]
LISTS = Upload(
    "votes.jsonl",
    "\n".join(
        json.dumps({"id": f"t{i}", "praise": [a[3], b[3]], "grade": [a[4], b[4]], "seconds": [a[5], b[5]]})
        for i, (a, b) in enumerate(zip(ROWS[:8], ROWS[8:], strict=True))
    ).encode(),
)
BY_CLIP = {"unit": "clip", "observer": "who", "value": ["praise", "grade"]}
BOTH = BY_CLIP | {"unit": ["site", "clip"]}
LOST = {"exclude": {"N, 2": "The video was damaged"}}
MERGED = {"value": "grade", "blank": "l", "recode": {"m": "l"}}
CASES = {
    "a file per coder": ("ac1", PER_CODER, OWN, {}),
    "a level per variable": (
        "alpha",
        LONG,
        YES_NO | {"grade": GRADES},
        BOTH | {"value": ["praise", "grade", "seconds"], "level": {"grade": "ordinal", "seconds": "interval"}},
    ),
    "weights per variable": ("ac1", LONG, OWN, BOTH | {"weights": "grade=linear"}),
    "pooled, with an exclusion": ("cohen", LONG, YES_NO | GRADES, BOTH | LOST | {"pool": True}),
    "variables in groups": ("cohen", LONG, OWN, BY_CLIP | {"by": "site"}),
    "variables in clusters": ("cohen", LONG, OWN, BY_CLIP | LOST | {"cluster": "site"}),
    "names that restart": ("cohen", LONG, YES_NO, BY_CLIP | LOST | {"value": "praise", "column": {"place": "site"}}),
    "complete cases": ("ac1", GAPPY, OWN, BOTH | {"complete_cases": True}),
    "blank and recode": ("ac1", GAPPY, dict.fromkeys("lh", "Defined"), BOTH | MERGED),
    "scores": ("ccc", LONG, {}, BOTH | {"value": "seconds"}),
    "lists": ("fleiss", LISTS, OWN, {"lists": True, "value": ["praise", "grade"], "exclude": {"t7": "Lost"}}),
    "lists of measurements": ("alpha", LISTS, {}, {"lists": True, "value": "seconds", "level": "interval"}),
}


def plan(command, definitions=OWN, n=8, **analysis):
    return filled(command, r=2, n=n, **analysis) | {"definitions": definitions}


def recorded(command, data, definitions=OWN, **analysis):
    found = Record.freeze(
        record.template(command, Record.freeze(plan(command, definitions, **analysis)).plan.to_dict())
    )
    found.run(data)
    return found


@pytest.mark.parametrize("case", CASES)
def test_every_step(case):
    command, data, definitions, analysis = CASES[case]
    found = recorded(command, data, definitions, **analysis)
    order = {"categories": "grade=l,m,h"} if "per variable" in case else {}
    plain = figures_of(COMMANDS[command].answer(data, analysis | order))
    assert not difference(plain, figures_of(found.outcome()))
    stored = found.state.current()
    first, other = ("11", "19") if not definitions else ("l", "h") if "blank" in case else ("y", "n")
    whose = {"was": first} if stored.is_tallied else {"observer": "Ann"}
    found.correct(unit=str(unit_of(stored, stored.rows[0])), value=other, **whose, **WHY)
    assert difference(plain, figures_of(found.outcome()))
    assert found.amend(plan(command, definitions, **analysis, confidence=0.9), reason="Asked for", by="Analyst")
    sign_all(found)
    opened = Record.from_bytes(found.to_bytes())
    assert "How the source was read" in record.render(opened, "md").decode()
    assert "Ann" not in record.render(opened, "md", pseudonymize=True).decode()


@pytest.mark.parametrize("ending", ["html", "xlsx", "md"])
def test_a_folder_with_its_record_and_report_in_it(tmp_path, ending):
    for file in PER_CODER:
        (tmp_path / file.name).write_bytes(file.content)
    path = tmp_path / "review.json"
    path.write_bytes(Record.freeze(plan("ac1")).to_bytes())
    record.run(path, tmp_path)
    before = record.report(path, tmp_path / f"report.{ending}").fingerprint
    assert "Ann.csv; Bob.csv" in str(record.run(path, tmp_path))
    assert record.load(path).fingerprint == before


@pytest.mark.parametrize(
    ("data", "definitions", "analysis", "said"),
    [
        (LONG, OWN, LOST, "Of 8 planned units, 1 was excluded from each variable."),
        (GAPPY, OWN, {"complete_cases": True}, "Of 8 planned units, up to 1 was excluded from a variable."),
        (LONG, YES_NO | GRADES, LOST | {"pool": True}, "which make 16 when the variables are pooled, 2 were excluded."),
    ],
)
def test_a_unit_is_planned_once_however_many_variables_it_has(data, definitions, analysis, said):
    assert said in record.status(recorded("ac1", data, definitions, **BOTH | analysis))
    with pytest.raises(Refusal, match="The plan has 16 units, but the data have 8"):
        recorded("ac1", data, definitions, n=16, **BOTH | analysis)


def test_an_amendment_excludes_a_unit_and_keeps_the_corrections():
    found = recorded("ac1", LONG, **BOTH)
    found.correct(unit="S, 3", observer="Bob", value="n", where={"variable": "praise"}, **WHY)
    praise, _ = found.amend(plan("ac1", **BOTH | LOST), reason="Damaged", by="Analyst")
    assert (praise.n_units, praise.estimate) == (7, 1)
    assert "The video was damaged" in record.render(found, "md").decode()


def test_a_unit_that_was_excluded_before_the_run_comes_back_only_with_the_data():
    found = recorded("alpha", LONG, **BOTH | LOST)
    assert found.amend(plan("alpha", **BOTH), reason="Found", by="Analyst") is None
    assert found.run(LONG)[0].n_units == 8


@pytest.mark.parametrize(
    ("definitions", "said"),
    [(YES_NO | GRADES, "share no label"), ({"grade": GRADES}, "no categories for the variable")],
)
def test_each_variable_needs_its_own_categories(definitions, said):
    with pytest.raises(Refusal, match=said):
        recorded("ac1", LONG, definitions, **BOTH)


def test_a_correction_is_held_to_its_variables_categories():
    with pytest.raises(Refusal, match="No category is called 'h'"):
        recorded("ac1", LONG, **BOTH).correct(unit="N, 1 praise", observer="Bob", value="h", **WHY)


def test_reordering_a_variables_categories_is_an_amendment():
    found = recorded("ac1", LONG, **BOTH, weights={"grade": "linear"})
    turned = plan("ac1", OWN | {"grade": dict.fromkeys("mhl", "Defined")}, **BOTH, weights={"grade": "linear"})
    assert found.outcome()[1].estimate != found.amend(turned, reason="The wrong order", by="Analyst")[1].estimate


@pytest.mark.parametrize("pasted", [False, True])
def test_a_saved_reading_in_a_plan(tmp_path, pasted):
    saved, path = tmp_path / "reading.toml", tmp_path / "plan.toml"
    options = {"unit": "clip", "observer": "who", "value": "praise", "by": ["site"], "recode": {"y": "yes"}}
    plain = coincide.cohen(LONG, **options, save_reading=saved)
    text = record.template("cohen", plan("cohen", {"yes": "Seen", "n": "Not seen"}))
    path.write_text(
        text.replace('# reading = "reading.toml"', saved.read_text() if pasted else 'reading = "reading.toml"')
    )
    found = record.freeze(path, tmp_path / "review.json")
    saved.unlink()
    assert not difference(figures_of(plain), figures_of(found.run(LONG)))


@pytest.mark.parametrize("option", ["reading", "save_reading"])
def test_a_record_names_no_file(option):
    file = json.loads(Record.freeze(plan("ac1")).to_bytes())
    file["entries"][0]["plan"]["analysis"][option] = "reading.toml"
    assert f"does not take '{option}'" in str(record.verify_content(resealed(file)))


def test_a_stored_record_of_version_2_opens_whole():
    found = record.load(Path(__file__).with_name("version-2.json"))
    praise, grade, seconds = found.outcome()
    # Two observers, seven units, no disagreement on praise once it was corrected.
    assert (praise.estimate, grade.n_units, seconds.variable) == (1, 7, "seconds")
    assert record.status(found).startswith("Signed. Planned in advance, with 1 correction and 1 amendment")
    assert found.state.current().reading["paths"] == "{observer}"
