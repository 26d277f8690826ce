# `make bench` times sweeps beside their baselines. docs/performance.md explains the figures.

.PHONY: bench
bench: $(BUILD)/bench/bench $(PROGRAM)
	$^

$(BUILD)/bench/bench: $(patsubst %.c,$(BUILD)/%.o,$(wildcard bench/*.c) harness/cli/progress.c) $(LINKED)
	$(LINK)
