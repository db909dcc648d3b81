/* Restoring a checkpoint. The file is read twice: once to check it, and then into place. So a
   refusal changes nothing, and yet a program that fills the memory can be restored. */
#include "dist/checkpoint.h"

#include "dist/hash.h"
#include "dist/shared_file.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry, and what the file has under its name. */
typedef struct {
    const skel_entry *entry;
    const skel_record *record;
    skel_data *resized; /* takes the place of an array of another length */
} match;

/* The start of a file. */
typedef struct {
    bool is_absent;
    int64_t file_size;
    size_t size;
} opening;

static char *read_header_from(int file, opening *found) {
    struct stat status;
    char prefix[SKEL_CHECKPOINT_PREFIX];
    ssize_t size = fstat(file, &status) == 0 ? pread(file, prefix, sizeof prefix, 0) : -1;
    char *bytes = NULL;
    if (size >= 0) {
        found->file_size = status.st_size;
        if (!skel_checkpoint_measure(prefix, (size_t)size, found->file_size, &found->size))
            return NULL;
        bytes = skel_allocate(found->size, 1);
        size = pread(file, bytes, found->size, 0);
    }
    if (size >= 0) return bytes;
    skel_refuse("%s", strerror(errno));
    free(bytes);
    return NULL;
}

/* Collective. Rank 0 reads the header for all. NULL on failure; otherwise for the caller to free.
 */
static char *share_header(skel_team *team, const char *path, opening *found) {
    char *bytes = NULL;
    if (team->rank == 0) {
        const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file >= 0) {
            bytes = read_header_from(file, found);
            close(file);
        } else {
            found->is_absent = errno == ENOENT;
            skel_refuse("%s", strerror(errno));
        }
    }
    team->transport->broadcast(team->comm, found, sizeof *found, 0);
    if (!skel_agree(team, team->rank > 0 || bytes)) return bytes;
    if (!bytes) bytes = skel_allocate(found->size, 1);
    team->transport->broadcast(team->comm, bytes, found->size, 0);
    return bytes;
}

static skel_phrase say_extents(const skel_record *record) {
    const int64_t *n = record->extents;
    if (record->dims < 2) return record->dims ? skel_say("%ld long", n[0]) : skel_say("one value");
    return record->dims == 2 ? skel_say("%ldx%ld", n[0], n[1])
                             : skel_say("%ldx%ldx%ld", n[0], n[1], n[2]);
}

static bool has_type_and_shape(const skel_entry *entry, const skel_record *saved,
                               const skel_record *wanted) {
    if (strcmp(saved->type, wanted->type) != 0)
        return skel_refuse("'%s' was saved as %.1000s, not %.1000s", entry->label, saved->type,
                           wanted->type);
    if (saved->size != wanted->size)
        return skel_refuse("'%s' was saved with %ld bytes an element, not %ld", entry->label,
                           saved->size, wanted->size);
    const bool any_length = entry->role == SKEL_ENTRY_RESIZABLE || entry->length || entry->text;
    if (saved->dims != wanted->dims ||
        (!any_length && memcmp(saved->extents, wanted->extents, sizeof saved->extents) != 0))
        return skel_refuse("'%s' was saved as %s, not %s", entry->label, say_extents(saved).text,
                           say_extents(wanted).text);
    return !entry->length || saved->extents[0] <= entry->capacity ||
           skel_refuse("'%s' was saved with %ld values, but there is room for %ld", entry->label,
                       saved->extents[0], entry->capacity);
}

/* Local. */
static bool find_record(match *m, skel_checkpoint_header header) {
    for (int k = 0; k < header.count && !m->record; k++)
        if (strcmp(header.records[k].name, m->entry->label) == 0) m->record = &header.records[k];
    if (!m->record) return skel_refuse("it has no '%s'", m->entry->label);
    const skel_record wanted = skel_entry_record(m->entry);
    const bool fits = has_type_and_shape(m->entry, m->record, &wanted);
    free((char *)wanted.type);
    return fits;
}

/* Collective. The ranks' `elements` must cover the entry. Each rank reads its own into `cells`, or
   with NULL only looks at them. */
static bool read_checked(const skel_shared_file *file, const skel_record *record,
                         skel_range elements, char *cells) {
    const int64_t size = record->size, batch = skel_divide_up(SKEL_FILE_BUFFER_BYTES, size);
    const int64_t buffered = cells ? 0 : skel_lesser(batch, skel_length(elements));
    char *buffer = skel_allocate((size_t)buffered, (size_t)size);
    uint64_t sum = 0;
    bool ok = true;
    for (int64_t first = elements.begin; ok && first < elements.end; first += batch) {
        const int64_t count = skel_lesser(batch, elements.end - first);
        char *place = cells ? cells + (first - elements.begin) * size : buffer;
        ok = skel_shared_move(file, record->offset + first * size, place, (size_t)(count * size));
        if (ok) sum += skel_sum_hashes(place, (size_t)size, first, count);
    }
    free(buffer);
    if (!skel_agree(file->team, ok)) return false;
    return (uint64_t)skel_team_reduce(file->team, (int64_t)sum, SKEL_REDUCE_SUM) ==
               record->checksum ||
           skel_refuse("'%s' is damaged: the checksum does not match", record->name);
}

/* Collective. Gives every rank all elements. */
static bool read_values(const skel_shared_file *file, const skel_record *record, void *values) {
    const skel_team *team = file->team;
    const int64_t count = skel_record_count(record);
    if (!read_checked(file, record, (skel_range){0, team->rank == 0 ? count : 0}, values))
        return false;
    team->transport->broadcast(team->comm, values, (size_t)(count * record->size), 0);
    return true;
}

/* A float gets the fewest digits that tell it from any other. */
static void print_setting(FILE *stream, const skel_entry *entry, const void *value) {
    const skel_kind kind = entry->type.kind;
    if (entry->text) {
        fprintf(stream, "'%.1000s'", (const char *)value);
    } else if (kind == SKEL_FLOAT || kind == SKEL_DOUBLE) {
        const double number = skel_as_double(kind, value);
        int digits = 6;
        for (; digits < 17; digits++) {
            const double shown = strtod(skel_say("%.*g", digits, number).text, NULL);
            if (kind == SKEL_FLOAT ? (float)shown == (float)number : shown == number) break;
        }
        fprintf(stream, "%.*g", digits, number);
    } else {
        skel_print_element(stream, value, skel_layout_of(&entry->type));
    }
}

/* Local. `saved` is followed by a zero. */
static bool is_same_setting(const skel_entry *entry, const char *saved) {
    skel_number number;
    if (!entry->text)
        skel_copy_canonically(&number, entry->number, 1, entry->type.size,
                              skel_layout_of(&entry->type));
    if (entry->text ? strcmp(saved, entry->text) == 0
                    : memcmp(saved, number.bytes, entry->type.size) == 0)
        return true;
    char *both;
    size_t size;
    FILE *text = skel_open_text(&both, &size);
    print_setting(text, entry, saved);
    fputs(", not ", text);
    print_setting(text, entry, skel_entry_values(entry));
    fclose(text);
    skel_refuse("it was saved with %s %s", entry->label, both);
    free(both);
    return false;
}

static bool check_setting(const skel_shared_file *file, const match *m) {
    const int64_t bytes = skel_record_count(m->record) * m->record->size;
    if (bytes > SKEL_CHECKPOINT_MAX_TEXT)
        return skel_refuse("'%s' is damaged: it has %ld bytes", m->entry->label, bytes);
    char *saved = skel_allocate((size_t)bytes + 1, 1);
    const bool ok = read_values(file, m->record, saved) &&
                    skel_agree(file->team, is_same_setting(m->entry, saved));
    free(saved);
    return ok;
}

/* Does all that can fail before an entry is read into place. */
static bool prepare(const skel_shared_file *file, match *m) {
    skel_team *team = file->team;
    const int64_t count = skel_record_count(m->record);
    const skel_range share = skel_slice((skel_range){0, count}, team->rank, team->ranks, 1);
    if (!read_checked(file, m->record, share, NULL)) return false;
    const skel_data *data = m->entry->data;
    if (!data || skel_cell_count(data) == count) return true;
    m->resized = skel_data_new(team, data->type, skel_array_shape(count), NULL);
    return m->resized;
}

/* Settings go first, as one that differs is the likely reason why anything else does. */
static bool check_all(const skel_shared_file *file, skel_checkpoint_header header, match *matches,
                      int count) {
    bool ok = true;
    for (match *m = matches; ok && m < matches + count; m++)
        if (skel_is_setting(m->entry))
            ok = skel_agree(file->team, find_record(m, header)) && check_setting(file, m);
    for (match *m = matches; ok && m < matches + count; m++)
        if (!skel_is_setting(m->entry)) ok = skel_agree(file->team, find_record(m, header));
    for (match *m = matches; ok && m < matches + count; m++)
        if (!skel_is_setting(m->entry)) ok = prepare(file, m);
    return ok;
}

/* Each handle keeps its place among the living. */
static void swap_contents(skel_data *a, skel_data *b) {
    const skel_data old_a = *a, old_b = *b;
    *a = old_b;
    a->previous = old_a.previous;
    a->next = old_a.next;
    *b = old_a;
    b->previous = old_b.previous;
    b->next = old_b.next;
}

static bool read_into_place(const skel_shared_file *file, const match *m) {
    const skel_entry *entry = m->entry;
    skel_data *data = entry->data;
    if (entry->length) *entry->length = m->record->extents[0];
    if (!data) return read_values(file, m->record, entry->values);
    if (m->resized) swap_contents(data, m->resized);
    return read_checked(file, m->record, skel_cells_of(data, data->local),
                        skel_data_host_rows(data, data->local, SKEL_OVERWRITE));
}

static bool restore(skel_entries entries, const char *path, skel_checkpoint_header header) {
    skel_shared_file file;
    if (!skel_shared_open(&file, entries.team, path)) return false;
    match *matches = skel_allocate((size_t)entries.count, sizeof *matches);
    for (int k = 0; k < entries.count; k++) matches[k].entry = &entries.at[k];
    const bool ok = check_all(&file, header, matches, entries.count);
    for (const match *m = matches; m < matches + entries.count; m++) {
        if (ok && !skel_is_setting(m->entry) && !read_into_place(&file, m))
            skel_fail("%s passed its checks, but then changed or failed: %s", path,
                      skel_last_error());
        if (m->resized) skel_data_free(m->resized);
    }
    free(matches);
    skel_shared_close(&file, ok); /* all has been read, so a failure to close loses nothing */
    return ok;
}

skel_restoration skel_checkpoint_read(skel_entries entries, const char *path) {
    opening found = {0};
    char *bytes = share_header(entries.team, path, &found);
    skel_checkpoint_header header = {0};
    const bool ok = bytes && skel_checkpoint_parse(bytes, found.size, found.file_size, &header) &&
                    restore(entries, path, header);
    free(header.records);
    free(bytes);
    if (ok) return SKEL_RESTORED;
    skel_refuse("cannot restore %s: %s", path, skel_last_error());
    return found.is_absent ? SKEL_NO_CHECKPOINT : SKEL_RESTORE_FAILED;
}
