# The simulated GPU; simulated_gpu.h lists its controls. Run a program on it with
# LD_LIBRARY_PATH=$(SIMULATOR). It is never sanitized, so that any program can load it.

SIMULATOR         := $(BUILD)/simulator
SIMULATOR_OBJECTS := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tests/simulator/*.cpp))
SIMULATOR_FLAGS    = -std=c++17 -I. -fno-exceptions $(CUDA_CFLAGS)
SIMULATOR_FILES   := $(addprefix $(SIMULATOR)/,libcuda.so.1 libnvrtc.so.12 libnvrtc.so.13 \
                         $(if $(filter 1,$(MPI)),libaware_mpi.so))

.PHONY: simulator test-simulator
simulator: $(SIMULATOR_FILES) ## build the simulated GPU

$(SIMULATOR_OBJECTS): $(BUILD)/obj/%.o: %.cpp $(CONFIGURATION)
	@mkdir -p $(@D)
	$(CXX) $(SIMULATOR_FLAGS) -O2 -g1 -fPIC -fvisibility=hidden $(WARNINGS) -MMD -MP -c $< -o $@
$(BUILD)/obj/tests/simulator/nvrtc.o: tests/simulator/device.cuh

$(SIMULATOR)/libcuda.so.1: $(SIMULATOR_OBJECTS)
	@mkdir -p $(@D)
	$(CXX) -shared -Wl,-soname,$(@F),-z,nodelete,-z,defs $^ -pthread -ldl -o $@

# One library plays both parts, so that they share the counters.
$(SIMULATOR)/libnvrtc.so.%: | $(SIMULATOR)/libcuda.so.1
	ln -sf libcuda.so.1 $@

$(SIMULATOR)/libaware_mpi.so: tests/simulator/aware_mpi.c $(CONFIGURATION)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) -O2 $(WARNINGS) $(MPI_CFLAGS) -fPIC -shared $< $(MPI_LIBS) -ldl -o $@

SELF_TEST_FLAGS = $(CUDA_CFLAGS) $(call package_cflags,check)
$(BUILD)/obj/tests/simulator/self_test.o: OBJECT_FLAGS = $(SELF_TEST_FLAGS)
$(SIMULATOR)/self_test: $(BUILD)/obj/tests/simulator/self_test.o $(SIMULATOR)/libcuda.so.1
	$(LINK) $^ $(call package_libs,check) -ldl -o $@

test-simulator: simulator $(SIMULATOR)/self_test ## show that the simulated GPU catches each fault
	LD_LIBRARY_PATH='$(SIMULATOR)' $(SIMULATOR)/self_test

lint/tests/simulator/%.cpp: TIDY_FLAGS = $(SIMULATOR_FLAGS)
lint/tests/simulator/self_test.c: TIDY_EXTRA = $(SELF_TEST_FLAGS)
