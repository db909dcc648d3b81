/* The seeding demo's command line. The algorithm is in finder.c. */
#include "demos/common/failure.h"
#include "demos/common/options.h"
#include "demos/common/progress.h"
#include "demos/seeding/display.h"
#include "demos/seeding/finder.h"
#include "demos/seeding/generator.h"
#include "demos/seeding/quality.h"
#include "demos/seeding/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_HITS = 5000, DEFAULT_MEGABYTES = 256, PROGRESS_MIDDLES = 1024, BAND = 1 << 14 };

static struct {
    const char *event, *truth, *output, *picture, *save_event, *save_truth;
    int64_t hits;
    uint64_t seed;
    double megabytes;
    seeding_parameters parameters;
} job = {.hits = -1, .megabytes = -1};

static void set_parameter(const char *setting) { parameters_set(&job.parameters, setting); }

static const demo_command COMMAND = {
    "Finds triplet seeds of particle tracks, as ACTS does. EVENT has lines of the form\n"
    "'lxyz LAYER X Y Z VARIANCE WIDTH', plain or gzip. Without one, an event is generated.",
    .options =
        (const demo_option[]){
            {"set", "NAME=VALUE", NULL,
             "change a parameter, such as ptMin, d0max, keep or atlas; may be repeated",
             .each = set_parameter},
            {"output", "FILE", NULL, "write the seeds as text, compressed if the name ends in .gz",
             .text = &job.output},
            {"truth", "FILE", NULL,
             "read 'TRACK PT' for each hit, and report the efficiency and fake rate",
             .text = &job.truth},
            {"picture", "FILE", NULL, "draw hits and seeds, as .png or .svg", .text = &job.picture},
            {"memory", "MB", NULL,
             "the budget for triplets, seeds and working memory (default 256)",
             .real = &job.megabytes, .most = 1e9},
            {"generate", "HITS", NULL, "the size of a generated event (default 5000)",
             .count = &job.hits},
            {"seed", "S", "1", "its random seed", .seed = &job.seed},
            {"save-event", "FILE", NULL, "write its hits", .text = &job.save_event},
            {"save-truth", "FILE", NULL, "write their truth", .text = &job.save_truth},
            {0}},
    .operand_names = "[EVENT] [OPTION...]", .operands = &job.event, .most_operands = 1};

/* An output must not replace an input, or another output. The text files need no trial, as they
   are opened before the search. */
static void check_files(void) {
    const char *const paths[] = {job.event,   job.truth,      job.output,
                                 job.picture, job.save_event, job.save_truth};
    enum { INPUTS = 2, PATHS = sizeof paths / sizeof *paths };
    static char resolved[PATHS][PATH_MAX];
    for (int k = 0; k < PATHS && skel_rank() == 0; k++) {
        if (!paths[k]) continue;
        if (!realpath(paths[k], resolved[k])) snprintf(resolved[k], PATH_MAX, "%s", paths[k]);
        for (int j = 0; k >= INPUTS && j < k; j++)
            if (paths[j] && !strcmp(resolved[j], resolved[k]))
                demo_fail("writing %s would replace %s", paths[k], paths[j]);
    }
    demo_agree();
    output_check(job.picture, FILE_PNG | FILE_SVG);
}

static void check_job(void) {
    if (job.event && (job.hits >= 0 || job.save_event || job.save_truth))
        demo_fail("--generate, --save-event and --save-truth are for a generated event, not for %s",
                  job.event);
    if (job.truth && !job.event) demo_fail("--truth needs an event's file");
    if (job.hits > MAX_HITS) demo_fail("--generate can make %d hits", MAX_HITS);
    check_files();
}

/* In bytes. The library keeps its own setting unless the user gave one. */
static int64_t apply_budget(void) {
    if (job.megabytes < 0) return (int64_t)DEFAULT_MEGABYTES << 20;
    const int64_t bytes = (int64_t)fmax(1, job.megabytes * (1 << 20));
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, bytes);
    skel_configure("SKEL_BUDGET", text);
    return bytes;
}

static void read_file(const char *path, void (*read)(seeding_event *, line_reader *),
                      seeding_event *event) {
    line_reader lines = lines_open(path);
    read(event, &lines);
    if (!lines_close(&lines)) demo_fail("cannot read %s: %s", path, lines.problem);
}

/* The other ranks learn only the count. */
static void obtain_event(seeding_event *event) {
    if (skel_rank() == 0) {
        if (job.event)
            read_file(job.event, event_read_hits, event);
        else
            *event = event_generate(job.hits < 0 ? DEFAULT_HITS : job.hits, job.seed);
        if (job.truth) read_file(job.truth, event_read_truth, event);
        if (job.save_event) text_save_hits(job.save_event, event);
        if (job.save_truth) text_save_truth(job.save_truth, event);
    }
    demo_agree();
    skel_broadcast(&event->count, sizeof event->count);
}

typedef struct {
    int64_t seeds;
    uint64_t checksum;
    double seconds; /* spent on these results */
    seed_quality quality;
    text_file text;
    event_display display;
} results;

/* Summed, these do not depend on where batches end, as skel_checksum would. */
SKEL_FN(uint64_t, hash_of, (index(i), in(seeding_seed, seed), param(int64_t, first)), {
    uint32_t words[sizeof seed / sizeof(uint32_t)];
    memcpy(words, &seed, sizeof seed);
    uint64_t hash = (uint64_t)(first + i + 1);
    SKEL_UNROLL for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        hash = hash * 0x9e3779b97f4a7c15 + words[k];
        hash ^= hash >> 29;
    }
    return hash;
})

static void pass_through_rank_0(results *r, skel_data *seeds) {
    static seeding_seed band[BAND];
    for (int64_t first = 0, total = skel_rows(seeds); first < total; first += BAND) {
        const int64_t count = total - first < BAND ? total - first : BAND;
        skel_gather_rows(seeds, first, count, band);
        if (skel_rank() == 0 && job.output) text_add_seeds(&r->text, band, count);
        if (skel_rank() == 0 && job.picture) display_add(&r->display, band, count);
        demo_agree();
    }
}

static void take_seeds(skel_data *seeds, void *context) {
    results *r = context;
    const double start = skel_time();
    uint64_t hash;
    skel_map_fold(&hash, skel_sum, hash_of(r->seeds), seeds);
    r->checksum += hash;
    r->seeds += skel_rows(seeds);
    if (r->quality.truth) quality_add(&r->quality, seeds);
    if (job.output || job.picture) pass_through_rank_0(r, seeds);
    r->seconds += skel_time() - start;
}

/* Returns the seconds that the finder took. */
static double find_seeds(const seeding_rules *rules, const seeding_event *event,
                         bool shows_progress, results *r, demo_report *report) {
    const int64_t budget = apply_budget();
    skel_data *hits = skel_array(seeding_hit, event->count);
    skel_scatter(hits, event->hits);
    if (job.output && skel_rank() == 0) text_open(&r->text, job.output);
    demo_agree();

    const double start = skel_time();
    seed_finder finder = finder_new(rules, hits);
    demo_progress run = progress_start(skel_rows(finder.points), PROGRESS_MIDDLES, shows_progress);
    while (progress_next(&run))
        finder_run(&finder, (skel_range){run.first, run.first + run.count}, budget, take_seeds, r);
    progress_finish(&run);
    const double seconds = skel_time() - start - r->seconds;
    finder_free(&finder);
    skel_free(hits);

    if (job.output && skel_rank() == 0) text_commit(&r->text);
    if (job.picture && skel_rank() == 0) display_save(&r->display, job.picture);
    demo_agree();
    report_count(report, "hits", event->count);
    report_count(report, "selected", run.total);
    report_count(report, "seeds", r->seeds);
    return seconds;
}

int main(int argc, char **argv) {
    job.parameters = STANDARD_PARAMETERS;
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    const seeding_rules rules = rules_of(&job.parameters);
    check_job();
    static seeding_event event;
    obtain_event(&event);

    static results r = {.display.event = &event};
    if (job.truth || !job.event) r.quality = quality_start(event.truth, event.count);
    demo_report report = {.json = flags.json};
    const double seconds = find_seeds(&rules, &event, flags.progress, &r, &report);
    if (r.quality.truth) quality_finish(&r.quality, job.parameters.pt_min, &report);
    report_finish(&report, seconds, (double)event.count, "hits/s", r.checksum);
    report_file(&report, job.save_event);
    report_file(&report, job.save_truth);
    report_file(&report, job.output);
    report_file(&report, job.picture);
    event_free(&event);
    demo_finish();
    return 0;
}
