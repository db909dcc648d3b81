# The tests that only a build with CUDA has.

ifeq ($(CUDA),1)
$(BUILD)/obj/tests/gpu/%.o: OBJECT_FLAGS = $(CUDA_CFLAGS)
$(BUILD)/tests/gpu-suites: $(call test_objects,tests/gpu/suites/*.c)

test-programs: $(BUILD)/tests/gpu-suites
test: simulator $(BUILD)/simulator/self_test
endif
