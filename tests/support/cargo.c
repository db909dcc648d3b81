#include "cargo.h"
#include <string.h>

/* clang-format off */
typedef struct { uint8_t at[3]; } three_bytes;
typedef struct { uint16_t at[3]; } six_bytes;
typedef struct { uint32_t at[3]; } twelve_bytes;
typedef struct { _Alignas(16) uint8_t at[16]; } sixteen_bytes;
typedef struct { uint64_t at[9]; } over_a_line;
/* clang-format on */

static cargo *new_cargo(skel_type type, skel_shape shape) {
    cargo *const load = scratch(cargo, 1);
    const int64_t count = shape.rows * shape.cols;
    const size_t size = (size_t)count * type.size;
    *load = (cargo){split_somehow(keep(skel_new_at(HERE, type, shape, true))), type, count,
                    scratch(char, size + sizeof(uint32_t))};
    for (size_t at = 0; at < size; at += sizeof(uint32_t))
        memcpy(load->bytes + at, &(uint32_t){random_bits()}, sizeof(uint32_t));
    copy_local(load->data, skel_view_at(HERE, load->data, type, true), load->bytes, type.size);
    skel_view_end(load->data);
    return load;
}

cargo *random_cargo(skel_shape shape) {
    const skel_type types[] = {SKEL_TYPE(uint8_t),       SKEL_TYPE(uint16_t),
                               SKEL_TYPE(three_bytes),   SKEL_TYPE(uint32_t),
                               SKEL_TYPE(uint32_t),      SKEL_TYPE(six_bytes),
                               SKEL_TYPE(uint64_t),      SKEL_TYPE(twelve_bytes),
                               SKEL_TYPE(sixteen_bytes), SKEL_TYPE(over_a_line)};
    const skel_type type = RANDOM_ITEM(types);
    note("%s", type.name);
    return new_cargo(type, shape);
}

cargo *cargo_like(const cargo *model, skel_shape shape) { return new_cargo(model->type, shape); }

void pick_cargo(cargo *to, const cargo *from, const int64_t *places, int64_t count) {
    const size_t size = from->type.size;
    char *const picked = scratch(char, (size_t)count *size);
    for (int64_t k = 0; k < count; k++)
        memcpy(picked + (size_t)k * size, from->bytes + (size_t)places[k] * size, size);
    to->bytes = picked;
    to->count = count;
}

void expect_cargo_at(const skel_site *site, const char *what, const cargo *load) {
    const int64_t count = skel_rows(load->data) * skel_cols(load->data);
    if (!expect_at(site, count == load->count, "%s has %ld elements, not %ld", what, count,
                   load->count))
        return;
    expect_local(site, load->data, skel_view_at(site, load->data, load->type, false), load->bytes,
                 load->type.size);
    skel_view_end(load->data);
}
