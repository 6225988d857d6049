"""However a file is damaged, it ends in a result or a refusal."""

import contextlib
import json
import random
import re

import pytest
from sessions import exports
from sessions.by_hand import upload

import coincide
from coincide.data.dataset import Upload
from coincide.options.ioa_methods import METHODS

HEAD = "client,behavior,phase,condition,session,date,observer,"
TABLES = [
    upload("observer,behavior,time,stop A,hit,5, A,cry,0:01,4.5 B,cry,2,4 B,hit,6, B,,,"),
    upload("interval,A,B 1,1,1 2,0,2 3,0,0"),
    upload("session,behavior,trial,Rater~1,Rater~2 1,hit,1,1,0 1,hit,2,0,0 2,hit,1,1,"),
    upload(HEAD + "interval,value C,hit,a,a,1,2026-01-05,A,1,2 C,hit,a,a,1,2026-01-05,B,1,1 C,hit,b,b,2,,A,1,0"),
    upload(HEAD + "time,stop,duration C,cry,a,a,1,5/13/26,A,1,9,60 C,cry,a,a,1,5/13/26,B,2,8,60 C,,b,b,2,,A,,,60"),
    upload("Client:~JM Date:,2026-01-05 ,hit,,cry, Interval,A,B,A,B 1,1,1,0,0 2,0,1,1,1 3,0,0,1,1 Total,1,2,2,2"),
    upload("Session,Your~name,Trial~1,Trial~2,Trial~3 1,A,+,-,+ 1,B,+,+,+ 2,A,-,-,N/A"),
    upload("Date,Client,RBT,BCBA 3/14/26,JM,4,5 3/15/26,JM,2, 3/16/26,JM,0,0"),
    upload("observer,behavior,start,duration A,cry,9:05:10~AM,4 A,cry,9:05:30~AM,2 B,cry,9:05:11~AM,3"),
    upload("file,column,ordinal,onset,offset,hand d,reach,1,1000,3000,left d,rel_reach,1,2000,3000,right"),
]
WRITERS = [
    *(exports.boris_old_tabular, exports.boris_old_aggregated, exports.boris_tabular, exports.boris_aggregated),
    *(exports.cometrics_json, exports.cometrics_csv, exports.datatracker, exports.datavyu),
    *(exports.boris_project, exports.cometrics_current_csv, exports.datavyu_by_cell, exports.datavyu_json),
    *(exports.elan, exports.elan_by_annotation, exports.elan_by_tier),
]
SAMPLES = [[table] for table in TABLES] + [
    [write("T01", [3, 10], [(5, 20)]), write("T02", [4], [(8, 24)])] for write in WRITERS
]
PIECES = [
    *("", " ", "0", "-1", "1e999", "nan", "9" * 400, "1:75", "1,5", "NA", "²", "٣", "é", "\0", '"', ",", ";", "\t"),
    *("\n", "\r", "null", "true", "[]", "{}", "[1]", '""', '"\\ud800"', "1.5", "STOP", "time", "row", "value", "^.*$"),
]


def damaged(rng, file):
    """Words and lines replaced, dropped, repeated or swapped."""
    split = rng.choice([r'("[^"]*"|[\w.]+)', r"([^,\t\n]+)", r"(.*\n)"])
    parts = re.split(split, file.content.decode())
    for _ in range(rng.randint(1, 3)):
        at, other = (rng.randrange(len(parts)) | (len(parts) > 1) for _ in "ab")
        parts[at : at + 1] = [rng.choice([rng.choice(PIECES), rng.choice(PIECES), "".join(parts[other : other + 1])])]
    content = "".join(parts).encode()
    return Upload(file.name, content[: rng.randrange(len(content) + 1)] if rng.random() < 0.05 else content)


def attempt(seed):
    """Whether the files that this seed damages give a result."""
    rng = random.Random(seed)
    first, *others = rng.choice(SAMPLES)
    folder = rng.choice(["", "sessions/C01/"])
    files = [Upload(f"{folder}{i}{file.name}", file.content) for i, file in enumerate([damaged(rng, first), *others])]
    options = {"method": rng.choice(METHODS), "bin": 10, "window": 10, "pseudonymize": rng.random() < 0.3}
    options |= rng.choice([{}, {"duration": 60}, {"duration": 30, "cut": True}])
    command, more = rng.choice([(coincide.ioa, {}), (coincide.study, {"checklist": True})])
    with contextlib.suppress(coincide.Refusal):
        result = command(files, **options, **more)
        json.dumps(result.to_dict(), allow_nan=False)
        return bool(result.paragraph()) and bool(result.table().height)
    return False


@pytest.mark.parametrize("start", [0, 200])
def test_a_result_or_a_refusal(start):
    assert 10 < sum(map(attempt, range(start, start + 200))) < 190
