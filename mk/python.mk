# `make wheel` packs the Python package with the program and its libraries, into build/wheel/.
# `make record-libraries` measures NumPy, PyTorch and the C library for docs/tradeoffs.md; PYTHON
# must have the first two.

PYTHON ?= python3
GLIBC_MINOR ?= 35
BUNDLE := $(BUILD)/bundle

.PHONY: wheel record-libraries

# Unlike a RUNPATH, an RPATH serves for the libraries' own libraries too.
wheel: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(LINKED)
	@rm -rf $(BUNDLE) && mkdir -p $(BUNDLE)/bin
	@$(CC) $(CFLAGS) $(LDFLAGS) -s -o $(BUNDLE)/bin/sinescope $(filter-out %.a,$^) $(LIBRARY) \
		$(PROJECT_LIBS) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib'
	@scripts/bundle $(BUNDLE) $(GLIBC_MINOR)
	@SINESCOPE_BUILD=$(BUILD) SINESCOPE_BUNDLE=$(BUNDLE) SINESCOPE_PLATFORM=manylinux_2_$(GLIBC_MINOR) \
		$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir $(BUILD)/wheel .
	@ls $(BUILD)/wheel/*.whl

record-libraries: $(PROGRAM)
	SINESCOPE=$(PROGRAM) PYTHONPATH=python $(PYTHON) python/examples/libraries.py \
		reports/recorded/libraries
