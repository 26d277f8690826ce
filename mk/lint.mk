# `make lint` checks the layers and the format, then runs clang-tidy, shellcheck, ruff and mypy.
# `make format` mends the format.

LINT_CODE = $(sort $(shell find * -path build -prune -o -type f \( \
	-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) -print))
LINT_SCRIPTS = .ci/run $(shell grep -rlE '^.!.*\b(ba)?sh\b' scripts tests)
LINT_PYTHON = $(shell find * -path build -prune -o -name '*.py' -print)

.PHONY: lint lint-layers lint-format lint-tidy lint-scripts lint-python format

lint: lint-layers lint-format lint-tidy lint-scripts lint-python

lint-layers:
	@echo layers
	@scripts/check-layers

lint-format:
	@echo clang-format
	@clang-format --dry-run --Werror $(LINT_CODE)

# Without carets, clang does not count aloud the warnings in system headers that it leaves out.
# Unused variables are left to gcc, which knows that g_autoptr's clean-up is a use.
# The analyzer's default of 225,000 states a function would take most of CI's time.
# The stand-in is left out, since it needs CUDA's headers. The macros are for $(NATIVE).
lint-tidy:
	@echo clang-tidy
	@printf '%s\n' $(filter-out $(STAND_IN)/%,$(filter %.c,$(LINT_CODE))) | xargs -P "$$(nproc)" -I {} \
		clang-tidy --quiet {} -- $(PROJECT_CFLAGS) $(CPPFLAGS) -fno-caret-diagnostics \
		-DSINESCOPE_INPUT=float -DSINESCOPE_REAL=float -DSINESCOPE_ANGLE=1 \
		-Wno-unused-variable -Xclang -analyzer-config -Xclang max-nodes=50000

lint-scripts:
	@echo shellcheck
	@shellcheck $(LINT_SCRIPTS)

lint-python:
	@echo ruff and mypy
	@.lint/bin/ruff check --quiet $(LINT_PYTHON)
	@.lint/bin/ruff format --quiet --diff $(LINT_PYTHON)
	@.lint/bin/mypy --no-error-summary

format:
	@clang-format -i $(LINT_CODE)
	@.lint/bin/ruff format --quiet $(LINT_PYTHON)
