# The GPU benchmark, and the kit that takes it and the tests to a GPU host. Both need nvcc.

NVCC       ?= $(wildcard $(CUDA_HOME)/bin/nvcc)
NVCC_FLAGS ?= -O3 --fmad=false -gencode=arch=compute_80,code=sm_80 \
              -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90,code=compute_90
STRIP      ?= strip
HAS_NVCC   := $(and $(filter 1,$(CUDA)),$(NVCC))

GPU_BENCH_PROGRAM := $(BUILD)/bench/gpu-bench
GPU_BENCH_SOURCES := $(wildcard bench/gpu/*.c)
GPU_BENCH_OBJECTS := $(GPU_BENCH_SOURCES:%.c=$(BUILD)/obj/%.o)
GPU_BASELINES     := $(patsubst %.cu,$(BUILD)/obj/%.o,$(wildcard bench/gpu/baseline/*.cu))
GPU_BENCH_CFLAGS   = -DBENCH_NVCC_FLAGS='"$(strip $(NVCC_FLAGS))"'
GPU_KIT           := $(BUILD)/gpu-kit

$(GPU_BENCH_OBJECTS): $(BENCH_CONFIGURATION)
$(GPU_BENCH_OBJECTS): OBJECT_FLAGS = $(GPU_BENCH_CFLAGS)
$(addprefix lint/,$(GPU_BENCH_SOURCES)): TIDY_EXTRA = $(GPU_BENCH_CFLAGS)

# CUB's own scan and sort kernels spill a little.
REPORT_SPILLS = $(if $(filter %/ordered.cu,$<),,-Xptxas -warn-spills)

$(GPU_BASELINES): $(BUILD)/obj/%.o: %.cu $(CONFIGURATION) $(BENCH_CONFIGURATION)
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 $(NVCC_FLAGS) $(if $(filter 1,$(WERROR)),-Werror all-warnings) \
	    $(REPORT_SPILLS) -Xcompiler -Wall,-Wextra -MMD -MP -c $< -o $@

$(GPU_BENCH_PROGRAM): $(HARNESS_OBJECTS) $(GPU_BENCH_OBJECTS) $(GPU_BASELINES) \
                      $(BUILD)/obj/bench/workloads/ordered_calls.o $(STATIC_LIBRARY)
	$(LINK) $^ -L$(CUDA_HOME)/lib64 -lcudart_static -lstdc++ -lrt -lpthread $(PRIVATE_LIBS) -o $@

.PHONY: bench-gpu gpu-kit
ifeq ($(HAS_NVCC),)
bench-gpu gpu-kit:
	$(error $@ needs CUDA=1 and nvcc; set CUDA_HOME)
else
bench-programs: $(GPU_BENCH_PROGRAM)

bench-gpu: $(GPU_BENCH_PROGRAM) ## time libskel against CUDA and CUB on a GPU; CASES picks cases
	@$< --csv $(BUILD)/bench $(BENCH_OPTIONS) $(if $(CASES),'$(CASES)')

gpu-kit: $(GPU_BENCH_PROGRAM) test-programs demos ## pack what a GPU host needs; there, run gpu-kit/run FOLDER
	STRIP='$(STRIP)' bench/gpu/pack $(GPU_KIT) $(BUILD) $(patsubst $(BUILD)/%,%,\
	    $(GPU_BENCH_PROGRAM) $(addprefix $(BUILD)/tests/,suites gpu-suites scenarios) $(DEMO_PROGRAMS))
endif
