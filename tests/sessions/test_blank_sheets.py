"""`coincide sheet`."""

from datetime import date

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


def fill(sheet, rows, left=2, **lines):
    """Type into a sheet as its user would: after each label, and from the first row of the table."""
    labels = [cell.value for cell in sheet["A"]]
    for label, value in lines.items():
        sheet.cell(labels.index(f"{label}:") + 1, 2, value)
    for row, values in enumerate(rows, labels.index(None) + 3):
        for column, value in enumerate(values, left):
            sheet.cell(row, column, value)


@pytest.mark.parametrize("lines", [{}, {"Client": "C01", "Date": date(2026, 3, 4), "Session": 3, "Behavior": "hit"}])
@pytest.mark.parametrize(
    ("arguments", "rows", "method"),
    [
        ("interval --duration 40", [(1, 1), (0, 0), (1, 0), (2, 1)], "interval-by-interval"),
        ("trial --trials 4", ["++", "--", "+-", "++"], "trial-by-trial"),
        ("trial --observers T01,S01", ["CC", "PP", "IP", "CC"], "trial-by-trial"),
    ],
)
def test_a_sessions_sheet_reads_back(arguments, rows, method, lines, tmp_path):
    book = write(tmp_path / "a.xlsx", *arguments.split())
    fill(book.active, rows, **lines)
    book.save(tmp_path / "a.xlsx")
    result = coincide.ioa(tmp_path / "a.xlsx", method=method)
    assert (result.estimate, result.n_units, result.group) == (75, 4, lines.get("Behavior"))


def test_a_tab_per_observer_reads_back(tmp_path):
    book = write(tmp_path / "a.xlsx", "interval", "--duration", "40", "--behavior", "hit,cry", "--observers", "T01,S01")
    fill(book.worksheets[0], [(1, 0), (0, 0), (1, 1), (0, 1)], Client="C01")
    fill(book.worksheets[1], [(1, 1), (0, 0), (0, 1), (0, 0)], Client="C01")
    book.save(tmp_path / "a.xlsx")
    results = coincide.ioa(tmp_path / "a.xlsx", method="interval-by-interval")
    assert {each.group: (each.estimate, *each.observers) for each in results} == {
        "hit": (75, "T01", "S01"),
        "cry": (50, "T01", "S01"),
    }


def summary(source, method):
    groups = coincide.study(source, method=method).groups
    return [(each.client, each.behavior, each.phase, each.n_observations, each.n_checked, each.mean) for each in groups]


def test_a_folder_of_sheets_reads_back_as_a_study(tmp_path):
    sessions = {"one": ("Baseline", [(1, 1), (0, 1)]), "two": ("Treatment", [(1,), (0,)]), "blank": (None, [])}
    for number, (name, (phase, rows)) in enumerate(sessions.items(), 1):
        book = write(tmp_path / f"{name}.xlsx", "interval", "--duration", "20", "--client", "C01", "--behavior", "hit")
        fill(book.active, rows, Phase=phase, Session=number if rows else None)
        book.save(tmp_path / f"{name}.xlsx")
    assert summary(tmp_path, "exact-count") == [
        ("C01", "hit", "Baseline", 1, 1, 50),
        ("C01", "hit", "Treatment", 1, 0, None),
    ]


SESSIONS = [(1, date(2026, 3, 2), "Baseline"), (2, date(2026, 3, 3), "Baseline"), (3, date(2026, 3, 4), "Treatment")]
TOTALS = [("C01", "hit", "Baseline", 2, 1, 80), ("C01", "hit", "Treatment", 1, 1, 50)]


def test_session_totals_read_back(tmp_path):
    book = write(tmp_path / "a.xlsx", "totals", "--client", "C01", "--behavior", "hit")
    fill(book.active, SESSIONS, left=1)
    fill(book.active, [(8, 10), (7,), (2, 1)], left=4)
    book.save(tmp_path / "a.xlsx")
    assert summary(tmp_path / "a.xlsx", "total-count") == TOTALS


def test_session_totals_of_several_behaviors_read_back(tmp_path):
    book = write(tmp_path / "a.xlsx", "totals", "--client", "C01", "--behavior", "hit,kick")
    fill(book.worksheets[0], [(*each, n, 3) for each, n in zip(SESSIONS, (8, 7, 2), strict=True)], left=1)
    fill(book.worksheets[1], [(*SESSIONS[0], 10, 3), (*SESSIONS[2], 1, 4)], left=1)
    book.save(tmp_path / "a.xlsx")
    kicks = [("C01", "kick", "Baseline", 2, 1, 100), ("C01", "kick", "Treatment", 1, 1, 75)]
    assert summary(tmp_path / "a.xlsx", "total-count") == TOTALS + kicks
