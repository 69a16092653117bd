PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: install install-dev run test lint bench messages wheel

install: .venv/compiled

install-dev: install .venv/installed-dev

run: install
	$(BIN)/python manage.py serve --port $(PORT)

test: install-dev
	$(BIN)/pytest $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: install-dev
	$(BIN)/python -m benchmarks $(TOPICS)

# Needs GNU gettext. The compiled catalogue is committed, so that running the site does not.
messages: install
	$(BIN)/python manage.py makemessages -l zh_Hans --add-location file --no-obsolete --no-wrap -e html,py -i tests -i benchmarks -i data
	msgfmt --check-format -o locale/zh_Hans/LC_MESSAGES/django.mo locale/zh_Hans/LC_MESSAGES/django.po

wheel: .venv/installed
	$(BIN)/pip wheel --no-deps --wheel-dir dist .

.venv/installed: requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install $(PIP_FLAGS) -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install $(PIP_FLAGS) -r requirements.txt -r requirements-dev.txt
	touch $@

.venv/compiled: .venv/installed
	@echo "Compiling the search code, which takes a minute once"
	$(BIN)/python -m checker.engine.index
	touch $@
