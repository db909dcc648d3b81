/* The portable exponential and logarithm: their accuracy, and their bits on every device. */
#include "tests/support/twin.h"
#include <float.h>
#include <math.h>

/* In units in the last place. What rounds to infinity or is NaN must come out as that. */
static double error_of(float result, double exact) {
    if (!isfinite((float)exact)) return same_number(result, (float)exact) ? 0 : INFINITY;
    return fabs(result - exact) / ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23);
}

static void expect_accurate(float x) {
    expect_at(HERE, error_of(skel_portable_exp(x), exp((double)x)) <= 1.5, "exp(%a) is off", x);
    expect_at(HERE, error_of(skel_portable_log(x), log((double)x)) <= 2, "log(%a) is off", x);
}

static const float edges[] = {
    0,         -0.0f,      1,           -1,         INFINITY,     -INFINITY,
    NAN,       FLT_MAX,    -FLT_MAX,    FLT_MIN,    FLT_TRUE_MIN, 88.72283f,
    88.72284f, -87.33655f, -103.97207f, -103.97208f};

TEST(both_are_accurate_for_every_kind_of_float) {
    if (skel_rank() > 0) return;
    for (int k = 0; k < LENGTH(edges); k++) expect_accurate(edges[k]);
    for (uint64_t bits = 0; bits >> 32 == 0; bits += 65521)
        expect_accurate(skel_float_of_bits((uint32_t)bits));
    for (int k = -10500; k <= 9000; k++) expect_accurate((float)k * 0.01f);
    for (int k = -2000; k <= 2000; k++) expect_accurate(1 + (float)k * FLT_EPSILON);
    expect_equal(skel_portable_exp(0), 1);
    expect_equal(skel_portable_exp(-INFINITY), 0);
    expect_equal(skel_portable_log(1), 0);
}

SKEL_FN(float, exp_and_log, (in(float, x), out(float, logarithm)), {
    *logarithm = skel_portable_log(x);
    return skel_portable_exp(x);
})

PROPERTY(a_map_has_the_bits_of_a_plain_call, 8) {
    const skel_shape shape = ARRAY(random_between(LENGTH(edges), 3000));
    twin *const x = new_twin(SKEL_FLOAT, shape), *const logarithm = new_twin(SKEL_FLOAT, shape);
    for (int k = 0; k < x->count; k++) {
        const float any = skel_float_of_bits(random_bits()),
                    usual = (float)random_between(-110000, 95000) * 0.001f;
        x->cells[k] = k < LENGTH(edges) ? edges[k] : k % 2 ? any : usual;
    }
    upload(x);
    skel_map(skel_fields(x->data, logarithm->data), exp_and_log(), x->data);
    for (int k = 0; k < x->count; k++) {
        logarithm->cells[k] = skel_portable_log((float)x->cells[k]);
        x->cells[k] = skel_portable_exp((float)x->cells[k]);
    }
    expect_match(x);
    expect_match(logarithm);
}
