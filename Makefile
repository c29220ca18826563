PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

NODE := $(VENV)/node
NODE_TOOLS := husky@9.1.7 prettier@3.10.3 @biomejs/biome@2.6.11

.PHONY: test lint demo node-tools

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/total-recall check --strict

demo: $(VENV)/.installed
	PATH="$(abspath $(BIN)):$$PATH" sh docs/examples/demo.sh

# Without these, the tests that need them are skipped, or fail if REQUIRE_NODE_TOOLS is set.
node-tools: $(NODE)/.installed

$(NODE)/.installed: Makefile | $(VENV)/.installed
	npm install --prefix $(NODE) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund $(NODE_TOOLS)
	touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
