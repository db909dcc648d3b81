/* Element types as the library sees them at run time, and code that user functions share. */
#ifndef SKEL_TYPE_H
#define SKEL_TYPE_H

#include "compiler.h"
#include "half.h"
#include "preprocessor.h"

typedef enum {
    SKEL_STRUCT, /* and any other type that the library treats as plain bytes */
    SKEL_BOOL,
    SKEL_INT8,
    SKEL_INT16,
    SKEL_INT32,
    SKEL_INT64,
    SKEL_UINT8,
    SKEL_UINT16,
    SKEL_UINT32,
    SKEL_UINT64,
    SKEL_FLOAT,
    SKEL_DOUBLE,
    SKEL_FLOAT_COMPLEX,
    SKEL_DOUBLE_COMPLEX,
    SKEL_HALF,
    SKEL_KIND_COUNT
} skel_kind;

/* A struct member: one number, or an array of them. */
typedef struct {
    const char *name;
    skel_kind kind;
    size_t offset, bytes, alignment;
} skel_member;

/* One SKEL_CODE (with `text`), SKEL_MEMBERS (with `type_name`), function or operator. */
typedef struct skel_declaration {
    int order;
    const char *file;
    int line;
    const char *text, *type_name;
    const skel_member *members;
    int member_count;
    void (*clear_padding)(void *element); /* clears all of it if the compiler cannot tell */
    const struct skel_fn_info *function;
    const struct skel_op_info *op;
    struct skel_declaration *next;
} skel_declaration;

/* A translation unit. */
typedef struct skel_unit {
    skel_declaration *declarations; /* in no particular order */
    bool is_library;
    const struct skel_unit *next;
} skel_unit;

SKEL_API void skel_declare(skel_unit *unit, skel_declaration *declaration);

static skel_unit skel_this_unit SKEL_UNUSED;

typedef struct {
    skel_kind kind;
    uint32_t alignment;
    size_t size;
    const char *name;
    const skel_unit *unit; /* where the name was written */
} skel_type;

/* A value of any type, lent for the length of a call. */
typedef struct {
    skel_type type;
    const void *bytes;
} skel_value;

/* What the compiler knows of a pointer that a program passes. */
typedef struct {
    skel_type item; /* what it points to; of size 0 for void */
    bool item_is_array;
    skel_kind element_kind; /* of such an array */
    size_t capacity;        /* in bytes; SIZE_MAX if unknown */
} skel_buffer;

/* clang-format off */
#define SKEL_KIND_CASES(star)                                                                      \
    bool star: SKEL_BOOL,           skel_half star: SKEL_HALF,                                                                          \
    char star: (char)-1 < 0 ? SKEL_INT8 : SKEL_UINT8,                                              \
    signed char star: SKEL_INT8,    unsigned char star: SKEL_UINT8,                                \
    short star: SKEL_INT16,         unsigned short star: SKEL_UINT16,                              \
    int star: SKEL_INT32,           unsigned star: SKEL_UINT32,                                    \
    long star: SKEL_INT64,          unsigned long star: SKEL_UINT64,                               \
    long long star: SKEL_INT64,     unsigned long long star: SKEL_UINT64,                          \
    float star: SKEL_FLOAT,         float _Complex star: SKEL_FLOAT_COMPLEX,                       \
    double star: SKEL_DOUBLE,       double _Complex star: SKEL_DOUBLE_COMPLEX
#define SKEL_KIND(T) _Generic(*(T *)0, SKEL_KIND_CASES(), default: SKEL_STRUCT)
#define SKEL_MEMBER_KIND(member)                                                                   \
    _Generic((member), SKEL_KIND_CASES(), SKEL_KIND_CASES(*), SKEL_KIND_CASES(const *),            \
             default: SKEL_STRUCT)
#define SKEL_TYPE_INIT(T, name) {SKEL_KIND(T), _Alignof(T), sizeof(T), name, &skel_this_unit}
/* clang-format on */

_Static_assert(sizeof(long) == 8, "libskel needs a 64-bit target");

#define SKEL_TYPE(T) ((skel_type)SKEL_TYPE_INIT(T, #T))
#define SKEL_TYPE_OF(...) ((skel_type)SKEL_TYPE_INIT(__typeof__(__VA_ARGS__), NULL))
#define SKEL_VALUE(...)                                                                            \
    ((skel_value){SKEL_TYPE_OF(__VA_ARGS__), (__typeof__(__VA_ARGS__)[1]){__VA_ARGS__}})

/* clang-format off */
#define SKEL_BUFFER(p) SKEL_BUFFER_OF(p, (*_Generic((p), void *: "", const void *: "", default: (p))))
#define SKEL_BUFFER_OF(p, item) ((skel_buffer){                                                    \
    _Generic((p), void *: (skel_type){0}, const void *: (skel_type){0}, default: SKEL_TYPE_OF(item)), \
    !__builtin_types_compatible_p(__typeof__(item), __typeof__((void)0, item)),                    \
    SKEL_MEMBER_KIND(item), __builtin_object_size(p, 0)})
/* clang-format on */

#define SKEL_DECLARE(number, ...) SKEL_DECLARE_(number, __VA_ARGS__)
#define SKEL_DECLARE_(number, ...)                                                                 \
    static skel_declaration skel_declaration_##number = {                                          \
        .order = (number), .file = __FILE__, .line = __LINE__, __VA_ARGS__};                       \
    __attribute__((constructor)) static void skel_declare_##number(void) {                         \
        skel_declare(&skel_this_unit, &skel_declaration_##number);                                 \
    }

/* Wraps the types, constants and static helper functions that user functions share, so that
   their text can be compiled for other devices too. At file scope. */
#define SKEL_CODE(...) __VA_ARGS__ SKEL_DECLARE(__COUNTER__, .text = SKEL_TEXT(__VA_ARGS__))

/* Lists every member of a struct, in order: SKEL_MEMBERS(particle, mass, position, spin.x).
   Checksums, files and printing need it to tell numbers from padding. At file scope. */
#define SKEL_MEMBERS(T, ...) SKEL_MEMBERS_(__COUNTER__, T, #T, __VA_ARGS__)
#define SKEL_MEMBERS_(number, T, name, ...)                                                        \
    static void SKEL_JOIN(skel_clear_padding_, number)(void *element) {                            \
        SKEL_CLEAR_PADDING((T *)element);                                                          \
    }                                                                                              \
    SKEL_DECLARE(number, .type_name = name, .member_count = SKEL_COUNT(__VA_ARGS__),               \
                 .clear_padding = SKEL_JOIN(skel_clear_padding_, number),                          \
                 .members = (const skel_member[]){SKEL_EACH(SKEL_MEMBER, T, __VA_ARGS__)})
#define SKEL_MEMBER(T, member)                                                                     \
    {#member, SKEL_MEMBER_KIND(((T *)0)->member), offsetof(T, member), sizeof(((T *)0)->member),   \
     __alignof__(((T *)0)->member)},

#endif
