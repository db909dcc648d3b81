/* Scan. The result at a position joins the whole subtrees before it from left to right, so a device
   needs one value to scan a subtree, and the fold's subtrees are all that ranks exchange. */
#include "skel/scan.h"

#include "skel/checks.h"
#include <skel/irregular.h>
#include <string.h>

/* A tree that goes on past the cells, so that the last of them are not taken for a whole subtree.
 */
static skel_tree open_tree(const skel_op *op, const skel_data *model) {
    return skel_tree_for(op, (skel_rect){{{0, 1}, {0, skel_cell_count(model) + 1}}});
}

/* Extends `before` by the part's cells, whose subtrees are `own`. */
static void scan_part(skel_data *out, skel_device *device, const skel_map_job *job,
                      const skel_tree *own, skel_tree *before, bool inclusive) {
    const skel_op *op = own->op;
    const size_t size = op->type.size;
    skel_memory carry = skel_memory_borrow(NULL, size, 1);
    skel_tree_prefix(before, op->identity, carry.bytes);
    for (int64_t k = 0; k < *own->count; k++) {
        const skel_range run = own->spans[k];
        skel_map_job piece = skel_job_for(job, run, size);
        piece.out[0] += (size_t)(run.begin - job->cells.begin) * size;
        device->scan(device, &piece, op, carry.bytes, inclusive);
        skel_tree_add_subtree(before, run, own->values + (size_t)k * size);
        skel_tree_prefix(before, op->identity, carry.bytes);
        /* A subtree's last cell may complete a larger one, of which the device knows nothing. */
        if (inclusive) skel_data_set(out, run.end - 1, carry.bytes);
    }
    skel_memory_hand_back(&carry);
}

static void scan_in_parts(const skel_fold_program *scan, const skel_parts *parts,
                          const skel_map_job *jobs, bool inclusive) {
    skel_data *out = scan->program.outputs[0];
    const skel_team *team = out->team;
    const skel_tree kind = open_tree(&scan->op, out);
    const size_t bytes = skel_tree_bytes(&kind);

    /* A tree for each part, then for this rank, then for each rank. */
    skel_memory trees =
        skel_memory_borrow(NULL, (size_t)(parts->count + 1 + team->ranks) * bytes, 1);
    char *of_ranks = trees.bytes + (size_t)(parts->count + 1) * bytes;
    skel_tree own[SKEL_MAX_PARTS], total = skel_tree_number(kind, trees.bytes, parts->count);
    *total.count = 0;
    for (int p = 0; p < parts->count; p++) {
        own[p] = skel_tree_number(kind, trees.bytes, p);
        *own[p].count = 0;
        skel_device *device = parts->at[p].device;
        if (skel_is_gpu(device)) device->start_fold(device, &jobs[p], &own[p]);
    }
    for (int p = 0; p < parts->count; p++) {
        parts->at[p].device->fold(parts->at[p].device, &jobs[p], &own[p]);
        skel_tree_append(&total, &own[p]);
    }
    team->transport->all_gather(team->comm, total.count, of_ranks, (int)bytes);
    *total.count = 0;
    for (int rank = 0; rank < team->rank; rank++) {
        const skel_tree next = skel_tree_number(kind, of_ranks, rank);
        skel_tree_append(&total, &next);
    }
    for (int p = 0; p < parts->count; p++)
        scan_part(out, parts->at[p].device, &jobs[p], &own[p], &total, inclusive);
    skel_memory_hand_back(&trees);
}

void skel_run_scan(skel_data *out, skel_op op, const skel_mapping *call, bool inclusive) {
    skel_fold_program scan;
    skel_fold_program_set(&scan, SKEL_INPUT_LIST(call), &call->fn, op, &out->type);
    skel_program *program = &scan.program;
    skel_program_set_outputs(program, skel_one_output(out));
    skel_parts parts;
    skel_program_parts(program, &parts);
    skel_program_replicate(program, &parts);
    skel_map_job jobs[SKEL_MAX_PARTS];
    for (int p = 0; p < parts.count; p++) skel_prepare_job(program, parts.at[p], &jobs[p]);
    if (out->team->ranks > 1 || parts.count > 1)
        scan_in_parts(&scan, &parts, jobs, inclusive);
    else if (parts.count == 1)
        parts.at->device->scan(parts.at->device, jobs, &scan.op, scan.op.identity, inclusive);
}

void skel_scan_at(const skel_site *site, bool inclusive, skel_data *out, skel_op op,
                  const skel_mapping *call) {
    skel_enter(site);
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_run_scan(out, op, call, inclusive);
}
