/* NumPy files. */
#include "tests/support/files.h"
#include "tests/support/particle.h"
#include "tests/support/twin.h"
#include "tests/support/volume.h"
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void check_round_trip(skel_kind kind, skel_shape shape) {
    twin *const x = random_twin(kind, shape);
    const char *const path = temporary_path("x.npy");
    skel_save(x->data, path);
    x->data = keep(skel_load_any(path));
    const skel_shape loaded = skel_shape_of(x->data);
    const bool alike = skel_kind_of(x->data) == kind && loaded.dims == shape.dims &&
                       loaded.rows == shape.rows && loaded.cols == shape.cols;
    if (expect(alike)) expect_match(x);
    expect_equal(remove_temporary_files(), 1);
}

PROPERTY(round_trip, 25) { check_round_trip(random_kind(), any_shape()); }

TEST(saved_file_has_the_published_layout) {
    const int16_t cells[] = {1, -2, 3, -4, 5, -6};
    skel_data *const x = container(int16_t, MATRIX(3, 2));
    skel_scatter(x, cells + 0);
    const char *const path = temporary_path("x.npy");
    write_file(path, (contents){5000, scratch(char, 5000)});
    skel_save(x, path);
    const contents file = read_file(path);
    if (expect(file.size > 10 + sizeof cells)) {
        const size_t start = 10 + (uint8_t)file.bytes[8] + 256u * (uint8_t)file.bytes[9];
        expect_bytes(file.bytes, "\x93NUMPY\1\0", 8);
        expect_words(file.bytes + 10, "'descr': '<i2'", "'fortran_order': False", "(3, 2)", "\n");
        expect_equal(start % 64, 0);
        expect_equal(file.size, start + sizeof cells);
        expect_bytes(file.bytes + file.size - sizeof cells, cells, sizeof cells);
    }
    remove_temporary_files();
}

static contents saved_bytes(skel_data *data) {
    skel_save(data, temporary_path("saved.npy"));
    const contents file = read_file(temporary_path("saved.npy"));
    remove_temporary_files();
    return file;
}

static void expect_same_file(contents a, contents b) {
    if (expect(a.size == b.size)) expect_bytes(a.bytes, b.bytes, a.size);
}

typedef struct {
    double mass, charge, spin, age;
} other_particle;
SKEL_MEMBERS(other_particle, mass, charge, spin, age)

TEST(structs_keep_their_members) {
    skel_data *const x = container(particle, MATRIX(7, 5));
    fill_particles(x, 0x11);
    const char *const path = temporary_path("particles.npy");
    skel_save(x, path);
    expect_words(read_file(path).bytes + 10, "tag", "mass", "position");
    expect_particles(keep(skel_load(particle, path)));
    expect(skel_try_load(double, path) == NULL);
    expect(skel_try_load_any(path) == NULL);
    expect(skel_try_load(other_particle, path) == NULL);
    remove_temporary_files();
}

TEST(padding_and_nan_payloads_do_not_reach_a_file) {
    skel_data *const x = container(particle, ARRAY(9)), *const y = container(float, ARRAY(9));
    fill_particles(x, 0x11);
    skel_fill(y, NAN);
    const contents particles = saved_bytes(x), nans = saved_bytes(y);
    fill_particles(x, 0x22);
    skel_fill(y, -nanf("9"));
    expect_same_file(saved_bytes(x), particles);
    expect_same_file(saved_bytes(y), nans);
}

static contents build_file(int version, const char *header, const void *cells, size_t bytes) {
    const size_t prefix = version == 1 ? 10 : 12;
    const size_t start = (prefix + strlen(header) + 16) / 16 * 16, length = start - prefix;
    const contents file = {start + bytes, scratch(char, start + bytes + 1)};
    sprintf(file.bytes, "\x93NUMPY%c%c%c%c", version, 0, (int)(length & 255), (int)(length >> 8));
    sprintf(file.bytes + prefix, "%-*s\n", (int)length - 1, header);
    memcpy(file.bytes + start, cells, bytes);
    return file;
}

#define HEADER(type, fortran, shape)                                                               \
    "{'descr': '" type "', 'fortran_order': " fortran ", 'shape': " shape ", }"

static const char little_endian[] = {1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 1};

TEST(every_version_byte_order_and_layout_loads) {
    const struct {
        int version;
        const char *header, *bytes;
    } cases[] = {
        {1, HEADER("<i2", "False", "(3, 2)"), little_endian},
        {2, HEADER("<i2", "False", "(3, 2)"), little_endian},
        {3, HEADER("<i2", "False", "(3, 2)"), little_endian},
        {1, "{\"shape\":(3,2,),'fortran_order':False,'descr':\"<i2\"}", little_endian},
        {1, HEADER(">i2", "False", "(3, 2)"), "\0\1\0\2\0\3\0\4\0\5\1\6"},
        {1, HEADER("<i2", "True", "(3, 2)"), "\1\0\3\0\5\0\2\0\4\0\6\1"},
        {2, HEADER(">i2", "True", "(3, 2)"), "\0\1\0\3\0\5\0\2\0\4\1\6"},
    };
    const char *const path = temporary_path("built.npy");
    for (int k = 0; k < LENGTH(cases); k++) {
        note("case %d", k);
        write_file(path, build_file(cases[k].version, cases[k].header, cases[k].bytes, 12));
        skel_data *const x = keep(skel_load(int16_t, path));
        if (expect(skel_rows(x) == 3 && skel_cols(x) == 2))
            expect_elements(int16_t, x, ((int16_t[]){1, 2, 3, 4, 5, 262}));
    }
    remove_temporary_files();
}

TEST(booleans_and_complex_numbers_load) {
    const char *const path = temporary_path("built.npy");
    write_file(path, build_file(1, HEADER("|b1", "False", "(3,)"), "\0\1\7", 3));
    skel_data *const flags = keep(skel_load(bool, path));
    expect_elements(bool, flags, ((bool[]){false, true, true}));
    write_file(path, build_file(1, HEADER(">c8", "False", "(1,)"), "\x3f\x80\0\0\xc0\0\0\0", 8));
    skel_data *const numbers = keep(skel_load(float _Complex, path));
    expect_elements(float _Complex, numbers, ((float[]){1, -2}));
    remove_temporary_files();
}

static void check_fortran_order(skel_shape shape) {
    twin *const x = random_twin(SKEL_DOUBLE, shape);
    double *const columns = scratch(double, x->count);
    for (int64_t k = 0; k < x->count; k++)
        columns[k % x->cols * x->rows + k / x->cols] = x->cells[k];
    char header[128];
    snprintf(header, sizeof header, HEADER("<f8", "True", "(%ld, %ld)"), x->rows, x->cols);
    const char *const path = temporary_path("columns.npy");
    write_file(path, build_file(1, header, columns, (size_t)x->count * sizeof *columns));
    x->data = keep(skel_load(double, path));
    expect_match(x);
    remove_temporary_files();
}

PROPERTY(fortran_order_is_transposed, 10) { check_fortran_order(random_shape(2, 40000)); }

TEST(files_larger_than_a_buffer) {
    check_round_trip(SKEL_DOUBLE, ARRAY(400001));
    check_fortran_order(MATRIX(4500, 40));
    check_fortran_order(MATRIX(40, 4500));
}

PROPERTY(cubes_load_in_either_order, 10) {
    volume x = random_volume(3, 200000);
    const int64_t *n = x.extent;
    const char *const path = temporary_path("cube.npy");
    skel_save(x.data, path);
    const skel_data *const original = x.data;
    x.data = keep(skel_load(uint32_t, path));
    expect(skel_cols(x.data) == skel_cols(original) &&
           skel_layers(x.data) == skel_layers(original));
    expect_volume(&x);

    uint32_t *const reversed = scratch(uint32_t, x.count);
    for (int64_t k = 0, at[3]; k < x.count; k++) {
        find_place(&x, k, at);
        reversed[(at[2] * n[1] + at[1]) * n[0] + at[0]] = x.cells[k];
    }
    char header[128];
    snprintf(header, sizeof header, HEADER("<u4", "True", "(%ld, %ld, %ld)"), n[0], n[1], n[2]);
    write_file(path, build_file(1, header, reversed, (size_t)x.count * sizeof *reversed));
    x.data = keep(skel_load(uint32_t, path));
    expect_volume(&x);
    remove_temporary_files();
}

static void expect_unloadable(contents file) {
    const char *const path = temporary_path("bad.npy");
    write_file(path, file);
    expect(keep(skel_try_load(int16_t, path)) == NULL);
    expect_words(skel_last_error(), path);
}

TEST(bad_headers_are_refused) {
    static const char *const headers[] = {
        HEADER("<u2", "False", "(3, 2)"),
        HEADER("|O", "False", "(3, 2)"),
        HEADER("<i2", "Maybe", "(3, 2)"),
        HEADER("<i2", "False", "(1, 3, 2, 1)"),
        HEADER("<i2", "False", "(-3, 2)"),
        HEADER("<i2", "False", "(4, 2)"),
        HEADER("<i2", "False", "(4294967296, 4294967296)"),
        HEADER("<i2", "False", "(99999999999999999999999,)"),
        HEADER("<i2", "True", "(0, 4611686018427387904)"),
        "{'descr': '<i2', 'fortran_order': False}",
        "{'descr': '<i2",
        "",
    };
    for (int k = 0; k < LENGTH(headers); k++) {
        note("case %d", k);
        expect_unloadable(build_file(1, headers[k], little_endian, 12));
    }
    expect_unloadable(build_file(9, HEADER("<i2", "False", "(6,)"), little_endian, 12));
    expect_unloadable((contents){25, "not a NumPy file, but text"});
    expect(skel_try_load(int16_t, temporary_path("absent.npy")) == NULL);
    expect_words(skel_last_error(), "absent.npy", "No such file");
    expect(skel_try_load(int16_t, temporary_path(".")) == NULL);
    remove_temporary_files();
}

TEST(truncated_files_are_refused) {
    const contents whole = build_file(1, HEADER("<i2", "False", "(6,)"), little_endian, 12);
    const size_t sizes[] = {0, 3, 7, 9, 10, 40, whole.size - 12, whole.size - 1};
    for (int k = 0; k < LENGTH(sizes); k++) expect_unloadable((contents){sizes[k], whole.bytes});
    expect_words(skel_last_error(), "truncated");
    remove_temporary_files();
}

TEST(unwritable_output_leaves_nothing) {
    skel_data *const x = container(float, ARRAY(10));
    expect(!skel_try_save(x, temporary_path("absent/x.npy")));
    expect_words(skel_last_error(), "absent/x.npy", "No such file");
    expect(!skel_try_save(x, temporary_path(".")));
    expect_equal(remove_temporary_files(), 0);
}

/* A size limit stops root too, which permissions do not. Only the last rank meets it. */
static bool try_save_on_a_full_disk(skel_data *data, const char *path) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    const sighandler_t handler = signal(SIGXFSZ, SIG_IGN);
    if (skel_rank() == skel_ranks() - 1)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){900000, usual.rlim_max});
    const bool saved = skel_try_save(data, path);
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, handler);
    return saved;
}

TEST(failed_write_keeps_the_old_file) {
    skel_data *const x = container(float, MATRIX(500, 500));
    const contents old = {3, "old"};
    const char *const path = temporary_path("old.npy");
    write_file(path, old);
    expect(!try_save_on_a_full_disk(x, path));
    expect_words(skel_last_error(), path);
    expect_same_file(read_file(path), old);
    expect(!try_save_on_a_full_disk(x, temporary_path("new.npy")));
    expect_equal(remove_temporary_files(), 1);
}

TEST(a_save_removes_the_drafts_of_dead_processes_only) {
    char host[64] = "", dead[128], alive[128];
    gethostname(host, sizeof host - 1);
    snprintf(dead, sizeof dead, ".skel-%s-%d.0.part", host, INT32_MAX);
    snprintf(alive, sizeof alive, ".skel-%s-%d.0.part", host, 1);
    write_file(temporary_path(dead), (contents){1, "x"});
    write_file(temporary_path(alive), (contents){1, "x"});
    skel_save(container(float, ARRAY(3)), temporary_path("saved.npy"));
    expect_equal(read_file(temporary_path(dead)).size, 0);
    expect_equal(remove_temporary_files(), 2);
}
