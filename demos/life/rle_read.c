#include "demos/life/rle.h"

#include "demos/common/failure.h"
#include "demos/common/options.h"
#include "demos/common/rows.h"
#include "demos/life/notation.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct rle_reader {
    const char *path;
    FILE *stream; /* on rank 0 alone */
    int ahead;    /* the next character */
    int64_t line;
    rle_header header;
    bool has_header;
    int64_t row, col, length; /* the latest run of live cells; `length` is 0 after the last */
    int64_t top, left;        /* the pattern's place on the board */
};

#define REFUSE(in, format, ...)                                                                    \
    demo_fail("%s, line %" PRId64 ": " format, (in)->path, (in)->line, ##__VA_ARGS__)

static void fail_to_read(const rle_reader *in) {
    demo_fail("cannot read %s: %s", in->path, strerror(errno));
}

static inline void advance(rle_reader *in) {
    const int left_behind = in->ahead;
    in->ahead = getc_unlocked(in->stream);
    in->line += left_behind == '\n' || (left_behind == '\r' && in->ahead != '\n');
    if (in->ahead == EOF && ferror(in->stream)) fail_to_read(in);
}

/* Takes the rest of the line, without its blanks. False if it had to be cut short. */
static bool take_line(rle_reader *in, char text[RLE_MAX_LINE]) {
    size_t length = 0;
    for (; in->ahead != EOF && in->ahead != '\n' && in->ahead != '\r'; advance(in))
        if (!isspace(in->ahead) && length < RLE_MAX_LINE) text[length++] = (char)in->ahead;
    text[length < RLE_MAX_LINE ? length : RLE_MAX_LINE - 1] = '\0';
    return length < RLE_MAX_LINE;
}

/* Skips blanks and comments. Old files give their rule in a comment, as "#r 23/3". */
static void skip_filler(rle_reader *in) {
    while (in->ahead == '#' || isspace(in->ahead)) {
        char comment[RLE_MAX_LINE];
        life_world world;
        if (in->ahead != '#') {
            advance(in);
        } else if (take_line(in, comment) && strncmp(comment, "#r", 2) == 0 &&
                   !life_parse_world(comment + 2, &world)) {
            snprintf(in->header.rule, RLE_MAX_LINE, "%s", comment + 2);
        }
    }
}

static bool accept_word(const char **text, const char *word) {
    const bool found = !strncasecmp(*text, word, strlen(word));
    if (found) *text += strlen(word);
    return found;
}

static void read_size_line(rle_reader *in) {
    char line[RLE_MAX_LINE];
    const char *text = line;
    const bool has_size = take_line(in, line) && accept_word(&text, "x=") &&
                          life_scan_side(&text, &in->header.cols) && accept_word(&text, ",y=") &&
                          life_scan_side(&text, &in->header.rows);
    if (has_size && accept_word(&text, ",rule="))
        snprintf(in->header.rule, RLE_MAX_LINE, "%s", text);
    else if (!has_size || *text)
        REFUSE(in,
               "the header must look like 'x = 3, y = 2, rule = B3/S23', with sides up to 2^40");
}

/* Skips filler first, all of which begins with '#' or a lower character. */
static inline bool is_at_digit(rle_reader *in) {
    if (in->ahead <= '#') skip_filler(in);
    return in->ahead >= '0' && in->ahead <= '9';
}

/* The count before a symbol, 1 if there is none. Line breaks may split it. */
static int64_t read_count(rle_reader *in) {
    if (!is_at_digit(in)) return 1;
    int64_t count = 0;
    while (is_at_digit(in)) {
        count = 10 * count + (in->ahead - '0');
        if (count > DEMO_MAX_SIDE) REFUSE(in, "a count is too large");
        advance(in);
    }
    if (count == 0) REFUSE(in, "a count is zero");
    if (in->ahead == EOF || in->ahead == '!') REFUSE(in, "the pattern ends after a count");
    return count;
}

/* Moves to the next run of live cells. False at the end of the pattern. */
static bool next_run(rle_reader *in) {
    in->col += in->length;
    in->length = 0;
    while (in->length == 0) {
        const int64_t count = read_count(in);
        switch (in->ahead) {
        case EOF:
            if (in->has_header)
                REFUSE(in, "the file ends without the closing '!'; is it truncated?");
            return false;
        case '!': return false;
        case 'b':
        case 'B':
        case '.': in->col += count; break;
        case 'o':
        case 'O':
        case 'A': in->length = count; break;
        case '$':
            in->row += count;
            in->col = 0;
            break;
        default:
            if (isprint(in->ahead)) REFUSE(in, "expected b, o, $ or !, not '%c'", in->ahead);
            REFUSE(in, "expected b, o, $ or ! in plain text, not the byte 0x%02x", in->ahead);
        }
        if (in->row > DEMO_MAX_SIDE || in->col + in->length > DEMO_MAX_SIDE)
            REFUSE(in, "the pattern is too large");
        advance(in);
    }
    return true;
}

/* Reads the pattern for its extent, then goes back. With no header at all, only live cells and a
   closing '!' show that the file is RLE and not some other format. */
static void measure(rle_reader *in) {
    rle_reader scout = *in;
    const long start = ftell(in->stream);
    while (next_run(&scout)) {
        if (scout.col + scout.length > in->header.cols) in->header.cols = scout.col + scout.length;
        if (scout.row >= in->header.rows) in->header.rows = scout.row + 1;
    }
    if (!in->has_header && (scout.ahead != '!' || in->header.rows == 0))
        demo_fail("%s is not an RLE pattern: it has no line like 'x = 3, y = 2'", in->path);
    if (start < 0 || fseek(in->stream, start, SEEK_SET)) fail_to_read(in);
}

static void read_header(rle_reader *in) {
    in->stream = fopen(in->path, "rb");
    if (!in->stream) fail_to_read(in);
    advance(in);
    for (const char *mark = "\xef\xbb\xbf"; *mark && in->ahead == (unsigned char)*mark; mark++)
        advance(in);
    skip_filler(in);
    in->has_header = tolower(in->ahead) == 'x';
    if (in->has_header) read_size_line(in);
    if (in->header.rows == 0 || in->header.cols == 0) measure(in);
}

rle_reader *rle_open(const char *path, rle_header *header) {
    rle_reader *in = demo_allocate(1, sizeof *in);
    *in = (rle_reader){path, .line = 1};
    if (skel_rank() == 0) read_header(in);
    demo_agree();
    skel_broadcast(&in->header, sizeof in->header);
    *header = in->header;
    return in;
}

static void next_run_inside(rle_reader *in) {
    if (next_run(in) && (in->row >= in->header.rows || in->col + in->length > in->header.cols))
        REFUSE(in,
               "a live cell at column %" PRId64 ", row %" PRId64
               " lies outside the header's x = %" PRId64 ", y = %" PRId64,
               in->col + in->length, in->row + 1, in->header.cols, in->header.rows);
}

static void set_bits(uint64_t *words, int64_t first, int64_t count) {
    while (count > 0) {
        const int64_t room = 64 - first % 64, taken = count < room ? count : room;
        words[first / 64] |= UINT64_MAX >> (64 - taken) << first % 64;
        first += taken;
        count -= taken;
    }
}

static void fill_row(void *const cells[], int64_t row, void *context) {
    rle_reader *in = context;
    if (row == 0) next_run_inside(in);
    for (; in->length > 0 && in->top + in->row == row; next_run_inside(in))
        set_bits(cells[0], in->left + in->col, in->length);
}

void rle_load(rle_reader *reader, life_board board) {
    const rle_header *pattern = &reader->header;
    const int64_t rows = skel_rows(board.words);
    if (pattern->rows > rows || pattern->cols > board.cols)
        demo_fail("the pattern in %s needs --size %" PRId64 "x%" PRId64
                  " or more, but the board is %" PRId64 "x%" PRId64,
                  reader->path, pattern->rows, pattern->cols, rows, board.cols);
    reader->top = (rows - pattern->rows) / 2;
    reader->left = (board.cols - pattern->cols) / 2;
    rows_scatter(ONE_PLANE(uint64_t, board.words), fill_row, reader);
    if (reader->stream) fclose(reader->stream);
    free(reader);
}
