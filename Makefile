PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# pip leaves this out for an editable install.
PRECOMPILE := $(BIN)/python -m compileall -q engine tui launcher

.PHONY: run test lint bench regret findings untidy docs

run: .venv/run-ready
	@$(BIN)/banditscope $(ARGS)

test: .venv/dev-ready
	$(BIN)/pytest -q -n auto

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright
	$(BIN)/lint-imports --no-cache

bench: .venv/dev-ready
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --ignore-requires-python -r benchmarks/requirements.txt
	@$(BIN)/python benchmarks/bench.py $(ARGS)

regret: .venv/run-ready
	@$(BIN)/python benchmarks/regret.py $(ARGS)

findings: .venv/run-ready
	@$(BIN)/python benchmarks/findings.py $(ARGS)

untidy: .venv/run-ready
	@$(BIN)/python benchmarks/untidy.py $(ARGS)

docs: .venv/dev-ready
	PYTHONPATH=benchmarks $(BIN)/python docs/make_pages.py
	$(BIN)/python docs/make_pictures.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(PRECOMPILE)
	@touch $@

.venv/dev-ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(PRECOMPILE)
	@touch $@ .venv/run-ready
