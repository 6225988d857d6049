"""What the page sends, and how it becomes a source and options. No part of it is ever taken for a path."""

import contextlib
import io
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec
import xlsxwriter
from python_calamine import CalamineError, CalamineWorkbook
from xlsxwriter.exceptions import XlsxWriterException

from coincide.api import COMMANDS, Command
from coincide.data.dataset import Source, Upload
from coincide.messages import Refusal, mention, quoted
from coincide.options import kinds
from coincide.options.base import Option, declared
from coincide.sources.text import read_text
from coincide.sources.workbooks import WORKBOOK_MARKS
from coincide.web import limits
from coincide.web.catalog import WORKSHEETS

OWN_MATRIX = "own matrix"  # the choice of weights or level that stands for the uploaded matrix
PLANNED_MATRICES = "The plan's matrices"  # for single variables, which no control can hold
PASTED = "pasted table"


class File(msgspec.Struct):
    """An uploaded file. In JSON its content is base64."""

    name: str
    content: bytes

    def upload(self) -> Upload:
        """As the readers take it."""
        return Upload(self.name, self.content, in_folder="/" in self.name)


class Submission(msgspec.Struct, forbid_unknown_fields=True):
    """Everything that one action needs, since the server remembers nothing. `fields` are those of a record's form.

    `edited` names the file that `text` came from, once a cell of it has been changed on the page.
    """

    command: str = ""
    options: dict[str, str | bool] = {}
    text: str = ""
    edited: str = ""
    files: list[File] = []
    matrix: File | None = None
    plan: dict[str, str | bool] = {}
    record: str = ""
    fields: dict[str, str | bool] = {}

    @classmethod
    def of(cls, body: bytes) -> "Submission":
        """Decode a request."""
        try:
            return msgspec.json.decode(body, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Refusal(f"The request is not one that the page sends ({error}). Reload the page.") from None

    @property
    def entry(self) -> Command:
        """The command asked for."""
        if self.command not in WORKSHEETS:
            raise Refusal(f"There is no worksheet called {quoted(self.command)}.")
        return COMMANDS[self.command]

    def uploads(self) -> list[Upload]:
        """The files, or else the pasted text, if they are within the limits."""
        found = _below_their_folder([file.upload() for file in self.files])
        if not found and self.text.strip():
            name = f"{self.edited} (edited on the page)" if self.edited else PASTED
            found = [Upload(name, self.text.encode("utf-8-sig"))]
        _check_sizes(found)
        sheet = str(self.options.get("sheet") or "").strip()
        return [_as_workbook(found[0], sheet)] if found and self.edited and sheet and not self.files else found

    def sheet_names(self) -> list[str]:
        """The sheets, if the data are one workbook."""
        with contextlib.suppress(CalamineError, Refusal):
            if len(self.uploads()) == 1 and self.files and self.files[0].content.startswith(WORKBOOK_MARKS):
                return CalamineWorkbook.from_filelike(io.BytesIO(self.files[0].content)).sheet_names
        return []

    def source(self) -> Source:
        """The data as the command takes them."""
        if self.entry.takes == "nothing":
            return None
        found = self.uploads()
        if not found:
            raise Refusal("There are no data yet. Paste a table, choose a file, or type into the table.")
        return found if len(found) > 1 else found[0]

    def given(self) -> dict[str, Any]:
        """The options that were filled in, with the uploaded matrix in its place."""
        given: dict[str, Any] = {name: value for name, value in self.options.items() if str(value).strip() and value}
        for name in [name for name, value in given.items() if value == OWN_MATRIX]:
            if self.matrix is None:
                raise Refusal("Choose the file that holds your matrix, or another " + mention(name) + ".")
            given[name] = self.matrix.upload()
            _check_sizes([given[name]])
        for name, option in declared(self.entry.options).items():
            if takes_lines(option) and name in given:
                given[name] = in_lines(str(given[name]))
        check_options(self.entry, given)
        if given.get("full") and sum(len(each.content) for each in self.uploads()) > limits.MOST_IN_FULL:
            raise Refusal(
                f"The page shows tables whole for up to {limits.MOST_IN_FULL >> 10} kB of data. Turn "
                + mention("full")
                + " off."
            )
        return given


def takes_lines(option: Option) -> bool:
    """Whether an option is pairs such as UNIT=REASON, whose sides may hold commas. Each pair has a line of its own."""
    kind = option.kind
    paired = "=" in kind.metavar or kind is kinds.CATEGORIES
    return kind.shape == "list" and paired and not kind.choices and kind is not kinds.AMOUNTS


def in_lines(text: str) -> kinds.Repeated:
    """A box's lines, each as one use of its option."""
    return kinds.Repeated(filter(str.strip, text.splitlines()))


def check_options(entry: Command, given: Mapping[str, Any]) -> None:
    """Refuse a path before the option's own reader could look for it, and effort past the page's limit."""
    for name, option in declared(entry.options).items():
        value, kind = given.get(name), option.kind
        if value is None:
            continue
        if kind.shape == "path":
            raise Refusal("The page writes no file on this computer. Use the download buttons.")
        named = (each.rpartition("=")[2].strip() for each in kinds.split(value)) if isinstance(value, str) else ()
        if kind.shape == "matrix" and not set(named) <= set(kind.choices):
            raise Refusal(mention(name) + f" must be one of {', '.join(kind.choices)}, or an uploaded matrix.")
        if name == "resamples" and option.read(value) > limits.MOST_RESAMPLES:
            raise Refusal(
                f"The page draws at most {limits.MOST_RESAMPLES:,} resamples. Give fewer " + mention(name) + "."
            )


def _below_their_folder(files: list[Upload]) -> list[Upload]:
    """Files of one folder are named by their paths inside it, as on the command line."""
    if len({file.name.partition("/")[0] for file in files}) > 1 or not all(file.in_folder for file in files):
        return files
    return [replace(file, name=file.name.partition("/")[2]) for file in files]


def _as_workbook(table: Upload, sheet: str) -> Upload:
    """An edited sheet travels as text, and goes back into a workbook for a frozen plan that names it."""
    content = io.BytesIO()
    with contextlib.suppress(XlsxWriterException):
        with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
            cells = book.add_worksheet(sheet)
            for column, texts in enumerate(read_text(table.content).columns):
                for row, text in enumerate(texts.texts()):
                    if text:
                        cells.write_string(row, column, text)
        return Upload(table.name, content.getvalue())
    return table


def _check_sizes(files: list[Upload]) -> None:
    if sum(len(file.content) for file in files) > limits.MOST_BYTES + 3:  # and a byte order mark
        raise Refusal(limits.TOO_LARGE)
    if len(files) > limits.MOST_FILES:
        raise Refusal(f"The page takes up to {limits.MOST_FILES:,} files at a time. Use the command line for more.")
    if sum(map(_unpacked_size, files)) > limits.MOST_UNPACKED:
        raise Refusal(
            f"The workbook unpacks to over {limits.MOST_UNPACKED >> 20} MB, which is the page's limit. "
            "Save the sheet that you need as CSV."
        )


def _unpacked_size(file: Upload) -> int:
    with contextlib.suppress(zipfile.BadZipFile, NotImplementedError, ValueError):  # the reader explains these
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(file.content)).infolist())
    return 0
