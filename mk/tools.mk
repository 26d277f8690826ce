# `make fit-sfu` fits the special-function unit's tables to the GPU, or with BACKEND=cpu to the CPU
# backend, and shows how they differ from the tree's. docs/cpu-backend.md tells more.

FIT_SFU := $(BUILD)/tools/fit_sfu

.PHONY: fit-sfu
fit-sfu: $(FIT_SFU)
	$< $(or $(BACKEND),gpu) > $(BUILD)/sfu_rows.h
	diff harness/device/cpu/runtime/sfu_rows.h $(BUILD)/sfu_rows.h

$(FIT_SFU): %: %.o $(LINKED)
	$(LINK)

$(BUILD)/tests/cpu/test_sfu: | $(FIT_SFU)
