/* Fill, copy, map and fold on the CPU. */
#include "omp/cells.h"
#include "omp/device.h"
#include "omp/tasks.h"
#include <string.h>

typedef struct {
    const skel_map_job *job;
    skel_evaluator cells;
    int64_t task_count;
    int64_t granule; /* tasks are cut at multiples of this */
    int64_t chunk;   /* cells that pass through the scratch at once */
    bool buffers_results;
    const skel_tree *tree;
    char *task_trees;
} run;

static skel_range cells_of_task(const run *r, int64_t task) {
    const skel_range cells = r->job->cells;
    if (r->task_count == 1) return cells;
    const skel_range aligned = {cells.begin / r->granule * r->granule, cells.end};
    return skel_overlap(cells, skel_slice(aligned, task, r->task_count, r->granule));
}

static void share_out(run *r, skel_tasks *tasks, uintptr_t kind) {
    const int64_t cells = skel_length(r->job->cells);
    tasks->work = (skel_work){kind, (double)cells};
    tasks->threads = skel_threads_for(tasks->work);
    if (r->job->stage && r->job->stage->work)
        tasks->threads = (int)skel_clamp(skel_budget(&skel_cpu) / skel_work_bytes(r->job->stage), 1,
                                         tasks->threads);
    tasks->count = r->task_count = skel_task_count(tasks->work, tasks->threads);
    tasks->context = r;
    r->granule =
        tasks->count == 1 ? 1 : skel_highest_bit(skel_clamp(cells / tasks->count / 16, 1, 1 << 14));
}

static char *output_at(const run *r, int k, int64_t cell) {
    return r->job->out[k] + (cell - r->job->cells.begin) * (int64_t)r->job->stage->output[k]->size;
}

static size_t buffer_bytes(const run *r, const skel_type *type) {
    return skel_line_bytes(r->chunk, type->size);
}

static void map_task(const void *context, int64_t task, skel_worker worker) {
    const run *r = context;
    const skel_stage *stage = r->job->stage;
    const skel_range cells = cells_of_task(r, task);
    char *out[SKEL_MAX_FIELDS] = {0};
    if (!r->buffers_results) {
        for (int k = 0; k < stage->output_count; k++) out[k] = output_at(r, k, cells.begin);
        skel_compute(&r->cells, cells, out, worker.scratch);
        if (r->cells.streams) skel_finish_streaming();
        return;
    }
    for (int64_t first = cells.begin; first < cells.end; first += r->chunk) {
        const skel_range chunk = {first, skel_lesser(first + r->chunk, cells.end)};
        char *buffer = worker.scratch;
        for (int k = 0; k < stage->output_count; buffer += buffer_bytes(r, stage->output[k++]))
            out[k] = buffer;
        skel_compute(&r->cells, chunk, out, NULL);
        for (int k = 0; k < stage->output_count; k++) {
            const size_t bytes = (size_t)skel_length(chunk) * stage->output[k]->size;
            memcpy(output_at(r, k, first), out[k] - bytes, bytes);
        }
    }
}

void skel_cpu_map(skel_device *device SKEL_UNUSED, const skel_map_job *job) {
    const skel_stage *stage = job->stage;
    run r; /* not cleared: that would be much of a small call's time */
    r.job = job;
    skel_evaluator_prepare(&r.cells, job, 0);
    skel_tasks tasks = {.run = map_task,
                        .scratch_bytes = stage->work ? (size_t)skel_work_bytes(stage) : 0};
    share_out(&r, &tasks, r.cells.kind);

    bool is_in_place = false;
    for (int k = 0; k < stage->output_count; k++)
        for (int in = 0; in < stage->input_count; in++) is_in_place |= job->out[k] == job->in[in];
    r.cells.is_in_place = is_in_place;
    const size_t cell_bytes = skel_result_bytes(stage);
    r.cells.is_cached = tasks.work.cells * (double)cell_bytes <=
                        (double)(tasks.threads * skel_machine.l2_bytes) / 2;
    r.cells.streams = !is_in_place && skel_is_worth_streaming(tasks.work.cells *
                                                              (double)cell_bytes / tasks.threads);

    /* A callback may write one result and then read an input that it has replaced. */
    r.buffers_results = is_in_place && stage->fn->form == SKEL_FN_POINTER;
    if (r.buffers_results) {
        r.chunk = skel_chunk_for(4 * cell_bytes);
        for (int k = 0; k < stage->output_count; k++)
            tasks.scratch_bytes += buffer_bytes(&r, stage->output[k]);
    }
    skel_run_tasks(&tasks);
}

/* The first task adds to the caller's tree, and the others have trees of their own. */
static skel_tree tree_of_task(const run *r, int64_t task) {
    return task > 0 ? skel_tree_number(*r->tree, r->task_trees, task - 1) : *r->tree;
}

/* A long run takes its first levels in short pieces, so that the processor is still reading the
   next piece while it joins this one, and memory rests only for the few levels above. Returns how
   many cells it took, which is 0 if no such run starts here. */
static int64_t add_long_run(const run *r, skel_tree *tree, skel_range rest, char *scratch) {
    enum { PIECE = SKEL_WIDE_JOIN * SKEL_WIDE_JOIN };
    const skel_type *type = &tree->op->type;
    if (!tree->join || type->size > SKEL_WIDE_JOIN_BYTES || r->chunk < PIECE ||
        tree->cols < 4 * PIECE)
        return 0;
    const int64_t length =
        skel_tree_next_run(tree, rest, skel_lesser(r->chunk * SKEL_WIDE_JOIN, tree->cols));
    if (length % PIECE) return 0;
    char *joined = scratch + buffer_bytes(r, type);
    const bool is_in_l3 =
        skel_length(r->job->cells) * (int64_t)type->size <= skel_machine.l3_bytes / 2;
    const int64_t most = skel_lesser(is_in_l3 ? 8 * PIECE : PIECE, r->chunk);
    const int64_t piece = r->job->stage && length % most == 0 ? most
                          : r->job->stage                     ? PIECE
                                                              : length;
    for (int64_t done = 0; done < length; done += piece)
        tree->join(joined + (size_t)(done / SKEL_WIDE_JOIN) * type->size,
                   skel_values_of(&r->cells,
                                  (skel_range){rest.begin + done, rest.begin + done + piece},
                                  scratch),
                   piece / SKEL_WIDE_JOIN, SKEL_WIDE_JOIN);
    skel_tree_add_run(tree, (skel_range){rest.begin, rest.begin + length}, joined,
                      length / SKEL_WIDE_JOIN, joined + buffer_bytes(r, type));
    return length;
}

/* The scratch has two buffers of a chunk each, and then the tree's. */
static void fold_task(const void *context, int64_t task, skel_worker worker) {
    const run *r = context;
    skel_tree tree = tree_of_task(r, task);
    if (task > 0) *tree.count = 0;
    for (skel_range rest = cells_of_task(r, task); rest.begin < rest.end;) {
        int64_t length = add_long_run(r, &tree, rest, worker.scratch);
        if (length == 0) {
            length = skel_tree_next_run(&tree, rest, r->chunk);
            const skel_range cells = {rest.begin, rest.begin + length};
            skel_tree_add_run(&tree, cells, skel_values_of(&r->cells, cells, worker.scratch),
                              length, worker.scratch + 2 * buffer_bytes(r, &tree.op->type));
        }
        rest.begin += length;
    }
}

void skel_cpu_fold(skel_device *device SKEL_UNUSED, const skel_map_job *job, skel_tree *tree) {
    const skel_op *op = tree->op;
    run r;
    r.job = job;
    r.tree = tree;
    r.chunk = skel_chunk_for(op->type.size);
    skel_evaluator_prepare(&r.cells, job, op->type.size);
    skel_tasks tasks = {.run = fold_task};
    tasks.scratch_bytes = 2 * buffer_bytes(&r, &op->type) + skel_tree_scratch_bytes(tree, r.chunk);
    share_out(&r, &tasks, skel_op_kind(op) + 3 * r.cells.kind);

    skel_memory trees = {0};
    if (tasks.count > 1)
        trees = skel_memory_borrow(NULL, (size_t)(tasks.count - 1) * skel_tree_bytes(tree), 1);
    r.task_trees = trees.bytes;
    skel_run_tasks(&tasks);
    for (int64_t task = 1; task < tasks.count; task++) {
        const skel_tree next = tree_of_task(&r, task);
        skel_tree_append(tree, &next);
    }
    skel_memory_hand_back(&trees);
}

typedef struct {
    char *to;
    const char *from; /* as many elements, or one to repeat */
    int64_t count, task_count;
    size_t size;
} transfer;

static void fill_task(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const transfer *t = context;
    const skel_range slice =
        skel_slice((skel_range){0, t->count}, task, t->task_count, SKEL_CACHE_LINE);
    skel_repeat(t->to + (size_t)slice.begin * t->size, t->from, t->size, skel_length(slice));
}

static void copy_task(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const transfer *t = context;
    const skel_range slice =
        skel_slice((skel_range){0, t->count}, task, t->task_count, SKEL_CACHE_LINE);
    memcpy(t->to + slice.begin, t->from + slice.begin, (size_t)skel_length(slice));
}

static void run_transfer(transfer t, void (*task)(const void *, int64_t, skel_worker)) {
    skel_tasks tasks = {
        .work = {(uintptr_t)task, (double)t.count * (double)t.size}, .run = task, .context = &t};
    tasks.count = t.task_count = tasks.threads = skel_threads_for(tasks.work);
    skel_run_tasks(&tasks);
}

void skel_cpu_fill(skel_device *device SKEL_UNUSED, char *cells, int64_t count, const void *element,
                   size_t size) {
    run_transfer((transfer){.to = cells, .from = element, .count = count, .size = size}, fill_task);
}

void skel_cpu_copy(skel_device *device SKEL_UNUSED, char *to, const char *from, size_t bytes) {
    run_transfer((transfer){.to = to, .from = from, .count = (int64_t)bytes, .size = 1}, copy_task);
}

typedef struct {
    const skel_brick_copy *job;
    int64_t task_count;
} brick_copying;

static void copy_brick_task(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const brick_copying *c = context;
    const skel_brick_copy *job = c->job;
    const int64_t size = (int64_t)job->size, rows = job->extent[SKEL_ROWS];
    for (skel_range rest =
             skel_slice((skel_range){0, job->extent[SKEL_PLANES] * rows}, task, c->task_count, 1);
         rest.begin < rest.end;) {
        const int64_t plane = rest.begin / rows, row = rest.begin % rows,
                      count = skel_lesser(skel_length(rest), rows - row);
        skel_copy_column(
            job->to + (plane * job->to_pitch[SKEL_PLANES] + row * job->to_pitch[SKEL_ROWS]) * size,
            job->to_pitch[SKEL_ROWS] * size,
            job->from +
                (plane * job->from_pitch[SKEL_PLANES] + row * job->from_pitch[SKEL_ROWS]) * size,
            job->from_pitch[SKEL_ROWS] * size, (size_t)(job->extent[SKEL_COLS] * size), count);
        rest.begin += count;
    }
}

void skel_cpu_copy_brick(skel_device *device SKEL_UNUSED, const skel_brick_copy *job) {
    const int64_t bytes = job->extent[SKEL_PLANES] * job->extent[SKEL_ROWS] *
                          job->extent[SKEL_COLS] * (int64_t)job->size;
    brick_copying c = {job, 0};
    const skel_tasks tasks =
        skel_tasks_for((skel_work){(uintptr_t)copy_brick_task, (double)bytes}, copy_brick_task, &c);
    c.task_count = tasks.count;
    skel_run_tasks(&tasks);
}
