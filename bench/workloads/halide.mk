# Debian's libhalide14-0-dev has no pkg-config file. HALIDE= leaves the peer out.
HALIDE        ?= $(patsubst %/Halide.h,%,$(wildcard /usr/include/halide14/Halide.h))
HALIDE_LIBS   ?= -lHalide14 -lstdc++
HALIDE_CFLAGS  = -std=c++17 -fopenmp -march=native -isystem $(HALIDE)
HALIDE_OBJECT := $(BUILD)/obj/bench/baseline/halide.o

ifneq ($(HALIDE),)
BENCH_PARTS += $(HALIDE_OBJECT)
BENCH_LIBS  += $(HALIDE_LIBS)
HALIDE_USERS := $(addprefix bench/workloads/,blur halide)
$(HALIDE_USERS:%=$(BUILD)/obj/%.o) $(HALIDE_USERS:%=lint/%.c): BENCH_CFLAGS += -DBENCH_HALIDE
# The analyzer stays out of Halide's headers, where it would take minutes.
lint/bench/baseline/halide.cpp: TIDY_FLAGS = $(HALIDE_CFLAGS) -Xclang -analyzer-config -Xclang ipa=none
else
lint/bench/baseline/halide.cpp: ; @echo 'skipped: $@ (no Halide)'
endif

# The file only describes pipelines, so optimising it would gain nothing.
$(HALIDE_OBJECT): bench/baseline/halide.cpp $(CONFIGURATION) $(BUILD)/bench/configuration
	@mkdir -p $(@D)
	$(filter-out -std=%,$(COMPILE)) -O0 $(HALIDE_CFLAGS) -c $< -o $@
