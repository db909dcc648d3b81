/* The stencil loop's short and long rows, shifted neighbours and colours, for each size of cell. */
#include "tests/support/twin.h"

/* Two fields, with constant offsets out to the radius. */
#define CROSS(T, radius)                                                                           \
    SKEL_FN(T, cross_##T, (around(T, u, 1, radius), around(T, v, 0, 1), out(T, next_v)), {         \
        *next_v = (T)(skel_at(v, -1) + 3u * skel_at(u, 0, 0));                                     \
        return (T)(3u * skel_at(u, 0, -radius) + 5u * skel_at(u, 0, radius) +                      \
                   7u * skel_at(u, 0, -1) + 9u * skel_at(u, -1, 0) + skel_at(u, 1, 1) +            \
                   skel_at(v, 0, 1));                                                              \
    })
CROSS(uint8_t, 1)
CROSS(uint16_t, 2)
CROSS(uint32_t, 3)
CROSS(uint64_t, 8)

typedef struct {
    int rows, cols, radius;
    uint64_t *u, *v; /* whose low bytes are the cells */
} model;

static uint64_t cell(const model *m, const uint64_t *field, int i, int j) {
    return i >= 0 && i < m->rows && j >= 0 && j < m->cols ? field[i * m->cols + j] : 0;
}

/* Updates the cells whose indices add up to `colour`, modulo `colours`. */
static model swept(const model *m, int colour, int colours) {
    model next = *m;
    next.u = scratch(uint64_t, m->rows * m->cols);
    next.v = scratch(uint64_t, m->rows * m->cols);
    for (int i = 0, at = 0; i < m->rows; i++)
        for (int j = 0; j < m->cols; j++, at++) {
            const bool is_kept = (i + j) % colours != colour;
            next.v[at] = is_kept ? m->v[at] : cell(m, m->v, i, j - 1) + 3 * m->u[at];
            next.u[at] = is_kept ? m->u[at]
                                 : 3 * cell(m, m->u, i, j - m->radius) +
                                       5 * cell(m, m->u, i, j + m->radius) +
                                       7 * cell(m, m->u, i, j - 1) + 9 * cell(m, m->u, i - 1, j) +
                                       cell(m, m->u, i + 1, j + 1) + cell(m, m->v, i, j + 1);
        }
    return next;
}

#define CHECK_CROSS(T, radius)                                                                     \
    PROPERTY(two_fields_of_##T, 25) {                                                              \
        const int rows = random_between(1, 9), steps = random_between(1, 4);                       \
        const int cols = random_between(1, (one_in(2) ? 200 : 1200) / (int)sizeof(T));             \
        const int colours = random_between(1, 2), count = rows * cols;                             \
        note("%dx%d, %d steps, %d colours", rows, cols, steps, colours);                           \
        model m = {rows, cols, radius, scratch(uint64_t, count), scratch(uint64_t, count)};        \
        skel_data *u = keep(skel_matrix(T, rows, cols)), *v = keep(skel_like(T, u));               \
        T *us = scratch(T, count), *vs = scratch(T, count);                                        \
        for (int k = 0; k < count; k++) m.u[k] = us[k] = (T)random_bits();                         \
        for (int k = 0; k < count; k++) m.v[k] = vs[k] = (T)random_bits();                         \
        upload_elements(T, u, us);                                                                 \
        upload_elements(T, v, vs);                                                                 \
        skel_iterate(skel_fields(u, v), cross_##T(), steps, .red_black = colours == 2);            \
        for (int k = 0; k < steps * colours; k++) m = swept(&m, k % colours, colours);             \
        for (int k = 0; k < count; k++) us[k] = (T)m.u[k], vs[k] = (T)m.v[k];                      \
        expect_elements(T, u, us);                                                                 \
        expect_elements(T, v, vs);                                                                 \
    }
CHECK_CROSS(uint8_t, 1)
CHECK_CROSS(uint16_t, 2)
CHECK_CROSS(uint32_t, 3)
CHECK_CROSS(uint64_t, 8)
