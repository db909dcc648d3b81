/* The splotch demo's command line. The algorithm is in render_project.c, draw.c and render.c. */
#include "demos/common/failure.h"
#include "demos/common/options.h"
#include "demos/common/progress.h"
#include "demos/common/report.h"
#include "demos/splotch/automatic.h"
#include "demos/splotch/frame.h"
#include "demos/splotch/image.h"
#include "demos/splotch/job.h"

#include <string.h>

enum { MAX_OPERANDS = MAX_KEYS * MAX_SLOTS, DEFAULT_PARTICLES = 2000000 };

static const char *operands[MAX_OPERANDS + 1], *output;
static int64_t web_particles = -1;

static const demo_command COMMAND = {
    "Draws the particles of a Gadget or SWIFT snapshot, as a Splotch parameter file says. Given a\n"
    "snapshot instead, it chooses the settings itself; given neither, it draws a synthetic cosmic\n"
    "web. Each KEY=VALUE overrides a setting.",
    .options =
        (const demo_option[]){
            {"particles", "N", NULL, "particles of the synthetic web (default 2000000)",
             .count = &web_particles},
            {"output", "FILE", NULL, "write a .png, .tga or .ppm, whatever outfile and pictype say",
             .text = &output},
            {0}},
    .operand_names = "[OPTION...] [FILE.par | SNAPSHOT] [KEY=VALUE...]", .operands = operands,
    .most_operands = MAX_OPERANDS};

typedef struct {
    int rows, cols;    /* of the last frame */
    int64_t particles; /* of all frames */
    double seconds;
    uint64_t checksum;
} tally;

static void draw(const job_frame *at, block_store *store, tally *sum) {
    const splotch_settings *settings = &at->settings;
    splotch_frame frame = frame_prepare(settings, store);
    if (!frame.particles && skel_rank() == 0)
        fprintf(stderr, "%s has no particles of the slots' types\n", store->name.path);
    skel_data *picture = skel_matrix(splotch_colour, frame.rows, frame.cols);

    const double start = skel_time();
    splotch_render(picture, frame.slots, frame.slot_count, &frame.view);
    skel_data *image =
        image_develop(picture, frame.palettes, settings->colorbar ? frame.slot_count : 0);
    const double seconds = skel_time() - start;

    image_save(image, at->picture.text, settings->pictype);
    if (settings->print_logfile) job_write_log(at);
    *sum = (tally){frame.rows, frame.cols, sum->particles + frame.particles, sum->seconds + seconds,
                   31 * sum->checksum + skel_checksum(image)};
    skel_free(image);
    skel_free(picture);
    frame_free(&frame);
}

/* Chooses what the user has left open, for the first frame's snapshot. */
static void choose(splotch_job *job, block_store *store) {
    job_frame first = {0};
    job_next(job, &first);
    frame_check_source(&first.settings, "");
    store_select(store, &first.settings);
    (job->is_automatic ? automatic_picture : automatic_camera)(&job->settings, store);
}

static void draw_all(splotch_job *job, block_store *store, demo_flags flags) {
    job_check_outputs(job);
    if (job->is_automatic) choose(job, store);
    job_check_frames(job);

    tally sum = {0};
    job_frame frame = {0};
    const demo_progress run = progress_start(job->frames, 1, flags.progress);
    while (job_next(job, &frame)) {
        draw(&frame, store, &sum);
        progress_show(&run, "frame", frame.done);
    }
    progress_finish(&run);

    demo_report report = {.json = flags.json};
    report_count(&report, "rows", sum.rows);
    report_count(&report, "cols", sum.cols);
    report_count(&report, "frames", job->frames);
    report_count(&report, "particles", sum.particles);
    report_count(&report, "blocks_read", store->blocks_read);
    report_real(&report, "loading", store->seconds);
    report_finish(&report, sum.seconds, (double)sum.particles, "particles/s", sum.checksum);
    report_file(&report, frame.picture.text);
}

/* The camera is the one that would be chosen if none were given. */
static void analyse(splotch_job *job, block_store *store, demo_flags flags) {
    static const char *const TYPES[] = {"gas", "halo", "disc", "bulge", "stars", "boundary"};
    static const char *const VECTORS[] = {"camera", "lookat", "sky"};
    splotch_settings *settings = &job->settings;
    const double start = skel_time();
    choose(job, store);
    const double seconds = skel_time() - start;

    demo_report report = {.json = flags.json};
    double particles = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        report_count(&report, TYPES[type], store->source.header.count[type]);
        particles += (double)store->source.header.count[type];
    }
    report_real(&report, "box", store->source.header.box[0]);
    const double *const values[] = {settings->camera, settings->lookat, settings->sky};
    for (int k = 0; k < 9; k++) {
        char key[MAX_LABEL];
        snprintf(key, sizeof key, "%s_%c", VECTORS[k / 3], 'x' + k % 3);
        report_real(&report, key, values[k / 3][k % 3]);
    }
    report_real(&report, "fov", settings->fov);
    report_finish(&report, seconds, particles, "particles/s", 0);
}

int main(int argc, char **argv) {
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    static splotch_job job;
    job_read(&job, operands, output);
    if (web_particles >= 0 && strcmp(job.settings.snapshot, STORE_WEB) != 0)
        demo_fail("--particles is for the synthetic web, not for a file");
    if (web_particles == 0) demo_fail("--particles needs 1 or more");

    block_store store = {.web_particles = web_particles < 0 ? DEFAULT_PARTICLES : web_particles};
    (job.settings.analyze_only ? analyse : draw_all)(&job, &store, flags);
    store_clear(&store);
    job_free(&job);
    demo_finish();
    return 0;
}
