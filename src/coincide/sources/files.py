"""The files that a user names, a folder's included, and their bytes."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeGuard

from coincide.messages import Refusal, quoted

MOST_BYTES = 2 << 30
MOST_FILES = 100_000
IN_MEMORY_TEXT = 160 << 20  # bytes, past which a text is counted in parts
PARQUET_MARK, PARQUET_ENDINGS = b"PAR1", (".parquet", ".pq")
# A report workbook's mark is its archive's comment, which a spreadsheet program drops on saving.
REPORT_MARK = b"Coincide report"
RECORD_FORMAT = "coincide-record"


@dataclass(frozen=True)
class Upload:
    """A file's content in memory, as from standard input or the page. `name` is shown, never opened.

    `in_folder` says that the user chose its folder, which may hold other things than data.
    """

    name: str
    content: bytes = field(repr=False)
    in_folder: bool = False


File: TypeAlias = str | os.PathLike[str] | Upload

# A file or folder, a list of them, a NumPy array, a nested list or a dataframe.
Source: TypeAlias = File | Any


class Found(NamedTuple):
    """A file under the name that it is shown by. `in_folder` says that the user did not name it."""

    name: str
    file: File
    in_folder: bool = False


def is_file(source: object) -> TypeGuard[File]:
    """Whether a source is a path or an upload."""
    return isinstance(source, str | os.PathLike | Upload)


def load(source: File) -> Upload:
    """The content of a path, or an upload as it is."""
    if isinstance(source, Upload):
        return source
    path = Path(source)
    try:
        if path.stat().st_size > MOST_BYTES:
            limit = f"{quoted(path.name)} is over {MOST_BYTES >> 30} GiB, the most that is read into memory."
            raise Refusal(limit, kind="limit")
        return Upload(path.name, path.read_bytes())
    except OSError as error:
        raise Refusal(f"Cannot open {path}: {error.strerror}. Check the name and the folder.", kind="file") from None


def is_large_or_parquet(source: str | os.PathLike[str]) -> bool:
    """Whether a path is a very large file, a Parquet file or a folder of Parquet parts. False if it cannot be read."""
    path = Path(source)
    try:
        if path.is_dir():
            return bool(parts := parquet_parts(path)) and all(each.suffix.lower() in PARQUET_ENDINGS for each in parts)
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(PARQUET_MARK)) == PARQUET_MARK or path.stat().st_size > IN_MEMORY_TEXT
    except (OSError, ValueError):
        return False


def parquet_parts(folder: Path) -> list[Path]:
    """The files of a folder, without the markers that Spark leaves beside its parts."""
    return [file for file in _files_below(folder) if not file.name.startswith("_")]


def find_files(given: Sequence[File]) -> list[Found]:
    """Each file, named by its path below the folder that was given, or below the one that all of them share."""
    paths = [Path(os.path.abspath(each)) for each in given if not isinstance(each, Upload)]  # noqa: PTH100 (keeps links)
    folders = [path for path in paths if os.path.isdir(path)]  # noqa: PTH112 (Path.is_dir raises on an overlong name)
    parents = [path if folders == paths == [path] else path.parent for path in paths]
    depth = len(
        list(takewhile(lambda names: len(set(names)) == 1, zip(*(each.parts for each in parents), strict=False)))
    )
    found: list[Found] = []
    for each in given:
        if isinstance(each, Upload):
            found.append(Found(each.name, each, each.in_folder))
        elif (path := Path(os.path.abspath(each))) in folders:  # noqa: PTH100
            found += [Found("/".join(file.parts[depth:]), file, True) for file in _files_below(path)]
        else:
            found.append(Found("/".join(path.parts[depth:]), each))
    return [each for each in found if not (each.in_folder and _is_report_or_record(each))]


def _is_report_or_record(found: Found) -> bool:
    """What Coincide saved beside the data is not data. Its other reports have endings that are never read."""
    name = found.name.lower()
    if name.endswith(".xlsx"):
        return load(found.file).content.endswith(REPORT_MARK)
    return name.endswith(".json") and f'"{RECORD_FORMAT}"'.encode() in load(found.file).content[:100]


def _files_below(folder: Path) -> list[Path]:
    files: list[Path] = []
    for file in _walk(folder):
        files.append(file)
        if len(files) > MOST_FILES:
            limit = f"{quoted(folder.name)} holds over {MOST_FILES:,} files, which is the limit. Name a smaller folder."
            raise Refusal(limit, kind="limit")
    return sorted(files, key=lambda file: natural_order(str(file)))


def _walk(folder: Path) -> Iterator[Path]:
    """Hidden files and folders are passed over, and so are the lock files of spreadsheet programs."""

    def refuse(error: OSError) -> None:
        raise Refusal(f"Cannot open {error.filename}: {error.strerror}.", kind="file")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        yield from (Path(parent, name) for name in names if not name.startswith((".", "~$")))


def natural_order(text: str) -> list[tuple[str, int, str]]:
    """A sort key by which 'S2' comes before 'S10'."""
    return [(word, len(digits), digits) for word, digits in re.findall(r"(\D*)0*(\d*)", text.casefold())]
