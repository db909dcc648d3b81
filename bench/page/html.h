/* The page's text and tables. */
#ifndef BENCH_HTML_H
#define BENCH_HTML_H

#include "rows.h"

/* Escapes the text, for an element or an attribute. */
void html_text(FILE *page, const char *text);
void html_element(FILE *page, const char *tag, const char *text);

typedef bool row_test(const row *);

/* A table of the first `most` rows that pass. */
void html_rows(FILE *page, rows all, row_test *passes, size_t most);

/* A table of one sweep, with a line for each subject and a column for each variant or else layout.
   A cell has libskel's rate, and its ratio to the first rival. */
void html_grid(FILE *page, rows all, const char *sweep);

label layout_of(const row *r);

#endif
