# Each target makes the virtualenv that it needs. Python 3.11 to 3.14: make demo PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OUT ?= products.jsonl

.PHONY: demo crawl test lint format benchmark

# Crawls a small shop that it serves itself.
demo: $(VENV)/.runs
	@$(BIN)/navspider demo $(ARGS)

# make crawl URL=https://shop.example [OUT=products.csv] [ARGS="--max-pages 200"]
crawl: $(VENV)/.runs
	@$(if $(URL),,$(error Name the site: make crawl URL=https://shop.example))
	@$(BIN)/navspider crawl '$(value URL)' -O '$(OUT)' $(ARGS)

test: $(VENV)/.develops
	$(BIN)/pytest -n auto $(ARGS)

lint: $(VENV)/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: $(VENV)/.develops
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

benchmark: $(VENV)/.develops
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("navspider needs Python 3.11 to 3.14: set PYTHON.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runs: pyproject.toml | $(BIN)/python
	@echo "Installing navspider into $(VENV), which takes about a minute."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q navspider
	@touch $@

$(VENV)/.develops: pyproject.toml | $(BIN)/python
	@echo "Installing the development tools and torch into $(VENV), which takes a few minutes."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q navspider
	@touch $@ $(VENV)/.runs
