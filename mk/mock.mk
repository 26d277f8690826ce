# The driver's tests run sinescope against a libcuda of their own, which lies beside them. So does a
# sinescope that shows the library its own functions.

MOCK := $(BUILD)/tests/gpu

$(MOCK)/test_driver $(MOCK)/test_memory: | $(MOCK)/libcuda.so.1 $(MOCK)/sinescope

$(MOCK)/libcuda.so.1: tests/gpu/mock_cuda.c $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) -fno-toplevel-reorder -fPIC -shared -o $@ $< $(PROJECT_LIBS)

$(MOCK)/sinescope: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(LINKED)
	@mkdir -p $(@D)
	$(LINK) -rdynamic

# The stand-in's tests run again on that card.
$(BUILD)/tests/host/test_calls: private LDFLAGS += -rdynamic
$(BUILD)/tests/host/test_calls: | $(MOCK)/libcuda.so.1
