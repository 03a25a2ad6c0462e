# Needs only Python 3.11 or later. Everything else is installed into .venv and the user's cache.
PYTHON ?= $(firstword $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done))
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Containers often set it, and each process would then compile the whole project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-torch test-elasticsearch lint benchmarks

demo: $(VENV)/.has-product
	$(BIN)/aboutness demo $(ARGS)

# Each process has a node of its own, and BLAS threads would spin on the other's core.
PROCESSES ?= 2
test test-elasticsearch: export OPENBLAS_NUM_THREADS = 1
test: $(VENV)/.has-dev
	$(BIN)/python -m pytest --numprocesses $(PROCESSES) --dist loadfile $(ARGS)

# torch takes some gigabytes and slows spaCy's import, so it has an environment of its own.
test-torch:
	$(MAKE) test VENV=$(VENV)/torch PROJECT='.[dev,encoder-torch]' PROCESSES=0 ARGS=tests/ingest/encoder

# Also needs Maven. Each version is a release, such as 9.2.0, or a major version, for its newest.
ELASTICSEARCH ?= 9 8
test-elasticsearch: $(VENV)/.has-dev
	@failed=0; for version in $(ELASTICSEARCH); do \
		ABOUTNESS_TEST_URL= ABOUTNESS_TEST_ELASTICSEARCH=$$version $(BIN)/python -m pytest -ra $(ARGS) || failed=1; \
	done; exit $$failed

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

benchmarks: PROJECT = .[benchmarks,dask,encoder]
benchmarks: $(VENV)/.has-benchmarks
	$(if $(CORPORA),,$(error Name the folder of corpora: make benchmarks CORPORA=DIR))
	$(BIN)/python -m benchmarks --corpora "$(CORPORA)" $(ARGS)

# uv installs in seconds what takes pip minutes. pip is the fallback, since only it reads pip's settings.
$(VENV)/.has-%: pyproject.toml | $(VENV)/.created
	$(BIN)/python -m uv pip install --quiet --compile-bytecode --editable "$(PROJECT)" \
		|| $(BIN)/python -m pip install --editable "$(PROJECT)"
	@touch $@

PROJECT = .$(if $(filter product,$*),,[$*])

$(VENV)/.created:
	$(if $(PYTHON),,$(error Python 3.11 or later is needed. Name it: make PYTHON=/path/to/python))
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	@touch $@
