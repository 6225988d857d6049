"""The options that say how files become a tidy table. Every command that reads data takes them."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from coincide.messages import Refusal, listed, mention
from coincide.options import kinds
from coincide.options.base import Options, declared, option

MOST_SAVED_BYTES = 1 << 20
# What holds for one week's files only, and so is never saved.
NOT_SAVED = ("skip_rows", "exclude", "accept", "as_is")

Headings = str | Sequence[str | int] | None
Pairs = Mapping[Any, Any] | str | Sequence[str] | None


@dataclass(frozen=True, kw_only=True)
class SourceOptions(Options):
    """Where the data are in the user's files. What is left unsaid is proposed from the data."""

    unit: Headings = option(kinds.COLUMNS, "reading", "Unit column", "The column or columns that name the units.")
    observer: Headings = option(kinds.COLUMNS, "reading", "Observer column", "The column that names the observers.")
    value: Headings = option(
        kinds.COLUMNS, "reading", "Rating column", "The column of ratings. Several are variables, each with a result."
    )
    id: str | None = option(kinds.COLUMN, "reading", "Identifier column", "The column that names the rows.")
    no_id: bool = option(
        kinds.FLAG,
        "reading",
        "No identifier column",
        "No column names the rows: match them by position.",
        default=False,
    )
    observers: Headings = option(kinds.COLUMNS, "reading", "Observers", "The observers to use. Others are left out.")
    ignore: Headings = option(kinds.COLUMNS, "reading", "Columns to ignore", "Columns that hold no ratings.")
    column: Pairs = option(
        kinds.pairs("ROLE=HEADING", several=True),
        "reading",
        "Roles of columns",
        "A column's role, as variable=Question.",
    )
    columns: str | None = option(
        kinds.PATTERN, "reading", "Parts of headings", "What the parts of a heading mean, as {observer}_{variable}."
    )
    cells: Pairs = option(
        kinds.pairs("HEADING=PATTERN"), "reading", "Parts of cells", "What the parts of a column's cells mean."
    )
    paths: str | None = option(
        kinds.PATTERN,
        "reading",
        "Parts of file names",
        "What the parts of a file's path mean, below the folder and without the ending, as {observer}/week *.",
    )
    sheets: str | None = option(
        kinds.PATTERN, "reading", "Parts of sheet names", "What the parts of a sheet's name mean, as {observer}."
    )
    sheet: str | None = option(kinds.NAME, "reading", "Sheet", "The one sheet of a workbook to read.")
    lines: Pairs = option(
        kinds.pairs("ROLE=LABEL"),
        "reading",
        "Lines above the table",
        "A role that stands above the table: observer=Coder takes it from the line 'Coder: KT'.",
    )
    constant: Pairs = option(
        kinds.pairs("ROLE=VALUE"), "reading", "The same in every row", "A role that the data do not state."
    )
    header_rows: Sequence[int] | int | str | None = option(
        kinds.ROWS, "reading", "Header rows", "The row or rows that hold the headings."
    )
    no_header: bool = option(
        kinds.FLAG, "reading", "No header row", "The first row holds data, not names.", default=False
    )
    skip_rows: Sequence[int] | int | str | None = option(
        kinds.ROWS, "reading", "Rows to skip", "Rows that hold no data."
    )
    where: Pairs = option(
        kinds.pairs("COLUMN=VALUE", several=True),
        "reading",
        "Only rows where",
        "Use only the rows with this value. COLUMN!=VALUE uses the others.",
    )
    exclude: Pairs = option(
        kinds.pairs("UNIT=REASON"), "reading", "Excluded units", "A unit to leave out. Reports list it with the reason."
    )
    complete_cases: bool = option(
        kinds.FLAG,
        "reading",
        "Complete cases only",
        "Use only the units that every observer rated, and list the others.",
        default=False,
    )
    recode: Pairs = option(
        kinds.pairs("OLD=NEW"), "reading", "Recoded labels", "Merge or mend a label or, as ROLE:OLD=NEW, a name."
    )
    missing: Sequence[str | float] | str | float = option(
        kinds.NAMES, "reading", "Missing marks", "Marks for a missing rating, besides a blank and '.'.", default=()
    )
    blank: str | float | None = option(
        kinds.NAME, "reading", "A blank means", "The rating that an empty cell stands for."
    )
    exact: bool = option(
        kinds.FLAG, "reading", "Keep spellings apart", "Labels and names count as spelled.", default=False
    )
    accept: Sequence[str] | str = option(
        kinds.NAMES, "reading", "Doubts accepted", "Settle doubts of this kind, as a refusal names it.", default=()
    )
    as_is: bool = option(
        kinds.FLAG, "reading", "Accept every doubt", "Take the reading as given, with no doubts.", default=False
    )
    reading: str | os.PathLike[str] | None = option(
        kinds.PATH, "output", "Saved reading", "Read the files as this saved reading says."
    )
    save_reading: str | os.PathLike[str] | None = option(
        kinds.PATH, "output", "Save the reading", "Save how the files were read, as TOML, to use on other files."
    )

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """A saved reading supplies the options that are not given."""
        if given.get("reading") is None:
            return super().of(given)
        known = declared(cls)
        saved = load_reading(known["reading"].read(given["reading"]))
        allowed = {name for name, each in known.items() if each.topic == "reading"} | {"by", "cluster", "pool"}
        if unknown := sorted(saved.keys() - allowed):
            raise Refusal(
                f"The saved reading has {listed(unknown)}, which this command does not read by.", kind="option"
            )
        return super().of(saved | {name: value for name, value in given.items() if value is not None})

    @property
    def marks(self) -> tuple[str, ...]:
        """The further missing marks, as text."""
        marks: tuple[str, ...] = kinds.NAMES.read(self.missing) if self.missing != () else ()
        return marks

    def __post_init__(self) -> None:
        for flag, other in (("no_id", "id"), ("no_header", "header_rows")):
            if getattr(self, flag) and getattr(self, other) is not None:
                both = mention(other) + " and " + mention(flag, True)
                raise Refusal(both + " contradict each other. Give one of them.", kind="option")


def load_reading(path: str) -> dict[str, Any]:
    """The options in a saved reading, not yet checked."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_SAVED_BYTES + 1)
        if len(content) > MOST_SAVED_BYTES:
            raise Refusal(f"A saved reading is limited to {MOST_SAVED_BYTES >> 20} MiB.", kind="limit")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise Refusal(f"Cannot open {path}: {error.strerror}. Check the name and the folder.", kind="file") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"{path} is not a saved reading, which is TOML in UTF-8: {error}.", kind="format") from None
