# The driver's tests run sinescope against a libcuda of their own, which lies beside them.

MOCK := $(BUILD)/tests/gpu/libcuda.so.1

$(BUILD)/tests/gpu/test_driver: | $(MOCK)

$(MOCK): tests/gpu/mock_cuda.c harness/device/gpu/driver.h
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) -fno-toplevel-reorder -fPIC -shared -o $@ $< $(PROJECT_LIBS)
