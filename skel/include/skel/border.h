/* What a stencil sees beyond the edge of a container. */
#ifndef SKEL_BORDER_H
#define SKEL_BORDER_H

#include "closure.h"

typedef enum {
    SKEL_BORDER_UNSET,
    SKEL_BORDER_CONSTANT,
    SKEL_BORDER_FUNCTION,
    SKEL_BORDER_WRAP,
    SKEL_BORDER_CLAMP,
    SKEL_BORDER_MIRROR
} skel_border_rule;

/* A plain value: copy it, keep it, reuse it. */
typedef struct {
    /* `.left = 100` would set this member, and so does not compile or is refused. */
    const struct skel_a_number_needs_skel_constant *stray;
    skel_border_rule rule;
    union {
        skel_fn function;
        struct {
            skel_type type;
            _Alignas(16) unsigned char bytes[SKEL_MAX_PARAM_BYTES];
        } constant;
    };
} skel_border;

/* For cells a b c d, the two cells before `a` are: */
#define SKEL_WRAP ((skel_border){.rule = SKEL_BORDER_WRAP})     /* c d; on both sides of an axis */
#define SKEL_CLAMP ((skel_border){.rule = SKEL_BORDER_CLAMP})   /* a a */
#define SKEL_MIRROR ((skel_border){.rule = SKEL_BORDER_MIRROR}) /* c b */

/* The same value everywhere. A number is converted to each input's type. */
#define skel_constant(...)                                                                         \
    skel_constant_border(SKEL_VALUE(__VA_ARGS__), sizeof(struct {                                  \
                             _Static_assert(sizeof(__VA_ARGS__) <= SKEL_MAX_PARAM_BYTES,           \
                                            "a border constant may have 256 bytes at most");       \
                             __typeof__(__VA_ARGS__) value;                                        \
                         }))

static inline skel_border skel_constant_border(skel_value value, size_t size) {
    skel_border border;
    border.stray = NULL;
    border.rule = SKEL_BORDER_CONSTANT;
    border.constant.type = value.type;
    __builtin_memcpy(border.constant.bytes, value.bytes, size);
    return border;
}

/* The value of a user function without inputs, at the index outside and the current step. */
static inline skel_border skel_border_function(skel_fn function) {
    return (skel_border){.rule = SKEL_BORDER_FUNCTION, .function = function};
}

/* `border` serves every side that has no rule of its own; without it they are zero. Rows end at the
   top and bottom, columns and an array at the left and right, and layers at the front and back.
   Beyond a corner, rules that move the index (wrap, clamp, mirror) apply first; if several indices
   are still outside, the first of them decides which side gives the value. */
#define SKEL_SIDES skel_border border, top, bottom, left, right, front, back

typedef struct {
    SKEL_SIDES;
} skel_borders;

#endif
