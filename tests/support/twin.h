/* A container of numbers beside the values that a serial loop says it should hold. */
#ifndef TESTS_TWIN_H
#define TESTS_TWIN_H

#include "random.h"

/* clang-format off */
#define FOR_NUMBER_TYPES(apply)                                                                    \
    apply(int8_t) apply(int16_t) apply(int32_t) apply(int64_t) apply(uint8_t) apply(uint16_t)      \
    apply(uint32_t) apply(uint64_t) apply(float) apply(double)
/* clang-format on */

#define ARRAY(n) ((skel_shape){1, n, 1, 1})
#define MATRIX(rows, cols) ((skel_shape){2, rows, cols, 1})

/* A container of any type that lasts until the round ends. */
#define container(T, shape)                                                                        \
    keep((shape).dims == 1 ? skel_array(T, (shape).rows)                                           \
                           : skel_matrix(T, (shape).rows, (shape).cols))

typedef struct {
    skel_data *data;
    skel_kind kind;
    skel_shape shape;
    int64_t rows, cols, count; /* as user functions see it: an array is one row */
    double *cells;             /* all of them, on every rank; each is exact in a double */
} twin;

/* Collective. All twins last until the round ends. The first two hold zeros, and all but the first
   are split somehow. */
twin *even_twin(skel_kind kind, skel_shape shape);
twin *new_twin(skel_kind kind, skel_shape shape);
twin *random_twin(skel_kind kind, skel_shape shape);

/* Collective. Whole numbers from `low` to `high`. */
twin *twin_between(skel_kind kind, skel_shape shape, int low, int high);

/* Collective. An array of any length, for a skeleton to resize. */
twin *twin_to_resize(skel_kind kind);

/* Local. From now on expects an array of these `count` values. */
void become_array(twin *pair, double *cells, int64_t count);

/* Local. `cells` at each of the `count` places. */
double *picked_cells(const double *cells, const int64_t *places, int64_t count);

skel_kind random_kind(void);
skel_kind random_integer_kind(void);
skel_kind random_index_kind(void);
bool is_floating(skel_kind kind);

/* Floating-point values vary in sign and size, so that the order of a sum shows in its bits. */
double random_number(skel_kind kind);

/* Local. Gives both the container and the expected values such numbers. */
void randomise(twin *pair);

/* Local. The flat indices of the elements that this rank holds. */
skel_range local_cells(const skel_data *data);

/* Local. Expects this rank to hold an equal share of the rows, to within one row and 1/128. */
void expect_even(const skel_data *data);

/* Local. Writes this rank's part of the expected values into the container. */
void upload(const twin *pair);

/* Local. Expects the container's length, and this rank's values bit for bit. */
#define expect_match(pair) expect_match_at(HERE, #pair, pair)
void expect_match_at(const skel_site *site, const char *what, const twin *pair);

/* Local. The same two for any type without padding, given all the elements. */
#define upload_elements(T, data, elements)                                                         \
    (copy_local(data, skel_view_write(T, data), elements, sizeof(T)), skel_view_end(data))
#define expect_elements(T, data, elements)                                                         \
    (expect_local(HERE, data, skel_view_read(T, data), elements, sizeof(T)), skel_view_end(data))
void copy_local(const skel_data *data, void *view, const void *elements, size_t size);
void expect_local(const skel_site *site, const skel_data *data, const void *view,
                  const void *elements, size_t size);

/* The fold tree, level by level: within each row, then over the rows. There must be a cell. */
double fold_tree(const double *cells, int64_t rows, int64_t cols, double (*join)(double, double));

/* The tree over one line of cells, which may be empty. */
double fold_or(double identity, const double *cells, int64_t count, double (*join)(double, double));

double add_floats(double a, double b);
double add_doubles(double a, double b);

#endif
