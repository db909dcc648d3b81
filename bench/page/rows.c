#include "rows.h"

#include "demos/common/failure.h"

#include <csv.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>

#define TEXT(column) {#column, offsetof(row, column), true},
#define NUMBER(column) {#column, offsetof(row, column), false},
static const struct {
    const char *name;
    size_t offset;
    bool is_text;
} columns[] = {ROW_COLUMNS(TEXT, NUMBER)};

enum { COLUMN_COUNT = sizeof columns / sizeof *columns };

typedef struct {
    rows *all;
    const char *path;
    size_t line, column;
    row next;
} reader;

static __attribute__((noreturn)) void refuse(const reader *in, const char *cause) {
    demo_fail("%s, row %zu: %s", in->path, in->line + 1, cause);
}

static void take_cell(void *cell, size_t length, void *context) {
    reader *const in = context;
    const char *const text = length ? cell : "";
    if (in->column == COLUMN_COUNT) refuse(in, "too many cells");
    const size_t k = in->column++;
    void *const member = (char *)&in->next + columns[k].offset;
    if (in->line == 0) {
        if (!is(text, columns[k].name)) refuse(in, "these are not the benchmark's columns");
    } else if (columns[k].is_text) {
        *(const char **)member = memcpy(demo_allocate(length + 1, 1), text, length);
    } else {
        char *end;
        const double number = *(double *)member = strtod(text, &end);
        if (*end || !(number >= 0 && number < 1e30))
            refuse(in, say("'%s' is no value for %s", text, columns[k].name).text);
    }
}

static void end_row(int terminator SKEL_UNUSED, void *context) {
    reader *const in = context;
    if (in->column < COLUMN_COUNT) refuse(in, "too few cells");
    in->column = 0;
    if (in->line++ == 0) return;
    row *const grown = realloc(in->all->at, (in->all->count + 1) * sizeof(row));
    if (!grown) refuse(in, "out of memory");
    grown[in->all->count++] = in->next;
    in->all->at = grown;
}

void read_rows(rows *all, const char *path) {
    FILE *const file = fopen(path, "r");
    if (!file) demo_fail("cannot read %s: %s", path, strerror(errno));
    reader in = {all, .path = path};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    char bytes[4096];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        if (csv_parse(&parser, bytes, count, take_cell, end_row, &in) != count) break;
    if (csv_error(&parser) || csv_fini(&parser, take_cell, end_row, &in))
        refuse(&in, "a quotation mark is out of place");
    if (ferror(file)) refuse(&in, strerror(errno));
    csv_free(&parser);
    fclose(file);
}
