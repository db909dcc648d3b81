#include "dist/npy_header.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as memory holds them");

static const char SIGNATURE[6] = {'\x93', 'N', 'U', 'M', 'P', 'Y'};
enum { DATA_ALIGNMENT = 64, VERSION_1_PREFIX = 10 };

static void write_number_type(FILE *text, skel_kind kind) {
    const size_t size = skel_kinds[kind].type.size;
    fprintf(text, "'%c%c%zu'", size == 1 ? '|' : '<', skel_kinds[kind].letter, size);
}

/* A struct is a list of fields, with nameless ones for padding, as NumPy writes an aligned dtype.
 */
static void write_type(FILE *text, const skel_type *type) {
    if (type->kind != SKEL_STRUCT) {
        write_number_type(text, type->kind);
        return;
    }
    const skel_layout layout = skel_layout_of(type);
    size_t end = 0;
    for (const skel_member *m = layout.members; m < layout.members + layout.count; m++) {
        fputs(m == layout.members ? "[" : ", ", text);
        if (m->offset > end) fprintf(text, "('', '|V%zu'), ", m->offset - end);
        fprintf(text, "('%s', ", m->name);
        write_number_type(text, m->kind);
        const size_t count = m->bytes / skel_kinds[m->kind].type.size;
        if (count > 1) fprintf(text, ", (%zu,)", count);
        fputc(')', text);
        end = m->offset + m->bytes;
    }
    if (type->size > end) fprintf(text, ", ('', '|V%zu')", type->size - end);
    fputc(']', text);
}

char *skel_npy_format(const skel_type *type, skel_shape shape, size_t *size) {
    char *bytes;
    FILE *text = skel_open_text(&bytes, size);
    fwrite(SIGNATURE, 1, sizeof SIGNATURE, text);
    fwrite("\1\0\0\0", 1, 4, text);
    fputs("{'descr': ", text);
    write_type(text, type);
    fprintf(text, ", 'fortran_order': False, 'shape': (%ld,", shape.rows);
    if (shape.dims > 1) fprintf(text, " %ld", shape.cols);
    if (shape.dims > 2) fprintf(text, ", %ld", shape.layers);
    fputs("), }", text);
    while ((ftell(text) + 1) % DATA_ALIGNMENT) fputc(' ', text);
    fputc('\n', text);
    fclose(text);
    const uint16_t length = (uint16_t)(*size - VERSION_1_PREFIX);
    memcpy(bytes + VERSION_1_PREFIX - sizeof length, &length, sizeof length);
    return bytes;
}

/* Drops white space and settles on single quotes, so that the rest can compare text. */
static char *squeezed(const char *text, size_t size) {
    char *result = skel_allocate(size + 1, 1), *next = result;
    for (size_t k = 0; k < size; k++) {
        if (isspace((unsigned char)text[k])) continue;
        *next++ = (char)(text[k] == '"' ? '\'' : isprint((unsigned char)text[k]) ? text[k] : '?');
    }
    return result;
}

/* Cuts off and returns the text up to the next `stop` or '}' outside brackets and quotes. */
static char *cut_item(char **cursor, char stop) {
    char *start = *cursor;
    int depth = 0;
    bool quoted = false;
    for (char *c = start; *c; c++) {
        if (*c == '\'') quoted = !quoted;
        if (quoted) continue;
        depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        if (depth != 0 || (*c != stop && *c != '}')) continue;
        *c = '\0';
        *cursor = c + 1;
        return start;
    }
    return NULL;
}

static bool parse_shape(const char *text, skel_shape *shape) {
    int64_t sizes[3] = {0, 1, 1};
    int dims = 0;
    const char *c = text + (*text == '(');
    while (isdigit((unsigned char)*c)) {
        char *end;
        errno = 0;
        const int64_t size = strtol(c, &end, 10);
        if (errno) break;
        if (dims < 3) sizes[dims] = size;
        dims++;
        c = end + (*end == 'L'); /* Python 2 wrote long integers so */
        c += *c == ',';
    }
    if (*text != '(' || strcmp(c, ")") != 0)
        return skel_refuse("its header has the bad shape %.60s", text);
    if (dims < 1 || dims > 3)
        return skel_refuse("it has %d dimensions, %.60s, but only 1, 2 or 3 can be loaded", dims,
                           text);
    *shape = (skel_shape){dims, sizes[0], sizes[1], sizes[2]};
    return true;
}

static bool is_struct(const char *text, const skel_type *type) {
    char *written;
    size_t size;
    FILE *stream = skel_open_text(&written, &size);
    write_type(stream, type);
    fclose(stream);
    char *wanted = squeezed(written, size);
    const bool same =
        strcmp(text, wanted) == 0 ||
        skel_refuse(
            "it holds %.1000s, but %s is %.1000s; padding counts, so use a dtype with align=True",
            text, type->name, wanted);
    free(wanted);
    free(written);
    return same;
}

static bool parse_type(const char *text, const skel_type *expected, skel_npy_header *header) {
    header->kind = SKEL_STRUCT;
    if (expected && expected->kind == SKEL_STRUCT) return is_struct(text, expected);
    const bool has_order = text[0] == '\'' && text[1] && strchr("<>|=", text[1]);
    for (skel_kind kind = SKEL_BOOL; has_order && kind < SKEL_KIND_COUNT; kind++)
        if (strcmp(text + 2,
                   skel_say("%c%zu'", skel_kinds[kind].letter, skel_kinds[kind].type.size).text) ==
            0)
            header->kind = kind;
    if (header->kind == SKEL_STRUCT)
        return skel_refuse("its dtype %.200s is not a supported number type", text);
    header->swapped = text[1] == '>';
    if (!expected || expected->kind == header->kind) return true;
    return skel_refuse("it holds %s (dtype %s), not %s", skel_kinds[header->kind].type.name, text,
                       skel_say_type(expected).text);
}

static bool parse_dictionary(char *text, const skel_type *expected, skel_npy_header *header) {
    const char *type = NULL, *order = NULL, *shape = NULL;
    char *cursor = text + (*text == '{');
    for (char *key, *value; (key = cut_item(&cursor, ':')) && (value = cut_item(&cursor, ','));) {
        if (strcmp(key, "'descr'") == 0) type = value;
        if (strcmp(key, "'fortran_order'") == 0) order = value;
        if (strcmp(key, "'shape'") == 0) shape = value;
    }
    if (!type || !order || !shape)
        return skel_refuse("its header is damaged: it gives no %s", !type    ? "descr"
                                                                    : !order ? "fortran_order"
                                                                             : "shape");
    header->fortran_order = strcmp(order, "True") == 0;
    if (!header->fortran_order && strcmp(order, "False") != 0)
        return skel_refuse("its header is damaged: fortran_order is %.20s", order);
    return parse_shape(shape, &header->shape) && parse_type(type, expected, header);
}

bool skel_npy_parse(const char *bytes, size_t size, const skel_type *expected,
                    skel_npy_header *header) {
    *header = (skel_npy_header){0};
    if (size == 0) return skel_refuse("it is empty");
    if (memcmp(bytes, SIGNATURE, size < sizeof SIGNATURE ? size : sizeof SIGNATURE) != 0)
        return skel_refuse("it is not a NumPy .npy file%s", size >= 2 && memcmp(bytes, "PK", 2) == 0
                                                                ? " but a zip archive, such as .npz"
                                                                : "");
    if (size < VERSION_1_PREFIX + 2) return skel_refuse("it is truncated within its header");
    const int version = (unsigned char)bytes[6];
    if (version < 1 || version > 3)
        return skel_refuse("its format version %d is not 1, 2 or 3", version);

    uint32_t length = 0;
    const size_t prefix = version == 1 ? VERSION_1_PREFIX : VERSION_1_PREFIX + 2;
    memcpy(&length, bytes + 8, prefix - 8);
    if (prefix + length > size)
        return size < SKEL_NPY_HEADER_LIMIT
                   ? skel_refuse("it is truncated within its header")
                   : skel_refuse("its header has %u bytes, above the limit of 65535", length);
    header->data_offset = (int64_t)(prefix + length);
    char *text = squeezed(bytes + prefix, length);
    const bool ok = parse_dictionary(text, expected, header);
    free(text);
    return ok;
}
