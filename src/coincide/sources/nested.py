"""Nested values as a grid: JSON and JSON Lines, and Python's lists and dicts."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import zip_longest
from typing import Any

import numpy as np

from coincide.messages import Place, Refusal, quoted
from coincide.sources.columns import Column
from coincide.sources.grid import MOST_CELLS, Grid, check_size, columns_of
from coincide.sources.spelling import label_text
from coincide.sources.text import decode

MOST_BYTES = 256 << 20
MOST_LEVELS = 30
KEYS = "(key)"  # the heading of the column that holds a dict's keys

_START = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*(\{[\s\0]*["}]|\[[\s\0]*[\[{])')
_BETWEEN = re.compile(r"\s*")

Record = dict[str, Any]


def is_json(name: str, content: bytes) -> bool:
    """By its first characters or, failing those, by its ending."""
    return bool(_START.match(content[:1000])) or name.lower().endswith((".json", ".jsonl", ".ndjson"))


def read_json(content: bytes) -> Grid:
    """One JSON document, or one on each line. Numbers keep their spelling."""
    if len(content) > MOST_BYTES:
        limit = f"A JSON file is limited to {MOST_BYTES >> 20} MiB. Save the ratings as CSV or Parquet."
        raise Refusal(limit, kind="limit")
    text, documents = decode(content), []
    decoder = json.JSONDecoder(object_pairs_hook=_object, parse_float=str, parse_int=str)
    try:
        end = 0
        while (start := _BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            document, end = decoder.raw_decode(text, start)
            documents.append(document)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        message = f"This is not valid JSON at {place}: {error.msg.removesuffix(' at').lower()}. Export it again."
        raise Refusal(message, [Place(place, error.lineno, error.colno)], kind="format") from None
    except RecursionError:
        raise _too_deep() from None
    return from_nested(documents[0] if len(documents) == 1 else documents)


def _object(pairs: list[tuple[str, Any]]) -> Record:
    found = dict(pairs)
    if len(found) < len(pairs):
        twice = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise Refusal(f"One JSON object has the key {quoted(twice)} twice. Keep one of them.", kind="duplicate")
    return found


def _too_deep() -> Refusal:
    return Refusal(f"The data are nested over {MOST_LEVELS} levels deep, which is the limit.", kind="limit")


def from_nested(data: Any) -> Grid:
    """A list of objects has a row for each. An object of objects or of lists has a column for each key."""
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if isinstance(data, list | tuple) and all(isinstance(item, Mapping) for item in data):
        return _from_records(_rows_of_all(data))
    if isinstance(data, list | tuple) and all(isinstance(item, list | tuple) for item in data):
        return Grid(columns_of([list(map(cell_text, row)) for row in data]))
    raise Refusal(
        "This holds no table of ratings. It should be a list of objects, or an object of them.", kind="format"
    )


def _from_mapping(data: Mapping[Any, Any]) -> Grid:
    inner = list(data.values())
    if set(data) >= {"columns", "data"} and isinstance(data["columns"], list) and isinstance(data["data"], list):
        return from_nested([data["columns"], *data["data"]])  # as pandas writes with orient="split"
    tables = [item for item in inner if _is_objects(item)]
    if len(tables) == 1:  # such as {"version": 2, "data": [...]}
        return from_nested(tables[0])
    names = [label_text(name) for name in data]
    if tables or any(isinstance(item, Mapping) and _has_objects(item) for item in inner):
        items = [each for name, item in zip(names, inner, strict=True) for each in _keyed(name, item)]
        return _from_records(_rows_of_all(items))
    if inner and all(isinstance(item, Mapping) for item in inner):
        keys = list(dict.fromkeys(name for item in inner for name in item))
        if len(keys) * len(names) > MOST_CELLS // 10 or len(names) > len(keys) * 100:
            return _from_records([row for name, item in zip(names, inner, strict=True) for row in _pairs(name, item)])
        columns = [Column.of(cell_text(item.get(name)) for name in keys) for item in inner]
        return Grid([Column.of(map(label_text, keys)), *columns], headings=[[KEYS, *names]], index=1, either_way=True)
    if inner and all(isinstance(item, list | tuple) for item in inner):
        rows = [list(map(cell_text, row)) for row in zip_longest(*inner)]
        return Grid(columns_of(rows), headings=[names], either_way=True)
    return _from_records([{KEYS: name, "value": item} for name, item in zip(names, inner, strict=True)])


def _pairs(name: str, item: Mapping[Any, Any]) -> Iterator[Record]:
    return ({KEYS: name, "(inner key)": inner, "value": value} for inner, value in item.items())


def _keyed(name: str, item: Any) -> Iterator[Record]:
    """The objects below one key. If those are keyed in turn, as in {observer: {unit: {...}}}, that key is a column."""
    if isinstance(item, Mapping) and all(isinstance(each, Mapping) for each in item.values()):
        item = [{"(inner key)": inner, **each} for inner, each in item.items()]
    items = item if _is_objects(item) else [item if isinstance(item, Mapping) else {"value": item}]
    return ({KEYS: name, **each} for each in items)


def _is_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, Mapping) for item in value)


def _has_objects(item: Mapping[Any, Any]) -> bool:
    return any(isinstance(each, Mapping) or _is_objects(each) for each in item.values())


def _rows_of_all(items: Sequence[Mapping[Any, Any]]) -> list[Record]:
    return [row for rows in _rows_of_each(items, "", 0) for row in rows]


def _rows_of_each(items: Sequence[Mapping[Any, Any]], prefix: str, level: int) -> list[list[Record]]:
    """Each object as one row, or as a row for each object in one of its lists. Inner keys are joined with points.

    That list has one key in all the objects: the key that gives the most rows, of those whose lists differ.
    """
    if level > MOST_LEVELS:
        raise _too_deep()
    rows: list[Record] = [{} for _ in items]
    nested: dict[str, dict[int, list[Mapping[Any, Any]]]] = {}
    for i, item in enumerate(items):
        for name, value in item.items():
            if isinstance(value, Mapping) or _is_objects(value):
                nested.setdefault(prefix + label_text(name), {})[i] = [value] if isinstance(value, Mapping) else value
            else:
                rows[i][prefix + label_text(name)] = value
    longest: dict[int, list[Record]] = {}
    for heading, objects in nested.items():
        found = iter(_rows_of_each([each for own in objects.values() for each in own], f"{heading}.", level + 1))
        inner = {i: [row for _ in own for row in next(found)] for i, own in objects.items()}
        if all(len(each) == 1 for each in inner.values()):
            for i, (row,) in inner.items():
                rows[i] |= row
        elif sum(map(len, inner.values())) > sum(map(len, longest.values())) and not _is_constant(inner, len(items)):
            longest = inner
    return [[row | each for each in longest.get(i, [{}])] for i, row in enumerate(rows)]


def _is_constant(rows: Mapping[int, list[Record]], n_objects: int) -> bool:
    """Whether several objects all have the same list, as of the choices that were offered."""
    first = next(iter(rows.values()))
    return len(rows) == n_objects > 2 and all(each == first for each in rows.values())


def _from_records(rows: Sequence[Record]) -> Grid:
    headings = list(dict.fromkeys(name for row in rows for name in row))
    check_size(len(rows), len(headings))
    return Grid([from_cells([row.get(name) for row in rows]) for name in headings], headings=[headings])


def from_cells(cells: Sequence[Any]) -> Column:
    """A column of Python values. Where every list holds one value at most, that value is the cell."""
    lists = [cell for cell in cells if type(cell) is list]
    if lists and all(len(cell) <= 1 for cell in lists):
        cells = [next(iter(cell), None) if type(cell) is list else cell for cell in cells]
    return Column.of([cell if type(cell) is str else cell_text(cell) for cell in cells])


def cell_text(cell: Any, level: int = 0) -> str:
    """Any value as text. Several values are written as a JSON list, and those of a set in sorted order."""
    if level > MOST_LEVELS:
        raise _too_deep()
    if isinstance(cell, Mapping):
        cell = [f"{name}: {cell_text(each, level + 1)}" for name, each in cell.items()]
    if isinstance(cell, list | tuple | Set | np.ndarray) and getattr(cell, "ndim", 1) > 0:
        items = [cell_text(each, level + 1) for each in cell]
        return json.dumps(sorted(items) if isinstance(cell, Set) else items, ensure_ascii=False) if items else ""
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant") else label_text(cell)
