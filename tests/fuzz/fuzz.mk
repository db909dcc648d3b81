# `make fuzz` runs libFuzzer on each reader in turn. A target is a file here; fuzz.h says what it
# defines. What it learns stays in BUILD/fuzz/found/TARGET, and an input that fails goes beside that.

FUZZ_TARGETS ?= $(filter-out driver,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_SECONDS ?= 60

fuzzer = $(BUILD)/fuzzers/$(1): $(patsubst %,$(BUILD)/obj/demos/%.o,$(2))
$(call fuzzer,rle,life/rle_read life/notation)
$(call fuzzer,lxyz,seeding/event)
$(call fuzzer,settings,seeding/parameters)
$(call fuzzer,ranges,laser/parameters laser/lattice laser/waiting)
$(call fuzzer,obj,rsim/obj rsim/mesh rsim/face)
$(call fuzzer,par,splotch/settings)
$(call fuzzer,scene,splotch/scene splotch/settings)
$(call fuzzer,palette,splotch/palette)
$(call fuzzer,gadget,splotch/gadget splotch/piece splotch/hdf5)
$(call fuzzer,ply,rsim/formats rsim/obj rsim/mesh rsim/face)
$(BUILD)/fuzzers/obj: FUZZ_WRAPS = stat lines_open
$(BUILD)/fuzzers/ply: FUZZ_WRAPS = aiImportFile

.PHONY: fuzz run-fuzzers
fuzz: ## fuzz each reader for FUZZ_SECONDS, with clang; FUZZ_TARGETS='npy rle' picks some
	@$(MAKE) --no-print-directory run-fuzzers BUILD=$(BUILD)/fuzz CC=clang MPI=0 CUDA=0 \
	    SANITIZE=address,undefined,fuzzer-no-link CFLAGS='-g1 -O0'

run-fuzzers: $(FUZZ_TARGETS:%=$(BUILD)/fuzzers/%)
	@$(TEST_ENVIRONMENT) tests/fuzz/run.sh $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/driver.o \
                    $(patsubst %,$(BUILD)/obj/demos/common/%.o,lines rows) $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $(foreach name,fopen $(FUZZ_WRAPS),-Xlinker --wrap=$(name)) \
	    $(filter %.o,$^) $(STATIC_LIBRARY) -Wl,--as-needed $(call package_libs,$(DEMO_PACKAGES)) \
	    $(PRIVATE_LIBS) -o $@
