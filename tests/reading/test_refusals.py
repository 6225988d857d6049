"""What could be read in two ways is refused with its cause, and the option that it names settles it."""

import io
import zipfile

import numpy as np
import pytest

import coincide
from coincide import Refusal
from coincide.sources import workbooks

SAME_TOTALS = "Unit,A,B\n1,4,0\n2,3,1\n3,0,4\n4,2,2\n5,4,0\n"
DOUBTS = [
    ("a,a\nb,b\na,b\n", "header", {"no_header": True}),
    ("1,a,a\n2,b,b\n3,a,b\n", "header", {"no_header": True}),
    ("A,B\nA,A\nB,B\nA,B\n", "header", {"header_rows": [1]}),
    ("Clip,Ann,Bo\n1,2,2\n2,1,1\n3,2,1\n", "identifier", {"id": "Clip"}),
    ("Cy,Ann,Bo\n1,1,2\n2,2,1\n3,3,3\n", "identifier", {"no_id": True}),
    ("Rater,a,b,c\nAnn,1,2,2\nBo,1,2,1\n", "layout", {"layout": "observers"}),
    (",x,y,z\nAnn,1,2,2\nBo,1,2,1\n", "layout", {"layout": "observers"}),
    ("id,Phase,A,B\n1,1,1,1\n2,2,2,1\n", "columns", {"ignore": ["Phase"]}),
    ("Ann,Bo,Count\n1,1,9\n1,2,3\n2,2,5\n", "columns", {"ignore": ["Count"]}),
    ("Rater 1,Rater 2,n\n1,1,9\n1,2,3\n2,2,5\n", "columns", {"ignore": ["n"]}),
    ("id,A,B,\n1,1,1,2\n2,2,1,3\n", "columns", {"ignore": ["Column 4"]}),
    ("id,A,a\n1,1,1\n2,2,2\n", "twins", {"accept": ["twins"]}),
    (SAME_TOTALS, "layout", {"layout": "counts"}),
    (SAME_TOTALS, "layout", {"layout": "units"}),
    (",yes,no\nyes,5,1\nno,2,7\n", "layout", {"layout": "table"}),
    (",1,2\n1,5,1\n2,2,7\n", "layout", {"layout": "table"}),
    ("id,A,B\n1,a,NA\n2,b,b\n3,a,a\n", "no value", {"missing": ["NA"]}),
    ("id,A,B\n1,a,-\n2,b,b\n3,a,a\n", "no value", {"categories": ["a", "b", "-"]}),
    ("id,A,B\n1,1,1\n2,2,2\n3,1,2\n3,2,2\n4,1,1\n", "duplicate", {"skip_rows": [5]}),
    ("id,A,B\n1,1,1\n2,2,2\n3,1,1\n4,2,1\n,3,3\n", "nameless", {"skip_rows": [6]}),
]


@pytest.mark.parametrize(("text", "kind", "remedy"), DOUBTS)
def test_a_doubt_and_its_remedy(write, text, kind, remedy):
    with pytest.raises(Refusal) as refusal:
        coincide.alpha(write(text))
    assert (refusal.value.kind, remedy in map(dict, refusal.value.remedies)) == (kind, True)
    assert -1 <= coincide.alpha(write(text), **remedy).estimate <= 1


@pytest.mark.parametrize(
    "text",
    [
        "id,When,A,B\n1,3/1/26,x,x\n2,3/2/26,y,x\n",
        "id,A,B,Misc\n1,x,x,late\n2,y,x,\n",
        "unit,observer,value\n1,A,x\n1,B,x\n2,A,y\n2,B,x\n",
    ],
)
def test_where_one_reading_fits_it_is_used(write, text):
    assert list(coincide.alpha(write(text)).data.observers) == ["A", "B"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("id,A,B\n", {}, "only a header"),
        ("id,A,B\n1,1,1\n2,2\n", {}, "row 3 .* has 2"),
        ("id,A,B\n1,1,1\n2,2,2,2\n", {}, "row 3 .* has 4"),
        ('id,A,B\n1,"1,1\n2,2,2\n', {}, "quotation mark"),
        ("id,A,B,Total\n1,1,1,2\n2,2,2,5\n", {}, r"(?s)does not add up.*row 3"),
        ("id,A,B\n1,1,1\n2,2,2\nMean,1.5,1.7\n", {}, "row 4.*does not add up"),
        ("id,A,B\n1,a,b\n2,c,d\n3,a,a\n", {"categories": "a,b"}, r"(?s)'c'.*'d'"),
        ("id,A,B\n1,1,#N/A\n2,2,2\n", {}, "spreadsheet error"),
        ("id,A,B\n1,1,inf\n2,2,2\n", {}, "infinite"),
        ('id,A,B\n1,"1,234",7\n2,2,2\n', {"level": "interval"}, "thousands"),
        ("id;A;B\n1;1.234;987\n2;2;2\n", {"level": "interval"}, "thousands"),
        ("id,A,B\n1,55%,0.6\n2,70%,80%\n", {"level": "interval"}, "percent sign"),
        ("id,A,B\n1,1,1\n", {"observers": "A,C"}, "No column is called 'C'"),
        ("id,A,B\n1,1,1\n", {"sheet": "One"}, "not a workbook"),
        ("unit,observer,value\n1,a,1\n1,a,1\n", {"layout": "long"}, "more than once"),
        ("unit,observer,value\n1,a,1\n1,b,1\n,b,1\n", {"layout": "long"}, "row 4.*empty"),
        ("a,b,c\n1,a,1\n", {"layout": "long"}, "unit="),
        ("id,a,b\n1,2,0\n2,1.5,.5\n", {"layout": "counts"}, "whole number"),
        ("id,a,b,Phase\n1,2,0,1\n2,1,1,1\n", {"layout": "counts"}, "'Phase'"),
        (",a,b\nx,1,2\ny,3,4\n", {"layout": "table"}, "no diagonal"),
        (",a,b\na,1,2\nA,3,4\n", {"layout": "table"}, "label of its own"),
        ("Rater,u1,u2,Phase\nAnn,1,2,1\nBo,1,2,2\n", {"layout": "observers"}, "'Phase'"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81", {}, "not a file of text"),
        (b"PK\x03\x04 broken", {}, "workbook cannot be read"),
        (b"PAR1 broken", {}, "Parquet"),
    ],
)
def test_bad_input(write, text, options, message):
    with pytest.raises(Refusal, match=message):
        coincide.alpha(write(text), **options)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, 2, 3], "1 dimension"),
        ({"A": [1, 2], "B": [3]}, "differ in length"),
        ([], "empty"),
        (np.full((3, 2), np.nan), "no ratings"),
        (7, "cannot be read from 'int'"),
        ("no such file.csv", "Cannot open"),
    ],
)
def test_what_is_not_a_table(data, message):
    with pytest.raises(Refusal, match=message):
        coincide.alpha(data)


def test_a_refusal_carries_the_places_of_its_cells(write):
    with pytest.raises(Refusal) as refusal:
        coincide.alpha(
            write("Title\nRater,u1,u2,u3\nAnn,1,x,3\nBo,y,2,3\nCy,1,2,3\n"), layout="observers", level="interval"
        )
    assert {(place.row, place.column) for place in refusal.value.places} == {(3, 3), (4, 2)}


def test_a_workbook_that_unpacks_hugely_is_refused_before_it_is_read(write, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED", 1 << 20)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * (2 << 20))
    with pytest.raises(Refusal, match="unpacks"):
        coincide.alpha(write(content.getvalue(), "a.xlsx"))
