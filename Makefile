# `make demo` and `make test` each work as the first command: both create .venv if it is missing.
VENV ?= .venv
SUPPORTED = import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))
PYTHON ?= $(shell for python in python3.11 python3.12 python3.10 python3 python; do \
	$$python -c '$(SUPPORTED)' 2>/dev/null && echo $$python && break; done)
STACK = import sys; print("classic" if sys.version_info < (3, 11) else "current")

# Each worker imports torch and has its own copy of the small fixtures, so more gain little.
PYTEST = OMP_NUM_THREADS=1 $(VENV)/bin/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal
# These depend on the versions of torch and AllenNLP. The last tries each kind of file once.
PLUGIN_TESTS = $(addprefix tests/, data modules models training predictors training_config \
	inference/runtime fitting/test_fit.py::test_the_archive_is_what_was_scored_and_needs_no_encoder \
	test_each_kind.py)

.PHONY: demo test test-plugin lint install

demo: install
	$(VENV)/bin/ner-reasoning demo

test: install
	$(PYTEST)

test-plugin: install
	$(PYTEST) $(PLUGIN_TESTS)

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

install: $(VENV)/installed

$(VENV)/installed: setup.cfg $(wildcard constraints/*.txt) | $(VENV)/bin/pip
	$(VENV)/bin/python -m pip install --quiet --editable '.[test,lint]' \
		--constraint "constraints/$$($(VENV)/bin/python -c '$(STACK)').txt"
	$(VENV)/bin/ner-reasoning setup
	touch $@

$(VENV)/bin/pip:
	@test -n "$(PYTHON)" && $(PYTHON) -c '$(SUPPORTED)' || { \
		echo "ner-reasoning needs Python 3.10, 3.11 or 3.12. Install one (from python.org, or with"; \
		echo "'uv python install 3.11' or 'pyenv install 3.11'), then run: make PYTHON=/path/to/python"; \
		exit 1; }
	$(PYTHON) -m venv $(VENV)
