/* Preloaded, makes Open MPI look CUDA-aware for the simulated GPU. Like the real thing it waits for
 * no stream. Only MPI_Isend and MPI_Irecv of contiguous types accept device memory. */
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

int MPIX_Query_cuda_support(void) { return 1; }

static void *reachable(const void *buffer, int count, MPI_Datatype type) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (!driver) return (void *)buffer;
    void *(*translate)(const void *, size_t) = dlsym(driver, "simulated_gpu_message_buffer");
    int size = 0;
    PMPI_Type_size(type, &size);
    void *bytes = translate ? translate(buffer, (size_t)count * (size_t)size) : (void *)buffer;
    dlclose(driver);
    return bytes;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    return PMPI_Isend(reachable(buf, count, datatype), count, datatype, dest, tag, comm, request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request) {
    return PMPI_Irecv(reachable(buf, count, datatype), count, datatype, source, tag, comm, request);
}
