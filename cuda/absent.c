/* The CUDA back end of a build without the CUDA Toolkit: there are never any GPUs to open. */
#include "cuda/device.h"

bool skel_cuda_can_compile(void) {
    return skel_refuse("this libskel was built without the CUDA Toolkit's headers");
}

int skel_cuda_list(skel_gpu_info *list SKEL_UNUSED, int capacity SKEL_UNUSED) {
    skel_cuda_can_compile();
    return 0;
}

bool skel_cuda_check(const char *architectures SKEL_UNUSED) {
    skel_cuda_can_compile();
    skel_fail("%s", skel_last_error());
}

skel_device *skel_cuda_open(int index SKEL_UNUSED) { return NULL; }
skel_gpu_info skel_cuda_describe(skel_device *device SKEL_UNUSED) { return (skel_gpu_info){0}; }
void skel_cuda_close(skel_device *device SKEL_UNUSED) {}
struct CUstream_st *skel_cuda_stream(skel_device *device SKEL_UNUSED) {
    return NULL;
}
void skel_cuda_set_stream(skel_device *device SKEL_UNUSED, struct CUstream_st *stream SKEL_UNUSED,
                          bool own SKEL_UNUSED) {}
