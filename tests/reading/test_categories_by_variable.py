"""Variables that have categories of their own."""

import pytest

import coincide
from coincide.options import kinds
from coincide.sources.files import Upload

DATA = Upload(
    "codes.csv",
    b"clip,A_praise,B_praise,A_grade,B_grade\n1,yes,yes,low,mid\n2,no,no,high,high\n3,yes,no,mid,mid\n4,no,no,low,low\n",
)


@pytest.mark.parametrize(
    "categories",
    [
        {"grade": ["low", "mid", "high"], "praise": ["yes", "no", "unsure"]},
        kinds.Repeated(["grade=low,mid,high", "yes,no,unsure"]),
        "grade=low, mid, high\npraise=yes, no, unsure",
    ],
)
def test_each_variable_has_its_own(categories):
    praise, grade = coincide.ac1(DATA, columns="{observer}_{variable}", categories=categories, weights="grade=linear")
    alone = {"observers": ["A_grade", "B_grade"], "categories": "low,mid,high", "weights": "linear"}
    assert grade.estimate == coincide.ac1(DATA, **alone).estimate
    assert (
        praise.estimate == coincide.ac1(DATA, observers=["A_praise", "B_praise"], categories="yes,no,unsure").estimate
    )


@pytest.mark.parametrize("text", ["<=5,>5", "1=yes,2=no", "a,b=c", "n>=5,fewer"])
def test_a_label_may_hold_an_equals_sign(text):
    assert kinds.CATEGORIES.read(text) == tuple(text.split(","))


@pytest.mark.parametrize("value", [("x=1", "other"), {"a, b": ("x=1", "y, z"), "": ("p", "q")}])
def test_what_is_written_is_read_back(value):
    assert kinds.CATEGORIES.read(kinds.Repeated(kinds.CATEGORIES.write(value))) == value
