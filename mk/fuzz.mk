# The fuzzing test gets the parser and the translator built with sanitizers. `make test` runs it
# briefly, and `make fuzz` for minutes.

FUZZ := $(BUILD)/tests/ptx/test_fuzz
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED := $(patsubst %.c,$(BUILD)/sanitized/%.o,$(shell find harness/compile/ptx harness/compile/steps harness/device/cpu -name '*.c'))

$(BUILD)/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) -Og -g $(SANITIZE) -MMD -MP -c -o $@ $<

# They come before the library, so the linker takes nothing of theirs from it.
$(FUZZ): $(SANITIZED)
$(FUZZ): private PROJECT_LIBS += $(SANITIZE)

.PHONY: fuzz
fuzz: $(FUZZ)
	$< -m thorough
