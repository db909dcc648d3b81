/* Making and freeing containers, and sharing their rows among ranks. */
#include "dist/data.h"

#include "dist/element.h"
#include <math.h>
#include <stdlib.h>

/* Freed handles queue up and are reused only once this many wait, so that a use after free is
   recognised instead of touching another container. */
enum { QUARANTINE = 4096 };

static skel_data *living, *oldest_freed, *newest_freed;
static int freed_count;

static skel_data *new_handle(void) {
    if (freed_count <= QUARANTINE) return skel_allocate(1, sizeof(skel_data));
    skel_data *handle = oldest_freed;
    oldest_freed = handle->next;
    freed_count--;
    return handle;
}

skel_phrase skel_say_shape(skel_shape shape) {
    return shape.dims == 1 ? skel_say("%ld", shape.rows)
                           : skel_say("%ldx%ld", shape.rows, shape.cols);
}

/* A long array is cut at multiples of a power of two, which keeps shares aligned and fold subtrees
   whole, at the cost of at most 1/256 in balance. */
static int64_t granule_of(skel_shape shape, int shares) {
    if (shape.dims > 1) return 1;
    return skel_highest_bit(skel_clamp(shape.rows / shares / 256, 1, 1 << 16));
}

/* With room to spare for the padded positions of the fold tree. */
static bool is_addressable(skel_type type, skel_shape shape) {
    const double limit = 0x1p59, rows = (double)shape.rows, cols = (double)shape.cols;
    if (fmax(rows, 1) * fmax(cols, 1) * (double)type.size < limit) return true;
    return skel_refuse("not enough memory: %s is beyond any machine",
                       skel_say_bytes(rows * cols * (double)type.size).text);
}

skel_data *skel_data_new(skel_team *team, skel_type type, skel_shape shape) {
    const skel_range all = {0, shape.rows};
    const int64_t granule = granule_of(shape, team->ranks);
    skel_data made = {.alive = true, .team = team, .type = type, .shape = shape, .next = living};
    bool ok = is_addressable(type, shape);
    if (ok) {
        made.local = skel_slice(all, team->rank, team->ranks, granule);
        made.row_bytes = shape.cols * (int64_t)type.size;
        /* With few rows, some ranks of the node have none. */
        const int holders = (int)skel_clamp(shape.rows, 1, team->ranks_on_node);
        ok = skel_memory_new(&made.host, NULL, (size_t)(skel_length(made.local) * made.row_bytes),
                             holders) &&
             skel_data_settle(&made,
                              granule_of(shape, team->ranks * (team->devices->gpu_count + 1)));
    }
    if (!skel_agree(team, ok)) {
        skel_data_vacate(&made);
        skel_refuse("cannot hold %s elements of %s: %s", skel_say_shape(shape).text,
                    skel_say_type(&type).text, skel_last_error());
        return NULL;
    }
    made.bounds = skel_allocate((size_t)team->ranks + 1, sizeof *made.bounds);
    for (int rank = 0; rank < team->ranks; rank++)
        made.bounds[rank + 1] = skel_slice(all, rank, team->ranks, granule).end;

    skel_data *data = new_handle();
    *data = made;
    if (living) living->previous = data;
    return living = data;
}

void skel_data_free(skel_data *data) {
    *(data->previous ? &data->previous->next : &living) = data->next;
    if (data->next) data->next->previous = data->previous;
    skel_data_vacate(data);
    free(data->bounds);

    *data = (skel_data){.alive = false};
    *(freed_count++ ? &newest_freed->next : &oldest_freed) = data;
    newest_freed = data;
}

void skel_data_free_team(const skel_team *team) {
    for (skel_data *data = living, *next; data; data = next) {
        next = data->next;
        if (data->team == team) skel_data_free(data);
    }
}

bool skel_any_data_is_alive(void) { return living != NULL; }

int skel_owner_of_row(const skel_data *data, int64_t row) {
    int low = 0, high = data->team->ranks - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (row < data->bounds[middle + 1])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
