/* The public calls on containers. */
#include "dist/device.h"
#include "dist/move.h"
#include "dist/npy.h"
#include "skel/checks.h"
#include "skel/elementwise.h"

static void query_with(const skel_site *site, const skel_data *data) {
    skel_query(site);
    skel_check_container(data, "the container", 0);
}

static skel_data *or_fail(skel_data *data, bool fatal) {
    if (!data && fatal) skel_fail("%s", skel_last_error());
    return data;
}

skel_data *skel_new_at(const skel_site *site, skel_type type, skel_shape shape, bool fatal) {
    skel_team *team = skel_enter(site);
    if (shape.rows < 0 || shape.cols < 0 || shape.layers < 0)
        skel_fail("the size %s is negative", skel_say_shape(shape).text);
    skel_check_element_type(&type);
    SKEL_NOTE(layout, shape, &type);
    return or_fail(skel_data_new(team, type, shape, NULL), fatal);
}

skel_data *skel_like_at(const skel_site *site, skel_type type, skel_data *model) {
    SKEL_ENTER_WITH(site, model, 0);
    skel_check_element_type(&type);
    SKEL_NOTE(layout, model->shape, &type);
    return or_fail(skel_data_new(model->team, type, model->shape, &model->split), true);
}

void skel_free_at(const skel_site *site, skel_data *data) {
    if (!data) return;
    SKEL_ENTER_WITH(site, data, SKEL_OVERWRITE | SKEL_IN_ANY_LAYOUT);
    SKEL_NOTE(cell_bytes, 0);
    skel_data_free(data);
}

skel_shape skel_shape_at(const skel_site *site, const skel_data *data) {
    query_with(site, data);
    return data->shape;
}

skel_kind skel_kind_at(const skel_site *site, const skel_data *data) {
    query_with(site, data);
    return data->type.kind;
}

skel_range skel_local_at(const skel_site *site, const skel_data *data, int axis) {
    query_with(site, data);
    return axis < data->shape.dims ? data->brick.along[skel_grid_axis(data->shape, axis)]
                                   : (skel_range){0, 1};
}

void skel_fill_at(const skel_site *site, skel_data *data, skel_value value) {
    SKEL_ENTER_WITH(site, data, SKEL_OVERWRITE | SKEL_IN_ANY_LAYOUT);
    skel_number room;
    const void *element = skel_convert(value, &data->type, &room, "the value");
    SKEL_NOTE(value, "value", &data->type, element);
    skel_fill_with(data, element);
}

void skel_copy_at(const skel_site *site, skel_data *to, skel_data *from) {
    skel_enter(site);
    skel_check_container(to, "the destination", SKEL_OVERWRITE | SKEL_IN_ANY_LAYOUT);
    skel_check_container(from, "the source", SKEL_READ | SKEL_IN_ANY_LAYOUT);
    skel_check_alike(to, "the target", from, "the source");
    skel_check_type(to, "the target", &from->type, "the source");
    if (to == from) return;
    skel_data_align_in((skel_data *[]){to, from}, 2, true);
    skel_parts parts;
    skel_data_parts(to, from->is_streamed, &parts);
    for (int k = parts.count - 1; k >= 0; k--)
        parts.at[k].device->copy(parts.at[k].device,
                                 skel_data_cells(to, parts.at[k], SKEL_OVERWRITE),
                                 skel_data_cells(from, parts.at[k], SKEL_READ),
                                 (size_t)(skel_length(parts.at[k].rows) * to->row_bytes));
}

static int64_t flat_index_of(const skel_data *data, skel_position position) {
    static const char *const takes[] = {"an array takes one index",
                                        "a matrix takes two indices, row and column",
                                        "a cube takes three indices, row, column and layer"};
    for (int k = 0; k < position.dims; k++) SKEL_NOTE(number, "index", position.at[k]);
    SKEL_NOTE(cell_bytes, 0);
    const skel_shape shape = data->shape;
    if (position.dims != shape.dims) skel_fail("%s", takes[shape.dims - 1]);
    const int64_t row = position.at[0], col = position.at[1], layer = position.at[2];
    if (row >= 0 && row < shape.rows && col >= 0 && col < shape.cols && layer >= 0 &&
        layer < shape.layers)
        return (row * shape.cols + col) * shape.layers + layer;
    skel_fail("the index %s is outside the shape %s",
              (shape.dims == 1   ? skel_say("%ld", row)
               : shape.dims == 2 ? skel_say("(%ld, %ld)", row, col)
                                 : skel_say("(%ld, %ld, %ld)", row, col, layer))
                  .text,
              skel_say_shape(shape).text);
}

void *skel_get_at(const skel_site *site, skel_data *data, skel_type type, skel_position position,
                  void *element) {
    SKEL_ENTER_WITH(site, data, SKEL_READ | SKEL_IN_ANY_LAYOUT);
    skel_check_type(data, "the container", &type, "the type asked for");
    skel_data_get(data, flat_index_of(data, position), element);
    return element;
}

void skel_set_at(const skel_site *site, skel_data *data, skel_position position, skel_value value) {
    SKEL_ENTER_WITH(site, data, SKEL_MODIFY | SKEL_IN_ANY_LAYOUT);
    const int64_t index = flat_index_of(data, position);
    skel_number room;
    const void *element = skel_convert(value, &data->type, &room, "the value");
    SKEL_NOTE(value, "value", &data->type, element);
    skel_data_set(data, index, element);
}

void *skel_view_at(const skel_site *site, skel_data *data, skel_type type, bool writes) {
    const skel_access access = (writes ? SKEL_MODIFY : SKEL_READ) | SKEL_LOCALLY;
    SKEL_ENTER_WITH(site, data, access);
    skel_check_type(data, "the container", &type, "the type asked for");
    data->views++;
    data->view_writes = writes;
    data->view_is_on_gpus = false;
    return skel_data_host_rows(data, data->local, access);
}

void skel_view_end_at(const skel_site *site, skel_data *data) {
    query_with(site, data);
    if (data->views == 0) skel_fail("the container has no open view");
    data->views--;
}

/* `span` is the first row and the count, or NULL for all rows. */
static skel_range checked_rows(const skel_data *data, const int64_t *span, skel_buffer facts,
                               const void *buffer) {
    skel_check_buffer_type(data, facts);
    if (span && (span[0] < 0 || span[1] < 0 || span[1] > data->shape.rows - span[0]))
        skel_fail("%ld rows from row %ld are outside the shape %s", span[1], span[0],
                  skel_say_shape(data->shape).text);
    const skel_range rows =
        span ? (skel_range){span[0], span[0] + span[1]} : (skel_range){0, data->shape.rows};
    SKEL_NOTE(number, "first", rows.begin);
    SKEL_NOTE(number, "count", skel_length(rows));
    SKEL_NOTE(cell_bytes, skel_length(skel_overlap(rows, data->local)) * data->row_bytes);
    if (data->team->rank == 0)
        skel_check_room(buffer, facts.capacity, skel_length(rows) * data->row_cells,
                        data->type.size, "the buffer");
    return rows;
}

void skel_scatter_at(const skel_site *site, skel_data *data, const int64_t *span, skel_buffer facts,
                     const void *buffer) {
    SKEL_ENTER_WITH(site, data, SKEL_OVERWRITE);
    skel_data_scatter(data, checked_rows(data, span, facts, buffer), buffer);
}

void skel_gather_at(const skel_site *site, skel_data *data, const int64_t *span, skel_buffer facts,
                    void *buffer) {
    SKEL_ENTER_WITH(site, data, SKEL_READ);
    skel_data_gather(data, checked_rows(data, span, facts, buffer), buffer);
}

bool skel_save_at(const skel_site *site, skel_data *data, const char *path, bool fatal) {
    SKEL_ENTER_WITH(site, data, SKEL_READ);
    if (!path) skel_fail("the path is NULL");
    return or_fail(skel_npy_save(data, path) ? data : NULL, fatal);
}

skel_data *skel_load_at(const skel_site *site, const skel_type *type, const char *path,
                        bool fatal) {
    skel_team *team = skel_enter(site);
    if (!path) skel_fail("the path is NULL");
    if (type) skel_check_element_type(type);
    return or_fail(skel_npy_load(team, type, path), fatal);
}
