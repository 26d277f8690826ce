# The test of proofs is linked with its generator of sines.

$(BUILD)/tests/prove/test_soundness: $(BUILD)/tests/prove/sines.o
