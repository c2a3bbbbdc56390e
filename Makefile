# `make book` builds the site in _build/html; `make serve` builds it if need be and serves it;
# `make pdf` builds it if need be and prints it to _build/html/book.pdf, with Chromium;
# `make test` runs the tests, which include a browser's view of that site once it exists.
# Each first creates .venv from requirements.txt.

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
BUILT := _build/html/.built
PORT ?= 8000

.PHONY: book current serve pdf test lint requirements wheels

book: $(READY)
	$(BIN)/jupyter-book clean .
	$(BIN)/jupyter-book build . --warningiserror --keep-going
	touch $(BUILT)

# Build the site, unless nothing has changed since the last build.
current: $(READY)
	@test -f $(BUILT) && test -z "$$(find book coursecode _config.yml _toc.yml $(READY) \
		\( -name __pycache__ -o -name .ipynb_checkpoints \) -prune -o -type f -newer $(BUILT) -print)" \
		|| $(MAKE) book

serve: current
	$(BIN)/python -m coursecode.site.serve --port $(PORT)

pdf: current
	$(BIN)/python -m coursecode.site.pdf

# The tests start many Pythons. Compiling first spares each one if it may not keep bytecode.
test: $(READY)
	$(BIN)/python -m compileall -q coursecode
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m coursecode.site.toolchain

# Pin again after a change to pyproject.toml (needs uv). Delete requirements.txt first to upgrade.
requirements:
	echo '-e .[book,test,dev]' | uv pip compile - --quiet --universal --python-version 3.11 \
		--fork-strategy fewest --no-annotate --custom-compile-command 'make requirements' \
		--output-file requirements.txt

# Check that the pins install with no compiler on each platform and Python that the README names.
wheels: $(READY)
	$(BIN)/python .ci/platforms.py pinned

$(READY): requirements.txt pyproject.toml
	$(PYTHON) .ci/platforms.py python
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@
