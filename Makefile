# Each target makes the environment that it needs. Only Python 3.11+ and make are required.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo app test lint stub bench coverage

demo: .venv/.run
	$(BIN)/coincide demo

app: .venv/.run
	$(BIN)/coincide app

test: .venv/.test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest tests/api/type_checkers.py

# The signatures that type checkers and editors read. Run it after changing an option or adding a command.
stub: .venv/.run
	$(BIN)/python tools/write_stub.py

bench: .venv/.test .venv/.peers
	$(BIN)/python benchmarks/peers.py $(ARGS)

coverage: .venv/.run
	$(BIN)/python benchmarks/coverage_categories.py
	$(BIN)/python benchmarks/coverage_scores.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

# Spark is large, and its tests need Java, so it is installed only where there is one.
.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[test$(shell java -version >/dev/null 2>&1 && echo ,spark)]"
	touch $@ .venv/.run

.venv/.lint: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[lint]"
	touch $@

# These two pin older releases of NumPy and pandas than they need.
.venv/.peers: constraints.txt | $(BIN)/python
	$(INSTALL) --no-deps irrCAC rater-agreement
	touch $@
