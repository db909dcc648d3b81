#include "tests/demos/suites.h"

#include <math.h>
#include <string.h>

typedef struct {
    int rows, cols, steps;
    double tolerance;
} problem;

typedef struct {
    float cells[MAX_SAMPLES];
    int steps;
    float change;
} plate;

static float temperature(const problem *job, const plate *now, int i, int j) {
    if (i == job->rows) return 0;
    return i < 0 || j < 0 || j == job->cols ? 100 : now->cells[i * job->cols + j];
}

static plate solve_serially(const problem *job) {
    plate now = {.steps = 0};
    for (int k = 0; k < job->rows * job->cols; k++) now.cells[k] = 75;
    while (now.steps < job->steps) {
        plate next = {.steps = now.steps + 1};
        for (int i = 0, k = 0; i < job->rows; i++)
            for (int j = 0; j < job->cols; j++, k++) {
                next.cells[k] =
                    0.25f * (temperature(job, &now, i - 1, j) + temperature(job, &now, i + 1, j) +
                             temperature(job, &now, i, j - 1) + temperature(job, &now, i, j + 1));
                next.change = fmaxf(next.change, fabsf(next.cells[k] - now.cells[k]));
            }
        now = next;
        if (now.steps % 50 == 0 && now.change < job->tolerance) break;
    }
    return now;
}

static outcome expect_model(int ranks, problem job) {
    const outcome result =
        run_json(ranks, "jacobi --size %dx%d --steps %d --tolerance %g --output heat.npy", job.rows,
                 job.cols, job.steps, job.tolerance);
    const plate expected = solve_serially(&job);
    float cells[MAX_SAMPLES];
    read_npy("heat.npy", "<f4", job.rows, job.cols, cells);
    ck_assert_mem_eq(cells, expected.cells, (size_t)(job.rows * job.cols) * sizeof(float));
    ck_assert_double_eq(number(&result, "steps"), expected.steps);
    if (job.tolerance > 0)
        ck_assert_float_eq((float)number(&result, "residual"), expected.change);
    else
        expect_member(&result, "residual", "null");
    return result;
}

static const problem PROBLEMS[] = {
    {1, 1, 3, 0},     {1, 70, 9, 0},       {70, 1, 9, 0},        {5, 7, 0, 0},
    {61, 67, 137, 0}, {33, 130, 73, 1e-9}, {19, 23, 9000, 1e-3}, {4, 4, 500, 1000},
};

START_TEST(matches_a_serial_loop) { expect_model(1, PROBLEMS[_i]); }

START_TEST(ranks_agree) {
    const problem job = {37, 45, 9000, 1e-2};
    const outcome alone = expect_model(1, job), together = expect_model(_i, job);
    expect_member(&together, "converged", "true");
    expect_same_checksum(&alone, &together);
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
    const plate expected = solve_serially(&job);
    const picture image = read_png("heat.png");
    ck_assert(image.rows == job.rows && image.cols == job.cols);
    for (int k = 0; k < job.rows * job.cols; k++)
        ck_assert_double_eq_tol(image.samples[k], 2.55 * expected.cells[k], 0.501);
    for (int level = 4; level < 256; level++)
        ck_assert_double_gt(luma(image.palette[level]), luma(image.palette[level - 4]));
    ck_assert_int_gt(image.palette[128].red, image.palette[128].green + 50);
}

SUITE(jacobi) {
    Suite *suite = suite_create("jacobi");
    TCase *tests = add_scratch_case(suite, "jacobi");
    tcase_add_loop_test(tests, matches_a_serial_loop, 0, COUNT(PROBLEMS));
    if (most_ranks() > 1) tcase_add_loop_test(tests, ranks_agree, 2, most_ranks() + 1);
    tcase_add_test(tests, the_centre_of_a_square_settles_at_75);
    tcase_add_test(tests, the_picture_is_lighter_where_it_is_hotter);
    return suite;
}
