/* The demo's text files, which are compressed if their name ends in .gz. The calls are for rank 0,
   one file at a time, and fail through demo_fail. */
#ifndef SEEDING_TEXT_H
#define SEEDING_TEXT_H

#include "demos/common/files.h"
#include "demos/seeding/event.h"

typedef struct {
    output_file file;
    struct gzFile_s *stream;
} text_file;

void text_open(text_file *text, const char *path);
void text_add_seeds(text_file *text, const seeding_seed *seeds, int64_t count);
void text_commit(text_file *text);

/* Of a generated event. Numbers read back exactly. */
void text_save_hits(const char *path, const seeding_event *event);
void text_save_truth(const char *path, const seeding_event *event);

#endif
