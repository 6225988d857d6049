"""A file's bytes and its text, and the limits on their size."""

from pathlib import Path

import charset_normalizer

from coincide.data.dataset import Source, Upload
from coincide.messages import Refusal, quoted

MOST_BYTES = 2 << 30
MOST_COLUMNS = 20_000
MOST_CELLS = 20_000_000  # in a workbook, or in a text file whose rows differ in length
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference: nearly any bytes are valid in the last


def load(source: Source) -> Upload:
    """The content of a path, or an upload as it is."""
    if isinstance(source, Upload):
        return source
    path = Path(source)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"{quoted(path.name)} is over {MOST_BYTES >> 30} GiB, the most that is read into memory.")
        return Upload(path.name, path.read_bytes())
    except OSError as error:
        raise Refusal(f"Cannot open {path}: {error.strerror}. Check the name and the folder.") from None


def fits(height: int, width: int) -> bool:
    """Whether a table is small enough to be read cell by cell."""
    return width <= MOST_COLUMNS and height * width <= MOST_CELLS


def check_size(height: int, width: int) -> None:
    """Refuse a table that is not."""
    if not fits(height, width):
        raise Refusal(
            f"The table spans {height:,} rows and {width:,} columns; the limits are {MOST_COLUMNS:,} columns and "
            f"{MOST_CELLS:,} cells. Delete stray cells far from the table, or save it with a row per rating as CSV."
        )


def decode(content: bytes) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252."""
    readings = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default="\0"))
    if "\0" in text:
        raise Refusal("This is not a file of text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or as xlsx.")
    return text
