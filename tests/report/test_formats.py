"""Each format, and text that must stay text or stay out."""

import contextlib
import os
import re
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET
from dataclasses import replace
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import polars as pl
import pytest
from markdown_it import MarkdownIt

import coincide
from coincide import report
from coincide.report.document import Chart, Document, Section, Table

LABELS = ["<b>x</b>", "=1+1", "[red]a[/red]", "a|b", "{{7*7}}", "*x* `y`", "\x1b[2J", "constructor"]
OBSERVERS = ["<script>", 'it\'s "q" \\', ":smile:"]
SHOWN = [label.replace("\x1b", "\\x1b") for label in LABELS]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture(scope="module")
def awkward():
    columns = {name: np.roll(LABELS, place // 2) for place, name in enumerate(OBSERVERS)}
    return coincide.ac1(pl.DataFrame({"unit": LABELS, **columns}), id="unit", observers=OBSERVERS, categories=LABELS)


def charts(outcome):
    sections = report.describe(outcome, report=True).sections
    return {block.name: block for section in sections for block in section.blocks if isinstance(block, Chart)}


def test_labels_stay_text_in_every_format(awkward, formats):
    found = formats(awkward)
    markdown = MarkdownIt("commonmark").enable("table").render(found["md"])
    for page in (Page(found["html"]), Page(markdown)):
        assert {*SHOWN, *OBSERVERS} <= set(page.texts)
        assert not page.tags & {"b", "script", "a", "img"}
    for label in SHOWN + OBSERVERS:
        assert label in found["terminal"]
        assert label in found["xlsx"]
    assert not any("\x1b" in text for text in found.values())


def test_labels_stay_text_in_charts(awkward):
    drawn = ET.fromstring(report.chart_svg(charts(awkward)["ratings"]))
    assert {*SHOWN, *OBSERVERS} <= {re.sub("^[a-h]: ", "", text) for text in drawn.itertext()}
    two = coincide.ccc(pl.DataFrame({OBSERVERS[0]: [1, 2, 4], OBSERVERS[1]: [1, 3, 5]}), observers=OBSERVERS[:2])
    assert set(OBSERVERS[:2]) <= set(ET.fromstring(report.chart_svg(charts(two)["ratings"])).itertext())


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (coincide.ac1, {"compare": "fleiss", "cluster": "client"}),
        (coincide.alpha, {"compare": "complete-cases"}),
        (coincide.alpha, {"by": "client"}),
        (coincide.icc, {"agreement": "absolute", "measure": "single", "what_if_shift": {"Secret Ana": 2}}),
        (coincide.ccc, {}),
    ],
)
def test_codes_leave_no_name_anywhere(command, options, write, formats):
    rows = [f"Secret {i},Secret home {i % 2},{i % 3},{(i + (i > 8)) % 3},{i % 2}" for i in range(12)]
    header = "Secret study of a client\n\nSecret id,client,Secret Ana,Secret Ben,Secret Cy\n"
    path = write(header + "\n".join(rows), "secret.csv")
    result = command(path, id="Secret id", observers=["Secret Ana", "Secret Ben"], pseudonymize=True, **options)
    for text in formats(result).values():
        assert "secret" not in text.lower()
        assert "O1" in text


@pytest.mark.parametrize("name", ["ac1", "alpha", "icc"])
def test_the_html_file_stands_alone(worked, name):
    markup = report.render(report.describe(worked[name], report=True), ".html").decode()
    page = Page(markup)
    assert "svg" in page.tags
    assert not page.tags & {"script", "link", "img", "iframe", "image"}
    assert not page.attributes & {"src", "href", "xlink:href"}
    assert not re.search(r"url\(|@import", markup)


def test_drawing_a_chart_fetches_nothing():
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        spec = {"data": {"url": f"http://127.0.0.1:{server.server_port}/data.json"}, "mark": "point"}
        with contextlib.suppress(ValueError):
            report.chart_svg(Chart("remote", "", "", lambda: spec))
        server.shutdown()
    assert not asked


def test_a_fragment_suits_a_strict_policy_and_takes_the_callers_charts(worked):
    document = report.describe(worked["alpha"], report=True)
    markup = report.fragment(document, lambda chart: f'<img alt="" src="/{chart.name}.svg">', level=3)
    page = Page(markup)
    assert not {"style", "script", "svg", "h1", "h2"} & (page.tags | page.attributes)
    assert '<img alt="" src="/coincidence.svg">' in markup
    assert "figure" not in Page(report.fragment(document)).tags


def test_a_notebook_is_styled_only_within_the_document(worked):
    styles = re.fullmatch(r"<style>(.*)</style>.*</article>", worked["icc"]._repr_html_(), re.S)[1]
    rules = re.findall(r"([^{}]+)\{", re.sub(r"/\*.*?\*/|(?<=;)[^{}]*(?=@)", "", styles))
    selectors = [each.strip() for rule in rules if "@" not in rule for each in rule.split(",")]
    assert selectors
    assert all(each.startswith(".coincide") for each in selectors)


def test_a_status_cannot_break_out_of_the_print_styles(worked):
    document = replace(report.describe(worked["ac1"]), status='Draft"; } </style><b>')
    assert "b" not in Page(report.render(document, "html").decode()).tags


def test_plot_gives_the_reports_charts(worked):
    assert list(charts(worked["alpha"])) == ["estimate", "ratings", "missingness", "coincidence", "profiles"]
    assert len(worked["icc"].plot().vconcat) == len(charts(worked["icc"]))
    assert str(worked["ac1"].estimate) in worked["ac1"].plot("estimate").to_json()
    with pytest.raises(coincide.Refusal, match="'estimate', 'ratings'"):
        worked["ac1"].plot("pie")


def test_two_observers_get_their_confusion_matrix():
    result = coincide.cohen([["a", "a"], ["a", "b"], ["a", "b"], ["b", "b"]] * 3)
    cells = charts(result)["confusion"].spec()["data"]["values"]
    assert {cell["row"] + cell["column"]: cell["amount"] for cell in cells} == {
        "aa": "3",
        "ab": "6",
        "ba": "0",
        "bb": "3",
    }


@pytest.mark.parametrize("width", [40, 60, 80])
def test_a_wide_table_is_split_and_loses_no_digit(width):
    values = [1000 + place / 16 for place in range(15)]
    table = Table("Wide", ["Unit", *(f"Observer {place}" for place in range(15))], [["first", *values]])
    text = report.text(Document("Title", [Section("Section", [table])]), width)
    assert max(map(len, text.splitlines())) <= width
    assert re.findall(r"1,000\.\d+", text) == [f"{value:,.4f}" for value in values]


def test_piped_output_is_plain_light_and_safe_in_any_encoding(write):
    path = write("Unit,Rater 1,Rater 2\n1,是,是\n2,否,是\n3,否,否\n")
    environment = {"PYTHONIOENCODING": "ascii", "PATH": os.environ["PATH"]}
    command = [sys.executable, "-X", "importtime", "-m", "coincide", "ac1", str(path)]
    done = subprocess.run(command, capture_output=True, encoding="ascii", env=environment, check=True)
    assert "\\u662f" in done.stdout
    assert "(observed - chance) / (1 - chance)" in done.stdout
    assert "\x1b" not in done.stdout
    assert not re.search(r"\| +(jinja2|altair|vl_convert|xlsxwriter)\b", done.stderr)
