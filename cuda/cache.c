#include "cuda/cache.h"

#include "dist/draft.h"
#include "dist/settings.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* An entry is the source with its final zero, the image, and this. */
typedef struct {
    uint64_t checksum;
    skel_kernel_needs needs;
    uint32_t image_size;
} trailer;

/* FNV-1a. */
uint64_t skel_cache_hash(uint64_t hash, const void *bytes, size_t size) {
    hash ^= 0xcbf29ce484222325;
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ ((const unsigned char *)bytes)[k]) * 0x100000001b3;
    return hash;
}

static uint64_t checksum_of(const skel_binary *binary) {
    return skel_cache_hash(skel_cache_hash(0, &binary->needs, sizeof binary->needs), binary->image,
                           binary->size);
}

static bool path_of(const char *source, char path[PATH_MAX]) {
    const char *base = skel_settings.cache, *below = "";
    if (strcmp(base, "off") == 0) return false;
    if (!*base) base = getenv("XDG_CACHE_HOME"), below = "/skel";
    if (!base || !*base) base = getenv("HOME"), below = "/.cache/skel";
    return base && *base &&
           snprintf(path, PATH_MAX, "%s%s/%016lx.kernel", base, below,
                    skel_cache_hash(0, source, strlen(source))) < PATH_MAX;
}

bool skel_cache_read(const char *source, skel_binary *binary) {
    char path[PATH_MAX];
    struct stat status;
    if (!path_of(source, path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const size_t source_size = strlen(source) + 1, size = (size_t)status.st_size;
    FILE *file = size > source_size + sizeof(trailer) && size < 1 << 30 ? fopen(path, "rbe") : NULL;
    if (!file) return false;
    char *bytes = skel_allocate(size, 1);
    const bool matches =
        fread(bytes, size, 1, file) == 1 && memcmp(bytes, source, source_size) == 0;
    fclose(file);

    trailer end;
    memcpy(&end, bytes + size - sizeof end, sizeof end);
    const size_t image_size = size - source_size - sizeof end;
    const skel_binary found = {memmove(bytes, bytes + source_size, image_size), image_size,
                               end.needs};
    if (matches && end.image_size == image_size && end.checksum == checksum_of(&found)) {
        *binary = found;
        return true;
    }
    free(bytes);
    return false;
}

void skel_cache_write(const char *source, const skel_binary *binary) {
    char path[PATH_MAX];
    if (!path_of(source, path)) return;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    skel_draft draft;
    if (!skel_draft_begin(&draft, path, 0)) return;
    const trailer end = {checksum_of(binary), binary->needs, (uint32_t)binary->size};
    FILE *file = fopen(draft.path, "wbe");
    const bool written = file && fwrite(source, strlen(source) + 1, 1, file) == 1 &&
                         fwrite(binary->image, binary->size, 1, file) == 1 &&
                         fwrite(&end, sizeof end, 1, file) == 1;
    skel_draft_end(&draft, file && fclose(file) == 0 && written);
}
