# `make bench` times sweeps beside their baselines. docs/performance.md explains the figures.
# `make bench-long` adds the CPU's whole sweep of sinf and the exhaustive `tolerance`.

.PHONY: bench bench-long
bench: $(BUILD)/bench/bench $(PROGRAM)
	$^

bench-long: $(BUILD)/bench/bench $(PROGRAM)
	$^ --long

$(BUILD)/bench/bench: $(patsubst %.c,$(BUILD)/%.o,$(wildcard bench/*.c) harness/cli/progress.c) $(LINKED)
	$(LINK)
