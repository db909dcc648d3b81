#include "dist/npy.h"

#include "dist/npy_header.h"
#include "dist/shared_file.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An open file, and where the elements start in it. */
typedef struct {
    skel_data *data;
    skel_shared_file file;
    int64_t data_offset;
} open_npy;

static bool read_elements(const open_npy *npy, int64_t first, void *bytes, int64_t count) {
    const int64_t size = (int64_t)npy->data->type.size;
    return skel_shared_move(&npy->file, npy->data_offset + first * size, bytes,
                            (size_t)(count * size));
}

bool skel_npy_save(skel_data *data, const char *path) {
    size_t header_size;
    char *header = skel_npy_format(&data->type, data->shape, &header_size);
    const int64_t start = (int64_t)header_size;
    skel_shared_file file;
    bool ok =
        skel_shared_create(&file, data->team, path, start + data->shape.rows * data->row_bytes);
    if (ok) {
        const char *cells = skel_data_host_rows(data, data->local, SKEL_READ);
        ok = data->team->rank > 0 || skel_shared_move(&file, 0, header, header_size);
        ok = ok && skel_shared_write(&file, start, &data->type, cells,
                                     skel_cells_of(data, data->local), NULL);
        ok = skel_shared_close(&file, ok);
    }
    free(header);
    return ok || skel_refuse("cannot write %s: %s", path, skel_last_error());
}

static bool holds_all_elements(const skel_npy_header *header, size_t element_size,
                               int64_t file_size) {
    const long double needed =
        (long double)header->shape.rows * header->shape.cols * header->shape.layers * element_size;
    if (needed <= file_size - header->data_offset) return true;
    return skel_refuse(
        "it is truncated: %s elements need %.0Lf bytes after the header, but %ld are there",
        skel_say_shape(header->shape).text, needed, file_size - header->data_offset);
}

static bool read_header(const char *path, const skel_type *expected, skel_npy_header *header) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return skel_refuse("%s", strerror(errno));
    char *bytes = skel_allocate(SKEL_NPY_HEADER_LIMIT, 1);
    struct stat status;
    const ssize_t size =
        fstat(file, &status) == 0 ? pread(file, bytes, SKEL_NPY_HEADER_LIMIT, 0) : -1;
    const bool ok =
        size < 0
            ? skel_refuse("%s", strerror(errno))
            : skel_npy_parse(bytes, (size_t)size, expected, header) &&
                  holds_all_elements(header,
                                     (expected ? *expected : skel_kinds[header->kind].type).size,
                                     status.st_size);
    free(bytes);
    close(file);
    return ok;
}

/* Reads a tile of a file that is stored by columns. Short columns are read in full, many at once.
 */
static bool read_tile(const open_npy *npy, skel_rect tile, bool in_full, char *buffer,
                      char *cells) {
    const skel_data *data = npy->data;
    const int64_t size = (int64_t)data->type.size, height = skel_length(tile.rows);
    const int64_t width = skel_length(tile.cols), pitch = in_full ? data->shape.rows : height;
    if (in_full && !read_elements(npy, tile.cols.begin * pitch, buffer, width * pitch))
        return false;
    for (int64_t j = 0; !in_full && j < width; j++)
        if (!read_elements(npy, (tile.cols.begin + j) * data->shape.rows + tile.rows.begin,
                           buffer + j * pitch * size, height))
            return false;
    const char *from = buffer + (in_full ? tile.rows.begin : 0) * size;
    char *to = cells + (tile.rows.begin - data->local.begin) * data->row_bytes;
    const skel_shape shape = data->shape;
    for (int64_t j = tile.cols.begin, run; j < tile.cols.end;
         j += run) { /* a cube's come layer by layer */
        run = skel_lesser(tile.cols.end - j, shape.cols - j % shape.cols);
        const int64_t cell = j % shape.cols * shape.layers + j / shape.cols;
        for (int64_t i = 0; i < height; i++)
            skel_copy_column(to + i * data->row_bytes + cell * size, shape.layers * size,
                             from + (i + (j - tile.cols.begin) * pitch) * size, pitch * size,
                             (size_t)size, run);
    }
    return true;
}

static bool read_by_columns(const open_npy *npy, char *cells) {
    const skel_data *data = npy->data;
    const int64_t capacity =
        skel_round_up(skel_divide_up(SKEL_FILE_BUFFER_BYTES, (int64_t)data->type.size), 32);
    const bool in_full = data->shape.rows <= capacity / 32;
    const int64_t height = in_full ? data->shape.rows : capacity / 32, width = capacity / height;
    char *buffer = skel_allocate((size_t)capacity, data->type.size);
    bool ok = true;
    for (int64_t i = data->local.begin; ok && i < data->local.end; i += height)
        for (int64_t j = 0; ok && j < data->row_cells; j += width) {
            const skel_rect tile = {{{i, skel_lesser(i + height, data->local.end)},
                                     {j, skel_lesser(j + width, data->row_cells)}}};
            ok = read_tile(npy, tile, in_full, buffer, cells);
        }
    free(buffer);
    return ok;
}

static void reverse_each(char *bytes, size_t total, size_t each) {
    for (char *number = bytes; number < bytes + total; number += each)
        for (char *low = number, *high = number + each - 1; low < high; low++, high--) {
            const char byte = *low;
            *low = *high;
            *high = byte;
        }
}

static bool read_rows(const open_npy *npy, const skel_npy_header *header) {
    skel_data *data = npy->data;
    const int64_t count = skel_length(data->local) * data->row_cells;
    if (count == 0) return true;
    char *cells = skel_data_host_rows(data, data->local, SKEL_OVERWRITE);
    const bool ok = header->fortran_order && data->row_cells > 1
                        ? read_by_columns(npy, cells)
                        : read_elements(npy, data->local.begin * data->row_cells, cells, count);
    if (header->swapped) /* a type's alignment is the size of each number in it */
        reverse_each(cells, (size_t)count * data->type.size, data->type.alignment);
    for (int64_t k = 0; data->type.kind == SKEL_BOOL && k < count; k++)
        cells[k] = (char)(cells[k] != 0);
    return ok;
}

skel_data *skel_npy_load(skel_team *team, const skel_type *expected, const char *path) {
    if (expected) skel_layout_of(expected);
    skel_npy_header header = {0};
    if (skel_agree(team, team->rank > 0 || read_header(path, expected, &header))) {
        team->transport->broadcast(team->comm, &header, sizeof header, 0);
        skel_data *data = skel_data_new(team, expected ? *expected : skel_kinds[header.kind].type,
                                        header.shape, NULL);
        open_npy npy = {.data = data, .data_offset = header.data_offset};
        if (data && skel_shared_open(&npy.file, team, path) &&
            skel_shared_close(&npy.file, read_rows(&npy, &header)))
            return data;
        if (data) skel_data_free(data);
    }
    skel_refuse("cannot load %s: %s", path, skel_last_error());
    return NULL;
}
