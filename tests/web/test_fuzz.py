"""Damaged plans, records and requests end in a result or a refusal. COINCIDE_FUZZ sets the rounds of each test."""

import contextlib
import copy
import json
import os
import random
from datetime import datetime
from types import SimpleNamespace

import pytest
from record.plans import WHY, WORKED, example, filled, resealed, sign_all, worked
from web.driving import file

from coincide import Refusal, record
from coincide.api import COMMANDS
from coincide.options.base import declared
from coincide.record import Record
from coincide.web import actions, planning
from coincide.web.catalog import WORKSHEETS

ROUNDS = int(os.environ.get("COINCIDE_FUZZ", "60"))
TEXTS = ["", " ", ".", "0", "-1", "2", "0.5", "1e999", "nan", "9" * 400, "A", "A,B", "A=1", "O1", "unit", "NA", "²"]
TEXTS += ["\0", "\n", "'", '"', "<b>", "--full", "none", "long", "counts", "table", "ordinal", "one-way", "own matrix"]
VALUES = [*TEXTS, None, True, False, 0, -1, 2, 0.5, 10**30, 1e308, [], [[]], ["A"], [1, 2], [[1, 0], [0, 1]], {}]
VALUES += [{"A": 1}, [{}], [None], "\ud800"]


@pytest.fixture(scope="module", autouse=True)
def stopped_clock():
    """A record's hashes follow from its times."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(record.entries, "datetime", SimpleNamespace(now=lambda zone: datetime(2026, 3, 3, tzinfo=zone)))
        yield


def rounds(name):
    """A generator for each round, so that a round is the same whatever the others drew."""
    return (random.Random(f"{name} {number}") for number in range(ROUNDS))


def mutated(value, rng):
    """A copy with one part, at any depth, replaced, removed or repeated."""
    value = copy.deepcopy(value)
    inside = value
    while True:
        at = rng.choice(sorted(inside) if isinstance(inside, dict) else range(len(inside)))
        if not (isinstance(inside[at], dict | list) and inside[at] and rng.random() < 0.9):
            break
        inside = inside[at]
    if rng.random() < 0.8:
        inside[at] = copy.deepcopy(rng.choice(VALUES))
    elif isinstance(inside, list) and rng.random() < 0.5:
        inside.append(inside[at])
    else:
        del inside[at]
    return value


def spliced(text, rng):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice([*TEXTS, *"=[]{},\t"]) + text[at + rng.choice([0, 1, 5, 40]) :]


@pytest.fixture(scope="module")
def records():
    found = [worked(command) for command in WORKED]
    found[0].correct(unit=4, observer="O2", value="C", **WHY)
    found[1].amend(filled("icc", r=3, n=6, agreement="consistency", measure="single"), reason="Asked for", by="Analyst")
    for command, name in (("ioa", "ioa-intervals.csv"), ("ac1", "ac1-counts.csv")):
        analysis = {"method": "scored-interval"} if command == "ioa" else {"layout": "counts"}
        found.append(Record.freeze(filled(command, **analysis)))
        found[-1].run(example(name))
    sign_all(found[0])
    return found


def test_plans():
    texts = [example(f"{command}-plan.toml").content.decode() for command in WORKED]
    plans = [filled(each, **WORKSHEETS[each].example.options) for each in record.PLANNED]
    for rng in rounds("plans"):
        tables = mutated(rng.choice(plans), rng)
        with contextlib.suppress(Refusal):
            Record.freeze(spliced(rng.choice(texts), rng))
        with contextlib.suppress(Refusal):
            assert record.verify_content(Record.freeze(tables).to_bytes())
        tables = copy.deepcopy(rng.choice(plans))
        tables["analysis"][rng.choice(record.plan_options(tables["analysis"]["command"])).name] = rng.choice(VALUES)
        with contextlib.suppress(Refusal):
            assert record.verify_content(Record.freeze(tables).to_bytes())


def test_records_whose_hashes_were_worked_out_again(records):
    for rng in rounds("records"):
        saved = json.loads(rng.choice(records).to_bytes())
        at = rng.randrange(len(saved["entries"]))
        saved["entries"][at] = mutated(record.chain.unsealed(saved["entries"][at]), rng)
        with contextlib.suppress(Refusal):
            found = Record.from_bytes(resealed(saved))
            record.render(found, "md", pseudonymize=rng.random() < 0.5)
            found.to_bytes()


def test_requests(records):
    steps = [name for name in actions.ACTIONS if name not in ("charts", "html", "read", "result")]
    for rng in rounds("requests"):
        if rng.random() < 0.5:
            action, command = rng.choice(["read", "result"]), rng.choice(record.PLANNED)
            sent = {"options": dict(WORKSHEETS[command].example.options), "text": WORKSHEETS[command].example.text}
        else:
            action, found = rng.choice(steps), rng.choice(records)
            command, fields = found.plan.command, WHY | {"unit": "1", "observer": "O1", "value": "B", "gate": "ethics"}
            fields[rng.choice([*fields, "was", "where", "note", "fingerprint"])] = rng.choice(TEXTS)
            sent = planning.form_values(found.plan) | {"record": found.to_bytes().decode(), "fields": fields}
            sent["plan"][rng.choice(sorted(sent["plan"]))] = rng.choice([*TEXTS, True])
            sent["text"] = WORKSHEETS[command].example.text
        sent["command"], how = command, rng.random()
        if how < 0.4:
            option = rng.choice(list(declared(COMMANDS[command].options).values()))
            sent["options"][option.name] = rng.choice([*TEXTS, *option.kind.choices * 5, True])
        elif how < 0.7:
            sent["text"] = spliced(sent["text"][:2000], rng)
        elif how < 0.8:
            sent["files"] = [file(rng.choice(TEXTS), spliced(sent["text"][:2000], rng).encode())] * rng.choice([1, 2])
        elif how < 0.9:
            sent = mutated(sent, rng)
        assert b"fault of its own" not in actions.act(action, json.dumps(sent).encode()).content, (action, sent)
