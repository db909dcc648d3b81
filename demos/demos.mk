# Each demo is a folder of sources, linked with what it uses of demos/common. A demo.mk in its
# folder adds to DEMO_PACKAGES.

DEMOS         := $(patsubst demos/%/main.c,%,$(wildcard demos/*/main.c))
DEMO_PACKAGES := popt libpng zlib cairo
include $(wildcard demos/*/demo.mk)
DEMO_PROGRAMS := $(DEMOS:%=$(BUILD)/demos/%)
DEMO_COMMON   := $(BUILD)/obj/demos/common.a
demo_objects   = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard demos/$(1)/*.c))

.PHONY: demos run
demos: $(DEMO_PROGRAMS) ## build the demos

$(BUILD)/obj/demos/%.o: OBJECT_FLAGS = $(call package_cflags,$(DEMO_PACKAGES))
lint/demos/%: TIDY_EXTRA = $(call package_cflags,$(DEMO_PACKAGES))

$(DEMO_COMMON): $(call demo_objects,common)
	rm -f $@
	$(AR) rcs $@ $^

$(foreach demo,$(DEMOS),$(eval $(BUILD)/demos/$(demo): $(call demo_objects,$(demo))))
$(DEMO_PROGRAMS): $(DEMO_COMMON) $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) -Wl,--as-needed \
	    $(call package_libs,$(DEMO_PACKAGES)) $(PRIVATE_LIBS) -o $@

run: $(BUILD)/demos/jacobi ## solve a heat problem and write its picture
	$(if $(filter 1,$(MPI)),$(MPIRUN) -np 2 --bind-to none) $< --size 320x512 --steps 100000 \
	    --tolerance 1e-4 --output $(BUILD)/heat.png

include tests/demos/demos-tests.mk
