BENCH_PARTS += $(patsubst %,$(BUILD)/obj/demos/life/%.o,notation rle_write)
