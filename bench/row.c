#include "row.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

label say(const char *format, ...) {
    label result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

label say_number(const char *format, double number) {
    return number > 0 && isfinite(number) ? say(format, number) : (label){""};
}

label say_shape(skel_shape s) {
    if (s.dims == 1) return say("%" PRId64, s.rows);
    if (s.dims == 2) return say("%" PRId64 "x%" PRId64, s.rows, s.cols);
    return say("%" PRId64 "x%" PRId64 "x%" PRId64, s.rows, s.cols, s.layers);
}

static void write_cell(FILE *csv, const char *text) {
    if (!strpbrk(text, ",\"\r\n")) {
        fputs(text, csv);
        return;
    }
    fputc('"', csv);
    for (; *text; text++) {
        if (*text == '"') fputc('"', csv);
        fputc(*text, csv);
    }
    fputc('"', csv);
}

static void write_cells(FILE *csv, const char *const *cells, size_t count) {
    for (size_t k = 0; k < count; k++) {
        write_cell(csv, cells[k] ? cells[k] : "");
        fputc(k + 1 < count ? ',' : '\n', csv);
    }
}

#define NAME(column) #column,
void write_csv_heading(FILE *csv) {
    const char *const names[] = {ROW_COLUMNS(NAME, NAME)};
    write_cells(csv, names, sizeof names / sizeof *names);
}

static label digits_of(double number) {
    return say_number(number == floor(number) ? "%.0f" : "%.5g", number);
}

#define KEEP_NOTHING(column)
#define KEEP_DIGITS(column) const label column = digits_of(line->column);
#define TEXT(column) line->column,
#define DIGITS(column) column.text,
void write_csv_row(FILE *csv, const row *line) {
    ROW_COLUMNS(KEEP_NOTHING, KEEP_DIGITS)
    const char *const texts[] = {ROW_COLUMNS(TEXT, DIGITS)};
    write_cells(csv, texts, sizeof texts / sizeof *texts);
}

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

rate summarise(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    const double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    return (rate){median, (values[count - 1] - values[0]) / median, count};
}
