"""Files written by observation software, recognized by their content."""

import json
import re

from coincide.behavior.importers import boris, cometrics, datatracker, datavyu
from coincide.behavior.importers.grid import read_rows
from coincide.behavior.importers.recording import Recording
from coincide.data.cells import WORKBOOK_MARKS
from coincide.data.dataset import Upload
from coincide.data.files import decode
from coincide.messages import Refusal

# Words that the head of an exported table always has. Without them a large file is not split into cells twice.
_MARKS = re.compile(rb"observation id|media file path|session time|ordinal", re.IGNORECASE)


class Unrecognized(Refusal):
    """The file holds no observations. In a folder it is listed with the `reason`, and passed over."""

    reason = "not a table of observations or an export that can be read"


def read_export(file: Upload, sheet: str | None) -> list[Recording]:
    """The records in an export, one per observer and observation. Empty if the file is an ordinary table."""
    head = file.content[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb'\{\s*["}]|\[\s*[\[{\]]', head):
        return _from_json(decode(file.content))
    if not file.content.startswith(WORKBOOK_MARKS) and (head.startswith(b"PAR1") or not _MARKS.search(head)):
        return []
    rows = read_rows(file, sheet)
    return boris.from_rows(rows) or cometrics.from_rows(rows) or datavyu.from_rows(rows)


def _from_json(text: str) -> list[Recording]:
    try:
        document = json.loads(text)
        if "\\ud" in text or "\\uD" in text:  # half of a surrogate pair is valid JSON, but no text
            json.dumps(document, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The JSON is damaged ({error}). Export the session again.") from None
    try:
        found = isinstance(document, dict) and (datatracker.from_json(document) or cometrics.from_json(document))
    except (KeyError, IndexError, TypeError, AttributeError, OverflowError) as error:
        raise Refusal(f"A part of the session is missing or damaged ({error}). Export the session again.") from None
    if not found:
        raise Unrecognized(
            "This JSON is not a session saved by DataTracker or cometrics. From BORIS, export the events as CSV."
        )
    return found
