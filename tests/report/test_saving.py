"""Writing a report never costs the user a file."""

import errno
import os
from importlib.resources import files

import openpyxl
import pytest

import coincide
from coincide import report


@pytest.fixture
def result():
    return coincide.ac1([["a", "a"], ["a", "b"], ["b", "b"]])


@pytest.mark.parametrize("name", ["report.html", "report.md", "REPORT.XLSX"])
def test_a_report_is_private_and_replaces_an_earlier_one(result, tmp_path, name):
    path = tmp_path / name
    coincide.percent([["a", "a"], ["a", "b"]]).save(path)
    earlier = path.read_bytes()
    result.save(path)
    assert path.read_bytes() != earlier
    assert list(tmp_path.iterdir()) == [path]
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["notes.html", "notes.md", "notes.xlsx"])
def test_any_other_file_is_left_alone(result, write, name):
    path = write("My own notes", name)
    with pytest.raises(coincide.Refusal, match="left alone"):
        result.save(path)
    assert path.read_text() == "My own notes"


def test_a_workbook_that_the_user_has_edited_is_left_alone(result, tmp_path):
    path = tmp_path / "report.xlsx"
    result.save(path)
    openpyxl.load_workbook(path).save(path)
    with pytest.raises(coincide.Refusal, match="left alone"):
        result.save(path)


@pytest.mark.parametrize("pseudonymize", [False, True])
def test_a_report_that_is_read_as_data_is_left_alone(result, tmp_path, pseudonymize):
    path = tmp_path / "report.xlsx"
    result.save(path)
    before = path.read_bytes()
    with pytest.raises(coincide.Refusal, match="that the data came from"):
        coincide.ac1(path, sheet="Data", report=path, pseudonymize=pseudonymize)
    assert path.read_bytes() == before


def test_a_report_among_several_files_that_are_read_is_left_alone(result, tmp_path):
    paths = [tmp_path / "north.xlsx", tmp_path / "south.xlsx"]
    for path in paths:
        result.save(path)
    found = coincide.ac1(paths, sheet="Data", paths="{site}", by="site")
    with pytest.raises(coincide.Refusal, match="that the data came from"):
        found.save(paths[1])
    result.save(tmp_path / "other.xlsx")
    found.save(tmp_path / "other.xlsx")


def test_reports_and_records_in_a_folder_are_not_taken_for_data(tmp_path):
    for coder, codes in (("ann", "aabbab"), ("bob", "aabbaa")):
        (tmp_path / f"{coder}.csv").write_text("clip,code\n" + "".join(f"c{i},{x}\n" for i, x in enumerate(codes)))
    first = coincide.cohen(tmp_path, report=tmp_path / "report.xlsx")
    coincide.record.freeze(files("coincide") / "examples" / "ac1-plan.toml", tmp_path / "review.json")
    again = coincide.cohen(tmp_path, report=tmp_path / "report.xlsx")
    assert again.estimate == pytest.approx(2 / 3)
    assert again.to_dict() == first.to_dict()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("report.pdf", "print it"),
        ("report", "must end in"),
        ("absent/report.md", "Check that the folder exists"),
        ("x" * 300 + ".md", "Cannot write"),
        ("a\0b.md", "Cannot write"),
    ],
)
def test_a_name_that_cannot_be_written_is_refused(result, tmp_path, name, message):
    with pytest.raises(coincide.Refusal, match=message):
        result.save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_keeps_the_earlier_report(result, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "report.md"
    result.save(path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(coincide.Refusal, match="No space left"):
        report.write(result, path, report.describe(result))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("name", ["report.html", "report.md"])
@pytest.mark.parametrize("edit", [lambda text: text.replace("Result", "Finding", 1), lambda text: text + "My remark\n"])
def test_a_text_report_that_the_user_has_edited_is_left_alone(result, tmp_path, name, edit):
    path = tmp_path / name
    result.save(path)
    edited = edit(path.read_text("utf-8")).encode()
    path.write_bytes(edited)
    with pytest.raises(coincide.Refusal, match="has been edited"):
        result.save(path)
    assert path.read_bytes() == edited
