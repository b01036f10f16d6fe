PYTHON ?= python$(file < .python-version)
PORT ?= 8000
BIN := .venv/bin

PYTEST := $(BIN)/python -m pytest --ignore tests/faults

# The tests start many Python processes, each of which would otherwise compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-unit faults

run: .venv/installed
	@exec $(BIN)/gait-portal serve --demo --port $(PORT)

# Three processes for two cores, because the end-to-end tests often wait on a server.
test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m mypy
	$(PYTEST) --numprocesses 3 --dist loadgroup

test-unit: .venv/installed-dev
	$(PYTEST) --numprocesses 2 --dist worksteal -m "not slow and not e2e"

faults: .venv/installed-dev
	$(BIN)/python -m pytest tests/faults

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: requirements.txt pyproject.toml .venv/pyvenv.cfg
	@echo "Installing the dependencies..."
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@
