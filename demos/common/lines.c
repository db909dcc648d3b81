#include "demos/common/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK = 1 << 16 };

static bool refuse_file(line_reader *lines, const char *cause) {
    snprintf(lines->problem, sizeof lines->problem, "%s", cause);
    return false;
}

bool lines_refuse(line_reader *lines, const char *format, ...) {
    if (*lines->problem) return false;
    char *const problem = lines->problem;
    const int used = lines->number ? snprintf(problem, sizeof lines->problem, "line %" PRId64 ": ",
                                              lines->number)
                                   : 0;
    va_list values;
    va_start(values, format);
    vsnprintf(problem + used, sizeof lines->problem - (size_t)used, format, values);
    va_end(values);
    return false;
}

/* Moves the unread bytes to the front, and makes room for `more` and a terminator after them. */
static bool make_room(line_reader *lines, size_t more) {
    lines->end -= lines->begin;
    if (lines->begin) memmove(lines->buffer, lines->buffer + lines->begin, lines->end);
    lines->begin = 0;
    if (lines->end + more < lines->capacity) return true;
    const size_t capacity = 2 * lines->end + more + 1;
    char *const buffer = realloc(lines->buffer, capacity);
    if (!buffer) return refuse_file(lines, strerror(ENOMEM));
    lines->buffer = buffer;
    lines->capacity = capacity;
    return true;
}

line_reader lines_open(const char *path) {
    line_reader lines = {.file = gzopen(path, "rb")};
    if (!lines.file) refuse_file(&lines, strerror(errno));
    return lines;
}

line_reader lines_of_text(const void *text, size_t bytes) {
    line_reader lines = {0};
    if (bytes && make_room(&lines, bytes)) {
        memcpy(lines.buffer, text, bytes);
        lines.end = bytes;
    }
    return lines;
}

static void close_file(line_reader *lines) {
    if (lines->file) gzclose(lines->file);
    lines->file = NULL;
}

/* Returns whether there are more bytes. */
static bool read_more(line_reader *lines) {
    if (!lines->file || !make_room(lines, CHUNK)) return false;
    const int count = gzread(lines->file, lines->buffer + lines->end, CHUNK);
    if (count > 0) {
        lines->end += (size_t)count;
        return true;
    }
    int status;
    gzerror(lines->file, &status);
    if (status != Z_OK)
        refuse_file(lines, status == Z_ERRNO       ? strerror(errno)
                           : status == Z_MEM_ERROR ? strerror(ENOMEM)
                           : status == Z_BUF_ERROR ? "the gzip file is cut short"
                                                   : "the gzip file is damaged");
    close_file(lines);
    return false;
}

static bool has_bytes(line_reader *lines) { return lines->begin < lines->end || read_more(lines); }

/* The bytes before the next line ending or zero byte, all of which are then in the buffer. */
static size_t measure_line(line_reader *lines) {
    size_t length = 0;
    do {
        lines->buffer[lines->end] = '\0';
        length += strcspn(lines->buffer + lines->begin + length, "\r\n");
    } while (lines->begin + length == lines->end && read_more(lines));
    return length;
}

char *lines_next(line_reader *lines) {
    if (*lines->problem) return NULL;
    if (lines->is_after_return && has_bytes(lines) && lines->buffer[lines->begin] == '\n')
        lines->begin++;
    if (!has_bytes(lines)) return NULL;

    const size_t length = measure_line(lines);
    char *const line = lines->buffer + lines->begin;
    const bool has_ending = lines->begin + length < lines->end;
    if (++lines->number == 1 && (!strncmp(line, "\xff\xfe", 2) || !strncmp(line, "\xfe\xff", 2)))
        refuse_file(lines, "the text is UTF-16; save it as UTF-8");
    if (has_ending && !line[length])
        lines_refuse(lines, "a zero byte, as in binary data or UTF-16; this must be UTF-8 text");
    if (*lines->problem) return NULL;

    lines->is_after_return = line[length] == '\r';
    lines->begin += length + has_ending;
    line[length] = '\0';
    return strncmp(line, "\xef\xbb\xbf", 3) ? line : line + 3; /* joined files have several */
}

bool lines_close(line_reader *lines) {
    close_file(lines);
    free(lines->buffer);
    lines->buffer = NULL;
    lines->begin = lines->end = lines->capacity = 0;
    return !*lines->problem;
}
