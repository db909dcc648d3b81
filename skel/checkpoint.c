/* The public calls on checkpoints. */
#include "dist/checkpoint.h"

#include "skel/checks.h"
#include <string.h>

static void check_name(skel_entries earlier, const char *name) {
    if (!name || !*name || strlen(name) > SKEL_CHECKPOINT_MAX_NAME)
        skel_fail("entry %d needs a name of 1 to %d bytes", earlier.count,
                  SKEL_CHECKPOINT_MAX_NAME);
    for (int k = 0; k < earlier.count; k++)
        if (strcmp(earlier.at[k].label, name) == 0) skel_fail("two entries are named '%s'", name);
}

static void check_list(const skel_entry *entry, const char *what, bool restoring) {
    if (!entry->length) skel_fail("the count of %s is NULL", what);
    const int64_t count = restoring ? 0 : *entry->length;
    if (count < 0 || count > entry->capacity)
        skel_fail("%s has %ld values, with room for %ld", what, count, entry->capacity);
    if (!entry->values && entry->capacity > 0) skel_fail("%s is NULL", what);
}

static void check_entry(const skel_entry *entry, bool restoring) {
    const skel_phrase name = skel_say("'%.90s'", entry->label);
    const char *what = name.text;
    switch (entry->role) {
    case SKEL_ENTRY_CONTAINER:
    case SKEL_ENTRY_RESIZABLE:
        skel_check_container(entry->data, what, restoring ? SKEL_MODIFY : SKEL_READ);
        if (entry->role == SKEL_ENTRY_RESIZABLE) skel_check_array(entry->data, what);
        break;
    case SKEL_ENTRY_LIST: check_list(entry, what, restoring); break;
    case SKEL_ENTRY_NUMBER:
        if (entry->type.kind == SKEL_STRUCT)
            skel_fail("%s is not a number; a string needs skel_keep_text_setting", what);
        break;
    default:
        if (!skel_entry_values(entry)) skel_fail("%s is NULL", what);
        if (entry->text && strlen(entry->text) > SKEL_CHECKPOINT_MAX_TEXT)
            skel_fail("%s is longer than %d bytes", what, SKEL_CHECKPOINT_MAX_TEXT);
    }
    skel_layout_of(skel_entry_type(entry));
}

/* `capacity` is the size of the array in bytes, or SIZE_MAX. Containers bring their own team. */
static skel_entries checked(skel_team *team, const char *path, const skel_entry *given,
                            size_t capacity, bool restoring) {
    skel_entries entries = {team, .at = given};
    if (!path || !given) skel_fail("%s NULL", path ? "the entries are" : "the path is");
    for (const skel_data *first = NULL;; entries.count++) {
        if ((size_t)entries.count == capacity / sizeof *given)
            skel_fail("the entries must end with {0}");
        const skel_entry *entry = &given[entries.count];
        if (entry->role == SKEL_ENTRY_END) return entries;
        if (entries.count == SKEL_CHECKPOINT_MAX_ENTRIES)
            skel_fail("a checkpoint holds at most %d entries", SKEL_CHECKPOINT_MAX_ENTRIES);
        check_name(entries, entry->label);
        check_entry(entry, restoring);
        if (!entry->data) continue;
        if (!first) first = entry->data;
        skel_check_same_team(first, entry->data);
        entries.team = first->team;
    }
}

bool skel_checkpoint_at(const skel_site *site, const char *path, const skel_entry *entries,
                        size_t capacity, bool fatal) {
    skel_team *team = skel_enter(site);
    const bool ok = skel_checkpoint_write(checked(team, path, entries, capacity, false), path);
    if (!ok && fatal) skel_fail("%s", skel_last_error());
    return ok;
}

skel_restoration skel_restore_at(const skel_site *site, const char *path, const skel_entry *entries,
                                 size_t capacity, bool fatal) {
    skel_team *team = skel_enter(site);
    const skel_restoration result =
        skel_checkpoint_read(checked(team, path, entries, capacity, true), path);
    if (result == SKEL_RESTORE_FAILED && fatal) skel_fail("%s", skel_last_error());
    return result;
}
