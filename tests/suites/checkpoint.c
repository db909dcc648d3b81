/* Checkpoints. */
#include "tests/support/checkpoint_v1.h"
#include "tests/support/files.h"
#include "tests/support/particle.h"
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define ENTRIES(...) ((const skel_entry[]){__VA_ARGS__, {0}})

static const char *the_path(void) { return temporary_path("run.skel"); }

/* Some file systems wait for the disk whenever a file is overwritten. */
static void put_file(contents file) {
    const char *const path = the_path();
    (void)skel_time();
    if (skel_rank() == 0) remove(path);
    write_file(path, file);
}

static void expect_file(contents expected) {
    const contents file = read_file(the_path());
    if (expect(file.size == expected.size)) expect_bytes(file.bytes, expected.bytes, file.size);
}

static void expect_unrestorable(const skel_entry *entries, const char *cause) {
    expect_equal(skel_try_restore(the_path(), entries), SKEL_RESTORE_FAILED);
    expect_words(skel_last_error(), the_path(), cause);
}

/* Expects the values of `saved` in the container of `restored`. */
static void expect_restored(const twin *saved, const twin *restored) {
    twin both = *saved;
    both.data = restored->data;
    expect_match(&both);
}

static void check_round_trip(skel_shape shape) {
    twin *const x = random_twin(random_kind(), shape), *const new_x = random_twin(x->kind, shape);
    twin *const y = random_twin(random_kind(), random_shape(1, 3000));
    twin *const new_y = twin_to_resize(y->kind);
    skel_checkpoint(the_path(),
                    ENTRIES(skel_keep_container("x", x->data), skel_keep_container("y", y->data)));
    const skel_range rows = skel_local_rows(new_x->data);
    expect(skel_restore(the_path(), ENTRIES(skel_keep_resizable("y", new_y->data),
                                            skel_keep_container("x", new_x->data))));
    expect_restored(x, new_x);
    expect_restored(y, new_y);
    expect_equal(skel_local_rows(new_x->data).end, rows.end);
    expect_equal(remove_temporary_files(), 1);
}

PROPERTY(round_trip, 12) { check_round_trip(any_shape()); }

TEST(containers_larger_than_a_buffer) { check_round_trip(MATRIX(701, 777)); }

SKEL_FN(float, jiggle, (around(float, u, 1), random(r)), {
    return 0.5f * (skel_at(u, -1, 0) + skel_at(u, 0, 1)) + (float)(skel_random_bits(r, 0) % 16);
})

TEST(a_random_iteration_goes_on_with_other_ranks) {
    skel_data *const unbroken = container(float, MATRIX(23, 17));
    skel_iterate(unbroken, jiggle(77), 4, .border = SKEL_WRAP);
    const char *const path = the_path();
    int64_t step = 4;
    uint64_t seed = 77;
    skel_entry state[] = {skel_keep_container("u", unbroken),
                          skel_keep_variable("step", int64_t, &step),
                          skel_keep_variable("seed", uint64_t, &seed),
                          {0}};
    skel_checkpoint(path, state);
    skel_iterate(unbroken, jiggle(seed), 5, .border = SKEL_WRAP, .first_step = step);
    const uint64_t expected = skel_checksum(unbroken);

    skel_team *const part = skel_team_split(skel_rank() > 0), *const all = skel_team_use(part);
    skel_data *const resumed = skel_matrix(float, 23, 17);
    state[0] = skel_keep_container("u", resumed);
    step = 0, seed = 0;
    skel_distribute(resumed, SKEL_IN_BLOCKS);
    expect(skel_restore(path, state));
    skel_iterate(resumed, jiggle(seed), 9 - step, .border = SKEL_WRAP, .first_step = step);
    expect_equal(skel_checksum(resumed), expected);
    skel_team_use(all);
    skel_team_free(part);
    remove_temporary_files();
}

SKEL_FN(int32_t, look_up, (index(i), whole(int32_t, table)), { return table[i]; })

TEST(a_restore_reaches_copies_on_other_ranks_and_devices) {
    skel_data *const table = container(int32_t, ARRAY(9)), *const x = container(int32_t, ARRAY(9));
    skel_fill(table, 5);
    skel_checkpoint(the_path(), ENTRIES(skel_keep_container("table", table)));
    skel_fill(table, 6);
    skel_map_index(x, look_up(table));
    skel_restore(the_path(), ENTRIES(skel_keep_container("table", table)));
    skel_map_index(x, look_up(table));
    expect_elements(int32_t, x, ((int32_t[]){5, 5, 5, 5, 5, 5, 5, 5, 5}));
    remove_temporary_files();
}

/* The state that CHECKPOINT_V1 holds. */
typedef struct {
    skel_data *grid, *particles, *bytes, *cube;
    int64_t step, count;
    float list[4];
    skel_entry entries[11];
} sample;

static const int16_t GRID[] = {1, -2, 3, -4, 5, -6};
static const uint8_t BYTES[] = {9, 8, 7, 6, 5};
static const double LAYERED[] = {1, 2, 3, 4, 5, 6.5};
static const float LIST[4] = {0.5f, NAN, -0.0f};

static sample *blank_sample(void) {
    sample *const s = scratch(sample, 1);
    *s = (sample){container(int16_t, MATRIX(3, 2)), .particles = container(particle, ARRAY(2)),
                  .bytes = container(uint8_t, ARRAY(0)), .cube = keep(skel_cube(double, 2, 1, 3))};
    const skel_entry entries[] = {skel_keep_text_setting("method", "leapfrog"),
                                  skel_keep_setting("dt", 0.1),
                                  skel_keep_setting("seed", UINT64_MAX),
                                  skel_keep_variable("step", int64_t, &s->step),
                                  skel_keep_list("list", float, s->list, &s->count, 4),
                                  skel_keep_container("grid", s->grid),
                                  skel_keep_resizable("bytes", s->bytes),
                                  skel_keep_container("cube", s->cube),
                                  skel_keep_container("particles", s->particles)};
    memcpy(s->entries, entries, sizeof entries);
    return s;
}

static void expect_blank(const sample *s) {
    expect(s->step == 0 && s->count == 0 && s->list[0] == 0 && skel_rows(s->bytes) == 0);
    expect_elements(int16_t, s->grid, ((int16_t[6]){0}));
}

static contents version_1(void) {
    return (contents){sizeof CHECKPOINT_V1 - 1, memcpy(scratch(char, sizeof CHECKPOINT_V1),
                                                       CHECKPOINT_V1, sizeof CHECKPOINT_V1)};
}

TEST(a_version_1_file_is_restored) {
    put_file(version_1());
    const sample *const s = blank_sample();
    expect(skel_restore(the_path(), s->entries));
    expect(s->step == 1234 && s->count == 3);
    expect_bytes(s->list, LIST, sizeof LIST);
    expect_elements(int16_t, s->grid, GRID);
    if (expect(skel_rows(s->bytes) == LENGTH(BYTES))) expect_elements(uint8_t, s->bytes, BYTES);
    expect_equal(skel_get(double, s->cube, 0, 0, 1), 2);
    expect_equal(skel_get(double, s->cube, 1, 0, 2), 6.5);
    expect_particles(s->particles);
    remove_temporary_files();
}

TEST(the_file_depends_on_the_values_alone) {
    sample *const s = blank_sample();
    s->entries[6].data = s->bytes = container(uint8_t, ARRAY(LENGTH(BYTES)));
    skel_scatter(s->grid, GRID + 0);
    skel_scatter(s->bytes, BYTES + 0);
    skel_scatter(s->cube, LAYERED + 0);
    skel_distribute(s->cube, SKEL_IN_BLOCKS);
    fill_particles(s->particles, 0x55);
    if (skel_rank() == 0) {
        s->step = 1234, s->count = 3;
        memcpy(s->list, LIST, sizeof LIST);
        s->list[1] = -nanf("9");
    }
    skel_checkpoint(the_path(), s->entries);
    expect_file(version_1());
    remove_temporary_files();
}

TEST(no_file_yet_is_not_a_failure) {
    const sample *const s = blank_sample();
    expect(!skel_restore(the_path(), s->entries));
    expect_equal(skel_try_restore(the_path(), s->entries), SKEL_NO_CHECKPOINT);
    expect_equal(skel_try_restore(temporary_path("."), s->entries), SKEL_RESTORE_FAILED);
    expect_words(skel_last_error(), "Is a directory");
    expect_blank(s);
    remove_temporary_files();
}

TEST(what_differs_is_named_and_nothing_changes) {
    put_file(version_1());
    float room[2];
    int32_t narrow;
    int64_t count;
    const struct {
        skel_entry entry;
        const char *cause;
    } cases[] = {
        {skel_keep_text_setting("method", "leap"), "with method 'leapfrog', not 'leap'"},
        {skel_keep_setting("dt", nextafter(0.1, 1)), "with dt 0.1, not 0.10000000000000002"},
        {skel_keep_setting("seed", UINT64_C(3)), "with seed 18446744073709551615, not 3"},
        {skel_keep_variable("step", int32_t, &narrow), "'step' was saved as i8, not i4"},
        {skel_keep_list("list", float, room, &count, 2), "3 values, but there is room for 2"},
        {skel_keep_container("grid", container(int16_t, MATRIX(2, 3))), "as 3x2, not 2x3"},
        {skel_keep_container("bytes", container(uint8_t, ARRAY(4))), "as 5 long, not 4 long"},
        {skel_keep_container("cube", keep(skel_cube(double, 2, 1, 4))), "as 2x1x3, not 2x1x4"},
        {skel_keep_container("particles", container(double, ARRAY(2))), "mass:f8*1@8"},
        {skel_keep_variable("other", int32_t, &narrow), "it has no 'other'"}};
    for (int k = 0; k < LENGTH(cases); k++) {
        sample *const s = blank_sample();
        s->entries[k] = cases[k].entry;
        expect_unrestorable(s->entries, cases[k].cause);
        expect_blank(s);
    }
    remove_temporary_files();
}

static uint64_t word_at(contents file, size_t offset) {
    return *(uint64_t *)memcpy(&(uint64_t){0}, file.bytes + offset, sizeof(uint64_t));
}

/* Opening a file is slow under MPI, so several ranks try fewer places. */
static size_t stride(void) { return skel_ranks() == 1 ? 1 : 13; }

TEST(damage_to_any_byte_is_named) {
    const sample *const s = blank_sample();
    const contents file = version_1();
    for (size_t left = 1; left <= file.size; left += stride()) {
        const size_t at = file.size - left;
        const contents damaged = version_1();
        ((unsigned char *)damaged.bytes)[at] ^= (unsigned char)(1 << at % 8);
        put_file(damaged);
        expect_unrestorable(s->entries, left <= 2 * sizeof(particle) ? "'particles' is damaged"
                                        : at < word_at(file, 24)     ? "damaged"
                                                                     : "' is damaged");
    }
    put_file((contents){file.size + 1, file.bytes});
    expect_unrestorable(s->entries, "1 bytes follow its end");
    expect_blank(s);
    remove_temporary_files();
}

TEST(truncation_anywhere_is_named) {
    const sample *const s = blank_sample();
    const contents file = version_1();
    for (size_t size = 0; size < file.size; size += stride()) {
        put_file((contents){size, file.bytes});
        expect_unrestorable(s->entries, size ? "truncated" : "empty");
    }
    expect_blank(s);
    remove_temporary_files();
}

/* Changes a word of the header and mends its checksum, by the formula in the manual. */
static contents with_header_word(size_t offset, uint64_t word) {
    const contents file = version_1();
    memcpy(file.bytes + offset, &word, sizeof word);
    uint64_t sum = 0;
    for (size_t at = 16; at < word_at(version_1(), 24); at += 8) {
        uint64_t x = word_at(file, at) + ((at - 16) / 8 + 1) * 0x9e3779b97f4a7c15;
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
        x = (x ^ x >> 27) * 0x94d049bb133111eb;
        sum += x ^ x >> 31;
    }
    memcpy(file.bytes + 8, &sum, sizeof sum);
    return file;
}

TEST(counts_are_checked_even_if_the_checksum_matches) {
    const struct {
        size_t offset;
        uint64_t word;
        const char *cause;
    } cases[] = {{16, 2, "format version 2"},
                 {24, UINT64_C(1) << 40, "claims to have 1099511627776 bytes"},
                 {32, UINT64_C(1) << 40, "claims to have 1099511627776 entries"},
                 {32, 1, "goes on after its last entry"},
                 {32, 11, "makes no sense"},
                 {40, 0, "entry 0 makes no sense"},
                 {40, UINT64_C(1) << 62, "entry 0 makes no sense"},
                 {48, 4, "entry 0 makes no sense"},
                 {56, UINT64_MAX, "entry 0 makes no sense"},
                 {56, UINT64_C(1) << 50, "truncated: 'method' has only"},
                 {64, 2, "entry 0 makes no sense"}};
    const sample *const s = blank_sample();
    for (int k = 0; k < LENGTH(cases); k++) {
        put_file(with_header_word(cases[k].offset, cases[k].word));
        expect_unrestorable(s->entries, cases[k].cause);
    }
    remove_temporary_files();
}

/* Rank 0 meets the limit when it reserves the file, and any other rank while it writes. */
TEST(a_full_disk_keeps_the_last_checkpoint) {
    skel_data *const x = container(float, MATRIX(500, 500));
    put_file(version_1());
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    const sighandler_t handler = signal(SIGXFSZ, SIG_IGN);
    if (skel_rank() == skel_ranks() - 1)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){900000, usual.rlim_max});
    expect(!skel_try_checkpoint(the_path(), ENTRIES(skel_keep_container("x", x))));
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, handler);
    expect_words(skel_last_error(), "cannot write", the_path());
    expect_file(version_1());
    expect_equal(remove_temporary_files(), 1);
}

TEST(drafts_of_other_hosts_are_removed_after_a_day) {
    const char *const names[] = {".skel-elsewhere-1.0.part", ".skel-elsewhere-2.0.part", "a.part"};
    for (int k = 0; k < LENGTH(names); k++) {
        write_file(temporary_path(names[k]), (contents){1, "x"});
        if (k > 0) utimensat(AT_FDCWD, temporary_path(names[k]), (struct timespec[2]){{0}}, 0);
    }
    (void)skel_time();
    skel_checkpoint(the_path(), ENTRIES(skel_keep_setting("n", 1)));
    for (int k = 0; k < LENGTH(names); k++)
        expect_equal(read_file(temporary_path(names[k])).size, k != 1);
    remove_temporary_files();
}

TEST(misuse_is_refused) {
    skel_data *const m = container(float, MATRIX(2, 2));
    const char *const path = the_path();
    const skel_entry one = skel_keep_container("m", m), unclosed[] = {one};
    int64_t count = 3;
    expect_refused(skel_checkpoint(path, unclosed), "must end with {0}");
    expect_refused(skel_checkpoint(path, ENTRIES(one, one)), "two entries are named 'm'");
    expect_refused(skel_checkpoint(NULL, ENTRIES(one)), "the path is NULL");
    expect_refused(skel_checkpoint(path, ENTRIES(skel_keep_container("", m))), "needs a name");
    expect_refused(skel_restore(path, ENTRIES(skel_keep_container("a", NULL))), "'a' is NULL");
    expect_refused(skel_restore(path, ENTRIES(skel_keep_resizable("m", m))), "must be an array");
    expect_refused(skel_checkpoint(path, ENTRIES(skel_keep_setting("p", path))), "not a number");
    expect_refused(skel_checkpoint(path, ENTRIES(skel_keep_list("l", int64_t, &count, &count, 1))),
                   "'l' has 3 values, with room for 1");
    expect_refused(skel_checkpoint(temporary_path("absent/x"), ENTRIES(one)), "No such file");
    expect_equal(remove_temporary_files(), 0);
}
