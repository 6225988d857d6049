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
        (table("Session,Ann,Bo\nInitials,AB,CD"), SCORES, {}),
        (table("Session,Ann,Bo\n,(count),(count)"), SCORES, {}),
        (table("Seconds,Ann,Bo", name="{}.5"), SCORES, {}),
        (table(foot="Probe,2,2"), [*SCORES, [2, 2]], {}),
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


MEANS = "".join(f"{i},Mean,{sum(row) / 2}\n" for i, row in enumerate(SCORES, 1))


@pytest.mark.parametrize(
    ("text", "rows", "options"),
    [
        (table("id,Ann,Bo,Summe", more=lambda a, b: a + b), SCORES, {}),
        (table("id,Ann,Bo,Promedio", more=lambda a, b: (a + b) / 2), SCORES, {}),
        (table("id,Ann,Bo,A-B", more=lambda a, b: a - b), SCORES, {}),
        (table("id,Ann,Bo,Max", more=max), SCORES, {}),
        (table("id,Ann,Bo,Pa", more=lambda a, b: int(a == b)), SCORES, {}),
        (table("id,Ann,Bo,Total time", more=lambda a, _: a + 9), SCORES, {}),
        (table("id,Ann,Bo,,Result", more=lambda a, _: ",0.8" if a == 3 else ","), SCORES, {}),
        ("Item B,1,2\nItem C,3,3\nItem D,2,2", SCORES[:3], {}),
        ("Interval,1,2,3,4,5,6\n" + BY_OBSERVER, SCORES, {}),
        (listed(MEANS), SCORES, {"layout": "long"}),
        (listed("Total,Ann,16\nTotal,Bo,15"), SCORES, {"layout": "long"}),
        (listed("Insgesamt,Ann,16\nInsgesamt,Bo,15"), SCORES, {"layout": "long"}),
        ("u1,1,2\nu2,3,0\nu3,0,3", [[1, 2], [3, 0], [0, 3]], {"layout": "counts"}),
        ("5,1\n2,7", [[5, 1], [2, 7]], {"layout": "table"}),
        (table(foot="Kappa,0.5,"), SCORES, {"id": "Session"}),
        (table(foot="Week 1 total,9,9"), SCORES, {}),
        (table(foot="Summe,16,15\nMittel,2.67,2.5"), SCORES, {}),
        (table(rows=ANSWERS, foot="Richtig,3/6,3/6"), ANSWERS, {}),
        (table("Session,Phase,Ann,Bo", name="{},x", foot=",,16,15"), SCORES, {"observers": "Ann,Bo"}),
        ([["Ann", "Bo"], *SCORES], SCORES, {}),
        ([["Ann", "Bo"], *ANSWERS * 2], ANSWERS * 2, {}),
        ([["R1", "R2"], *ANSWERS], ANSWERS, {}),
        ([[f"s{i}", *row] for i, row in enumerate(ANSWERS)], ANSWERS, {}),
        ([[i, *row] for i, row in enumerate(ANSWERS)], ANSWERS, {}),
    ],
)
def test_a_doubtful_line_is_asked_about_and_the_first_remedy_leaves_it_out(text, rows, options):
    with pytest.raises(Refusal) as refusal:
        alpha(text, **options)
    remedy = {name: value for name, value in refusal.value.remedies[0].items() if name != "ci"}
    assert same(text, rows, **remedy)


def test_no_header_settles_the_doubt_about_a_first_row():
    assert coincide.percent([["R1", "R2"], *ANSWERS], no_header=True).n_units == 7


def test_rare_labels_in_the_first_row_are_ratings():
    assert coincide.percent([["maybe", "unsure"], *ANSWERS * 2, ["yes", "never"]]).estimate == pytest.approx(8 / 14)
