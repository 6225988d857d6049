"""The rows of an xlsx, xls or ods sheet, as text."""

import datetime
import io
import re
import zipfile
import zlib
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum

from coincide.data.files import check_size, fits
from coincide.messages import Refusal, listed, quoted

MOST_UNPACKED = 256 << 20

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)><[vif]')
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
# A formula whose result is empty text has the type "str".
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>')
_DAMAGED = (
    CalamineError,
    zipfile.BadZipFile,
    ElementTree.ParseError,
    zlib.error,
    NotImplementedError,
    UnicodeDecodeError,
)


def read_workbook(content: bytes, sheet: str | None) -> list[list[str]]:
    """The sheet of this name, or else the only one that is not empty."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive and sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise Refusal(
                f"The workbook unpacks to over {MOST_UNPACKED >> 20} MiB, which is the limit. Save it as CSV."
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        filled = {}
        for name in names if sheet is None else _called(sheet, names):
            xml = _sheet_xml(archive, name) if archive else b""
            _check_extent(xml)
            if (found := book.get_sheet_by_name(name, load_merged_cells=False)).height:
                filled[name] = found, xml
            if len(filled) > 1:
                raise Refusal(f"The workbook has several sheets: {listed(names, 30)}. Choose one with --sheet.")
        if not filled:
            return []
        [(found, xml)] = filled.values()
        check_size(*(index + 1 for index in found.end or (0, 0)))
        _check_formulas(xml)
        return [list(map(_text, row)) for row in found.to_python(skip_empty_area=False, preserve_errors=True)]
    except PasswordError:
        raise Refusal("The workbook is protected by a password. Save a copy without one.") from None
    except _DAMAGED as error:
        raise Refusal(f"The workbook cannot be read ({error}). Open it and save it again as xlsx or CSV.") from None


def _called(sheet: str, names: list[str]) -> list[str]:
    found = [sheet] if sheet in names else [name for name in names if name.strip().lower() == sheet.lower()]
    if not found:
        raise Refusal(f"No sheet is called {quoted(sheet)}. Give --sheet one of {listed(names, 30)}.")
    return found


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    """An xlsx sheet's source, for two things that the reader does not tell. Nothing for another format."""
    try:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        link = next(value for each in sheets if each.get("name") == name for k, value in each.items() if "}id" in k)
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
        return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (KeyError, StopIteration):
        return b""


def _check_extent(xml: bytes) -> None:
    """The reader sets memory aside for every cell up to the farthest, so a stray one must be found first."""
    stated = _DIMENSION.findall(xml[:2000])
    if stated and fits(*_extent(stated)):
        return
    check_size(*_extent(_FILLED_CELL.findall(xml)))  # the stated size includes cells that are only formatted


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    columns = (sum(26**i * (c - ord("@")) for i, c in enumerate(name[::-1])) for name in {name for name, _ in cells})
    return max((int(row) for _, row in cells), default=0), max(columns, default=0)


def _check_formulas(xml: bytes) -> None:
    """A formula that was never calculated would be read as a missing rating."""
    if b"<f" in xml and (found := _UNCALCULATED.search(xml)):
        raise Refusal(
            f"Cell {found[1].decode()} holds a formula that was saved without its value. "
            "Open the workbook in a spreadsheet program and save it again."
        )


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
