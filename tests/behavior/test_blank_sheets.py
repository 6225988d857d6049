"""`coincide sheet`."""

import openpyxl
import pytest
from click.testing import CliRunner

import coincide
from coincide.cli import coincide as command_line


def write(path, *arguments):
    CliRunner().invoke(command_line, ["sheet", *arguments, "-o", str(path)], catch_exceptions=False)
    return openpyxl.load_workbook(path)


def test_the_intervals_are_named_by_their_times_and_the_last_may_be_short(tmp_path):
    sheet = write(tmp_path / "a.xlsx", "interval", "--bin", "30", "--duration", "1:10", "--client", "=1+1").active
    assert [cell.value for cell in sheet["A"]][-4:] == ["Interval", "0:00–0:30", "0:30–1:00", "1:00–1:10"]
    assert (sheet["B1"].value, sheet["B1"].data_type) == ("=1+1", "s")


def test_a_long_sheet_repeats_its_heading_on_pages_of_equal_length(tmp_path):
    sheet = write(tmp_path / "a.xlsx", "interval", "--duration", "15:00").active
    assert (sheet.print_title_rows, [each.id for each in sheet.row_breaks.brk]) == ("$1:$7", [37, 67])


def test_a_sheet_that_exists_is_never_replaced(tmp_path):
    (tmp_path / "a.xlsx").write_text("filled in")
    with pytest.raises(coincide.Refusal, match="Cannot create"):
        write(tmp_path / "a.xlsx", "trial")
    assert (tmp_path / "a.xlsx").read_text() == "filled in"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("interval --bin 0.001", "600,000 rows"),
        ("interval --bin soon", "m:ss"),
        ("trial --bin 10", "does not take"),
        ("totals --observers A", "two observers"),
        ("totals --observers A,a", "name of its own"),
    ],
)
def test_refusals(arguments, message, tmp_path):
    with pytest.raises(coincide.Refusal, match=message):
        write(tmp_path / "a.xlsx", *arguments.split())
    assert not list(tmp_path.iterdir())
