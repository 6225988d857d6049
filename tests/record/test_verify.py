import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from record.plans import WHY, example, filled, resealed, sign_all, worked

from coincide import Refusal, record
from coincide.record import Record, chain, verify_content

VERSION = b'"version": %d' % chain.VERSION


@pytest.fixture(scope="module")
def content():
    found = worked()
    found.correct(unit=4, observer="O2", value="C", **WHY)
    sign_all(found)
    return found.to_bytes()


def edited(content, path, value):
    file = holder = json.loads(content)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    return file


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (
            (0, "plan", "design", "construct"),
            "Else",
            "entry 1 (freeze): a change was made to the plan, at 'plan.design.construct'",
        ),
        ((0, "plan", "review", "threshold"), 0.5, "plan.review.threshold"),
        ((0, "plan", "design", "added"), "x", "plan.design.added"),
        ((1, "data", "rows", 4, 2), "A", "entry 2 (run): a change was made to the ratings, at 'data.rows 5'"),
        ((1, "result", 0, "estimate"), 0.9, "entry 2 (run): a change was made to the result"),
        ((2, "reason"), "None", "entry 3 (correction): a change was made to the entry, at 'reason'"),
        ((3, "approved"), True, "entry 4 (signature): a change was made to the entry, at 'approved'"),
        ((3, "hash"), "0", "entry 4 (signature): its hashes"),
    ],
)
def test_an_edit_by_hand_is_named(content, path, value, place):
    text = json.dumps(edited(content, ("entries", *path), value))
    assert place in verify_content(text).faults[0]
    with pytest.raises(Refusal, match="does not verify"):
        Record.from_bytes(text)


@pytest.mark.parametrize(
    ("order", "place"),
    [
        ((0, 1, 3, 4, 5), "Before entry 3"),
        ((0, 1, 2, 4, 3, 5), "Before entry 4"),
        ((1, 2, 3, 4, 5), "Before entry 1"),
        ((0, 1, 2, 3, 4, 5, 5), "Before entry 7"),
        ((0, 1), "After entry 2"),
    ],
)
def test_a_dropped_moved_or_repeated_entry_is_named(content, order, place):
    file = json.loads(content)
    file["entries"] = [file["entries"][i] for i in order]
    assert verify_content(json.dumps(file)).faults[0].startswith(place)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ((1, "result", 0, "estimate"), 0.5329, "has estimate 0.5329, but the data give 0.5328"),
        ((1, "result", 1, "low"), None, "the comparison has low None"),
        ((1, "data", "rows", 0, 1), "B", "entry 2 (run): the result has estimate"),
        ((1, "data", "rows", 0), ["1"], "one cell per column"),
        ((2, "change", "old"), "A", "The rating to correct is 'B'"),
        ((3, "gate"), "legal", "no review called 'legal'"),
        ((3, "extra"), 1, "unknown field"),
        ((0, "plan", "analysis", "weights"), "weights.csv", "written out row by row"),
        ((0, "plan", "analysis", "report"), "out.html", "does not take 'report'"),
    ],
)
def test_results_are_recomputed_even_under_a_new_chain(content, path, value, words):
    assert words in verify_content(resealed(edited(content, ("entries", *path), value))).faults[0]


def test_a_rewritten_or_shortened_trail_shows_only_against_a_fingerprint(content):
    file = json.loads(content)
    shortened = resealed(file | {"entries": file["entries"][:2]})
    assert verify_content(shortened)
    assert not verify_content(shortened, file["fingerprint"])
    assert "4 entries added since" in str(verify_content(content, file["entries"][1]["hash"][:16]))


def test_other_wording_and_last_digits_still_verify(content):
    file = json.loads(content)
    figure = file["entries"][1]["result"][0]
    figure |= {"name": "Another name", "estimate": figure["estimate"] + 1e-12, "working": {"since_renamed": 3}}
    assert verify_content(resealed(file))


def test_a_bootstrap_from_another_numpy_verifies_with_a_note():
    found = Record.freeze(filled("ac1", ci="bootstrap", resamples=100))
    found.run(example("ac1-ratings.csv"))
    file = edited(found.to_bytes(), ("entries", 1, "result", 0, "low"), 0.123)
    assert not verify_content(resealed(file))
    file["entries"][1]["software"]["numpy"] = "1.0"
    assert "its limits could not be" in verify_content(resealed(file)).notes[0]


def test_sorted_keys_are_no_edit_and_keep_the_order_of_the_categories():
    found = Record.freeze(filled("ac1", "BAC", weights="linear"))
    found.run(example("ac1-ratings.csv"))
    again = Record.from_bytes(json.dumps(json.loads(found.to_bytes()), sort_keys=True))
    assert (again.outcome().categories, list(again.plan.to_dict()["definitions"])) == (["B", "A", "C"],) * 2


def test_spacing_and_encoding_are_no_edit(content):
    text = content.decode()
    for saved in (text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16"), json.dumps(json.loads(text))):
        assert verify_content(saved)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: b"",
        lambda content: b"[" * 100_000,
        lambda content: b"\xff" + content,
        lambda content: b'{"estimate": 1}',
        lambda content: content.replace(VERSION, b'"version": true'),
        lambda content: content.replace(VERSION, VERSION + b', "note": 1'),
        lambda content: content.replace(b'"estimate":', b'"estimate": 0.9, "estimate":', 1),
    ],
)
def test_a_damaged_record_fails_and_is_left_untouched(content, damage, write):
    path = write(damage(content), "review.json")
    assert not record.verify(path)
    with pytest.raises(Refusal, match="left as it is"):
        record.correct(path, unit=1, observer="O1", value="B", **WHY)
    assert path.read_bytes() == damage(content)


def test_a_later_version_is_refused_not_failed(content):
    with pytest.raises(Refusal, match="later release"):
        verify_content(content.replace(VERSION, b'"version": 99'))


@given(st.data())
def test_no_changed_character_passes_unless_it_means_the_same(content, data):
    at = data.draw(st.integers(0, len(content) - 1))
    changed = content[:at] + data.draw(st.sampled_from([b"", b"1", b"x", b'"', b"[", b"-"])) + content[at + 1 :]
    if VERSION + b"," in changed and verify_content(changed):
        assert json.loads(changed) == json.loads(content)


def test_the_version_1_record_verifies_and_can_be_extended():
    """The file is never regenerated. If this fails, records in users' hands no longer verify."""
    kept = (Path(__file__).parent / "version-1.json").read_bytes()
    assert verify_content(kept, "80a1dc18e73c9ebc").n_results == 3
    found = Record.from_bytes(kept)
    assert found.trail[1][1].result[0].estimate == pytest.approx(73 / 137)
    found.correct(unit=4, observer="O2", value="B", **WHY)
    assert verify_content(found.to_bytes()).n_results == 4
