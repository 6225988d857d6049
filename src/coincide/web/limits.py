"""What the page takes on. The command line and Python go much further."""

MOST_BYTES = 20 << 20  # of data in one request
MOST_BODY = 3 * MOST_BYTES // 2  # the request itself, where files travel in base64
MOST_FILES = 5000
MOST_UNPACKED = 64 << 20  # all workbooks of one request together
MOST_IN_FULL = 256 << 10  # bytes of data whose tables are shown uncut
MOST_ROWS_SHOWN = 20_000  # in all the uncut tables of a result
MOST_RESAMPLES = 20_000
MOST_SECONDS = 30

TOO_LARGE = (
    f"The page takes up to {MOST_BYTES >> 20} MB of data at a time. "
    "Remove the sheets and columns that are not needed, or use the command line, which reads larger files."
)
