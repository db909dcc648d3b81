/* What entries look like in a file, and writing them. */
#include "dist/checkpoint.h"

#include "dist/shared_file.h"
#include <stdlib.h>
#include <string.h>

static const char TEXT_TYPE[] = "text";

const skel_type *skel_entry_type(const skel_entry *entry) {
    if (entry->role == SKEL_ENTRY_TEXT) return &skel_kinds[SKEL_UINT8].type;
    return entry->data ? &entry->data->type : &entry->type;
}

const void *skel_entry_values(const skel_entry *entry) {
    if (entry->role == SKEL_ENTRY_NUMBER) return entry->number;
    return entry->role == SKEL_ENTRY_TEXT ? entry->text : entry->values;
}

skel_record skel_entry_record(const skel_entry *entry) {
    const skel_type *type = skel_entry_type(entry);
    skel_record record = {entry->label, .size = (int64_t)type->size, .extents = {1, 1, 1}};
    record.type = entry->text
                      ? memcpy(skel_allocate(sizeof TEXT_TYPE, 1), TEXT_TYPE, sizeof TEXT_TYPE)
                      : skel_record_type(type);
    if (entry->text || entry->length) {
        record.dims = 1;
        record.extents[0] = entry->text ? (int64_t)strlen(entry->text) : *entry->length;
    } else if (entry->data) {
        const skel_shape shape = entry->data->shape;
        record.dims = shape.dims;
        record.extents[0] = shape.rows;
        record.extents[1] = shape.cols;
        if (shape.dims == 3) record.extents[2] = shape.layers;
    }
    return record;
}

/* Sets the offsets, and returns the size of the file. */
static int64_t lay_out(skel_checkpoint_header header) {
    size_t header_size;
    free(skel_checkpoint_format(header, &header_size));
    if (header_size > SKEL_CHECKPOINT_MAX_HEADER)
        skel_fail("the entries' names and types take %zu bytes, above the limit of %d", header_size,
                  SKEL_CHECKPOINT_MAX_HEADER);
    int64_t offset = (int64_t)header_size;
    for (skel_record *r = header.records; r < header.records + header.count; r++) {
        r->offset = offset;
        offset += skel_record_count(r) * r->size;
    }
    return offset;
}

/* Local. This rank's part of an entry. */
static bool write_entry(const skel_shared_file *file, const skel_entry *entry,
                        const skel_record *record, uint64_t *sum) {
    skel_data *data = entry->data;
    const skel_range values = {0, file->team->rank == 0 ? skel_record_count(record) : 0};
    return skel_shared_write(file, record->offset, skel_entry_type(entry),
                             data ? skel_data_host_rows(data, data->local, SKEL_READ)
                                  : skel_entry_values(entry),
                             data ? skel_cells_of(data, data->local) : values, sum);
}

/* The header comes last, as it holds the checksums. */
static bool write_all(const skel_shared_file *file, skel_entries entries,
                      skel_checkpoint_header header) {
    const skel_team *team = entries.team;
    uint64_t *sums = skel_allocate((size_t)entries.count, sizeof *sums);
    bool ok = true;
    for (int k = 0; ok && k < entries.count; k++)
        ok = write_entry(file, &entries.at[k], &header.records[k], &sums[k]);
    team->transport->add_up(team->comm, (int64_t *)sums, (size_t)entries.count);
    for (int k = 0; k < entries.count; k++) header.records[k].checksum = sums[k];
    free(sums);
    if (!ok || team->rank > 0) return ok;
    size_t size;
    char *bytes = skel_checkpoint_format(header, &size);
    ok = skel_shared_move(file, 0, bytes, size);
    free(bytes);
    return ok;
}

bool skel_checkpoint_write(skel_entries entries, const char *path) {
    skel_record *records = skel_allocate((size_t)entries.count, sizeof *records);
    for (int k = 0; k < entries.count; k++) records[k] = skel_entry_record(&entries.at[k]);
    /* Where the ranks' lists or texts differ in length, rank 0's decide the offsets. */
    for (int k = 0; k < entries.count; k++)
        if (entries.at[k].length || entries.at[k].text)
            entries.team->transport->broadcast(entries.team->comm, records[k].extents,
                                               sizeof records[k].extents, 0);
    const skel_checkpoint_header header = {entries.count, records};
    skel_shared_file file;
    const bool ok = skel_shared_create(&file, entries.team, path, lay_out(header)) &&
                    skel_shared_close(&file, write_all(&file, entries, header));
    for (int k = 0; k < entries.count; k++) free((char *)records[k].type);
    free(records);
    return ok || skel_refuse("cannot write %s: %s", path, skel_last_error());
}
