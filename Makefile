# `make demo` and `make test` each set up .venv first, if it is missing.
PYTHON ?= python3
PYTEST_OPTIONS ?=
BIN := .venv/bin
DEMO := assets/microelectronics
OUTPUT := output/demo
LETTERS := assets/grant-letters

.PHONY: demo test lint dev

demo: .venv/.installed
	$(BIN)/wrapup train --schema $(DEMO)/schema.yml --train $(DEMO)/train.jsonl \
		--output $(OUTPUT)/model --overwrite
	$(BIN)/wrapup extract $(OUTPUT)/model $(DEMO)/unseen.jsonl \
		--output $(OUTPUT)/records.jsonl --overwrite
	$(BIN)/python examples/show_records.py $(DEMO)/schema.yml $(OUTPUT)/records.jsonl 4
	$(BIN)/wrapup report $(OUTPUT)/records.jsonl --model $(OUTPUT)/model \
		--gold $(DEMO)/unseen.jsonl --output $(OUTPUT)/report.html --overwrite
	$(BIN)/wrapup init $(LETTERS)/table.csv --texts $(LETTERS)/pdfs --output output/letters --overwrite
	$(BIN)/wrapup train --schema output/letters/schema.yml --train $(LETTERS)/table.csv \
		--texts $(LETTERS)/pdfs --output output/letters/model --overwrite
	$(BIN)/wrapup extract output/letters/model $(LETTERS)/unseen --output output/letters/new.csv --overwrite
	$(BIN)/python -m benchmarks.table_f1 output/letters/new.csv $(LETTERS)/unseen.csv
	@echo
	@echo "To browse the records, open $(OUTPUT)/report.html. To correct them while the pipeline learns,"
	@echo "run this, and open the address that it prints:"
	@echo "  $(BIN)/wrapup review $(OUTPUT)/records.jsonl --model $(OUTPUT)/model --train $(DEMO)/train.jsonl --output $(OUTPUT)/reviewed.jsonl"

test: dev
	$(BIN)/python -m pytest $(PYTEST_OPTIONS)

lint: dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent lint

dev: .venv/.installed-dev

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python scripts/install_model.py en_core_web_md
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python scripts/install_model.py en_core_web_md en_core_web_sm
	touch $@ .venv/.installed
