"""Knowing the reports and records that Coincide wrote, so that one saved beside the data is not read as data."""

import re

from coincide.sources.files import File, load

# A workbook's mark is its archive's comment, which a spreadsheet program drops on saving: an edited report is safe.
WORKBOOK_MARK = b"Coincide report"
RECORD_FORMAT = "coincide-record"
_RECORD = re.compile(rb'"format"\s*:\s*"%s"' % RECORD_FORMAT.encode())


def is_own(name: str, file: File) -> bool:
    """Whether a file is a report's workbook or a record. The other reports have endings that are never read."""
    if name.lower().endswith(".xlsx"):
        return load(file).content.endswith(WORKBOOK_MARK)
    return name.lower().endswith(".json") and bool(_RECORD.search(load(file).content[:200]))
