# The fuzzing test of check's readers, built with the rule and sanitizers of mk/fuzz.mk.

DUMPS_FUZZ := $(BUILD)/tests/check/test_fuzz
DUMPS_SANITIZED := $(patsubst %.c,$(BUILD)/sanitized/%.o,$(wildcard harness/data/*.c harness/jobs/check/*.c harness/jobs/check/*/*.c))

$(DUMPS_FUZZ): $(DUMPS_SANITIZED)
$(DUMPS_FUZZ): private PROJECT_LIBS += $(SANITIZE)

.PHONY: fuzz-dumps
fuzz: fuzz-dumps
fuzz-dumps: $(DUMPS_FUZZ)
	$< -m thorough
