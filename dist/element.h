/* Single elements: their types, their conversion and their canonical form. */
#ifndef SKEL_DIST_ELEMENT_H
#define SKEL_DIST_ELEMENT_H

#include "dist/error.h"
#include "dist/geometry.h"
#include <skel/type.h>
#include <stdio.h>

typedef struct {
    skel_type type;
    char letter; /* as in NumPy: b, i, u, f or c; V for a struct */
} skel_kind_facts;

extern const skel_kind_facts skel_kinds[SKEL_KIND_COUNT];

static inline bool skel_is_real(skel_kind kind) { return kind >= SKEL_INT8 && kind <= SKEL_DOUBLE; }

static inline bool skel_is_integer(skel_kind kind) {
    return kind >= SKEL_INT8 && kind <= SKEL_UINT64;
}

/* Structs are told apart by size and alignment, as one struct may go by several names. */
static inline bool skel_same_type(const skel_type *a, const skel_type *b) {
    return a->kind == b->kind && a->size == b->size && a->alignment == b->alignment;
}

skel_phrase skel_say_type(const skel_type *type);

/* Room for any number. */
typedef struct {
    _Alignas(16) unsigned char bytes[16];
} skel_number;

/* Returns the value as an element of `type`: its own bytes, or a number converted into `room`.
   Fails, speaking of `what`, if the types do not go together or an integer cannot hold it. */
const void *skel_convert(skel_value value, const skel_type *type, skel_number *room,
                         const char *what);

/* For a real kind. */
double skel_as_double(skel_kind kind, const void *bytes);

/* The numbers in an element, in order. What lies between them is padding. */
typedef struct {
    const skel_member *members;
    int count;
} skel_layout;

/* Fails if the type is a struct without a complete SKEL_MEMBERS. */
skel_layout skel_layout_of(const skel_type *type);

/* Copies elements, with zeros for padding and one NaN for all. `to` may be `from`. */
void skel_copy_canonically(void *to, const void *from, int64_t count, size_t size,
                           skel_layout layout);

void skel_print_element(FILE *stream, const void *element, skel_layout layout);

/* Calls an inline function whose first argument is an element's size, as a constant if it is a
   common one. */
#define SKEL_BY_SIZE(function, size, ...)                                                          \
    switch (size) {                                                                                \
    case 1: function(1, __VA_ARGS__); break;                                                       \
    case 2: function(2, __VA_ARGS__); break;                                                       \
    case 4: function(4, __VA_ARGS__); break;                                                       \
    case 8: function(8, __VA_ARGS__); break;                                                       \
    case 12: function(12, __VA_ARGS__); break;                                                     \
    case 16: function(16, __VA_ARGS__); break;                                                     \
    case 32: function(32, __VA_ARGS__); break;                                                     \
    default: function(size, __VA_ARGS__); break;                                                   \
    }

/* Writes `count` copies of an element, or zeros for NULL. */
void skel_repeat(void *to, const void *element, size_t size, int64_t count);

/* Copies one element per row, or zeros for NULL. Pitches are in bytes; `from_pitch` may be 0. */
void skel_copy_column(void *to, int64_t to_pitch, const void *from, int64_t from_pitch, size_t size,
                      int64_t rows);

#endif
