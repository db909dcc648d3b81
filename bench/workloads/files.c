/* Writing and reading .npy files and checkpoints, against each rank moving its bare cells to and
   from a file of its own. Both sides flush what they write, and read from the system's cache. */
#include "data.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* In the current folder. Cases run one at a time. */
static char ours[32], theirs[32];

static void create(trial *t) {

    int job = getpid();
    skel_broadcast(&job, sizeof job);
    snprintf(ours, sizeof ours, "bench-%d", job);
    snprintf(theirs, sizeof theirs, "bench-%d-%d", job, skel_rank());
    create_x_out(t);
}

static void destroy(trial *t SKEL_UNUSED) {
    unlink(ours);
    unlink(theirs);
}

static void move_cells(const slab *cells, bool writes) {
    const int file = open(theirs, writes ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0600);
    char *at = cells->cells, *const end = at + (size_t)slab_cells(cells) * sizeof(float);
    for (ssize_t moved = 0; file >= 0 && at < end; at += moved) {
        moved = writes ? write(file, at, (size_t)(end - at)) : read(file, at, (size_t)(end - at));
        if (moved <= 0) break;
    }
    const bool done = file >= 0 && at == end && (!writes || fsync(file) == 0) && close(file) == 0;
    skel_require(done, "cannot use %s: %s", theirs, strerror(errno));
}

static void write_cells(trial *t) { move_cells(&t->baseline.x, true); }
static void read_cells(trial *t) { move_cells(&t->baseline.out, false); }

static void mirror_file(trial *t) {
    mirror_containers(t);
    write_cells(t);
}

static void save_npy(trial *t) { skel_save(t->libskel.x, ours); }

static void load_npy(trial *t) {
    skel_free(t->libskel.out);
    t->libskel.out = skel_load(float, ours);
}

static void save_checkpoint(trial *t) {
    const skel_entry state[] = {skel_keep_container("cells", t->libskel.x), {0}};
    skel_checkpoint(ours, state);
}

static void load_checkpoint(trial *t) {
    const skel_entry state[] = {skel_keep_container("cells", t->libskel.out), {0}};
    skel_restore(ours, state);
}

/* Either direction is right if the cells come back. */
#define FORMAT(name)                                                                               \
    static void create_##name(trial *t) {                                                          \
        create(t);                                                                                 \
        save_##name(t);                                                                            \
    }                                                                                              \
    static bool name##_returns(trial *t) {                                                         \
        load_##name(t);                                                                            \
        return same_cells(t->libskel.out, &t->baseline.x);                                         \
    }                                                                                              \
    static const workload name##_out = {GIGABYTES(4),      create,      mirror_containers,         \
                                        save_##name,       write_cells, name##_returns,            \
                                        .destroy = destroy};                                       \
    static const workload name##_in = {                                                            \
        GIGABYTES(4), create_##name, mirror_file,       load_##name,                               \
        read_cells,   same_out,      .destroy = destroy};
FORMAT(npy)
FORMAT(checkpoint)

/* clang-format off */
static const bench_case cases[] = {
    {"npy-save",           &npy_out,        .shape = MATRIX(4096, 4096)},
    {"npy-load",           &npy_in,         .shape = MATRIX(4096, 4096)},
    {"checkpoint-save",    &checkpoint_out, .shape = MATRIX(4096, 4096)},
    {"checkpoint-restore", &checkpoint_in,  .shape = MATRIX(4096, 4096)},
};
/* clang-format on */

REGISTER_CASES(cases, 107)
