/* Sending strokes to the ranks whose rows they touch. */
#include "skel/splat_ranks.h"

#include "omp/tasks.h"
#include <stdlib.h>
#include <string.h>

enum { BOXES_AT_ONCE = 256 };

/* A rank's own strokes stay where they are, and the others are copied to each rank they touch. */
typedef struct {
    const skel_data *image;
    int32_t *owner; /* of each row */
    skel_strokes strokes, outgoing;
    size_t record_bytes;
    int64_t task_count, pitch;
    int64_t *cursors; /* by task, then rank */
    int64_t *leaving; /* each task lists such strokes from its slice's start on, */
    int64_t *ends;    /* and up to here */
} router;

static skel_range slice_of(const router *r, int64_t task) {
    return skel_slice((skel_range){0, r->strokes.count}, task, r->task_count, 1);
}

/* Only counts while there is no room for the outgoing strokes. */
SKEL_INLINE void route(size_t record_bytes, router r, int64_t task) {
    const skel_shape shape = r.image->shape;
    const int me = r.image->team->rank;
    int64_t *cursors = r.cursors + task * r.pitch;
    for (int64_t n = slice_of(&r, task).begin, end = r.ends[task]; n < end; n++) {
        const int64_t k = r.leaving[n];
        const skel_box box = r.strokes.boxes[k];
        const int last = r.owner[skel_lesser(box.bottom, shape.rows) - 1];
        for (int rank = r.owner[skel_greater(box.top, 0)]; rank <= last; rank++) {
            if (rank == me) continue;
            const int64_t at = cursors[rank]++;
            if (!r.outgoing.boxes) continue;
            r.outgoing.boxes[at] = box;
            memcpy(r.outgoing.records + (size_t)at * record_bytes,
                   r.strokes.records + (size_t)k * record_bytes, record_bytes);
        }
    }
}

SKEL_INLINE int find_leaving(int64_t *restrict leaving, const skel_box *restrict boxes,
                             int64_t first, int count, skel_box image, skel_box mine) {
    int32_t leaves[BOXES_AT_ONCE];
    for (int k = 0; k < count; k++) {
        const skel_box box = skel_box_within(&boxes[first + k], image);
        leaves[k] = (!skel_box_is_empty(box)) & ((box.top < mine.top) | (box.bottom > mine.bottom));
    }
    int found = 0;
    for (int k = 0; k < count; found += leaves[k++]) leaving[found] = first + k;
    return found;
}

SKEL_INLINE void count_leaving(const router *r, int64_t task) {
    const skel_box image = skel_frame_of(skel_grid_of(r->image->shape));
    const skel_box mine = skel_frame_of(skel_rect_of(r->image->shape, r->image->local));
    const skel_range slice = slice_of(r, task);
    int64_t end = slice.begin;
    for (int64_t first = slice.begin; first < slice.end; first += BOXES_AT_ONCE)
        end += find_leaving(r->leaving + end, r->strokes.boxes, first,
                            (int)skel_lesser(slice.end - first, BOXES_AT_ONCE), image, mine);
    r->ends[task] = end;
    route(0, *r, task);
}

#define DEFINE_COUNTER(isa, target, vector_bytes, unused)                                          \
    SKEL_LOOP target void count_leaving_##isa(const void *context, int64_t task,                   \
                                              skel_worker worker SKEL_UNUSED) {                    \
        count_leaving(context, task);                                                              \
    }
SKEL_FOR_ISAS(DEFINE_COUNTER, ~)

static void copy_leaving(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const router *r = context;
    SKEL_BY_SIZE(route, r->record_bytes, *r, task)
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
    static __typeof__(copy_leaving) *const counters[] = SKEL_ISA_TABLE(count_leaving);
    skel_tasks tasks = skel_tasks_for(
        (skel_work){(uintptr_t)copy_leaving, (double)strokes.count + 1}, counters[skel_isa()], &r);
    skel_memory lists =
        skel_memory_borrow(NULL, (size_t)(strokes.count + tasks.count) * sizeof(int64_t), 1);
    r.leaving = (int64_t *)lists.bytes;
    r.ends = r.leaving + strokes.count;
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
    tasks.run = copy_leaving;
    if (total > 0) skel_run_tasks(&tasks);
    skel_memory_hand_back(&lists);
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
