/* Temporary files that all ranks see. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "harness.h"

typedef struct {
    size_t size;
    char *bytes; /* followed by a zero; lasts until the round ends */
} contents;

/* Collective. A path in a folder that starts empty. */
const char *temporary_path(const char *name);

/* Collective. Empties and removes that folder, and returns how many entries it had. */
int remove_temporary_files(void);

/* Collective. Rank 0 writes the file. */
void write_file(const char *path, contents file);

/* Local. A missing file reads as empty. */
contents read_file(const char *path);

/* Collective. Calls `print` with standard output diverted, and returns what this rank wrote. */
const char *capture_output(void (*print)(skel_data *), skel_data *data);

#endif
