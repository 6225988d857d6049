import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import coincide
from coincide import cli
from coincide.api import COMMANDS
from coincide.options.base import declared

from samples import EXAMPLES


def test_json_equals_the_python_result(shell):
    done = shell("alpha", EXAMPLES / "alpha.csv", "--compare", "complete-cases", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == coincide.alpha(EXAMPLES / "alpha.csv", compare="complete-cases").to_dict()


def test_standard_input_and_negative_categories(shell):
    arguments = ["ac1", "-", "--categories", "-3,-2,-1", "--missing", "9", "--missing", "x", "--incomplete", "--json"]
    found = json.loads(shell(*arguments, stdin="id,A,B\n1,-1,-1\n2,-2,9\n3,x,-2\n").stdout)
    assert (found["categories"], found["n_ratings"]) == ([-3, -2, -1], 4)


def test_a_refusal_is_status_2_and_cannot_steer_the_terminal(shell):
    done = shell("ac1", "-", "--categories", "a,b", stdin="id,A,B\n1,a,\x1b[2J\n2,a,a\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "\\x1b[2J" in done.stderr
    assert "Traceback" not in done.stderr


def test_demo_shows_the_three_worked_examples(shell):
    output = shell("demo").stdout
    assert all(figure in output for figure in ("0.5328", "0.9954", "0.5823"))


def test_examples_are_copied_but_never_over_a_folder(shell, tmp_path):
    assert shell("examples").returncode == 0
    (tmp_path / "coincide-examples" / "icc.csv").write_text("mine")
    assert shell("examples").returncode == 2
    assert (tmp_path / "coincide-examples" / "icc.csv").read_text() == "mine"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_every_option_and_an_example(name):
    text = CliRunner().invoke(cli.coincide, [name, "--help"]).output
    assert f"coincide {name} " in text.partition("Examples:")[2]
    assert all(option.flag in text for option in declared(COMMANDS[name].options).values())


def test_an_array_of_numbers_loads_no_heavy_library():
    script = "import sys, coincide; coincide.ac1([[1, 1], [1, 2]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"polars", "pandas", "altair", "click", "rich", "starlette", "jinja2", "scipy.stats"} & set(loaded)
