/* A snapshot of one or more files, read into arrays. Failures end the program with their cause. */
#ifndef DEMOS_SPLOTCH_SNAPSHOT_H
#define DEMOS_SPLOTCH_SNAPSHOT_H

#include "demos/splotch/piece.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX]; /* of any piece, or what they have in common */
    int pieces;          /* -1: as many as the header says */
    bool prefers_hdf5;   /* where the path could stand for files of either format */
} snapshot_name;

typedef struct {
    char stem[PATH_MAX], extension[8];
    bool is_numbered;
    piece_header header;               /* with the counts of all pieces together */
    int64_t (*counts)[PARTICLE_TYPES]; /* of each piece */
} snapshot;

/* Local. Whether the path stands for a snapshot, rather than for text or nothing. */
bool snapshot_exists(const char *path);

/* The others are collective. Rank 0 checks every piece. */
snapshot snapshot_open(const snapshot_name *name);
void snapshot_close(snapshot *source);

bool snapshot_has(const snapshot *source, const block_request *request);

/* Makes a new array of float for each number of a row. A rank reads only the rows that it holds. */
void snapshot_read(const snapshot *source, const block_request *request, skel_data *columns[3]);

#endif
