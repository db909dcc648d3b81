/* Calls that the library refuses, and the words that its messages must have. */
#include "tests/support/affine.h"
#include "tests/support/particle.h"
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <math.h>
#include <stdio.h>

SKEL_FN(float, above, (around(float, u, 1), around(float, v, 1)),
        { return skel_at(u, -1, 0) + skel_at(v, -1, 0); })
SKEL_FN(double, row_number, (index(i, j)), { return (double)i; })
SKEL_FN(float, twice, (in(float, x), out(float, y)), { return *y = x; })
SKEL_TAPS(float, weigh, (sum, in(float, x), weight(float, w)), 0, { return sum + w * x; })

static skel_data *floats(int64_t rows, int64_t cols) {
    return keep(skel_matrix(float, rows, cols));
}

TEST(message_gives_the_line_the_call_and_the_values) {
    skel_data *const a = floats(512, 512), *const b = floats(512, 256);
    char start[64];
    snprintf(start, sizeof start, "misuse.c:%d: skel_zip: ", __LINE__ + 1);
    expect_refused(skel_zip(a, affine(1, 0), b), start, "shapes differ", "512x512", "512x256");
}

TEST(shapes) {
    skel_data *const a = floats(6, 1), *const line = container(float, ARRAY(6));
    expect_refused(skel_map(a, affine(1, 0), line), "shapes differ");
    expect_refused(skel_copy(a, floats(1, 6)), "skel_copy", "6x1", "1x6");
    expect_refused(skel_iterate(a, above(), 1, floats(5, 1)), "skel_iterate", "6x1", "5x1");
    expect_refused(skel_matrix(float, -1, 3), "skel_matrix", "-1");
    expect_refused(skel_stencil(a, weigh(floats(3, 4)), a), "odd", "3x4");
}

TEST(element_types) {
    skel_data *const a = floats(4, 4), *const ints = container(int, MATRIX(4, 4));
    int buffer[16];
    int8_t small;
    expect_refused(skel_map(a, affine(1, 0), ints), "affine", "float", "int");
    expect_refused(skel_map(ints, affine(1, 0), a), "affine", "float", "int");
    expect_refused(skel_copy(a, ints), "float", "int");
    expect_refused(skel_get(double, a, 0, 0), "skel_get", "float", "double");
    expect_refused(skel_view_read(int, a), "skel_view_read", "float", "int");
    expect_refused(skel_gather(a, buffer + 0), "skel_gather", "float", "int");
    expect_refused(skel_fold(&small, skel_sum, ints), "skel_fold", "int");
    expect_refused(skel_fold(buffer, tangle, a), "skel_fold", "uint32");
    expect_refused(skel_stencil(a, weigh(container(int, ARRAY(3))), a), "float", "int");
    expect_refused(skel_stencil(a, skel_chain(row_number(), affine(1, 0))), "double", "float");
}

TEST(structs) {
    skel_data *const ranges = container(skel_range, ARRAY(3));
    expect_refused(skel_checksum(ranges), "SKEL_MEMBERS", "skel_range");
    expect_refused(skel_argmax(ranges), "skel_argmax", "skel_range");
    expect_refused(skel_fill(ranges, 1), "skel_fill", "skel_range");
    expect_refused(skel_get(particle, ranges, 0), "particle", "skel_range");
}

/* clang-format off */
SKEL_CODE(typedef struct { int first, second, third; } triple;)
/* clang-format on */
SKEL_MEMBERS(triple, first, third)

TEST(member_list_with_a_gap) {
    expect_refused(skel_checksum(container(triple, ARRAY(3))), "SKEL_MEMBERS(triple");
}

typedef struct {
    double mass;
    float x, y;
    int32_t id;
} body;
SKEL_MEMBERS(body, mass, x, id)

TEST(member_list_without_one_that_could_be_padding_elsewhere) {
    expect_refused(skel_checksum(container(body, ARRAY(3))), "SKEL_MEMBERS(body", "id");
}

#ifndef __clang__
typedef struct {
    double mass;
    float x, y;
} last_left_out;
SKEL_MEMBERS(last_left_out, mass, x)

TEST(member_list_without_one_that_looks_like_padding) {
    expect_refused(skel_checksum(container(last_left_out, ARRAY(3))), "leaves out", "byte 12");
}
#endif

SKEL_FN(float, left_neighbour, (around(float, u, 1)), { return skel_at(u, -1); })
SKEL_FN(float, unchanged, (in(float, x)), { return x; })
static void idle(int64_t task SKEL_UNUSED, void *result SKEL_UNUSED, void *context SKEL_UNUSED) {}

/* What `.left = 100` gives, after the compiler's warning. */
TEST(a_plain_number_as_a_border) {
    skel_data *const a = container(float, MATRIX(2, 3));
    expect_refused(skel_stencil(a, left_neighbour(), a, .left = {.stray = (void *)a}),
                   "plain number", "skel_constant");
}

TEST(arrays_that_are_too_short) {
    skel_data *const a = container(float, MATRIX(2, 3));
    float two[2];
    if (skel_rank() == 0) expect_refused(skel_gather(a, two), "room for 2", "6");
    expect_refused(skel_iterate(a, unchanged(), 3, .series = skel_series(two, skel_sum)),
                   "room for 2", "3");
    expect_refused(skel_farm(two, 5, idle, NULL), "room for 2", "5");
    expect_refused(skel_farm((void *)two, 2, idle, NULL), "void");
}

TEST(two_dimensional_buffers_need_the_element_type) {
    skel_data *const a = container(float, MATRIX(2, 3));
    const float given[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int32_t integers[2][3];
    skel_scatter(a, given);
    expect_equal(skel_get(float, a, 1, 0), 4);
    expect_refused(skel_gather(a, integers), "float", "int32_t");
}

TEST(numbers_that_do_not_fit) {
    skel_data *const bytes = container(uint8_t, ARRAY(3));
    expect_refused(skel_fill(bytes, 256), "256", "uint8");
    expect_refused(skel_fill(bytes, NAN), "nan", "uint8");
    expect_refused(skel_set(bytes, 0, -1), "-1", "uint8");
}

TEST(indices) {
    skel_data *const a = floats(4, 5);
    float buffer[20];
    expect_refused(skel_get(float, a, 4, 0), "skel_get", "4x5");
    expect_refused(skel_set(a, 0, -1, 1.0f), "skel_set", "-1");
    expect_refused(skel_get(float, a, 1), "skel_get");
    expect_refused(skel_gather_rows(a, 3, 2, buffer + 0), "skel_gather_rows", "4");
}

TEST(counts_of_containers) {
    skel_data *const a = floats(4, 4), *const b = floats(4, 4);
    expect_refused(skel_map(a, affine(1, 0)), "affine", "input");
    expect_refused(skel_zip(a, affine(1, 0), a, b), "input", "2");
    expect_refused(skel_map(a, twice(), b), "twice", "2");
    expect_refused(skel_map(skel_fields(a, a), twice(), b), "output");
    expect_refused(skel_fill(NULL, 1), "skel_fill", "NULL");
}

TEST(matrix_functions_on_an_array) {
    skel_data *const line = container(float, ARRAY(6)), *const wide = container(double, ARRAY(6));
    expect_refused(skel_map_index(wide, row_number()), "row_number", "array");
    expect_refused(skel_stencil(line, above(), line, line), "above", "array");
    expect_refused(skel_stencil(line, weigh(floats(3, 3)), line), "weigh", "array");
    expect_refused(skel_stencil(line, weigh(floats(1, 3)), line, .top = SKEL_CLAMP), "array",
                   "top");
}

TEST(functions_that_the_skeleton_cannot_run) {
    skel_data *const a = floats(4, 4);
    float sum;
    expect_refused(skel_zip(a, above(), a, a), "above", "skel_stencil");
    expect_refused(skel_zip_fold(&sum, skel_sum, above(), a, a), "above", "neighbours");
    expect_refused(skel_map_fold(&sum, skel_sum, skel_chain(affine(1, 0), affine(1, 0)), a),
                   "chain");
    expect_refused(skel_stencil(a, skel_chain(twice(), affine(1, 0)), a), "affine", "2");
    expect_refused(skel_map(a, skel_pointer(NULL), a), "function", "NULL");
}

TEST(borders) {
    skel_data *const a = floats(4, 4);
    const skel_borders clamped = {.border = SKEL_CLAMP};
    expect_refused(skel_stencil(a, above(), a, a, .top = SKEL_WRAP), "wrap");
    expect_refused(skel_stencil(a, above(), a, a, .border = SKEL_WRAP, .left = SKEL_CLAMP), "wrap");
    expect_refused(
        skel_stencil(a, above(), a, a, .border = SKEL_WRAP, .input_borders = {NULL, &clamped}),
        "wrap");
    expect_refused(skel_stencil(a, above(), a, a, .top = skel_border_function(row_number())),
                   "row_number", "double", "float");
    expect_refused(skel_stencil(a, above(), a, a, .top = skel_border_function(affine(1, 0))),
                   "border function", "affine");
}

TEST(iteration_options) {
    skel_data *const a = floats(4, 4);
    expect_refused(skel_iterate(a, affine(1, 0), -1), "skel_iterate", "-1");
    expect_refused(skel_iterate(a, affine(1, 0), 5, .every = -2), "every", "-2");
    expect_refused(skel_iterate(a, affine(1, 0), 5, .tolerance = NAN), "tolerance", "nan");
    expect_refused(skel_iterate(a, affine(1, 0), 5, .first_step = -3), "first_step", "-3");
    expect_refused(skel_iterate(a, affine(1, 0), 5, .residual = affine(1, 0)), "affine");
}

TEST(views_guard_the_container) {
    skel_data *const a = floats(4, 4), *const b = floats(4, 4);
    expect_refused(skel_view_end(a), "skel_view_end", "view");
    (void)skel_view_read(float, a);
    skel_map(b, affine(1, 2), a);
    expect_refused(skel_map(a, affine(1, 0), b), "view");
    expect_refused(skel_fill(a, 1), "view");
    skel_view_end(a);
    (void)skel_view_write(float, a);
    expect_refused(skel_map(b, affine(1, 0), a), "view");
    expect_refused(skel_checksum(a), "view");
    skel_view_end(a);
    expect_equal(skel_get(float, b, 3, 3), 2);
}

TEST(use_after_free) {
    skel_data *const gone = skel_matrix(float, 4, 4);
    skel_free(gone);
    skel_data *const fresh = floats(4, 4);
    expect_refused(skel_fill(gone, 1), "skel_fill", "freed");
    expect_refused(skel_map(fresh, affine(1, 0), gone), "freed");
    expect_refused(skel_stencil(fresh, weigh(gone), fresh), "freed");
    expect_refused(skel_free(gone), "skel_free", "freed");
}

TEST(teams) {
    skel_data *const a = floats(4, 4);
    skel_team *const other = skel_team_split(0), *const everyone = skel_team_use(other);
    skel_data *const foreign = skel_matrix(float, 4, 4);
    expect_refused(skel_map(a, affine(1, 0), foreign), "team");
    expect_refused(skel_stencil(foreign, weigh(a), foreign), "team");
    expect_refused(skel_team_free(other), "current");
    skel_team_use(everyone);
    skel_team_free(other);
    expect_refused(skel_rows(foreign), "freed");
    expect_refused(skel_team_use(other), "team", "freed");
    expect_refused(skel_team_split(-1), "-1");
}

TEST(settings) {
    expect_refused(skel_configure("SKEL_ISA", "mmx"), "SKEL_ISA", "mmx", "base", "avx2", "avx512");
    expect_refused(skel_configure("SKEL_DEPTH", "deep"), "SKEL_DEPTH", "deep");
    expect_refused(skel_configure("SKEL_THRAEDS", "2"), "SKEL_THRAEDS");
    expect_refused(skel_set_threads(-3), "-3");
}
