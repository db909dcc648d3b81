#include "dist/checkpoint_header.h"

#include "dist/hash.h"
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as memory holds them");

static const char SIGNATURE[8] = "\x89SKEL\r\n\x1a";
enum { VERSION = 1, WORD = 8 };
enum { CHECKSUM_AT = 8, VERSION_AT = 16, SIZE_AT = 24, COUNT_AT = 32, RECORDS_AT = 40 };

/* A record is these numbers, then its name and its type. */
typedef struct {
    int64_t size, dims, extents[SKEL_RECORD_AXES];
    uint64_t checksum;
} stored_numbers;

static uint64_t word_at(const char *bytes, size_t offset) {
    uint64_t word;
    memcpy(&word, bytes + offset, WORD);
    return word;
}

static uint64_t checksum_of(const char *header, size_t size) {
    return skel_sum_hashes(header + VERSION_AT, WORD, 0, (int64_t)(size - VERSION_AT) / WORD);
}

static void write_number_type(FILE *text, skel_kind kind) {
    fprintf(text, "%c%zu", skel_kinds[kind].letter, skel_kinds[kind].type.size);
}

char *skel_record_type(const skel_type *type) {
    const skel_layout layout = skel_layout_of(type);
    char *spelling;
    size_t size;
    FILE *text = skel_open_text(&spelling, &size);
    for (const skel_member *m = layout.members; m < layout.members + layout.count; m++) {
        if (m->name) fprintf(text, "%s%s:", m == layout.members ? "" : ",", m->name);
        write_number_type(text, m->kind);
        if (m->name) fprintf(text, "*%zu@%zu", m->bytes / skel_kinds[m->kind].type.size, m->offset);
    }
    fclose(text);
    return spelling;
}

static void write_string(FILE *stream, const char *string) {
    fputs(string, stream);
    fwrite((char[WORD]){0}, 1, WORD - strlen(string) % WORD, stream);
}

char *skel_checkpoint_format(skel_checkpoint_header header, size_t *size) {
    char *bytes;
    FILE *stream = skel_open_text(&bytes, size);
    fwrite(SIGNATURE, 1, sizeof SIGNATURE, stream);
    fwrite((int64_t[]){0, VERSION, 0, header.count}, WORD, 4, stream);
    for (const skel_record *r = header.records; r < header.records + header.count; r++) {
        stored_numbers numbers = {r->size, r->dims, .checksum = r->checksum};
        memcpy(numbers.extents, r->extents, sizeof numbers.extents);
        fwrite(&numbers, sizeof numbers, 1, stream);
        write_string(stream, r->name);
        write_string(stream, r->type);
    }
    fclose(stream);
    memcpy(bytes + SIZE_AT, &(uint64_t){*size}, WORD);
    memcpy(bytes + CHECKSUM_AT, &(uint64_t){checksum_of(bytes, *size)}, WORD);
    return bytes;
}

bool skel_checkpoint_measure(const char *bytes, size_t size, int64_t file_size,
                             size_t *header_size) {
    if (size == 0) return skel_refuse("it is empty");
    if (memcmp(bytes, SIGNATURE, size < sizeof SIGNATURE ? size : sizeof SIGNATURE) != 0)
        return skel_refuse("it is not a checkpoint, or its signature is damaged");
    if (size < SKEL_CHECKPOINT_PREFIX) return skel_refuse("it is truncated within its header");
    const uint64_t stated = word_at(bytes, SIZE_AT);
    if (stated < RECORDS_AT || stated > SKEL_CHECKPOINT_MAX_HEADER || stated % WORD)
        return skel_refuse("its header is damaged: it claims to have %lu bytes", stated);
    if (stated > (uint64_t)file_size)
        return skel_refuse("it is truncated or damaged: its header claims %lu of its %ld bytes",
                           stated, file_size);
    *header_size = stated;
    return true;
}

/* What is left of a header: a multiple of WORD bytes. */
typedef struct {
    const char *next;
    size_t left;
} cursor;

static const char *take(cursor *at, size_t size) {
    if (size > at->left) return NULL;
    at->left -= size;
    return (at->next += size) - size;
}

static const char *take_string(cursor *at) {
    return take(at, strnlen(at->next, at->left) / WORD * WORD + WORD);
}

/* Each extent of an empty entry counts too, so that no product of them can overflow. */
static bool is_plausible(const skel_record *record) {
    int64_t bytes = record->size;
    if (bytes < 1 || record->dims < 0 || record->dims > SKEL_RECORD_AXES) return false;
    for (int axis = 0; axis < SKEL_RECORD_AXES; axis++) {
        const int64_t extent = record->extents[axis];
        if (extent < 0 || (axis >= record->dims && extent != 1) ||
            __builtin_mul_overflow(bytes, skel_greater(extent, 1), &bytes))
            return false;
    }
    return true;
}

static bool take_record(cursor *at, skel_record *record) {
    stored_numbers numbers;
    const char *stored = take(at, sizeof numbers);
    if (!stored) return false;
    memcpy(&numbers, stored, sizeof numbers);
    *record = (skel_record){.size = numbers.size, numbers.dims, .checksum = numbers.checksum};
    memcpy(record->extents, numbers.extents, sizeof numbers.extents);
    record->name = take_string(at);
    record->type = take_string(at);
    return record->name && record->type && is_plausible(record);
}

static bool parse_records(cursor at, int64_t offset, int64_t file_size,
                          skel_checkpoint_header header) {
    for (int k = 0; k < header.count; k++) {
        skel_record *record = &header.records[k];
        if (!take_record(&at, record))
            return skel_refuse("its header is damaged: entry %d makes no sense", k);
        const int64_t bytes = skel_record_count(record) * record->size;
        if (bytes > file_size - offset)
            return skel_refuse("it is truncated: '%.255s' has only %ld of its %ld bytes",
                               record->name, file_size - offset, bytes);
        record->offset = offset;
        offset += bytes;
    }
    if (at.left) return skel_refuse("its header is damaged: it goes on after its last entry");
    return offset == file_size ||
           skel_refuse("it is damaged: %ld bytes follow its end", file_size - offset);
}

bool skel_checkpoint_parse(const char *bytes, size_t size, int64_t file_size,
                           skel_checkpoint_header *header) {
    *header = (skel_checkpoint_header){0};
    size_t header_size = 0;
    if (!skel_checkpoint_measure(bytes, size, file_size, &header_size)) return false;
    if (header_size > size) return skel_refuse("it is truncated within its header");
    if (word_at(bytes, CHECKSUM_AT) != checksum_of(bytes, header_size))
        return skel_refuse("its header is damaged: the checksum does not match");
    const uint64_t version = word_at(bytes, VERSION_AT), count = word_at(bytes, COUNT_AT);
    if (version != VERSION)
        return skel_refuse("it has format version %lu, but libskel " SKEL_VERSION " knows only %d",
                           version, VERSION);
    const cursor records = {bytes + RECORDS_AT, header_size - RECORDS_AT};
    if (count > SKEL_CHECKPOINT_MAX_ENTRIES || count > records.left / sizeof(stored_numbers))
        return skel_refuse("its header is damaged: it claims to have %lu entries", count);
    *header = (skel_checkpoint_header){(int)count, skel_allocate(count, sizeof(skel_record))};
    return parse_records(records, (int64_t)header_size, file_size, *header);
}
