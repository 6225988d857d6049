"""Plain tables with a row per event, or per interval and observer, and the names that their columns go by."""

import re
from functools import cache

import polars as pl

from coincide.behavior.times import clock_notes, read_times, refuse_any
from coincide.data.coding import as_text
from coincide.data.labels import NO_VALUE
from coincide.data.sheet import Sheet, empty_rows, is_empty
from coincide.data.words import key, names_context, words
from coincide.messages import Refusal, listed, quoted

NAMES = {
    "client": "participant student patient learner subject child",
    "behavior": "behaviour",
    "phase": "",
    "condition": "",
    "observation": "session",
    "date": "",
    "observer": "rater coder technician scorer",
    "role": "",
    "interval": "trial occurrence unit",
    "value": "count score",
    "time": "start onset timestamp",
    "stop": "end offset",
    "duration": "length",
}
TIMES = ("time", "stop", "duration")
KEYS = ("client", "phase", "observation", "observer", "interval")
_MEANING = {word: name for name, others in NAMES.items() for word in (name, *others.split())}
_NOTHING = ["none", ".", *NO_VALUE]
_TOGGLES = ({"start", "stop"}, {"start", "end"}, {"on", "off"}, {"onset", "offset"})
_FILLER = {"id", "name", "code", "number", "no", "#", "s", "sec", "second", "in"}


@cache
def meaning(header: str) -> str | None:
    """The standard name of a column headed, say, 'Session #', 'Start time (s)' or 'Session length'."""
    found = [_MEANING.get(word, word) for word in words(header) if word not in _FILLER]
    match found:
        case [name] | ["time" | "stop" as name, "time"] | ["observation", "date" | "duration" as name]:
            return name if name in NAMES else None
        case ["target", "behavior"]:
            return "behavior"
    return None


def standard_columns(sheet: Sheet) -> dict[str, int] | None:
    """Where each standard column is, or None if the table has a column per observer instead."""
    found: dict[str, list[int]] = {}
    for i, header in enumerate(sheet.header):
        if name := meaning(header):
            found.setdefault(name, []).append(i)
    has_observer = "observer" in found and len(found["observer"]) == 1
    only_standard = all(meaning(header) or names_context(header) for header in sheet.header)
    is_log = "time" in found and (has_observer or only_standard or ("behavior" in found and "interval" not in found))
    if not is_log and not (found.keys() >= {"interval", "value"} and (has_observer or only_standard)):
        if has_observer:
            raise Refusal(
                f"The table has the columns {listed(sheet.header, 20)}. With an observer column it also needs time "
                "(in seconds, for a log of events), or both interval and value."
            )
        return None
    chosen = {}
    for name, columns in found.items():
        exact = [i for i in columns if re.sub(r"\W", "", sheet.header[i]).lower() == name] or columns
        if len(exact) > 1:
            headers = listed([sheet.header[i] for i in exact])
            raise Refusal(f"The columns {headers} could each be the {name}. Keep one, and rename the others.")
        chosen[name] = exact[0]
    return _one_kind(sheet, chosen)


def _one_kind(sheet: Sheet, columns: dict[str, int]) -> dict[str, int]:
    if "time" not in columns or (
        columns.keys() >= {"interval", "value"} and not is_empty(sheet.columns[columns["value"]])
    ):
        return {name: i for name, i in columns.items() if name not in TIMES}
    if "value" in columns and not is_empty(sheet.columns[columns["value"]]):
        raise Refusal(
            f"The table has both {listed([sheet.header[columns[name]] for name in ('time', 'value')])}. A log has a "
            "row for every event, with its time; an interval table has the columns interval and value. Keep one."
        )
    return {name: i for name, i in columns.items() if name not in ("interval", "value")}


def standard_rows(sheet: Sheet, columns: dict[str, int]) -> tuple[pl.DataFrame, list[str]]:
    """The columns under their standard names, with times as seconds, and notes on the reading."""
    notes = list(sheet.notes)
    if unused := [header or "(no name)" for i, header in enumerate(sheet.header) if i not in columns.values()]:
        notes.append(f"Columns not used: {listed(unused)}.")
    sheet = sheet.without_rows(empty_rows([sheet.columns[i] for i in columns.values()]), "Skipped {}, with no data.")
    rows = {name: _column(sheet, name, i) for name, i in columns.items()}
    if "time" in columns:
        notes += clock_notes(sheet.columns[columns["time"]])
        _check_toggles(sheet, columns)
        rows |= _without_placeholders(sheet, columns, rows)
    numbers = pl.Series(sheet.rows, dtype=pl.Int64)
    return pl.DataFrame({"row": numbers, **rows}), list(dict.fromkeys([*notes, *sheet.notes]))


def _check_toggles(sheet: Sheet, columns: dict[str, int]) -> None:
    """With a row for each start and each stop, every episode would count as two events."""
    for i, column in enumerate(sheet.columns):
        if i not in columns.values() and column.dtype == pl.String:
            found = {key(text).removeprefix("state ") for text in column.head(1000).drop_nulls().unique()}
            if any(found >= pair for pair in _TOGGLES):
                raise Refusal(
                    f"The column {quoted(sheet.header[i])} marks rows as starts and stops. Give each episode one row, "
                    "with the columns time and stop."
                )


def _without_placeholders(sheet: Sheet, columns: dict[str, int], rows: dict[str, pl.Series]) -> dict[str, pl.Series]:
    """In a row with no time, 'none' or 'NA' is no behavior. Nor is it an observer, unless they have events."""
    quiet = rows["time"].is_null().arg_true()

    def placeholders(name: str) -> pl.Series:
        return quiet.filter(rows[name].gather(quiet).str.strip_chars().str.to_lowercase().is_in(_NOTHING))

    if "observer" in rows and len(found := placeholders("observer")):
        named = rows["observer"].is_in(rows["observer"].gather(found).implode())
        refuse_any(
            (named & (rows["time"].filter(named).count() == 0)).to_numpy(),
            "These rows would count as an observer who watched and saw nothing:",
            lambda row: sheet.place(row, columns["observer"], quoted(rows["observer"][row])),
            "Delete them if there was no second observer. Otherwise give the observer another name.",
        )
    if "behavior" in rows and len(found := placeholders("behavior")):
        return {"behavior": rows["behavior"].clone().scatter(found, None)}
    return {}


def _column(sheet: Sheet, name: str, index: int) -> pl.Series:
    column = sheet.columns[index]
    if name in TIMES:
        times = read_times(column, lambda row, what: sheet.place(row, index, what), sheet.delimiter)
        return pl.Series(times, nan_to_null=True)
    if column.dtype in (pl.Duration, pl.Time):
        return as_text(pl.Series(read_times(column, lambda row, what: sheet.place(row, index, what))))
    column = as_text(column)
    if name in ("observation", "interval"):
        column = column.str.strip_suffix(".0")
    if name in KEYS:
        refuse_any(
            (column.str.strip_chars_start() == "").fill_null(True).to_numpy(),
            f"Every row must name its {name}:",
            lambda row: sheet.place(row, index, "blank"),
            "Fill it in on every row, also where it is the same as above.",
        )
    return column
