#include "tests/demos/suites.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int rows, cols, steps;
    double tolerance;
    int layers;  /* 0 for a plate */
    float omega; /* 0 for Jacobi's method */
} problem;

typedef struct {
    float cells[MAX_SAMPLES];
    int steps;
    float change;
} body;

static int depth(const problem *job) { return job->layers ? job->layers : 1; }
static int cell_count(const problem *job) { return job->rows * job->cols * depth(job); }

static float temperature(const problem *job, const body *now, int i, int j, int k) {
    if (i == job->rows) return 0;
    if (i < 0 || j < 0 || j == job->cols || k < 0 || k == depth(job)) return 100;
    return now->cells[(i * job->cols + j) * depth(job) + k];
}

static float mean_around(const problem *job, const body *now, int i, int j, int k) {
    const float sum = temperature(job, now, i - 1, j, k) + temperature(job, now, i + 1, j, k) +
                      temperature(job, now, i, j - 1, k) + temperature(job, now, i, j + 1, k);
    if (!job->layers) return 0.25f * sum;
    return 1.0f / 6 *
           (sum + temperature(job, now, i, j, k - 1) + temperature(job, now, i, j, k + 1));
}

/* Jacobi's method reads the old cells, and SOR works in place: even cells first. */
static void take_step(const problem *job, body *now) {
    const body old = *now;
    now->steps++;
    now->change = 0;
    for (int colour = 0; colour < 2; colour++)
        for (int n = 0; n < cell_count(job); n++) {
            const int k = n % depth(job), j = n / depth(job) % job->cols,
                      i = n / depth(job) / job->cols;
            if ((i + j + k) % 2 != colour) continue;
            if (job->omega > 0)
                now->cells[n] += job->omega * (mean_around(job, now, i, j, k) - now->cells[n]);
            else
                now->cells[n] = mean_around(job, &old, i, j, k);
            now->change = fmaxf(now->change, fabsf(now->cells[n] - old.cells[n]));
        }
}

static body solve_serially(const problem *job) {
    body now = {.steps = 0};
    for (int n = 0; n < cell_count(job); n++) now.cells[n] = 75;
    while (now.steps < job->steps) {
        take_step(job, &now);
        if (now.steps % 50 == 0 && now.change < job->tolerance) break;
    }
    return now;
}

static outcome run_problem(int ranks, problem job, const char *options) {
    char layers[16] = "", method[48] = "";
    if (job.layers) snprintf(layers, sizeof layers, "x%d", job.layers);
    if (job.omega > 0) snprintf(method, sizeof method, "--method sor --omega %.9g", job.omega);
    return run_json(ranks, "jacobi --size %dx%d%s --steps %d --tolerance %g %s %s", job.rows,
                    job.cols, layers, job.steps, job.tolerance, method, options);
}

static void read_cells(const problem *job, float cells[]) {
    if (!job->layers) {
        read_npy("heat.npy", "<f4", job->rows, job->cols, cells);
        return;
    }
    char header[128], shape[48];
    FILE *stream = fopen("heat.npy", "rb");
    ck_assert(stream && fread(header, sizeof header, 1, stream));
    snprintf(shape, sizeof shape, "(%d, %d, %d)", job->rows, job->cols, job->layers);
    ck_assert_ptr_nonnull(memmem(header, sizeof header, shape, strlen(shape)));
    ck_assert_int_eq((int)fread(cells, sizeof(float), MAX_SAMPLES, stream), cell_count(job));
    fclose(stream);
}

static outcome expect_model(int ranks, problem job, const char *layout) {
    char options[48];
    snprintf(options, sizeof options, "--output heat.npy --layout %s", layout);
    const outcome result = run_problem(ranks, job, options);
    const body expected = solve_serially(&job);
    float cells[MAX_SAMPLES];
    read_cells(&job, cells);
    ck_assert_mem_eq(cells, expected.cells, (size_t)cell_count(&job) * sizeof(float));
    ck_assert_double_eq(number(&result, "steps"), expected.steps);
    if (job.tolerance > 0)
        ck_assert_float_eq((float)number(&result, "residual"), expected.change);
    else
        expect_member(&result, "residual", "null");
    return result;
}

static const problem PROBLEMS[] = {
    {1, 1, 3, 0, 0, 0},         {1, 70, 9, 0, 0, 0},         {70, 1, 9, 0, 0, 0},
    {5, 7, 0, 0, 0, 0},         {61, 67, 137, 0, 0, 0},      {33, 130, 73, 1e-9, 0, 0},
    {19, 23, 9000, 1e-3, 0, 0}, {4, 4, 500, 1000, 0, 0},     {1, 1, 3, 0, 1, 0},
    {5, 7, 9, 0, 1, 0},         {9, 11, 23, 1e-9, 70, 0},    {6, 5, 900, 1e-3, 7, 0},
    {1, 1, 3, 0, 0, 1.5f},      {33, 70, 21, 1e-9, 0, 1.8f}, {18, 23, 900, 1e-3, 0, 1},
    {1, 2, 3, 0, 1, 0.5f},      {7, 10, 13, 1e-9, 37, 1.6f},
};

START_TEST(matches_a_serial_loop) { expect_model(1, PROBLEMS[_i], "rows"); }

START_TEST(ranks_agree) {
    const problem job = {37, 45, 9000, 1e-2, 0, 0};
    const outcome alone = expect_model(1, job, "rows"), together = expect_model(_i, job, "rows");
    expect_member(&together, "converged", "true");
    expect_same_checksum(&alone, &together);
}

/* Each is cut along its last axis, and at odd places. */
START_TEST(blocks_match_a_serial_loop) {
    const problem jobs[] = {{7, 61, 53, 1e-9, 0, 1.7f}, {5, 6, 53, 1e-9, 43, 0}};
    expect_model(most_ranks(), jobs[_i], "blocks");
}

START_TEST(the_default_omega_is_the_best) {
    const char *size = _i ? "9x15x31" : "31x63";
    const char *command = "jacobi --size %s --method sor --steps %d --tolerance 1e-9 %s";
    const int steps = _i ? 25 : 70;
    const outcome best = run_json(1, command, size, steps, "");
    ck_assert_double_eq_tol(number(&best, "omega"), _i ? 1.640393 : 1.856098, 1e-5);
    for (int side = -1; side <= 1; side += 2) {
        char option[32];
        snprintf(option, sizeof option, "--omega %g", number(&best, "omega") + 0.08 * side);
        const outcome other = run_json(1, command, size, steps, option);
        ck_assert_double_gt(number(&other, "residual"), 2 * number(&best, "residual"));
    }
}

START_TEST(bad_options_are_refused) {
    expect_refusal(1, "jacobi --size 2x3x0", "--size needs N, ROWSxCOLUMNS or");
    expect_refusal(1, "jacobi --size 2x0x3", "--size needs");
    expect_refusal(1, "jacobi --size 2x3x", "--size needs");
    expect_refusal(1, "jacobi --size 2x3x4x5", "--size needs");
    expect_refusal(1, "life --size 2x3x4", "--size needs N or ROWSxCOLUMNS,");
    expect_refusal(1, "jacobi --method gauss", "--method needs jacobi or sor");
    expect_refusal(1, "jacobi --layout columns", "--layout needs rows or blocks");
    expect_refusal(1, "jacobi --omega 1.5", "--omega needs --method sor");
    expect_refusal(1, "jacobi --method sor --omega 0", "--omega needs a number above 0");
    expect_refusal(1, "jacobi --method sor --omega 1.999999999", "--omega needs a number above 0");
}

/* Four turned copies of the problem add up to a plate at 300, so by symmetry the centre is 75. */
START_TEST(the_centre_of_a_square_settles_at_75) {
    enum { SIDE = 21 };
    run_json(1, "jacobi --size %d --steps 3000 --output heat.npy", SIDE);
    float cells[SIDE][SIDE];
    read_npy("heat.npy", "<f4", SIDE, SIDE, cells);
    ck_assert_float_eq_tol(cells[SIDE / 2][SIDE / 2], 75, 0.01f);
    ck_assert(cells[0][SIDE / 2] > 95 && cells[SIDE - 1][SIDE / 2] < 15);
}

static double luma(png_color colour) {
    return 0.3 * colour.red + 0.59 * colour.green + 0.11 * colour.blue;
}

START_TEST(the_picture_is_lighter_where_it_is_hotter) {
    const problem job = {.rows = 40, .cols = 50, .steps = 400};
    run_json(most_ranks(), "jacobi --size 40x50 --steps 400 --output heat.png");
    const body expected = solve_serially(&job);
    const picture image = read_png("heat.png");
    ck_assert(image.rows == job.rows && image.cols == job.cols);
    for (int k = 0; k < job.rows * job.cols; k++)
        ck_assert_double_eq_tol(image.samples[k], 2.55 * expected.cells[k], 0.501);
    for (int level = 4; level < 256; level++)
        ck_assert_double_gt(luma(image.palette[level]), luma(image.palette[level - 4]));
    ck_assert_int_gt(image.palette[128].red, image.palette[128].green + 50);
}

START_TEST(the_picture_of_a_block_is_its_middle_layer) {
    const problem job = {.rows = 7, .cols = 40, .layers = 5, .steps = 30};
    run_problem(most_ranks(), job, "--layout blocks --output heat.png");
    const body expected = solve_serially(&job);
    const picture image = read_png("heat.png");
    ck_assert(image.rows == job.rows && image.cols == job.cols);
    for (int k = 0; k < job.rows * job.cols; k++)
        ck_assert_double_eq_tol(image.samples[k], 2.55 * expected.cells[5 * k + 2], 0.501);
}

SUITE(jacobi) {
    Suite *suite = suite_create("jacobi");
    TCase *tests = add_scratch_case(suite, "jacobi");
    tcase_add_loop_test(tests, matches_a_serial_loop, 0, COUNT(PROBLEMS));
    if (most_ranks() > 1) tcase_add_loop_test(tests, ranks_agree, 2, most_ranks() + 1);
    tcase_add_test(tests, the_centre_of_a_square_settles_at_75);
    tcase_add_test(tests, the_picture_is_lighter_where_it_is_hotter);
    tcase_add_test(tests, the_picture_of_a_block_is_its_middle_layer);
    tcase_add_loop_test(tests, blocks_match_a_serial_loop, 0, 2);
    tcase_add_loop_test(tests, the_default_omega_is_the_best, 0, 2);
    tcase_add_test(tests, bad_options_are_refused);
    return suite;
}
