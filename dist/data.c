/* Making and freeing containers, and sharing their rows among ranks. */
#include "dist/data.h"

#include "dist/blocks.h"
#include "dist/element.h"
#include "dist/order.h"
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
    if (shape.dims == 3) return skel_say("%ldx%ldx%ld", shape.rows, shape.cols, shape.layers);
    return shape.dims == 1 ? skel_say("%ld", shape.rows)
                           : skel_say("%ldx%ld", shape.rows, shape.cols);
}

/* With room to spare for the padded positions of the fold tree. */
static bool is_addressable(skel_type type, skel_shape shape) {
    const double limit = 0x1p59, rows = (double)shape.rows, cols = (double)shape.cols,
                 layers = (double)shape.layers;
    if (fmax(rows, 1) * fmax(cols, 1) * fmax(layers, 1) * (double)type.size < limit) return true;
    if (rows * cols * layers == 0)
        return skel_refuse("the shape %s is too long, even if empty", skel_say_shape(shape).text);
    return skel_refuse("not enough memory: %s is beyond any machine",
                       skel_say_bytes(rows * cols * layers * (double)type.size).text);
}

static skel_data outline(skel_team *team, skel_type type, skel_shape shape,
                         const skel_split *split) {
    skel_data data = {.alive = true, .team = team, .type = type, .shape = shape};
    data.split = split ? skel_split_copy(team, split) : skel_even_split(team, shape);
    data.brick = skel_brick_of(shape, skel_rows_of_rank(&data, team->rank));
    if (data.split.is_in_blocks) {
        const skel_blocking blocking = skel_blocking_for(shape, team->ranks);
        data.brick = skel_block_of(&blocking, team->rank);
    }
    data.local = data.brick.along[skel_split_axis(shape)];
    data.row_cells = skel_volume(skel_data_brick(&data, (skel_range){0, 1}));
    data.row_bytes = data.row_cells * (int64_t)type.size;
    return data;
}

static size_t local_bytes(const skel_data *data) {
    return (size_t)(skel_length(data->local) * data->row_bytes);
}

/* How many shares like this rank's its node holds. They may be uneven, or too few to go round. */
static int holders(const skel_data *data) {
    if (data->split.is_in_blocks) return data->team->ranks_on_node;
    return (int)skel_clamp(
        skel_divide_up(data->shape.rows, skel_greater(skel_length(data->local), 1)), 1,
        data->team->ranks_on_node);
}

skel_data *skel_data_new(skel_team *team, skel_type type, skel_shape shape,
                         const skel_split *split) {
    skel_data made = {.team = team};
    bool ok = is_addressable(type, shape);
    if (ok) {
        made = outline(team, type, shape, split);
        ok = skel_memory_new(&made.host, NULL, local_bytes(&made), holders(&made)) &&
             skel_data_settle(&made, false);
    }
    if (!skel_agree(team, ok)) {
        skel_data_vacate(&made, skel_memory_free);
        skel_refuse("cannot hold %s elements of %s: %s", skel_say_shape(shape).text,
                    skel_say_type(&type).text, skel_last_error());
        return NULL;
    }
    skel_data *data = new_handle();
    *data = made;
    data->next = living;
    if (living) living->previous = data;
    return living = data;
}

static skel_data with_borrowed_storage(skel_data temp) {
    temp.host = skel_memory_borrow(NULL, local_bytes(&temp), holders(&temp));
    skel_data_settle(&temp, true);
    return temp;
}

skel_data skel_temp(skel_team *team, skel_type type, skel_shape shape, const skel_split *split) {
    if (!is_addressable(type, shape)) skel_fail("%s", skel_last_error());
    return with_borrowed_storage(outline(team, type, shape, split));
}

skel_data skel_temp_excerpt(const skel_data *model, skel_range rows) {
    skel_data excerpt = outline(model->team, model->type, model->shape, &model->split);
    excerpt.local = rows;
    return with_borrowed_storage(excerpt);
}

void skel_temp_discard(skel_data *temp) { skel_data_vacate(temp, skel_memory_hand_back); }

void skel_data_replace(skel_data *data, skel_data *temp) {
    skel_temp_discard(data);
    temp->previous = data->previous;
    temp->next = data->next;
    *data = *temp;
}

void skel_data_clear(skel_data *data) {
    skel_data empty = skel_temp(data->team, data->type, skel_array_shape(0), NULL);
    skel_data_replace(data, &empty);
}

void skel_data_free(skel_data *data) {
    *(data->previous ? &data->previous->next : &living) = data->next;
    if (data->next) data->next->previous = data->previous;
    skel_data_vacate(data, skel_memory_retire);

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
    return (int)skel_count_up_to(data->split.bounds + 1, data->team->ranks - 1, row);
}
