"""The files, folders and frames that a command was given, as one list."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from coincide.data.dataset import Source, Upload
from coincide.messages import Refusal, quoted

ENDINGS = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".xls", ".ods", ".parquet")
MOST_FILES = 200_000


class Input(NamedTuple):
    """`name` keeps the folders that tell a file from the others. `found` marks a file that was only in a folder."""

    name: str
    source: Source
    found: bool = False


def natural(text: str) -> list[tuple[str, int, str]]:
    """A sort key under which 'S2' comes before 'S10'."""
    return [(word, len(digits), digits) for word, digits in re.findall(r"(\D*)0*(\d*)", text.casefold())]


def inputs(source: Source) -> list[Input]:
    """One source or a list of them, with each folder replaced by the files in it and below it."""
    if source is None or (isinstance(source, list | tuple) and not source):
        raise Refusal("Give the data: a table, one file per observer, or a folder.")
    sources = list(source) if isinstance(source, list | tuple) and all(map(_is_source, source)) else [source]
    paths = [Path(each).absolute() for each in sources if isinstance(each, str | os.PathLike)]
    shared = len(
        list(takewhile(lambda names: len(set(names)) == 1, zip(*(p.parent.parts for p in paths), strict=False)))
    )
    if all(isinstance(each, Upload) and "/" in each.name for each in sources):
        return _uploaded_folders(sources)
    found: list[Input] = []
    for number, each in enumerate(sources, 1):
        if isinstance(each, Upload):
            found.append(Input(each.name, each, found="/" in each.name))
        elif not isinstance(each, str | os.PathLike):
            found.append(Input(f"table {number}" if len(sources) > 1 else "", each))
        else:
            name = PurePosixPath(*Path(each).absolute().parts[shared:])
            if os.path.isdir(each):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
                found += _folder(Path(each), name if len(sources) > 1 else PurePosixPath())
            else:
                found.append(Input(str(name), each))
    return found


def _is_source(item: Any) -> bool:
    """As opposed to a row of a nested list."""
    if isinstance(item, list | tuple):
        return bool(item) and isinstance(item[0], list | tuple)
    return isinstance(item, str | os.PathLike | Upload | dict) or len(getattr(item, "shape", ())) == 2


def _uploaded_folders(files: Sequence[Any]) -> list[Input]:
    """A browser starts each name with the chosen folder's own, which says as little here as it does on disk."""
    tops = {file.name.partition("/")[0] for file in files}
    found = [
        Input(file.name.partition("/")[2] if len(tops) == 1 else file.name, file, True)
        for file in files
        if not any(map(_is_hidden, file.name.split("/")[1:]))
    ]
    return _in_order(found, min(tops))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~", "__MACOSX"))


def _in_order(found: list[Input], folder: str) -> list[Input]:
    if not found:
        raise Refusal(f"The folder {quoted(folder)} is empty.")
    return sorted(found, key=lambda each: natural(each.name))


def _folder(folder: Path, prefix: PurePosixPath) -> list[Input]:
    def unreadable(error: OSError) -> None:
        raise Refusal(f"Cannot open the folder {error.filename}: {error.strerror}.")

    found: list[Input] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        within = prefix / Path(parent).relative_to(folder).as_posix()
        found += [Input(str(within / name), Path(parent, name), True) for name in files if not _is_hidden(name)]
        if len(found) > MOST_FILES:
            raise Refusal(f"The folder holds over {MOST_FILES:,} files, which is the limit. Choose one inside it.")
    return _in_order(found, folder.name)


def with_progress(files: Sequence[Input]) -> Iterable[Input]:
    """The files, behind a progress bar if they come from a folder and standard error is a terminal."""
    if not (any(each.found for each in files) and sys.stderr is not None and sys.stderr.isatty()):
        return files
    from rich.console import Console
    from rich.progress import track

    return track(files, "Reading files", console=Console(stderr=True), transient=True)
