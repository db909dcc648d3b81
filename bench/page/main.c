/* Makes the report from what bench/run leaves in FOLDER/parts. */
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/options.h"
#include "html.h"
#include "model.h"
#include "sections.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

/* The page is also well-formed XML. */
static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>"
    "<title>libskel benchmark</title><style>\n"
    "body { font: 14px/1.4 sans-serif; margin: 2em; color: #111; background: #fff }\n"
    "h2 { margin: 1.8em 0 0.3em } details { margin: 0.6em 0 } pre { white-space: pre-wrap }\n"
    "table { border-collapse: collapse } tr:first-child { font-weight: bold; background: #eee }\n"
    "th, td { padding: 2px 8px; border-bottom: 1px solid #ddd; white-space: nowrap }\n"
    "td { text-align: right } th, .note { text-align: left } .note { white-space: normal }\n"
    ".bad { background: #fcd9c8 } .good { background: #d8f0e6 }\n"
    "figure { display: inline-block; vertical-align: top; width: 380px; margin: 8px;"
    " text-align: center }\n"
    "img { width: 100% }\n"
    "span { display: inline-block; border-left: 14px solid; padding: 0 12px 0 4px; line-height: 1 "
    "}\n"
    "</style></head><body><h1>libskel benchmark</h1>\n";

static glob_t files_like(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    return found;
}

/* What each part printed before its first blank line. */
static void write_logs(FILE *page, const char *pattern) {
    glob_t logs = files_like(pattern);
    for (size_t k = 0; k < logs.gl_pathc; k++) {
        FILE *const log = fopen(logs.gl_pathv[k], "r");
        if (!log) demo_fail("cannot read %s: %s", logs.gl_pathv[k], strerror(errno));
        fputs("<pre>", page);
        for (char line[4096]; fgets(line, sizeof line, log) && *line != '\n';)
            html_text(page, line);
        fputs("</pre>\n", page);
        fclose(log);
    }
    globfree(&logs);
}

static rows read_parts(const char *folder) {
    rows all = {0};
    glob_t parts = files_like("parts/*.csv");
    if (parts.gl_pathc == 0) demo_fail("there are no CSV files in %s/parts", folder);
    for (size_t k = 0; k < parts.gl_pathc; k++) read_rows(&all, parts.gl_pathv[k]);
    globfree(&parts);
    return all;
}

/* A file in memory, because the plots use files meanwhile. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t count;
} draft;

static void begin(draft *d) {
    d->stream = open_memstream(&d->bytes, &d->count);
    if (!d->stream) demo_fail("out of memory");
}

static void save(draft *d, const char *path) {
    if (fclose(d->stream)) demo_fail("out of memory");
    output_file file;
    output_open(&file, path);
    fwrite(d->bytes, 1, d->count, file.stream);
    output_commit(&file);
    free(d->bytes);
}

static void write_report(rows all, network link) {
    draft results, model, page;
    begin(&results);
    write_csv_heading(results.stream);
    FOR_ROWS(r, all) write_csv_row(results.stream, r);
    save(&results, "results.csv");

    begin(&model);
    begin(&page);
    fputs(head, page.stream);
    write_logs(page.stream, "parts/failures");
    write_summary(page.stream, all);
    write_sweeps(page.stream, all);
    write_model(page.stream, model.stream, all, link);
    fputs("<h2>The machine</h2>\n", page.stream);
    write_logs(page.stream, "parts/*.txt");
    write_all_rows(page.stream, all);
    fputs("</body></html>\n", page.stream);
    save(&model, "model.csv");
    save(&page, "report.html");
}

int main(int argc, char **argv) {
    static rows all;
    network link;
    const char *folder = NULL;
    const demo_option options[] = {
        {"latency", "US", "2", "the model's microseconds for a message", .real = &link.latency},
        {"bandwidth", "GB/S", "12.5", "the model's rate of a node's link", .real = &link.bandwidth},
        {0}};
    skel_configure("SKEL_BACKEND", "omp");
    demo_start(argc, argv,
               &(demo_command){
                   "Writes report.html, results.csv and model.csv in FOLDER, from FOLDER/parts.",
                   options, "FOLDER", &folder, 1});
    if (!folder) demo_fail("name the folder of a benchmark's results");
    if (link.bandwidth == 0) demo_fail("--bandwidth must be above 0");
    if (chdir(folder)) demo_fail("cannot enter %s: %s", folder, strerror(errno));
    all = read_parts(folder);
    write_report(all, link);
    demo_finish();
    return EXIT_SUCCESS;
}
