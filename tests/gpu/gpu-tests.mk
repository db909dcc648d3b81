# The tests that only a build with CUDA has.

.PHONY: check-cuda
ifeq ($(CUDA),1)
$(BUILD)/obj/tests/gpu/%.o: OBJECT_FLAGS = $(CUDA_CFLAGS)
$(BUILD)/tests/gpu-suites: $(call test_objects,tests/gpu/suites/*.c)

$(BUILD)/tests/recompile: $(BUILD)/obj/tests/gpu/recompile.o $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(PRIVATE_LIBS) -o $@

test-programs: $(BUILD)/tests/gpu-suites
test: simulator $(BUILD)/simulator/self_test

# One report for each program and architecture, with a line for each kernel.
CHECKED_ARCHITECTURES ?= sm_80 sm_90
CHECK_CUDA    := $(BUILD)/check-cuda
CHECKED       := $(BUILD)/tests/suites $(BUILD)/tests/gpu-suites $(DEMO_PROGRAMS) \
                 $(filter-out %_mpi,$(TEST_PROGRAMS))
CHECK_REPORTS := $(foreach program,combined $(notdir $(CHECKED)),\
                     $(CHECKED_ARCHITECTURES:%=$(CHECK_CUDA)/$(program).%))
reported       = >$@ 2>&1 || { grep -v ' registers$$' $@; false; }

# These two start the library only when they are given a name. One checks the ready-made operators.
$(CHECK_CUDA)/scenarios.%: CHECK_ALSO = ,library
$(CHECK_CUDA)/scenarios.%: CHECK_ARGUMENTS = healthy
$(CHECK_CUDA)/watched.%: CHECK_ARGUMENTS = measured

define check_program
$(CHECK_CUDA)/$(notdir $(1)).%: $(1)
	@mkdir -p $$(@D)
	@SKEL_CACHE=$$(@D)/kernels SKEL_CUDA_CHECK=$$*$$(CHECK_ALSO) $$< $$(CHECK_ARGUMENTS) $$(reported)
endef
$(foreach program,$(CHECKED),$(eval $(call check_program,$(program))))

$(CHECK_CUDA)/sample: tests/scripts/combined_kernels.sh $(BUILD)/tests/suites $(DEMO_PROGRAMS) | simulator
	@$(TEST_ENVIRONMENT) $< $@.new && rm -rf $@ && mv $@.new $@
$(CHECK_CUDA)/combined.%: $(BUILD)/tests/recompile $(CHECK_CUDA)/sample
	@$< $* $(@D)/sample/*.kernel $(reported)

check-cuda: $(CHECK_REPORTS) ## compile every user function with NVRTC; needs no GPU
	@awk '/^[0-9]+ kernels, 0 / { kernels += $$1; reports++ } \
	      / registers$$/ && $$(NF - 1) > most { most = $$(NF - 1) } \
	      END { print kernels, "kernels for $(CHECKED_ARCHITECTURES): no errors, no spills, at most", \
	                  most, "registers; see $(CHECK_CUDA)"; exit reports != ARGC - 1 }' $^
else
check-cuda:
	@echo 'skipped: check-cuda (built with CUDA=$(CUDA))'
endif
