/* Usage: recompile ARCHITECTURE ENTRY... Compiles the sources in entries of the kernel cache with
   the real NVRTC, and reports as SKEL_CUDA_CHECK does. A simulated run leaves there the kernels
   that only a call can put together. */
#include "cuda/embedded.h"
#include "cuda/libraries.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

static char *read_source(const char *path) {
    char *source = NULL;
    FILE *entry = fopen(path, "re");
    if (!entry || getdelim(&source, &(size_t){0}, '\0', entry) < 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(entry);
    return source;
}

/* The first line is a comment that ends with the architecture and the other options. */
static nvrtcResult compile(nvrtcProgram program, const char *source, const char *architecture) {
    const skel_phrase target = skel_say("--gpu-architecture=%s", architecture);
    const char *options[MOST_OPTIONS] = {target.text};
    int count = 1;
    char *const line = strndup(source, strcspn(source, "\n"));
    for (char *word = strtok(line, " "); word && count < MOST_OPTIONS; word = strtok(NULL, " "))
        if (*word == '-' && !strstr(word, "--gpu-architecture")) options[count++] = word;
    const nvrtcResult result = skel_cuda.nvrtcCompileProgram(program, count, options);
    free(line);
    return result;
}

static bool spills(const char *log) {
    for (const char *found = log; (found = strstr(found, " bytes spill stores")); found++)
        if (strncmp(found - 2, " 0", 2) != 0) return true;
    return false;
}

static bool is_sound(const char *path, const char *architecture) {
    char *const source = read_source(path);
    nvrtcProgram program;
    SKEL_NVRTC(nvrtcCreateProgram, &program, source, "kernel.cu", skel_embedded_count,
               skel_embedded_texts, skel_embedded_names);
    const nvrtcResult result = compile(program, source, architecture);
    size_t size;
    SKEL_NVRTC(nvrtcGetProgramLogSize, program, &size);
    char *const log = skel_allocate(size + 1, 1);
    SKEL_NVRTC(nvrtcGetProgramLog, program, log);
    SKEL_NVRTC(nvrtcDestroyProgram, &program);
    const bool ok = result == NVRTC_SUCCESS && !spills(log);
    if (!ok) printf("%s: %s: error:\n%s\n", path, architecture, log);
    free(log);
    free(source);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 3 || !skel_load_nvrtc()) {
        fprintf(stderr, "%s\n",
                argc < 3 ? "usage: recompile ARCHITECTURE ENTRY..." : skel_last_error());
        return EXIT_FAILURE;
    }
    int faults = 0;
    for (int k = 2; k < argc; k++) faults += !is_sound(argv[k], argv[1]);
    printf("%d kernels, %d with errors\n", argc - 2, faults);
    return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
