/* What a demo prints at the end: a table for people, or one JSON object. Rank 0 prints. Names and
   texts are the demo's own words, never a user's, and so need no escaping. */
#ifndef DEMOS_REPORT_H
#define DEMOS_REPORT_H

#include <skel.h>

typedef struct {
    bool json;
    int entries;
} demo_report;

void report_text(demo_report *report, const char *name, const char *text);
void report_count(demo_report *report, const char *name, int64_t count);
void report_flag(demo_report *report, const char *name, bool flag);

/* A number that is not finite is null in JSON, and is left out of the table. */
void report_real(demo_report *report, const char *name, double number);

/* For JSON alone. Begins object `index` of the member `name`, a list, and returns the report that
   fills it. report_end_rows follows the last, of which there must be one. */
demo_report report_row(demo_report *report, const char *name, int64_t index);
void report_end_rows(void);

/* Adds the entries that all demos share, and ends the report. `work` over `seconds` is the rate,
   in `rate_unit`. */
void report_finish(demo_report *report, double seconds, double work, const char *rate_unit,
                   uint64_t checksum);

/* Tells people, below the table, that a file was written. NULL is ignored. */
void report_file(const demo_report *report, const char *path);

#endif
