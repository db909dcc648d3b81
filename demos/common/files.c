#include "demos/common/files.h"

#include "demos/common/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    file_format format;
    const char *extension;
} FORMATS[] = {{FILE_NPY, ".npy"}, {FILE_PNG, ".png"}, {FILE_RLE, ".rle"}, {FILE_CSV, ".csv"},
               {FILE_SVG, ".svg"}, {FILE_TGA, ".tga"}, {FILE_PPM, ".ppm"}};

/* The temporary file, if any, where a signal handler can find it. */
static char unfinished[PATH_MAX + 16];

file_format file_format_of(const char *path, unsigned allowed) {
    if (!path) return FILE_NONE;
    const char *extension = strrchr(path, '.');
    char choices[64] = "";
    int length = 0;
    for (size_t k = 0; k < sizeof FORMATS / sizeof *FORMATS; k++) {
        if (!(allowed & FORMATS[k].format)) continue;
        if (extension && !strcasecmp(extension, FORMATS[k].extension)) return FORMATS[k].format;
        length += snprintf(choices + length, sizeof choices - (size_t)length, "%s%s",
                           length ? " or " : "", FORMATS[k].extension);
    }
    demo_fail("cannot tell the format of '%s': the name must end in %s", path, choices);
}

static void discard(output_file *file) {
    if (file->stream) fclose(file->stream);
    if (*unfinished) unlink(unfinished);
    *unfinished = '\0';
}

void output_fail(output_file *file, const char *cause) {
    discard(file);
    demo_fail("cannot write %s: %s", file->path, cause);
}

static void discard_and_die(int signal_number) {
    if (*unfinished) unlink(unfinished);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Signals that the caller ignores, as nohup does, stay ignored. */
static void clean_up_on_signals(void) {
    const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++)
        if (signal(endings[k], discard_and_die) == SIG_IGN) signal(endings[k], SIG_IGN);
}

/* Those of the file being replaced, or else those of a new file. */
static mode_t permissions_for(output_file *file) {
    struct stat old;
    if (stat(file->target, &old) == 0) {
        if (!S_ISREG(old.st_mode)) output_fail(file, "it is not a regular file");
        if (access(file->target, W_OK)) output_fail(file, strerror(errno));
        return old.st_mode & ACCESSPERMS;
    }
    if (errno != ENOENT) output_fail(file, strerror(errno));
    const mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

void output_open(output_file *file, const char *path) {
    *file = (output_file){.path = path};
    if (strlen(path) >= sizeof file->target) output_fail(file, strerror(ENAMETOOLONG));
    if (!realpath(path, file->target)) snprintf(file->target, sizeof file->target, "%s", path);
    const mode_t permissions = permissions_for(file);

    clean_up_on_signals();
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->target) : 0;
    snprintf(unfinished, sizeof unfinished, "%.*s.part-XXXXXX", folder_length, file->target);
    const int descriptor = mkstemp(unfinished);
    if (descriptor < 0) *unfinished = '\0';
    if (descriptor < 0 || !(file->stream = fdopen(descriptor, "wb")))
        output_fail(file, strerror(errno));
    (void)fchmod(descriptor, permissions); /* some file systems have no permissions */
}

void output_check_any(const char *path) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size becomes an ordinary write error */
    if (path && skel_rank() == 0) {
        output_file trial;
        output_open(&trial, path);
        discard(&trial);
    }
    demo_agree();
}

file_format output_check(const char *path, unsigned allowed) {
    const file_format format = file_format_of(path, allowed);
    output_check_any(path);
    return format;
}

file_path frame_path(const char *folder, int64_t number) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%06" PRId64 ".png", folder, number);
    return path;
}

void frames_check(const char *folder) {
    if (skel_rank() == 0 && mkdir(folder, ACCESSPERMS) && errno != EEXIST)
        demo_fail("cannot make the folder %s: %s", folder, strerror(errno));
    demo_agree();
    const file_path first = frame_path(folder, 0);
    output_check_any(first.text);
}

void output_verify(output_file *file) {
    if (ferror(file->stream)) output_fail(file, strerror(errno));
}

void output_commit(output_file *file) {
    output_verify(file);
    const int status = fclose(file->stream);
    file->stream = NULL;
    if (status || rename(unfinished, file->target)) output_fail(file, strerror(errno));
    *unfinished = '\0';
}
