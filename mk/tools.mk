# `make fit-sfu` fits the special-function unit's tables to the GPU, or with BACKEND=cpu to the CPU
# backend, and shows how they differ from the tree's. docs/cpu-backend.md tells more.

FIT_SFU := $(BUILD)/tools/fit_sfu

.PHONY: fit-sfu
fit-sfu: $(FIT_SFU)
	$< $(or $(BACKEND),gpu) > $(BUILD)/sfu_rows.h
	diff harness/device/cpu/runtime/sfu_rows.h $(BUILD)/sfu_rows.h

# `make fit-estimate` fits the weights of `cost --estimate` to the recording.
FIT_ESTIMATE := $(BUILD)/tools/fit_estimate

.PHONY: fit-estimate
fit-estimate: $(FIT_ESTIMATE)
	$< > $(BUILD)/weights.inc
	cp $(BUILD)/weights.inc harness/jobs/cost/weights.inc

$(FIT_SFU) $(FIT_ESTIMATE): %: %.o $(LINKED)
	$(LINK)

$(BUILD)/tests/cpu/test_sfu: | $(FIT_SFU)
