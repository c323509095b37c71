PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install

.PHONY: run test test-browser test-core lint bench bench-quick

run: .venv/installed
	$(BIN)/catlab serve $(ARGS)

# The browser tests spend much of their time waiting, so the others run beside them, politely.
test: .venv/installed-dev
	$(MAKE) --no-print-directory -j2 test-browser test-core

test-browser: .venv/installed-dev
	$(BIN)/pytest -q tests/browser

test-core: .venv/installed-dev
	nice -n 18 $(BIN)/pytest -q --ignore tests/browser

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

bench-quick: .venv/installed-bench
	$(BIN)/python -m benchmarks --quick $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ .venv/installed

.venv/installed-bench: .venv/installed-dev
	$(INSTALL) -e ".[dev,bench]"
	touch $@
