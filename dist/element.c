#include "dist/element.h"

#include "dist/geometry.h"
#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FOR_NUMBERS(apply)                                                                         \
    apply(SKEL_BOOL, bool, 'b') apply(SKEL_INT8, int8_t, 'i') apply(SKEL_INT16, int16_t, 'i')      \
        apply(SKEL_INT32, int32_t, 'i') apply(SKEL_INT64, int64_t, 'i')                            \
            apply(SKEL_UINT8, uint8_t, 'u') apply(SKEL_UINT16, uint16_t, 'u')                      \
                apply(SKEL_UINT32, uint32_t, 'u') apply(SKEL_UINT64, uint64_t, 'u')                \
                    apply(SKEL_FLOAT, float, 'f') apply(SKEL_DOUBLE, double, 'f')                  \
                        apply(SKEL_FLOAT_COMPLEX, float _Complex, 'c')                             \
                            apply(SKEL_DOUBLE_COMPLEX, double _Complex, 'c')

#define FACTS(kind, T, letter) [kind] = {SKEL_TYPE_INIT(T, #T), letter},
const skel_kind_facts skel_kinds[SKEL_KIND_COUNT] = {
    [SKEL_STRUCT] = {.letter = 'V'}, FACTS(SKEL_HALF, skel_half, 'f') FOR_NUMBERS(FACTS)};

#define AS_MEMBER(kind, T, letter) [kind] = {NULL, kind, 0, sizeof(T), _Alignof(T)},
static const skel_member lone_members[SKEL_KIND_COUNT] = {AS_MEMBER(SKEL_HALF, skel_half, 'f')
                                                              FOR_NUMBERS(AS_MEMBER)};

skel_phrase skel_say_type(const skel_type *type) {
    if (type->kind != SKEL_STRUCT) return skel_say("%s", skel_kinds[type->kind].type.name);
    return skel_say("%s (%zu bytes)",
                    type->name   ? type->name
                    : type->size ? "a struct, array or pointer"
                                 : "void",
                    type->size);
}

/* Holds every number exactly: long double has at least 64 bits of mantissa on all targets. */
typedef long double _Complex exact;

static exact read_number(skel_kind kind, const void *bytes) {
#define READ(kind, T, letter)                                                                      \
    case kind: {                                                                                   \
        T number;                                                                                  \
        memcpy(&number, bytes, sizeof number);                                                     \
        return number;                                                                             \
    }
    switch (kind) {
        FOR_NUMBERS(READ)
    case SKEL_HALF:
        return skel_from_half(
            *(const skel_half *)memcpy(&(skel_half){0}, bytes, sizeof(skel_half)));
    default: return 0;
    }
}

static void write_number(skel_kind kind, exact number, void *bytes) {
#define WRITE(kind, T, letter)                                                                     \
    case kind: memcpy(bytes, &(T){(T)number}, sizeof(T)); break;
    switch (kind) {
        FOR_NUMBERS(WRITE)
    case SKEL_HALF:
        memcpy(bytes, (skel_half[]){skel_to_half((float)number)}, sizeof(skel_half));
        break;
    default: break;
    }
}

static bool holds(skel_kind kind, exact number) {
    const char letter = skel_kinds[kind].letter;
    if (letter == 'c') return true;
    if (cimagl(number) != 0) return false;
    if (letter == 'f') return true;
    const int bits = letter == 'b' ? 1 : 8 * (int)skel_kinds[kind].type.size - (letter == 'i');
    const long double real = creall(number), limit = ldexpl(1, bits);
    return real == truncl(real) && real < limit && real >= (letter == 'i' ? -limit : 0);
}

const void *skel_convert(skel_value value, const skel_type *type, skel_number *room,
                         const char *what) {
    if (skel_same_type(&value.type, type)) return value.bytes;
    if (value.type.kind == SKEL_STRUCT || type->kind == SKEL_STRUCT)
        skel_fail("%s is %s, but the elements are %s", what, skel_say_type(&value.type).text,
                  skel_say_type(type).text);
    const exact number = read_number(value.type.kind, value.bytes);
    if (!holds(type->kind, number))
        skel_fail("%s, %.20Lg, does not fit in %s", what, creall(number), skel_say_type(type).text);
    write_number(type->kind, number, room->bytes);
    return room->bytes;
}

double skel_as_double(skel_kind kind, const void *bytes) {
    return (double)creall(read_number(kind, bytes));
}

/* A gap as wide as the alignment of what follows cannot be padding. At the edge of an inner struct,
   all that is known is that its alignment is at most the whole's. */
static void check_members(const skel_type *type, skel_layout layout) {
    size_t end = 0;
    for (const skel_member *m = layout.members; m < layout.members + layout.count; m++) {
        if (m->kind == SKEL_STRUCT)
            skel_fail("SKEL_MEMBERS(%s, ...) lists %s, which is not a number or an array of them; "
                      "list its parts, as in %s.x or %s[0]",
                      type->name, m->name, m->name, m->name);
        const bool is_inner =
            strchr(m->name, '.') || (m > layout.members && strchr(m[-1].name, '.'));
        const size_t alignment = is_inner ? type->alignment : m->alignment;
        if (m->offset < end || m->offset - end >= alignment)
            skel_fail(
                "SKEL_MEMBERS(%s, ...) must list every member in order, but goes wrong before %s",
                type->name, m->name);
        end = m->offset + m->bytes;
    }
    if (type->size - end >= type->alignment)
        skel_fail("SKEL_MEMBERS(%s, ...) leaves out the last member", type->name);
}

/* Finds a member that is small enough to pass for padding. */
static void check_padding(const skel_type *type, const skel_declaration *list) {
    char *memory = skel_allocate(1, type->size + type->alignment);
    char *element = memset(memory + -(uintptr_t)memory % type->alignment, 1, type->size);
    list->clear_padding(element);
    for (int k = 0; k < list->member_count; k++)
        memset(element + list->members[k].offset, 0, list->members[k].bytes);
    const char *unlisted = memchr(element, 1, type->size);
    const ptrdiff_t offset = unlisted ? unlisted - element : -1;
    free(memory);
    if (offset >= 0)
        skel_fail("SKEL_MEMBERS(%s, ...) leaves out the member at byte %td", type->name, offset);
}

skel_layout skel_layout_of(const skel_type *type) {
    if (type->kind != SKEL_STRUCT) return (skel_layout){&lone_members[type->kind], 1};
    for (const skel_declaration *d = type->unit->declarations; d; d = d->next) {
        if (!d->type_name || strcmp(d->type_name, type->name) != 0) continue;
        const skel_layout layout = {d->members, d->member_count};
        check_members(type, layout);
        check_padding(type, d);
        return layout;
    }
    skel_fail("to tell numbers from padding, write SKEL_MEMBERS(%s, first, second, ...) after the "
              "definition of %s",
              type->name, type->name);
}

/* Through integers, since a packed struct's members may be unaligned. */
#define DEFINE_COPY_FLOATS(name, Bits, infinity, nan)                                              \
    static void name(char *to, const char *from, size_t bytes) {                                   \
        for (size_t at = 0; at < bytes; at += sizeof(Bits)) {                                      \
            Bits bits;                                                                             \
            memcpy(&bits, from + at, sizeof bits);                                                 \
            if ((Bits)(bits << 1) > (Bits)(infinity) << 1) bits = (nan);                           \
            memcpy(to + at, &bits, sizeof bits);                                                   \
        }                                                                                          \
    }
DEFINE_COPY_FLOATS(copy_halves, uint16_t, 0x7c00, 0x7e00)
DEFINE_COPY_FLOATS(copy_floats, uint32_t, 0x7f800000, 0x7fc00000)
DEFINE_COPY_FLOATS(copy_doubles, uint64_t, 0x7ff0000000000000, 0x7ff8000000000000)

static void copy_numbers(char *to, const char *from, size_t bytes, skel_kind kind) {
    if (kind == SKEL_FLOAT || kind == SKEL_FLOAT_COMPLEX)
        copy_floats(to, from, bytes);
    else if (kind == SKEL_DOUBLE || kind == SKEL_DOUBLE_COMPLEX)
        copy_doubles(to, from, bytes);
    else if (kind == SKEL_HALF)
        copy_halves(to, from, bytes);
    else
        memmove(to, from, bytes);
}

void skel_copy_canonically(void *to, const void *from, int64_t count, size_t size,
                           skel_layout layout) {
    if (layout.count == 1 && layout.members->bytes == size) {
        copy_numbers(to, from, (size_t)count * size, layout.members->kind);
        return;
    }
    for (size_t start = 0; start < (size_t)count * size; start += size) {
        char *element = (char *)to + start;
        size_t end = 0;
        for (const skel_member *m = layout.members; m < layout.members + layout.count; m++) {
            memset(element + end, 0, m->offset - end);
            copy_numbers(element + m->offset, (const char *)from + start + m->offset, m->bytes,
                         m->kind);
            end = m->offset + m->bytes;
        }
        memset(element + end, 0, size - end);
    }
}

static void print_number(FILE *stream, skel_kind kind, const void *bytes) {
    const exact number = read_number(kind, bytes);
    const char letter = skel_kinds[kind].letter;
    fprintf(stream, letter == 'f' || letter == 'c' ? "%Lg" : "%.0Lf", creall(number));
    if (letter == 'c') fprintf(stream, "%+Lgi", cimagl(number));
}

void skel_print_element(FILE *stream, const void *element, skel_layout layout) {
    for (const skel_member *m = layout.members; m < layout.members + layout.count; m++) {
        if (m->name) fprintf(stream, "%s%s=", m == layout.members ? "{" : " ", m->name);
        for (size_t at = 0; at < m->bytes; at += skel_kinds[m->kind].type.size) {
            if (at) fputc(',', stream);
            print_number(stream, m->kind, (const char *)element + m->offset + at);
        }
    }
    if (layout.members->name) fputc('}', stream);
}

/* Inlined with a constant size, so that each copy is one move. */
static inline __attribute__((always_inline)) void copy_strided(size_t size, char *restrict to,
                                                               int64_t to_pitch,
                                                               const char *restrict from,
                                                               int64_t from_pitch, int64_t rows) {
    for (int64_t i = 0; i < rows; i++) memcpy(to + i * to_pitch, from + i * from_pitch, size);
}

void skel_copy_column(void *to, int64_t to_pitch, const void *from, int64_t from_pitch, size_t size,
                      int64_t rows) {
    if (!from) {
        for (int64_t i = 0; i < rows; i++) memset((char *)to + i * to_pitch, 0, size);
        return;
    }
    if (size == 64)
        copy_strided(64, to, to_pitch, from, from_pitch, rows);
    else if (size == 128)
        copy_strided(128, to, to_pitch, from, from_pitch, rows);
    else
        SKEL_BY_SIZE(copy_strided, size, to, to_pitch, from, from_pitch, rows)
}

void skel_repeat(void *to, const void *element, size_t size, int64_t count) {
    const size_t total = (size_t)count * size;
    if (!element) {
        memset(to, 0, total);
        return;
    }
    /* A few are written singly. Those are then doubled, up to a length that stays in cache. */
    const int64_t singles = skel_lesser(count, 16);
    skel_copy_column(to, (int64_t)size, element, 0, size, singles);
    for (size_t done = (size_t)singles * size, pattern = done; done < total;) {
        const size_t next = pattern < total - done ? pattern : total - done;
        memcpy((char *)to + done, to, next);
        done += next;
        if (done <= 8192) pattern = done;
    }
}
