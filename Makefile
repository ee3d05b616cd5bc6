PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint

# Measures this repository's latest change to its own code, or another: make demo REPO=../shop COMMIT=HEAD
REPO ?= .
COMMIT ?= $(shell git -C "$(REPO)" log -1 --no-merges --format=%H -- '*.py' '*.js' '*.ts' '*.go' | grep . || echo HEAD)

demo: $(VENV)/installed
	$(BIN)/crg-ci -C "$(REPO)" --commit $(COMMIT)

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
