// Images, modules and launches.
#include "tests/simulator/simulator.h"

#include <cstdio>
#include <cstring>
#include <list>
#include <unistd.h>

struct CUfunc_st {
    const simulated_gpu_kernel *kernel;
    size_t shared_limit;
};

struct CUmod_st {
    CUcontext context;
    void *library;
    const simulated_gpu_module *contents;
    CUfunc_st functions[2];
    size_t queued_launches;
};

namespace {

// An image is one line (kind, architecture, version, size, checksum), then the shared object. In
// "PTX", which must be text, each of its bytes takes two letters.
constexpr char magic[] = "simulated-gpu-image ";

auto &modules = *new std::list<CUmod_st>;

size_t checksum(const Image &image) {
    return std::hash<std::string>()(image.shared_object) + size_t(image.architecture) * 1000003 +
           size_t(image.toolkit_version);
}

CUresult decode(const char *bytes, Image &image) {
    if (!bytes) return CUDA_ERROR_INVALID_VALUE;
    char kind = 0;
    size_t size = 0, sum = 0;
    int length = 0;
    if (strncmp(bytes, magic, strlen(magic)) != 0) return CUDA_ERROR_INVALID_IMAGE;
    bytes += strlen(magic);
    if (sscanf(bytes, "%c %d %d %zu %zx%n", &kind, &image.architecture, &image.toolkit_version,
               &size, &sum, &length) != 5 ||
        bytes[length] != '\n' || (kind != 'p' && kind != 'c'))
        return CUDA_ERROR_INVALID_IMAGE;
    bytes += length + 1;
    image.is_ptx = kind == 'p';
    if (!image.is_ptx) image.shared_object.assign(bytes, size);
    for (; image.is_ptx && bytes[0] && bytes[1]; bytes += 2)
        image.shared_object += char((bytes[0] - 'a') * 16 + (bytes[1] - 'a'));
    if (checksum(image) == sum) return CUDA_SUCCESS;
    return image.is_ptx ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_INVALID_IMAGE;
}

CUresult check_compatibility(const Image &image, int architecture) {
    if (image.architecture > architecture) return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (image.is_ptx)
        return image.toolkit_version > driver_version() ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION
                                                        : CUDA_SUCCESS;
    if (image.architecture / 10 != architecture / 10) return CUDA_ERROR_NO_BINARY_FOR_GPU;
    return image.toolkit_version / 1000 > driver_version() / 1000 ? CUDA_ERROR_INVALID_IMAGE
                                                                  : CUDA_SUCCESS;
}

// The name is new each time, because dlopen takes a known name for a loaded library.
void *open_library(const std::string &bytes) {
    const std::string folder = make_scratch_folder();
    const std::string path = folder + "/module-" + std::to_string(totals.module_loads++) + ".so";
    write_file(path, bytes);
    void *library = dlopen(path.c_str(), RTLD_NOW);
    unlink(path.c_str());
    rmdir(folder.c_str());
    if (!library) die("cannot load a module: %s", dlerror());
    return library;
}

// The live module of the current context that is, or holds the function, `handle`.
CUmodule find_module(const void *handle) {
    for (CUmod_st &module : modules)
        if (module.context == current_context() &&
            (handle == &module || handle == &module.functions[0] || handle == &module.functions[1]))
            return &module;
    refuse(CUDA_ERROR_INVALID_HANDLE, "not a live module or kernel of the current device");
    return nullptr;
}

CUresult read_argument(void **parameters, void **extra, Launch &launch) {
    const size_t wanted = launch.kernel->argument_size;
    const void *bytes = parameters ? parameters[0] : nullptr;
    size_t size = parameters ? wanted : 0;
    if (parameters && extra) return CUDA_ERROR_INVALID_VALUE;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            bytes = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = *static_cast<size_t *>(extra[1]);
        else
            return CUDA_ERROR_INVALID_VALUE;
    }
    if (!bytes || size != wanted)
        return refuse(CUDA_ERROR_INVALID_VALUE, "%s takes %zu bytes and was given %zu",
                      launch.kernel->name, wanted, size);
    launch.argument.assign(static_cast<const char *>(bytes), size);
    return CUDA_SUCCESS;
}

CUresult check_shape(const Launch &launch, size_t shared_limit) {
    const auto within = [](uint3 size, uint3 limit) {
        return size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y &&
               size.z <= limit.z;
    };
    const uint3 grid = launch.grid, block = launch.block;
    if (!within(grid, {INT32_MAX, 65535, 65535}) || !within(block, {1024, 1024, 64}) ||
        block.x * block.y * block.z > std::min(launch.kernel->max_threads, 1024U))
        return refuse(CUDA_ERROR_INVALID_VALUE,
                      "a grid of %ux%ux%u blocks of %ux%ux%u threads, with a launch bound of %u",
                      grid.x, grid.y, grid.z, block.x, block.y, block.z,
                      launch.kernel->max_threads);
    if (launch.shared_bytes > shared_limit)
        return refuse(CUDA_ERROR_INVALID_VALUE, "%zu bytes of shared memory, with a limit of %zu",
                      launch.shared_bytes, shared_limit);
    return CUDA_SUCCESS;
}

} // namespace

std::string encode(const Image &image) {
    char line[128];
    snprintf(line, sizeof line, "%s%c %d %d %zu %zx\n", magic, image.is_ptx ? 'p' : 'c',
             image.architecture, image.toolkit_version, image.shared_object.size(),
             checksum(image));
    if (!image.is_ptx) return line + image.shared_object;
    std::string text = line;
    for (const char byte : image.shared_object)
        text += {char('a' + (byte >> 4 & 15)), char('a' + (byte & 15))};
    return text + '\0';
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    ENTER(context);
    Image decoded{};
    if (const CUresult error = decode(static_cast<const char *>(image), decoded)) return error;
    if (const CUresult error = check_compatibility(decoded, current_context()->architecture))
        return error;
    void *library = open_library(decoded.shared_object);
    const auto *contents =
        static_cast<simulated_gpu_module *>(dlsym(library, "simulated_gpu_contents"));
    const CUfunc_st first{&contents->kernels[0], default_shared_limit},
        second{&contents->kernels[1], default_shared_limit};
    modules.push_front({current_context(), library, contents, {first, second}, 0});
    current_context()->live_modules++;
    *module = &modules.front();
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod) {
    ENTER(context);
    if (!find_module(hmod)) return CUDA_ERROR_INVALID_HANDLE;
    if (hmod->queued_launches) die("a module was unloaded while its kernels were queued");
    dlclose(hmod->library);
    hmod->context->live_modules--;
    modules.remove_if([=](const CUmod_st &module) { return &module == hmod; });
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    ENTER(context);
    if (!find_module(hmod)) return CUDA_ERROR_INVALID_HANDLE;
    for (CUfunc_st &function : hmod->functions) {
        if (!function.kernel->run || strcmp(function.kernel->name, name) != 0) continue;
        *hfunc = &function;
        return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
    ENTER(context);
    if (!find_module(hfunc)) return CUDA_ERROR_INVALID_HANDLE;
    switch (attrib) {
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *pi = 0; break;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: *pi = 32; break;
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *pi = int(hfunc->kernel->max_threads); break;
    default: die("function attribute %d is not simulated", attrib);
    }
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
    ENTER(context);
    if (!find_module(hfunc)) return CUDA_ERROR_INVALID_HANDLE;
    if (attrib != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        die("function attribute %d is not simulated", attrib);
    if (size_t(value) > current_context()->shared_limit) return CUDA_ERROR_INVALID_VALUE;
    hfunc->shared_limit = size_t(value);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra) {
    ENTER(context);
    CUmodule module = find_module(f);
    CUstream stream = find_stream(hStream);
    if (!module || !stream) return CUDA_ERROR_INVALID_HANDLE;
    Launch launch{module->context,
                  module->contents,
                  f->kernel,
                  {gridDimX, gridDimY, gridDimZ},
                  {blockDimX, blockDimY, blockDimZ},
                  sharedMemBytes,
                  {}};
    if (const CUresult error = check_shape(launch, f->shared_limit)) return error;
    if (const CUresult error = read_argument(kernelParams, extra, launch)) return error;
    totals.launches++;
    module->queued_launches++;
    enqueue(stream, {WorkKind::kernel, [=] {
                         module->queued_launches--;
                         return run_grid(launch);
                     }});
    return CUDA_SUCCESS;
}
