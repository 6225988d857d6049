"""What mypy and pyright make of users' scripts. They belong to the lint extra, so `make lint` runs this file."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = Path(__file__).with_name("user_script.py")
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def printed_by(checker, *arguments):
    done = subprocess.run([sys.executable, "-m", checker, *arguments], capture_output=True, encoding="utf-8", cwd=ROOT)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.stdout


def mypy(files):
    found = map(json.loads, printed_by("mypy", "--output", "json", *files).splitlines())
    return [(Path(each["file"]).name, each["line"], each["message"]) for each in found if each["severity"] == "error"]


def pyright(files):
    """With `--outputjson` its wrapper does not look online for a newer release."""
    found = json.loads(printed_by("pyright", "--outputjson", "--pythonpath", sys.executable, *files))
    return [
        (Path(each["file"]).name, each["range"]["start"]["line"] + 1, each["message"])
        for each in found["generalDiagnostics"]
        if each["severity"] == "error"
    ]


@pytest.fixture(scope="module", params=[mypy, pyright])
def errors(request, tmp_path_factory):
    """One checker's errors in the script, and in the Python of each page of the manual."""
    folder = tmp_path_factory.mktemp("manual")
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        if blocks := PYTHON_BLOCK.findall(page.read_text("utf-8")):
            (folder / f"page_{page.stem.replace('-', '_')}.py").write_text("".join(blocks), "utf-8")
    assert (folder / "page_python.py").exists()
    return request.param([SCRIPT, *folder.iterdir()])


def test_a_script_has_errors_where_it_is_wrong_and_nowhere_else(errors):
    lines = SCRIPT.read_text("utf-8").splitlines()
    expected = {number for number, line in enumerate(lines, 1) if line.endswith("# error")}
    found = {number: message for name, number, message in errors if name == SCRIPT.name}
    assert {lines[number - 1]: found[number] for number in found.keys() - expected} == {}
    assert [lines[number - 1] for number in expected - found.keys()] == []


def test_the_manual_has_no_errors(errors):
    assert [each for each in errors if each[0] != SCRIPT.name] == []
