PYTHON ?= python3
VENV ?= .venv
RAW ?= raw
OUT ?= output
EDITION ?= 11e
OLD ?= 10e
NEW ?= 11e
ROWS ?=
TESTS ?=
TRIES ?= 2000
BASE ?= HEAD
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: compile fetch diff test fuzz check regress bench docs clean

compile: $(VENV)/.run
	@$(BIN)/warlex compile "$(RAW)" --out "$(OUT)"

fetch: $(VENV)/.run
	@$(BIN)/warlex fetch --edition "$(EDITION)" --into "$(RAW)"

diff: $(VENV)/.run
	@$(BIN)/warlex diff "$(OLD)" "$(NEW)" --corpus "$(OUT)"

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(TESTS)

fuzz: $(VENV)/.dev
	WARLEX_FUZZ_TRIES=$(TRIES) $(BIN)/pytest -m hypothesis

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The filters pass through the environment, since words can hold quotes.
regress: $(VENV)/.run
	@$(BIN)/python -m tools.regress --base "$(BASE)" --kind "$$KIND" --faction "$$FACTION" --words "$$WORDS" $(if $(IR),--ir) $(if $(ONE_OFFS),--one-offs)

bench: $(VENV)/.dev
	@$(PIP) -r requirements-bench.txt || echo "wh40kdc did not install, so its rows are skipped." >&2
	@$(BIN)/python -m benchmarks $(ROWS)

docs: $(VENV)/.run
	$(BIN)/python tools/ir_reference.py

clean:
	rm -rf $(VENV)

$(VENV)/.run: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP) -r requirements.txt
	$(PIP) --no-deps --no-build-isolation -e .
	@touch $@

$(VENV)/.dev: $(VENV)/.run requirements-dev.txt
	$(PIP) -r requirements-dev.txt
	@touch $@
