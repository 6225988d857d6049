import numpy as np
import pandas as pd
import pytest

import coincide

import exact
from samples import as_rows, noisy, numbers

MATRIX = noisy(8, q=3)
WORDS = [[["low", "mid", "high"][value - 1] for value in row] for row in as_rows(MATRIX)]
LINEAR = [[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]]


@pytest.mark.parametrize(
    "text",
    [
        ",low,mid,high\nlow,1,.5,0\nmid,.5,1,.5\nhigh,0,.5,1\n",
        "Weights\n\nw;HIGH;low;mid\nmid;0,5;0,5;1\nlow;0;1;0,5\nhigh;1;0;0,5\n",
        "low,mid,high\n1,.5,0\n.5,1,.5\n0,.5,1\n",
    ],
)
def test_a_labelled_matrix_is_matched_by_name(write, text):
    expected = numbers(coincide.ac1(MATRIX, weights="linear"))
    assert numbers(coincide.ac1(WORDS, weights=write(text))) == pytest.approx(expected)


def test_a_bare_matrix_follows_the_order_of_the_categories():
    expected = pytest.approx(numbers(coincide.cohen(MATRIX, weights="linear")))
    assert numbers(coincide.cohen(MATRIX, weights=LINEAR)) == expected
    assert numbers(coincide.cohen(WORDS, weights=np.array(LINEAR), categories="low,mid,high")) == expected
    names = ["low", "mid", "high"]
    assert numbers(coincide.cohen(WORDS, weights=pd.DataFrame(LINEAR, names, names))) == expected
    with pytest.raises(coincide.Refusal, match="categories="):
        coincide.cohen(WORDS, weights=LINEAR)


def test_own_weights_are_not_rescaled():
    assert coincide.percent([[1, 2], [1, 1]], weights=[[1, 0.8], [0.8, 1]]).estimate == pytest.approx(0.9)


def test_alpha_takes_a_function():
    expected = exact.alpha(as_rows(MATRIX), apart=lambda a, b: exact.F(abs(a - b) ** 3))
    assert coincide.alpha(MATRIX, level=lambda a, b: abs(a - b) ** 3).estimate == pytest.approx(float(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [[0, 1, 1], [1, 0, 1], [1, 1, 0]]}, "1 on the diagonal"),
        ({"weights": [[1, 2, 0], [2, 1, 0], [0, 0, 1]]}, "from 0 to 1"),
        ({"weights": [[1, 0.5, 0], [0, 1, 0], [0, 0, 1]]}, "both directions"),
        ({"weights": np.eye(4)}, "has 4 rows"),
        ({"weights": [[1, None, 0], [0, 1, 0], [0, 0, 1]]}, "needs a number"),
        ({"weights": "quadratc"}, "one of"),
        ({"level": lambda a, b: a - b}, "not negative"),
    ],
)
def test_a_matrix_that_is_no_distance_is_refused(options, message):
    with pytest.raises(coincide.Refusal, match=message):
        (coincide.alpha if "level" in options else coincide.ac1)(MATRIX, **options)
