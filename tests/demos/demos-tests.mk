# One Check program that runs the built demos as child processes.

DEMO_TEST_PACKAGES := check libpng
DEMO_TESTS         := $(BUILD)/tests/demos/demo-tests

$(BUILD)/obj/tests/demos/%.o: OBJECT_FLAGS = $(call package_cflags,$(DEMO_TEST_PACKAGES)) \
    $(if $(SANITIZE),-DTEST_SANITIZED)
lint/tests/demos/%: TIDY_EXTRA = $(call package_cflags,$(DEMO_TEST_PACKAGES))

$(DEMO_TESTS): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/demos/*.c))
	@mkdir -p $(@D)
	$(LINK) $^ $(call package_libs,$(DEMO_TEST_PACKAGES)) -lm -o $@

.PHONY: test-demos
test-demos: $(DEMO_TESTS) $(DEMO_PROGRAMS) ## test the demos alone
	LSAN_OPTIONS=suppressions=$(abspath tests/scripts/leaks.supp):print_suppressions=0 \
	    $(DEMO_TESTS) '$(abspath $(BUILD)/demos)' '$(if $(filter 1,$(MPI)),$(MPIRUN))'
