# Every target sets up what it needs. It takes Python 3.11 or later, and make.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c .ci/constraints.txt
PYTEST := $(BIN)/pytest -n auto --dist loadgroup
# The tests start hundreds of Pythons, and each would compile our sources anew.
unexport PYTHONDONTWRITEBYTECODE
# Every core has a worker of its own, so BLAS's threads would only spin.
export OPENBLAS_NUM_THREADS = 1

.PHONY: run play flash test quick soak hil bench lint runtime

run: .venv/installed
	$(BIN)/edgar run

play: .venv/installed
	$(BIN)/edgar play

flash: .venv/installed
	$(BIN)/edgar flash $(if $(PORT),--port "$(PORT)") $(if $(VARIANT),--variant "$(VARIANT)")

test: lint runtime
	$(PYTEST)

quick: lint
	$(PYTEST) -m "not (chip or interpreter or browser or slow)"

soak: .venv/installed-tools .venv/lowest/installed runtime
	EDGAR_SOAK=1 $(PYTEST) -m "not interpreter" --durations=10

hil: .venv/installed-tools $(if $(PORT)$(RIG),,runtime)
	EDGAR_SOAK=1 $(BIN)/pytest $(if $(RIG),tests/rig/test_dragon.py --rig="$(RIG)",tests/hil $(if $(PORT),--port "$(PORT)"))

bench: .venv/installed-tools runtime
	$(BIN)/python -m tests.bench

lint: .venv/installed-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --config-file .ci/mypy-firmware.ini
	$(BIN)/lint-imports --no-cache
	for file in $$(find firmware -name '*.py'); do \
		$(BIN)/mpy-cross -o .venv/check.mpy $$file || exit 1; done

# Without a runtime the emulated chip's tests are skipped, except in CI, where they fail.
runtime:
	[ -n "$$EDGAR_RUNTIME" ] || .ci/build-runtime || [ -z "$$CI" ]

.venv/installed: pyproject.toml .ci/constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Edgar needs Python 3.11 or later; name one, as in: make PYTHON=python3.12"; exit 1; }
	@echo "Installing into .venv; this takes a minute, once."
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	touch $@

# The lowest versions that pyproject.toml allows. A new Python has no wheels of them: then their
# test is skipped.
.venv/lowest/installed: .venv/installed
	$(PYTHON) -m venv --clear $(@D)
	sed -n '/^dependencies/,/^]/s/^  "\([^",]*\).*/\1/p' pyproject.toml | sed 's/>=/==/' >$(@D)/pins.txt
	-$(@D)/bin/pip install --quiet --only-binary :all: -r $(@D)/pins.txt -e . && touch $@

.venv/installed-tools: .venv/installed .ci/dev-requirements.txt
	$(PIP) -r .ci/dev-requirements.txt
	rm -rf .venv/typings
	$(PIP) --target .venv/typings micropython-rp2-rpi_pico-stubs==1.25.0.post3 \
		micropython-stdlib-stubs==1.29.0.post2
	touch $@
