import io
from importlib.resources import files

import openpyxl
import pytest

import coincide
from coincide import report
from coincide.report.document import Table

EXAMPLES = files("coincide") / "examples"


@pytest.fixture(scope="session")
def worked():
    """The three worked examples, with their comparisons and what-ifs."""
    return {
        "ac1": coincide.ac1(EXAMPLES / "ac1-ratings.csv", compare="fleiss", what_if_totals=[27, 4, 1]),
        "alpha": coincide.alpha(EXAMPLES / "alpha.csv", compare="complete-cases"),
        "icc": coincide.icc(EXAMPLES / "icc.csv", agreement="absolute", measure="single", what_if_shift={"Rater 2": 8}),
    }


@pytest.fixture
def table():
    """Find the one table of a document whose caption, or else whose section's title, begins with some words."""

    def find(document, words):
        (found,) = [
            block
            for section in document.sections
            for block in section.blocks
            if isinstance(block, Table) and (block.caption or section.title).startswith(words)
        ]
        return found

    return find


@pytest.fixture
def formats():
    """An outcome's text in every format. A workbook gives all its cells."""

    def every(outcome):
        document = report.describe(outcome, report=True)
        book = openpyxl.load_workbook(io.BytesIO(report.render(document, "xlsx", outcome)))
        cells = [str(cell) for sheet in book for row in sheet.values for cell in row if cell is not None]
        return {
            "terminal": report.text(document),
            "html": report.render(document, "html").decode(),
            "md": report.render(document, "md").decode(),
            "xlsx": "\n".join([book.properties.title, *cells]),
        }

    return every
