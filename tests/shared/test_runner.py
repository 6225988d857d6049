"""Categories and scores meet a fault in one of several results in the same way."""

import numpy as np
import pytest

import coincide
from coincide.methods.categories import figures

ICC = {"agreement": "absolute", "measure": "single"}
FINE = [[1, 2], [3, 3], [4, 5], [2, 1]]


def table(second):
    """Two parts of four units each, with a row per rating."""
    rows = [
        (part, f"u{unit}", observer, value)
        for part, ratings in (("fine", FINE), ("odd", second))
        for unit, pair in enumerate(ratings)
        for observer, value in zip("AB", pair, strict=True)
    ]
    return dict(zip(("part", "unit", "observer", "value"), map(list, zip(*rows, strict=True)), strict=True))


SPLITS = pytest.mark.parametrize("split", [{"by": "part"}, {"column": {"variable": "part"}}], ids=["group", "variable"])
COMMANDS = pytest.mark.parametrize(("command", "options"), [("fleiss", {}), ("icc", ICC), ("ccc", {})])


@SPLITS
@COMMANDS
def test_a_part_with_no_value_is_a_row_and_leaves_the_other_alone(split, command, options):
    run = getattr(coincide, command)
    fine, odd = results = run(table([[2, 2]] * 4), layout="long", **split, **options)
    assert fine.estimate == pytest.approx(run(np.array(FINE), **options).estimate)
    assert odd.estimate is None
    assert results.to_frame()["undefined"].to_list() == [None, odd.undefined]


@SPLITS
@COMMANDS
def test_a_design_that_does_not_fit_stops_the_run(split, command, options):
    with pytest.raises(coincide.Refusal) as stop:
        getattr(coincide, command)(table([[1, 2], [3, None], [2, 2], [4, 4]]), layout="long", **split, **options)
    assert stop.value.kind == "missing"
    assert any(remedy.get("incomplete") for remedy in stop.value.remedies)


@SPLITS
def test_a_refusal_after_the_check_is_the_reason_of_its_row(split, monkeypatch):
    monkeypatch.setattr(figures, "MOST_DRAWS", 900)
    data = table([[1, 1], [2, 2], [1, 1], [2, 2]])
    fine, odd = coincide.fleiss(data, layout="long", ci="bootstrap", resamples=200, **split)
    assert "bootstrap" in fine.undefined
    assert odd.estimate == 1
