/* A file that all ranks of a team read or write at once, each its own bytes. Every call fails
   through skel_refuse, with the cause alone. */
#ifndef SKEL_DIST_SHARED_FILE_H
#define SKEL_DIST_SHARED_FILE_H

#include "dist/draft.h"
#include "dist/element.h"
#include "dist/team.h"

/* Elements that must be rearranged or inspected on their way pass through about this much. */
enum { SKEL_FILE_BUFFER_BYTES = 1 << 19 };

typedef struct {
    skel_team *team;
    skel_file handle;
    bool writing;
    skel_draft draft;
} skel_shared_file;

/* Collective. Rank 0's path counts. A created file is a draft of `size` bytes until it is closed.
 */
bool skel_shared_open(skel_shared_file *file, skel_team *team, const char *path);
bool skel_shared_create(skel_shared_file *file, skel_team *team, const char *path, int64_t size);

/* Local. Writes a created file, and reads an opened one. */
static inline bool skel_shared_move(const skel_shared_file *file, int64_t offset, void *bytes,
                                    size_t size) {
    return file->team->transport->move(file->handle, file->writing, offset, bytes, size);
}

/* Local. Writes these `elements` of a sequence that starts at `offset`, in their canonical form.
   `cells` points to the first of them. Their hashes are added to *sum, unless that is NULL. */
bool skel_shared_write(const skel_shared_file *file, int64_t offset, const skel_type *type,
                       const void *cells, skel_range elements, uint64_t *sum);

/* Collective. True if all ranks are `ok` and the file closes. Only then does a created file, safely
   on the disk, take the place of the old one. */
bool skel_shared_close(const skel_shared_file *file, bool ok);

#endif
