"""Each option of the Reading turns a table as people keep it into the plain matrix that it stands for."""

import json
import shlex

import numpy as np
import pytest

import coincide

from samples import noisy

MATRIX = noisy(1, 24, 3, 3).astype(int) - 1
WORDS = np.array(["low", "mid", "high"])
NAMES = ["Ana", "Bo", "Cy"]
RATINGS = [(f"clip {i}", NAMES[j], WORDS[x]) for (i, j), x in np.ndenumerate(MATRIX)]


def alpha(matrix, **options):
    return pytest.approx(coincide.alpha(np.asarray(matrix, float), **options).estimate)


def table(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


WIDE = table("Clip,Ana,Bo,Cy", [(f"clip {i}", *WORDS[row]) for i, row in enumerate(MATRIX)])


def test_where_keeps_or_drops_rows(write):
    path = write(
        table("Clip,Round,Ana,Bo,Cy", [(i, "Pilot" if i < 9 else "main", *row) for i, row in enumerate(MATRIX)])
    )
    assert coincide.alpha(path, where={"Round": "pilot"}).estimate == alpha(MATRIX[:9])
    assert coincide.alpha(path, where="Round!=pilot").estimate == alpha(MATRIX[9:])
    with pytest.raises(coincide.Refusal, match="final"):
        coincide.alpha(path, where={"Round": "final"})


def test_an_excluded_unit_is_listed_with_its_reason(write):
    result = coincide.alpha(write(WIDE), exclude={"Clip 0": "no sound"})
    assert result.estimate == alpha(MATRIX[1:])
    assert [(each.unit, each.reason) for each in result.excluded] == [("clip 0", "no sound")]


def test_recode_merges_labels_and_names(write):
    assert coincide.alpha(write(WIDE), recode={"MID": "low"}).estimate == alpha(MATRIX == 2)
    renamed = [(unit, "Ana K." if name == "Ana" and i > 30 else name, x) for i, (unit, name, x) in enumerate(RATINGS)]
    result = coincide.alpha(write(table("unit,observer,value", renamed)), recode={"observer:Ana K.": "Ana"})
    assert (result.estimate, result.n_observers) == (alpha(MATRIX), 3)


def test_a_blank_may_be_a_rating(write):
    ticks = [(i, *("x" if x else "" for x in row)) for i, row in enumerate(MATRIX == 2)]
    assert coincide.alpha(write(table("Clip,Ana,Bo,Cy", ticks)), blank="no").estimate == alpha(MATRIX == 2)


def test_one_observer_who_types_the_zeros_that_another_leaves_blank(write):
    rows = [(i, int(a) or "", int(b)) for i, (a, b, _) in enumerate(MATRIX == 2)]
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(path := write(table("Clip,Ana,Bo", rows)))
    assert coincide.alpha(path, **stop.value.remedies[0]).estimate == alpha(MATRIX[:, :2] == 2)


def test_complete_cases_lists_the_others(write):
    result = coincide.alpha(write(WIDE + "clip 99,low,,low\n"), complete_cases=True)
    assert (result.estimate, [each.unit for each in result.excluded]) == (alpha(MATRIX), ["clip 99"])


def two_variables(write):
    rows = [(i, *row, *(2 - MATRIX[::-1][i])) for i, row in enumerate(MATRIX)]
    return write(table("Clip,Ana_tone,Bo_tone,Cy_tone,Ana_pace,Bo_pace,Cy_pace", rows))


def test_each_variable_has_a_result_and_may_have_its_own_level(write):
    results = coincide.alpha(two_variables(write), columns="{observer}_{variable}", level={"pace": "ordinal"})
    assert [each.estimate for each in results] == [alpha(MATRIX), alpha(2 - MATRIX[::-1], level="ordinal")]


def test_pooled_variables_are_one_table(write):
    result = coincide.alpha(two_variables(write), columns="{observer}_{variable}", pool=True)
    assert result.estimate == alpha(np.vstack([MATRIX, 2 - MATRIX[::-1]]))


def test_headings_that_cross_without_a_separator_are_asked_about(write):
    rows = [(i, *(row * 10 + i * 3), *(row * 10 + i * 3 + 1)) for i, row in enumerate(MATRIX)]
    with pytest.raises(coincide.Refusal, match="two parts"):
        coincide.icc(write(table("Child,pre1,pre2,pre3,post1,post2,post3", rows)), model="one-way", measure="single")


def test_a_cell_may_list_the_ratings(write):
    path = write(table("Clip,Votes", [(f"c{i}", "|".join(WORDS[row])) for i, row in enumerate(MATRIX)]))
    assert coincide.alpha(path, value="Votes", lists=True).estimate == alpha(MATRIX)


def test_unnamed_observers_may_stand_in_any_order(write):
    scores = MATRIX * 7 + np.arange(24)[:, None]
    rows = [(100 + i, MATRIX[i, j] == 2, MATRIX[i, j] == 0, scores[i, j]) for j in range(3) for i in range(24)]
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(path := write(table("story id,Funny,Dull", [row[:3] for row in rows])))
    assert [each.estimate for each in coincide.alpha(path, **stop.value.remedies[0])] == [
        alpha(MATRIX == 2),
        alpha(MATRIX == 0),
    ]
    path, form = write(table("story id,Funny,Dull,Words", rows)), {"model": "one-way", "measure": "single"}
    found = coincide.icc(path, unit="story id", value="Words", unnamed=True, **form)
    assert found.estimate == pytest.approx(coincide.icc(scores, **form).estimate)


def test_sets_ignore_their_order(write):
    sets = [["a;b", "b;a"], ["a", "A"], ["b; c", "c;b"]]
    rows = [(i, *(sets[x][j % 2] for j, x in enumerate(row))) for i, row in enumerate(MATRIX)]
    assert coincide.alpha(write(table("Clip,Ana,Bo,Cy", rows)), sets=True).estimate == alpha(MATRIX)


def test_roles_in_cells_and_above_the_table(write, tmp_path):
    path = write(table("Key,Code", [(f"{unit} by {name}", x) for unit, name, x in RATINGS]))
    assert coincide.alpha(path, cells={"Key": "{unit} by {observer}"}, value="Code").estimate == alpha(MATRIX)
    files = [
        write(f"Coder: {name}\n\n" + table("Clip,Code", [(u, x) for u, n, x in RATINGS if n == name]), f"{i}.csv")
        for i, name in enumerate(NAMES)
    ]
    result = coincide.alpha(files, lines={"observer": "Coder"})
    assert (result.estimate, list(result.data.observers)) == (alpha(MATRIX), NAMES)


def test_rows_that_describe_the_columns_are_skipped(write):
    header, body = WIDE.split("\n", 1)
    questions = "The clip as it is named in the folder," + ",".join(["How loud is the speaker on the whole?"] * 3)
    codes = ",".join('"{""ImportId"":""QID%d_TEXT""}"' % i for i in range(4))  # noqa: UP031
    result = coincide.alpha(write(f"{header}\n{questions}\n{codes}\n{body}"))
    assert (result.estimate, list(result.data.observers)) == (alpha(MATRIX), NAMES)
    assert "Skipped rows 2, 3 below the header" in str(result).partition("Result")[0]


def test_a_saved_reading_serves_other_files_and_leaves_out_what_holds_once(write, tmp_path):
    saved, header = tmp_path / "reading.toml", "Who,What,Said"
    rows = [(name, unit, x) for unit, name, x in RATINGS]
    given = {"unit": "What", "observer": "Who", "value": "Said", "recode": {"mid": "low"}}
    coincide.alpha(write(table(header, rows)), **given, exclude={"clip 0": "late"}, save_reading=saved)
    assert coincide.alpha(write(table(header, rows[:45]), "next.csv"), reading=saved).estimate == alpha(
        MATRIX[:15] == 2
    )


def test_saving_a_reading_replaces_no_other_file(write):
    with pytest.raises(coincide.Refusal, match="left alone"):
        coincide.alpha(path := write(WIDE), save_reading=write("keep = true", "notes.toml"))
    assert path.with_name("notes.toml").read_text() == "keep = true"


def test_the_command_that_a_refusal_prints_runs(write, shell):
    stop = shell("alpha", two_variables(write).name)
    printed = next(line for line in stop.stderr.splitlines() if line.strip().startswith("coincide "))
    found = shell(*shlex.split(printed)[1:], "--json")
    assert (stop.returncode, found.returncode) == (2, 0)
    assert json.loads(found.stdout)[0]["estimate"] == alpha(MATRIX)


def test_nested_folders_are_asked_about_and_an_exclusion_lists_each_unit(tmp_path):
    for (i, j), x in np.ndenumerate(MATRIX):
        path = tmp_path / "study" / f"week {i // 12}" / NAMES[j] / f"film {i // 6}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text((path.read_text() if path.exists() else "Clip,Code\n") + f"{i % 6 + 1},{WORDS[x]}\n")
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(tmp_path)
    assert coincide.alpha(tmp_path, **stop.value.remedies[0]).estimate == alpha(MATRIX)
    fewer = coincide.alpha(tmp_path, **stop.value.remedies[0], exclude={"1": "practice"})
    assert (fewer.estimate, fewer.n_excluded) == (alpha(MATRIX[np.arange(24) % 6 > 0]), 4)


@pytest.mark.parametrize("label", ["<b>low</b>", "**low**", "low?"])
def test_a_label_in_markup_is_asked_about(write, label):
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(path := write(WIDE.replace("low", label, 1)))
    assert coincide.alpha(path, **stop.value.remedies[0]).estimate == alpha(MATRIX)


def test_a_table_that_was_pasted_twice(write):
    with pytest.raises(coincide.Refusal, match="Rows 74 to 145 repeat rows 2 to 73") as stop:
        coincide.alpha(path := write(table("Item,Rater,Code", RATINGS * 2)))
    assert coincide.alpha(path, **stop.value.remedies[0]).estimate == alpha(MATRIX)


def test_where_may_look_at_an_observers_ratings(write):
    found = coincide.alpha(write(WIDE), observers=["Ana", "Bo"], where="Ana!=low")
    assert found.estimate == alpha(MATRIX[MATRIX[:, 0] > 0, :2])


def test_measurements_with_a_word_among_them_are_no_categories_and_name_no_units(write):
    rows = [
        (f"{i * 7 % 24 * 1.37 + 0.01:.2f}" if i % 9 else "uncoded", f"{i * 7 % 24 * 1.37:.2f}", *WORDS[row])
        for i, row in enumerate(MATRIX)
    ]
    path = write(table("Secs A,Secs B,Ana,Bo,Cy", rows))
    assert coincide.alpha(path, observers=NAMES, missing="uncoded").estimate == alpha(MATRIX)
    with pytest.raises(coincide.Refusal, match="look like measurements"):
        coincide.alpha(path, observers=["Secs A", "Secs B"])


def test_a_name_that_fits_the_pattern_of_the_headings_is_no_observer(write):
    rows = [(i // 2, ["play", "meal"][i % 2], *row[:2], *row[1:]) for i, row in enumerate(MATRIX)]
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(path := write(table("id,activity_kind,c1_tone,c2_tone,c1_pace,c2_pace", rows)))
    found = coincide.alpha(path, **stop.value.remedies[0])
    assert [each.estimate for each in found] == [alpha(MATRIX[:, :2]), alpha(MATRIX[:, 1:])]


@pytest.mark.parametrize("header", ["Film,Verdict", "Film,Funny,Dull"])
def test_unnamed_observers_under_any_heading(write, header):
    rows = [(f"f{i}", x == 2, x == 0)[: header.count(",") + 1] for (i, _), x in np.ndenumerate(MATRIX)]
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(path := write(table(header, rows)))
    found = coincide.alpha(path, **stop.value.remedies[0])
    assert found.to_frame()["estimate"][0] == alpha(MATRIX == 2)
