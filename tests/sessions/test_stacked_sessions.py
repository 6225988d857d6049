"""Sessions under titles or across the page, and totals with words or initials beside them."""

import pytest
from sessions.by_hand import upload

import coincide

MARKS = {1: ("1101", "1100"), 2: ("0011", "0011"), 3: ("1000", "1110")}  # 3, 4 and 2 of 4 agree
COUNTS = {1: (10, 8), 2: (7, 7), 3: (3, 6), 4: (9, 12)}  # 80, 100, 50 and 75
HEADER = "Interval,Dana,Priya "


def block(session):
    return "".join(f"{i},{a},{b} " for i, (a, b) in enumerate(zip(*MARKS[session], strict=True), 1))


def totals(header, row):
    return upload(" ".join([header, *(row.format(s=s, a=a, b=b, who="DK"[s % 2]) for s, (a, b) in COUNTS.items())]))


def figures(source, **options):
    study = coincide.study(source, **{"method": "total-count", **options})
    return [(pytest.approx(group.mean), group.n_checked) for group in study.groups]


def answered(source, match, **options):
    with pytest.raises(coincide.Refusal, match=match) as stop:
        figures(source, **options)
    return figures(source, **stop.value.remedies[0])


@pytest.mark.parametrize("title", ["Session~{},,", "Session:~{},,", "Session,{},", "3/1{}/2026,,", "Day~{},3/14/2026,"])
@pytest.mark.parametrize("repeated", [False, True])
def test_sessions_under_titles(title, repeated):
    blocks = "".join(f"{title.format(s)} {HEADER if repeated else ''}{block(s)}" for s in MARKS)
    assert figures(upload((blocks if repeated else HEADER + blocks).strip()), method="interval") == [(75, 3)]


@pytest.mark.parametrize("remark", ["", "~morning"])
def test_a_log_under_titles(remark):
    rows = ["Observer,Behavior,Time"]
    for session, counts in COUNTS.items():
        rows.append(f"Session~{session}{remark},,")
        rows += [f"{who},hit,0:{10 + 3 * i}" for who, n in zip("DP", counts, strict=True) for i in range(n)]
    assert figures(upload(" ".join(rows))) == [(76.25, 4)]


def test_blocks_of_other_clients_are_not_given_to_the_first():
    blocks = (f"Client:~{client},, Session~{s},, {HEADER}{block(s)}" for s, client in zip(MARKS, "AAB", strict=True))
    with pytest.raises(coincide.Refusal):
        figures(upload("".join(blocks).strip()), method="interval")


@pytest.mark.parametrize("row", ["{s},{a}x,{b}X", "{s},x{a},x{b}", "{s},{a}~times,{b}"])
def test_counts_of_times(row):
    assert figures(totals("Session,Dana,Priya", row)) == [(76.25, 4)]


def test_initials_that_sign_each_row_are_not_taken_as_clients():
    assert answered(totals("Session,RBT,BCBA,Initials", "{s},{a},{b},{who}"), "Whose initials") == [(76.25, 4)]


def test_sessions_across_under_a_heading_in_the_corner():
    assert answered(upload("Session,1,2,3,4 Dana,10,7,3,9 Priya,8,7,6,12"), "numbers beside it") == [(76.25, 4)]


def test_sessions_side_by_side_keep_both_observers():
    header = ",".join(["Interval", *(f"S{s}~{who}" for s in MARKS for who in ("Dana", "Priya"))])
    rows = [",".join([str(i + 1), *(marks[i] for pair in MARKS.values() for marks in pair)]) for i in range(4)]
    assert figures(upload(" ".join([header, *rows])), method="interval") == [(75, 3)]


@pytest.mark.parametrize("heading", ["{who}~{i}", "T{i}~{who}"])
def test_numbers_beside_the_observers_are_not_taken_as_behaviors(heading):
    header = ",".join(["Session", *(heading.format(who=who, i=i) for who in ("Dana", "Priya") for i in range(1, 5))])
    source = upload(" ".join([header, *(",".join([str(s), *one, *other]) for s, (one, other) in MARKS.items())]))
    assert answered(source, "What do the numbers", method="interval") == [(75, 3)]


def test_titles_that_also_name_a_phase():
    blocks = "".join(f"Session~{s}~(Baseline),, {block(s)}" for s in MARKS)
    assert figures(upload((HEADER + blocks).strip()), method="interval") == [(75, 3)]
