/* Where a rank's rows are: which device works on which, and which copy is current. */
#include "dist/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int share_count(const skel_data *data) {
    return data->shares ? data->team->devices->gpu_count : 0;
}

static skel_device *gpu_of(const skel_data *data, const skel_share *share) {
    return data->team->devices->gpus[share - data->shares];
}

static int number_of(const skel_data *data, const skel_device *gpu) {
    int number = 0;
    while (data->team->devices->gpus[number] != gpu) number++;
    return number;
}

static int64_t host_offset(const skel_data *data, int64_t row) {
    return (row - data->local.begin) * data->row_bytes;
}

bool skel_data_settle(skel_data *data, int64_t granule) {
    const skel_devices *devices = data->team->devices;
    if (devices->gpu_count == 0 || data->host.size == 0) return true;
    const int64_t granules = skel_divide_up(skel_length(data->local), granule);
    const int64_t cpu_rows = llround(devices->cpu_share * (double)granules) * granule;
    const skel_range rest = {skel_lesser(data->local.begin + cpu_rows, data->local.end),
                             data->local.end};
    data->shares = skel_allocate((size_t)devices->gpu_count, sizeof *data->shares);
    for (int k = 0; k < devices->gpu_count; k++) {
        skel_share *share = &data->shares[k];
        skel_device *gpu = devices->gpus[k];
        *share = (skel_share){.rows = skel_slice(rest, k, devices->gpu_count, granule),
                              .current_on_host = true,
                              .current_on_gpu = true};
        const int64_t bytes = skel_length(share->rows) * data->row_bytes;
        if (bytes == 0) continue;
        if (!skel_memory_new(&share->memory, gpu->memory, (size_t)bytes, 1)) return false;
        gpu->fill(gpu, share->memory.bytes, bytes, NULL, 1);
    }
    return true;
}

void skel_data_vacate(skel_data *data) {
    for (int k = 0; k < share_count(data); k++) {
        skel_memory_free(&data->shares[k].memory);
        skel_memory_free(&data->shares[k].whole);
    }
    free(data->shares);
    skel_memory_free(&data->host);
    skel_memory_free(&data->replica);
}

void skel_data_parts(const skel_data *data, bool host_only, skel_parts *parts) {
    const int shares = host_only ? 0 : share_count(data);
    const skel_range cpu_rows = {data->local.begin,
                                 shares ? data->shares->rows.begin : data->local.end};
    parts->at[0] = (skel_part){data->team->devices->host, cpu_rows};
    parts->count = skel_length(cpu_rows) > 0 && data->shape.cols > 0;
    for (int k = 0; k < shares; k++)
        if (data->shares[k].memory.bytes)
            parts->at[parts->count++] =
                (skel_part){gpu_of(data, &data->shares[k]), data->shares[k].rows};
}

/* Waits, so that the host may read or reuse its side at once. */
static void copy_now(skel_device *gpu, char *to, const char *from, size_t bytes) {
    gpu->copy(gpu, to, from, bytes);
    gpu->wait(gpu);
}

static char *gpu_cells(skel_data *data, skel_share *share, skel_access access) {
    if (!share->current_on_gpu && access & SKEL_READ)
        copy_now(gpu_of(data, share), share->memory.bytes,
                 data->host.bytes + host_offset(data, share->rows.begin), share->memory.size);
    share->current_on_gpu = true;
    if (access & SKEL_OVERWRITE) share->current_on_host = false;
    return share->memory.bytes;
}

char *skel_data_cells(skel_data *data, skel_part part, skel_access access) {
    if (access & SKEL_OVERWRITE) data->changes++;
    if (skel_is_gpu(part.device))
        return gpu_cells(data, &data->shares[number_of(data, part.device)], access);
    for (int k = 0; k < share_count(data); k++) {
        skel_share *share = &data->shares[k];
        if (skel_length(skel_overlap(share->rows, part.rows)) == 0) continue;
        if (!share->current_on_host) {
            if (access & SKEL_READ || !skel_covers(part.rows, share->rows))
                copy_now(gpu_of(data, share),
                         data->host.bytes + host_offset(data, share->rows.begin),
                         share->memory.bytes, share->memory.size);
            share->current_on_host = true;
        }
        if (access & SKEL_OVERWRITE) share->current_on_gpu = false;
    }
    return data->host.bytes + host_offset(data, part.rows.begin);
}

/* The two places of an element, each NULL unless it is current. */
typedef struct {
    char *on_host, *on_gpu;
    skel_device *gpu;
} places;

static places places_of(const skel_data *data, int64_t row, int64_t col) {
    const int64_t within_row = col * (int64_t)data->type.size;
    places found = {.on_host = data->host.bytes + host_offset(data, row) + within_row};
    for (int k = 0; k < share_count(data); k++) {
        const skel_share *share = &data->shares[k];
        if (!skel_has(share->rows, row)) continue;
        found.gpu = gpu_of(data, share);
        if (share->current_on_gpu)
            found.on_gpu =
                share->memory.bytes + (row - share->rows.begin) * data->row_bytes + within_row;
        if (!share->current_on_host) found.on_host = NULL;
    }
    return found;
}

void skel_data_read_element(skel_data *data, int64_t row, int64_t col, void *element) {
    const places at = places_of(data, row, col);
    if (at.on_host)
        memcpy(element, at.on_host, data->type.size);
    else if (at.on_gpu)
        copy_now(at.gpu, element, at.on_gpu, data->type.size);
}

void skel_data_write_element(skel_data *data, int64_t row, int64_t col, const void *element) {
    const places at = places_of(data, row, col);
    if (at.on_host) memcpy(at.on_host, element, data->type.size);
    if (at.on_gpu) copy_now(at.gpu, at.on_gpu, element, data->type.size);
    data->changes++;
}

static const char *whole_on_host(skel_data *data) {
    return data->uses_replica ? data->replica.bytes
                              : skel_data_host_rows(data, data->local, SKEL_READ);
}

/* A rank without rows has no shares, and makes empty ones to hold the copies. */
static const char *whole_on_gpu(skel_data *data, skel_device *gpu) {
    const size_t size = (size_t)(data->shape.rows * data->row_bytes);
    if (size == 0) return NULL;
    if (!data->shares) {
        data->shares = skel_allocate((size_t)data->team->devices->gpu_count, sizeof *data->shares);
        for (int k = 0; k < share_count(data); k++) data->shares[k].rows = data->local;
    }
    skel_share *share = &data->shares[number_of(data, gpu)];
    if (!data->uses_replica && share->memory.size == size) return gpu_cells(data, share, SKEL_READ);
    const int64_t changes = data->uses_replica ? data->replica_changes : data->changes;
    if (share->whole.bytes && share->whole_changes == changes) return share->whole.bytes;
    if (!share->whole.bytes && !skel_memory_new(&share->whole, gpu->memory, size, 1))
        skel_fail("cannot give a GPU a whole copy of %s elements: %s",
                  skel_say_shape(data->shape).text, skel_last_error());
    copy_now(gpu, share->whole.bytes, whole_on_host(data), size);
    share->whole_changes = changes;
    return share->whole.bytes;
}

skel_whole skel_data_whole(skel_data *data, skel_device *device) {
    const skel_rect grid = skel_grid_of(data->shape);
    return (skel_whole){skel_is_gpu(device) ? whole_on_gpu(data, device) : whole_on_host(data),
                        grid.rows.end, grid.cols.end};
}

void skel_spare_borrow(skel_spare *spare, const skel_data *data, const skel_parts *parts) {
    spare->host = skel_memory_borrow(NULL, data->host.size, data->team->ranks_on_node);
    spare->share_count =
        parts->count > 0 && skel_is_gpu(parts->at[parts->count - 1].device) ? share_count(data) : 0;
    for (int k = 0; k < spare->share_count; k++) {
        const skel_share *share = &data->shares[k];
        spare->shares[k] = (skel_share){.rows = share->rows};
        if (share->memory.bytes)
            spare->shares[k].memory =
                skel_memory_borrow(share->memory.space, share->memory.size, 1);
    }
}

char *skel_spare_cells(const skel_spare *spare, const skel_data *data, skel_part part) {
    if (skel_is_gpu(part.device)) return spare->shares[number_of(data, part.device)].memory.bytes;
    return spare->host.bytes + host_offset(data, part.rows.begin);
}

static void swap(skel_memory *a, skel_memory *b) {
    const skel_memory first = *a;
    *a = *b;
    *b = first;
}

void skel_spare_swap(skel_spare *spare, skel_data *data, const skel_parts *parts) {
    if (parts->count > 0 && !skel_is_gpu(parts->at->device)) swap(&spare->host, &data->host);
    for (int k = 0; k < spare->share_count; k++) {
        swap(&spare->shares[k].memory, &data->shares[k].memory);
        spare->shares[k].current_on_gpu = true;
        spare->shares[k].current_on_host = false;
    }
    for (int p = 0; p < parts->count; p++) skel_data_cells(data, parts->at[p], SKEL_OVERWRITE);
}

skel_data skel_spare_as_data(skel_spare *spare, const skel_data *data) {
    skel_data earlier = *data;
    earlier.host = spare->host;
    earlier.shares = spare->share_count ? spare->shares : NULL;
    return earlier;
}

void skel_spare_hand_back(skel_spare *spare) {
    skel_memory_hand_back(&spare->host);
    for (int k = 0; k < spare->share_count; k++) skel_memory_hand_back(&spare->shares[k].memory);
}
