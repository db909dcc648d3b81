# docs/benchmarks.md explains `make bench` and its settings, which bench/run reads.

BENCH_OPTIONS ?=
BENCH_FOLDER  ?= $(BUILD)/bench
CASES         ?=

# Without the two assumptions about floats, clang leaves a minimum or maximum to scalar code.
BASELINE_FLAGS ?= -O3 -march=native $(if $(filter x86_64,$(shell uname -m)),$(WIDE_VECTORS)) \
                  -ffp-contract=fast -ffinite-math-only -fno-signed-zeros -fopenmp $(PLAIN_LOADS)
WIDE_VECTORS   := -mprefer-vector-width=512

# clang would carry a 3x3 stencil's loads from cell to cell, and then could not vectorise it.
PLAIN_LOADS = $(if $(findstring clang,$(shell $(CC) --version)),-mllvm -enable-load-pre=false)

# Debian's libopencv-imgproc-dev has no pkg-config file. OPENCV= leaves the peer out.
OPENCV        ?= $(patsubst %/opencv2/imgproc.hpp,%,$(firstword $(wildcard \
                     $(addsuffix /include/opencv4/opencv2/imgproc.hpp,/usr /usr/local))))
OPENCV_CFLAGS  = $(if $(OPENCV),-DBENCH_OPENCV -isystem $(OPENCV))
OPENCV_LIBS   ?= -lopencv_imgproc -lopencv_core -lstdc++

# A workload's own file adds what it links: objects to BENCH_PARTS, libraries to BENCH_LIBS.
BENCH_PARTS := $(BUILD)/obj/demos/laser/lattice.o $(BUILD)/obj/demos/laser/waiting.o
include $(wildcard bench/workloads/*.mk)

BENCH_PROGRAM := $(BUILD)/bench/bench
BENCH_SOURCES := $(wildcard bench/*.c bench/baseline/*.c bench/workloads/*.c)
BENCH_OBJECTS := $(BENCH_SOURCES:%.c=$(BUILD)/obj/%.o)
HARNESS_OBJECTS := $(patsubst %,$(BUILD)/obj/bench/%.o,\
                       calls catalogue main measure options process report results row side)
OPENCV_OBJECT := $(BUILD)/obj/bench/baseline/opencv.o
BENCH_CFLAGS   = $(MPI_CFLAGS) $(OPENCV_CFLAGS) \
    -DBENCH_PROGRAM_FLAGS='"$(strip $(PROGRAM_FLAGS) $(SANITIZERS) $(CFLAGS))"' \
    -DBENCH_BASELINE_FLAGS='"$(strip $(BASELINE_FLAGS))"'

BENCH_DEMOS := $(BUILD)/bench/whole-demos
BENCH_PAGE  := $(BUILD)/bench/page
bench_objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=bench/%.c)))

.PHONY: bench bench-full bench-programs test-bench

bench bench-full: bench-programs demos
	@MPIRUN='$(MPIRUN)' bench/run '$(BUILD)' '$(BENCH_FOLDER)' $(if $(filter %-full,$@),--full) \
	    $(BENCH_OPTIONS) $(if $(CASES),'$(CASES)')
bench: ## time libskel against loops and peers, and write a report; CASES='life*,dot' picks cases
bench-full: ## the same with more sizes and longer timings

test-bench: bench-programs demos ## check the benchmark and its report on a few small cases
	@$(TEST_ENVIRONMENT) tests/scripts/bench.sh

bench-programs: $(if $(filter 1,$(MPI)),$(BENCH_PROGRAM) $(BENCH_DEMOS) $(BENCH_PAGE)) ## build the benchmark without running it
	$(if $(filter 1,$(MPI)),,$(error the benchmark's baselines call MPI: it needs MPI=1))

# Like $(CONFIGURATION), for what only the benchmark depends on.
BENCH_CONFIGURATION := $(BUILD)/bench/configuration
BENCH_SETTINGS       = $(BASELINE_FLAGS) $(OPENCV) $(NVCC) $(NVCC_FLAGS)
$(BENCH_CONFIGURATION): FORCE | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo '$(BENCH_SETTINGS)' | cmp -s - $@ || echo '$(BENCH_SETTINGS)' >$@

# The workloads are compiled as any user's program is.
$(BENCH_OBJECTS): $(BENCH_CONFIGURATION)
$(BENCH_OBJECTS): OBJECT_FLAGS = $(BENCH_CFLAGS) \
    $(if $(filter bench/workloads/% bench/calls.c,$<),,-fopenmp) \
    $(if $(filter bench/baseline/%,$<),$(BASELINE_FLAGS) $(if $(SANITIZE),$(SCALAR_IS_FINE)))

# Sanitizers keep `omp simd` loops scalar, which clang reports. gcc ignores an unknown -Wno-.
SCALAR_IS_FINE := -Wno-pass-failed

# The C driver compiles the C++ file too, so that one OpenMP runtime serves the whole program.
$(OPENCV_OBJECT): bench/baseline/opencv.cpp $(CONFIGURATION) $(BENCH_CONFIGURATION)
	@mkdir -p $(@D)
	$(filter-out -std=%,$(COMPILE)) -std=c++17 $(BASELINE_FLAGS) $(OPENCV_CFLAGS) -c $< -o $@

$(BENCH_PROGRAM): $(BENCH_OBJECTS) $(if $(OPENCV),$(OPENCV_OBJECT)) $(BENCH_PARTS) $(DEMO_COMMON) \
                  $(STATIC_LIBRARY)
	$(LINK) $^ $(if $(OPENCV),$(OPENCV_LIBS)) -Wl,--as-needed $(BENCH_LIBS) \
	    $(call package_libs,$(DEMO_PACKAGES)) $(PRIVATE_LIBS) -o $@

$(BENCH_DEMOS): $(call bench_objects,programs/* options process report row) \
                $(BUILD)/obj/demos/splotch/web.o
$(BENCH_PAGE): $(call bench_objects,page/* row)
$(BENCH_DEMOS) $(BENCH_PAGE): $(DEMO_COMMON) $(STATIC_LIBRARY)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) -Wl,--as-needed $(if $(filter %/page,$@),-lcsv) \
	    $(call package_libs,$(DEMO_PACKAGES)) $(PRIVATE_LIBS) -o $@

$(BUILD)/obj/bench/page/plot.o: OBJECT_FLAGS = $(call package_cflags,cairo)
lint/bench/page/plot.c: TIDY_EXTRA = $(call package_cflags,cairo)
$(addprefix lint/,$(BENCH_SOURCES)): TIDY_EXTRA = $(BENCH_CFLAGS)
lint/bench/baseline/opencv.cpp: TIDY_FLAGS = -std=c++17 -fopenmp
lint/bench/baseline/opencv.cpp: TIDY_EXTRA = $(OPENCV_CFLAGS)

include bench/gpu/gpu.mk
