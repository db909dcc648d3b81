/* Reads text a line at a time, from a plain or gzip file or from memory. Lines have any length and
   end in LF, CRLF or CR. UTF-8 byte-order marks are dropped. No call ends the program:

       line_reader lines = lines_open(path);
       for (char *line; (line = lines_next(&lines));)
           if (!parse(line)) lines_refuse(&lines, "expected three numbers");
       if (!lines_close(&lines)) demo_fail("cannot read %s: %s", path, lines.problem); */
#ifndef DEMOS_LINES_H
#define DEMOS_LINES_H

#include <skel.h>

typedef struct {
    int64_t number;    /* of the latest line, from 1 */
    char problem[256]; /* the first one, or empty */

    struct gzFile_s *file; /* NULL once all of it is in the buffer */
    char *buffer;
    size_t begin, end, capacity; /* the unread bytes; there is room for one more */
    bool is_after_return;
} line_reader;

/* If these fail, the reader has a problem and no lines. */
line_reader lines_open(const char *path);
line_reader lines_of_text(const void *text, size_t bytes);

/* The next line without its ending, which the caller may change, and use until the next call. NULL
   at the end, and once there is a problem, such as UTF-16, binary data or a damaged gzip file. */
char *lines_next(line_reader *lines);

/* Records "line N: ..." as the problem, unless there is one. Returns false. */
SKEL_PRINTF(2) bool lines_refuse(line_reader *lines, const char *format, ...);

/* Returns whether there was no problem. `problem` and `number` stay valid. */
bool lines_close(line_reader *lines);

#endif
