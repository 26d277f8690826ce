# `make report` measures the catalogue and draws build/report/index.html. A GPU sweeps everything.
# The CPU sweeps the main float32 methods on every float and leaves most others to the recorded GPU
# run, unless EXHAUSTIVE=1. Nothing is done twice.

REPORT := $(BUILD)/report
REPORT_FLAGS := $(if $(filter-out 0,$(EXHAUSTIVE)),,--cpu-samples 2^22 --mains) $(MEASURE_FLAGS)

.PHONY: report
report: $(REPORT)/index.html
	echo "The report is $<"

# What the results depend on besides the program: the flags, the compiler and the cards.
$(REPORT)/conditions: FORCE
	mkdir -p $(@D)
	{ printf '%s\n' $(REPORT_FLAGS) "$$CUDA_VISIBLE_DEVICES"; nvcc --version; nvidia-smi -L; } >$@.new 2>&1; \
		$(KEEP_IF_SAME)

$(REPORT)/results.json: $(PROGRAM) $(REPORT)/conditions
	$(call SAY,measuring the catalogue)
	$(PROGRAM) measure $(REPORT_FLAGS) -o $@

$(REPORT)/index.html: $(REPORT)/results.json
	$(PROGRAM) report $< -o $@ --csv $(REPORT)/summary.csv --recorded-if-needed
