# Needs only Python 3.11 to 3.14. Every target installs what it needs into .venv.
IS_SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))'
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name $(IS_SUPPORTED) 2>/dev/null && echo $$name && exit; done; echo python3)
VENV ?= .venv
EXTRAS_VENV ?= .venv-extras
NEWEST_VENV ?= .venv-newest
BENCH_VENV ?= .venv-bench
DATA_DIR ?= .sayso
NODE_DIR ?= .venv-node
BIN := $(VENV)/bin
# A file's tests stay together, in their order, since they may share a server.
SIDE_BY_SIDE := --numprocesses auto --maxprocesses 4 --dist loadfile
export PATH := $(abspath $(NODE_DIR))/bin:$(PATH)

# Passed through the environment, so that a name with spaces or quotes stays one name.
unexport FILE
export DEMO_FILE := $(value FILE)

.PHONY: demo test test-all lint bench constraints

demo: $(VENV)/.installed ## Start the stack, play the demo (FILE=some.pdf, PORT=8001), and keep serving
	@exec $(BIN)/sayso demo --data-dir "$(DATA_DIR)" $(if $(PORT),--port $(PORT)) $${DEMO_FILE:+"--file=$$DEMO_FILE"}

test: $(VENV)/.installed-dev ## The quick suite; ARGS go to pytest
	$(BIN)/pytest $(SIDE_BY_SIDE) $(ARGS)

test-all: test test-heavy test-alone test-newest ## Every suite

.PHONY: test-heavy
test-heavy: $(EXTRAS_VENV)/.installed-extras client-ts/node_modules/.package-lock.json ## OCR, speech, frameworks, many machines, packaging
	$(EXTRAS_VENV)/bin/pytest -m 'heavy and not alone' $(SIDE_BY_SIDE) --durations 10 $(ARGS)

.PHONY: test-alone
test-alone: $(EXTRAS_VENV)/.installed-extras ## Faults and deadlines, one test at a time
	$(EXTRAS_VENV)/bin/pytest -m alone $(ARGS)

.PHONY: test-newest
test-newest: $(NEWEST_VENV)/.installed-newest ## The quick suite, on the newest Python and Django
	$(NEWEST_VENV)/bin/pytest $(SIDE_BY_SIDE) $(ARGS)

.PHONY: install-all
install-all: $(EXTRAS_VENV)/.installed-extras $(NEWEST_VENV)/.installed-newest client-ts/node_modules/.package-lock.json ## What test-all needs

lint: export SAYSO_DATA_DIR = $(VENV)/lint-data
lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

.PHONY: openapi
openapi: export SAYSO_DATA_DIR = $(VENV)/lint-data
openapi: $(VENV)/.installed-dev ## Write docs/openapi.json afresh, and the Python client's types, after a change to the API
	$(BIN)/python manage.py spectacular --format openapi-json --validate --fail-on-warn --file docs/openapi.json
	cd client && $(abspath $(BIN))/datamodel-codegen

.PHONY: typescript
typescript: openapi client-ts/node_modules/.package-lock.json ## The same, and then the TypeScript client's types and methods
	cd client-ts && npm run --silent generate

# Where the machine has no Node 20.19 or later, it comes from conda-forge, like the servers.
client-ts/node_modules/.package-lock.json: client-ts/package-lock.json | $(VENV)/.installed-dev
	{ command -v npm && node -e 'process.exit(+!process.features.require_module)'; } >/dev/null 2>&1 || \
		$(BIN)/python -P sayso/stack/download.py "$${SAYSO_CONDA_CHANNEL:-conda-forge}" \
		$(abspath $(NODE_DIR)) $(abspath $(NODE_DIR))-downloads 'nodejs >=20.19'
	cd client-ts && npm ci --no-audit --no-fund

bench: $(BENCH_VENV)/.installed-peers $(EXTRAS_VENV)/.installed-extras ## All benchmarks, or ARGS="speed decay"
	$(BENCH_VENV)/bin/python -m benchmarks --extras $(EXTRAS_VENV)/bin/python $(ARGS)

constraints: $(VENV)/bin/python ## Pin what is not yet pinned; ARGS=--upgrade renews every pin
	$(call install,$(VENV),uv)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --no-emit-package sayso-client --quiet --output-file constraints.txt $(ARGS)

# ensurepip is for an environment that another tool made without pip.
define install
	@$(1)/bin/python -c 'import pip' 2>/dev/null || $(1)/bin/python -m ensurepip >/dev/null
	$(1)/bin/python -m pip install --quiet --disable-pip-version-check $(2)
endef

%/bin/python:
	@$(PYTHON) $(IS_SUPPORTED) || { echo "Sayso needs Python 3.11 to 3.14. Install one, or name it: make PYTHON=/path/to/python3" >&2; exit 1; }
	$(PYTHON) -m venv $* || { rm -f $@; exit 1; }
.PRECIOUS: %/bin/python

%/.installed: pyproject.toml constraints.txt | %/bin/python
	@echo "Installing Sayso into $*; the first time takes a minute or two."
	$(call install,$*,-c constraints.txt -e .)
	@touch $@

%/.installed-dev: pyproject.toml constraints.txt | %/bin/python
	$(call install,$*,-c constraints.txt -e '.[dev$(comma)s3$(comma)otel]' -e client)
	@touch $@ $*/.installed

%/.installed-extras: pyproject.toml constraints.txt | %/bin/python
	$(call install,$*,-c constraints.txt -e '.[$(EXTRAS)]' -e client)
	@touch $@

# The newest Python for which every dependency has wheels. It comes from conda-forge, like the servers.
NEWEST_PYTHON ?= 3.14
$(NEWEST_VENV)/bin/python: | $(VENV)/.installed-dev
	$(BIN)/python -P sayso/stack/download.py "$${SAYSO_CONDA_CHANNEL:-conda-forge}" \
		$(abspath $(NEWEST_VENV))/python $(abspath $(NEWEST_VENV))/downloads 'python $(NEWEST_PYTHON).*'
	$(NEWEST_VENV)/python/bin/python -m venv $(NEWEST_VENV)

%/.installed-newest: pyproject.toml constraints.txt | %/bin/python
	grep -v '^django==' constraints.txt > $*/constraints.txt
	$(call install,$*,-c $*/constraints.txt --upgrade django -e '.[dev$(comma)s3$(comma)otel]' -e client)
	@touch $@

%/.installed-peers: pyproject.toml constraints.txt benchmarks/peers.txt | %/bin/python
	$(call install,$*,-c constraints.txt -e '.[dev$(comma)fuzz]')
	$(call install,$*,-r benchmarks/peers.txt)
	@touch $@

comma := ,
EXTRAS := dev,s3,otel,ocr,speech,sentence-transformers,examples,contract
