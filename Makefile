PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# Outside the checkout: PostgreSQL will not run as root, and another user may be unable to read this folder.
TOOLS ?= /tmp/judou-tools-$(shell id -u)-$(firstword $(shell cksum infra/tools.txt))

# These need no training and no server.
QUICK := $(addprefix tests/,text runtime data evaluation review settings)
TRAINING := $(addprefix tests/,models training experiments launchers compatibility)
KERNEL := src/judou/runtime/segment/flat/kernel
SANITIZED := build/sanitized

.PHONY: run check test lint test-quick test-kernel test-dag test-training test-parts test-faults test-infra test-image constraints

# Train, score and register the models on the data of this checkout, which is itself a workspace.
run: $(INSTALLED)
	$(BIN)/judou run

# For use while you work.
check: $(INSTALLED)
	$(MAKE) --jobs=2 --keep-going --output-sync=target --no-print-directory test-quick lint

# Each suite keeps about one core busy. The longest go first.
test: $(INSTALLED)
	$(MAKE) --jobs=2 --keep-going --output-sync=target --no-print-directory \
		test-parts test-dag test-training test-quick test-kernel lint

test-quick: $(INSTALLED)
	$(BIN)/pytest -q $(QUICK)

# A copy of the package, whose kernel is built with warnings as errors and with ASan and UBSan. It needs gcc.
test-kernel: $(INSTALLED)
	$(BIN)/pytest -q tests/kernel
	rm -rf $(SANITIZED) && mkdir -p $(SANITIZED) && cp -r src/judou $(SANITIZED)
	gcc -std=c11 -O2 -g -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -shared -fPIC \
		-I"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')" $(KERNEL)/*.c -lm \
		-o $(SANITIZED)/judou/runtime/segment/flat/_kernel.abi3.so
	PYTHONPATH=$(SANITIZED) PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD="$$(gcc -print-file-name=libasan.so)" \
		$(BIN)/pytest -q --capture=sys tests/kernel

test-dag: $(INSTALLED)
	$(BIN)/pytest -q tests/dag tests/install

test-training: $(INSTALLED)
	$(BIN)/pytest -q $(TRAINING)

# All that no other target names.
test-parts: $(INSTALLED)
	$(BIN)/pytest -q $(addprefix --ignore=,$(QUICK) $(TRAINING)) $(addprefix --ignore=tests/,dag install kernel faults infra image)

test-faults: $(INSTALLED)
	$(BIN)/pytest -q tests/faults

test-infra: $(INSTALLED) $(TOOLS)/installed
	JUDOU_TEST_TOOLS=$(TOOLS) $(BIN)/pytest -q tests/infra

test-image: $(INSTALLED)
	$(BIN)/pytest -q tests/image

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

constraints:
	{ head -n 1 constraints.txt; $(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//'; } > constraints.new
	mv constraints.new constraints.txt

# Before pip 23.1, seqeval builds only with --use-pep517. pip would compile the modules on one core; a few files of
# the libraries are for other versions of Python, and do not compile.
$(INSTALLED): pyproject.toml constraints.txt hatch_build.py $(wildcard $(KERNEL)/*)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --use-pep517 --no-compile \
		--editable '.[dev]'
	$(BIN)/python -m compileall -qq -j 0 .venv/lib src components pipelines || true
	touch $@

$(TOOLS)/installed:
	@command -v micromamba > /dev/null || { echo "Install micromamba first: it fetches infra/tools.txt." >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(TOOLS) --override-channels --channel conda-forge --file infra/tools.txt
	touch $@
