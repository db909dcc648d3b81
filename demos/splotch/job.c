#include "demos/splotch/job.h"

#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/splotch/frame.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PICTURE_FORMATS = FILE_PNG | FILE_TGA | FILE_PPM };

static void read_parameters(splotch_settings *settings, const char *path) {
    line_reader lines = lines_open(path);
    settings_read(settings, &lines, path, stderr);
    if (!lines_close(&lines)) demo_fail("cannot read %s: %s", path, lines.problem);
}

static void assign(splotch_settings *settings, const char *operand) {
    char *copy = strdup(operand);
    if (!copy) demo_fail("%s", strerror(ENOMEM));
    const settings_problem problem = settings_assign(settings, copy);
    free(copy);
    if (*problem.text) demo_fail("%s", problem.text);
}

/* `file` may be NULL. The picture is named after the snapshot, in the working directory. */
static void suggest_snapshot(splotch_settings *settings, const char *file) {
    if (file || !*settings->infile)
        settings_suggest(settings, "snapshot", NO_SLOT, "%s", file ? file : STORE_WEB);
    const char *path = *settings->snapshot ? settings->snapshot : settings->infile;
    const char *name = basename(path) + (*path == '@');
    settings_suggest(settings, "outfile", NO_SLOT, "%.*s_", (int)strcspn(name, "."), name);
    settings_suggest(settings, "pictype", NO_SLOT, "png");
    settings_suggest(settings, "print_logfile", NO_SLOT, "false");
}

static void read_operands(splotch_job *job, const char *const operands[]) {
    const char *first = operands[0];
    const bool has_file =
        first && (!strchr(first, '=') || !access(first, F_OK) || snapshot_exists(first));
    job->is_automatic = !has_file || snapshot_exists(first);
    settings_reset(&job->settings);
    if (!job->is_automatic) read_parameters(&job->settings, first);
    for (operands += has_file; *operands; operands++) assign(&job->settings, *operands);
    if (job->is_automatic) suggest_snapshot(&job->settings, has_file ? first : NULL);
}

static void read_scene(splotch_job *job) {
    const splotch_settings *settings = &job->settings;
    job->frames = 1;
    if (!*settings->scene_file) return;
    line_reader lines = lines_open(settings->scene_file);
    job->scene = scene_read(&lines, settings->scene_file, stderr);
    if (!lines_close(&lines)) demo_fail("cannot read %s: %s", settings->scene_file, lines.problem);
    int64_t end = job->scene.frames;
    if (settings->last_scene >= 0 && settings->last_scene < end) end = settings->last_scene;
    if (settings->scene_start >= end)
        demo_fail("scene_start and last_scene choose none of the %" PRId64 " frames of %s",
                  job->scene.frames, settings->scene_file);
    job->frames = (end - settings->scene_start - 1) / settings->scene_incr + 1;
}

void job_read(splotch_job *job, const char *const operands[], const char *output) {
    file_format_of(output, PICTURE_FORMATS);
    if (skel_rank() == 0) {
        read_operands(job, operands);
        read_scene(job);
    }
    demo_agree();
    skel_broadcast(&job->settings, sizeof job->settings);
    skel_broadcast(&job->is_automatic, sizeof job->is_automatic);
    skel_broadcast(&job->frames, sizeof job->frames);
    job->output = output;
}

void job_free(splotch_job *job) { scene_free(&job->scene); }

static int pictype_for(const char *path, int asked) {
    const file_format format = file_format_of(path, PICTURE_FORMATS);
    if (format == FILE_TGA) return asked == PICTURE_PACKED_TGA ? asked : PICTURE_TGA;
    return format == FILE_PNG ? PICTURE_PNG : PICTURE_PPM;
}

/* A path from --output gets a number only in a scene. */
static void name_files(const splotch_job *job, job_frame *frame) {
    splotch_settings *settings = &frame->settings;
    const char *stem = job->output ? job->output : settings->outfile;
    const char *stem_end = strrchr(stem, job->output ? '.' : '\0');
    if (job->output) settings->pictype = pictype_for(job->output, settings->pictype);
    const char *extension = job->output                        ? stem_end
                            : settings->pictype == PICTURE_PNG ? ".png"
                            : settings->pictype == PICTURE_PPM ? ".ppm"
                                                               : ".tga";
    char digits[24] = "";
    if (!job->output || *job->settings.scene_file)
        snprintf(digits, sizeof digits, "%04" PRId64, frame->number);
    const int length = (int)(stem_end - stem);
    snprintf(frame->picture.text, sizeof frame->picture, "%.*s%s%s", length, stem, digits,
             extension);
    snprintf(frame->log.text, sizeof frame->log, "%.*s%s.log", length, stem, digits);
}

bool job_next(const splotch_job *job, job_frame *frame) {
    if (frame->done == job->frames) return false;
    const splotch_settings *base = &job->settings;
    frame->settings = *base;
    if (*base->scene_file) {
        const int64_t next = frame->done ? frame->number + 1 : 0;
        frame->number = base->scene_start + frame->done * base->scene_incr;
        for (int64_t line = next; skel_rank() == 0 && line <= frame->number; line++)
            scene_apply_next(&job->scene, &frame->cursor, &frame->settings);
        skel_broadcast(&frame->settings, sizeof frame->settings);
        *frame->settings.scene_file = '\0';
    }
    name_files(job, frame);
    frame->done++;
    return true;
}

void job_check_outputs(const splotch_job *job) {
    for (job_frame frame = {0}; job_next(job, &frame);) {
        if (!job->output && !*frame.settings.outfile) demo_fail("outfile is missing");
        output_check(frame.picture.text, PICTURE_FORMATS);
        if (frame.settings.print_logfile) output_check_any(frame.log.text);
    }
}

void job_check_frames(const splotch_job *job) {
    for (job_frame frame = {0}; job_next(job, &frame);) {
        char where[32] = "";
        if (*job->settings.scene_file)
            snprintf(where, sizeof where, "frame %" PRId64 ": ", frame.number);
        if (*frame.settings.snapshot && frame.settings.fidx != job->settings.fidx)
            demo_fail("%sfidx cannot change a snapshot that is named by its path; use infile",
                      where);
        if (skel_rank() == 0) frame_check(&frame.settings, where);
        demo_agree();
    }
}

void job_write_log(const job_frame *frame) {
    if (skel_rank() == 0) {
        output_file file;
        output_open(&file, frame->log.text);
        settings_write(&frame->settings, file.stream);
        output_commit(&file);
    }
    demo_agree();
}
