/* Teams, and the small services of the runtime. */
#include "tests/support/affine.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include <stdlib.h>
#include <string.h>

TEST(the_launch_is_the_one_asked_for) {
    const char *const ranks = getenv("TEST_RANKS"), *const backend = getenv("SKEL_BACKEND");
    expect(0 <= skel_rank() && skel_rank() < skel_ranks());
    if (ranks) expect_equal(skel_ranks(), strtol(ranks, NULL, 10));
    if (backend && strcmp(backend, "auto") != 0) expect_words(skel_backend(), backend);
}

TEST(thread_count_can_be_set) {
    skel_configure("SKEL_THREADS", "3");
    expect_equal(skel_threads(), 3);
    skel_set_threads(2);
    expect_equal(skel_threads(), 2);
}

TEST(broadcast_comes_from_rank_zero) {
    int values[] = {skel_rank() + 5, skel_rank() + 6};
    skel_broadcast(values, sizeof values);
    expect(values[0] == 5 && values[1] == 6);
}

static void print_rows(skel_data *data) { skel_printf("%ld rows\n", skel_rows(data)); }

TEST(only_rank_zero_prints) {
    const char *const text = capture_output(print_rows, container(int, ARRAY(3)));
    expect(strcmp(text, skel_rank() == 0 ? "3 rows\n" : "") == 0);
}

TEST(equal_colours_form_a_team) {
    const int rank = skel_rank(), ranks = skel_ranks(), colour = rank % 2;
    skel_team *const half = skel_team_split(colour), *const everyone = skel_team_use(half);
    expect(skel_rank() == rank / 2);
    expect(skel_ranks() == (ranks + 1 - colour) / 2);
    int leader = rank;
    skel_broadcast(&leader, sizeof leader);
    expect_equal(leader, colour);
    expect_equal(skel_rows(skel_array(int, 5)), 5); /* freed with the team */
    expect(skel_team_use(everyone) == half);
    expect_equal(skel_ranks(), ranks);
    skel_team_free(half);
}

PROPERTY(teams_run_different_programs_at_once, 15) {
    const int colour = skel_rank() % 2;
    const int seed = (int)(random_bits() >> 1);
    skel_team *const everyone = skel_team_use(skel_team_split(colour));
    seed_random("team", seed, colour);
    for (int turn = 0; turn <= colour; turn++) {
        program *const call = new_program();
        add_random_stages(call, 2);
        check_stencil(call);
    }
    skel_team_use(everyone);
}

TEST(a_container_stays_with_its_team) {
    const twin *const x = random_twin(SKEL_UINT32, MATRIX(11, 6));
    skel_team *const alone = skel_team_split(skel_rank()), *const everyone = skel_team_use(alone);
    skel_data *const alike = keep(skel_like(uint32_t, x->data));
    skel_copy(alike, x->data);
    uint32_t result;
    skel_fold(&result, tangle, alike);
    expect_equal(result, fold_tree(x->cells, x->rows, x->cols, tangle_serially));
    skel_team_use(everyone);
    skel_team_free(alone);
}
