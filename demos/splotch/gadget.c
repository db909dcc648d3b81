/* Gadget's binary formats. Both are runs of records; format 2 names each in a record before it. */
#include "demos/splotch/piece.h"

#include <byteswap.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MARKER_BYTES = 4, NAME_BYTES = 4, NAME_RECORD_BYTES = 8, MAX_RECORDS = 1024 };
enum { ALL_TYPES = (1 << PARTICLE_TYPES) - 1 };

typedef struct {
    uint32_t count[PARTICLE_TYPES];
    double mass[PARTICLE_TYPES], time, redshift;
    int32_t forms_stars, has_feedback;
    uint32_t total[PARTICLE_TYPES];
    int32_t cools, pieces;
    double box;
    char rest[120];
} stored_header;
_Static_assert(sizeof(stored_header) == 256, "the header has no padding");

typedef struct {
    char name[NAME_BYTES + 1];
    int64_t offset, bytes;
} record;

/* Where the rows of one type are. */
typedef struct {
    int64_t offset;
    int width, number_bytes;
    bool is_integer;
} selection;

typedef struct {
    FILE *stream;
    int64_t size;
    bool is_swapped, has_names;
    stored_header header;
    record records[MAX_RECORDS]; /* the header is the first */
    int record_count;
    int usual_bytes; /* of a number, as in the positions */
    selection chosen;
    uint64_t wide[3 * PIECE_BATCH];
} gadget;

static bool read_at(piece *file, int64_t offset, void *into, size_t bytes) {
    FILE *stream = ((gadget *)file->state)->stream;
    if (!fseeko(stream, offset, SEEK_SET) && fread(into, 1, bytes, stream) == bytes) return true;
    return piece_refuse(file, "%s", feof(stream) ? "the file is cut short" : strerror(errno));
}

/* Brings numbers of 4 or 8 bytes into this machine's order. */
static void put_in_order(const gadget *in, void *numbers, size_t bytes, int number_bytes) {
    typedef uint32_t __attribute__((may_alias)) narrow;
    typedef uint64_t __attribute__((may_alias)) wide;
    if (in->is_swapped && number_bytes == 4)
        for (narrow *x = numbers, *end = x + bytes / 4; x < end; x++) *x = bswap_32(*x);
    if (in->is_swapped && number_bytes == 8)
        for (wide *x = numbers, *end = x + bytes / 8; x < end; x++) *x = bswap_64(*x);
}

static bool read_marker(piece *file, int64_t offset, uint32_t *marker) {
    if (!read_at(file, offset, marker, sizeof *marker)) return false;
    put_in_order(file->state, marker, sizeof *marker, sizeof *marker);
    return true;
}

/* Measures the record at `*offset`, and moves past it. A marker holds its length modulo 2^32. */
static bool measure(piece *file, int64_t *offset, record *found) {
    const int64_t room = ((gadget *)file->state)->size - *offset - 2 * MARKER_BYTES;
    uint32_t opening = 0, closing = 0;
    if (!read_marker(file, *offset, &opening)) return false;
    if (opening > room)
        return piece_refuse(
            file, "the file is cut short: the record at byte %" PRId64 " lacks %" PRId64 " bytes",
            *offset, opening - room);
    found->offset = *offset + MARKER_BYTES;
    for (found->bytes = opening; found->bytes <= room; found->bytes += INT64_C(1) << 32) {
        if (!read_marker(file, found->offset + found->bytes, &closing)) return false;
        if (closing != opening) continue;
        *offset = found->offset + found->bytes + MARKER_BYTES;
        return true;
    }
    return piece_refuse(file, "the record at byte %" PRId64 " is damaged: its lengths differ",
                        *offset);
}

static bool read_name(piece *file, int64_t *offset, char name[NAME_BYTES + 1]) {
    const int64_t start = *offset;
    record label = {0};
    if (!measure(file, offset, &label)) return false;
    if (label.bytes != NAME_RECORD_BYTES)
        return piece_refuse(file, "the block at byte %" PRId64 " has no name", start);
    if (!read_at(file, label.offset, name, NAME_BYTES)) return false;
    for (size_t length = strlen(name); length && name[length - 1] == ' ';) name[--length] = '\0';
    return true;
}

static bool list_records(piece *file) {
    gadget *in = file->state;
    uint32_t first = 0;
    if (!read_marker(file, 0, &first)) return false;
    in->is_swapped = first > UINT16_MAX;
    put_in_order(in, &first, sizeof first, sizeof first);
    if (!first || first > UINT16_MAX)
        return piece_refuse(file, "it is neither a Gadget snapshot nor an HDF5 file");
    in->has_names = first == NAME_RECORD_BYTES;
    for (int64_t offset = 0; offset < in->size; in->record_count++) {
        if (in->record_count == MAX_RECORDS)
            return piece_refuse(file, "it has more than %d blocks", MAX_RECORDS);
        record *next = &in->records[in->record_count];
        if (in->has_names && !read_name(file, &offset, next->name)) return false;
        if (!measure(file, &offset, next)) return false;
    }
    return true;
}

static bool read_header(piece *file) {
    gadget *in = file->state;
    stored_header *stored = &in->header;
    if (in->records[0].bytes != sizeof *stored)
        return piece_refuse(file, "its header has %" PRId64 " bytes, not the 256 of Gadget-2",
                            in->records[0].bytes);
    if (!read_at(file, in->records[0].offset, stored, sizeof *stored)) return false;
    put_in_order(in, stored->count, sizeof stored->count, 4);
    put_in_order(in, stored->mass, sizeof stored->mass, 8);
    put_in_order(in, stored->total, sizeof stored->total, 4);
    put_in_order(in, &stored->pieces, sizeof stored->pieces, 4);
    put_in_order(in, &stored->box, sizeof stored->box, 8);
    file->header =
        (piece_header){.box = {stored->box, stored->box, stored->box}, .pieces = stored->pieces};
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        file->header.count[type] = stored->count[type];
        file->header.total[type] = stored->total[type];
        file->header.mass[type] = stored->mass[type];
    }
    return true;
}

static int64_t rows_of(const piece *file, int types) {
    int64_t rows = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (types >> type & 1) rows += file->header.count[type];
    return rows;
}

static bool is_listed(const char *name, const char *list) {
    char padded[NAME_BYTES + 3];
    snprintf(padded, sizeof padded, " %.4s ", name);
    return strstr(list, padded);
}

/* The types that a block of this name usually holds; none if the name is not a common one. */
static int usual_types(const piece *file, const char *name) {
    if (is_listed(name, " POS VEL ID POT ACCE ")) return ALL_TYPES;
    if (is_listed(name, " U RHO HSML NE NH SFR ")) return 1 << GAS;
    if (is_listed(name, " AGE HSMS ")) return 1 << STARS;
    int types = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (!strcmp(name, "MASS") && file->header.mass[type] == 0) types |= 1 << type;
    return types;
}

static int usual_width(const char *name) { return is_listed(name, " POS VEL ACCE ") ? 3 : 1; }

/* The bytes of a number, 4 or 8, with which the block would hold those types; otherwise 0. */
static int number_bytes(const piece *file, const record *block, int types, int width) {
    const int64_t numbers = rows_of(file, types) * width;
    return !numbers ? 0 : block->bytes == 4 * numbers ? 4 : block->bytes == 8 * numbers ? 8 : 0;
}

static int fits_as(const piece *file, int index, const char *name) {
    const gadget *in = file->state;
    if (index >= in->record_count) return 0;
    return number_bytes(file, &in->records[index], usual_types(file, name), usual_width(name));
}

/* Format 1 has only the order and the lengths to go by. Between RHO and HSML, a run with cooling
   has NE and NH, or other abundances that leave the place of HSML in doubt. */
static const char *names_after_density(const piece *file, int next) {
    const stored_header *header = &((gadget *)file->state)->header;
    int gas_blocks = 0;
    while (fits_as(file, next + gas_blocks, "RHO")) gas_blocks++;
    if (!header->cools || gas_blocks <= 1) return header->forms_stars ? "HSML SFR" : "HSML";
    if (header->forms_stars)
        return gas_blocks == 2 ? "HSML SFR" : gas_blocks == 4 ? "NE NH HSML SFR" : "";
    return gas_blocks == 3 ? "NE NH HSML" : "";
}

/* Gives the records from `next` on those of the names that fit. Returns the first record left. */
static int name_in_turn(piece *file, int next, const char *names) {
    gadget *in = file->state;
    char name[NAME_BYTES + 1];
    for (int used; sscanf(names, "%4s%n", name, &used) == 1; names += used)
        if (fits_as(file, next, name)) memcpy(in->records[next++].name, name, sizeof name);
    return next;
}

static void name_by_position(piece *file) {
    const gadget *in = file->state;
    int next = fits_as(file, 1, "POS") ? 1 : 2; /* some codes write a second header */
    next = name_in_turn(file, next, "POS");
    if (!fits_as(file, next - 1, "POS")) return;
    next = name_in_turn(file, next, "VEL ID MASS U RHO");
    next = name_in_turn(file, next, names_after_density(file, next));
    if (in->header.count[GAS] == in->header.count[STARS] && in->header.cools) return;
    name_in_turn(file, next, "AGE HSMS");
}

/* Every block also answers to its number, from 1 after the header. */
static const char *number_of(int index, char digits[16]) {
    snprintf(digits, 16, "%d", index);
    return digits;
}

static const record *find(piece *file, const char *label) {
    const gadget *in = file->state;
    char digits[16];
    for (int k = 1; k < in->record_count; k++)
        if (!strcmp(label, in->records[k].name) || !strcmp(label, number_of(k, digits)))
            return &in->records[k];
    piece_refuse(file, "it has no block %s, only:", label);
    for (int k = 1; k < in->record_count; k++)
        piece_mention(file, *in->records[k].name ? in->records[k].name : number_of(k, digits));
    return NULL;
}

static int64_t rows_before(const piece *file, int types, int type) {
    return rows_of(file, types & ((1 << type) - 1));
}

/* The types that the block's length allows: 0 if there are none, or -1 if they disagree. */
static int deduce_types(const piece *file, const record *block, const block_request *request,
                        int bytes) {
    int found = 0;
    for (int types = 1; types <= ALL_TYPES; types++) {
        if (!(types >> request->type & 1)) continue;
        if (number_bytes(file, block, types, request->width) != bytes) continue;
        if (found &&
            rows_before(file, types, request->type) != rows_before(file, found, request->type))
            return -1;
        found = types;
    }
    return found;
}

/* The user's mask counts if it fits the block, then its name, then its length. 0 after a refusal.
 */
static int types_of(piece *file, const record *block, const block_request *request) {
    const gadget *in = file->state;
    const char *label = request->label;
    const int type = request->type, width = request->width, usual = usual_types(file, block->name);
    if (request->present > 0 && request->present >> type & 1 &&
        number_bytes(file, block, request->present, width))
        return request->present;
    if (usual && usual_width(block->name) != width)
        return piece_refuse(file, "block %s has %d numbers a particle, not %d", label,
                            usual_width(block->name), width);
    if (number_bytes(file, block, usual, width))
        return usual >> type & 1
                   ? usual
                   : piece_refuse(file, "block %s holds no particles of type %d", label, type);
    int types = deduce_types(file, block, request, in->usual_bytes);
    if (!types) types = deduce_types(file, block, request, in->usual_bytes == 4 ? 8 : 4);
    if (types < 0)
        return piece_refuse(file,
                            "the length of block %s leaves open which types it holds; give "
                            "their mask in the slot's _present key",
                            label);
    if (!types)
        return piece_refuse(file,
                            "the %" PRId64 " bytes of block %s do not fit the header's counts"
                            ", with %d numbers a particle and type %d among them",
                            block->bytes, label, width, type);
    return types;
}

static bool select_block(piece *file, const block_request *request) {
    const record *block = find(file, request->label);
    const int types = block ? types_of(file, block, request) : 0;
    if (!types) return false;
    const int bytes = number_bytes(file, block, types, request->width);
    ((gadget *)file->state)->chosen = (selection){
        block->offset + rows_before(file, types, request->type) * request->width * bytes,
        request->width, bytes, !strcmp(block->name, "ID")};
    return true;
}

#define CONVERT(T, to, from, count)                                                                \
    for (size_t k = 0; k < (count); k++) {                                                         \
        T number;                                                                                  \
        memcpy(&number, (const char *)(from) + k * sizeof number, sizeof number);                  \
        (to)[k] = (float)number;                                                                   \
    }

static bool read_rows(piece *file, int64_t first, int64_t count, float *rows) {
    gadget *in = file->state;
    const selection at = in->chosen;
    const size_t numbers = (size_t)(count * at.width), bytes = numbers * (size_t)at.number_bytes;
    void *stored = at.number_bytes == sizeof *rows ? (void *)rows : in->wide;
    if (!read_at(file, at.offset + first * at.width * at.number_bytes, stored, bytes)) return false;
    put_in_order(in, stored, bytes, at.number_bytes);
    if (at.is_integer && at.number_bytes == 4) CONVERT(uint32_t, rows, stored, numbers)
    if (at.is_integer && at.number_bytes == 8) CONVERT(uint64_t, rows, stored, numbers)
    if (!at.is_integer && at.number_bytes == 8) CONVERT(double, rows, stored, numbers)
    return true;
}

static void close_file(piece *file) {
    fclose(((gadget *)file->state)->stream);
    free(file->state);
}

static bool check_positions(piece *file) {
    gadget *in = file->state;
    const int64_t particles = rows_of(file, ALL_TYPES);
    if (particles > in->size / (int64_t)sizeof(float[3]))
        return piece_refuse(
            file, "its header counts %" PRId64 " particles, too many for its %" PRId64 " bytes",
            particles, in->size);
    const record *block = find(file, "POS");
    in->usual_bytes = block ? number_bytes(file, block, ALL_TYPES, 3) : 0;
    return in->usual_bytes || !particles ||
           piece_refuse(file,
                        "it has no block of positions for the %" PRId64
                        " particles that its header counts",
                        particles);
}

bool gadget_open(piece *file, FILE *stream) {
    static const piece_format FORMAT = {select_block, read_rows, close_file};
    gadget *in = file->state = calloc(1, sizeof *in);
    if (!in) {
        fclose(stream);
        return piece_refuse(file, "%s", strerror(ENOMEM));
    }
    file->format = &FORMAT;
    in->stream = stream;
    if (fseeko(stream, 0, SEEK_END) || (in->size = ftello(stream)) < 0)
        return piece_refuse(file, "%s", strerror(errno));
    if (!list_records(file) || !read_header(file)) return false;
    if (!in->has_names) name_by_position(file);
    return check_positions(file);
}
