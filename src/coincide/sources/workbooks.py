"""The sheets of an xlsx, xls or ods workbook, with each cell as text."""

import datetime
import io
import re
import zipfile
import zlib
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from coincide.messages import Refusal, listed, mention, quoted
from coincide.sources.grid import Grid, check_size, columns_of, fits

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_UNPACKED = 256 << 20

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)><[vif]')
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
# A formula with the value that was stored for it. One whose result is text has the type "str".
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^<>]*)><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v>([^<]*)</v>)?</c>')
_CALCULATE_ON_OPENING = re.compile(rb'fullCalcOnLoad="(1|true)"')
_DAMAGED = (
    CalamineError,
    zipfile.BadZipFile,
    ElementTree.ParseError,
    zlib.error,
    NotImplementedError,
    UnicodeDecodeError,
)
UNCALCULATED = "#UNCALCULATED!"  # stands for a formula with no stored value, which matters only among the ratings


def read_workbook(content: bytes, sheet: str | None) -> list[Grid]:
    """The sheet of this name, or else every one that is neither hidden nor empty."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive and sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            limit = f"The workbook unpacks to over {MOST_UNPACKED >> 20} MiB, which is the limit. Save it as CSV."
            raise Refusal(limit, kind="limit")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            names = [_called(sheet, [each.name for each in sheets])]
        return [grid for name in names if (grid := _grid(book, archive, name)).columns]
    except PasswordError:
        raise Refusal("The workbook is protected by a password. Save a copy without one.", kind="format") from None
    except _DAMAGED as error:
        message = f"The workbook cannot be read ({error}). Open it and save it again as xlsx or CSV."
        raise Refusal(message, kind="format") from None


def _called(sheet: str, names: list[str]) -> str:
    found = [sheet] if sheet in names else [name for name in names if name.strip().lower() == sheet.lower()]
    if not found:
        choices = f" one of {listed(names, 30)}."
        raise Refusal(f"No sheet is called {quoted(sheet)}. Give " + mention("sheet") + choices, kind="option")
    return found[0]


def _grid(book: CalamineWorkbook, archive: zipfile.ZipFile | None, name: str) -> Grid:
    settings, xml = _sources(archive, name) if archive else (b"", b"")
    _check_extent(xml)
    found = book.get_sheet_by_name(name, load_merged_cells=False)
    check_size(*(index + 1 for index in found.end or (0, 0)))
    rows = [list(map(_text, row)) for row in found.to_python(skip_empty_area=False, preserve_errors=True)]
    for row, column in _uncalculated(xml, settings):
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [""] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = UNCALCULATED
    return Grid(columns_of(rows), sheet=name)


def _sources(archive: zipfile.ZipFile, name: str) -> tuple[bytes, bytes]:
    """The XML of an xlsx workbook and of one sheet, for what the reader does not tell. Nothing for another format."""
    try:
        settings = archive.read("xl/workbook.xml")
        sheets = ElementTree.fromstring(settings).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        link = next(value for each in sheets if each.get("name") == name for k, value in each.items() if "}id" in k)
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
        return settings, archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (KeyError, StopIteration):
        return b"", b""


def _check_extent(xml: bytes) -> None:
    """The reader sets memory aside for every cell up to the farthest, so a stray one must be found first."""
    stated = _DIMENSION.findall(xml[:2000])
    if stated and fits(*_extent(stated)):
        return
    check_size(*_extent(_FILLED_CELL.findall(xml)))  # the stated size includes cells that are only formatted


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    columns = map(_column_number, {name for name, _ in cells})
    return max((int(row) for _, row in cells), default=0), max(columns, default=0)


def _column_number(letters: bytes) -> int:
    return sum(26**i * (letter - ord("@")) for i, letter in enumerate(letters[::-1]))


def _uncalculated(xml: bytes, settings: bytes) -> list[tuple[int, int]]:
    """The row and column of each formula that was never calculated.

    A library stores no value for one, or stores 0 for every one and asks for them to be calculated on opening.
    """
    formulas = _FORMULA.findall(xml) if b"<f" in xml else []
    zeros = bool(_CALCULATE_ON_OPENING.search(settings)) and all(value == b"0" for *_, value in formulas)
    cells = [(letters, row) for letters, row, kind, value in formulas if zeros or not (value or b't="str"' in kind)]
    check_size(*_extent(cells))
    return [(int(row), _column_number(letters)) for letters, row in cells if int(row)]


def _text(cell: object) -> str:
    match cell:
        case CellError():
            return cell.value
        case float():
            return f"{cell:.15g}"  # a spreadsheet's own precision, so 0.1 + 0.2 is 0.3
        case datetime.timedelta():
            minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        case _:
            return str(cell)
