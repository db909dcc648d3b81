/* The public calls on GPUs. */
#include "cuda/device.h"
#include "skel/checks.h"

static skel_device *enter_gpu(const skel_site *site, int gpu) {
    const skel_devices *devices = skel_query(site)->devices;
    if (gpu < 0 || gpu >= devices->gpu_count)
        skel_fail("there is no GPU number %d: this rank drives %d", gpu, devices->gpu_count);
    return devices->gpus[gpu];
}

int skel_list_gpus_at(const skel_site *site, skel_gpu_info *list, int capacity) {
    skel_active.site = *site;
    return (int)skel_greater(skel_cuda_list(list, list ? capacity : 0), 0);
}

int skel_gpus_at(const skel_site *site) { return skel_query(site)->devices->gpu_count; }

skel_gpu_info skel_gpu_describe_at(const skel_site *site, int gpu) {
    return skel_cuda_describe(enter_gpu(site, gpu));
}

struct CUstream_st *skel_gpu_stream_at(const skel_site *site, int gpu) {
    return skel_cuda_stream(enter_gpu(site, gpu));
}

void skel_gpu_set_stream_at(const skel_site *site, int gpu, struct CUstream_st *stream, bool own) {
    skel_cuda_set_stream(enter_gpu(site, gpu), stream, own);
}

static skel_range rows_on(const skel_data *data, int gpu) {
    return data->shares ? data->shares[gpu].rows : (skel_range){data->local.end, data->local.end};
}

skel_range skel_gpu_rows_at(const skel_site *site, const skel_data *data, int gpu) {
    enter_gpu(site, gpu);
    skel_check_container(data, "the container", 0);
    return rows_on(data, gpu);
}

void *skel_gpu_view_at(const skel_site *site, skel_data *data, skel_type type, int gpu,
                       bool writes) {
    skel_device *device = enter_gpu(site, gpu);
    SKEL_WATCH_CALL(site);
    const skel_access access = (writes ? SKEL_MODIFY : SKEL_READ) | SKEL_LOCALLY;
    skel_check_container(data, "the container", 0);
    if (!data->view_is_on_gpus || data->view_writes != writes)
        skel_check_container(data, "the container", access);
    skel_check_type(data, "the container", &type, "the type asked for");
    data->views++;
    data->view_writes = writes;
    data->view_is_on_gpus = true;
    const skel_range rows = rows_on(data, gpu);
    return skel_length(rows) > 0 ? skel_data_cells(data, (skel_part){device, rows}, access) : NULL;
}
