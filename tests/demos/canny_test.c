#include "tests/demos/suites.h"

#include <math.h>
#include <string.h>

enum { ROWS = 60, COLS = 90, CELLS = ROWS * COLS };

static picture grey_picture(void) {
    return (picture){.rows = ROWS, .cols = COLS, .colour_type = PNG_COLOR_TYPE_GRAY, .depth = 16};
}

static double at(const double *cells, int i, int j) {
    return cells[(int)fmin(fmax(i, 0), ROWS - 1) * COLS + (int)fmin(fmax(j, 0), COLS - 1)];
}

static void smooth(double *to, const double *from, double sigma, int di, int dj) {
    for (int k = 0; k < CELLS; k++) {
        double sum = 0, total = 0;
        for (int d = -(int)ceil(3 * sigma); d <= (int)ceil(3 * sigma); d++) {
            const double weight = d ? exp(-d * d / (2 * sigma * sigma)) : 1;
            sum += weight * at(from, k / COLS + d * di, k % COLS + d * dj);
            total += weight;
        }
        to[k] = sum / total;
    }
}

static void flood(bool *edges, const double *peaks, double low, int i, int j) {
    if (i < 0 || i >= ROWS || j < 0 || j >= COLS) return;
    if (edges[i * COLS + j] || peaks[i * COLS + j] <= low) return;
    edges[i * COLS + j] = true;
    for (int k = 0; k < 9; k++) flood(edges, peaks, low, i + k / 3 - 1, j + k % 3 - 1);
}

/* The textbook's way, in doubles, with angles and a flood fill. */
static void find_edges(bool *edges, const picture *in, double sigma, double low, double high) {
    static double grey[CELLS], half[CELLS], slope[CELLS], angle[CELLS], peaks[CELLS];
    for (int k = 0; k < CELLS; k++) grey[k] = in->samples[k] / 65535.0;
    smooth(half, grey, sigma, 0, 1);
    smooth(grey, half, sigma, 1, 0);
    for (int k = 0; k < CELLS; k++) {
        double dx = 0, dy = 0;
        for (int di = -1; di <= 1; di++)
            for (int dj = -1; dj <= 1; dj++) {
                dx += dj * (di ? 1 : 2) * at(grey, k / COLS + di, k % COLS + dj);
                dy += di * (dj ? 1 : 2) * at(grey, k / COLS + di, k % COLS + dj);
            }
        slope[k] = hypot(dx, dy) / 8 * sqrt(4 + 2 * M_PI * sigma * sigma);
        angle[k] = (int)lround(atan2(dy, dx) / M_PI_4 + 4) % 4 * M_PI_4;
    }
    for (int k = 0; k < CELLS; k++) {
        const int i = k / COLS, j = k % COLS;
        const int di = (int)lround(sin(angle[k])), dj = (int)lround(cos(angle[k]));
        const bool is_peak =
            slope[k] > at(slope, i - di, j - dj) && slope[k] >= at(slope, i + di, j + dj);
        peaks[k] = is_peak ? slope[k] : 0;
    }
    for (int k = 0; k < CELLS; k++)
        if (peaks[k] > high) flood(edges, peaks, low, k / COLS, k % COLS);
}

static void expect_edges(const outcome *result, const bool *edges) {
    const picture out = read_png("out.png");
    ck_assert(out.rows == ROWS && out.cols == COLS && out.depth == 8);
    int count = 0;
    for (int k = 0; k < CELLS; count += edges[k++])
        if (out.samples[k] != 255 * edges[k])
            ck_abort_msg("pixel (%d, %d) is %d", k / COLS, k % COLS, out.samples[k]);
    ck_assert_double_eq(number(result, "edge_pixels"), count);
}

START_TEST(noise_matches_the_textbook) {
    const double sigma = (double[]){0, 1.4, 0.8, 3}[_i], high = (double[]){0.6, 0.3, 0.5, 0.14}[_i];
    picture in = grey_picture();
    for (int k = 0; k < CELLS; k++) in.samples[k] = (uint16_t)noise(k);
    write_png("in.png", &in);
    bool edges[CELLS] = {0}, strong[CELLS] = {0};
    find_edges(edges, &in, sigma, high / 2.5, high);
    find_edges(strong, &in, sigma, high, high);
    ck_assert(memcmp(edges, strong, sizeof edges) != 0);
    const outcome result = run_json(_i == 1 ? most_ranks() : 1,
                                    "canny in.png out.png --sigma %g --high %g", sigma, high);
    expect_edges(&result, edges);
}

/* A step between two columns, which is strong only at the top, or nowhere. */
START_TEST(a_weak_edge_counts_as_far_as_it_is_joined_to_a_strong_one) {
    picture in = grey_picture();
    bool edges[CELLS] = {0};
    for (int k = 0; k < CELLS; k++) {
        const int row = k / COLS;
        const double contrast = 0.1 + (_i ? 0.12 : 0.08) * (1 - row / (double)ROWS);
        const int side = k % COLS < 40 ? -1 : k % COLS > 40;
        in.samples[k] = (uint16_t)(65535 * (0.5 + side * contrast / 2));
        edges[k] = _i && side == 0;
    }
    write_png("in.png", &in);
    const outcome result = run_json(1, "canny in.png out.png --sigma 2");
    expect_edges(&result, edges);
}

/* The right half differs from the left in one channel alone. */
START_TEST(every_channel_shows) {
    const int types[] = {PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB,
                         PNG_COLOR_TYPE_RGB_ALPHA, PNG_COLOR_TYPE_GRAY_ALPHA};
    picture in = {.rows = 10, .cols = 30, .colour_type = types[_i], .depth = 8};
    const int channels = channels_of(in.colour_type), channel = _i < channels ? _i : channels - 1;
    for (int k = 0; k < in.rows * in.cols; k++)
        in.samples[k * channels + channel] = k % in.cols < 15 ? 0 : 255;
    write_png("in.png", &in);
    const outcome result = run_json(1, "canny in.png out.png --low 0.04");
    expect_member(&result, "edge_pixels", "10");
}

START_TEST(a_single_pixel_has_no_edge) {
    write_png("in.png", &(picture){.rows = 1, .cols = 1, .depth = 8, .samples = {200}});
    const outcome result = run_json(1, "canny in.png out.png --high 0");
    expect_member(&result, "edge_pixels", "0");
}

START_TEST(the_built_in_picture_has_edges) {
    const outcome result = run_json(1, "canny");
    ck_assert(number(&result, "edge_pixels") > 3000 && number(&result, "edge_pixels") < 12000);
    ck_assert(number(&result, "steps") > 16);
}

static const struct {
    const char *command, *cause;
} REFUSALS[] = {
    {"canny text.png", "name the output"},
    {"canny text.png out.png", "cannot read text.png"},
    {"canny absent.png out.png", "cannot read absent.png"},
    {"canny photo.jpg out.png", "must end in .png"},
    {"canny --output out.npy", "must end in .png"},
    {"canny --low 0.3 --high 0.2", "must not exceed --high"},
    {"canny --high 100", "--high needs a number from 0 to 1"},
};

START_TEST(bad_input_is_refused) {
    write_text("text.png", "not a picture");
    expect_refusal(1, REFUSALS[_i].command, REFUSALS[_i].cause);
}

SUITE(canny) {
    Suite *suite = suite_create("canny");
    TCase *tests = add_scratch_case(suite, "canny");
    tcase_add_loop_test(tests, noise_matches_the_textbook, 0, 4);
    tcase_add_loop_test(tests, a_weak_edge_counts_as_far_as_it_is_joined_to_a_strong_one, 0, 2);
    tcase_add_loop_test(tests, every_channel_shows, 0, 5);
    tcase_add_test(tests, a_single_pixel_has_no_edge);
#ifdef TEST_SANITIZED
    puts("skipped: canny's built-in picture, which is too slow with sanitizers");
    (void)the_built_in_picture_has_edges;
#else
    tcase_add_test(tests, the_built_in_picture_has_edges);
#endif

    tcase_add_loop_test(tests, bad_input_is_refused, 0, COUNT(REFUSALS));
    return suite;
}
