PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install
# Tests run side by side, and a library's threads would only spin while they wait for each other.
THREADS := OMP_NUM_THREADS OPENBLAS_NUM_THREADS TF_NUM_INTRAOP_THREADS TF_NUM_INTEROP_THREADS
# Memory that the C library hands back is slow to get again in a virtual machine.
HEAP := MALLOC_MMAP_THRESHOLD_=32000000 MALLOC_TRIM_THRESHOLD_=256000000
TESTING := env $(addsuffix =1,$(THREADS)) $(HEAP)
PYTEST := $(TESTING) $(BIN)/pytest -q $(ARGS)
LOWEST ?= .venv/lowest
WAITING := tests/browser tests/jobs/test_cluster.py tests/jobs/test_workers.py

.PHONY: run test test-browser test-core test-lowest lint bench bench-quick

run: .venv/installed
	$(BIN)/catlab serve $(ARGS)

# Tests of browsers and of real workers wait a lot, so the others run beside them, politely.
test: .venv/installed-dev
	$(MAKE) --no-print-directory -j2 test-browser test-core

test-browser: .venv/installed-dev
	$(PYTEST) $(WAITING)

test-core: .venv/installed-dev
	nice -n 18 $(PYTEST) $(addprefix --ignore=,$(WAITING)) --numprocesses 2 --dist loadfile

# The tests in an environment of their own, with the oldest version that each requirement allows.
test-lowest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct \
		--extra cluster pyproject.toml --output-file $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt -e ".[dev]"
	$(TESTING) $(LOWEST)/bin/pytest -q $(ARGS)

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

$(BIN)/uv: | $(BIN)/python
	$(INSTALL) uv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ .venv/installed

.venv/installed-bench: .venv/installed-dev
	$(INSTALL) -e ".[dev,bench]"
	touch $@
