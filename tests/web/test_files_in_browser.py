"""A folder of coders' files with several variables, from the first look to a record."""

import pytest
from playwright.sync_api import expect
from web.driving import downloaded, field, press

import coincide
from coincide.record import Record
from coincide.report.document import shown

CODES = {"Ann": ("yynnyynn", "12312312"), "Bob": ("ynnnyyyn", "12322311")}


@pytest.fixture
def folder(tmp_path):
    for who, (praise, grade) in CODES.items():
        rows = "".join(f"c{i},{praise[i]},{grade[i]}\n" for i in range(8))
        (tmp_path / f"{who}.csv").write_text("clip,praise,grade\n" + rows)
    (tmp_path / "session.mp4").write_bytes(bytes(100))
    coincide.alpha(tmp_path, report=tmp_path / "report.xlsx")
    return tmp_path


def test_each_variable_has_its_level_and_its_result(page, folder, axe):
    page.goto("/worksheet/alpha")
    page.locator("#folder").set_input_files(folder)
    expect(page.locator("#reading")).to_contain_text("Ann Bob")
    field(page, "Level of measurement for grade").select_option(label="Ordinal")
    press(page, "Calculate")
    for result in coincide.alpha(folder, level="grade=ordinal"):
        expect(page.locator("#result tr", has_text=result.variable).first).to_contain_text(shown(result.estimate, 4))
    assert not axe.run(page, context="#data-step").violations_count


def test_a_plan_defines_each_variables_categories(page, folder):
    page.goto("/worksheet/ac1")
    page.get_by_label("Planned analysis").check()
    page.locator("#folder").set_input_files(folder)
    press(page, "Change or reorder the categories")
    expect(field(page, "Definition of 3 in grade")).to_be_visible()
    for box in page.locator("textarea[name^='design.'], textarea[name^='definitions.']").all():
        box.fill("Stated")
    field(page, "Ratings per unit").fill("2")
    field(page, "Number of units").fill("8")
    for box in page.locator("[name^='confirm.']").all():
        box.check()
    press(page, "Freeze the plan")
    expect(page.locator("#frozen")).to_be_focused()
    press(page, "Calculate")
    expect(page.locator("#result")).to_contain_text("How the source was read")
    expect(field(page, "Definition of 3 in grade")).to_have_value("Stated")
    found = Record.from_bytes(downloaded(page, "Download the record"))
    assert [each.estimate for each in found.outcome()] == [each.estimate for each in coincide.ac1(folder)]
    assert [file.name for file in found.state.files] == ["Ann.csv", "Bob.csv"]


def test_each_behavior_has_its_method_and_scoring(page, write, axe):
    episodes = {"Ann": [(2, 9), (21, 38), (44, 58)], "Bob": [(3, 14), (20, 31), (50, 60)]}
    rows = [
        f'{who},"{behavior}",{start},{stop}\n'
        for behavior in ("hits, kicks", "tantrum", "on task")
        for who, own in episodes.items()
        for start, stop in own
    ]
    log = write("observer,behavior,time,stop\n" + "".join(rows), "log.csv")
    page.goto("/worksheet/ioa")
    field(page, "Method").select_option("interval-by-interval")
    field(page, "Interval width").fill("10")
    field(page, "Length of the observation").fill("60")
    page.locator("#files").set_input_files(log)
    field(page, "Method for hits, kicks").select_option(label="Total duration")
    expect(field(page, "Compare only the starts")).to_be_hidden()
    field(page, "Method for tantrum").select_option(label="Time-window")
    field(page, "Window").fill("2")
    field(page, "Scoring of intervals for on task").select_option(label="Momentary")
    expect(page.locator("#option-method-help")).to_contain_text("tantrum: Time-window")
    page.reload()
    press(page, "Calculate")
    methods = {"*": "interval-by-interval", "hits, kicks": "total-duration", "tantrum": "time-window"}
    results = coincide.ioa(log, method=methods, scoring={"on task": "momentary"}, bin=10, duration=60, window=2)
    assert len({each.estimate for each in results}) == 3
    for each in results:
        expect(page.locator("#result tr", has_text=each.group).first).to_contain_text(shown(each.estimate, 1))
    assert not axe.run(page, context="#data-step").violations_count
