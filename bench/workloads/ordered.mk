# Thrust comes with the CUDA Toolkit's headers, and needs only the host compiler. THRUST= leaves the
# peer out.
THRUST        ?= $(patsubst %/thrust/sort.h,%,$(firstword $(wildcard \
                     $(addsuffix /thrust/sort.h,$(CUDA_HOME)/include/cccl $(CUDA_HOME)/include))))
THRUST_CFLAGS  = -std=c++17 -isystem $(THRUST) -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP
THRUST_OBJECT := $(BUILD)/obj/bench/baseline/thrust.o

ifneq ($(THRUST),)
BENCH_PARTS += $(THRUST_OBJECT)
BENCH_LIBS  += -lstdc++
$(BUILD)/obj/bench/workloads/ordered.o lint/bench/workloads/ordered.c: BENCH_CFLAGS += -DBENCH_THRUST
# The analyzer stays out of Thrust, which picks its back end through a null reference.
lint/bench/baseline/thrust.cpp: TIDY_FLAGS = -fopenmp $(THRUST_CFLAGS) \
    -Xclang -analyzer-config -Xclang ipa=none
else
lint/bench/baseline/thrust.cpp: ; @echo 'skipped: $@ (no Thrust)'
endif

$(THRUST_OBJECT): bench/baseline/thrust.cpp $(CONFIGURATION) $(BUILD)/bench/configuration
	@mkdir -p $(@D)
	$(filter-out -std=%,$(COMPILE)) $(BASELINE_FLAGS) $(THRUST_CFLAGS) -c $< -o $@
