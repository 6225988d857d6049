"""Damaged files end in a result or a refusal. COINCIDE_FUZZ sets how many are tried."""

import json
import os
import random

import pytest

import coincide
from coincide.data.dataset import Upload

from samples import EXAMPLES

TRIALS = int(os.environ.get("COINCIDE_FUZZ", "120"))
RENDERED = 100  # past this many results, one in twenty is put into words
SEEDS = {
    None: (EXAMPLES / "icc.csv").read_text(),
    "units": "Title\nUnit,Phase,A,B,Agree\n1,x,yes,yes,1\n2,x,no,yes,0\n3,y,no,no,1\n4,y,no,no,1\nTotal,,4,4,3\n",
    "observers": "Rater,u1,u2,u3,Mean\nAnn,1,2,3,2\nBo,1,3,3,2.33\nPhase,1,1,2,\nPairable,yes,yes,yes,\n",
    "long": "unit,observer,value,Phase\n1,a,1,x\n1,b,1,x\n2,a,2,x\n2,b,3,x\n3,a,3,y\n3,b,3,y\n",
    "counts": "Unit,1,2,Total,P_i\n1,3,0,3,1\n2,1,2,3,0.33\n3,0,3,3,1\nTotal,4,5,9,\n",
    "table": ",1,2,Total\n1,5,1,6\n2,2,7,9\nTotal,7,8,15\n",
}
CELLS = [
    "",
    " ",
    ".",
    "NA",
    "-",
    "+",
    "0",
    "-1",
    "1,5",
    "1.234",
    "55%",
    "1e308",
    "1e-320",
    "inf",
    "nan",
    "9" * 30,
    "#REF!",
]
CELLS += [
    "Total",
    "Mean",
    "n",
    "Unit",
    "Rater",
    "Notes",
    "Max",
    "Total yes",
    "N",
    "Item A",
    "Client: JD",
    "2026-01-02",
    "é",
    "²",
    "٣",
    '"',
    "\t",
    ";",
    "{}",
    "\x1b",
    "yes",
]
OPTIONS = [
    {"no_header": True},
    {"no_id": True},
    {"id": "Unit"},
    {"observers": "A,B"},
    {"missing": "1"},
    {"by": "Phase"},
]
OPTIONS += [{"cluster": "Phase"}, {"ci": "classic"}, {"ci": "bootstrap", "resamples": 100}, {"pseudonymize": True}]
COMMANDS = [
    (coincide.ac1, {"compare": "fleiss"}),
    (coincide.cohen, {"incomplete": True, "weights": "linear"}),
    (coincide.percent, {"categories": "1,2,3,yes,no", "incomplete": True}),
    (coincide.alpha, {"compare": "complete-cases"}),
    (coincide.alpha, {"level": "ordinal"}),
    (coincide.alpha, {"level": "ratio"}),
    (coincide.icc, {"agreement": "absolute", "measure": "single"}),
    (coincide.ccc, {}),
]


def damaged(text, rng):
    rows = [line.split(",") for line in text.splitlines()]
    for _ in range(rng.randint(0, 4)):
        row = rng.choice(rows)
        at, kind = rng.randrange(len(row) or 1), rng.random()
        if kind < 0.6:
            row[at : at + 1] = [rng.choice(CELLS)]
        elif kind < 0.7:
            rows = [each[:at] + each[at + 1 :] for each in rows]
        elif kind < 0.8:
            rows = rows[: rng.randint(1, len(rows))] if rng.random() < 0.5 else rows[-rng.randint(1, len(rows)) :]
        elif kind < 0.9:
            rows.insert(rng.randrange(len(rows)), list(row))
        else:
            rows[1:] = [[*each[:at], rng.choice(CELLS[:3]), *each[at + 1 :]] for each in rows[1:]]
    content = "\n".join(map(rng.choice(",,;\t").join, rows)).encode(rng.choice(["utf-8", "utf-8", "utf-16"]))
    cut = rng.randrange(len(content) + 1)
    return content if rng.random() < 0.95 else content[:cut] + rng.randbytes(2) + content[cut:]


@pytest.mark.parametrize("layout", SEEDS)
def test_damaged_tables(layout):
    rng, answered = random.Random(str(layout)), 0
    for _ in range(TRIALS):
        content, (function, options) = damaged(SEEDS[layout], rng), rng.choice(COMMANDS)
        options = {"layout": layout, "diagnostics": True, **options}
        options |= {"by": "Phase"} if "Phase" in SEEDS[layout] and rng.random() < 0.6 else {}
        options |= rng.choice(OPTIONS) if rng.random() < 0.4 else {}
        try:
            result = function(Upload("a.csv", content), **options)
        except coincide.Refusal:
            continue
        except Exception as error:
            pytest.fail(f"{error!r} from {function.__name__}({content!r}, {options})")
        answered += 1
        assert json.dumps(result.to_dict(), allow_nan=False)
        assert (answered > RENDERED and answered % 20) or str(result)
    assert answered
