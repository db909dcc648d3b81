#include "demos/life/rle.h"

#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/rows.h"
#include "demos/life/notation.h"

#include <inttypes.h>

enum { LINE_LENGTH = 70, MAX_DIGITS = 20 };

typedef struct {
    output_file file;
    int64_t cols;
    int64_t row; /* the one that the text has reached */
    char line[LINE_LENGTH + 1];
    size_t length;
} writer;

static void end_line(writer *out) {
    out->line[out->length++] = '\n';
    fwrite(out->line, 1, out->length, out->file.stream);
    out->length = 0;
    output_verify(&out->file);
}

/* A count stays on the line of its symbol. */
static void put_run(writer *out, int64_t count, char symbol) {
    if (count == 0) return;
    char digits[MAX_DIGITS];
    size_t used = 0;
    for (int64_t rest = count > 1 ? count : 0; rest > 0; rest /= 10)
        digits[used++] = (char)('0' + rest % 10);
    if (out->length + used + 1 > LINE_LENGTH) end_line(out);
    while (used > 0) out->line[out->length++] = digits[--used];
    out->line[out->length++] = symbol;
}

/* The first column from `from` on whose cell is `alive`, or `cols` if there is none. */
static int64_t find_cell(const uint64_t *words, int64_t from, int64_t cols, bool alive) {
    for (; from < cols; from += 64 - from % 64) {
        const uint64_t wanted = (alive ? words[from / 64] : ~words[from / 64]) >> from % 64;
        if (wanted) return from + __builtin_ctzll(wanted);
    }
    return cols;
}

static void write_row(void *const cells[], int64_t row, void *context) {
    writer *out = context;
    for (int64_t done = 0, start;
         (start = find_cell(cells[0], done, out->cols, true)) < out->cols;) {
        put_run(out, row - out->row, '$');
        out->row = row;
        put_run(out, start - done, 'b');
        done = find_cell(cells[0], start, out->cols, false);
        put_run(out, done - start, 'o');
    }
}

void rle_save(const char *path, life_board board, life_rule rule, bool wraps) {
    writer out = {.cols = board.cols};
    if (skel_rank() == 0) {
        const int64_t rows = skel_rows(board.words);
        const life_rule_name name = life_name_rule(rule);
        output_open(&out.file, path);
        fprintf(out.file.stream,
                "x = %" PRId64 ", y = %" PRId64 ", rule = %s:%c%" PRId64 ",%" PRId64 "\n",
                board.cols, rows, name.text, wraps ? 'T' : 'P', board.cols, rows);
    }
    demo_agree();
    rows_gather(ONE_PLANE(uint64_t, board.words), write_row, &out);
    if (skel_rank() == 0) {
        put_run(&out, 1, '!');
        end_line(&out);
        output_commit(&out.file);
    }
    demo_agree();
}
