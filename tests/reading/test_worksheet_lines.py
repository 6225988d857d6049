"""Summaries, remarks and second headers are skipped or refused, and never counted as ratings."""

import pytest

import coincide
from coincide import Refusal
from coincide.data.dataset import Upload

SCORES = [[1, 2], [3, 3], [2, 2], [4, 3], [1, 1], [5, 4]]
ANSWERS = [["yes", "yes"], ["no", "yes"], ["no", "no"], ["yes", "yes"], ["no", "no"], ["yes", "no"]]
COUNTS = [[3, 0], [2, 1], [0, 3], [1, 2], [3, 0], [0, 3]]
BY_OBSERVER = "Ann,1,3,2,4,1,5\nBo,2,3,2,3,1,4\n"


def table(header="Session,Ann,Bo", rows=SCORES, more=None, foot="", name="{}"):
    lines = [[name.format(i), *row, *([more(*row)] if more else [])] for i, row in enumerate(rows, 1)]
    return "\n".join([header, *(",".join(map(str, line)) for line in lines), foot])


def listed(more):
    lines = [f"{i},Ann,{a}\n{i},Bo,{b}\n" for i, (a, b) in enumerate(SCORES, 1)]
    return "unit,observer,value\n" + "".join(lines) + more


def alpha(text, **options):
    result = coincide.alpha(Upload("a.csv", text.encode()) if isinstance(text, str) else text, ci="none", **options)
    return result.estimate, result.n_units, result.n_ratings


def same(text, rows, **options):
    plain = {"layout": options["layout"]} if options.get("layout") in ("counts", "table") else {}
    return alpha(text, **options) == pytest.approx(alpha(rows, **plain))


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("IOA", lambda a, b: f"{min(a, b) / max(a, b):.0%}"),
        ("Total count IOA", lambda a, b: f"{100 * min(a, b) / max(a, b):.1f}"),
        ("Smaller/Larger", lambda a, b: f"{min(a, b) / max(a, b):.2f}"),
        ("Exact agreement", lambda a, b: int(a == b)),
        ("Disagree", lambda a, b: int(a != b)),
        ("Abs diff", lambda a, b: abs(a - b)),
        ("Mean of A and B", lambda a, b: (a + b) / 2),
        ("Total duration", lambda a, b: a + b),
        ("Σ", lambda a, b: a + b),
    ],
)
def test_a_derived_column_is_skipped(name, more):
    assert same(table(f"Session,Ann,Bo,{name}", more=more), SCORES)


@pytest.mark.parametrize(
    ("text", "rows", "options"),
    [
        (table(foot="Min,1,1\nMax,5,4\nM,2.67,2.5"), SCORES, {}),
        (table(foot="Total responses,16,15"), SCORES, {}),
        (table(foot="Note: Bo was late,,"), SCORES, {}),
        (table(rows=ANSWERS, foot="Total,3,3\n% yes,50%,50%"), ANSWERS, {}),
        (table("Client,Session,Ann,Bo", name="x,{}", foot="Total,,16,15"), SCORES, {"observers": "Ann,Bo"}),
        (table("Session,Client,Ann,Bo", name="{},x", foot=",Total,16,15"), SCORES, {"observers": "Ann,Bo"}),
        (table(",Observer 1,Observer 2\nSession,Ann,Bo"), SCORES, {}),
        (table("Client: JD,Behavior: SIB,Session: 4\nInterval,Ann,Bo"), SCORES, {}),
        (table("Session,Total A,Total B"), SCORES, {}),
        (table("Session,Ann,Bo,Max", more=lambda a, _: a), [[a, b, a] for a, b in SCORES], {}),
        ("Client,JD\nDate,3/1/26\n\nInterval,1,2,3,4,5,6\n" + BY_OBSERVER, SCORES, {"layout": "observers"}),
        (",10,20,30,40,50,60\n" + BY_OBSERVER, SCORES, {"layout": "observers"}),
        (table("Item,Agree,Disagree,Total", COUNTS, more=lambda *_: 3), COUNTS, {"layout": "counts"}),
        (table("Item,a,b,Raters", COUNTS, more=lambda *_: 3), COUNTS, {"layout": "counts"}),
        (table("Item,a,b", COUNTS, foot="p_j,0.5,0.5"), COUNTS, {"layout": "counts"}),
        (",Y,N\nY,5,5\nN,2,3", [[5, 5], [2, 3]], {"layout": "table"}),
        (",Y,N,Total\nY,5,5,10\nN,2,3,5\nTotal,7,8,15", [[5, 5], [2, 3]], {"layout": "table"}),
        (",a,b,Σ\na,5,1,6\nb,2,7,9\nΣ,7,8,15", [[5, 1], [2, 7]], {"layout": "table"}),
    ],
)
def test_a_worksheet_gives_the_result_of_its_ratings(text, rows, options):
    assert same(text, rows, **options)


BOTH = {"observers": "Ann,Bo"}
MEANS = "".join(f"{i},Mean,{sum(row) / 2}\n" for i, row in enumerate(SCORES, 1))


@pytest.mark.parametrize(
    ("text", "rows", "options", "message", "remedy"),
    [
        (table("id,Ann,Bo,Summe", more=lambda a, b: a + b), SCORES, {}, "sum, difference or mean", BOTH),
        (table("id,Ann,Bo,Promedio", more=lambda a, b: (a + b) / 2), SCORES, {}, "or mean", BOTH),
        (table("id,Ann,Bo,A-B", more=lambda a, b: a - b), SCORES, {}, "difference", BOTH),
        (table("id,Ann,Bo,Max", more=max), SCORES, {}, "named like a summary", BOTH),
        (table("id,Ann,Bo,Pa", more=lambda a, b: int(a == b)), SCORES, {}, "named like a summary", BOTH),
        (table("id,Ann,Bo,Total time", more=lambda a, _: a + 9), SCORES, {}, "named like a summary", BOTH),
        (table("id,Ann,Bo,,Result", more=lambda a, _: ",0.8" if a == 3 else ","), SCORES, {}, "stands apart", BOTH),
        (table(foot="Probe,2,2"), [*SCORES, [2, 2]], {}, "--id 'Session'", {"id": "Session"}),
        (table("Seconds,Ann,Bo", name="{}.5"), SCORES, {}, "--id 'Seconds'", {"id": "Seconds"}),
        ("Item B,1,2\nItem C,3,3\nItem D,2,2", SCORES[:3], {}, "--no-header", {"no_header": True}),
        ("Interval,1,2,3,4,5,6\n" + BY_OBSERVER, SCORES, {}, "--layout observers", {"layout": "observers"}),
        (",5,9,2,7,8,3\n" + BY_OBSERVER, SCORES, {"layout": "observers"}, "--observers", BOTH),
        (listed(MEANS), SCORES, {"layout": "long"}, "'Mean' looks like a summary", BOTH),
        ("u1,1,2\nu2,3,0\nu3,0,3", [[1, 2], [3, 0], [0, 3]], {"layout": "counts"}, "--no-header", {"no_header": True}),
        ("5,1\n2,7", [[5, 1], [2, 7]], {"layout": "table"}, "--no-header", {"no_header": True}),
    ],
)
def test_a_doubtful_line_and_its_remedy(text, rows, options, message, remedy):
    with pytest.raises(Refusal, match=message):
        alpha(text, **options)
    assert same(text, rows, **options, **remedy)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table(foot="Kappa,0.5,"), {"id": "Session"}, "'Kappa'"),
        (table(foot="Week 1 total,9,9"), {}, "'Week 1 total'"),
        (table("Session,Ann,Bo\nInitials,AB,CD"), {}, "'Initials'"),
        (table("Session,Ann,Bo\n,(count),(count)"), {}, "part of the header"),
        (table("Session,Phase,Ann,Bo", name="{},x", foot=",,16,15"), BOTH, "sums of all"),
        ([["Ann", "Bo"], *SCORES], {}, "part of the header"),
        (listed("Total,Ann,16\nTotal,Bo,15"), {"layout": "long"}, "'Total' looks like a summary"),
        (",a,b,c\na,5,1,0\nb,2,7,1\nc,1,1,1\nd,0,1,0", {}, "--layout table"),
    ],
)
def test_a_line_that_must_go(text, options, message):
    with pytest.raises(Refusal, match=message):
        alpha(text, **options)


ANSWERS = [["yes", "no"], ["yes", "yes"], ["no", "no"], ["yes", "yes"], ["no", "no"]]


@pytest.mark.parametrize(
    ("rows", "where"),
    [
        ([["Ann", "Bo"], *ANSWERS * 2], "row"),
        ([["Rater 1", "Rater 2"], *ANSWERS], "row"),
        ([["R1", "R2"], *ANSWERS], "row"),
        ([["unit", "Ann", "Bo"], *([i, *row] for i, row in enumerate(ANSWERS))], "row"),
        ([[f"s{i}", *row] for i, row in enumerate(ANSWERS)], "column"),
        ([[i, *row] for i, row in enumerate(ANSWERS)], "column"),
    ],
)
def test_names_in_a_list_of_words_are_not_taken_for_ratings(rows, where):
    with pytest.raises(coincide.Refusal, match=f"first {where} .* may be names"):
        coincide.percent(rows)
    labels = {str(cell) for row in rows for cell in row}
    assert coincide.percent(rows, categories=sorted(labels)).n_ratings == len(rows) * len(rows[0])


def test_no_header_and_no_id_settle_their_doubts():
    assert coincide.percent([["R1", "R2"], *ANSWERS], no_header=True).n_units == 6
    assert coincide.percent([[f"s{i}", *row] for i, row in enumerate(ANSWERS)], no_id=True).n_observers == 3


def test_rare_labels_in_the_first_row_are_ratings():
    assert coincide.percent([["maybe", "unsure"], *ANSWERS * 2, ["yes", "never"]]).estimate == pytest.approx(8 / 12)
