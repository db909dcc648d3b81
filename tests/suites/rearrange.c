/* Transposing, rotating, moving partitions and gathering on every rank. */
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <string.h>

/* clang-format off */
typedef struct { char bytes[3]; } three;
typedef struct { char bytes[4]; } loose_word;
typedef struct { float parts[3]; } triple;
typedef struct { double parts[2]; } pair;
typedef struct { double parts[33]; } record;
/* clang-format on */

/* A container of any type, and the bytes that it should hold. */
typedef struct {
    skel_data *data;
    skel_type type;
    skel_shape shape;
    char *bytes;
} sample;

static skel_type random_type(void) {
    const skel_type types[] = {SKEL_TYPE(uint8_t), SKEL_TYPE(int16_t),    SKEL_TYPE(float),
                               SKEL_TYPE(int32_t), SKEL_TYPE(double),     SKEL_TYPE(three),
                               SKEL_TYPE(triple),  SKEL_TYPE(loose_word), SKEL_TYPE(pair),
                               SKEL_TYPE(record)};
    const skel_type type = RANDOM_ITEM(types);
    note("%zu bytes", type.size);
    return type;
}

/* At one row and column. */
static size_t layers_bytes(const sample *s) { return (size_t)s->shape.layers * s->type.size; }

static size_t bytes_of(const sample *s) {
    return (size_t)(s->shape.rows * s->shape.cols) * layers_bytes(s);
}

static sample new_sample(skel_type type, skel_shape shape) {
    sample s = {split_somehow(keep(skel_new_at(HERE, type, shape, true))), type, shape, NULL};
    s.bytes = scratch(char, bytes_of(&s));
    uint32_t state = random_bits();
    for (size_t k = 0; k < bytes_of(&s); k++)
        s.bytes[k] = (char)((state = state * 1664525 + 1013904223) >> 24);
    copy_local(s.data, skel_view_at(HERE, s.data, type, true), s.bytes, layers_bytes(&s));
    skel_view_end(s.data);
    if (shape.dims > 1 && one_in(8)) skel_distribute(s.data, SKEL_IN_BLOCKS);
    return s;
}

static sample random_sample(int dims) {
    const skel_type type = random_type();
    const int most = (one_in(8) ? 400000 : 30000) / (int)type.size;
    if (dims == 1 || !one_in(3)) return new_sample(type, random_shape(dims, most));
    const int few = random_between(1, 5), many = random_between(1, most / few);
    note("%d by %d", few, many);
    return new_sample(type, one_in(2) ? MATRIX(few, many) : MATRIX(many, few));
}

/* A third of the time, it is the input's container. */
static sample output_for(const sample *in, skel_shape shape) {
    if (!one_in(3)) return new_sample(in->type, shape);
    note("in place");
    return (sample){in->data, in->type, shape, scratch(char, bytes_of(in))};
}

static void move_cell(const sample *out, int64_t to, const sample *in, int64_t from) {
    const size_t size = in->type.size;
    memcpy(out->bytes + (size_t)to * size, in->bytes + (size_t)from * size, size);
}

static void expect_sample(const sample *s) {
    if (!expect(skel_rows(s->data) == s->shape.rows && skel_cols(s->data) == s->shape.cols)) return;
    skel_distribute(s->data, SKEL_IN_ROWS);
    expect_local(HERE, s->data, skel_view_at(HERE, s->data, s->type, false), s->bytes,
                 layers_bytes(s));
    skel_view_end(s->data);
}

static void expect_moved(const sample *out, const sample *in) {
    expect_sample(out);
    if (out->data != in->data) expect_sample(in);
}

PROPERTY(transposes, 150) {
    const sample in = random_sample(2);
    const int64_t rows = in.shape.rows, cols = in.shape.cols;
    const sample out = output_for(&in, MATRIX(cols, rows));
    skel_transpose(out.data, in.data);
    for (int64_t k = 0; k < rows * cols; k++) move_cell(&out, k % cols * rows + k / cols, &in, k);
    expect_moved(&out, &in);
}

static int64_t random_amount(int64_t length) {
    const int64_t extremes[] = {0, 1, -1, length, -length, INT64_MAX, INT64_MIN};
    return one_in(3) ? RANDOM_ITEM(extremes) : random_between(-3 * (int)length, 3 * (int)length);
}

/* An array of either index type with these amounts, which may be cut to fit it. */
static skel_data *array_of_amounts(int64_t *amounts, int64_t count) {
    const bool is_wide = one_in(2);
    skel_data *const array = split_somehow(is_wide ? container(int64_t, ARRAY(count))
                                                   : container(int32_t, ARRAY(count)));
    int32_t *const narrow = scratch(int32_t, count);
    for (int64_t k = 0; !is_wide && k < count; k++) amounts[k] = narrow[k] = (int32_t)amounts[k];
    if (is_wide)
        upload_elements(int64_t, array, amounts);
    else
        upload_elements(int32_t, array, narrow);
    return array;
}

#define rotate(of_rows, ...)                                                                       \
    ((of_rows) ? skel_rotate_rows(__VA_ARGS__) : skel_rotate_cols(__VA_ARGS__))

PROPERTY(rotates, 250) {
    const bool is_array = one_in(6), of_rows = is_array || one_in(2), each = !is_array && one_in(2);
    note("%s %s", each ? "each of the" : "all", of_rows ? "rows" : "columns");
    const sample in = random_sample(is_array ? 1 : 2), out = output_for(&in, in.shape);
    const int64_t rows = is_array ? 1 : in.shape.rows,
                  cols = is_array ? in.shape.rows : in.shape.cols;
    const int64_t lines = of_rows ? rows : cols, length = of_rows ? cols : rows;
    int64_t *const amounts = scratch(int64_t, lines + 1);
    for (int64_t k = 0; k <= lines; k++)
        amounts[k] = each || k == 0 ? random_amount(length) : amounts[0];
    if (each)
        rotate(of_rows, out.data, in.data, array_of_amounts(amounts, lines));
    else
        rotate(of_rows, out.data, in.data, amounts[0]);
    for (int64_t k = 0; k < rows * cols; k++) {
        const int64_t i = k / cols, j = k % cols;
        const int64_t at =
            ((of_rows ? j : i) + amounts[of_rows ? i : j] % length + length) % length;
        move_cell(&out, of_rows ? i * cols + at : at * cols + j, &in, k);
    }
    expect_moved(&out, &in);
}

/* The counts go below and above any number of ranks, and the partitions from empty to long. */
static sample partitioned_sample(int *count) {
    const skel_type type = random_type();
    *count = one_in(4) ? random_between(9, 200) : random_between(1, 8);
    const int most = 1 + (one_in(4) ? 400000 : 20000) / *count / (int)type.size;
    const int cols = one_in(3) ? 1 : random_between(0, most < 40 ? most : 40);
    const int rows = *count * random_between(0, most / (cols ? cols : 1));
    note("%d partitions of %dx%d", *count, rows, cols);
    if (cols % 3 == 0) return new_sample(type, (skel_shape){3, rows, cols / 3, 3});
    return new_sample(type, cols == 1 ? ARRAY(rows) : MATRIX(rows, cols));
}

static void move_partition(const sample *out, int64_t to, const sample *in, int64_t from,
                           int count) {
    const size_t bytes = bytes_of(in) / (size_t)count;
    memcpy(out->bytes + (size_t)to * bytes, in->bytes + (size_t)from * bytes, bytes);
}

PROPERTY(broadcasts_a_partition, 100) {
    int count;
    const sample in = partitioned_sample(&count), out = output_for(&in, in.shape);
    const int source = random_between(0, count - 1);
    skel_broadcast_partition(out.data, in.data, count, source);
    for (int k = 0; k < count; k++) move_partition(&out, k, &in, source, count);
    expect_moved(&out, &in);
}

PROPERTY(permutes_partitions, 100) {
    int count;
    const sample in = partitioned_sample(&count), out = output_for(&in, in.shape);
    int64_t *const targets = scratch(int64_t, count);
    for (int k = 0; k < count; k++) {
        const int other = random_between(0, k);
        targets[k] = targets[other];
        targets[other] = k;
    }
    skel_permute_partitions(out.data, in.data, count, targets);
    for (int k = 0; k < count; k++) move_partition(&out, targets[k], &in, k, count);
    expect_moved(&out, &in);
}

PROPERTY(every_rank_gathers_everything, 40) {
    const sample in = random_sample(random_dims());
    void *const buffer = scratch(char, bytes_of(&in));
    skel_all_gather(in.data, buffer);
    expect_bytes(buffer, in.bytes, bytes_of(&in));
}

SKEL_FN(int32_t, number, (index(i)), { return (int32_t)i; })
SKEL_FN(int32_t, negated, (index(i)), { return (int32_t)-i; })
SKEL_FN(int32_t, add_product, (in(int32_t, c), in(int32_t, a), in(int32_t, b)),
        { return c + a * b; })

TEST(partitions_may_be_the_ranks) {
    const int ranks = skel_ranks();
    skel_data *const a = container(int32_t, MATRIX(2 * ranks, 3));
    int64_t *const next = scratch(int64_t, ranks);
    for (int k = 0; k < ranks; k++) next[k] = (k + 1) % ranks;
    skel_map_index(a, number());
    skel_permute_partitions(a, a, ranks, next);
    expect_equal(*skel_view_read(int32_t, a), 6 * ((skel_rank() + ranks - 1) % ranks));
    skel_view_end(a);
    skel_broadcast_partition(a, a, ranks, 0);
    expect_equal(skel_view_read(int32_t, a)[5], 6 * ranks - 1);
    skel_view_end(a);
}

/* As in the manual. On GPUs, each step finds its inputs where the one before left them. */
TEST(cannon_multiplies_matrices) {
    enum { N = 11 };
    skel_data *const a = container(int32_t, MATRIX(N, N)), *const b = keep(skel_like(int32_t, a));
    skel_data *const c = keep(skel_like(int32_t, a)), *const skew = container(int32_t, ARRAY(N));
    skel_map_index(a, number());
    skel_transpose(b, a);
    skel_map_index(skew, negated());
    skel_rotate_rows(a, a, skew);
    skel_rotate_cols(b, b, skew);
    for (int step = 0; step < N; step++) {
        skel_zip(c, add_product(), c, a, b);
        skel_rotate_rows(a, a, -1);
        skel_rotate_cols(b, b, -1);
    }
    int32_t product[N][N], expected[N][N] = {{0}};
    skel_all_gather(c, product);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++) expected[i][j] += (i * N + k) * (j * N + k);
    expect_bytes(product, expected, sizeof product);
}

static skel_data *grid(int64_t rows, int64_t cols) { return container(float, MATRIX(rows, cols)); }

TEST(misuse_of_transposing_and_rotating) {
    skel_data *const a = grid(6, 4), *const line = container(float, ARRAY(6));
    skel_data *const four = container(int32_t, ARRAY(4));
    expect_refused(skel_transpose(grid(6, 4), a), "skel_transpose", "6x4", "4x6");
    expect_refused(skel_transpose(container(int32_t, MATRIX(4, 6)), a), "types differ");
    expect_refused(skel_transpose(line, line), "must be a matrix");
    skel_data *const cube = keep(skel_cube(float, 2, 2, 2));
    expect_refused(skel_rotate_rows(cube, cube, 1), "must be a matrix", "2x2x2");
    expect_refused(skel_transpose(a, NULL), "the input is NULL");
    expect_refused(skel_rotate_cols(line, line, 1), "skel_rotate_cols", "must be a matrix");
    expect_refused(skel_rotate_rows(grid(4, 6), a, 1), "skel_rotate_rows", "shapes differ");
    expect_refused(skel_rotate_rows(a, a, four), "4 amounts", "each row", "6x4");
    expect_refused(skel_rotate_rows(a, a, line), "amounts", "int32_t", "float");
    expect_refused(skel_rotate_cols(a, a, container(int32_t, MATRIX(4, 1))), "must be an array");
    expect_refused(skel_rotate_cols(a, a, NULL), "amounts is NULL");
    (void)skel_view_read(float, a);
    expect_refused(skel_transpose(a, a), "borrowed");
    skel_view_end(a);
}

TEST(misuse_of_partitions) {
    skel_data *const a = grid(6, 4);
    expect_refused(skel_broadcast_partition(a, a, 4, 0), "6 rows", "4 equal partitions");
    expect_refused(skel_broadcast_partition(a, a, 0, 0), "0 equal partitions");
    expect_refused(skel_broadcast_partition(a, a, 3, 3), "no partition 3");
    expect_refused(skel_broadcast_partition(grid(3, 4), a, 3, 0), "shapes differ");
    expect_refused(skel_permute_partitions(a, a, 3, (int64_t[]){1, 0, 1}), "0 and 2 both go to 1");
    expect_refused(skel_permute_partitions(a, a, 2, (int64_t[]){0, -1}), "1 goes to -1");
    expect_refused(skel_permute_partitions(a, a, 2, NULL), "targets is NULL");
    int64_t two[] = {1, 0};
    expect_refused(skel_permute_partitions(a, a, 3, two), "room for 2", "3 are needed");
    float few[23];
    double wide[24];
    expect_refused(skel_all_gather(a, few), "skel_all_gather", "room for 23");
    expect_refused(skel_all_gather(a, wide), "float", "double");
}
