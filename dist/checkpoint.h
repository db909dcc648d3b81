/* Writing and reading checkpoint files, for entries that have been checked. */
#ifndef SKEL_DIST_CHECKPOINT_H
#define SKEL_DIST_CHECKPOINT_H

#include "dist/checkpoint_header.h"
#include "dist/data.h"
#include <skel/checkpoint.h>

typedef struct {
    skel_team *team;
    const skel_entry *at;
    int count;
} skel_entries;

static inline bool skel_is_setting(const skel_entry *entry) {
    return entry->role == SKEL_ENTRY_NUMBER || entry->role == SKEL_ENTRY_TEXT;
}

const skel_type *skel_entry_type(const skel_entry *entry);

/* The elements of an entry that is not a container. */
const void *skel_entry_values(const skel_entry *entry);

/* The record of an entry as it is now, without checksum and offset. The caller frees its type. */
skel_record skel_entry_record(const skel_entry *entry);

/* Collective. Both fail on all ranks, through skel_refuse. */
bool skel_checkpoint_write(skel_entries entries, const char *path);
skel_restoration skel_checkpoint_read(skel_entries entries, const char *path);

#endif
