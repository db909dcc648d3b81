#include "demos/splotch/piece.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

bool piece_refuse(piece *file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(file->problem, sizeof file->problem, format, values);
    va_end(values);
    return false;
}

void piece_mention(piece *file, const char *word) {
    size_t length = strlen(file->problem);
    if (length + strlen(word) + 2 > sizeof file->problem) return;
    file->problem[length++] = ' ';
    for (; *word; word++) file->problem[length++] = isprint((unsigned char)*word) ? *word : '?';
    file->problem[length] = '\0';
}

/* Looking into a pipe would use it up. */
static bool is_regular(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* A binary file begins with the length of a short record, in either byte order. */
bool piece_is_recognised(const char *path) {
    FILE *stream = is_regular(path) ? fopen(path, "rb") : NULL;
    if (!stream) return false;
    uint16_t halves[2];
    const bool is_binary = fread(halves, sizeof halves, 1, stream) && !(halves[0] && halves[1]);
    fclose(stream);
    return is_binary || hdf5_is_recognised(path);
}

static bool open_any(piece *file, const char *path) {
    errno = 0;
    if (!is_regular(path))
        return piece_refuse(file, "%s", errno ? strerror(errno) : "it is not a regular file");
    if (hdf5_is_recognised(path)) return hdf5_open(file, path);
    FILE *stream = fopen(path, "rb");
    return stream ? gadget_open(file, stream) : piece_refuse(file, "%s", strerror(errno));
}

bool piece_open(piece *file, const char *path) {
    *file = (piece){0};
    if (!open_any(file, path)) return false;
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(file->header.box[axis]) || file->header.box[axis] < 0)
            return piece_refuse(file, "its BoxSize is %g", file->header.box[axis]);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (file->header.count[type] &&
            !file->format->select(file, &(block_request){"POS", type, 3, -1}))
            return false;
    return true;
}

void piece_close(piece *file) {
    if (file->state) file->format->close(file);
    file->state = NULL;
}
