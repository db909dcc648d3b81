// NVRTC's interface over g++.
#include "tests/simulator/simulator.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

extern "C" const char device_prelude[];
asm(R"(
    .pushsection .rodata
    .hidden device_prelude
    .globl device_prelude
device_prelude:
    .incbin "tests/simulator/kernel_abi.h"
    .incbin "tests/simulator/device.cuh"
    .byte 0
    .popsection
)");

struct SourceFile {
    std::string name, text;
};

struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier)
    SourceFile source;
    std::vector<SourceFile> headers = {};
    std::string log = {}, cubin = {}, ptx = {};
};

// Opens each call. The lock is not held afterwards, so that programs compile in parallel.
#define ENTER_NVRTC(has_program)                                                                   \
    if (const nvrtcResult refusal = admit_nvrtc(__func__, has_program)) return refusal

namespace {

struct Options {
    int architecture = 75;
    bool only_ptx = true, fuses = true, verbose = false;
    std::string standard = "17";
};

nvrtcResult admit_nvrtc(const char *function, bool has_program) {
    const std::lock_guard<std::mutex> guard(driver_lock);
    if (!has_program) return NVRTC_ERROR_INVALID_PROGRAM;
    return nvrtcResult(injected_failure(function, NVRTC_ERROR_INTERNAL_ERROR));
}

int toolkit_version() { return int(number_setting("NVRTC_VERSION", size_t(driver_version()))); }

std::vector<int> supported_architectures() {
    if (toolkit_version() < 13000) return {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};
    return {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
}

bool parse_option(const std::string &option, Options &options) {
    for (const int architecture : supported_architectures()) {
        const std::string number = std::to_string(architecture);
        const bool only_ptx = option == "--gpu-architecture=compute_" + number;
        if (!only_ptx && option != "--gpu-architecture=sm_" + number) continue;
        options.architecture = architecture;
        options.only_ptx = only_ptx;
        return true;
    }
    if (option == "--std=c++17" || option == "--std=c++20")
        options.standard = option.substr(strlen("--std=c++"));
    else if (option == "--fmad=false" || option == "--fmad=true")
        options.fuses = option == "--fmad=true";
    else if (option == "--ptxas-options=-v")
        options.verbose = true;
    else
        return option == "--device-as-default-execution-space" ||
               option.rfind("--diag-suppress=", 0) == 0;
    return true;
}

// For the shell, in the scratch folder, with the simulator's own path in $2.
std::string compiler_command(const Options &options) {
    std::string command =
        "g++ -std=c++" + options.standard +
        " -D__CUDA_ARCH__=" + std::to_string(options.architecture * 10) +
        " -nostdinc -Iheaders -pipe -w -Wno-narrowing -fno-show-column -fno-diagnostics-show-caret"
        " -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-asynchronous-unwind-tables"
        " -fno-stack-protector -fno-strict-aliasing -fno-math-errno -fno-gnu-unique -fwrapv"
        " -fno-trapping-math"
        " -fsanitize=kernel-address,alignment -fno-sanitize-recover=alignment"
        " --param=asan-instrumentation-with-call-threshold=0 --param=asan-stack=0"
        " --param=asan-globals=0 -fPIC -fno-plt -fvisibility=hidden -shared -nostdlib -s "
        "-Wl,-z,defs";
    // g++ fuses multiply-adds only from -O2 on.
    if (options.fuses && __builtin_cpu_supports("fma"))
        command += " -O2 -mfma -ffp-contract=fast";
    else
        command += " -ffp-contract=off -O" + std::to_string(number_setting("OPTIMIZATION", 1));
    for (const std::string size : {"1", "2", "4", "8", "16", "N"})
        for (const char *access : {"load", "store"})
            command.append(" -Wl,--wrap=__asan_").append(access).append(size).append("_noabort");
    return command + " -Wl,--wrap=memcpy,--wrap=memset,--wrap=__asan_handle_no_return"
                     ",--wrap=__asan_before_dynamic_init,--wrap=__asan_after_dynamic_init"
                     ",--wrap=__ubsan_handle_type_mismatch_v1_abort"
                     " program.cpp \"$2\" -lm -lgcc -o program.so";
}

// The compiler gets none of the program's environment but PATH: no preloads, no locale.
bool run_compiler(const std::string &folder, const Options &options) {
    Dl_info self{};
    dladdr(device_prelude, &self);
    static const std::string &library = *new std::string(std::filesystem::absolute(self.dli_fname));
    const std::string script =
        "cd \"$1\" && TMPDIR=. exec " + compiler_command(options) + " >log 2>&1";
    const std::string path = std::string("PATH=") + (getenv("PATH") ? getenv("PATH") : "/usr/bin");
    const char *arguments[] = {"sh",   "-c", script.c_str(), "sh", folder.c_str(), library.c_str(),
                               nullptr};
    const char *environment[] = {path.c_str(), nullptr};
    pid_t child = 0;
    if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char **>(arguments),
                    const_cast<char **>(environment)))
        die("cannot start the compiler");
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

std::string read_file(const std::string &path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

// Respells g++'s "file:12: error: ..." as NVRTC's "file(12): error: ...".
std::string respell_log(const std::string &log) {
    std::istringstream lines(log);
    std::string respelled;
    for (std::string line; std::getline(lines, line); respelled += line + '\n') {
        const size_t end = std::min(line.find(": error: "), line.find(": fatal error: "));
        if (end == std::string::npos || end == 0 || !isdigit(line[end - 1])) continue;
        const size_t colon = line.rfind(':', end - 1);
        if (colon != std::string::npos) line.insert(end, ")")[colon] = '(';
    }
    return respelled;
}

std::string named_text(const SourceFile &file) {
    return "#line 1 \"" + file.name + "\"\n" + file.text + "\n";
}

nvrtcResult compile(_nvrtcProgram &program, const Options &options) {
    const std::string folder = make_scratch_folder();
    for (const SourceFile &header : program.headers)
        write_file(folder + "/headers/" + header.name, named_text(header));
    write_file(folder + "/program.cpp",
               device_prelude + named_text(program.source) + "SIMULATED_GPU_EXPORT_KERNELS\n");
    const bool compiled = run_compiler(folder, options);
    program.log = respell_log(read_file(folder + "/log"));
    Image image{true, options.architecture, toolkit_version(), read_file(folder + "/program.so")};
    std::filesystem::remove_all(folder);
    if (!compiled) return NVRTC_ERROR_COMPILATION;
    program.ptx = encode(image);
    image.is_ptx = false;
    if (!options.only_ptx) program.cubin = encode(image);
    if (!options.only_ptx && options.verbose)
        program.log +=
            "ptxas info    : Function properties for skel_main\n"
            "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
            "ptxas info    : Used 32 registers\n";
    return NVRTC_SUCCESS;
}

nvrtcResult copy_out(const void *bytes, size_t size, void *to) {
    if (!to) return NVRTC_ERROR_INVALID_INPUT;
    memcpy(to, bytes, size);
    return NVRTC_SUCCESS;
}

nvrtcResult copy_out(size_t size, size_t *to) { return copy_out(&size, sizeof size, to); }

} // namespace

std::string make_scratch_folder() {
    const char *parent = getenv("TMPDIR");
    std::string path = std::string(parent && *parent ? parent : "/tmp") + "/simulated-gpu-XXXXXX";
    if (!mkdtemp(path.data())) die("cannot create %s: %s", path.c_str(), strerror(errno));
    return path;
}

void write_file(const std::string &path, const std::string &bytes) {
    std::error_code shown_by_the_write;
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(),
                                        shown_by_the_write);
    if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
        die("cannot write %s", path.c_str());
}

const char *nvrtcGetErrorString(nvrtcResult result) {
    switch (result) {
    case NVRTC_SUCCESS: return "NVRTC_SUCCESS";
    case NVRTC_ERROR_OUT_OF_MEMORY: return "NVRTC_ERROR_OUT_OF_MEMORY";
    case NVRTC_ERROR_INVALID_INPUT: return "NVRTC_ERROR_INVALID_INPUT";
    case NVRTC_ERROR_INVALID_PROGRAM: return "NVRTC_ERROR_INVALID_PROGRAM";
    case NVRTC_ERROR_INVALID_OPTION: return "NVRTC_ERROR_INVALID_OPTION";
    case NVRTC_ERROR_COMPILATION: return "NVRTC_ERROR_COMPILATION";
    case NVRTC_ERROR_INTERNAL_ERROR: return "NVRTC_ERROR_INTERNAL_ERROR";
    default: return "NVRTC_ERROR unknown";
    }
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
    ENTER_NVRTC(true);
    *major = toolkit_version() / 1000;
    *minor = toolkit_version() % 1000 / 10;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs) {
    ENTER_NVRTC(true);
    *numArchs = int(supported_architectures().size());
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs) {
    ENTER_NVRTC(true);
    const std::vector<int> all = supported_architectures();
    return copy_out(all.data(), all.size() * sizeof(int), supportedArchs);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames) {
    ENTER_NVRTC(prog != nullptr);
    if (!src || numHeaders < 0 || (numHeaders && (!headers || !includeNames)))
        return NVRTC_ERROR_INVALID_INPUT;
    _nvrtcProgram program{{name && *name ? name : "default_program", src}};
    for (int i = 0; i < numHeaders; i++) {
        // Headers become files, which must stay inside the scratch folder.
        if (!headers[i] || !includeNames[i] || strstr(includeNames[i], ".."))
            return NVRTC_ERROR_INVALID_INPUT;
        program.headers.push_back({includeNames[i], headers[i]});
    }
    *prog = new _nvrtcProgram(std::move(program));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog) {
    ENTER_NVRTC(prog && *prog);
    delete *prog;
    *prog = nullptr;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options) {
    ENTER_NVRTC(prog);
    prog->cubin = prog->ptx = "";
    Options parsed;
    for (int i = 0; i < numOptions; i++) {
        if (parse_option(options[i], parsed)) continue;
        prog->log = std::string("nvrtc: error: invalid or unsimulated option ") + options[i] + "\n";
        return NVRTC_ERROR_INVALID_OPTION;
    }
    __atomic_add_fetch(&totals.compilations, 1, __ATOMIC_RELAXED);
    return compile(*prog, parsed);
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSizeRet) {
    ENTER_NVRTC(prog);
    return copy_out(prog->log.size() + 1, logSizeRet);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log) {
    ENTER_NVRTC(prog);
    return copy_out(prog->log.c_str(), prog->log.size() + 1, log);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet) {
    ENTER_NVRTC(prog);
    return copy_out(prog->cubin.size(), cubinSizeRet);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin) {
    ENTER_NVRTC(prog);
    return copy_out(prog->cubin.data(), prog->cubin.size(), cubin);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *ptxSizeRet) {
    ENTER_NVRTC(prog);
    return copy_out(prog->ptx.size(), ptxSizeRet);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx) {
    ENTER_NVRTC(prog);
    return copy_out(prog->ptx.data(), prog->ptx.size(), ptx);
}
