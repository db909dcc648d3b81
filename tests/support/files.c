#include "files.h"
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX / 2];

static void wait_for_all_ranks(void) { (void)skel_time(); }

const char *temporary_path(const char *name) {
    if (!folder[0]) {
        const char *const parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/skel-test-XXXXXX", parent ? parent : "/tmp");
        skel_require(skel_rank() != 0 || mkdtemp(folder), "cannot create %s", folder);
        skel_broadcast(folder, sizeof folder);
    }
    char *const path = scratch(char, PATH_MAX);
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

int remove_temporary_files(void) {
    wait_for_all_ranks();
    int removed = 0;
    DIR *const listing = skel_rank() == 0 ? opendir(folder) : NULL;
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));)
            removed += unlinkat(dirfd(listing), entry->d_name, 0) == 0;
        closedir(listing);
        expect(rmdir(folder) == 0);
    }
    folder[0] = '\0';
    skel_broadcast(&removed, sizeof removed);
    return removed;
}

void write_file(const char *path, contents file) {
    wait_for_all_ranks();
    if (skel_rank() == 0) {
        FILE *const stream = fopen(path, "wb");
        if (!stream) abort();
        expect_equal(fwrite(file.bytes, 1, file.size, stream), file.size);
        expect(fclose(stream) == 0);
    }
    wait_for_all_ranks();
}

static contents read_and_close(FILE *stream) {
    fseek(stream, 0, SEEK_END);
    const size_t size = (size_t)ftell(stream);
    const contents file = {size, scratch(char, size + 1)};
    rewind(stream);
    expect_equal(fread(file.bytes, 1, size, stream), size);
    fclose(stream);
    return file;
}

contents read_file(const char *path) {
    FILE *const stream = fopen(path, "rb");
    return stream ? read_and_close(stream) : (contents){0, scratch(char, 1)};
}

const char *capture_output(void (*print)(skel_data *), skel_data *data) {
    FILE *const capture = tmpfile();
    const int original = dup(STDOUT_FILENO);
    if (!capture || original < 0) abort();
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    print(data);
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);
    return read_and_close(capture).bytes;
}
