VERSION := $(shell cat .python-version)
PYTHON ?= $(shell command -v python$(VERSION) || echo python3)
CORPORA ?= ../shared/corpora
BIN := .venv/bin

.PHONY: run demo ocr test pytest lint models bench lock

run: .venv/run.stamp  ## Start the service on the embedded defaults
	@exec $(BIN)/lessontag serve $(ARGS)

demo: .venv/run.stamp  ## Add the sample lessons
	@$(BIN)/lessontag demo

ocr:  ## Add OCR, for scans and photos; the service may be running
	@sh lessontag/reading/ocr/install.sh

test: lint pytest  ## Lint, then run every test

pytest: .venv/dev.stamp
	@sh tests/install-servers.sh
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: .venv/run.stamp  ## Rebuild the shipped models
	OPENBLAS_NUM_THREADS=1 $(BIN)/lessontag build-models $(CORPORA)/open

bench: .venv/dev.stamp  ## Time Lessontag; ARGS=--help names the sections
	@sh tests/install-servers.sh
	$(BIN)/python -m benchmarks $(CORPORA) $(ARGS)

lock:  ## Pin the dependencies again; needs uv
	uv pip compile -q --universal --upgrade --python-version $(VERSION) --no-header --no-annotate pyproject.toml -o requirements.lock
	uv pip compile -q --universal --upgrade --python-version $(VERSION) --no-header --no-annotate pyproject.toml --extra dev \
		-c requirements.lock -o requirements-dev.lock

$(BIN)/pip: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 14) else "Lessontag needs Python $(VERSION). Name it: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv --clear .venv

.venv/run.stamp: requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing Lessontag into .venv. The first time takes a minute or two."
	@$(BIN)/pip install -q --disable-pip-version-check -r requirements.lock
	@$(BIN)/pip install -q --disable-pip-version-check --no-deps -e .
	@touch $@

.venv/dev.stamp: requirements-dev.lock .venv/run.stamp
	$(BIN)/pip install -q --disable-pip-version-check -r requirements-dev.lock
	@touch $@
