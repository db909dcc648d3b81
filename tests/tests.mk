# The library's tests. tests/run lists the parts; tests/support/harness.c, the variables that
# choose among the Check suites. For one suite: CK_RUN_SUITE=fold make test PARTS=3-ranks

PARTS ?=

TESTS_LEFT_OUT := $(if $(filter 1,$(MPI)),%_alone.c,%_mpi.c)
test_objects    = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(TESTS_LEFT_OUT),$(wildcard $(1))))
TEST_MAINS     := $(filter-out $(TESTS_LEFT_OUT),$(wildcard tests/programs/*.c))
TEST_PROGRAMS  := $(TEST_MAINS:tests/programs/%.c=$(BUILD)/tests/%)

$(BUILD)/obj/tests/support/ranks_mpi.o $(BUILD)/obj/tests/programs/host_mpi.o: \
    OBJECT_FLAGS = $(MPI_CFLAGS)
$(BUILD)/obj/tests/suites/%.o: OBJECT_FLAGS = $(if $(SANITIZE),-DTEST_SANITIZED)
$(BUILD)/obj/tests/support/harness.o: OBJECT_FLAGS = $(call package_cflags,check)
lint/tests/support/harness.c: TIDY_EXTRA = $(call package_cflags,check)

$(BUILD)/tests/suites: $(call test_objects,tests/suites/*.c)
$(BUILD)/tests/suites $(BUILD)/tests/gpu-suites: $(call test_objects,tests/support/*.c) $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(STATIC_LIBRARY) $(call package_libs,check) $(PRIVATE_LIBS) -o $@

$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/programs/%.o $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(PRIVATE_LIBS) -o $@

TEST_ENVIRONMENT = BUILD='$(BUILD)' CC='$(CC)' CUDA='$(CUDA)' MPI='$(MPI)' MPIRUN='$(MPIRUN)' \
                   SANITIZE='$(SANITIZE)'

.PHONY: test test-programs
test-programs: $(BUILD)/tests/suites $(TEST_PROGRAMS)

test: library test-programs demos $(DEMO_TESTS) ## run all tests, or PARTS='alone 3-ranks simulated'
	@$(TEST_ENVIRONMENT) MAKE='$(MAKE)' tests/run $(PARTS)

include tests/gpu/gpu-tests.mk
