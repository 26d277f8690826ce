# The comparison of the two backends is one test program made of several files.

DIFFERENTIAL := $(BUILD)/tests/differential/test_differential
DIFFERENTIAL_PARTS := $(filter-out tests/differential/test_%,$(wildcard tests/differential/*.c))

$(DIFFERENTIAL): $(DIFFERENTIAL_PARTS:%.c=$(BUILD)/%.o)

# On a machine with a GPU: keeps the card's answers, which `make test` then replays without one.
.PHONY: record-differential
record-differential: $(DIFFERENTIAL)
	$< --record
