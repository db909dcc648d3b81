/* The header of a checkpoint file, as docs/checkpoints.md lays it out. Every later release must
   read what this one writes. */
#ifndef SKEL_DIST_CHECKPOINT_HEADER_H
#define SKEL_DIST_CHECKPOINT_HEADER_H

#include "dist/element.h"

enum {
    SKEL_CHECKPOINT_MAX_ENTRIES = 4096,
    SKEL_CHECKPOINT_MAX_NAME = 255,
    SKEL_CHECKPOINT_MAX_TEXT = 1 << 20,
    SKEL_CHECKPOINT_MAX_HEADER = 1 << 24,
    SKEL_CHECKPOINT_PREFIX = 32, /* the bytes that every version begins with */
    SKEL_RECORD_AXES = 3
};

/* What the header says of one entry. */
typedef struct {
    const char *name, *type;
    int64_t size;                      /* of an element */
    int64_t dims;                      /* 0 for a single value */
    int64_t extents[SKEL_RECORD_AXES]; /* 1 beyond `dims` */
    uint64_t checksum;
    int64_t offset; /* of the elements in the file; not stored */
} skel_record;

static inline int64_t skel_record_count(const skel_record *record) {
    return record->extents[0] * record->extents[1] * record->extents[2];
}

typedef struct {
    int count;
    skel_record *records; /* for the caller to free; their strings lie in the parsed bytes */
} skel_checkpoint_header;

/* A type as records spell it, for the caller to free. */
char *skel_record_type(const skel_type *type);

/* Returns the bytes, for the caller to free. Their size does not depend on the checksums. */
char *skel_checkpoint_format(skel_checkpoint_header header, size_t *size);

/* The two below take the first `size` bytes of a file, and fail through skel_refuse. */

/* From the prefix, or as much of it as there is, finds the size of the whole header. */
bool skel_checkpoint_measure(const char *bytes, size_t size, int64_t file_size,
                             size_t *header_size);

/* On success the records' elements fill the rest of the file exactly. */
bool skel_checkpoint_parse(const char *bytes, size_t size, int64_t file_size,
                           skel_checkpoint_header *header);

#endif
