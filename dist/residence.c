/* Where a rank's rows are: which device works on which, and which copy is current. */
#include "dist/device.h"

#include "dist/settings.h"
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
    return skel_gpu_number(data->team->devices, gpu);
}

static int64_t host_offset(const skel_data *data, int64_t row) {
    return (row - data->local.begin) * data->row_bytes;
}

/* Arrays leave some of a GPU free, so that those that come too late can stream through it. */
static bool has_room_for_array(const skel_data *data, const skel_share *share) {
    skel_device *gpu = gpu_of(data, share);
    const double bytes = (double)(skel_length(share->rows) * data->row_bytes);
    const double reserve = (1 - skel_settings.gpu_resident) * (double)gpu->memory_bytes;
    if (bytes == 0 || bytes < (skel_settings.gpu_resident > 0 ? reserve / 4096 : 0)) return true;
    if (bytes + reserve <= (double)gpu->free_bytes(gpu)) return true;
    if (bytes + reserve > (double)gpu->memory_bytes) return false;
    skel_memory_drop_kept();
    return bytes + reserve <= (double)gpu->free_bytes(gpu);
}

static void cut_into_shares(skel_data *data) {
    const skel_devices *devices = data->team->devices;
    const int64_t granule = data->split.is_in_blocks ? 1 : data->split.granule;
    const int64_t granules = skel_divide_up(skel_length(data->local), granule);
    const int64_t cpu_rows = llround(devices->cpu_share * (double)granules) * granule;
    const skel_range rest = {skel_lesser(data->local.begin + cpu_rows, data->local.end),
                             data->local.end};
    data->shares = skel_allocate((size_t)devices->gpu_count, sizeof *data->shares);
    for (int k = 0; k < devices->gpu_count; k++) {
        data->shares[k] = (skel_share){.rows = skel_slice(rest, k, devices->gpu_count, granule),
                                       .current_on_host = true,
                                       .current_on_gpu = true};
        data->is_streamed |= data->shape.dims == 1 && !has_room_for_array(data, &data->shares[k]);
    }
    if (!data->is_streamed) return;
    free(data->shares);
    data->shares = NULL;
}

bool skel_data_settle(skel_data *data, bool is_temp) {
    if (data->team->devices->gpu_count > 0 && data->host.size > 0) cut_into_shares(data);
    for (int k = 0; k < share_count(data); k++) {
        skel_share *share = &data->shares[k];
        skel_device *gpu = gpu_of(data, share);
        const int64_t bytes = skel_length(share->rows) * data->row_bytes;
        if (bytes == 0) continue;
        if (is_temp) {
            share->memory = skel_memory_borrow(gpu->memory, (size_t)bytes, 1);
            continue;
        }
        if (!skel_memory_new(&share->memory, gpu->memory, (size_t)bytes, 1)) return false;
        gpu->fill(gpu, share->memory.bytes, bytes, NULL, 1);
    }
    return true;
}

void skel_data_drop_copies(skel_data *data) {
    for (int k = 0; data->copies && k < data->team->devices->gpu_count; k++)
        skel_memory_free(&data->copies[k].memory);
    free(data->copies);
    data->copies = NULL;
    skel_memory_free(&data->replica);
}

void skel_data_vacate(skel_data *data, void (*release)(skel_memory *)) {
    for (int k = 0; k < share_count(data); k++) release(&data->shares[k].memory);
    free(data->shares);
    data->shares = NULL;
    release(&data->host);
    skel_data_drop_copies(data);
    skel_split_free(&data->split);
}

void skel_data_parts(const skel_data *data, bool host_only, skel_parts *parts) {
    const int shares = host_only ? 0 : share_count(data);
    const skel_range cpu_rows = {data->local.begin,
                                 shares ? data->shares->rows.begin : data->local.end};
    parts->at[0] = (skel_part){data->team->devices->host, cpu_rows};
    parts->count = skel_length(cpu_rows) > 0 && data->row_cells > 0;
    for (int k = 0; k < shares; k++)
        if (data->shares[k].memory.bytes)
            parts->at[parts->count++] =
                (skel_part){gpu_of(data, &data->shares[k]), data->shares[k].rows};
}

static char *gpu_cells(skel_data *data, skel_share *share, skel_access access) {
    if (!share->current_on_gpu && access & SKEL_READ)
        skel_copy_now(gpu_of(data, share), share->memory.bytes,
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
                skel_copy_now(gpu_of(data, share),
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
        skel_copy_now(at.gpu, element, at.on_gpu, data->type.size);
}

void skel_data_write_element(skel_data *data, int64_t row, int64_t col, const void *element) {
    const places at = places_of(data, row, col);
    if (at.on_host) memcpy(at.on_host, element, data->type.size);
    if (at.on_gpu) skel_copy_now(at.gpu, at.on_gpu, element, data->type.size);
    data->changes++;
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
