/* One file of a snapshot, in any format. The calls are local and never end the program: they return
   false, with the cause in `problem`. */
#ifndef DEMOS_SPLOTCH_PIECE_H
#define DEMOS_SPLOTCH_PIECE_H

#include <skel.h>

#include <stdio.h>

enum { GAS, HALO, DISC, BULGE, STARS, BOUNDARY, PARTICLE_TYPES };
enum { PIECE_BATCH = 1 << 13 }; /* rows of a read, which then stay in cache while they are used */

typedef struct {
    int64_t count[PARTICLE_TYPES];
    uint32_t total[PARTICLE_TYPES]; /* low words alone: real files have junk in the high ones */
    double mass[PARTICLE_TYPES];    /* 0 if the particles have their own */
    double box[3];
    int64_t pieces;
} piece_header;

/* The part of a block that belongs to one type of particle. */
typedef struct {
    const char *label;
    int type;
    int width;   /* numbers in a row: 1 or 3 */
    int present; /* the mask of the block's types according to the user, or -1 */
} block_request;

typedef struct piece piece;

typedef struct {
    /* Finds the block for `read`, and checks it against the header, whose count must not be 0. */
    bool (*select)(piece *file, const block_request *request);
    /* At most PIECE_BATCH rows, counted from the type's first. */
    bool (*read)(piece *file, int64_t first, int64_t count, float *rows);
    void (*close)(piece *file);
} piece_format;

struct piece {
    piece_header header;
    const piece_format *format;
    void *state; /* the format's own */
    char problem[512];
};

/* Whether the file begins like a snapshot rather than like text. */
bool piece_is_recognised(const char *path);

/* Succeeds only if the file is whole, and has a position for every particle of its header. Call
   piece_close in either case. */
bool piece_open(piece *file, const char *path);
void piece_close(piece *file);

/* The formats. Each takes a zeroed piece; the first also owns the stream, which must be seekable.
 */
bool gadget_open(piece *file, FILE *stream);
bool hdf5_open(piece *file, const char *path);
bool hdf5_is_recognised(const char *path);

/* Records the problem, and returns false. */
SKEL_PRINTF(2) bool piece_refuse(piece *file, const char *format, ...);

/* Adds a word to the problem, if there is room. */
void piece_mention(piece *file, const char *word);

#endif
