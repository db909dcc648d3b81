# The checks behind docs/clusters.md. They are too slow for `make test`.

LINK_DELAY ?= 1000
LINK_SIZES ?=

.PHONY: test-hosts test-many-ranks bench-hosts test-mpich

test-hosts: demos ## run the demos on three hosts in network namespaces, and kill a rank
	@$(TEST_ENVIRONMENT) tests/cluster/hosts.sh

test-many-ranks: demos ## run the demos on 32 ranks, and measure each rank's memory
	@$(TEST_ENVIRONMENT) tests/cluster/many_ranks.sh

bench-hosts: $(BUILD)/demos/jacobi $(BUILD)/tests/slow_link ## time deep halos over a slow link
	@$(TEST_ENVIRONMENT) tests/cluster/slow_link.sh $(LINK_DELAY) $(LINK_SIZES)

$(BUILD)/tests/slow_link: $(BUILD)/obj/tests/cluster/slow_link.o
	@mkdir -p $(@D)
	$(LINK) $^ -o $@

test-mpich: $(BUILD)/tests/libyield.so ## run `make test` with MPICH
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/mpich MPI_PACKAGE=mpich \
	    MPIRUN='$(abspath tests/cluster/mpich $<)'

$(BUILD)/tests/libyield.so: tests/cluster/yield.c $(CONFIGURATION)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) -O2 $(WARNINGS) -fPIC -shared $< -ldl -o $@
