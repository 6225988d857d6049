"""Every method against exact fractions, worked examples, and the working that it shows."""

import json
import pickle
import random
from fractions import Fraction
from itertools import product

import numpy as np
import polars as pl
import pytest
from sessions.by_hand import LOG_METHODS, TENTH, agreement, draw_record, most_pairs, tolerant_kappa, upload

import coincide
from coincide.methods.sessions import compare
from coincide.methods.sessions import ioa_methods as methods
from coincide.options.ioa_methods import METHODS

COUNTS = [[2, 2], [0, 0], [3, 2], [1, 0], [0, 0], [4, 5], [0, 1], [1, 3]]
HITS = upload("observer,behavior,time A,hit,3 A,hit,9.5 A,hit,21 A,hit,34 B,hit,4 B,hit,10 B,hit,25 B,hit,33 B,hit,47")


def random_study(seed, observations):
    rng, rows, records = random.Random(seed), [], {}
    for number in range(1, observations + 1):
        length = rng.randint(5, 60) * TENTH
        for behavior in ("cry", "hit"):
            pair = [draw_record(rng, length, behavior == "cry") for _ in "AB"]
            records[behavior, str(number)] = (*pair, length)
            for observer, record in zip("AB", pair, strict=True):
                events = [(float(start), float(stop) if stop > start else None) for start, stop in record]
                rows += [(behavior, number, observer, *event, float(length)) for event in events or [(None, None)]]
    rng.shuffle(rows)
    names = ["behavior", "observation", "observer", "time", "stop", "duration"]
    return pl.DataFrame(rows, names, orient="row", infer_schema_length=None), records


def near(truth):
    return None if truth is None else pytest.approx(float(truth), abs=1e-10)


def test_every_method_that_can_be_asked_for_exists():
    assert tuple(methods.METHODS) == METHODS


@pytest.mark.parametrize(
    ("method", "more"),
    [
        *((method, {}) for method in LOG_METHODS),
        ("time-window", {"starts": True}),
        *product(
            ("interval-by-interval", "time-unit-kappa"), ({"scoring": "whole-interval"}, {"scoring": "momentary"})
        ),
    ],
)
def test_logs_match_exact_fractions(method, more, monkeypatch):
    monkeypatch.setattr(compare, "BATCH", 100)
    table, records = random_study(method, 60)
    width, window = 4 * TENTH, 8 * TENTH
    options = {"method": method, "bin": "0.4", "window": "0.8"} | more
    found = coincide.study(table, **options).observations
    assert found.height == len(records)
    for behavior, number, estimate in found.select("behavior", "observation", "estimate").rows():
        assert estimate == near(agreement(method, *records[behavior, number], width, window, **more)), (
            behavior,
            number,
        )
    for number in ("1", "2", "3"):
        results = coincide.ioa(table.filter(observation=int(number)), **options)
        json.dumps(results.to_dict(), allow_nan=False)
        for result in results:
            assert result.estimate == near(agreement(method, *records[result.group, number], width, window, **more))


def test_a_long_chain_of_close_events_gets_the_most_pairs():
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 100, 150).tolist(), rng.integers(0, 100, 130).tolist()
    result = coincide.ioa({"observer": ["A"] * 150 + ["B"] * 130, "time": a + b}, method="time-window", window=3)
    rows = result.working.rows
    assert result.working.agreed == most_pairs(a, b, 3)
    assert (sorted(rows["first"].drop_nulls()), sorted(rows["second"].drop_nulls())) == (sorted(a), sorted(b))
    assert (rows["first"] - rows["second"]).abs().max() <= 3


@pytest.mark.parametrize(
    ("method", "table", "truth"),
    [
        ("total-count", COUNTS, Fraction(11, 13)),
        ("mean-count", COUNTS, Fraction(3, 5)),
        ("exact-count", COUNTS, Fraction(3, 8)),
        ("interval-by-interval", COUNTS, Fraction(6, 8)),
        ("scored-interval", COUNTS, Fraction(4, 6)),
        ("unscored-interval", COUNTS, Fraction(2, 4)),
        ("trial-by-trial", list(zip("cpcicp", "CCCIPP", strict=True)), Fraction(4, 6)),
        ("trial-by-trial", upload("trial,A,B 1,1,1.0 2,2,3"), Fraction(1, 2)),
        ("total-duration", [[30, 24], [12, 15], [45, 45], [8, 10]], Fraction(94, 95)),
        ("mean-duration", upload("occurrence,A,B 1,1:30,1:12 2,0:12,0:15"), Fraction(4, 5)),
        ("mean-latency", [[2, 2.5], [0, 0], [4.5, 3], [8, 8]], Fraction(13, 15)),
        ("mean-latency", upload("trial;A;B 1;2;2,5 2;4,5;3"), Fraction(11, 15)),
        ("mean-irt", [[10, 8], [20, 20], [6, 8]], Fraction(17, 20)),
        ("duration-per-interval", [[5, 2], [10, 10], [0, 4], [6, 4], [0, 0]], Fraction(46, 75)),
        ("scored-interval", upload("Interval,A,B 1,+,+ 2,-,+ 3,-,-"), Fraction(1, 2)),
        ("interval-by-interval", upload("Interval,A,B 1,Yes,no 2,yes,No"), 0),
    ],
)
def test_tables(method, table, truth):
    result = coincide.ioa(table, method=method)
    assert result.estimate == near(100 * truth)
    assert coincide.ioa(result.table(), **vars(result.options)).estimate == result.estimate


def test_time_unit_kappa_on_a_table():
    table = list(zip("0011110000", "0001110010", strict=True))
    assert coincide.ioa(table, method="time-unit-kappa", window=0).estimate == near(Fraction(7, 12))
    result = coincide.ioa(table, method="time-unit-kappa", bin=5, window=5)
    assert result.working.directions == [1, near(Fraction(18, 23))]
    assert result.estimate == near(Fraction(41, 46))
    rng = random.Random(1)
    for tolerance in range(4):
        a, b = rng.choices("abcd", k=40), rng.choices("bcde", k=40)
        found = coincide.ioa({"A": a, "B": b}, method="time-unit-kappa", window=tolerance)
        assert found.estimate == near(tolerant_kappa(a, b, tolerance))


def test_the_occurrence_methods_come_together_with_the_differences():
    result = coincide.ioa(COUNTS, method="scored-interval")
    assert tuple(vars(result.occurrence).values()) == (4, 2, 2, 75, pytest.approx(200 / 3), 50)
    assert [row["unit"] for row in result.to_dict()["working"]["differences"]] == ["4", "7"]
    assert result.working.rows["agreement"].to_list() == [1, None, 1, 0, None, 1, 0, 1]


def test_conventions_and_empty_intervals_are_stated():
    result = coincide.ioa(HITS, method="mean-count", bin=10, duration="1:12")
    assert (result.estimate, result.working.n_both_zero, result.duration) == (68.75, 3, 72)
    assert any("last interval is shorter" in rule for rule in result.conventions)
    assert any("3 of 8 intervals" in note for note in result.notes)


@pytest.mark.parametrize("name", ["ac1", "cohen", "alpha"])
def test_a_binned_log_is_handed_to_a_coefficient(name):
    marks = np.array([[1, 1], [0, 1], [1, 1], [1, 1], [0, 1], [0, 0], [0, 0], [0, 0]])
    result = coincide.ioa(HITS, method=name, bin=10, duration=80)
    assert result.estimate == getattr(coincide, name)(marks).estimate
    assert result.worksheet.ci.low is None
    assert any("not independent" in note for note in result.notes)


def test_several_behaviors_are_never_pooled_and_an_undefined_one_stays():
    log = upload("observer,behavior,time,stop A,hit,5, A,cry,1,4 B,cry,2,4 B,hit,6,")
    results = pickle.loads(pickle.dumps(coincide.ioa(log, method="overlap")))
    assert results.to_frame().select("group", "estimate").rows() == [("cry", near(Fraction(200, 3))), ("hit", None)]
    assert "no stop times" in results[1].undefined
    assert coincide.ioa(results.table(), **vars(results.options))[0].estimate == results[0].estimate
    assert coincide.ioa(log, method="total-count", behavior="HIT").table()["time"].to_list() == [5, 6]
