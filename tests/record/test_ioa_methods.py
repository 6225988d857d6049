"""Methods by behavior in a plan, and records from before an IOA method changed."""

import json

import pytest
from record.plans import filled, resealed, table

from coincide import record
from coincide.record import Record, reporting, verify_content

LOG = "observer,behavior,time,stop A,cry,20,30 B,cry,20,210 A,hit,5, A,hit,50, B,hit,6,"
STUDY = "session,observer,behavior,time 1,A,hit,5 1,B,hit,6 1,A,key, 1,B,key,"


def ran(command, text, **analysis):
    found = Record.freeze(filled(command, **analysis))
    found.run(table(text))
    return found


def as_of_first_release(found, which, **figures):
    file = json.loads(found.to_bytes())
    for entry in file["entries"]:
        entry["software"]["coincide"] = "0.1.0"
    file["entries"][1]["result"][which] |= figures
    return verify_content(resealed(file))


@pytest.mark.parametrize("method", [{"*": "total-count", "cry": "overlap"}, ["total-count", "cry=overlap"]])
def test_a_plan_gives_each_behavior_its_method(method):
    found = Record.from_bytes(ran("ioa", LOG, method=method).to_bytes())
    assert [figure.estimate for figure in found.state.result] == [pytest.approx(100 / 19), 50]
    assert verify_content(found.to_bytes()).ok
    assert "cry: overlap" in reporting.render(found, "md", pseudonymize=True).decode()
    assert Record.freeze(record.template("ioa", found.plan.to_dict())).plan == found.plan


def test_only_what_lasts_may_differ_under_time_window():
    found = ran("ioa", LOG, method="time-window", window=2)
    assert as_of_first_release(found, 0, estimate=100, n_units=1).n_superseded == 1
    assert not as_of_first_release(found, 1, estimate=100).ok


def test_only_what_was_never_recorded_may_lose_its_mean():
    found = ran("study", STUDY + " 1,A,hit,9", method="total-count")
    then = {"estimate": 100, "low": 100, "high": 100, "working": {"n_observations": 1, "n_undefined": 0}}
    assert as_of_first_release(found, 1, **then).n_superseded == 1
    assert not as_of_first_release(found, 0, **then).ok
