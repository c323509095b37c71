PYTHON ?= python3
# Without uv on the PATH, pip installs it into an environment of its own.
UV := $(or $(shell command -v uv),.uv/bin/uv)
DEV := $(UV) run --extra dev
LOWEST ?= .venv/lowest
WAITING := tests/browser tests/server/test_cluster.py tests/server/test_workers.py

.PHONY: run test test-core test-lowest lint pins bench bench-quick

run: $(UV)
	$(UV) run catlab serve $(ARGS)

test: $(UV)
	$(DEV) pytest $(ARGS)

test-core: $(UV)
	$(DEV) pytest $(addprefix --ignore=,$(WAITING)) $(ARGS)

# The tests in an environment of their own, with the oldest version that each requirement allows.
test-lowest: $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(UV) pip compile --quiet --no-config --python $(LOWEST) --resolution lowest-direct \
		--extra cluster pyproject.toml --output-file $(LOWEST)/pins.txt
	$(UV) pip install --quiet --no-config --python $(LOWEST) --constraint $(LOWEST)/pins.txt -e ".[dev]"
	$(LOWEST)/bin/pytest $(ARGS)

lint: $(UV)
	$(DEV) ruff check .
	$(DEV) ruff format --check .
	$(DEV) mypy

pins: $(UV)
	$(DEV) python .ci/pin.py

bench: $(UV)
	$(DEV) --extra bench python -m benchmarks $(ARGS)

bench-quick: $(UV)
	$(DEV) --extra bench python -m benchmarks --quick $(ARGS)

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv
