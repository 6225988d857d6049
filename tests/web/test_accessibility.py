import pytest
from playwright.sync_api import expect
from web.driving import downloaded, example, field, fill_plan, headline, press

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@pytest.fixture
def check(page, axe):
    """At tablet width: no violation, and nothing that makes the page scroll sideways."""
    page.set_viewport_size({"width": 768, "height": 1024})

    def run():
        found = axe.run(page, options={"runOnly": WCAG_22_AA, "resultTypes": ["violations"]})
        assert found.violations_count == 0, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return run


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_the_start_page_and_its_neighbors(page, check):
    page.goto("/")
    for answer in ("Timed events", "One session"):
        page.get_by_label(answer).check()
    expect(page.locator("#suggestion")).to_contain_text("IOA for one session")
    check()
    press(page, "Clear everything")
    check()
    page.goto("/nowhere")
    check()


@pytest.mark.parametrize("command", ["icc", "alpha", "ioa", "study", "sample-size"])
def test_each_kind_of_worksheet_with_its_result(page, check, command):
    page.goto(f"/worksheet/{command}/example")
    expect(page.locator("#result article")).to_be_visible()
    expect(page.locator("#result [data-chart]")).to_have_count(0)
    unfold(page)
    check()


def test_refusals_plans_and_records(page, check, write):
    page.goto("/worksheet/ac1")
    page.get_by_label("Planned analysis").check()
    field(page, "Categories").fill("A, B")
    field(page, "Paste your table").fill(example("ac1-ratings.csv"))
    press(page, "Freeze the plan")
    expect(page.locator(".problem")).to_have_count(2)
    check()
    fill_plan(page)
    press(page, "Freeze the plan")
    expect(field(page, "Categories")).to_be_disabled()
    press(page, "Calculate")
    expect(headline(page)).to_be_visible()
    saved = write(downloaded(page, "Download the record"), "review.json")
    unfold(page)
    check()
    page.goto("/record")
    field(page, "Record file").set_input_files(saved)
    expect(page.locator("#verdict")).to_contain_text("verifies")
    check()


def test_a_result_by_keyboard_alone(page):
    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("each => each === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    page.goto("/")
    tab_to(page.get_by_role("link", name="Pair agreement", exact=True))
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(field(page, "Paste your table"))
    page.keyboard.type("Unit,O1,O2\n1,A,A\n2,A,B\n3,B,B\n4,B,B")
    expect(page.locator("#reading")).to_contain_text("O1 O2")
    tab_to(page.get_by_role("link", name="Skip the table"))
    page.keyboard.press("Enter")
    tab_to(page.get_by_role("button", name="Calculate"))
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("0.7500")
    expect(page.get_by_role("group", name="The report", exact=True)).to_be_focused()
