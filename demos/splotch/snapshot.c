#include "demos/splotch/snapshot.h"

#include "demos/common/failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PIECES = 1000000 };

typedef struct {
    char text[PATH_MAX + 32];
} piece_path;

static piece_path path_of(const snapshot *source, int64_t number) {
    piece_path path;
    if (source->is_numbered)
        snprintf(path.text, sizeof path.text, "%s.%" PRId64 "%s", source->stem, number,
                 source->extension);
    else
        snprintf(path.text, sizeof path.text, "%s%s", source->stem, source->extension);
    return path;
}

/* Tries the endings that Gadget gives a name. If none is there, the name stays as it is. */
static bool locate(snapshot *source, const snapshot_name *name) {
    snprintf(source->stem, sizeof source->stem, "%s", name->path);
    for (int form = 0; form < 4; form++) {
        source->is_numbered = (form % 2 == 1) != (name->pieces > 1);
        snprintf(source->extension, sizeof source->extension, "%s",
                 (form >= 2) != name->prefers_hdf5 ? ".hdf5" : "");
        if (!access(path_of(source, 0).text, F_OK)) return true;
    }
    source->is_numbered = false;
    *source->extension = '\0';
    return false;
}

bool snapshot_exists(const char *path) {
    snapshot source;
    snapshot_name name = {.pieces = -1};
    snprintf(name.path, sizeof name.path, "%s", path);
    return locate(&source, &name) && piece_is_recognised(path_of(&source, 0).text);
}

/* Turns the name of one piece, such as snap.3.hdf5, into the pattern of all. */
static bool generalise(snapshot *source) {
    piece_path path = path_of(source, 0);
    char *dot = strrchr(path.text, '.');
    const bool is_hdf5 = dot && (!strcasecmp(dot, ".hdf5") || !strcasecmp(dot, ".h5"));
    snprintf(source->extension, sizeof source->extension, "%s", is_hdf5 ? dot : "");
    if (is_hdf5) *dot = '\0';
    dot = strrchr(path.text, '.');
    if (!dot || !dot[1] || dot[1 + strspn(dot + 1, "0123456789")]) return false;
    source->stem[dot - path.text] = '\0';
    return source->is_numbered = true;
}

/* The request may be NULL. */
static bool try_open(piece *file, const snapshot *source, int64_t number,
                     const block_request *request) {
    return piece_open(file, path_of(source, number).text) &&
           (!request || file->format->select(file, request));
}

static __attribute__((noreturn)) void fail(piece *file, const snapshot *source, int64_t number) {
    piece_close(file);
    demo_fail("cannot read %s: %s", path_of(source, number).text, file->problem);
}

static piece_header header_of(const snapshot *source, int64_t number) {
    piece file;
    if (!try_open(&file, source, number, NULL)) fail(&file, source, number);
    piece_close(&file);
    return file.header;
}

/* Returns the number that the header gives. */
static int64_t count_pieces(snapshot *source, const snapshot_name *name) {
    locate(source, name);
    const piece_path first = path_of(source, 0);
    source->header = header_of(source, 0);
    const int64_t stated = source->header.pieces > 1 ? source->header.pieces : 1;
    const int64_t pieces = source->header.pieces = name->pieces > 0 ? name->pieces : stated;
    if (pieces > MAX_PIECES || (pieces > 1 && !source->is_numbered && !generalise(source)))
        demo_fail("%s is one of %" PRId64
                  " files, but the others cannot be found; numfiles=1 draws "
                  "it alone",
                  first.text, pieces);
    if (pieces < stated)
        fprintf(stderr,
                "%s: drawing %" PRId64 " of the snapshot's %" PRId64 " files, as numfiles "
                "says\n",
                first.text, pieces, stated);
    return stated;
}

static void add_up_pieces(snapshot *source, bool should_be_whole) {
    piece_header *all = &source->header;
    memset(all->count, 0, sizeof all->count);
    for (int64_t number = 0; number < all->pieces; number++) {
        const piece_header own = header_of(source, number);
        for (int type = 0; type < PARTICLE_TYPES; type++)
            if (__builtin_add_overflow(all->count[type], own.count[type], &all->count[type]))
                demo_fail("the files of %s count too many particles", source->stem);
        memcpy(source->counts[number], own.count, sizeof own.count);
    }
    for (int type = 0; should_be_whole && type < PARTICLE_TYPES; type++)
        if (all->total[type] && all->total[type] != (uint32_t)all->count[type])
            demo_fail("the files of %s have %" PRId64
                      " particles of type %d, but the header's total "
                      "is %" PRIu32,
                      source->stem, all->count[type], type, all->total[type]);
}

snapshot snapshot_open(const snapshot_name *name) {
    snapshot source = {0};
    const int64_t stated = skel_rank() == 0 ? count_pieces(&source, name) : 0;
    demo_agree();
    skel_broadcast(&source, sizeof source);
    const size_t pieces = (size_t)source.header.pieces;
    source.counts = demo_allocate(pieces, sizeof *source.counts);
    if (skel_rank() == 0) add_up_pieces(&source, stated > 1 && stated == source.header.pieces);
    demo_agree();
    skel_broadcast(&source.header, sizeof source.header);
    skel_broadcast(source.counts, pieces * sizeof *source.counts);
    return source;
}

void snapshot_close(snapshot *source) { free(source->counts); }

bool snapshot_has(const snapshot *source, const block_request *request) {
    bool has = true;
    for (int64_t number = 0; skel_rank() == 0 && has && number < source->header.pieces; number++) {
        if (!source->counts[number][request->type]) continue;
        piece file;
        has = try_open(&file, source, number, request);
        piece_close(&file);
    }
    skel_broadcast(&has, sizeof has);
    return has;
}

/* Reads the piece's rows into the columns, from their element `at` on. */
static bool read_span(piece *file, skel_range rows, int width, float *const columns[3],
                      int64_t at) {
    float triples[PIECE_BATCH][3];
    for (int64_t first = rows.begin; first < rows.end; first += PIECE_BATCH, at += PIECE_BATCH) {
        const int64_t count = rows.end - first < PIECE_BATCH ? rows.end - first : PIECE_BATCH;
        if (!file->format->read(file, first, count, width == 1 ? columns[0] + at : *triples))
            return false;
        for (int axis = 0; width > 1 && axis < 3 && columns[axis]; axis++)
            for (int64_t k = 0; k < count; k++) columns[axis][at + k] = triples[k][axis];
    }
    return true;
}

static void read_share(const snapshot *source, const block_request *request, skel_range share,
                       float *const columns[3]) {
    int64_t start = 0; /* the piece's first row among those of all */
    for (int64_t number = 0; number < source->header.pieces; number++) {
        const int64_t count = source->counts[number][request->type];
        const skel_range rows = {share.begin > start ? share.begin - start : 0,
                                 share.end < start + count ? share.end - start : count};
        piece file = {0};
        if (rows.begin < rows.end &&
            !(try_open(&file, source, number, request) &&
              read_span(&file, rows, request->width, columns, start + rows.begin - share.begin)))
            fail(&file, source, number);
        piece_close(&file);
        start += count;
    }
}

void snapshot_read(const snapshot *source, const block_request *request, skel_data *columns[3]) {
    for (int k = 0; k < request->width; k++)
        columns[k] = skel_array(float, source->header.count[request->type]);
    const double mass = source->header.mass[request->type];
    if (mass != 0 && request->width == 1 && !strcmp(request->label, "MASS")) {
        skel_fill(columns[0], (float)mass);
        return;
    }
    float *own[3] = {0};
    for (int k = 0; k < request->width; k++) own[k] = skel_view_write(float, columns[k]);
    read_share(source, request, skel_local_rows(columns[0]), own);
    demo_agree();
    for (int k = 0; k < request->width; k++) skel_view_end(columns[k]);
}
