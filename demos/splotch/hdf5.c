/* The HDF5 snapshots of Gadget, SWIFT and their kin. */
#include "demos/splotch/piece.h"

#include <errno.h>
#include <hdf5.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ENTRIES = 32, MAX_ALIASES = 4 };

/* Holds a compressed chunk of 2^20 rows of doubles, which batches would otherwise unpack anew. */
enum { CHUNK_CACHE_BYTES = 32 << 20 };

/* A label of the binary formats, and the datasets that may stand for it. */
static const char *const ALIASES[][MAX_ALIASES] = {
    {"POS", "Coordinates"},
    {"VEL", "Velocities"},
    {"ID", "ParticleIDs"},
    {"MASS", "Masses"},
    {"U", "InternalEnergy", "InternalEnergies"},
    {"RHO", "Density", "Densities"},
    {"HSML", "SmoothingLength", "SmoothingLengths"},
    {"AGE", "StellarFormationTime", "BirthScaleFactors", "FormationTime"}};

typedef struct {
    hid_t file, dataset;
    hsize_t width;
} hdf5;

/* Drops a handle of any kind, unless the call that should have made it failed. */
static void release(hid_t handle) {
    if (handle > 0) H5Idec_ref(handle);
}

static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *file) {
    if (depth == 0) piece_mention(file, error->desc);
    return 0;
}

/* Must directly follow the call that failed. */
static bool refuse_as_library(piece *file) {
    piece_refuse(file, "HDF5 reports:");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, file);
    return false;
}

/* Returns the number of entries, which is 0 if the attribute is absent or no short list. */
static int read_attribute(const hdf5 *in, const char *name, double entries[MAX_ENTRIES]) {
    memset(entries, 0, MAX_ENTRIES * sizeof *entries);
    const hid_t attribute = H5Aopen_by_name(in->file, "Header", name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const bool is_read =
        count > 0 && count <= MAX_ENTRIES && H5Aread(attribute, H5T_NATIVE_DOUBLE, entries) >= 0;
    release(space);
    release(attribute);
    return is_read ? (int)count : 0;
}

static bool is_count(double number) {
    return number >= 0 && number <= 0x1p53 && number == floor(number);
}

static bool read_header(piece *file) {
    const hdf5 *in = file->state;
    double count[MAX_ENTRIES], total[MAX_ENTRIES], mass[MAX_ENTRIES], other[MAX_ENTRIES];
    if (!read_attribute(in, "NumPart_ThisFile", count))
        return piece_refuse(file, "it has no Header group with the attribute NumPart_ThisFile");
    read_attribute(in, "NumPart_Total", total);
    read_attribute(in, "MassTable", mass);
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        if (!is_count(count[type]))
            return piece_refuse(file, "its header counts %g particles of type %d", count[type],
                                type);
        file->header.count[type] = (int64_t)count[type];
        file->header.total[type] = is_count(total[type]) ? (uint32_t)(uint64_t)total[type] : 0;
        file->header.mass[type] = mass[type];
    }
    const int sides = read_attribute(in, "BoxSize", other);
    for (int axis = 0; axis < 3; axis++) file->header.box[axis] = other[sides > 1 ? axis : 0];
    read_attribute(in, "NumFilesPerSnapshot", other);
    file->header.pieces = is_count(*other) ? (int64_t)*other : 0;
    return true;
}

static hid_t open_dataset(hid_t group, const char *label) {
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, CHUNK_CACHE_BYTES, 1);
    hid_t dataset = H5Dopen2(group, label, access);
    for (size_t k = 0; k < sizeof ALIASES / sizeof *ALIASES; k++)
        for (int n = 1; n < MAX_ALIASES && ALIASES[k][n]; n++)
            if (dataset < 0 && !strcmp(label, ALIASES[k][0]))
                dataset = H5Dopen2(group, ALIASES[k][n], access);
    release(access);
    return dataset;
}

static herr_t mention_name(hid_t group SKEL_UNUSED, const char *name,
                           const H5L_info_t *link SKEL_UNUSED, void *file) {
    piece_mention(file, name);
    return 0;
}

/* The files behind a virtual dataset are named from the folder of its own. */
static bool has_sources(const hdf5 *in, hid_t layout) {
    char own[PATH_MAX] = "", name[PATH_MAX] = "", beside[2 * PATH_MAX];
    size_t count = 0;
    H5Fget_name(in->file, own, sizeof own);
    H5Pget_virtual_count(layout, &count);
    const char *slash = strrchr(own, '/');
    for (size_t k = 0; k < count; k++) {
        H5Pget_virtual_filename(layout, k, name, sizeof name);
        snprintf(beside, sizeof beside, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, name);
        if (access(beside, R_OK) && access(name, R_OK)) return false;
    }
    return count > 0;
}

/* For what was never written, the library makes up zeros without complaint. */
static bool is_stored(const hdf5 *in, hid_t space, const hsize_t sides[2], int rank) {
    const hid_t layout = H5Dget_create_plist(in->dataset);
    hsize_t chunk[2] = {1, 1}, stored = 0, needed = 1, file_bytes = 0;
    if (H5Pget_layout(layout) == H5D_VIRTUAL) {
        stored = has_sources(in, layout);
    } else if (H5Pget_chunk(layout, rank, chunk) == rank) {
        for (int axis = 0; axis < 2; axis++) needed *= (sides[axis] - 1) / chunk[axis] + 1;
        H5Dget_num_chunks(in->dataset, space, &stored);
    } else {
        H5Fget_filesize(in->file, &file_bytes);
        needed = sides[0] * sides[1];
        stored = needed <= file_bytes ? H5Dget_storage_size(in->dataset) : 0;
    }
    release(layout);
    return stored >= needed;
}

static bool check_dataset(piece *file, const block_request *request, hid_t space) {
    const hdf5 *in = file->state;
    const int rank = H5Sget_simple_extent_ndims(space);
    const int64_t count = file->header.count[request->type];
    hsize_t sides[2] = {0, 1};
    if (rank == 1 || rank == 2) H5Sget_simple_extent_dims(space, sides, NULL);
    if (sides[0] != (hsize_t)count || sides[1] != in->width)
        return piece_refuse(file,
                            "block %s of PartType%d has %llu x %llu numbers, not %" PRId64 " x %d",
                            request->label, request->type, (unsigned long long)sides[0],
                            (unsigned long long)sides[1], count, request->width);
    return is_stored(in, space, sides, rank) ||
           piece_refuse(file, "the numbers in block %s of PartType%d are missing", request->label,
                        request->type);
}

static bool select_block(piece *file, const block_request *request) {
    hdf5 *in = file->state;
    char name[32];
    snprintf(name, sizeof name, "PartType%d", request->type);
    const hid_t group = H5Gopen2(in->file, name, H5P_DEFAULT);
    if (group < 0) return piece_refuse(file, "it has no group %s, which its header counts", name);
    release(in->dataset);
    in->dataset = open_dataset(group, request->label);
    in->width = (hsize_t)request->width;
    if (in->dataset < 0) {
        piece_refuse(file, "it has no block %s in %s, only:", request->label, name);
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, mention_name, file);
    }
    release(group);
    const hid_t space = H5Dget_space(in->dataset);
    const bool is_sound = in->dataset > 0 && check_dataset(file, request, space);
    release(space);
    return is_sound;
}

static bool read_rows(piece *file, int64_t first, int64_t count, float *rows) {
    const hdf5 *in = file->state;
    const hsize_t start[2] = {(hsize_t)first}, sides[2] = {(hsize_t)count, in->width};
    const hid_t stored = H5Dget_space(in->dataset);
    const hid_t wanted = H5Screate_simple(H5Sget_simple_extent_ndims(stored), sides, NULL);
    const bool is_read =
        (H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, sides, NULL) >= 0 &&
         H5Dread(in->dataset, H5T_NATIVE_FLOAT, wanted, stored, H5P_DEFAULT, rows) >= 0) ||
        refuse_as_library(file);
    release(wanted);
    release(stored);
    return is_read;
}

static void close_file(piece *file) {
    hdf5 *in = file->state;
    release(in->dataset);
    release(in->file);
    free(in);
}

bool hdf5_is_recognised(const char *path) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return H5Fis_hdf5(path) > 0;
}

bool hdf5_open(piece *file, const char *path) {
    static const piece_format FORMAT = {select_block, read_rows, close_file};
    hdf5 *in = file->state = calloc(1, sizeof *in);
    if (!in) return piece_refuse(file, "%s", strerror(ENOMEM));
    file->format = &FORMAT;
    in->file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    return in->file < 0 ? refuse_as_library(file) : read_header(file);
}
