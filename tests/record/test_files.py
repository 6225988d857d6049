import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from record.plans import EXAMPLES, WHY, worked

from coincide import Refusal, record
from coincide.record import storage

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and modes")
CORRECT = "coincide.record.correct('review.json', unit={}, observer='O1', value='C', reason='r', source='s', by='b')"


@pytest.fixture
def path(write):
    return write(worked().to_bytes(), "review.json")


def python(path, code):
    return subprocess.Popen(
        [sys.executable, "-c", f"import coincide, os\n{code}"], cwd=path.parent, stderr=-1, text=True
    )


@posix
def test_a_kill_in_mid_write_loses_nothing_and_leaves_no_lock(path):
    before = path.read_bytes()
    writer = python(
        path, "os.fsync = lambda file: (os.ftruncate(file, 99), os.kill(os.getpid(), 9))\n" + CORRECT.format(1)
    )
    writer.communicate()
    assert (writer.returncode, path.read_bytes()) == (-9, before)
    assert path.with_name(".review.json.tmp").stat().st_mode & 0o777 == 0o600
    record.sign(path, by="Director")
    assert record.verify(path).n_entries == 3
    assert path.stat().st_mode & 0o777 == 0o600
    assert not path.with_name(".review.json.tmp").exists()


def test_a_full_disk_loses_nothing(path, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match=r"No space left on device\. Nothing was changed"):
        record.sign(path, by="Director")
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_writers_at_once_all_land(path):
    others = [python(path, CORRECT.format(unit)) for unit in (1, 2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda unit: record.correct(path, unit=unit, observer="O1", value="C", **WHY), range(3, 7)))
    assert [other.communicate()[1] for other in others] == ["", ""]
    assert [row[1] for row in record.load(path).state.data.rows[:6]] == ["C"] * 6


def test_a_writer_that_waits_too_long_is_told(path, monkeypatch):
    monkeypatch.setattr(storage, "WAIT_SECONDS", 0)
    with storage.locked(path), ThreadPoolExecutor(1) as pool, pytest.raises(Refusal, match="still working"):
        pool.submit(record.sign, path, by="Director").result()


@posix
def test_a_link_is_followed_not_replaced(path):
    (link := path.with_name("link.json")).symlink_to(path)
    record.sign(link, by="Director")
    assert link.is_symlink()
    assert record.verify(path).n_entries == 3


def test_nothing_is_overwritten(path):
    before = path.read_bytes()
    for step in (lambda: record.new("ac1", path), lambda: record.freeze(EXAMPLES / "ac1-plan.toml", path)):
        with pytest.raises(Refusal, match="already exists"):
            step()
    assert path.read_bytes() == before
    with pytest.raises(Refusal, match="no folder"):
        record.new("ac1", path.parent / "absent" / "plan.toml")


def test_the_command_line_goes_from_a_plan_to_a_report(shell, tmp_path):
    def step(*arguments):
        done = shell("record", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    step("freeze", EXAMPLES / "ac1-plan.toml", "-o", "review.json")
    assert "Planned in advance" in step("run", "review.json", EXAMPLES / "ac1-ratings.csv")
    why = [f"--{name}={text}" for name, text in WHY.items()]
    result = json.loads(step("correct", "review.json", "--unit=2", "--observer=O4", "--value=A", *why, "--json"))
    assert result["working"]["observed_agreement"] == 0.75
    assert "Draft" in step("report", "review.json", "-o", "report.md")

    path = tmp_path / "review.json"
    path.write_bytes(path.read_bytes().replace(b'["7","C"', b'["7","A"'))
    failed = shell("record", "verify", "review.json")
    assert (failed.returncode, "data.rows 7" in failed.stderr) == (1, True)


def test_the_other_steps_on_the_command_line(path, monkeypatch):
    from click.testing import CliRunner

    from coincide.cli.record import record as group

    def step(*arguments):
        return CliRunner().invoke(group, arguments, catch_exceptions=False).output

    monkeypatch.chdir(path.parent)
    assert "Wrote" in step("new", "icc", "-o", "new.toml")
    step("plan", "review.json", "-o", "plan.toml")
    plan = path.with_name("plan.toml")
    plan.write_text(plan.read_text("utf-8").replace("confidence = 0.95", "confidence = 0.9"), "utf-8")
    assert "90% confidence" in step("amend", "review.json", "plan.toml", "--reason=Journal", "--by=Me")
    assert "Still to sign: statistical" in step("sign", "review.json", "--by=Director")
    assert json.loads(step("verify", "review.json", "--json"))["n_entries"] == 4
