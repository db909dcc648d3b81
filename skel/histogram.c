/* The histogram. Counts add up exactly in any order, so every device counts by itself. */
#include "dist/loan.h"
#include "skel/checks.h"
#include "skel/stream.h"
#include <skel/irregular.h>
#include <string.h>

typedef struct {
    size_t size;
    int64_t *counts, bins;
} tally;

static void count_job(void *context, skel_device *device, const skel_map_job *job) {
    const tally *t = context;
    device->count_bins(device, job, t->size, t->counts, t->bins);
}

int64_t skel_histogram_at(const skel_site *site, skel_data *counts, const skel_mapping *call) {
    skel_enter(site);
    skel_check_container(counts, "the container of counts", SKEL_OVERWRITE);
    skel_check_type(counts, "the container of counts", &skel_kinds[SKEL_INT64].type, "a count");
    skel_program program;
    skel_program_begin(&program);
    skel_program_add_inputs(&program, SKEL_INPUT_LIST(call));
    skel_check_same_team(counts, program.model);
    const skel_type *type = skel_result_of(&program, &call->fn, &counts->type);
    skel_check_index_type(type, "the bins");
    if (call->fn.form != SKEL_FN_NONE) skel_program_set_function(&program, &call->fn, type);
    skel_program_check_pointwise(&program);
    skel_parts parts;
    const bool streams = skel_program_parts(&program, &parts);
    skel_program_replicate(&program, &parts);

    const skel_team *team = counts->team;
    tally t = {.size = type->size, .bins = skel_cell_count(counts)};
    skel_memory memory =
        skel_memory_borrow(NULL, (size_t)t.bins * sizeof *t.counts, team->ranks_on_node);
    t.counts = memset(memory.bytes, 0, memory.size);
    skel_for_each_job(&program, &parts, streams, count_job, &t);
    team->transport->add_up(team->comm, t.counts, (size_t)t.bins);
    skel_data_copy_in(counts, (skel_part){team->devices->host, counts->local},
                      memory.bytes + counts->local.begin * counts->row_bytes);
    int64_t outside = skel_cell_count(program.model);
    for (int64_t bin = 0; bin < t.bins; bin++) outside -= t.counts[bin];
    skel_memory_hand_back(&memory);
    return outside;
}
