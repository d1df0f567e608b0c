# Each target installs what it needs into .venv. `make check` also needs Node.js.
# ARGS goes to the command: make run ARGS="--port 8600", make test ARGS="-k scan".

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make pins"

.PHONY: run test check check-python check-player format bench pins

run: $(VENV)/.app
	$(BIN)/gd-lab $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

check: check-python check-player

check-python: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-player: node_modules
	npm run --silent check

format: $(VENV)/.dev node_modules
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format
	npm run --silent format

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv. Pins stay as they are, unless pyproject.toml rules them out or ARGS=--upgrade.
pins:
	$(PIN) pyproject.toml --output-file requirements.txt $(ARGS)
	$(PIN) --group dev --constraint requirements.txt --output-file requirements-dev.txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 16))' || \
		{ echo "Python 3.11 to 3.15 is needed. Name it: make PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing the app's packages. The first time, this takes a minute or two."
	$(INSTALL) --requirement requirements.txt --editable .
	@touch $@

$(VENV)/.dev: requirements-dev.txt $(VENV)/.app
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@

node_modules: package.json package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
