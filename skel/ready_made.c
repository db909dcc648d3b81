#include "skel/ready_made.h"

#include "dist/watch.h"
#include "skel/elementwise.h"
#include <math.h>
#include <skel.h>
#include <string.h>

/* clang-format off */
/* Columns: kind, type, the type in which it is added, its least and its greatest value. */
#define FOR_SIGNED(apply)                                                                          \
    apply(SKEL_INT8, int8_t, uint8_t, INT8_MIN, INT8_MAX)                                          \
    apply(SKEL_INT16, int16_t, uint16_t, INT16_MIN, INT16_MAX)                                     \
    apply(SKEL_INT32, int32_t, uint32_t, INT32_MIN, INT32_MAX)                                     \
    apply(SKEL_INT64, int64_t, uint64_t, INT64_MIN, INT64_MAX)
#define FOR_UNSIGNED(apply)                                                                        \
    apply(SKEL_UINT8, uint8_t, uint8_t, 0, UINT8_MAX)                                              \
    apply(SKEL_UINT16, uint16_t, uint16_t, 0, UINT16_MAX)                                          \
    apply(SKEL_UINT32, uint32_t, uint32_t, 0, UINT32_MAX)                                          \
    apply(SKEL_UINT64, uint64_t, uint64_t, 0, UINT64_MAX)
#define FOR_INTEGERS(apply) FOR_SIGNED(apply) FOR_UNSIGNED(apply)
#define FOR_REALS(apply) FOR_INTEGERS(apply)                                                       \
    apply(SKEL_FLOAT, float, float, -INFINITY, INFINITY)                                           \
    apply(SKEL_DOUBLE, double, double, -INFINITY, INFINITY)

/* Columns: kind and type of the elements, kind and type of the result. */
#define FOR_SMALL_INTEGERS_TO(apply, kind, T)                                                      \
    apply(SKEL_BOOL, _Bool, kind, T) apply(SKEL_UINT8, uint8_t, kind, T)                           \
    apply(SKEL_UINT16, uint16_t, kind, T) apply(SKEL_UINT32, uint32_t, kind, T)
#define FOR_SMALL_SIGNED_TO(apply, kind, T)                                                        \
    apply(SKEL_INT8, int8_t, kind, T) apply(SKEL_INT16, int16_t, kind, T)                          \
    apply(SKEL_INT32, int32_t, kind, T)
#define FOR_WIDENINGS(apply)                                                                       \
    FOR_SMALL_INTEGERS_TO(apply, SKEL_UINT64, uint64_t)                                            \
    FOR_SMALL_INTEGERS_TO(apply, SKEL_INT64, int64_t) FOR_SMALL_SIGNED_TO(apply, SKEL_INT64, int64_t) \
    FOR_SMALL_INTEGERS_TO(apply, SKEL_DOUBLE, double) FOR_SMALL_SIGNED_TO(apply, SKEL_DOUBLE, double) \
    apply(SKEL_FLOAT, float, SKEL_DOUBLE, double)

/* The rest of the conversions to int64_t and double, which may not keep values. */
#define FOR_OTHER_CONVERSIONS(apply)                                                               \
    apply(SKEL_INT64, int64_t, SKEL_INT64, int64_t) apply(SKEL_UINT64, uint64_t, SKEL_INT64, int64_t) \
    apply(SKEL_INT64, int64_t, SKEL_DOUBLE, double) apply(SKEL_UINT64, uint64_t, SKEL_DOUBLE, double) \
    apply(SKEL_DOUBLE, double, SKEL_DOUBLE, double)

/* Ties go to the left, so that the result does not depend on how -0 and 0 compare. */
#define DEFINE_FOR_REAL(kind, T, Sum, least, greatest)                                             \
    SKEL_OP(T, sum_##T, (a, b), 0, { return (T)((Sum)a + (Sum)b); })                               \
    SKEL_OP(T, min_##T, (a, b), greatest, { const T m = b < a ? b : a; return b != b ? b : m; })            \
    SKEL_OP(T, max_##T, (a, b), least, { const T m = b > a ? b : a; return b != b ? b : m; })               \
    SKEL_FN(int64_t, index_if_equal_##T, (in(T, x), index(i), param(T, wanted)),                   \
            { return ((x == wanted) | (x != x)) ? i : INT64_MAX; })                        \
    SKEL_FN(int64_t, index_if_outside_##T, (in(T, x), index(i), param(double, limit)),             \
            { return (((double)x >= 0) & ((double)x < limit)) ? INT64_MAX : i; })
#define DEFINE_FOR_INTEGER(kind, T, Sum, least, greatest)                                          \
    SKEL_FN(double, distance_##T, (in(T, a), in(T, b)),                                            \
            { return (double)(Sum)(a > b ? (Sum)a - (Sum)b : (Sum)b - (Sum)a); })                      \
    SKEL_FN(_Bool, differs_##T, (in(T, a), in(T, b), index(i), param(int64_t, begin), param(int64_t, end)), \
            { return (a != b) | (i < begin) | (i >= end); })
#define DEFINE_WIDENING(from_kind, From, to_kind, To)                                              \
    SKEL_FN(To, widen_##From##_##To, (in(From, x)), { return (To)x; })

/* NOLINTBEGIN(misc-redundant-expression,bugprone-signed-char-misuse): x != x finds NaN; int8_t is a number */
FOR_REALS(DEFINE_FOR_REAL)
FOR_INTEGERS(DEFINE_FOR_INTEGER)
FOR_WIDENINGS(DEFINE_WIDENING)
FOR_OTHER_CONVERSIONS(DEFINE_WIDENING)
/* NOLINTEND(misc-redundant-expression,bugprone-signed-char-misuse) */
SKEL_FN(float, distance_float, (in(float, a), in(float, b)), { return fabsf(a - b); })
SKEL_FN(double, distance_double, (in(double, a), in(double, b)), { return fabs(a - b); })

#define OPERATORS(kind, T, ...) [kind] = {NULL, &sum_##T, &min_##T, &max_##T},
#define WIDENING(from_kind, From, to_kind, To) [from_kind][to_kind] = widen_##From##_##To,
#define DISTANCE(kind, T, ...) [kind] = distance_##T,
#define DIFFERS(kind, T, ...) [kind] = differs_##T,
#define INDEX_IF_OUTSIDE(kind, T, ...) [kind] = index_if_outside_##T,
#define INDEX_IF_EQUAL(kind, T, ...)                                                               \
    case kind: { T value; memcpy(&value, wanted, sizeof value); return index_if_equal_##T(value); }
/* clang-format on */

__attribute__((constructor)) static void mark_as_library(void) { skel_this_unit.is_library = true; }

skel_op skel_operator_for(skel_op op, const skel_type *type) {
    static const skel_op *const operators[SKEL_KIND_COUNT][SKEL_OP_MAX + 1] = {
        FOR_REALS(OPERATORS)};
    SKEL_NOTE(operator, & op);
    if (op.family == SKEL_OP_USER) {
        if (!op.info && !op.callback) skel_fail("the operator is missing or NULL");
        return op;
    }
    if (!skel_is_real(type->kind))
        skel_fail("the ready-made operators need integers or floating-point numbers, not %s",
                  skel_say_type(type).text);
    return *operators[type->kind][op.family];
}

bool skel_widening(skel_kind from, skel_kind to, skel_fn *conversion) {
    static skel_fn (*const conversions[SKEL_KIND_COUNT][SKEL_KIND_COUNT])(void) = {
        FOR_WIDENINGS(WIDENING)};
    if (conversions[from][to]) *conversion = conversions[from][to]();
    return conversions[from][to];
}

skel_fn skel_index_if_equal(skel_kind kind, const skel_number *wanted) {
    switch (kind) {
        FOR_REALS(INDEX_IF_EQUAL)
    default: return (skel_fn){.form = SKEL_FN_NONE};
    }
}

skel_fn skel_distance(skel_kind kind) {
    static skel_fn (*const distances[SKEL_KIND_COUNT])(void) = {FOR_REALS(DISTANCE)};
    return distances[kind]();
}

skel_fn skel_conversion(skel_kind from, skel_kind to) {
    static skel_fn (*const others[SKEL_KIND_COUNT][SKEL_KIND_COUNT])(void) = {
        FOR_OTHER_CONVERSIONS(WIDENING)};
    skel_fn conversion;
    return skel_widening(from, to, &conversion) ? conversion : others[from][to]();
}

skel_fn skel_differs(skel_kind kind, skel_range compared) {
    static skel_fn (*const comparisons[SKEL_KIND_COUNT])(int64_t,
                                                         int64_t) = {FOR_INTEGERS(DIFFERS)};
    return comparisons[kind](compared.begin, compared.end);
}

int64_t skel_first_outside(skel_data *data, double limit) {
    static skel_fn (*const tests[SKEL_KIND_COUNT])(double) = {FOR_REALS(INDEX_IF_OUTSIDE)};
    const skel_kind kind = data->type.kind;
    skel_number least, most; /* quicker to find than a place */
    skel_fold_as(&least, kind, skel_min, &(skel_mapping){.input0 = data});
    skel_fold_as(&most, kind, skel_max, &(skel_mapping){.input0 = data});
    if (skel_as_double(kind, &least) >= 0 && skel_as_double(kind, &most) < limit) return -1;
    int64_t first;
    skel_fold_as(&first, SKEL_INT64, skel_min,
                 &(skel_mapping){tests[data->type.kind](limit), .input0 = data});
    return first == INT64_MAX ? -1 : first;
}

double skel_number_at(skel_data *data, int64_t flat_index) {
    skel_number number;
    skel_data_get(data, flat_index, &number);
    return skel_as_double(data->type.kind, &number);
}
