"""Where a record holds names beyond those of its present data: in its plans, its signatures and its earlier runs."""

import re
from typing import cast

from coincide.data.codes import Codes
from coincide.data.known_names import KnownNames
from coincide.options.reading import SourceOptions
from coincide.reading.name_search import search_reading
from coincide.reading.reading import PLAIN, Reading
from coincide.record.entries import Addition, Run
from coincide.record.fields import FIELDS
from coincide.record.history import History
from coincide.record.plan import Plan
from coincide.record.table import StoredTable

_WORD = re.compile(r"[^\W_]+")
_STORED_NAMES = ("client", "observer", "behavior")
_ALL_NAMES = ("analyst", "verifier", "threshold_justified_by")  # other personal fields are prose


def codes_of(record: History) -> Codes:
    """Codes that know every name in a record, ready to code its present data."""
    codes = Codes()
    for entry, state in record.trail:
        codes.known.names.append([getattr(entry, "by", "")])
        _search_plan(codes.known, state.plan)
        if isinstance(entry, Run | Addition):
            codes.known.names += [entry.absent, *_names_in(entry.data)]
            codes.known.mentions += [file.name.rpartition(".")[0] or file.name for file in entry.files]
            search_reading(codes.known, PLAIN.given(entry.data.reading))
    return codes


def _search_plan(known: KnownNames, plan: Plan) -> None:
    """In prose about people, a word with a capital is taken for a name."""
    tables = plan.to_dict()
    for field in (field for field in FIELDS if field.personal):
        text = str(tables[field.table].get(field.name, ""))
        known.mentions.append(text)
        known.names.append([text] if field.name in _ALL_NAMES else [x for x in _WORD.findall(text) if not x.islower()])
    search_reading(known, Reading.declared(cast(SourceOptions, plan.options())))


def _names_in(table: StoredTable) -> list[list[str]]:
    if table.layout == "behavior":
        stored = {name: table.distinct(i) for i, name in enumerate(table.header) if name in _STORED_NAMES}
        composed = [name for name in stored.pop("behavior", ()) if ": " in name]  # with a subject or a modifier
        return [*stored.values(), composed]
    grouping = [i for i in table.context if table.header[i] != table.variable]
    return [] if table.layout == "table" else [table.observers, *map(table.distinct, [0, *grouping])]
