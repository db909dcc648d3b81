#include "demos/seeding/text.h"

#include "demos/seeding/generator.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

void text_open(text_file *text, const char *path) {
    const char *extension = strrchr(path, '.');
    output_open(&text->file, path);
    text->stream = gzdopen(dup(fileno(text->file.stream)),
                           extension && !strcasecmp(extension, ".gz") ? "w" : "wT");
    if (!text->stream) output_fail(&text->file, strerror(errno));
}

static void require(text_file *text, bool is_written) {
    if (!is_written) output_fail(&text->file, strerror(errno));
}

void text_commit(text_file *text) {
    require(text, gzclose(text->stream) == Z_OK);
    output_commit(&text->file);
}

#define PRINT(text, ...) require(text, gzprintf((text)->stream, __VA_ARGS__) > 0)

void text_add_seeds(text_file *text, const seeding_seed *seeds, int64_t count) {
    for (const seeding_seed *s = seeds; s < seeds + count; s++)
        PRINT(text, "%d %d %d %.9g %.9g\n", s->bottom, s->middle, s->top, s->weight, s->z_vertex);
}

void text_save_hits(const char *path, const seeding_event *event) {
    text_file text;
    text_open(&text, path);
    for (const seeding_hit *h = event->hits; h < event->hits + event->count; h++)
        PRINT(&text, "lxyz %d %.9g %.9g %.9g %g %g\n", layer_of(*h), h->x, h->y, h->z, h->variance,
              h->width);
    text_commit(&text);
}

void text_save_truth(const char *path, const seeding_event *event) {
    text_file text;
    text_open(&text, path);
    for (int64_t k = 0; k < event->count; k++)
        PRINT(&text, "%d %.9g\n", event->truth[k].track, event->truth[k].pt);
    text_commit(&text);
}
