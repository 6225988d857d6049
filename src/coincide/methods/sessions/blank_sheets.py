"""Blank data sheets to print or to type in: a few labeled lines above one plain table."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import xlsxwriter

from coincide.messages import Refusal, counted, listed
from coincide.methods.sessions.wording import clock
from coincide.report.spreadsheet import literal

MOST_ROWS, MOST_BEHAVIORS = 3600, 10
ROWS_ON_PAGE, ROW_HEIGHT = 30, 18  # with the lines above, this fits both Letter and A4
PAGE_WIDTH, NAME_WIDTH = 92, 16  # in characters
_FONT = {"font_name": "Arial", "font_size": 10}  # every program has it or its twin, so the pages break alike
PAPERS = {"letter": 1, "a4": 9}  # Excel's numbers for them


@dataclass(frozen=True)
class BlankSheet:
    """`lines` label what is written above the table. `headings` come before the observers' or behaviors' columns, and
    `rows` fill the first of them. With `whole_numbers`, a spreadsheet takes nothing else as a value."""

    title: str
    instruction: str
    lines: Sequence[str]
    headings: Sequence[str]
    rows: Sequence[str | int | None]
    whole_numbers: bool


_OF_SESSION = ("Client", "Phase", "Date", "Session")


def interval_form(width: float, duration: float) -> BlankSheet:
    """A row per interval, named by its times. The last may be short."""
    number = _within_limit(math.ceil(round(duration / width, 6)))
    rows = [f"{clock(i * width)}–{clock(min((i + 1) * width, duration))}" for i in range(number)]
    instruction = "In every interval, write 1 if the behavior occurred, or how many times, and 0 if it did not."
    return BlankSheet("Interval recording", instruction, _OF_SESSION, ["Interval"], rows, whole_numbers=True)


def trial_form(trials: int) -> BlankSheet:
    """A numbered row per trial."""
    instruction = "For every trial, write its outcome in the codes that you agreed on, such as + and -, or C, P and I."
    rows = range(1, _within_limit(trials) + 1)
    return BlankSheet("Trial recording", instruction, _OF_SESSION, ["Trial"], rows, whole_numbers=False)


def totals_form(sessions: int) -> BlankSheet:
    """The rows are empty, so that one that is never used is no session."""
    instruction = "Give every session a row, with its total count or seconds: 0 for none, empty if not observed."
    rows = [None] * _within_limit(sessions)
    return BlankSheet("Session totals", instruction, ["Client"], ["Session", "Date", "Phase"], rows, whole_numbers=True)


def _within_limit(rows: int) -> int:
    if rows > MOST_ROWS:
        raise Refusal(f"That makes {counted(rows, 'row')}, and a data sheet has at most {MOST_ROWS:,}.", kind="limit")
    return rows


def content(
    form: BlankSheet, facts: dict[str, str], behaviors: Sequence[str], observers: Sequence[str], paper: str
) -> bytes:
    """The bytes of the workbook. `facts` fill some of the lines above the table, by their labels.

    One behavior has a column per observer. Several have a column each, on a sheet per observer.
    """
    if len(observers) != 2:
        raise Refusal(f"A data sheet is for two observers, not for {listed(observers)}.", kind="option")
    if len(behaviors) > MOST_BEHAVIORS:
        raise Refusal(f"A data sheet has room for {MOST_BEHAVIORS} behaviors, not {len(behaviors):,}.", kind="limit")
    for names in (behaviors, observers):
        if len({name.casefold() for name in names} - {""}) < len(names):
            raise Refusal(f"Each needs a name of its own: {listed(names)}.", kind="option")
    written = io.BytesIO()
    with xlsxwriter.Workbook(written, {"in_memory": True, "default_format_properties": _FONT}) as workbook:
        workbook.set_properties({"title": form.title})
        for name, own, columns in _sheets(behaviors, observers):
            lines = {label: facts.get(label, "") for label in form.lines} | own
            sheet = workbook.add_worksheet(name)
            top = _lines(workbook, sheet, lines)
            _table(workbook, sheet, top, form, columns)
            _page(sheet, top, form, paper)
    return written.getvalue()


def _sheets(behaviors: Sequence[str], observers: Sequence[str]) -> Iterator[tuple[str, dict[str, str], Sequence[str]]]:
    """Each sheet's name, the last of its lines, and the headings of its values."""
    if len(behaviors) < 2:
        yield "Data", {"Behavior": "".join(behaviors)}, observers
    else:
        for place, observer in enumerate(observers, 1):
            yield f"Observer {place}", {"Observer": observer}, behaviors


def _lines(workbook: Any, sheet: Any, lines: dict[str, str]) -> int:
    """Write the labeled lines, and return the row for the table's header."""
    label = workbook.add_format({"bold": True})
    for row, (name, value) in enumerate(lines.items()):
        blank = workbook.add_format({"bottom": 1, "align": "left", "num_format": _number_format(name)})
        sheet.set_row(row, ROW_HEIGHT)
        sheet.write_string(row, 0, f"{name}:", label)
        _write(sheet, row, 1, value, blank)
        _write(sheet, row, 2, None, blank)
    sheet.set_row(len(lines), ROW_HEIGHT / 2)
    return len(lines) + 1


def _table(workbook: Any, sheet: Any, top: int, form: BlankSheet, columns: Sequence[str]) -> None:
    left, headings = len(form.headings), [*form.headings, *columns]
    grid = {"border": 1, "border_color": "#666666", "align": "center", "valign": "vcenter"}
    header = workbook.add_format(grid | {"bold": True, "bg_color": "#e4e4e4", "text_wrap": True})
    # As text, a typed + or - does not begin a formula.
    formats = [*map(_number_format, form.headings), *["General" if form.whole_numbers else "@"] * len(columns)]
    looks = [workbook.add_format(grid | {"num_format": each}) for each in formats]
    width = max((PAGE_WIDTH - NAME_WIDTH * left) / len(columns), 11)
    sheet.set_column(0, left - 1, NAME_WIDTH)
    sheet.set_column(left, len(headings) - 1, width)
    sheet.set_row(top, ROW_HEIGHT if max(map(len, columns)) < width - 2 else 2 * ROW_HEIGHT)
    for column, heading in enumerate(headings):
        _write(sheet, top, column, heading, header)
    for row, name in enumerate(form.rows, top + 1):
        sheet.set_row(row, ROW_HEIGHT)
        for column, look in enumerate(looks):
            _write(sheet, row, column, None if column else name, look)
    area = (top + 1, left, top + len(form.rows), len(headings) - 1)
    if form.whole_numbers:  # which also stops a typed 1:30 from being stored as a time of day
        sheet.data_validation(
            *area, {"validate": "integer", "criteria": ">=", "value": 0, "error_message": form.instruction}
        )
    sheet.data_validation(top + 1, 0, top + 1, 0, {"validate": "any", "input_message": form.instruction})
    sheet.set_selection(top + 1, 0, top + 1, 0)
    sheet.freeze_panes(top + 1, 0)


def _page(sheet: Any, top: int, form: BlankSheet, paper: str) -> None:
    """The title and instruction are in the page's margin, where no reader of the cells meets them."""
    sheet.set_paper(PAPERS[paper])
    sheet.set_margins(left=0.6, right=0.6, top=0.95, bottom=0.6)
    sheet.set_header(f"&L&B&14{form.title}&B&9\n{form.instruction}", {"margin": 0.4})
    sheet.set_footer("&L&9Score independently: each observer uses their own copy.&R&9Page &P of &N", {"margin": 0.3})
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0, top)
    sheet.set_h_pagebreaks(list(range(top + 1 + ROWS_ON_PAGE, top + 1 + len(form.rows), ROWS_ON_PAGE)))


def _number_format(label: str) -> str:
    return "yyyy-mm-dd" if label == "Date" else "General"


def _write(sheet: Any, row: int, column: int, cell: str | int | None, look: Any) -> None:
    if not cell:
        sheet.write_blank(row, column, None, look)
    elif isinstance(cell, str):
        sheet.write_string(row, column, literal(cell), look)
    else:
        sheet.write_number(row, column, cell, look)
