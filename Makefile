PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test lint test-dag test-parts constraints

# Train, score and register both models on the data of this checkout, which is itself a workspace.
run: $(INSTALLED)
	$(BIN)/judou run

# The real DAG mostly waits for one process at a time, so the rest runs beside it.
test: $(INSTALLED)
	$(MAKE) --jobs=2 --keep-going --output-sync=target --no-print-directory test-dag test-parts lint

test-dag: $(INSTALLED)
	$(BIN)/pytest -q tests/pipeline

test-parts: $(INSTALLED)
	$(BIN)/pytest -q --ignore tests/pipeline

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

constraints:
	{ head -n 1 constraints.txt; $(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//'; } > constraints.new
	mv constraints.new constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@
