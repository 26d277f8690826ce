# `make test` builds and runs the test programs, but for the slowest. ALL=1
# adds them, as CI does. TESTS=tests/support takes just those whose path begins so.
# `make test-gpu` runs the cases that need a card, and no others. `make test-programs` only builds them.

SLOW_TESTS := check/test_damage choose/test_choose choose/test_requests choose/test_shipped \
	cli/test_readme compile/test_given_code cpu/test_functions \
	cpu/test_recorded cpu/test_sfu gpu/test_driver gpu/test_memory grader/test_build \
	grader/test_kinds grader/test_kit grader/test_scores grader/test_students host/test_calls \
	grader/test_tolerance host/test_streams programs/test_host programs/test_kernels prove/test_boxes prove/test_lemma \
	prove/test_prove prove/test_soundness sweep/test_doubt
TEST_SOURCES := $(filter $(addsuffix %,$(or $(TESTS),tests/)),$(sort $(wildcard tests/*/test_*.c)))
ifeq ($(ALL)$(TESTS),)
LEFT_OUT := $(SLOW_TESTS)
endif
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(LEFT_OUT:%=tests/%.c),$(TEST_SOURCES)))
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/common/test_%,$(wildcard tests/common/*.c)))

.PHONY: test test-programs test-gpu

test: test-programs
	@SINESCOPE='$(abspath $(PROGRAM))' TEST_LEFT_OUT='$(LEFT_OUT)' scripts/run-tests $(TEST_PROGRAMS) \
		$(filter $(addsuffix %,$(or $(TESTS),tests/)),tests/python/run)

test-programs: $(PROGRAM) $(TEST_PROGRAMS)

$(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c)): %: %.o $(TEST_HELPERS) $(LINKED)
	$(LINK)

# Without a card this fails at once, in place of skipping everything.
GPU_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(shell grep -l '"/gpu/' $(TEST_SOURCES) /dev/null))
test-gpu: $(PROGRAM) $(GPU_PROGRAMS)
	$(PROGRAM) eval sinf 0 --backend gpu >/dev/null
	SINESCOPE='$(abspath $(PROGRAM))' TEST_PATH=/gpu scripts/run-tests $(GPU_PROGRAMS)

# The tests that `make test` runs in part, whole: above all the CPU's digests over every float.
LONG_TESTS := choose/test_choose choose/test_requests choose/test_shipped \
	cost/test_cost cpu/test_digests cpu/test_recorded cpu/test_divergence cli/test_angles
.PHONY: test-long
test-long: $(PROGRAM) $(LONG_TESTS:%=$(BUILD)/tests/%)
	set -e; for test in $(LONG_TESTS); do SINESCOPE='$(abspath $(PROGRAM))' $(BUILD)/tests/$$test -m thorough; done

# The tests again, with all host code under the address and undefined-behaviour sanitizers.
.PHONY: test-sanitized
test-sanitized:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/asan CFLAGS='-Og $(SANITIZE)'
