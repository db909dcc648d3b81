BENCH_PARTS += $(patsubst %,$(BUILD)/obj/demos/rsim/%.o,\
                   face light mesh pairs room scene tree visibility)

# Debian's libembree-dev has no pkg-config file. EMBREE= leaves the peer out.
EMBREE ?= $(firstword $(wildcard $(addsuffix /include/embree3/rtcore.h,/usr /usr/local)))

ifneq ($(EMBREE),)
BENCH_LIBS += -lembree3
EMBREE_USERS := bench/baseline/rsim_embree bench/workloads/rsim
$(EMBREE_USERS:%=$(BUILD)/obj/%.o) $(EMBREE_USERS:%=lint/%.c): BENCH_CFLAGS += -DBENCH_EMBREE
endif
