PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST_ARGS ?=

.PHONY: run test lint messages constraints

run: $(VENV)/.app
	$(BIN)/rigplan serve

# Without bytecode, each of the many processes that the tests start would compile the source again.
test: $(VENV)/.dev
	$(BIN)/python -m compileall -q -j 0 catalog planner
	PYTHONDONTWRITEBYTECODE= PYTHONHASHSEED=0 $(BIN)/pytest -q -rfEs -n auto --maxprocesses 4 \
		--dist loadfile --no-loadscope-reorder $(PYTEST_ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet templates
	$(BIN)/mypy
	$(BIN)/lint-imports

# Collects the interface text for one language: make messages LOCALE=de
messages: $(VENV)/.app
	mkdir -p locale
	$(BIN)/rigplan manage makemessages -l $(LOCALE) -e html,txt,svg,py -i tests -i docs -i constraints.txt

# Pins what is installed now. Delete the environment and empty the file first to move forward.
constraints: $(VENV)/.dev
	$(BIN)/pip freeze --exclude-editable | grep == > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@ $(VENV)/.app
