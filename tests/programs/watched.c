/* Programs for the profile, the trace and the debug mode, which tests/scripts/watching.sh judges.
 */
#include "scenario.h"
#include <setjmp.h>
#include <unistd.h>

SKEL_FN(float, scale, (in(float, x), param(float, by)), { return by * x; })
SKEL_FN(float, relax, (around(float, u, 1)), { return skel_at(u, -1, 0) + skel_at(u, 1, 0); })
SKEL_FN(float, peek, (around(float, u, 1), param(int, di)), { return skel_at(u, di, 0); })
SKEL_FN(float, peek_in_cube, (around(float, u, 1, 2, 3), param(int, di)),
        { return skel_at(u, di, 0, 3); })
SKEL_FN(float, any_content, (work(float, w)), { return w[0]; })

static void dawdle_on_last_rank(const skel_cell *cell, void *is_last) {
    if (*(bool *)is_last) usleep(100000);
    skel_out(float, cell, 0) = 0;
}

static void fill_in_task(int64_t task, void *result SKEL_UNUSED, void *context SKEL_UNUSED) {
    skel_data *const a = skel_array(float, 10 + task);
    skel_fill(a, skel_rows(a));
}

static void call_from_an_odd_file(skel_data *a) {
    const skel_site site = {"a \"b\"\\\n\t\xc3\xa9\xe9\xed\xa0\x80</script>.c", 1, "skel_checksum"};
    skel_checksum_at(&site, a);
}

/* A row has 400 bytes. */
static void measured(void) {
    skel_data *const a = skel_matrix(float, 60, 100);
    (void)skel_view_write(float, a);
    skel_view_end(a);
    for (int k = 0; k < 7; k++) skel_map(a, scale(2), a);
    skel_configure("SKEL_DEPTH", "2");
    const skel_communication before = skel_communicated();
    skel_iterate(a, relax(), 10);
    const skel_communication after = skel_communicated();
    skel_printf("%ld messages, %ld bytes, %ld collectives, %ld bytes\n",
                after.messages - before.messages, after.message_bytes - before.message_bytes,
                after.collectives - before.collectives,
                after.collective_bytes - before.collective_bytes);
    (void)skel_view_read(float, a);
    skel_view_end(a);

    bool is_last = is_last_rank();
    skel_data *const one_each = skel_array(float, skel_ranks());
    skel_map(one_each, skel_pointer(dawdle_on_last_rank, &is_last), one_each);
    call_from_an_odd_file(a);
    int results[2];
    skel_farm(results, 2, fill_in_task);
    if (chdir("/") != 0) abort();
}

static void many_calls(void) {
    skel_data *const a = skel_array(float, 10);
    for (int k = 0; k < 200000; k++) skel_map(a, scale(1), a);
    exit(EXIT_SUCCESS);
}

static jmp_buf escape;

static void print_and_go_on(const char *message, void *is_first) {
    if (*(bool *)is_first) puts(message);
    longjmp(escape, 1);
}

#define EITHER(on_last_rank, on_others)                                                            \
    if (setjmp(escape) == 0) (is_last_rank() ? (void)(on_last_rank) : (void)(on_others))

/* Rank 0 prints a line for each. */
static void disagreements(void) {
    skel_data *const a = skel_matrix(float, 8, 8), *const b = skel_matrix(float, 8, 9);
    static bool is_first;
    static float x[2];
    is_first = skel_rank() == 0;
    skel_set_error_handler(print_and_go_on, &is_first);
    EITHER(skel_time(), skel_fold(x, skel_sum, a));
    EITHER(skel_fold(x, skel_max, a), skel_fold(x, skel_sum, a));
    EITHER(skel_checksum(b), skel_checksum(a));
    EITHER(skel_array(float, 5), skel_array(float, 50));
    EITHER(skel_map(a, scale(1.0000001f), a), skel_map(a, scale(1), a));
    EITHER(skel_iterate(a, relax(), 1), skel_iterate(a, relax(), 10));
    EITHER(skel_stencil(a, relax(), a, .border = SKEL_WRAP), skel_stencil(a, relax(), a));
    EITHER(skel_get(float, a, 7, 0), skel_get(float, a, 0, 0));
    EITHER(skel_fill(a, 1), skel_fill(a, 2));
    EITHER(skel_broadcast(x, 8), skel_broadcast(x, 4));
    skel_set_error_handler(NULL, NULL);
}

/* Local calls, equal calls from different lines, and teams and tasks that go their own ways for a
 * while. */
static void agreements(void) {
    skel_data *const a = skel_matrix(float, 2, 8);
    if (is_last_rank()) { /* NOLINT(bugprone-branch-clone) */
        (void)skel_view_read(float, a);
        skel_view_end(a);
        skel_iterate(a, relax(), skel_cols(a));
    } else {
        skel_iterate(a, relax(), 8);
    }
    const bool is_first = skel_rank() == 0;
    skel_team *const everyone = skel_team_use(skel_team_split(is_first));
    if (!is_first && is_last_rank()) usleep(400000);
    if (!is_first) (void)skel_time();
    skel_team_free(skel_team_use(everyone));
    int results[2];
    skel_farm(results, 2, fill_in_task);
    skel_printf("agreed\n");
}

static void working_memory(void) {
    skel_data *const a = skel_array(float, 1);
    skel_map_index(a, any_content(1));
    const float content = skel_get(float, a, 0);
    skel_printf("%s\n", __builtin_isnan(content) ? "marked" : "not marked");
}

static void one_rank_finishes(void) {
    skel_team_use(skel_team_split(skel_rank() > 0));
    if (!is_last_rank()) (void)skel_time();
}

static void one_rank_exits(void) {
    skel_data *const a = skel_array(float, 10);
    if (is_last_rank()) exit(EXIT_SUCCESS);
    (void)skel_checksum(a);
}

static void one_rank_skips_a_stencil(void) {
    skel_data *const a = skel_matrix(float, 8, 8);
    if (!is_last_rank()) skel_stencil(a, relax(), a);
}

/* Each of three ranks waits for the next, in the team of those two. */
static void waiting_in_a_circle(void) {
    const int rank = skel_rank();
    skel_team *without[3];
    for (int k = 0; k < 3; k++) without[k] = skel_team_split(rank == k);
    skel_team_use(without[(rank + 2) % 3]);
    (void)skel_time();
}

static void beyond_radius(void) {
    skel_data *const a = skel_matrix(float, 64, 64);
    skel_iterate(a, peek(-1), 4);
    skel_iterate(a, peek(-2), 4);
}

static void beyond_radius_in_cube(void) {
    skel_data *const a = skel_cube(float, 8, 8, 8);
    skel_stencil(a, peek_in_cube(1), a);
    skel_stencil(a, peek_in_cube(2), a);
}

static void too_late(void) { skel_configure("SKEL_PROFILE", "1"); }

int main(int argc, char **argv) {
    static const scenario all[] = {
        SCENARIO(measured),
        SCENARIO(many_calls),
        SCENARIO(disagreements),
        SCENARIO(agreements),
        SCENARIO(working_memory),
        SCENARIO(one_rank_finishes),
        SCENARIO(one_rank_exits),
        SCENARIO(one_rank_skips_a_stencil),
        SCENARIO(waiting_in_a_circle),
        SCENARIO(beyond_radius),
        SCENARIO(beyond_radius_in_cube),
        SCENARIO(too_late),
        {0},
    };
    const scenario *const chosen = choose_scenario(all, argc, argv);
    skel_init(&argc, &argv);
    chosen->run();
    skel_finalize();
    return EXIT_SUCCESS;
}
