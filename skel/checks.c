#include "skel/checks.h"

#include "dist/element.h"
#include "dist/shuffle.h"

void skel_check_container(const skel_data *data, const char *role, skel_access access) {
    if ((uintptr_t)data < 4096) /* such as an option that lacks its name */
        skel_fail("%s is %s", role, data ? "a number, not a container" : "NULL");
    if (!data->alive) skel_fail("%s has been freed", role);
    if (data->naming) skel_fail("%s comes from skel_named, and can only be a whole argument", role);
    const bool is_collective = access && !(access & SKEL_LOCALLY);
    if (data->team->is_farming && is_collective)
        skel_fail("%s belongs to the team that called skel_farm; a task can only view it", role);
    if (data->views && access && (data->view_writes || access & SKEL_OVERWRITE))
        skel_fail("%s is still borrowed by skel_view_%s; call skel_view_end first", role,
                  data->view_writes ? "write" : "read");
    SKEL_NOTE(container, data, access);
    if (data->split.is_in_blocks && is_collective && !(access & SKEL_IN_ANY_LAYOUT))
        skel_data_lay_out((skel_data *)data, false);
}

skel_phrase skel_say_kind_and_shape(skel_shape shape) {
    static const char *const kinds[] = {"an array", "a matrix", "a cube"};
    return skel_say("%s of %s", kinds[shape.dims - 1], skel_say_shape(shape).text);
}

void skel_check_alike(const skel_data *a, const char *role_of_a, const skel_data *b,
                      const char *role_of_b) {
    if (!skel_same_shape(a->shape, b->shape))
        skel_fail("shapes differ: %s is %s, but %s is %s", role_of_a,
                  skel_say_kind_and_shape(a->shape).text, role_of_b,
                  skel_say_kind_and_shape(b->shape).text);
    skel_check_same_team(a, b);
}

void skel_check_same_team(const skel_data *a, const skel_data *b) {
    if (a->team != b->team) skel_fail("the containers belong to different teams");
}

void skel_check_array(const skel_data *data, const char *role) {
    if (data->shape.dims != 1)
        skel_fail("%s must be an array, not %s", role, skel_say_kind_and_shape(data->shape).text);
}

void skel_check_element_type(const skel_type *type) {
    if (type->size == 0 || type->alignment > SKEL_CACHE_LINE)
        skel_fail("%s cannot be an element: it must have a size, and an alignment of at most 64",
                  skel_say_type(type).text);
}

void skel_check_index_type(const skel_type *type, const char *role) {
    if (type->kind != SKEL_INT32 && type->kind != SKEL_INT64)
        skel_fail("%s must be int32_t or int64_t, not %s", role, skel_say_type(type).text);
}

void skel_check_room(const void *place, size_t capacity, int64_t count, size_t size,
                     const char *what) {
    if (count == 0) return;
    if (!place) skel_fail("%s is NULL", what);
    if (capacity / size < (size_t)count)
        skel_fail("%s has room for %zu values, but %ld are needed", what, capacity / size, count);
}

void skel_check_type(const skel_data *data, const char *role, const skel_type *type,
                     const char *what) {
    if (!skel_same_type(&data->type, type))
        skel_fail("types differ: %s holds %s, but %s is %s", role, skel_say_type(&data->type).text,
                  what, skel_say_type(type).text);
}

void skel_check_buffer_type(const skel_data *data, skel_buffer facts) {
    if (facts.item_is_array && facts.element_kind != SKEL_STRUCT)
        facts.item = skel_kinds[facts.element_kind].type;
    else if (facts.item_is_array && facts.item.size % data->type.size == 0)
        facts.item.size = data->type.size;
    if (facts.item.size) skel_check_type(data, "the container", &facts.item, "the buffer");
}
