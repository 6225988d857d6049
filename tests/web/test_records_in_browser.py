import pytest
from playwright.sync_api import expect
from web.driving import downloaded, example, field, fill_plan, headline, press

from coincide.record import Record

RATINGS = example("ac1-ratings.csv")


def asks_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


@pytest.fixture
def frozen(page):
    page.goto("/worksheet/ac1")
    fill_plan(page)
    press(page, "Freeze the plan")
    expect(field(page, "Categories")).to_be_disabled()
    return page


def test_no_result_comes_before_a_whole_plan(page):
    page.goto("/worksheet/ac1")
    page.get_by_label("Planned analysis").check()
    field(page, "Construct").fill("Engagement")
    field(page, "Paste your table").fill(RATINGS)
    press(page, "Calculate")
    expect(page.locator("#plan-problem")).to_contain_text("Freeze the plan first")
    expect(page.locator("#result")).to_be_empty()
    press(page, "Freeze the plan")
    press(page, "“Training” is blank.")
    expect(field(page, "Training")).to_be_focused()
    expect(field(page, "Training")).to_have_attribute("aria-invalid", "true")
    page.reload()
    expect(field(page, "Construct")).to_have_value("Engagement")


def test_a_record_from_freeze_through_correction_to_verification(frozen, write):
    page = frozen
    field(page, "Paste your table").fill(RATINGS)
    press(page, "Calculate")
    expect(headline(page)).to_contain_text("0.5328")
    expect(page.locator("#result .status")).to_contain_text("Draft", ignore_case=True)
    saved = write(downloaded(page, "Download the record"), "review.json")

    page.get_by_role("link", name="Open a record").click()
    field(page, "Record file").set_input_files(saved)
    press(page, "Read, correct or sign it")
    page.get_by_text("Correct a rating", exact=True).click()
    entries = {"Unit to correct": "2", "Whose rating": "O4", "Correct rating": "A", "Corrected by": "Analyst 1"}
    for label, text in (entries | {"Reason for the correction": "Copied wrongly"}).items():
        field(page, label).fill(text)
    press(page, "Record the correction")
    expect(page.locator("#review .problem")).to_contain_text("Fill in “Source record”")
    page.reload()
    field(page, "Source record").fill("Paper sheet 2")
    press(page, "Record the correction")
    expect(page.locator("#review-news")).to_contain_text("The correction is in the trail")

    for gate in ("Verifier", "Statistical review", "Clinical measurement review"):
        page.get_by_text("Sign the record", exact=True).click()
        field(page, "Review to sign").select_option(label=gate)
        field(page, "Signed by").fill("Reviewer 1")
        press(page, "Add the signature")
        expect(page.locator("#review").get_by_role("row", name=gate).first).to_contain_text("Signed by Reviewer 1")
    expect(page.locator("#result .status")).not_to_contain_text("Draft", ignore_case=True)
    press(page, "Verify the record")
    expect(page.locator("#review-news")).to_contain_text("The record verifies")

    content = downloaded(page, "Download the record")
    record = Record.from_bytes(content)
    assert (record.state.corrections, record.state.open_gates) == (1, [])
    expect(headline(page)).to_contain_text(f"{record.outcome().estimate:.4f}")
    assert "Paper sheet 2" in downloaded(page, "Download the report").decode()

    page.get_by_role("link", name="Open a record").click()
    field(page, "Record file").set_input_files(
        write(content.replace(b"Paper sheet 2", b"Paper sheet 3"), "edited.json")
    )
    expect(page.locator("#verdict")).to_contain_text("does not verify")
    expect(page.get_by_role("button", name="Read, correct or sign it")).to_be_hidden()


def test_a_shortfall_of_units_opens_the_box_for_their_reasons(frozen):
    page = frozen
    field(page, "Paste your table").fill("\n".join(RATINGS.splitlines()[:-1]))
    press(page, "Calculate")
    expect(page.locator("#problem")).to_contain_text("“Never reached the data”")
    field(page, "Never reached the data").fill("8=The video was lost, with its copy")
    press(page, "Calculate")
    expect(page.locator("#result .status")).to_contain_text("Of 8 planned units, 1 was excluded")
    expect(page.locator("#result")).to_contain_text("The video was lost, with its copy")


def test_a_remedy_under_a_frozen_plan_is_an_amendment_and_new_data_need_a_reason(frozen):
    page = frozen
    field(page, "Paste your table").fill(RATINGS.replace("2\tA\tA\tA\tB", "2\tA\tA\t\tB"))
    press(page, "Calculate")
    page.locator("#problem [data-values*=incomplete]").first.click()
    field(page, "Reason for the amendment").fill("One observer was away")
    field(page, "Your name").fill("Analyst 1")
    press(page, "Save the amendment")
    expect(field(page, "Categories")).to_be_disabled()
    press(page, "Calculate")
    press(page, "Replace the data")
    assert asks_before_leaving(page)
    field(page, "Paste your table").fill(RATINGS)
    press(page, "Calculate")
    expect(page.locator("#problem")).to_contain_text("“Reason for replacing the data”")
    field(page, "Reason for replacing the data").fill("The sheet was found")
    press(page, "Calculate")
    expect(headline(page)).to_contain_text("0.5328")
    record = Record.from_bytes(downloaded(page, "Download the record"))
    assert [link["kind"] for link in record.links] == ["freeze", "amendment", "run", "run"]
    assert list(record.plan.changes_from(record.trail[0][1].plan)) == [("analysis", "incomplete", None, True)]
    assert not asks_before_leaving(page)


def test_once_codes_are_asked_for_no_download_holds_the_plans_text(frozen):
    page = frozen
    field(page, "Paste your table").fill(RATINGS)
    press(page, "Calculate")
    assert b"Text for design" in downloaded(page, "Download the report")
    page.route("**/do/open", lambda route: None, times=1)  # an answer that is still awaited
    page.get_by_text("Display", exact=True).click()
    field(page, "Codes for names").check()
    expect(page.locator("#result")).to_be_empty()
    field(page, "Everything").check()
    assert b"Text for design" not in downloaded(page, "Download the report")
