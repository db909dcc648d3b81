/* Scan on the CPU, in one pass over memory. Threads take tiles in order. Each folds its tile up the
   tree, waits for its turn to learn the carry, and goes down again while the tile is in cache. */
#include "omp/cells.h"
#include "omp/device.h"
#include "omp/tasks.h"
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_LEVELS = 16, SPINS_BEFORE_YIELDING = 2000 };

typedef struct {
    _Alignas(SKEL_CACHE_LINE) _Atomic int64_t next_tile;
    _Alignas(SKEL_CACHE_LINE) _Atomic int64_t turn;
    skel_tree tree; /* of the tiles that have had their turn */
} relay;

typedef struct {
    skel_evaluator cells;
    const skel_op *op;
    const void *carry;
    bool inclusive, streams;
    int64_t tile, piece; /* powers of 4: for the L2 and the L1 cache */
    relay *relay;
} scanning;

/* Level k has a value for every 4^k cells that are all there. */
typedef struct {
    int count;
    int64_t length[MOST_LEVELS];
    const char *values[MOST_LEVELS];
} levels;

static char *take_room(char **room, int64_t count, size_t size) {
    char *taken = *room;
    *room += skel_line_bytes(count, size);
    return taken;
}

/* `spare` has room for two values. */
static void join_fours(const scanning *s, char *to, const char *from, int64_t count, char *spare) {
    const size_t size = s->op->type.size;
    const skel_tree *tree = &s->relay->tree;
    if (tree->join) tree->join(to, from, count, 4);
    for (; !tree->join && count > 0; count--, to += size, from += 4 * size) {
        skel_tree_join(tree, spare, from, 2, 2);
        skel_tree_join(tree, to, spare, 1, 2);
    }
}

static void spread_fours(const scanning *s, char *to, const char *from, const char *carries,
                         int64_t count) {
    const skel_op *op = s->op;
    const size_t size = op->type.size;
    if (op->info) op->info->spread[skel_isa()](to, from, carries, count);
    for (; !op->info && count > 0; count--, to += 4 * size, from += 4 * size, carries += size) {
        op->callback(to, from, from + size, op->context);
        op->callback(to + 2 * size, carries, to, op->context);
        op->callback(to + 3 * size, to + 2 * size, from + 2 * size, op->context);
        op->callback(to + size, carries, from, op->context);
        memcpy(to, carries, size);
    }
}

/* The results before each of `count` values and after the last, from those of the level above. It
   writes up to three more. `spare` has room for four values. */
static void spread(const scanning *s, char *to, const char *from, const char *carries,
                   int64_t count, char *spare) {
    const size_t size = s->op->type.size, full = (size_t)count / 4, rest = (size_t)count % 4;
    spread_fours(s, to, from, carries, count / 4);
    if (rest == 0) {
        memcpy(to + 4 * full * size, carries + full * size, size);
        return;
    }
    for (size_t k = 0; k < 4; k++)
        memcpy(spare + k * size, k < rest ? from + (4 * full + k) * size : s->op->identity, size);
    spread_fours(s, to + 4 * full * size, spare, carries + full * size, 1);
}

/* Gives the results before the tile and, if `total` says that it is full, after it. */
static void take_turn(const scanning *s, int64_t tile, const char *total, char *before,
                      char *after) {
    relay *r = s->relay;
    for (int spins = 0; atomic_load_explicit(&r->turn, memory_order_acquire) != tile; spins++)
        if (spins > SPINS_BEFORE_YIELDING) sched_yield();
    skel_tree_prefix(&r->tree, s->carry, before);
    if (total) {
        skel_tree_add_subtree(&r->tree, (skel_range){tile, tile + 1}, total);
        skel_tree_prefix(&r->tree, s->carry, after);
    }
    atomic_store_explicit(&r->turn, tile + 1, memory_order_release);
}

static void scan_tile(const scanning *s, int64_t tile, char *room) {
    const skel_map_job *job = s->cells.job;
    const size_t size = s->op->type.size;
    const int64_t first = tile * s->tile,
                  length = skel_lesser(s->tile, skel_length(job->cells) - first);
    char *spare = take_room(&room, 4, size), *carries = take_room(&room, 2, size);
    levels up = {.count = 1, .length = {length}};
    up.values[0] = skel_values_of(
        &s->cells, skel_shifted((skel_range){first, first + length}, job->cells.begin),
        job->stage ? take_room(&room, length, size) : NULL);
    for (; up.count == 1 || up.length[up.count - 1] >= 4; up.count++) {
        char *joined = take_room(&room, up.length[up.count] = up.length[up.count - 1] / 4, size);
        join_fours(s, joined, up.values[up.count - 1], up.length[up.count], spare);
        up.values[up.count] = joined;
    }
    const bool is_full = length == s->tile;
    take_turn(s, tile, is_full ? up.values[up.count - 1] : NULL, carries, carries + size);
    for (int k = up.count - 1 - is_full; k > 0; k--) {
        char *finer = take_room(&room, up.length[k] + 4, size);
        spread(s, finer, up.values[k], carries, up.length[k], spare);
        carries = finer;
    }
    for (int64_t done = 0; done < length; done += s->piece) {
        const int64_t count = skel_lesser(s->piece, length - done);
        spread(s, room, up.values[0] + (size_t)done * size, carries + (size_t)done / 4 * size,
               count, spare);
        skel_store_bytes(job->out[0] + (size_t)(first + done) * size, room + s->inclusive * size,
                         (size_t)count * size, s->streams);
    }
}

static void scan_task(const void *context, int64_t task SKEL_UNUSED, skel_worker worker) {
    const scanning *s = context;
    const int64_t tiles = skel_divide_up(skel_length(s->cells.job->cells), s->tile);
    for (int64_t tile; (tile = s->relay->next_tile++) < tiles;) scan_tile(s, tile, worker.scratch);
    if (s->streams) skel_finish_streaming();
}

static int64_t power_of_four_within(int64_t limit) {
    return (int64_t)1 << (skel_log2_up(skel_highest_bit(skel_greater(limit, 4))) & ~1);
}

void skel_cpu_scan(skel_device *device SKEL_UNUSED, const skel_map_job *job, const skel_op *op,
                   const void *carry, bool inclusive) {
    const int64_t size = (int64_t)op->type.size, cells = skel_length(job->cells);
    relay shared = {0};
    scanning s = {.op = op, .carry = carry, .inclusive = inclusive, .relay = &shared};
    skel_evaluator_prepare(&s.cells, job, op->type.size);
    skel_tasks tasks = {.work = {skel_op_kind(op) + 5 * s.cells.kind, (double)cells},
                        .run = scan_task,
                        .context = &s};
    tasks.count = tasks.threads = skel_threads_for(tasks.work);
    s.tile = power_of_four_within(skel_lesser(
        skel_machine.l2_bytes / 4 / size, tasks.threads > 1 ? cells / tasks.threads : INT64_MAX));
    s.piece = skel_lesser(s.tile, power_of_four_within(skel_machine.l1_bytes / 8 / size));
    s.streams = job->out[0] != job->in[0] &&
                skel_is_worth_streaming((double)(cells * size) / tasks.threads);
    tasks.scratch_bytes = (size_t)((2 * s.tile + s.piece + 8 * MOST_LEVELS) * size +
                                   4 * MOST_LEVELS * SKEL_CACHE_LINE);
    skel_memory memory;
    shared.tree = skel_tree_borrow(op, cells / s.tile + 1, &memory);
    skel_run_tasks(&tasks);
    skel_memory_hand_back(&memory);
}
