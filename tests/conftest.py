import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture
def write(tmp_path):
    """Save text or bytes as a file, and give its path."""

    def save(content, name="ratings.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def shell(tmp_path):
    """Run the command line in an empty folder."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "coincide", *map(str, arguments)]
        environment = {**os.environ, "COLUMNS": "120", "PYTHONIOENCODING": "utf-8"}
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment
        )

    return run
