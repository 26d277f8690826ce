# `make test` builds and runs every test program; `make test TESTS=tests/support` only those whose
# path begins so. `make test-programs` only builds them.

TESTS ?= tests/
TEST_SOURCES := $(filter $(addsuffix %,$(TESTS)),$(sort $(wildcard tests/*/test_*.c)))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/common/test_%,$(wildcard tests/common/*.c)))

.PHONY: test test-programs

test: test-programs
	@SINESCOPE='$(abspath $(PROGRAM))' scripts/run-tests $(TEST_PROGRAMS)

test-programs: $(PROGRAM) $(TEST_PROGRAMS)

$(TEST_PROGRAMS): %: %.o $(TEST_HELPERS) $(LINKED)
	$(LINK)

# The CPU backend's digests over every float: about a minute each on one core. Then every whole
# program that the grader is tried on.
.PHONY: test-long
test-long: $(BUILD)/tests/cpu/test_digests $(BUILD)/tests/grader/test_students $(PROGRAM)
	$< -m thorough
	SINESCOPE='$(abspath $(PROGRAM))' $(BUILD)/tests/grader/test_students -m thorough

# The tests again, with all host code under the address and undefined-behaviour sanitizers.
.PHONY: test-sanitized
test-sanitized:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/asan CFLAGS='-Og $(SANITIZE)'
