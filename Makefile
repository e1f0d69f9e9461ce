PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/run-ready
	@$(BIN)/banditscope $(ARGS)

test: .venv/dev-ready
	$(BIN)/pytest -q -n auto

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev-ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/run-ready
