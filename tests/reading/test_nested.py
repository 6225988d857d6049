"""JSON and Python's lists and dicts, in the shapes that annotation tools write."""

import json

import numpy as np
import pytest

import coincide
from coincide.sources import nested

from samples import noisy

MATRIX = noisy(2, 20, 3, 3).astype(int) - 1
EXPECTED = coincide.alpha(MATRIX).estimate
NAMES = ["Ana", "Bo", "Cy"]
CELLS = [(f"u{i}", NAMES[j], "abc"[x]) for (i, j), x in np.ndenumerate(MATRIX)]
UNITS = list(dict.fromkeys(unit for unit, _, _ in CELLS))
CHOICES = [{"id": each, "text": each} for each in "abcd"]


def votes(unit):
    return [{"annotator": name, "label": label} for own, name, label in CELLS if own == unit]


SHAPES = {
    "a record per rating": [{"item": unit, "annotator": name, "label": label} for unit, name, label in CELLS],
    "the choices in every record": [
        {"item": unit, "options": CHOICES, "annotator": name, "label": [label]} for unit, name, label in CELLS
    ],
    "a list per unit": [{"item": unit, "votes": votes(unit)} for unit in UNITS],
    "a longer list in one record": [
        {"item": unit, "spans": [{"start": i} for i in range(9 if unit == "u3" else 1)], "votes": votes(unit)}
        for unit in UNITS
    ],
    "inside a wrapper": {"version": 2, "data": [{"item": unit, "votes": votes(unit)} for unit in UNITS]},
    "by observer": {name: {unit: label for unit, own, label in CELLS if own == name} for name in NAMES},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_and_its_values_in_python(write, shape):
    data = SHAPES[shape]
    sources = [data, write(json.dumps(data), "a.json")]
    sources += [write("\n".join(map(json.dumps, data)), "a.jsonl")] if isinstance(data, list) else []
    for source in sources:
        result = coincide.alpha(source)
        assert (result.estimate, result.n_ratings) == (pytest.approx(EXPECTED), MATRIX.size)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"a": 1},\n {"a": }]', "not valid JSON at line 2, column 8"),
        ('[{"a": 1, "a": 2}]', "the key 'a' twice"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested over 30 levels"),
        ("[" * 100_000, "nested over 30 levels"),
        ("3", "no table of ratings"),
    ],
    ids=["broken", "a key twice", "deep", "bottomless", "one value"],
)
def test_what_is_refused(write, text, message):
    with pytest.raises(coincide.Refusal, match=message):
        coincide.alpha(write(text, "a.json"))


def test_the_limit_of_size(write, monkeypatch):
    monkeypatch.setattr(nested, "MOST_BYTES", 100)
    with pytest.raises(coincide.Refusal, match="is limited to"):
        coincide.alpha(write(json.dumps(SHAPES["by observer"]), "a.json"))


def random_value(rng, depth):
    kind = rng.integers(5 if depth else 3)
    if kind < 3:
        return [None, True, 1, 2.5, "a", "b", "", 1e400, [], {}][rng.integers(10)]
    items = [random_value(rng, depth - 1) for _ in range(rng.integers(5))]
    return items if kind == 3 else dict(zip(["unit", "observer", "value", "x"], items, strict=False))


def test_any_document_gives_a_result_or_a_refusal(write):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(300):
        records = [dict(zip(["id", "a", "b"], [random_value(rng, 3) for _ in range(3)], strict=True)) for _ in range(4)]
        try:
            outcomes.add(
                type(coincide.alpha(write(json.dumps([records, random_value(rng, 4)][rng.integers(2)]), "a.json")))
            )
        except coincide.Refusal:
            outcomes.add(coincide.Refusal)
    assert len(outcomes) > 1
