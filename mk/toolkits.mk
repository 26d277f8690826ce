# `make test-toolkits` fetches other CUDA compilers into TOOLKITS, and holds the whole catalogue to
# each. One that is there already, as TOOLKITS/12.0/bin/nvcc, is used as it is.

TOOLKITS ?= $(BUILD)/toolkits
TOOLKITS_TEST := $(BUILD)/tests/toolkits/test_toolkits

.PHONY: test-toolkits

test-toolkits:
	scripts/fetch-toolkits '$(TOOLKITS)'
	$(MAKE) --no-print-directory test-programs TESTS=tests/toolkits
	SINESCOPE='$(abspath $(PROGRAM))' SINESCOPE_TOOLKITS='$(TOOLKITS)' \
		$(TOOLKITS_TEST) -m thorough --keep-going
