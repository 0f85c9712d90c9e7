PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs setup

demo: setup  ## Simulate a panel offline and build every table
	$(BIN)/beliefs demo
	@echo "The synthetic tables are in demo/exports/. To use the commands: source $(BIN)/activate"

test: setup
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint --processes 2 warehouse/models warehouse/tests

docs: setup
	$(BIN)/python docs/commands.py > docs/commands.md

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("beliefs needs Python 3.11 or later: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]' \
		|| $(BIN)/python -m pip install --editable '.[dev]'
	@touch $@
