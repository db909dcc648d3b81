/* What the command line asks for: the settings, and the frames of their scene. All calls are
   collective, and end the program with the cause of a failure. Rank 0 alone reads the text files.
 */
#ifndef DEMOS_SPLOTCH_JOB_H
#define DEMOS_SPLOTCH_JOB_H

#include "demos/splotch/scene.h"

typedef struct {
    splotch_settings settings;
    bool is_automatic;   /* there is no parameter file */
    const char *output;  /* a path to use in place of outfile, or NULL */
    splotch_scene scene; /* its words are on rank 0 */
    int64_t frames;      /* to draw */
} splotch_job;

/* The operands, which end with NULL, are a file and then key=value; either may be absent. */
void job_read(splotch_job *job, const char *const operands[], const char *output);
void job_free(splotch_job *job);

typedef struct {
    char text[PATH_MAX + 32];
} job_path;

/* Zeroed at first. */
typedef struct {
    splotch_settings settings;
    int64_t done, number;
    job_path picture, log;
    const char *cursor;
} job_frame;

/* Moves to the next frame; false if there is none. */
bool job_next(const splotch_job *job, job_frame *frame);

/* Refuses a job with an output that cannot be written, and one with a faulty frame. */
void job_check_outputs(const splotch_job *job);
void job_check_frames(const splotch_job *job);

/* Writes the frame's settings as a parameter file. */
void job_write_log(const job_frame *frame);

#endif
