"""The public names: their stub is current, their docstrings' examples run, and the types load only when wanted."""

import doctest
import inspect
import pydoc
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import coincide
from coincide.api import COMMANDS, types

from samples import EXAMPLES

ROOT = Path(__file__).parents[2]
FUNCTIONS = [getattr(coincide, name.replace("-", "_")) for name in COMMANDS]
STEPS = [getattr(coincide.record, name) for name in "new freeze load run correct amend sign verify report".split()]


def test_the_stub_is_current():
    tool = runpy.run_path(str(ROOT / "tools" / "write_stub.py"))
    current = tool["STUB"].read_text("utf-8") == tool["stub"]()
    assert current, "An option or a command has changed. Run `make stub`."


@pytest.mark.parametrize("public", [coincide, *FUNCTIONS, *STEPS], ids=lambda public: public.__name__)
def test_the_docstring_has_an_example_that_runs(public, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    examples = doctest.DocTestParser().get_doctest(public.__doc__, {}, public.__name__, None, None)
    assert any(public.__name__ in example.source for example in examples.examples)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_help_in_python_explains_every_keyword_and_shows_no_flag(function):
    text = pydoc.render_doc(function, renderer=pydoc.plaintext)
    keywords = inspect.signature(function).parameters.keys() - {"data", "more"}
    assert {name for name in keywords if f" {name}: " not in text} == set()
    assert re.findall(r"--[a-z-]+", text) == []


def test_every_public_name_is_there_and_no_other():
    assert set(types.__all__) <= set(coincide.__all__) <= set(dir(coincide))
    assert [name for name in coincide.__all__ if not hasattr(coincide, name)] == []
    assert not hasattr(coincide, "alhpa")


def test_importing_loads_neither_the_record_nor_the_other_types():
    script = "import sys, coincide; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {coincide.record.__name__, types.__name__} & set(loaded)


@pytest.mark.parametrize(("incomplete", "working"), [(False, "AnovaWorking"), (True, "REMLWorking")])
def test_incomplete_alone_settles_the_working_of_an_icc(incomplete, working):
    scores = [[12, 14], [15, 16], [9, 9], [20, 23]]
    result = coincide.icc(scores, agreement="absolute", measure="single", incomplete=incomplete)
    assert isinstance(result.working, getattr(coincide, working))
