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

twin *new_twin(skel_kind kind, skel_shape shape) {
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

#define KIND_ITEM(T) SKEL_KIND(T),

skel_kind random_kind(void) {
    static const skel_kind kinds[] = {FOR_NUMBER_TYPES(KIND_ITEM)};
    const skel_kind kind = RANDOM_ITEM(kinds);
    note("kind %d", (int)kind);
    return kind;
}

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

twin *random_twin(skel_kind kind, skel_shape shape) {
    twin *const pair = new_twin(kind, shape);
    for (int64_t k = 0; k < pair->count; k++) pair->cells[k] = random_number(kind);
    upload(pair);
    return pair;
}

skel_range local_cells(const skel_data *data) {
    const skel_range rows = skel_local_rows(data);
    return (skel_range){rows.begin * skel_cols(data), rows.end * skel_cols(data)};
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

double add_floats(double a, double b) { return (float)a + (float)b; }
double add_doubles(double a, double b) { return a + b; }
