/* skel_half: conversions on the host and on devices, files and printing. */
#include "tests/support/files.h"
#include "tests/support/twin.h"
#include <float.h>
#include <math.h>

enum { HALVES = 1 << 16, SIGN = 0x8000, INFINITE = 0x7c00, QUIET_NAN = 0x7e00 };

SKEL_FN(float, widen, (in(skel_half, h)), { return skel_from_half(h); })
SKEL_FN(skel_half, narrow, (in(float, x)), { return skel_to_half(x); })

/* From the definition, as if the highest exponent were like the others. */
static float magnitude_of(int bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    return exponent ? ldexpf((float)(1024 + fraction), exponent - 25)
                    : ldexpf((float)fraction, -24);
}

static float value_of(int bits) {
    const int rest = bits & ~SIGN;
    const float magnitude = rest < INFINITE    ? magnitude_of(rest)
                            : rest == INFINITE ? INFINITY
                                               : NAN;
    return bits & SIGN ? -magnitude : magnitude;
}

static skel_data *all_halves(void) {
    skel_half *const all = scratch(skel_half, HALVES);
    for (int bits = 0; bits < HALVES; bits++) all[bits].bits = (uint16_t)bits;
    skel_data *const halves = container(skel_half, MATRIX(256, 256));
    upload_elements(skel_half, halves, all);
    return halves;
}

static void expect_all_values(skel_data *halves) {
    twin *const values = new_twin(SKEL_FLOAT, MATRIX(256, 256));
    skel_map(values->data, widen(), halves);
    for (int bits = 0; bits < HALVES; bits++) values->cells[bits] = value_of(bits);
    expect_match(values);
}

PROPERTY(every_value_widens_exactly, 3) { expect_all_values(all_halves()); }

typedef struct {
    float *numbers;
    skel_half *halves;
    int count;
} roundings;

static void add_both_signs(roundings *list, float number, int bits) {
    for (int negative = 0; negative < 2; negative++, list->count++) {
        list->numbers[list->count] = negative ? -number : number;
        list->halves[list->count].bits = (uint16_t)(negative ? bits | SIGN : bits);
    }
}

PROPERTY(rounds_to_nearest_with_ties_to_even, 3) {
    roundings list = {scratch(float, 4 * HALVES), scratch(skel_half, 4 * HALVES), 0};
    for (int bits = 0; bits < INFINITE; bits++) {
        const float tie = (magnitude_of(bits) + magnitude_of(bits + 1)) / 2;
        add_both_signs(&list, magnitude_of(bits), bits);
        add_both_signs(&list, nextafterf(tie, 0), bits);
        add_both_signs(&list, tie, bits + bits % 2);
        add_both_signs(&list, nextafterf(tie, INFINITY), bits + 1);
    }
    add_both_signs(&list, FLT_TRUE_MIN, 0);
    add_both_signs(&list, 1e6f, INFINITE);
    add_both_signs(&list, FLT_MAX, INFINITE);
    add_both_signs(&list, INFINITY, INFINITE);
    add_both_signs(&list, NAN, QUIET_NAN);
    skel_data *const numbers = container(float, ARRAY(list.count));
    skel_data *const halves = keep(skel_like(skel_half, numbers));
    upload_elements(float, numbers, list.numbers);
    skel_map(halves, narrow(), numbers);
    expect_elements(skel_half, halves, list.halves);
}

TEST(files_hold_float16) {
    skel_data *const halves = all_halves();
    const char *const path = temporary_path("halves.npy");
    skel_save(halves, path);
    const contents file = read_file(path);
    if (expect(file.size > 2 * HALVES)) expect_words(file.bytes + 10, "'descr': '<f2'");
    expect_all_values(keep(skel_load(skel_half, path)));
    skel_data *const loaded = keep(skel_load_any(path));
    expect_equal(skel_kind_of(loaded), skel_kind_of(halves));
    expect_equal(skel_checksum(loaded), skel_checksum(halves));
    expect(!skel_try_load(uint16_t, path));
    remove_temporary_files();
}

TEST(checksum_hides_which_nan_but_not_infinity) {
    skel_data *const x = container(skel_half, ARRAY(3));
    skel_set(x, 1, ((skel_half){QUIET_NAN}));
    const uint64_t with_nan = skel_checksum(x);
    skel_set(x, 1, ((skel_half){SIGN | INFINITE | 1}));
    expect_equal(skel_checksum(x), with_nan);
    skel_set(x, 1, ((skel_half){INFINITE}));
    expect(skel_checksum(x) != with_nan);
}

static void print(skel_data *data) { skel_print(data); }

TEST(prints_as_numbers) {
    skel_data *const x = container(skel_half, ARRAY(3));
    skel_fill(x, skel_to_half(-1.5f));
    skel_set(x, 1, skel_to_half(2048));
    skel_set(x, 2, skel_to_half(1e9f));
    const char *const text = capture_output(print, x);
    if (skel_rank() == 0) expect_words(text, "-1.5", "2048", "inf");
}
