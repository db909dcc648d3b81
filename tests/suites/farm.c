/* skel_farm. */
#include "tests/support/files.h"
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    int64_t task, sum;
    int ranks, calls;
} outcome;

SKEL_FN(int64_t, multiple, (index(i), param(int64_t, factor)), { return i * factor; })

static void sum_multiples(int64_t task, void *result, void *context) {
    outcome *const out = result;
    skel_data *const x = skel_array(int64_t, *(const int *)context + task);
    skel_map_index(x, multiple(task));
    skel_fold(&out->sum, skel_sum, x);
    out->task = skel_rank() == 0 ? task : -1;
    out->ranks = skel_ranks();
    out->calls++;
}

PROPERTY(results_come_in_task_order_on_every_rank, 20) {
    int length = random_between(0, 50);
    const int count = random_between(0, 17), group_size = random_between(0, skel_ranks() + 1),
              ranks = skel_ranks();
    note("%d tasks on groups of %d", count, group_size);
    outcome *const results = scratch(outcome, count);
    skel_farm(results, count, sum_multiples, &length, .group_size = group_size);
    const int size = group_size == 0 ? 1 : group_size < ranks ? group_size : ranks;
    for (int k = 0; k < count; k++) {
        expect_equal(results[k].task, k);
        expect_equal(2 * results[k].sum, (int64_t)k * (length + k) * (length + k - 1));
        expect(results[k].ranks == size || results[k].ranks == size + ranks % size);
        expect_equal(results[k].calls, 1);
    }
    expect_equal(skel_ranks(), ranks);
}

enum { TASKS = 12 };

/* Task 0 lasts until the last has run, which under a fixed assignment might be queued behind it. */
static void wait_or_signal(int64_t task, void *result, void *path) {
    if (task == TASKS - 1) close(creat(path, 0600));
    for (int tries = 0; task == 0 && tries < 20000 && access(path, F_OK) != 0; tries++)
        usleep(1000);
    *(pid_t *)result = getpid();
}

TEST(free_ranks_take_the_tasks_of_a_busy_one) {
    if (skel_ranks() == 1) return;
    pid_t runners[TASKS];
    skel_farm(runners, TASKS, wait_or_signal, (void *)temporary_path("last-task-has-run"));
    for (int k = 1; k < TASKS; k++) expect(runners[k] != runners[0]);
    remove_temporary_files();
}

static void farm_again(int64_t task, void *result, void *context SKEL_UNUSED) {
    outcome inner[4];
    skel_farm(inner, 4, sum_multiples, &(int){(int)task});
    *(int64_t *)result = inner[3].sum;
}

TEST(a_task_may_run_a_farm) {
    int64_t sums[5];
    skel_farm(sums, 5, farm_again, NULL, .group_size = 2);
    for (int k = 0; k < 5; k++) expect_equal(2 * sums[k], 3 * (k + 3) * (k + 2));
}

static void use_outer_container(int64_t task SKEL_UNUSED, void *result, void *context) {
    skel_data *const outer = context;
    expect_refused(skel_fill(outer, 1), "skel_farm", "view");
    *(int *)result = *skel_view_read(int, outer);
    skel_view_end(outer);
}

TEST(a_task_can_only_view_the_callers_containers) {
    skel_data *const outer = container(int, ARRAY(100));
    skel_fill(outer, 7);
    int seen[3];
    skel_farm(seen, 3, use_outer_container, outer);
    expect_bytes(seen, ((int[]){7, 7, 7}), sizeof seen);
}

TEST(refuses_bad_arguments) {
    int results[1];
    expect_refused(skel_farm(results, -1, farm_again, NULL), "-1", "negative");
    expect_refused(skel_farm(results, 1, NULL, NULL), "function", "NULL");
    expect_refused(skel_farm(results, 1, farm_again, NULL, .group_size = -2), "group_size", "-2");
}
