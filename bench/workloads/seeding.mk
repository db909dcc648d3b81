BENCH_PARTS += $(patsubst %,$(BUILD)/obj/demos/seeding/%.o,event finder generator parameters)
