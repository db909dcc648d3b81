PYTHON ?= python3

.PHONY: test-numpy
test-numpy: $(BUILD)/tests/npy-copy ## exchange .npy files with the NumPy of PYTHON
	SKEL_BACKEND=omp $(PYTHON) tests/numpy/check.py $<
	$(if $(filter 1,$(MPI)),SKEL_BACKEND=omp SKEL_QUIET=1 $(PYTHON) tests/numpy/check.py $(MPIRUN) -np 3 $<)

$(BUILD)/tests/npy-copy: $(BUILD)/obj/tests/numpy/copy.o $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(PRIVATE_LIBS) -o $@
