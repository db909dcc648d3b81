/* libFuzzer's entry points. With FUZZ_SEEDS set, the target first writes its seeds to that folder.
 */
#include "demos/common/failure.h"
#include "tests/fuzz/fuzz.h"

#include <err.h>
#include <limits.h>
#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_HELD = 64, MOST_SEED_BYTES = 1 << 16 };

static const char *seed_folder;
static char refusal[1024];
static jmp_buf on_refusal;

/* A refusal ends a demo, so its readers do not tidy up first. */
static struct {
    void *address;
    bool is_stream;
} held[MOST_HELD];
static int held_count;

static void *hold(void *address, bool is_stream) {
    if (address && held_count < MOST_HELD) {
        held[held_count].address = address;
        held[held_count++].is_stream = is_stream;
    }
    return address;
}

/* The sanitizer knows what has been freed, and does not soon reuse its address. */
static void release_held(void) {
    for (int k = 0; k < held_count; k++) {
        if (!__sanitizer_get_ownership(held[k].address)) continue;
        if (held[k].is_stream)
            fclose(held[k].address);
        else
            free(held[k].address);
    }
}

/* These three take the place of demos/common/failure.c. */
void demo_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(refusal, sizeof refusal, format, values);
    va_end(values);
    longjmp(on_refusal, 1);
}

void demo_agree(void) {}

void *demo_allocate(size_t count, size_t item_bytes) {
    return hold(calloc(count ? count : 1, item_bytes), false);
}

/* The linker sends the readers' calls of fopen here. */
FILE *fopen_and_hold(const char *path, const char *mode) __asm__("__wrap_fopen");
FILE *real_fopen(const char *path, const char *mode) __asm__("__real_fopen");
FILE *fopen_and_hold(const char *path, const char *mode) {
    return hold(real_fopen(path, mode), true);
}

static bool is_accepted(fuzz_input input) {
    held_count = 0;
    if (!setjmp(on_refusal)) return fuzz(input);
    release_held();
    return false;
}

void fail_insisting(const char *condition) {
    warnx("not true: %s", condition);
    abort();
}

const char *as_file(int number, fuzz_input input) {
    static int files[FUZZ_FILES];
    static char paths[FUZZ_FILES][32];
    if (!files[number]) {
        files[number] = memfd_create("input", 0);
        snprintf(paths[number], sizeof *paths, "/proc/self/fd/%d", files[number]);
    }
    INSIST(pwrite(files[number], input.bytes, input.size, 0) == (ssize_t)input.size);
    INSIST(ftruncate(files[number], (off_t)input.size) == 0);
    return paths[number];
}

fuzz_input cut_part(fuzz_input *input, const char *separator) {
    const char *end = memmem(input->bytes, input->size, separator, strlen(separator));
    const fuzz_input part = {input->bytes, end ? (size_t)(end - input->bytes) : input->size};
    const size_t used = part.size + (end ? strlen(separator) : 0);
    *input = (fuzz_input){input->bytes + used, input->size - used};
    return part;
}

char *as_text(fuzz_input input) {
    return memcpy(demo_allocate(input.size + 1, 1), input.bytes, input.size);
}

const char *draft_path(void) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/draft", seed_folder);
    return path;
}

void add_seed(fuzz_input seed) {
    static int count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%d", seed_folder, ++count);
    FILE *file = real_fopen(path, "wb");
    if (!file || fwrite(seed.bytes, 1, seed.size, file) != seed.size || fclose(file))
        err(1, "cannot write %s", path);
    if (!is_accepted(seed)) errx(1, "%s is refused: %s%s", path, refusal, skel_last_error());
}

void add_seed_file(const char *path) {
    static char bytes[MOST_SEED_BYTES];
    FILE *file = real_fopen(path, "rb");
    if (!file) err(1, "cannot read %s", path);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    remove(path);
    add_seed((fuzz_input){bytes, size});
}

static void finish(void) { skel_finalize(); }

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    skel_init(argc, argv);
    skel_set_threads(1);
    atexit(finish);
    seed_folder = getenv("FUZZ_SEEDS");
    if (seed_folder) make_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    is_accepted((fuzz_input){(const char *)bytes, size});
    return 0;
}
