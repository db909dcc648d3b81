/* C that means something else, or nothing, to the C++ compiler of a GPU. Each body must give the
   bits that it gives as a plain C function. */
#include "tests/support/namesake.h"
#include "tests/support/twin.h"
#include <math.h>
#include <stdlib.h>

/* The implicit conversions are the point. */
#pragma GCC diagnostic ignored "-Wabsolute-value"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
/* NOLINTBEGIN(performance-type-promotion-in-math-fn, bugprone-narrowing-conversions) */

static void check_trap(skel_fn function, double (*in_c)(float)) {
    const twin *const x = random_twin(SKEL_FLOAT, ARRAY(500));
    twin *const y = new_twin(SKEL_DOUBLE, x->shape);
    skel_map(y->data, function, x->data);
    for (int64_t k = 0; k < y->count; k++) y->cells[k] = in_c((float)x->cells[k]);
    expect_match(y);
}

/* The body makes a double of the float `x`, which lies within 128 of zero. */
#define TRAP(name, ...)                                                                            \
    SKEL_FN(double, name##_body, (in(float, x)), __VA_ARGS__)                                      \
    static double name##_in_c(float x) __VA_ARGS__ TEST(name) {                                    \
        check_trap(name##_body(), name##_in_c);                                                    \
    }

/* clang-format off */
SKEL_CODE(
    typedef struct { float value; double weight; } sample;
    static double weigh(sample s) { return s.value * s.weight; }

    typedef enum { LOW, MIDDLE = 2, HIGH } level;
    enum { PRIME_COUNT = 4 };
    static const int PRIMES[PRIME_COUNT] = {2, 3, 5, 7};
    static const sample SAMPLES[] = {{1.5f, 0.1}, {.value = 2, .weight = 0.3}};

    typedef struct { int class, new; } keywords;
    static int delete(keywords this) { return this.class - this.new; }
)

TRAP(sqrt_of_a_float_is_double, { return sqrt(x * x + 1); })
TRAP(sqrtf_and_division_round_correctly, { return sqrtf(fabsf(x)) / (x + 0.3f); })
TRAP(other_double_functions, { return fma(x, x, x) + fmod(x, 0.7f) * fabs(x) + ldexp(x, 200); })
TRAP(abs_is_of_an_int, { return abs(x); })
TRAP(floats_are_not_contracted, { return x * 1.1f - x; })
TRAP(doubles_are_not_contracted, { return x * 1.1 - x; })
TRAP(fmaf_is_fused, { return fmaf(x, 1.1f, -x); })
TRAP(subnormals_are_kept, { return x * 0x1p-140f; })

TRAP(compound_literals, {
    sample s = (sample){x, 0.1};
    if (x > 0) s = (sample){.weight = x};
    return weigh(s) + weigh((sample){.value = 3, .weight = x}) + (sample){x, 2}.value;
})

TRAP(keywords_of_cpp_as_names, {
    const int template = (int)x, operator = 3, namespace = template * operator;
    return delete((keywords){.class = namespace, .new = template});
})

TRAP(booleans, {
    const bool is_whole = (int)x, table[] = {true, false};
    const _Bool is_set = x;
    return is_whole + 2 * is_set + 4 * table[x < 0] + 8 * (int)sizeof(bool);
})

TRAP(infinity_and_nan, {
    const float odd = x < -1 ? -INFINITY : x > 1 ? NAN : x;
    if (x > 20) return x > 40 ? odd : HUGE_VAL;
    return !!isnan(odd) + 2 * !!isinf(odd) + 4 * !!isfinite(odd) + 8 * !!signbit(x);
})

TRAP(null_pointers, {
    const float *const positive = x > 0 ? &x : NULL;
    return positive == NULL ? -1 : *positive;
})

TRAP(bit_builtins, {
    const uint32_t bits = (uint32_t)(fabsf(x) * 1e6f) | 256;
    return __builtin_popcount(bits) + 100 * __builtin_popcountll((uint64_t)bits * bits) +
           10000 * __builtin_clz(bits) + 1000000 * __builtin_ctz(bits);
})

TRAP(tables_and_enums, {
    const level height = x < -1 ? LOW : x < 1 ? MIDDLE : HIGH;
    return PRIMES[height] * PRIMES[(int)fabsf(x) % PRIME_COUNT] + weigh(SAMPLES[x > 0]);
})

TRAP(initialisers_narrow, {
    const int whole = (int)x;
    const sample s = {whole, x};
    const uint8_t low_bytes[] = {whole, whole + 1};
    return weigh(s) + low_bytes[x > 0];
})

SKEL_FN(float, from_right, (around(float, u, 1)), { return weigh((sample){skel_at(u, 1), 2}); })
/* clang-format on */
/* NOLINTEND(performance-type-promotion-in-math-fn, bugprone-narrowing-conversions) */

TEST(two_source_files_may_use_the_same_names) {
    skel_data *const x = container(float, ARRAY(4));
    upload_elements(float, x, ((float[]){1, 2, 3, 4}));
    skel_stencil(x, skel_chain(from_right(), namesake_stage(), from_right()), x,
                 .border = SKEL_WRAP);
    expect_elements(float, x, ((float[]){26, 38, 50, 14}));
}
