"""A user's script for type checkers, never run. Exactly the lines that end in `# error` must be reported."""

from pathlib import Path
from typing import assert_type

import duckdb
import numpy as np
import polars as pl

import coincide
from coincide import AgreementWorking, AlphaWorking, AnovaWorking, ICCWorking, Result, Results, UndefinedResult

ann, ben = ["a", "b", "a"], ["a", "b", "b"]
scores = np.array([[1.0, 2.0], [3.0, 4.0]])

# Sources
assert_type(coincide.alpha("ratings.csv"), Result[AlphaWorking])
assert_type(coincide.cohen(ann, ben), Result[AgreementWorking])
coincide.alpha(Path("ratings.csv"))
coincide.alpha(["ann.csv", "ben.csv"])
coincide.alpha([[1, 2], [2, None]])
coincide.alpha({"Ann": ann, "Ben": ben})
coincide.alpha(pl.DataFrame())
coincide.alpha(pl.LazyFrame())
coincide.alpha(duckdb.read_csv("ratings.csv"))
coincide.cohen(scores[:, 0], pl.Series([1, 2]))
coincide.alpha(3.14)  # error
coincide.alpha(None)  # error
coincide.alpha()  # error
coincide.cohen(ann, 3)  # error
coincide.sample_size("ratings.csv", coefficient="ac1")  # error

# Keywords
coincide.alpha(scores, level="ordinal", categories=range(5), observers=[1, 2], confidence=0.9)
assert_type(coincide.alpha(scores, categories=np.arange(5)), Result[AlphaWorking])
coincide.alpha(scores, level=lambda a, b: abs(a - b))
coincide.alpha(scores, level=Path("distances.csv"))
coincide.cohen(scores, weights=np.eye(2))
coincide.cohen(scores, weights=[[1, 0.5], [0.5, 1]])
coincide.icc(scores, agreement="absolute", measure="single", what_if_shift={2: 8}, what_if_offsets=scores[0])
coincide.alpha(scores, level="ordnal")  # error
coincide.alpha(scores, level={"tone": "ordnal"})  # error
coincide.alpha(scores, levle="ordinal")  # error
coincide.alpha(scores, weights="linear")  # error
coincide.alpha(scores, confidence="high")  # error
coincide.cohen(scores, weights=lambda a, b: abs(a - b))  # error
coincide.icc(scores, agreement="exact", measure="single")  # error
coincide.study("study.csv", method="mean-cuont")  # error
coincide.read("ratings.csv", layout="tall")  # error
coincide.alhpa(scores)  # error

# Groups
groups = coincide.alpha("ratings.csv", by="client", level="ordinal")
assert_type(groups, Results[Result[AlphaWorking] | UndefinedResult])
assert_type(groups[0].estimate, float | None)
assert_type(groups.to_frame(), pl.DataFrame)
for each in groups:
    if isinstance(each, Result):
        assert_type(each.working.observed_disagreement, float)
print(groups.estimate)  # error
print(groups[0].working)  # error
coincide.alpha("ratings.csv", by="client", level="ordnal")  # error
coincide.alpha("ratings.csv", by="client", levle="ordinal")  # error
coincide.alpha(3.14, by="client")  # error

# Variables, and whatever else the data alone can settle
either = coincide.alpha("ratings.csv", value=["tone", "pace"], level={"tone": "ordinal"})
assert_type(either, Result[AlphaWorking] | Results[Result[AlphaWorking] | UndefinedResult])
assert_type(either.to_frame(), pl.DataFrame)
print(either.estimate)  # error
print(coincide.ac1("ratings.csv", columns="{observer}_{variable}").estimate)  # error
print(coincide.ac1("ratings.csv", categories={"tone": ["low", "high"]}).estimate)  # error
if isinstance(either, Results):
    assert_type(either[0].variable, str | None)
else:
    assert_type(either.estimate, float)


def perhaps_grouped(data: coincide.Data, column: str | None) -> pl.DataFrame:
    found = coincide.ac1(data, by=column)
    print(found.estimate)  # error
    return found.to_frame()


# Results
result = coincide.ac1(scores)
assert_type(result.estimate, float)
assert_type(result.ci, coincide.Interval)
assert_type(result.ci.low, float | None)
assert_type(float(result), float)
assert_type(result.working.chance_agreement, float)
assert_type(result.diagnostics, coincide.Diagnostics)
assert_type(result.diagnostics.units[0].disagreement, float)
print(result.estimat)  # error
print(result.working.ms_error)  # error
print(result.diagnostics.unit)  # error

complete = coincide.icc(scores, agreement="absolute", measure="single")
assert_type(complete, Result[AnovaWorking])
assert_type(complete.working.ms_error, float)
assert_type(complete.diagnostics, coincide.ScoreDiagnostics | None)
gapped = coincide.icc(scores, agreement="absolute", measure="single", incomplete=True)
assert_type(gapped, Result[ICCWorking])
assert_type(gapped.working.sem, float)
print(gapped.working.ms_error)  # error
assert_type(
    coincide.icc(scores, model="one-way", measure="single", by="site"), Results[Result[AnovaWorking] | UndefinedResult]
)
assert_type(coincide.ccc(scores).diagnostics, coincide.ScoreDiagnostics)

assert_type(coincide.ioa("log.csv", method="total-count", behavior="tantrum"), coincide.IOAResult)
behaviors = coincide.ioa("log.csv", method="total-count")
assert_type(behaviors, coincide.IOAResult | coincide.IOAResults)
if isinstance(behaviors, Results):
    assert_type(behaviors[0], coincide.IOAResult)
assert_type(coincide.study("study.csv", method={"tantrum": "total-duration"}, bin="0:10").groups[0].mean, float | None)
assert_type(coincide.sample_size(coefficient="ac1", expected=0.8, proportions=[0.8, 0.2], lower=0.7).n_units, int)
assert_type(coincide.read("ratings.csv", layout="long"), coincide.TidyRows)

# Refusals
try:
    coincide.alpha("ratings.csv")
except coincide.Refusal as refusal:
    assert_type(refusal.kind, str)
    assert_type(refusal.places[0].row, int | None)
    assert_type(refusal.remedies[0], coincide.Remedy)
    coincide.alpha("ratings.csv", **refusal.remedies[0]).to_frame()
    print(refusal.remedy)  # error

# Records
assert_type(coincide.record.verify("review.json"), coincide.record.Verification)
assert_type(coincide.record.run("review.json", scores), coincide.Outcome)
coincide.record.sign("review.json")  # error
coincide.record.verfy("review.json")  # error
