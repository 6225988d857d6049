import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

import coincide

from samples import EXAMPLES, noisy


def test_worked_example():
    found = coincide.alpha(EXAMPLES / "alpha.csv").diagnostics
    assert [(each.unit, each.counts) for each in found.units[:2]] == [("7", {"A": 2, "B": 1}), ("8", {"A": 1, "B": 2})]
    assert [(each.first, each.second, each.share) for each in found.confusions] == [
        ("A", "B", approx(0.6)),
        ("B", "C", approx(0.4)),
    ]
    assert [each.agreement for each in found.categories] == approx([10 / 13, 6 / 11, 9 / 11])
    assert [each.n_missing for each in found.observers] == [2, 2, 1, 3]


@pytest.mark.parametrize("n", [30, 3000])
@pytest.mark.parametrize(
    ("function", "options"),
    [(coincide.alpha, {"level": "interval"}), (coincide.cohen, {"weights": "linear", "incomplete": True})],
)
def test_observers_against_direct_counting(n, function, options):
    matrix = noisy(n, n, 4, 3, missing=0.2)
    matrix[::3, 1] = 3
    found = function(matrix, **options).diagnostics
    apart = (lambda gap: gap**2) if function is coincide.alpha else (lambda gap: abs(gap) / 2)
    for i, observer in enumerate(found.observers):
        rest = np.delete(matrix, i, 1)
        gaps = np.ma.masked_invalid(matrix[:, [i]] - rest)
        expected = ((gaps == 0).mean(1).mean(), gaps.mean(1).mean(), apart(gaps).mean(1).mean())
        assert (observer.agreement, observer.offset, observer.distance) == approx(expected)
        assert observer.without == approx(function(rest, categories=[1, 2, 3], **options).estimate)
    assert found.observers[1].lean == "3"
    for pair, (i, j) in zip(found.pairs, combinations(range(4), 2), strict=True):
        gaps = np.ma.masked_invalid(matrix[:, i] - matrix[:, j])
        assert (pair.n_units, pair.agreement, pair.distance) == approx(
            (gaps.count(), (gaps == 0).mean(), apart(gaps).mean())
        )


def test_a_count_table_has_nothing_by_observer():
    found = coincide.ac1(EXAMPLES / "ac1-counts.csv", layout="counts").diagnostics
    assert (found.observers, len(found.units)) == ([], 5)
    assert "cannot tell who" in found.notes[0]


def test_diagnostics_load_no_sparse_matrices():
    script = "import sys, coincide; coincide.ac1([[1, 1, 2], [1, 2, 2]]).diagnostics; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "coincide.stats.coincidences" in loaded
    assert "scipy.sparse" not in loaded
