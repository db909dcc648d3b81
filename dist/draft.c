#include "dist/draft.h"

#include "dist/error.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char DRAFT_START[] = ".skel-", DRAFT_END[] = ".part";

/* A draft that is being written changes far more often than this, however wrong the clocks. */
enum { ABANDONED_SECONDS = 24 * 60 * 60 };

static bool refuse_by_errno(void) { return skel_refuse("%s", strerror(errno)); }

/* A draft is named after its host and process, so that one whose process was killed can be told. */
static skel_phrase name_prefix(void) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    return skel_say("%s%s-", DRAFT_START, host);
}

static bool is_draft(const char *name) {
    const char *end = strrchr(name, '.');
    return strncmp(name, DRAFT_START, strlen(DRAFT_START)) == 0 && strcmp(end, DRAFT_END) == 0;
}

static bool has_lost_its_process(const char *name, const char *prefix) {
    if (strncmp(name, prefix, strlen(prefix)) != 0) return false;
    char *rest;
    const long process = strtol(name + strlen(prefix), &rest, 10);
    return process > 0 && *rest == '.' &&
           strcmp(rest + 1 + strspn(rest + 1, "0123456789"), DRAFT_END) == 0 &&
           kill((pid_t)process, 0) != 0 && errno == ESRCH;
}

/* For a batch job, whose next run may be on another host. */
static bool is_stale(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           status.st_mtime < time(NULL) - ABANDONED_SECONDS;
}

/* Each folder is searched when a run of writes to it begins. */
static void remove_abandoned(const char *folder, const char *prefix) {
    static char searched[PATH_MAX];
    if (strcmp(searched, folder) == 0) return;
    snprintf(searched, sizeof searched, "%s", folder);
    DIR *entries = opendir(folder);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name;
        if (is_draft(name) &&
            (has_lost_its_process(name, prefix) || is_stale(dirfd(entries), name)))
            unlinkat(dirfd(entries), name, 0);
    }
    closedir(entries);
}

static int create_beside(skel_draft *draft) {
    const char *slash = strrchr(draft->target, '/');
    const size_t folder_length = slash ? (size_t)(slash - draft->target) + 1 : 0;
    const skel_phrase prefix = name_prefix();
    *(char *)mempcpy(draft->path, draft->target, folder_length) = '\0';
    remove_abandoned(slash ? draft->path : ".", prefix.text);
    for (int attempt = 0;; attempt++) {
        const skel_phrase name = skel_say("%s%d.%d%s", prefix.text, getpid(), attempt, DRAFT_END);
        errno = ENAMETOOLONG;
        if (folder_length + sizeof name.text > sizeof draft->path) return -1;
        memcpy(draft->path + folder_length, name.text, sizeof name.text);
        const int file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) return file;
    }
}

bool skel_draft_begin(skel_draft *draft, const char *target, int64_t size) {
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (!*target || (!exists && errno != ENOENT)) return refuse_by_errno();
    if (exists && !S_ISREG(old.st_mode))
        return skel_refuse("it is %s", S_ISDIR(old.st_mode) ? "a directory" : "not a regular file");
    if (exists && (access(target, W_OK) != 0 || !realpath(target, draft->target)))
        return refuse_by_errno();
    if (!exists) snprintf(draft->target, sizeof draft->target, "%s", target);

    const int file = create_beside(draft);
    if (file < 0) return refuse_by_errno();
    if (exists) fchmod(file, old.st_mode & 0777);
    /* Where the file system cannot reserve, the writes themselves will report a full disk. */
    const bool ok = size == 0 || fallocate(file, 0, 0, size) == 0 ||
                    (errno != ENOSPC && errno != EDQUOT && errno != EFBIG) || refuse_by_errno();
    close(file);
    return ok || skel_draft_end(draft, false);
}

/* A new name outlasts a power failure only once its folder is on the disk. Some folders can be
   written but not opened, and some file systems do not synchronise folders. */
static bool sync_folder(const skel_draft *draft) {
    char path[PATH_MAX];
    const int folder =
        open(dirname(memcpy(path, draft->path, sizeof path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return true;
    const bool ok = fsync(folder) == 0 || (errno != EIO && errno != ENOSPC && errno != EDQUOT) ||
                    refuse_by_errno();
    close(folder);
    return ok;
}

bool skel_draft_end(const skel_draft *draft, bool complete) {
    if (complete && (rename(draft->path, draft->target) == 0 || refuse_by_errno()))
        return sync_folder(draft);
    unlink(draft->path);
    return false;
}
