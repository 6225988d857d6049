import io
import pickle
import re
import zipfile

import pytest
from record.plans import WHY, WORKED, example, filled, sign_all, table, worked

from coincide import record, report
from coincide.record import Record


def markdown(found, **how):
    return record.render(found, "md", **how).decode().replace("\\", "")


@pytest.mark.parametrize("command", WORKED)
def test_a_worked_example_goes_from_draft_to_signed(command):
    found = worked(command)
    assert "Draft, not for publication or decisions" in markdown(found)
    sign_all(found)
    text = markdown(found)
    assert "Signed. Planned in advance." in text
    assert "Draft" not in text
    assert found.fingerprint in text
    for said in (*found.plan.design.values(), *found.plan.definitions.values()):
        assert str(said) in text


def test_a_workbook_carries_the_status_plan_and_fingerprint():
    found = worked()
    book = zipfile.ZipFile(io.BytesIO(record.render(found, "xlsx")))
    text = "".join(book.read(part).decode() for part in book.namelist() if part.endswith(".xml"))
    for said in ("Draft, not for publication", found.plan.design["training"], found.fingerprint):
        assert said in text


def test_a_threshold_is_shown_with_its_reason_and_no_verdict():
    document, _ = record.describe(worked())
    section = str(next(each for each in document.sections if "threshold" in each.title))
    assert "0.7" in section
    assert "coaching only" in section
    assert not re.search(r"\b(met|passed|failed|below|above)\b", section)


def test_every_change_after_a_result_is_reported_with_both_results():
    found = worked()
    sign_all(found)
    corrected = found.correct(unit=2, observer="O4", value="A", **WHY)
    found.amend(found.plan.to_dict() | {"analysis": {"command": "fleiss"}}, reason="A journal asked", by="Me")
    second = table("unit,O1,O2,O3,O4 1,A,A,A,A 2,B,B,B,C 3,C,C,C,C", "second.csv")
    found.run(second, reason="Wrong extract", absent=dict.fromkeys(range(4, 9), "Lost"))
    text = markdown(found)
    assert "with 1 correction, 1 amendment and 1 further run after a result existed" in text
    for said in ("0.5328", f"{corrected.estimate:.4f}", "unit 2, observer O4", *WHY.values(), "A journal asked"):
        assert said in text
    for said in ("Wrong extract", "ac1-ratings.csv", "second.csv", "1 correction to the earlier", "set aside"):
        assert said in text


def test_codes_leave_no_name_anywhere():
    names = (
        "Marisol Quintana Thaddeus Ignatius clip-77 clip-78 clip-79 Oldclip Northgate Southgate spring_export Wilhelm"
    )
    about = "Marisol and thaddeus's notes on clip-78 at Northgate, in spring_export.csv; Wilhelm left; see Oldclip"
    rows = "unit,site,Marisol~Quintana,Thaddeus,Ignatius clip-77,Northgate,A,A,B clip-78,Northgate,B,A,B "
    rows += "clip-79,Northgate,B,B,B clip-77,Southgate,A,A,B clip-78,Southgate,C,C,B"
    plan = filled("ac1", r=2, id="unit", by="site", observers=["Wilhelm", "Thaddeus"])
    plan["design"] = {name: about if value == "Stated" else value for name, value in plan["design"].items()}
    plan["definitions"]["A"] = about
    found, why = Record.freeze(plan), {"reason": about, "by": "Ignatius"}
    found.run(table("unit,site,Wilhelm,Thaddeus Oldclip,Northgate,A,B x1,Northgate,B,B", "spring_export.csv"))
    found.correct(unit="Oldclip", observer="Wilhelm", value="C", source=about, **why)
    plan["analysis"]["observers"] = ["Marisol Quintana", "Thaddeus"]
    found.amend(plan, **why)
    found.run(table(rows, "spring_export.csv"), reason=about)
    found.correct(unit="clip-79", observer="Thaddeus", value="A", where={"site": "Northgate"}, source=about, **why)
    found.sign(by="Marisol Quintana", note=about)

    plain, coded = markdown(found), markdown(found, pseudonymize=True)
    book = zipfile.ZipFile(io.BytesIO(record.render(found, "xlsx", pseudonymize=True)))
    coded += "".join(book.read(part).decode() for part in book.namelist() if part.endswith(".xml"))
    assert [name for name in names.split() if name not in plain] == []
    assert [name for name in names.split() if name.lower() in coded.lower()] == []
    assert "unit U3, site G1, observer O2" in coded


def test_a_coded_report_withholds_the_plans_prose_and_keeps_its_numbers_and_choices():
    design = {"construct": "engagement", "training": "417 and 418 were trained by Fenwick", "people_included": 905}
    found = Record.freeze(filled("percent", ["engagement", "away"], r=2, design=design, observers=[417, 418]))
    found.run(table("unit,417,418,Fenwick 905,away,away,away 906,engagement,away,away", "engagement.csv"))
    coded = markdown(found, pseudonymize=True)
    assert not re.search(r"\b(41[78]|90[56]|Fenwick)\b", coded)
    assert "withheld here as free text: construct, one unit, decision." in coded
    assert "so do these labels: 'engagement', 'away'." in coded
    assert re.search(r"Ratings per unit\W+2", coded)
    assert re.search(r"Interval\W+calibrated", coded)


@pytest.mark.parametrize("behavior", ["Ottoline:~hit", "talk:~to~=~Ottoline"])
def test_a_stored_behavior_with_a_subject_or_a_modifier_gets_a_code(behavior):
    found = Record.freeze(filled("ioa", method="total-count"))
    found.run(table(f"observer,behavior,time P,{behavior},1 Q,{behavior},2"))
    coded = markdown(found, pseudonymize=True)
    assert ("Ottoline" in coded, "B1" in coded) == (False, True)


def test_markup_in_a_plan_stays_text():
    found = Record.freeze(filled("percent", r=2, design={"construct": "<script>x</script> \x1b[2J"}))
    found.run(table("unit,P,Q 1,A,A 2,B,A"))
    page = record.render(found, "html").decode()
    assert ("<script" in page, "\x1b" in page, "&lt;script&gt;" in page) == (False, False, True)


def test_a_records_result_saves_the_records_report(tmp_path):
    found = Record.freeze(filled("ac1"))
    first = found.run(example("ac1-ratings.csv"))
    expected = record.render(found, "md")
    corrected = found.correct(unit=4, observer="O2", value="C", **WHY)
    for result, content in ((pickle.loads(pickle.dumps(first)), expected), (corrected, record.render(found, "md"))):
        result.save(tmp_path / "report.md")
        assert (tmp_path / "report.md").read_bytes() == content
        assert "Planned in advance" in str(result)
        assert "plan was frozen" in result.paragraph()


@pytest.mark.parametrize("command", WORKED)
def test_a_planned_report_suggests_no_other_option(command):
    found = worked(command)
    assert set(re.findall(r"--[a-z]+", markdown(found) + repr(found.outcome()))) == {"--fingerprint"}
    assert command == "icc" or "not peer reviewed" in markdown(found)


def test_long_tables_are_shown_whole_without_an_amendment():
    found = Record.freeze(filled("ac1", r=2))
    found.run(table("unit,O1,O2 " + " ".join(f"u{i},A,{'AB'[i % 2]}" for i in range(150))))
    assert "Show the rest (--full)" in markdown(found)
    assert "--full" not in report.text(record.describe(found, full=True)[0])


def test_a_planned_study_counts_the_files_that_it_read():
    found = Record.freeze(filled("study", method="total-count"))
    names = ("day 1 primary", "day 1 reliability", "day 2 primary")
    found.run([table(f"behavior,time mand,{i} mand,9", f"{name}.csv") for i, name in enumerate(names, 1)])
    assert "**Source:** 3 files" in markdown(found)
