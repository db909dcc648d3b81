#include "dist/shared_file.h"

#include "dist/hash.h"
#include <stdlib.h>

static bool open_together(skel_shared_file *file, const char *path) {
    skel_team *team = file->team;
    char shared_path[PATH_MAX] = "";
    snprintf(shared_path, sizeof shared_path, "%s", path);
    team->transport->broadcast(team->comm, shared_path, sizeof shared_path, 0);
    return skel_agree(team,
                      team->transport->open(team->comm, shared_path, file->writing, &file->handle));
}

static bool end_draft(const skel_shared_file *file, bool complete) {
    return skel_agree(file->team, file->team->rank > 0 || skel_draft_end(&file->draft, complete));
}

bool skel_shared_open(skel_shared_file *file, skel_team *team, const char *path) {
    *file = (skel_shared_file){.team = team};
    return open_together(file, path);
}

bool skel_shared_create(skel_shared_file *file, skel_team *team, const char *path, int64_t size) {
    *file = (skel_shared_file){.team = team, .writing = true};
    if (!skel_agree(team, team->rank > 0 || skel_draft_begin(&file->draft, path, size)))
        return false;
    return open_together(file, file->draft.path) || end_draft(file, false);
}

bool skel_shared_write(const skel_shared_file *file, int64_t offset, const skel_type *type,
                       const void *cells, skel_range elements, uint64_t *sum) {
    const skel_layout layout = skel_layout_of(type);
    const int64_t size = (int64_t)type->size, batch = skel_divide_up(SKEL_FILE_BUFFER_BYTES, size);
    char *buffer = skel_allocate((size_t)skel_lesser(batch, skel_length(elements)), type->size);
    bool ok = true;
    for (int64_t first = elements.begin; ok && first < elements.end; first += batch) {
        const int64_t count = skel_lesser(batch, elements.end - first);
        skel_copy_canonically(buffer, (const char *)cells + (first - elements.begin) * size, count,
                              type->size, layout);
        if (sum) *sum += skel_sum_hashes(buffer, type->size, first, count);
        ok = skel_shared_move(file, offset + first * size, buffer, (size_t)(count * size));
    }
    free(buffer);
    return ok;
}

bool skel_shared_close(const skel_shared_file *file, bool ok) {
    skel_team *team = file->team;
    ok = skel_agree(team, ok);
    char cause[SKEL_MESSAGE_BYTES];
    snprintf(cause, sizeof cause, "%s", skel_last_error());
    const bool closed = team->transport->close(file->handle, file->writing && ok);
    ok = ok ? skel_agree(team, closed) : skel_refuse("%s", cause);
    return file->writing ? end_draft(file, ok) : ok;
}
