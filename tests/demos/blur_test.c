#include "tests/demos/suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int rows, cols, radius;
    double sigma;
} problem;

static int clamp(int index, int length) {
    return index < 0 ? 0 : index < length ? index : length - 1;
}

/* The share of each cell of an axis in the blurred cell `at`, tap by tap. */
static void shares(const problem *job, int at, int length, double *share) {
    long double sums[length], total = 0;
    memset(sums, 0, sizeof sums);
    for (int d = -job->radius; d <= job->radius; d++) {
        const double weight = exp(-(double)d * d / (2 * job->sigma * job->sigma));
        sums[clamp(at + d, length)] += weight;
        total += weight;
    }
    for (int k = 0; k < length; k++) share[k] = (double)(sums[k] / total);
}

static double blurred_at(const problem *job, const double *cells, int index) {
    double down[job->rows], across[job->cols], sum = 0;
    shares(job, index / job->cols, job->rows, down);
    shares(job, index % job->cols, job->cols, across);
    for (int i = 0; i < job->rows; i++)
        for (int j = 0; down[i] > 0 && j < job->cols; j++)
            sum += down[i] * across[j] * cells[i * job->cols + j];
    return sum;
}

static outcome blur(int ranks, const problem *job, const char *arguments) {
    return run_json(ranks, "blur %s --radius %d --sigma %g", arguments, job->radius, job->sigma);
}

/* Asserts that out.npy holds the blur of `cells`, to the precision of its type. */
static void expect_blurred(const problem *job, const double *cells, bool in_doubles) {
    float floats[MAX_SAMPLES];
    double doubles[MAX_SAMPLES], largest = 0;
    read_npy("out.npy", in_doubles ? "<f8" : "<f4", job->rows, job->cols,
             in_doubles ? (void *)doubles : floats);
    for (int k = 0; k < job->rows * job->cols; k++) largest = fmax(largest, fabs(cells[k]));
    for (int k = 0; k < job->rows * job->cols; k++)
        ck_assert_double_eq_tol(in_doubles ? doubles[k] : floats[k], blurred_at(job, cells, k),
                                largest * (in_doubles ? 1e-13 : 3e-6));
}

static void write_noise(const problem *job, bool in_doubles, double *cells) {
    float floats[MAX_SAMPLES];
    for (int k = 0; k < job->rows * job->cols; k++) {
        cells[k] = noise(k) / 7.0 - 3000;
        if (!in_doubles) cells[k] = floats[k] = (float)cells[k];
    }
    write_npy("in.npy", in_doubles ? "<f8" : "<f4", job->rows, job->cols,
              in_doubles ? (void *)cells : floats);
}

static const problem PROBLEMS[] = {
    {1, 1, 3, 1},   {1, 40, 4, 2},  {40, 1, 4, 2},      {9, 11, 0, 1},         {13, 150, 5, 2},
    {31, 17, 2, 9}, {6, 9, 40, 15}, {20, 20, 999, 0.4}, {2, 3, 150000, 60000},
};

START_TEST(arrays_match_the_definition) {
    const problem *job = &PROBLEMS[_i / 2];
    const bool in_doubles = _i % 2;
    double cells[MAX_SAMPLES];
    write_noise(job, in_doubles, cells);
    blur(1, job, "in.npy out.npy");
    expect_blurred(job, cells, in_doubles);
    blur(1, job, "in.npy out.npy --direct");
    expect_blurred(job, cells, in_doubles);
}

/* Noise, and plain black and white, where the errors of all taps have one sign. */
START_TEST(bytes_are_right_to_one_level) {
    static const problem jobs[] = {{1, 1, 3, 1}, {9, 11, 0, 1}, {7, 300, 4, 2}, {20, 70, 63, 30}};
    const problem job = jobs[_i / 3];
    uint8_t pixels[MAX_SAMPLES] = {0};
    double cells[MAX_SAMPLES] = {0};
    for (int k = 0; k < job.rows * job.cols; k++)
        cells[k] = pixels[k] = (uint8_t)(_i % 3 ? 255 * (_i % 3 - 1) : (int)noise(k));
    write_npy("in.npy", "|u1", job.rows, job.cols, pixels);
    blur(_i == 6 ? most_ranks() : 1, &job, "in.npy out.npy --bytes");
    read_npy("out.npy", "|u1", job.rows, job.cols, pixels);
    for (int k = 0; k < job.rows * job.cols; k++)
        ck_assert_double_eq_tol(pixels[k], blurred_at(&job, cells, k), _i % 3 ? 0.5 : 1);
}

START_TEST(ranks_give_the_same_bits) {
    const problem job = {14, 70, 6, 2.5};
    const char *arguments = _i == 2 ? "in.npy out.npy --direct" : "in.npy out.npy";
    double cells[MAX_SAMPLES];
    write_noise(&job, false, cells);
    const outcome alone = blur(1, &job, arguments), together = blur(_i, &job, arguments);
    expect_blurred(&job, cells, false);
    expect_same_checksum(&alone, &together);
}

/* Nearly all the weight falls beyond the edges, half on each side. */
START_TEST(an_enormous_blur_averages_the_corners) {
    write_npy("in.npy", "<f8", 2, 3, (double[]){1, 99, 2, 3, 99, 6});
    run_json(1, "blur in.npy out.npy --radius 9223372036854775807 --sigma 1e15");
    double cells[6];
    read_npy("out.npy", "<f8", 2, 3, cells);
    for (int k = 0; k < 6; k++) ck_assert_double_eq_tol(cells[k], 3, 1e-9);
}

START_TEST(integers_become_reals_that_hold_them) {
    const char *const dtypes[] = {"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8"};
    const char *dtype = dtypes[_i];
    const int bytes = dtype[2] - '0';
    const problem job = {1, 2, 1, 1};
    unsigned char raw[16] = {0};
    memset(raw, dtype[1] == 'b' ? 1 : 0xff, (size_t)bytes);
    const double first = dtype[1] == 'b' ? 1 : dtype[1] == 'i' ? -1 : ldexp(1, 8 * bytes) - 1;
    write_npy("in.npy", dtype, 1, 2, raw);
    blur(1, &job, "in.npy out.npy");
    expect_blurred(&job, (double[MAX_SAMPLES]){first, 0}, bytes >= 4);
}

START_TEST(a_missing_radius_or_sigma_follows_from_the_other) {
    write_npy("in.npy", "<f4", 1, 1, (float[]){1});
    const struct {
        const char *options;
        double radius, sigma;
    } cases[] = {{"", 6, 2}, {"--sigma 1.5", 5, 1.5}, {"--radius 12", 12, 4}, {"--radius 0", 0, 0}};
    const outcome result = run_json(1, "blur in.npy out.npy %s", cases[_i].options);
    ck_assert_double_eq(number(&result, "radius"), cases[_i].radius);
    ck_assert_double_eq(number(&result, "sigma"), cases[_i].sigma);
}

static const problem PHOTO = {11, 19, 3, 1.25};

static picture noisy_picture(int colour_type, int depth, bool interlaced, bool keyed) {
    picture image = {PHOTO.rows, PHOTO.cols, colour_type, depth, interlaced, keyed, .gamma = 55555};
    for (int k = 0; k < 256; k++)
        image.palette[k] = (png_color){(png_byte)noise(k + 1), (png_byte)noise(-k), (png_byte)k};
    const int channels = channels_of(colour_type);
    for (int k = 0; k < image.rows * image.cols * channels; k++)
        image.samples[k] = k / channels % 5 ? (uint16_t)(noise(k) >> (16 - depth)) : 0;
    return image;
}

/* The red, green, blue and alpha of a pixel, from 0 to 1. */
static void colour_of(const picture *image, int pixel, double rgba[4]) {
    const int channels = channels_of(image->colour_type);
    const uint16_t *sample = image->samples + pixel * channels;
    const double top = (1 << image->depth) - 1;
    for (int c = 0; c < 3; c++) rgba[c] = sample[channels > 2 ? c : 0] / top;
    const bool is_key = image->keyed && rgba[0] + rgba[1] + rgba[2] == 0;
    rgba[3] = channels % 2 == 0 ? sample[channels - 1] / top : !is_key;
    if (image->colour_type != PNG_COLOR_TYPE_PALETTE) return;
    rgba[0] = image->palette[*sample].red / 255.0;
    rgba[1] = image->palette[*sample].green / 255.0;
    rgba[2] = image->palette[*sample].blue / 255.0;
}

static void expect_blurred_picture(int ranks, const picture *before) {
    write_png("in.png", before);
    blur(ranks, &PHOTO, "in.png out.png");
    const picture after = read_png("out.png");
    ck_assert(after.rows == before->rows && after.cols == before->cols);
    ck_assert_int_eq(after.depth, before->depth == 16 ? 16 : 8);
    ck_assert_int_eq(after.colour_type, (before->colour_type & ~PNG_COLOR_MASK_PALETTE) |
                                            (before->keyed ? PNG_COLOR_MASK_ALPHA : 0));
    ck_assert_int_eq(after.gamma, before->gamma);

    static double seen[4][MAX_SAMPLES]; /* colours weighted by alpha, then alpha */
    double rgba[4];
    for (int k = 0; k < after.rows * after.cols; k++) {
        colour_of(before, k, rgba);
        for (int c = 0; c < 4; c++) seen[c][k] = c < 3 ? rgba[c] * rgba[3] : rgba[3];
    }
    for (int k = 0; k < after.rows * after.cols; k++) {
        colour_of(&after, k, rgba);
        for (int c = 0; c < 4; c++) {
            const double weight = c < 3 ? blurred_at(&PHOTO, seen[3], k) : 1;
            ck_assert_double_eq_tol(rgba[c], blurred_at(&PHOTO, seen[c], k) / weight,
                                    0.53 / ((1 << after.depth) - 1));
        }
    }
}

static const struct {
    int colour_type, depth;
    bool interlaced, keyed;
} KINDS[] = {
    {PNG_COLOR_TYPE_GRAY, 1, false, false},        {PNG_COLOR_TYPE_GRAY, 2, true, false},
    {PNG_COLOR_TYPE_GRAY, 4, false, true},         {PNG_COLOR_TYPE_GRAY, 8, false, false},
    {PNG_COLOR_TYPE_GRAY, 16, true, false},        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false, false},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 16, false, false}, {PNG_COLOR_TYPE_RGB, 8, true, false},
    {PNG_COLOR_TYPE_RGB, 16, false, true},         {PNG_COLOR_TYPE_RGB_ALPHA, 8, false, false},
    {PNG_COLOR_TYPE_PALETTE, 4, false, false},     {PNG_COLOR_TYPE_PALETTE, 8, true, true},
};

START_TEST(pictures_match_the_definition) {
    const picture image = noisy_picture(KINDS[_i].colour_type, KINDS[_i].depth,
                                        KINDS[_i].interlaced, KINDS[_i].keyed);
    expect_blurred_picture(1, &image);
}

START_TEST(pictures_match_on_several_ranks) {
    const picture image = noisy_picture(PNG_COLOR_TYPE_RGB_ALPHA, 16, true, false);
    expect_blurred_picture(most_ranks(), &image);
}

START_TEST(a_picture_in_bytes_is_near_the_usual_one) {
    const picture image = noisy_picture(PNG_COLOR_TYPE_RGB, 8, false, false);
    write_png("in.png", &image);
    blur(1, &PHOTO, "in.png usual.png");
    blur(1, &PHOTO, "in.png out.png --bytes");
    const picture usual = read_png("usual.png"), quick = read_png("out.png");
    for (int k = 0; k < 3 * PHOTO.rows * PHOTO.cols; k++)
        ck_assert_int_le(abs(quick.samples[k] - usual.samples[k]), 1);
}

START_TEST(bytes_are_refused_where_they_would_be_wrong) {
    const picture image = noisy_picture(PNG_COLOR_TYPE_RGB_ALPHA, 8, false, false);
    write_png("in.png", &image);
    write_npy("in.npy", "<f4", 1, 2, (float[]){0.5f, 255});
    expect_refusal(1, "blur in.png out.png --bytes", "no alpha");
    expect_refusal(1, "blur in.npy out.npy --bytes", "samples of 8 bits");
    expect_refusal(1, "blur --bytes --radius 64", "at most 63");
    expect_refusal(1, "blur --bytes --direct", "not both");
}

START_TEST(a_grey_picture_becomes_an_array) {
    const picture image = noisy_picture(PNG_COLOR_TYPE_GRAY, 16, false, false);
    write_png("in.png", &image);
    blur(1, &PHOTO, "in.png out.npy");
    double cells[MAX_SAMPLES];
    for (int k = 0; k < MAX_SAMPLES; k++) cells[k] = image.samples[k];
    expect_blurred(&PHOTO, cells, false);
}

START_TEST(arrays_become_grey_pictures) {
    write_npy("bytes.npy", "|u1", 1, 3, (uint8_t[]){10, 20, 200});
    run_json(1, "blur bytes.npy out.png --radius 0");
    picture image = read_png("out.png");
    ck_assert(image.depth == 8 && image.samples[0] == 10 && image.samples[2] == 200);

    write_npy("reals.npy", "<f8", 1, 3, (double[]){-1, 0, 4});
    const outcome result = run_json(1, "blur reals.npy out.png --radius 0");
    image = read_png("out.png");
    ck_assert(image.samples[0] == 0 && image.samples[1] == 65535 / 5 && image.samples[2] == 65535);
    ck_assert(number(&result, "black") == -1 && number(&result, "white") == 4);
}

START_TEST(unsuitable_arrays_are_refused) {
    const float cells[] = {1, NAN, 3, 4};
    write_npy("line.npy", "<f4", -1, 4, cells);
    write_npy("empty.npy", "<f4", 0, 4, cells);
    write_npy("complex.npy", "<c8", 1, 2, cells);
    write_npy("gaps.npy", "<f4", 2, 2, cells);
    expect_refusal(1, "blur line.npy out.npy", "an image needs two");
    expect_refusal(1, "blur empty.npy out.npy", "is empty");
    expect_refusal(1, "blur complex.npy out.npy", "real numbers");
    expect_refusal(1, "blur gaps.npy out.png", "no finite range");
}

START_TEST(unsuitable_pictures_are_refused) {
    const picture image = noisy_picture(PNG_COLOR_TYPE_RGB, 8, false, false);
    write_png("in.png", &image);
    expect_refusal(1, "blur in.png out.npy", "has 3 channels");
    write_text("out.png", "some text that is no picture");
    expect_refusal(1, "blur out.png other.png", "Not a PNG");
    ck_assert_int_eq(truncate("in.png", 300), 0);
    expect_refusal(most_ranks(), "blur in.png out.png", "ends too early");
    expect_text("out.png", "some text that is no picture");
}

SUITE(blur) {
    Suite *suite = suite_create("blur");
    TCase *tests = add_scratch_case(suite, "blur");
    tcase_add_loop_test(tests, arrays_match_the_definition, 0, 2 * COUNT(PROBLEMS));
    if (most_ranks() > 1) tcase_add_loop_test(tests, ranks_give_the_same_bits, 2, most_ranks() + 1);
    tcase_add_loop_test(tests, bytes_are_right_to_one_level, 0, 12);
    tcase_add_test(tests, a_picture_in_bytes_is_near_the_usual_one);
    tcase_add_test(tests, bytes_are_refused_where_they_would_be_wrong);
    tcase_add_test(tests, an_enormous_blur_averages_the_corners);
    tcase_add_loop_test(tests, integers_become_reals_that_hold_them, 0, 9);
    tcase_add_loop_test(tests, a_missing_radius_or_sigma_follows_from_the_other, 0, 4);
    tcase_add_loop_test(tests, pictures_match_the_definition, 0, COUNT(KINDS));
    tcase_add_test(tests, pictures_match_on_several_ranks);
    tcase_add_test(tests, a_grey_picture_becomes_an_array);
    tcase_add_test(tests, arrays_become_grey_pictures);
    tcase_add_test(tests, unsuitable_arrays_are_refused);
    tcase_add_test(tests, unsuitable_pictures_are_refused);
    return suite;
}
