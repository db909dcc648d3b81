/* skel_splat against a serial loop, with brushes for which the order matters. */
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <math.h>
#include <string.h>

/* clang-format off */
SKEL_CODE(
typedef struct { uint32_t value, number; uint16_t extra[2]; } mark;
typedef struct { uint8_t channel[3]; } three_bytes;
typedef struct { double level; int32_t count, last; } mixed;

SKEL_INLINE uint32_t stirred(uint32_t old, mark m, int64_t row, int64_t col) {
    return old * 31 + m.value + m.number * (uint32_t)(3 * row + 7 * col + 1) + m.extra[1];
}
)

SKEL_FN(skel_box, as_given, (in(skel_box, box), in(uint32_t, value), index(i), out(mark, m)), {
    *m = (mark){value, (uint32_t)i, {0, (uint16_t)(value >> 16)}};
    return box;
})

SKEL_BRUSH(uint32_t, stir, (cell, in(mark, m), index(row, col), param(uint32_t, salt),
                            whole(uint32_t, paper)), {
    return stirred(cell, m, row, col) ^ (salt + paper[row * skel_whole_cols(paper) + col]);
})

SKEL_BRUSH(three_bytes, rotate, (cell, in(mark, m), index(row, col)), {
    const uint8_t last = (uint8_t)stirred(cell.channel[0], m, row, col);
    return (three_bytes){{cell.channel[1], cell.channel[2], last}};
})

SKEL_BRUSH(mixed, blend, (cell, in(mark, m)), {
    return (mixed){0.75 * cell.level + m.value, cell.count + 1, (int32_t)m.number};
})
/* clang-format on */

static void as_given_by_pointer(const skel_cell *cell, void *context SKEL_UNUSED) {
    mark *const m = &skel_out(mark, cell, 1);
    skel_out(skel_box, cell, 0) =
        skel_body_as_given(0, skel_in(skel_box, cell, 0), skel_in(uint32_t, cell, 1), cell->col, m);
}

typedef struct {
    skel_shape image;
    int64_t count;
    skel_box *boxes;
    uint32_t *values;
    bool interleaved;
} scene;

static skel_range random_span(int64_t length, int usual, int focus) {
    static const int32_t extremes[] = {INT32_MIN, -1, 0, 1, INT32_MAX};
    if (one_in(usual > 50 ? 10 : 2000))
        return (skel_range){RANDOM_ITEM(extremes), RANDOM_ITEM(extremes)};
    const int begin = focus >= 0 && !one_in(8) ? focus + random_between(0, 5)
                                               : random_between(-usual - 2, (int)length + 2);
    return (skel_range){begin, begin + random_between(one_in(8) ? -2 : 1, usual)};
}

/* Boxes of up to `side` cells, or now and then any. They may crowd round one cell. */
static scene random_scene(skel_shape image, int64_t count, int side) {
    const scene s = {image, count, scratch(skel_box, count), scratch(uint32_t, count), one_in(2)};
    const int row = one_in(3) ? random_between(0, (int)image.rows) : -1;
    const int col = row >= 0 && one_in(2) ? random_between(0, (int)image.cols) : -1;
    note("%ld boxes of %d on %ldx%ld%s", count, side, image.rows, image.cols,
         s.interleaved ? ", interleaved" : "");
    for (int64_t k = 0; k < count; k++) {
        const skel_range rows = random_span(image.rows, side, row),
                         cols = random_span(image.cols, side, col);
        s.boxes[k] = (skel_box){(int32_t)rows.begin, (int32_t)rows.end, (int32_t)cols.begin,
                                (int32_t)cols.end};
        s.values[k] = random_bits();
    }
    return s;
}

static scene any_scene(void) {
    static const int sides[] = {2, 5, 12, 40, 400};
    const int side = RANDOM_ITEM(sides);
    const skel_shape image = one_in(4) ? MATRIX(random_between(120, 140), random_between(120, 270))
                                       : random_shape(2, 6000);
    return random_scene(
        image, one_in(8) ? random_between(0, 2) : random_between(0, 10 + 2000 / side), side);
}

typedef void serial_brush(void *cell, mark m, int64_t row, int64_t col, const void *context);

static void draw_serially(const scene *s, char *cells, size_t size, serial_brush *brush,
                          const void *context) {
    const int64_t piece = 4096, passes = s->interleaved ? 16 : 1;
    for (int64_t pass = 0; pass < passes; pass++)
        for (int64_t k = 0; k < s->count; k++) {
            if (k / piece % passes != pass) continue;
            mark m;
            const skel_box b = skel_body_as_given(0, s->boxes[k], s->values[k], k, &m);
            for (int64_t i = b.top < 0 ? 0 : b.top; i < b.bottom && i < s->image.rows; i++)
                for (int64_t j = b.left < 0 ? 0 : b.left; j < b.right && j < s->image.cols; j++)
                    brush(cells + (size_t)(i * s->image.cols + j) * size, m, i, j, context);
        }
}

static void draw(const scene *s, skel_data *image, skel_brush brush) {
    skel_data *const boxes = container(skel_box, ARRAY(s->count));
    skel_data *const values = container(uint32_t, ARRAY(s->count));
    if (one_in(3)) {
        skel_split_at_multiples(values, random_between(1, (int)s->count + 1));
        skel_split_at_multiples(image, random_between(1, (int)s->image.rows + 1));
    }
    upload_elements(skel_box, boxes, s->boxes);
    upload_elements(uint32_t, values, s->values);
    const skel_range rows = skel_local_rows(image);
    const skel_fn place = one_in(5) ? skel_pointer(as_given_by_pointer, NULL) : as_given();
    skel_splat(image, place, brush, boxes, values, .interleaved = s->interleaved);
    expect(skel_local_rows(image).begin == rows.begin && skel_local_rows(image).end == rows.end);
}

static void *random_cells(skel_shape shape, size_t size) {
    const size_t bytes = (size_t)(shape.rows * shape.cols) * size;
    uint8_t *const cells = scratch(uint8_t, bytes);
    for (size_t k = 0; k < bytes; k++) cells[k] = random_bits() & 0x3f; /* no NaN */
    return cells;
}

#define EXPECT_AS_SERIAL(T, s, brush, serial, context)                                             \
    do {                                                                                           \
        skel_data *const image = container(T, (s).image);                                          \
        void *const cells = random_cells((s).image, sizeof(T));                                    \
        upload_elements(T, image, cells);                                                          \
        draw(&(s), image, brush);                                                                  \
        draw_serially(&(s), cells, sizeof(T), serial, context);                                    \
        expect_elements(T, image, cells);                                                          \
    } while (0)

enum { SALT = 12345 };

static void stir_serially(void *cell, mark m, int64_t row, int64_t col, const void *paper) {
    const twin *const p = paper;
    uint32_t *const value = cell;
    *value = stirred(*value, m, row, col) ^ (SALT + (uint32_t)p->cells[row * p->cols + col]);
}

static void rotate_serially(void *cell, mark m, int64_t row, int64_t col,
                            const void *context SKEL_UNUSED) {
    *(three_bytes *)cell = skel_body_rotate(0, *(three_bytes *)cell, m, row, col);
}

static void blend_serially(void *cell, mark m, int64_t row SKEL_UNUSED, int64_t col SKEL_UNUSED,
                           const void *context SKEL_UNUSED) {
    *(mixed *)cell = skel_body_blend(0, *(mixed *)cell, m);
}

static void expect_stirred(scene s) {
    const twin *const paper = random_twin(SKEL_UINT32, s.image);
    EXPECT_AS_SERIAL(uint32_t, s, stir(SALT, paper->data), stir_serially, paper);
}

PROPERTY(each_cell_gets_its_elements_in_order, 50) { expect_stirred(any_scene()); }

PROPERTY(cells_may_have_any_size_and_alignment, 30) {
    const scene s = any_scene();
    if (one_in(2))
        EXPECT_AS_SERIAL(three_bytes, s, rotate(), rotate_serially, NULL);
    else
        EXPECT_AS_SERIAL(mixed, s, blend(), blend_serially, NULL);
}

static bool is_on_cpu(void) { return strcmp(skel_backend(), "omp") == 0; }

/* Most of the boxes are empty on a GPU, which may be a slow simulated one. */
PROPERTY(order_holds_across_pieces_passes_and_rounds, 4) {
    const int count = random_between(66000, is_on_cpu() ? 140000 : 70000);
    const scene s = random_scene(MATRIX(random_between(1, 200), random_between(1, 150)), count, 2);
    for (int64_t k = 0; k < s.count && !is_on_cpu(); k++)
        if (k % 61) s.boxes[k].right = s.boxes[k].left;
    expect_stirred(s);
}

/* They touch more tiles than the CPU has room to list, although they have few cells. */
PROPERTY(many_long_boxes_keep_their_order, 1) {
    const bool is_tall = one_in(2);
    const scene s =
        random_scene(is_tall ? MATRIX(900, 3) : MATRIX(3, 900), is_on_cpu() ? 16500 : 40, 1);
    for (int64_t k = 0; k < s.count; k++) {
        const int32_t line = random_between(0, 2), from = random_between(0, 130), to = from + 660;
        s.boxes[k] =
            is_tall ? (skel_box){from, to, line, line + 1} : (skel_box){line, line + 1, from, to};
    }
    expect_stirred(s);
}

SKEL_FN(skel_box, along_diagonal, (index(i), of_row(float, reach), out(mark, m)), {
    m->value = 1;
    m->number = (uint32_t)i;
    return skel_box_around((float)i, (float)i + 0.5f, reach);
})

TEST(an_input_may_give_only_the_length) {
    static const float reaches[] = {0.5f, 0.4f, NAN, -1, 1.5f, INFINITY};
    skel_data *const reach = container(float, ARRAY(LENGTH(reaches)));
    skel_data *const image = container(mixed, MATRIX(6, 7));
    upload_elements(float, reach, reaches);
    skel_splat(image, along_diagonal(reach), blend(), reach);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 7; j++) {
            const mixed cell = skel_get(mixed, image, i, j);
            expect_equal(cell.count, 1 + (i == 0 && j < 2) + (i >= 3 && j >= 3));
            expect_equal(cell.last, 5);
        }
}

TEST(a_box_around_a_point_has_the_cells_within_reach) {
    static const float numbers[] = {-INFINITY, -1e20f, -1.5f, -1,    -0.25f,   0,
                                    0.5f,      1,      2.75f, 1e20f, INFINITY, NAN};
    for (int at = 0; at < LENGTH(numbers); at++)
        for (int r = 0; r < LENGTH(numbers); r++) {
            const float x = numbers[at], reach = numbers[r];
            const skel_box box = skel_box_around(x, x, reach);
            expect(box.top == box.left && box.bottom == box.right);
            for (int k = 0; k < 8; k++)
                expect_equal(k >= box.top && k < box.bottom,
                             (float)k >= x - reach && (float)k <= x + reach);
        }
}

SKEL_FN(skel_box, without_record, (in(skel_box, box)), { return box; })
SKEL_FN(skel_box, with_number, (in(skel_box, box), out(uint8_t, number)), { return box; })

TEST(misuse_is_refused) {
    skel_data *const boxes = container(skel_box, ARRAY(5)), *const values =
                                                                container(uint32_t, ARRAY(5));
    skel_data *const image = container(mixed, MATRIX(4, 4)), *const words =
                                                                 container(uint32_t, MATRIX(4, 4));
    expect_refused(skel_splat(NULL, as_given(), blend(), boxes, values), "the image", "NULL");
    expect_refused(skel_splat(values, as_given(), blend(), boxes, values), "must be a matrix");
    expect_refused(skel_splat(words, as_given(), blend(), boxes, values), "blend", "mixed",
                   "uint32_t");
    expect_refused(skel_splat(image, as_given(), blend(), boxes), "takes 2 inputs");
    expect_refused(skel_splat(image, as_given(), blend(), words, words), "array");
    expect_refused(skel_splat(image, without_record(), blend(), boxes), "without_record", "record");
    expect_refused(skel_splat(image, with_number(), blend(), boxes), "blend takes m as mark",
                   "uint8_t");
    expect_refused(skel_splat(words, as_given(), stir(0, words), boxes, values), "pass a copy");
    skel_data *const endless = container(mixed, MATRIX(0, (1 << 30) + 1));
    expect_refused(skel_splat(endless, as_given(), blend(), boxes, values), "2^30");
}
