#include "skel/splat_ranks.h"

#include "omp/tasks.h"
#include <stdlib.h>
#include <string.h>

static skel_box visible_part(const skel_box *box, skel_shape image) {
    return skel_box_within(box, (skel_box){0, (int32_t)image.rows, 0, (int32_t)image.cols});
}

/* Costs are in the time that a brush takes for a cell. */
enum { SAMPLES = 1 << 14, STROKE_COST = 32, MOVED_CELL_COST = 8 };

/* Collective. The cost of all rows before each one, and of all, by a sample of the strokes. */
static double *costs_before(const skel_data *image, skel_strokes strokes) {
    const int64_t rows = image->shape.rows, stride = strokes.count / SAMPLES | 1;
    int64_t *rises = skel_allocate((size_t)rows + 1, sizeof *rises);
    for (int64_t k = 0; k < strokes.count; k += stride) {
        const skel_box box = visible_part(&strokes.boxes[k], image->shape);
        if (skel_box_is_empty(box)) continue;
        const int64_t width = box.right - box.left + SKEL_PATCH_SIDE, height = box.bottom - box.top;
        const int64_t cost = stride * (width + (SKEL_PATCH_SIDE * width + STROKE_COST) / height);
        rises[box.top] += cost;
        rises[box.bottom] -= cost;
    }
    image->team->transport->add_up(image->team->comm, rises, (size_t)rows);
    double *before = skel_allocate((size_t)rows + 1, sizeof *before);
    for (int64_t row = 0, cost = 0; row < rows; row++)
        before[row + 1] = before[row] + (double)(cost += rises[row]);
    free(rises);
    return before;
}

static double heaviest_share(const double *before, const int64_t *bounds, int ranks) {
    double most = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const double share = before[bounds[rank + 1]] - before[bounds[rank]];
        most = share > most ? share : most;
    }
    return most;
}

void skel_share_rows_by_work(skel_splat_image *image, skel_strokes strokes, int64_t repeats) {
    const skel_data *drawn = image->drawn;
    const int ranks = drawn->team->ranks;
    const int64_t rows = drawn->shape.rows;
    double *before = costs_before(drawn, strokes);
    int64_t *bounds = skel_allocate((size_t)ranks + 1, sizeof *bounds), row = 0;
    for (int rank = 1; rank < ranks; bounds[rank++] = row)
        while (row < rows && before[row] + before[row + 1] < 2 * before[rows] * rank / ranks) row++;
    bounds[ranks] = rows;
    const double gain =
        heaviest_share(before, drawn->split.bounds, ranks) - heaviest_share(before, bounds, ranks);
    if (gain * (double)repeats * ranks > MOVED_CELL_COST * (double)skel_cell_count(drawn))
        skel_splat_image_resplit(image, bounds);
    free(bounds);
    free(before);
}

/* A rank's own strokes stay where they are, and the others are copied to each rank they touch. */
typedef struct {
    const skel_data *image;
    int32_t *owner; /* of each row */
    skel_strokes strokes, outgoing;
    size_t record_bytes;
    int64_t task_count, pitch;
    int64_t *cursors; /* by task, then rank */
} router;

SKEL_INLINE void route_sized(size_t record_bytes, router r, int64_t task) {
    const skel_shape shape = r.image->shape;
    const int me = r.image->team->rank;
    const skel_range slice = skel_slice((skel_range){0, r.strokes.count}, task, r.task_count, 1);
    int64_t *cursors = r.cursors + task * r.pitch;
    for (int64_t k = slice.begin; k < slice.end; k++) {
        const skel_box box = visible_part(&r.strokes.boxes[k], shape);
        if (skel_box_is_empty(box)) continue;
        for (int rank = r.owner[box.top], last = r.owner[box.bottom - 1]; rank <= last; rank++) {
            if (rank == me) continue;
            const int64_t at = cursors[rank]++;
            if (!r.outgoing.boxes) continue;
            r.outgoing.boxes[at] = r.strokes.boxes[k];
            memcpy(r.outgoing.records + (size_t)at * record_bytes,
                   r.strokes.records + (size_t)k * record_bytes, record_bytes);
        }
    }
}

/* Only counts while there is no room for the outgoing strokes. */
static void route(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const router *r = context;
    SKEL_BY_SIZE(route_sized, r->record_bytes, *r, task)
}

/* Fills `outgoing` rank after rank, and sets how many each gets. */
static skel_strokes sort_by_owner(const skel_data *image, skel_strokes strokes, size_t record_bytes,
                                  int64_t *counts, skel_memory *memory) {
    const int ranks = image->team->ranks;
    router r = {.image = image,
                .owner = skel_allocate((size_t)image->shape.rows, sizeof *r.owner),
                .strokes = strokes,
                .record_bytes = record_bytes,
                .pitch = ranks + SKEL_CACHE_LINE / (int)sizeof *r.cursors};
    for (int rank = 0; rank < ranks; rank++)
        for (skel_range rows = skel_rows_of_rank(image, rank); rows.begin < rows.end;)
            r.owner[rows.begin++] = rank;
    const skel_tasks tasks =
        skel_tasks_for((skel_work){(uintptr_t)route, (double)strokes.count + 1}, route, &r);
    r.task_count = tasks.count;
    r.cursors = skel_allocate((size_t)(tasks.count * r.pitch), sizeof *r.cursors);
    skel_run_tasks(&tasks);
    int64_t total = 0;
    for (int rank = 0; rank < ranks; rank++)
        for (int64_t task = 0; task < tasks.count; task++) {
            int64_t *cursor = &r.cursors[task * r.pitch + rank];
            counts[rank] += *cursor;
            total += *cursor;
            *cursor = total - *cursor;
        }
    r.outgoing = skel_strokes_borrow(memory, image->team->devices->host, total, record_bytes);
    if (total > 0) skel_run_tasks(&tasks);
    free(r.cursors);
    free(r.owner);
    return r.outgoing;
}

/* Lists the messages that carry counts[r] strokes for each rank r in turn, and returns their end.
 */
static skel_message *list_messages(skel_message *next, bool outgoing, skel_strokes all,
                                   size_t record_bytes, const int64_t *counts, int ranks) {
    int64_t first = 0;
    for (int peer = 0; peer < ranks; first += counts[peer++]) {
        if (counts[peer] == 0) continue;
        const skel_strokes some = skel_some_strokes(all, record_bytes, first, counts[peer]);
        *next++ = (skel_message){peer, outgoing, some.boxes, (size_t)some.count * sizeof(skel_box)};
        *next++ = (skel_message){peer, outgoing, some.records, (size_t)some.count * record_bytes};
    }
    return next;
}

void skel_draw_on_owners(skel_splat_image *image, skel_strokes strokes) {
    const skel_team *team = image->drawn->team;
    skel_device *host = team->devices->host;
    const size_t record_bytes = image->record_bytes;
    int64_t *sent = skel_allocate(2 * (size_t)team->ranks, sizeof *sent), *got = sent + team->ranks;
    skel_memory out_memory, in_memory;
    const skel_strokes outgoing =
        sort_by_owner(image->drawn, strokes, record_bytes, sent, &out_memory);
    team->transport->all_to_all(team->comm, sent, got, sizeof *sent);
    int64_t earlier = 0, total = 0;
    for (int rank = 0; rank < team->ranks; total += got[rank++])
        if (rank == team->rank) earlier = total;
    const skel_strokes incoming = skel_strokes_borrow(&in_memory, host, total, record_bytes);

    skel_message *messages = skel_allocate(4 * (size_t)team->ranks, sizeof *messages);
    skel_message *end = list_messages(messages, false, incoming, record_bytes, got, team->ranks);
    end = list_messages(end, true, outgoing, record_bytes, sent, team->ranks);
    skel_team_exchange(team, messages, (int)(end - messages));
    free(messages);
    free(sent);
    skel_memory_hand_back(&out_memory);

    skel_splat_image_draw(image, host, skel_some_strokes(incoming, record_bytes, 0, earlier));
    skel_splat_image_draw(image, host, strokes);
    skel_splat_image_draw(image, host, skel_some_strokes(incoming, record_bytes, earlier, total));
    skel_memory_hand_back(&in_memory);
}
