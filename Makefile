# Needs only Python 3.11+ and make. Everything is installed in .venv.

PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALLED := .venv/installed
VERSIONS := storage/records/migrations/versions

.PHONY: demo install test lint wheel-check migration pins

demo: $(INSTALLED)
	$(BIN)/rubricate demo $(ARGS)

install: $(INSTALLED)

# Compiled first, so that the tests' child processes start quickly even where Python may write no bytecode.
test: $(INSTALLED)
	$(BIN)/python -m compileall -q bot graphs rubricate storage
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: $(INSTALLED)
	$(BIN)/pytest -m installs

# Writes the next migration from what has changed in the models: make migration NAME="Add a column"
migration: $(INSTALLED)
	@test -n "$(NAME)" || { echo 'Name it: make migration NAME="Add a column"'; exit 1; }
	mkdir -p build $(VERSIONS) && rm -f build/migration.sqlite
	$(BIN)/alembic upgrade heads
	$(BIN)/alembic revision --autogenerate --message "$(NAME)" \
		--rev-id $$(printf %04d $$(($$(ls $(VERSIONS) | grep -c '\.py$$') + 1)))
	$(BIN)/ruff format $(VERSIONS)

# Keeps the pins that still fit pyproject.toml. ARGS=--upgrade moves them all.
pins: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make pins' --quiet --output-file requirements.txt $(ARGS)

$(INSTALLED): pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable . --quiet
	touch $@

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "Rubricate needs Python 3.11 or later. Name yours: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $$(grep '^uv==' requirements.txt)
