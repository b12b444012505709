PYTHON ?= python3
BIN := .venv/bin

.PHONY: fight test test-slow test-docker lint bench

fight: .venv/installed
	$(BIN)/qbot fight sample.Walls --robot thesis --rounds 35 $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -q -rs -n auto --dist loadfile -m "not slow and not docker" $(ARGS)
	@echo "Left out: the slow tests (make test-slow), and those that need a container engine (make test-docker)."

test-slow: .venv/installed-dev
	$(BIN)/pytest -q -rs -n auto --dist loadfile -m "slow and not docker" $(ARGS)

test-docker: .venv/installed-dev
	$(BIN)/pytest -q -rs -m docker $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict python
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python benchmarks/engine.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
