BENCH_PARTS += $(patsubst %.c,$(BUILD)/obj/%.o,\
                   $(wildcard $(addprefix demos/splotch/,render*.c draw*.c web.c)))

# Splotch itself is built so.
$(BUILD)/obj/bench/baseline/splotch.o: BASELINE_FLAGS += -Ofast
