/* The laser demo in its spiking regime, with both populations counted in every step. */
#include "bench/baseline/laser.h"
#include "demos/laser/lattice.h"
#include "workloads.h"

#include <math.h>

/* Cases run one at a time. */
static laser_lattice lattice;
static laser_counts ours;
static laser_totals theirs;
static int64_t baseline_step;

/* A case's scene is the life of its photons, which only the direct baseline can vary. */
static void create(trial *t) {
    const uint32_t tau_c = t->spec->scene ? (uint32_t)t->spec->scene : TAU_C;
    const laser_model model = {LASER_LAMBDA, LASER_NOISE, TAU_A, tau_c, MAX_PHOTONS, THRESHOLD};
    lattice = laser_new(t->shape.rows, t->shape.cols, model, LASER_SEED);
    t->libskel.x = lattice.words[0];
    baseline_step = 0;
}

static void destroy(trial *t) {
    laser_free(&lattice);
    t->libskel.x = NULL;
}

static void run_libskel(trial *t) {
    laser_counts series[t->steps];
    laser_advance(&lattice, t->steps, series);
    ours = series[t->steps - 1];
}

static slab_layout share_of(const trial *t) {
    const skel_range rows = skel_local_rows(t->libskel.x);
    return (slab_layout){rows.begin, rows.end - rows.begin, .cols = t->shape.cols};
}

/* Photons come in bursts, so near a spike a count varies by up to 20 times its root. */
static bool is_near(int64_t count, int64_t other) {
    return count > 0 && fabs((double)(count - other)) < 100 * sqrt((double)count);
}

static bool agree(trial *t SKEL_UNUSED) {
    return is_near(ours.photons, theirs.photons) && is_near(ours.inversion, theirs.inversion);
}

static void start_direct(trial *t) {
    baseline_direct_laser_start(t->baseline.state, share_of(t), (uint8_t)lattice.model.tau_c);
}

static void run_direct(trial *t) {
    const int64_t noise_photons = llround(LASER_NOISE * cells_of(t->shape));
    for (int64_t k = 0; k < t->steps; k++)
        theirs = baseline_direct_laser_step(t->baseline.state, t->shape.rows, noise_photons);
}

static void start_vector(trial *t) { baseline_vector_laser_start(t->baseline.state, share_of(t)); }

static void run_vector(trial *t) {
    for (int64_t k = 0; k < t->steps; k++)
        theirs = baseline_vector_laser_step(t->baseline.state, baseline_step++);
}

const workload laser_direct_workload = {GIGACELLS,  create, start_direct,      run_libskel,
                                        run_direct, agree,  .destroy = destroy};
const workload laser_vector_workload = {GIGACELLS,  create, start_vector,      run_libskel,
                                        run_vector, agree,  .destroy = destroy};

/* clang-format off */
static const bench_case cases[] = {
    {"laser-direct",     &laser_direct_workload, MATRIX(4096, 4096), STEPS(121, 30), .target = 15, .is_slow = true},
    {"laser-odd",        &laser_direct_workload, MATRIX(1500, 2047), STEPS(121, 121), .target = 15, .is_slow = true},
    {"laser-long-lived", &laser_direct_workload, MATRIX(2000, 1500), STEPS(121, 121), .target = 15, .is_slow = true, .scene = 40},
};
/* clang-format on */

REGISTER_CASES(cases, 108)
