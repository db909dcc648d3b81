/* File formats by extension, and output files that appear whole or not at all. */
#ifndef DEMOS_FILES_H
#define DEMOS_FILES_H

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    FILE_NONE = 0,
    FILE_NPY = 1,
    FILE_PNG = 2,
    FILE_RLE = 4,
    FILE_CSV = 8,
    FILE_SVG = 16,
    FILE_TGA = 32,
    FILE_PPM = 64
} file_format;

/* Collective. The format that the extension names, which must be among the `allowed` ones (their
   bitwise or). FILE_NONE for a NULL path. */
file_format file_format_of(const char *path, unsigned allowed);

/* Collective. The same, after making sure that the file could be written. Call it before any long
   computation. It leaves nothing behind. */
file_format output_check(const char *path, unsigned allowed);

/* Collective. Makes sure of that for a file of any name. NULL is ignored. */
void output_check_any(const char *path);

typedef struct {
    char text[PATH_MAX + 32];
} file_path;

/* Local. The path of a numbered PNG in a folder of frames. */
file_path frame_path(const char *folder, int64_t number);

/* Collective. Makes the folder if need be, and checks that a frame could be written there. */
void frames_check(const char *folder);

/* A file being written under a temporary name beside its target. The calls below are for rank 0,
   one file at a time, and report failure through demo_fail. */
typedef struct {
    FILE *stream;
    const char *path;
    char target[PATH_MAX]; /* `path` with symbolic links followed */
} output_file;

void output_open(output_file *file, const char *path);

/* Fails if a write to the stream has. */
void output_verify(output_file *file);

/* Gives the file its name. */
void output_commit(output_file *file);

/* Removes the unfinished file and ends the program. */
__attribute__((noreturn)) void output_fail(output_file *file, const char *cause);

#endif
