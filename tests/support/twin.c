#include "twin.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CREATE_CASE(T)                                                                             \
    case SKEL_KIND(T): return container(T, shape);

static skel_data *container_of_kind(skel_kind kind, skel_shape shape) {
    switch (kind) {
        FOR_NUMBER_TYPES(CREATE_CASE)
    default: abort();
    }
}

twin *even_twin(skel_kind kind, skel_shape shape) {
    twin *const pair = scratch(twin, 1);
    const int64_t count = shape.rows * shape.cols;
    *pair = (twin){.data = container_of_kind(kind, shape),
                   .kind = kind,
                   .shape = shape,
                   .rows = shape.dims == 1 ? 1 : shape.rows,
                   .cols = shape.dims == 1 ? count : shape.cols,
                   .count = count,
                   .cells = scratch(double, count)};
    return pair;
}

twin *new_twin(skel_kind kind, skel_shape shape) {
    twin *const pair = even_twin(kind, shape);
    split_somehow(pair->data);
    return pair;
}

#define KIND_ITEM(T) SKEL_KIND(T),

skel_kind random_kind(void) {
    static const skel_kind kinds[] = {FOR_NUMBER_TYPES(KIND_ITEM)};
    const skel_kind kind = RANDOM_ITEM(kinds);
    note("kind %d", (int)kind);
    return kind;
}

bool is_floating(skel_kind kind) { return kind == SKEL_FLOAT || kind == SKEL_DOUBLE; }

skel_kind random_integer_kind(void) {
    skel_kind kind;
    do kind = random_kind();
    while (is_floating(kind));
    return kind;
}

skel_kind random_index_kind(void) { return one_in(2) ? SKEL_INT32 : SKEL_INT64; }

double random_number(skel_kind kind) {
    const uint32_t bits = random_bits();
    switch (kind) {
    case SKEL_INT8: return (int8_t)bits;
    case SKEL_INT16: return (int16_t)bits;
    case SKEL_INT32: return (int32_t)bits;
    case SKEL_INT64: return (int32_t)bits * 17.0;
    case SKEL_UINT8: return (uint8_t)bits;
    case SKEL_UINT16: return (uint16_t)bits;
    case SKEL_UINT32: return bits;
    case SKEL_UINT64: return bits * 17.0;
    case SKEL_FLOAT: return (float)ldexp((int32_t)bits, random_between(-36, -24));
    default: return ldexp((int32_t)bits / 3.0, random_between(-36, -24));
    }
}

void randomise(twin *pair) {
    for (int64_t k = 0; k < pair->count; k++) pair->cells[k] = random_number(pair->kind);
    upload(pair);
}

twin *random_twin(skel_kind kind, skel_shape shape) {
    twin *const pair = new_twin(kind, shape);
    randomise(pair);
    return pair;
}

twin *twin_between(skel_kind kind, skel_shape shape, int low, int high) {
    twin *const pair = new_twin(kind, shape);
    for (int64_t k = 0; k < pair->count; k++) pair->cells[k] = random_between(low, high);
    upload(pair);
    return pair;
}

twin *twin_to_resize(skel_kind kind) {
    const int length = one_in(2) ? 0 : random_between(1, 300);
    return random_twin(kind, ARRAY(length));
}

void become_array(twin *pair, double *cells, int64_t count) {
    pair->shape = ARRAY(count);
    pair->cols = pair->count = count;
    pair->cells = cells;
}

double *picked_cells(const double *cells, const int64_t *places, int64_t count) {
    double *const picked = scratch(double, count);
    for (int64_t k = 0; k < count; k++) picked[k] = cells[places[k]];
    return picked;
}

skel_range local_cells(const skel_data *data) {
    const skel_range rows = skel_local_rows(data);
    return (skel_range){rows.begin * skel_cols(data), rows.end * skel_cols(data)};
}

void expect_even(const skel_data *data) {
    const skel_range mine = skel_local_rows(data);
    const int64_t held = mine.end - mine.begin, share = skel_rows(data) / skel_ranks();
    expect_at(HERE, labs(held - share) <= 1 + share / 128, "a rank holds %ld of %ld rows", held,
              skel_rows(data));
}

#define UPLOAD_CASE(T)                                                                             \
    case SKEL_KIND(T): {                                                                           \
        T *const view = skel_view_write(T, pair->data);                                            \
        for (int64_t k = mine.begin; k < mine.end; k++) view[k - mine.begin] = (T)pair->cells[k];  \
        break;                                                                                     \
    }

void upload(const twin *pair) {
    const skel_range mine = local_cells(pair->data);
    switch (pair->kind) {
        FOR_NUMBER_TYPES(UPLOAD_CASE)
    default: abort();
    }
    skel_view_end(pair->data);
}

#define DOWNLOAD_CASE(T)                                                                           \
    case SKEL_KIND(T): {                                                                           \
        const T *const view = skel_view_read(T, pair->data);                                       \
        for (int64_t k = 0; k < count; k++) values[k] = (double)view[k];                           \
        break;                                                                                     \
    }

static const double *download(const twin *pair, int64_t count) {
    double *const values = scratch(double, count);
    switch (pair->kind) {
        FOR_NUMBER_TYPES(DOWNLOAD_CASE)
    default: abort();
    }
    skel_view_end(pair->data);
    return values;
}

void expect_match_at(const skel_site *site, const char *what, const twin *pair) {
    const int64_t rows = skel_rows(pair->data), expected = pair->shape.rows;
    if (!expect_at(site, rows == expected, "%s has %ld rows, not %ld", what, rows, expected))
        return;
    const skel_range mine = local_cells(pair->data);
    const double *const values = download(pair, mine.end - mine.begin);
    for (int64_t k = mine.begin; k < mine.end; k++) {
        const double value = values[k - mine.begin];
        if (same_number(value, pair->cells[k])) continue;
        expect_at(site, false, "%s at (%ld, %ld) is %.17g, not %.17g", what, k / pair->cols,
                  k % pair->cols, value, pair->cells[k]);
        return;
    }
}

void copy_local(const skel_data *data, void *view, const void *elements, size_t size) {
    const skel_range mine = local_cells(data);
    if (mine.end == mine.begin) return;
    memcpy(view, (const char *)elements + (size_t)mine.begin * size,
           (size_t)(mine.end - mine.begin) * size);
}

void expect_local(const skel_site *site, const skel_data *data, const void *view,
                  const void *elements, size_t size) {
    const skel_range mine = local_cells(data);
    expect_bytes_at(site, "the local part", view,
                    (const char *)elements + (size_t)mine.begin * size,
                    (size_t)(mine.end - mine.begin) * size);
}

static double fold_line(const double *cells, int64_t count, double (*join)(double, double)) {
    double *const level = memcpy(scratch(double, count), cells, (size_t)count * sizeof *cells);
    for (; count > 1; count = (count + 1) / 2)
        for (int64_t k = 0; k < count; k += 2)
            level[k / 2] = k + 1 < count ? join(level[k], level[k + 1]) : level[k];
    return level[0];
}

double fold_tree(const double *cells, int64_t rows, int64_t cols, double (*join)(double, double)) {
    double *const row_results = scratch(double, rows);
    for (int64_t i = 0; i < rows; i++) row_results[i] = fold_line(cells + i * cols, cols, join);
    return fold_line(row_results, rows, join);
}

double fold_or(double identity, const double *cells, int64_t count,
               double (*join)(double, double)) {
    return count ? fold_line(cells, count, join) : identity;
}

double add_floats(double a, double b) { return (float)a + (float)b; }
double add_doubles(double a, double b) { return a + b; }
