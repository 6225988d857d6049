"""A study in random shapes and words, from any kind of source, gives one answer or a question that leads to it."""

import os
import random

import pytest

import coincide
from coincide.engines import opening

import layouts
from layouts import Study

STUDIES = int(os.environ.get("COINCIDE_SHAPES", "12"))
SHAPES = [
    (layouts.wide, 1),
    (layouts.wide, 3),
    (layouts.turned, 1),
    (layouts.long, 1),
    (layouts.long, 2),
    (layouts.fully_long, 2),
]


def estimates(source, options):
    found = coincide.alpha(source, **options)
    return sorted(each.estimate or 0 for each in (found if isinstance(found, coincide.Results) else [found]))


def leads_to(expected, source, options, steps=2):
    """The first answer must be right. After a question, some remedy must be."""
    try:
        return estimates(source, options) == pytest.approx(expected)
    except coincide.Refusal as refusal:
        return steps > 0 and any(leads_to(expected, source, remedy, steps - 1) for remedy in refusal.remedies)


@pytest.mark.parametrize("source", layouts.SOURCES)
@pytest.mark.parametrize(("shape", "n_variables"), SHAPES)
def test_one_table(tmp_path, shape, n_variables, source):
    for seed in range(STUDIES):
        rng = random.Random(f"{seed} {source} {shape.__name__} {n_variables}")
        study = Study.draw(rng, n_variables)
        rows = shape(study, rng)
        assert leads_to(study.alphas(), layouts.SOURCES[source](rows, rng, tmp_path), {"ci": "none"}), (seed, rows[:4])


@pytest.mark.parametrize("n_variables", [1, 3])
@pytest.mark.parametrize("source", [layouts.a_file_each, layouts.a_sheet_each])
def test_a_table_for_each_observer(tmp_path_factory, source, n_variables):
    for seed in range(2 * STUDIES):
        rng = random.Random(seed)
        study = Study.draw(rng, n_variables)
        assert leads_to(study.alphas(), source(study, rng, tmp_path_factory.mktemp("study")), {"ci": "none"}), seed


@pytest.mark.parametrize("source", ["a query", "DuckDB"])
@pytest.mark.parametrize(("shape", "n_variables"), [each for each in SHAPES if each[0] is not layouts.turned])
def test_counted_in_an_engine(monkeypatch, shape, n_variables, source):
    """The Reading is proposed on the first rows alone."""
    monkeypatch.setattr(opening, "IN_MEMORY_CELLS", 0)
    for seed in range(STUDIES // 4):
        rng = random.Random(f"{seed} {source} {shape.__name__} {n_variables}")
        study = Study.draw(rng, n_variables)
        rows = shape(study, rng)
        monkeypatch.setattr(opening, "HEAD", len(rows) * 3 // 4)
        assert leads_to(study.alphas(), layouts.SOURCES[source](rows, rng, None), {"ci": "none"}), (seed, rows[:4])
