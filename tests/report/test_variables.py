"""The report of several variables."""

import pytest

import coincide
from coincide import report

ROWS = """unit,observer,tone,pain
1,A,calm,1
1,B,calm,2
2,A,tense,3
2,B,calm,3
3,A,tense,4
3,B,tense,4
4,A,calm,1
4,B,calm,1
"""


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "coded.csv"
    path.write_text(ROWS)
    return path


def test_one_table_comes_first_with_each_coefficient_and_scale(source):
    results = coincide.alpha(source, layout="long", value=["tone", "pain"], level={"pain": "interval"})
    first = report.describe(results).sections[0].blocks[0]
    assert first.header[:3] == ["Variable", "Coefficient", "Categories"]
    assert [row[:3] for row in first.rows] == [
        ["tone", "Krippendorff's alpha (nominal)", "calm, tense"],
        ["pain", "Krippendorff's alpha (interval)", "1, 2, 3, 4"],
    ]
    assert [row[first.header.index("Value")] for row in first.rows] == pytest.approx([8 / 15, 88 / 95])


def test_variables_are_never_called_groups(source, formats):
    results = coincide.ac1(source, layout="long", value=["tone", "pain"])
    texts = formats(results)
    assert "Gwet's AC1 for each variable" in texts["terminal"]
    assert [name for name in ("terminal", "md", "xlsx") if "group" in texts[name].lower()] == []
    assert "8 units" not in results.paragraph()
