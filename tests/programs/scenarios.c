/* What only a process of its own can show. The scripts name a scenario and judge the
   exit status and the output. */
#include "scenario.h"

SKEL_FN(float, negate, (in(float, x)), { return -x; })

static void healthy(void) {
    skel_data *const a = skel_array(float, 10);
    skel_fill(a, 2);
    skel_map(a, negate(), a);
    const float last = skel_get(float, a, 9);
    skel_printf("result %g\n", last);
}

static void shapes_differ(void) {
    skel_zip(skel_matrix(float, 512, 512), negate(), skel_matrix(float, 512, 256));
}

/* The other ranks go on into a collective call, where they would wait for ever. */
static void one_rank_errs(void) {
    skel_data *const a = skel_array(float, 10);
    if (is_last_rank()) (void)skel_view_read(double, a);
    (void)skel_checksum(a);
}

static void one_rank_objects(void) { skel_require(!is_last_rank(), "objection %d", 42); }

static void out_of_memory(void) { (void)skel_matrix(double, 1L << 24, 1L << 24); }

static void missing_file(void) { (void)skel_load(float, "absent.npy"); }

static void unwritable_file(void) { skel_save(skel_array(float, 10), "absent/out.npy"); }

static void read_two_away(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(float, cell, 0) = skel_near(float, cell, 0, 0, 2);
}

static void pointer_beyond_radius(void) {
    skel_data *const a = skel_matrix(float, 64, 64);
    skel_stencil(a, skel_pointer(read_two_away, .radius = 1), a);
}

static void pointer_of_wrong_type(void) {
    skel_data *const a = skel_matrix(double, 64, 64);
    skel_stencil(a, skel_pointer(read_two_away, .radius = 2), a);
}

static void print_as_handled(const char *message, void *label) {
    fprintf(stderr, "%s %s\n", (const char *)label, message);
}

static void handler_returns(void) {
    skel_set_error_handler(print_as_handled, "handled");
    shapes_differ();
}

static void before_init(void) { (void)skel_array(float, 1); }

static void after_finalize(void) {
    skel_data *const a = skel_array(float, 1);
    skel_finalize();
    skel_fill(a, 1);
}

static void devices(void) {
    char line[256];
    int used = snprintf(line, sizeof line, "%d:%s", skel_rank(), skel_backend());
    for (int gpu = 0; gpu < skel_gpus(); gpu++)
        used +=
            snprintf(line + used, sizeof line - (size_t)used, ",%d", skel_gpu_describe(gpu).index);
    dprintf(fileno(stdout), "%s\n", line); /* in one piece, though MPICH turns buffering off */
}

/* These three are for GPUs of 8 MiB. */
static void beyond_gpu_memory(void) { (void)skel_matrix(float, 2000, 5000); }

static void no_room_for_a_working_copy(void) {
    skel_data *const a = skel_matrix(float, 1000, 1500);
    skel_iterate(a, negate(), 2);
}

/* The last rank's GPU alone is too full for its part of the matrix. */
static void one_gpu_is_full(void) {
    skel_team *const everyone = skel_team_use(skel_team_split(skel_rank()));
    skel_data *const ballast = skel_array(char, is_last_rank() ? 7000000 : 1);
    skel_team_use(everyone);
    const int64_t rows = 1000 * skel_ranks();
    skel_require(!skel_try_matrix(float, rows, 1000), "the matrix was made");
    skel_require(strstr(skel_last_error(), "memory on GPU") != NULL, "%s", skel_last_error());
    skel_free(ballast);
    skel_require(skel_try_matrix(float, rows, 1000) != NULL, "%s", skel_last_error());
}

static const scenario scenarios[] = {
    SCENARIO(healthy),
    SCENARIO(shapes_differ),
    SCENARIO(one_rank_errs),
    SCENARIO(one_rank_objects),
    SCENARIO(out_of_memory),
    SCENARIO(missing_file),
    SCENARIO(unwritable_file),
    SCENARIO(pointer_beyond_radius),
    SCENARIO(pointer_of_wrong_type),
    SCENARIO(handler_returns),
    SCENARIO(before_init),
    SCENARIO(after_finalize),
    SCENARIO(devices),
    SCENARIO(beyond_gpu_memory),
    SCENARIO(no_room_for_a_working_copy),
    SCENARIO(one_gpu_is_full),
    {0},
};

int main(int argc, char **argv) {
    const scenario *const chosen = choose_scenario(scenarios, argc, argv);
    if (chosen->run != before_init) skel_init(&argc, &argv);
    chosen->run();
    skel_finalize();
    return EXIT_SUCCESS;
}
