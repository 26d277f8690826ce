# `make exercises` sweeps each shipped exercise again, and keeps its tests and their evidence.
# EXERCISES names fewer. They are built into the program by the next `make`.

EXERCISES ?= $(patsubst kernels/exercises/%/exercise.ini,%,$(wildcard kernels/exercises/*/exercise.ini))

.PHONY: exercises
exercises: $(PROGRAM)
	rm -rf $(BUILD)/exercises
	set -e; for name in $(EXERCISES); do \
		$(PROGRAM) tolerance --exercise $$name --copy-exercise $(BUILD)/exercises/$$name; \
		$(PROGRAM) tolerance --exercise $(BUILD)/exercises/$$name --save $(TOLERANCE_FLAGS); \
		cp $(BUILD)/exercises/$$name/tests.json kernels/exercises/$$name/; \
	done
