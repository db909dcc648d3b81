/* The canny demo on noisy discs, each of which fades to the right. */
#include "demos/canny/canny.h"
#include "bench/baseline/canny.h"
#include "bench/machine.h"
#include "data.h"

static const double LOW = 0.08, HIGH = 0.2;

SKEL_FN(float, discs, (index(i, j), in(float, noise)), {
    const int down = (int)(i % 48) - 24, right = (int)(j % 48) - 24;
    const float contrast = down * down + right * right < 300 ? 0.2f - 0.01f * (float)right : 0;
    return 0.3f + contrast + 0.02f * noise;
})

static void create(trial *t) {
    create_x(t);
    skel_map(t->libskel.x, discs(), t->libskel.x);
    t->libskel.out = skel_like(bool, t->libskel.x);
}

static void mirror(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, CANNY_RADIUS, CANNY_RADIUS);
    baseline_canny_start(t->baseline.state, &t->baseline.x);
}

static void run_libskel(trial *t) {
    canny_find_edges(t->libskel.out, t->libskel.x, CANNY_SIGMA, LOW, HIGH);
}

static void run_baseline(trial *t) {
    const double step_width = sqrt(4 + 2 * M_PI * CANNY_SIGMA * CANNY_SIGMA);
    baseline_canny(t->baseline.state, &t->baseline.x, (float)(LOW / step_width),
                   (float)(HIGH / step_width));
}

/* Rounding decides between slopes that are nearly equal. */
static bool agree(trial *t) {
    const slab *const grades = &t->baseline.state[0];
    const bool *ours = skel_view_read(bool, t->libskel.out);
    double edges = 0, differences = 0;
    for (int64_t i = 0; i < grades->layout.rows; i++)
        for (int64_t j = 0; j < grades->layout.cols; j++, ours++) {
            edges += *ours;
            differences += *ours != (((const uint8_t *)slab_row(grades, i))[j] == CANNY_IS_EDGE);
        }
    skel_view_end(t->libskel.out);
    const double allowed = 0.01 * sum_over_ranks(edges);
    return sum_over_ranks(differences) < allowed;
}

static const workload canny = {MEGAPIXELS,  create,       mirror,
                               run_libskel, run_baseline, .agree = agree};

static const bench_case cases[] = {
    {"canny", &canny, MATRIX(4000, 6000), LEVEL, .radius = CANNY_RADIUS}};
REGISTER_CASES(cases, 150)
