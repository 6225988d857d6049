import io
import zipfile

import pytest
import xlsxwriter
from playwright.sync_api import expect
from web.driving import cell, downloaded, example, field, headline, paste, press

import coincide
from coincide.data.dataset import Upload
from coincide.messages import Refusal, Remedy
from coincide.web.replies import refused
from coincide.web.submission import Submission

RATINGS = example("ac1-ratings.csv")


def figure(command, text, **options):
    return f"{getattr(coincide, command)(Upload('table', text.encode()), **options).estimate:.4f}"


@pytest.mark.parametrize(
    ("title", "name", "choices", "expected"),
    [
        ("Gwet's AC1", "ac1-ratings.csv", {}, "0.5328"),
        ("Intraclass correlation", "icc.csv", {"Agreement": "absolute", "Score used in practice": "single"}, "0.9954"),
        ("Krippendorff's alpha", "alpha.csv", {}, "0.5823"),
    ],
)
def test_from_a_paste_to_a_downloaded_report(page, title, name, choices, expected):
    page.goto("/")
    page.get_by_role("link", name=title, exact=True).click()
    for label, value in choices.items():
        field(page, label).select_option(value)
    paste(page, field(page, "Paste your table"), example(name))
    press(page, "Calculate")
    expect(headline(page)).to_contain_text(expected)
    expect(page.locator("#result")).to_contain_text("Quick look")
    expect(page.locator("#result img").first).to_have_js_property("complete", True)
    assert page.locator("#result img").first.evaluate("image => image.naturalWidth") > 100
    report = downloaded(page, "Download the report").decode()
    assert expected in report
    assert "<svg" in report
    assert "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(downloaded(page, "Download the workbook"))).namelist()


def test_the_guide_leads_to_a_worksheet_with_its_options_chosen(page):
    page.goto("/")
    for answer in ("Ordered ratings", "They took turns", "Some gaps"):
        page.get_by_label(answer).check()
    page.get_by_role("link", name="Open this worksheet").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Krippendorff's alpha")
    expect(field(page, "Level of measurement")).to_have_value("ordinal")
    page.go_back()
    expect(page.get_by_label("They took turns")).to_be_checked()


def test_a_bad_cell_is_marked_and_can_be_put_right_in_the_table(page):
    text = "Unit\tO1\tO2\n" + "".join(f"{i}\t{'AB'[i % 2]}\t{'AB'[i % 3 == 0]}\n" for i in range(1, 151))
    page.goto("/worksheet/ac1")
    field(page, "Categories").fill("A, B")
    field(page, "Paste your table").fill(text.replace("\n130\tA\tA", "\n130\tA\tAA"))
    press(page, "Calculate")
    expect(cell(page, 131, "C")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#grid [aria-invalid]")).to_have_count(1)
    expect(page.locator("#problem")).not_to_contain_text("--")
    page.get_by_role("button", name="row 131").click()
    expect(cell(page, 131, "C")).to_be_focused()
    cell(page, 131, "C").fill("A")
    press(page, "Calculate")
    expect(headline(page)).to_contain_text(figure("ac1", text))
    expect(page.locator("#grid [aria-invalid]")).to_have_count(0)


def test_a_refusal_offers_its_remedy_and_shows_the_option_that_it_set(page):
    text = RATINGS.replace("2\tA\tA\tA\tB", "2\tA\tA\tskipped\tB")
    page.goto("/worksheet/ac1")
    field(page, "Categories").fill("A, B, C")
    field(page, "Paste your table").fill(text)
    press(page, "Calculate")
    expect(page.locator("#problem")).to_be_focused()
    page.locator("#problem [data-values*=missing]").click()
    page.locator("#problem [data-values*=incomplete]").first.click()
    expect(headline(page)).to_contain_text(figure("ac1", text, missing="skipped", incomplete=True))
    expect(field(page, "Missing marks")).to_have_value("skipped")
    expect(field(page, "Missing marks")).to_be_visible()


def test_the_remedies_of_a_refusal_and_of_a_note_are_buttons(page):
    text = example("icc.csv").replace("\t11\t", "\t\t", 1)
    page.goto("/worksheet/icc")
    field(page, "Paste your table").fill(text)
    press(page, "Calculate")
    page.locator("#problem [data-values*=absolute][data-values*=single]").click()
    page.locator("#problem [data-values*=incomplete]").click()
    expect(headline(page)).to_contain_text(figure("icc", text, agreement="absolute", measure="single", incomplete=True))
    field(page, "Paste your table").fill(example("icc.csv"))
    field(page, "Scores may be missing").uncheck()
    press(page, "Calculate")
    page.locator("#result [data-values*=random]").click()
    expect(field(page, "Raters").first).to_have_value("random")
    expect(headline(page)).to_contain_text("0.9954")
    expect(page.locator("#result [data-values*=random]")).to_have_count(0)


def test_a_remedy_that_needs_another_worksheet_takes_the_data_there(page):
    refusal = Refusal("These are grades.", remedies=[Remedy("Use alpha.", {"level": "interval"}, "alpha")])
    reply = refused(refusal, Submission("icc"))
    page.goto("/worksheet/icc")
    page.route("**/do/result", lambda route: route.fulfill(body=reply.content, content_type=reply.media_type), times=1)
    field(page, "Paste your table").fill(example("icc.csv"))
    press(page, "Calculate")
    press(page, "Use alpha.")
    expect(headline(page)).to_contain_text(figure("alpha", example("icc.csv"), level="interval"))


def test_the_table_grows_as_it_is_typed_in_and_pasted_into(page):
    page.goto("/worksheet/percent")
    cell(page, 2, "A").focus()
    for text in ("1", "yes", "yes"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    paste(page, cell(page, 3, "A"), "".join(f"{i}\tno\t{'no' if i > 3 else 'yes'}\r\n" for i in range(2, 9)))
    expect(cell(page, 10, "A")).to_have_value("")
    page.keyboard.press("ArrowDown")
    expect(cell(page, 4, "A")).to_be_focused()
    press(page, "Calculate")
    expect(headline(page)).to_contain_text("0.7500")
    cell(page, 1, "D").fill("Observer 3")
    expect(cell(page, 1, "E")).to_be_visible()
    expect(page.locator("#result")).to_be_empty()


def test_a_workbook_shows_what_was_read_and_its_observers_can_be_chosen(page, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "two sheets.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Scored in March")
        sheet = book.add_worksheet("Ratings")
        for row, line in enumerate(RATINGS.splitlines()):
            sheet.write_row(row, 0, line.split("\t"))
    page.goto("/worksheet/cohen")
    field(page, "Or choose files").set_input_files(tmp_path / "two sheets.xlsx")
    expect(page.locator("#reading")).to_contain_text("O1 O2 O3 O4")
    expect(cell(page, 1, "B")).to_have_value("O1")
    page.get_by_text("Change how the table is read").click()
    press(page, "O1")
    press(page, "O4")
    press(page, "Calculate")
    expect(headline(page)).to_contain_text(figure("cohen", RATINGS, observers="O1,O4"))


def test_nothing_is_lost_on_reload_or_back_until_it_is_cleared(page):
    page.goto("/worksheet/ac1")
    field(page, "Categories").fill("A, B, C, D")
    field(page, "Paste your table").fill(RATINGS)
    press(page, "Calculate")
    expected = figure("ac1", RATINGS, categories="A,B,C,D")
    expect(headline(page)).to_contain_text(expected)
    page.reload()
    expect(headline(page)).to_contain_text(expected)
    page.get_by_role("link", name="See the example").click()
    expect(headline(page)).to_contain_text("0.5328")
    page.go_back()
    expect(field(page, "Categories")).to_have_value("A, B, C, D")
    assert page.evaluate("localStorage.length") == 0
    assert page.context.cookies() == []
    press(page, "Clear everything")
    with page.expect_navigation():
        press(page, "Clear it all")
    page.go_back()
    expect(field(page, "Paste your table")).to_have_value("")


def test_a_stopped_server_is_explained_and_loses_nothing(page):
    page.goto("/worksheet/ac1")
    page.route("**/do/*", lambda route: route.abort())
    field(page, "Paste your table").fill(RATINGS)
    press(page, "Calculate")
    expect(page.locator("#problem")).to_contain_text("no longer running")
    page.unroute("**/do/*")
    press(page, "Calculate")
    expect(headline(page)).to_contain_text("0.5328")
    expect(cell(page, 2, "B")).to_have_value("A")


def test_the_numbers_are_shown_while_the_charts_are_still_awaited(page):
    page.route("**/do/charts", lambda route: None)
    page.goto("/worksheet/ac1/example")
    expect(headline(page)).to_contain_text("0.5328")
    expect(page.locator("#result [data-chart]").first).to_be_visible()


def test_a_study_from_several_uploaded_files(page, write):
    def session(number, observer, values):
        rows = "".join(f"C1,hits,baseline,{number},{observer},{i},{value}\n" for i, value in enumerate(values, 1))
        return write("client,behavior,phase,observation,observer,interval,value\n" + rows, f"{number}-{observer}.csv")

    page.goto("/worksheet/study")
    field(page, "Method").select_option(label="Exact count-per-interval")
    field(page, "Or choose files").set_input_files([session(1, "T1", "1201"), session(1, "S1", "1200")])
    expect(page.locator("#reading")).to_contain_text("2 files")
    field(page, "Or choose files").set_input_files([session(2, "T1", "0031"), session(2, "S1", "0122")])
    expect(page.locator("#reading")).to_contain_text("4 files")
    field(page, "Or choose files").set_input_files(session(2, "S1", "0122"))
    expect(page.locator("#chosen")).to_contain_text("replaced an earlier one")
    press(page, "Calculate")
    row = page.locator("#result").get_by_role("row").filter(has_text="baseline", has_not_text=".csv").first
    for percentage in ("50.0", "25.0", "75.0"):  # the mean of 3 in 4 and 1 in 4, and their range
        expect(row).to_contain_text(percentage)


def test_a_dropped_file_is_read(page):
    page.goto("/worksheet/ac1")
    carry = "text => { const drop = new DataTransfer(); drop.items.add(new File([text], 'march.txt')); return drop; }"
    page.dispatch_event(".drop", "drop", {"dataTransfer": page.evaluate_handle(carry, RATINGS)})
    expect(page.locator("#chosen")).to_contain_text("march.txt")
    expect(cell(page, 1, "E")).to_have_value("O4")


def test_markup_in_names_stays_text(page, write):
    name = "<img src=x onerror=alert(1)>"
    page.goto("/worksheet/ac1")
    field(page, "Or choose files").set_input_files(write(RATINGS.replace("O1", name).replace("C", "<i>C"), "<b>.csv"))
    press(page, "Calculate")
    expect(page.locator("#result")).to_contain_text(name)
    expect(page.locator("#reading")).to_contain_text(name)
    expect(page.locator("#chosen")).to_contain_text("<b>.csv")
    expect(page.locator("main i, main img[src=x], #chosen b")).to_have_count(0)
