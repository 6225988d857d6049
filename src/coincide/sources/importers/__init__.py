"""Files written by observation software, recognized by their content. Each program has a file here."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from coincide.messages import Refusal
from coincide.sources.importers import boris, cometrics, datatracker, datavyu, elan, observer_xt
from coincide.sources.importers.recording import Recording, damaged
from coincide.sources.importers.rows import Lines
from coincide.sources.text import decode

PROGRAMS = "BORIS, cometrics, DataTracker, Datavyu, ELAN and Observer XT"
MOST_UNPACKED = 256 << 20  # bytes in a project, once it is unpacked
_JSON_KEYS = (b'"SessionSettings"', b'"Event History"', b'"behaviors_conf"', b'"passes"')


def from_content(content: bytes) -> list[Recording]:
    """The recordings in a project or a session that is no table. None are found in any other file."""
    with _whole():
        if content.startswith(b"\x1f\x8b"):  # .boris.gz
            content = _limited(zlib.decompressobj(31).decompress(content, MOST_UNPACKED + 1))
        if content.startswith(b"PK\x03\x04"):
            return _from_zip(content)
        head = content[:4000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if head.startswith(b"<") and b"ANNOTATION_DOCUMENT" in head:
            return elan.from_xml(content)
        if head.startswith(b"{") and any(key in content.replace(b"\0", b"") for key in _JSON_KEYS):
            document = _json(content)
            readers = (datatracker.from_json, cometrics.from_json, boris.from_json, datavyu.from_json)
            return next(filter(None, (read(document) for read in readers)), [])
    return []


def from_rows(lines: Lines) -> list[Recording]:
    """The recordings in an exported table. None are found in an ordinary table."""
    readers = (boris.from_rows, cometrics.from_rows, datavyu.from_rows, observer_xt.from_rows, elan.from_rows)
    return next(filter(None, (read(lines) for read in readers)), [])


@contextmanager
def _whole() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError, zlib.error) as error:
        raise damaged(None, f"has a part that is missing or damaged ({error})", "Save or export it again.") from None


def _json(content: bytes) -> dict[str, object]:
    document: dict[str, object] = json.loads(content)
    if b"\\ud" in content or b"\\uD" in content:  # half of a surrogate pair is valid JSON, but no text
        json.dumps(document, ensure_ascii=False).encode()
    return document


def _from_zip(content: bytes) -> list[Recording]:
    """A Datavyu project. Any other archive, such as a workbook, is left to its own reader."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not {"db", "project"} <= set(archive.namelist()):
                return []
            with archive.open("db") as database:
                return datavyu.from_project(decode(_limited(database.read(MOST_UNPACKED + 1))))
    except (zipfile.BadZipFile, RuntimeError, EOFError):
        return []


def _limited(unpacked: bytes) -> bytes:
    if len(unpacked) > MOST_UNPACKED:
        what = f"unpacks to over {MOST_UNPACKED >> 20} MiB, which is the limit"
        raise damaged(None, what, "Export its events as a table.")
    return unpacked
