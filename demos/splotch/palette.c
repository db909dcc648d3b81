#include "demos/splotch/palette.h"

#include "demos/common/failure.h"
#include "demos/splotch/text.h"

#include <errno.h>

enum { TITLE_WORDS = 2, MAX_COLOURS = 1 << 16 };

static const struct {
    const char *name, *text;
} BUILT_IN[] = {
    {"@fire", "fire 0100 7  15 35 170  15 90 230  30 150 240  170 130 200  255 110 50  255 150 40 "
              "255 215 130"},
    {"@ice", "ice 0100 4  20 20 160  30 50 230  40 110 255  150 220 255"},
    {"@stars", "stars 0100 4  50 90 255  80 140 255  190 190 235  255 170 80"},
    {"@white", "white 0100 1  255 255 255"}};

static void read_size(splotch_palette *palette, line_reader *lines, const char *word) {
    const double size = number_in(word);
    if (!(size >= 1 && size <= MAX_COLOURS && size == floor(size)))
        lines_refuse(lines, "the third word must be the number of colours, 1 to %d, not '%.64s'",
                     MAX_COLOURS, word);
    else if (!(palette->colours = calloc((size_t)size, sizeof *palette->colours)))
        lines_refuse(lines, "%s", strerror(ENOMEM));
    else
        palette->size = (int)size;
}

/* Words after the last colour may be remarks, but numbers there mean a wrong count. */
static void read_level(splotch_palette palette, line_reader *lines, const char *word, int index) {
    const double level = number_in(word);
    if (index == 3 * palette.size) {
        if (!isnan(level)) lines_refuse(lines, "there are more than the %d colours", palette.size);
    } else if (level >= 0 && level <= 255) {
        splotch_colour *colour = &palette.colours[index / 3];
        *(float *[]){&colour->red, &colour->green, &colour->blue}[index % 3] = (float)(level / 255);
    } else {
        lines_refuse(lines, "expected a number from 0 to 255, not '%.64s'", word);
    }
}

splotch_palette palette_read(line_reader *lines) {
    splotch_palette palette = {0};
    int index = -TITLE_WORDS - 1; /* of the word, from the first colour's red */
    for (char *line; index <= 3 * palette.size && (line = lines_next(lines));)
        for (const char *word; index <= 3 * palette.size && (word = next_word(&line)); index++) {
            if (index == -1) read_size(&palette, lines, word);
            if (index >= 0 && palette.size) read_level(palette, lines, word, index);
        }
    if (index < 0) lines_refuse(lines, "expected a name, a code such as 0100 and a count");
    if (index < 3 * palette.size)
        lines_refuse(lines, "the file ends after %d of its %d colours", index / 3, palette.size);
    return palette;
}

static line_reader open_named(const char *name) {
    if (*name != '@') return lines_open(name);
    for (size_t k = 0; k < sizeof BUILT_IN / sizeof *BUILT_IN; k++)
        if (!strcmp(name, BUILT_IN[k].name))
            return lines_of_text(BUILT_IN[k].text, strlen(BUILT_IN[k].text));
    demo_fail("the built-in palettes are @fire, @ice, @stars and @white, not %s", name);
}

splotch_palette palette_load(const char *name) {
    line_reader lines = open_named(name);
    const splotch_palette palette = palette_read(&lines);
    if (!lines_close(&lines)) demo_fail("cannot read the palette %s: %s", name, lines.problem);
    return palette;
}

void palette_share(splotch_palette *palette) {
    skel_broadcast(&palette->size, sizeof palette->size);
    const size_t size = (size_t)palette->size;
    if (skel_rank() > 0) palette->colours = demo_allocate(size, sizeof *palette->colours);
    demo_agree();
    if (size) skel_broadcast(palette->colours, size * sizeof *palette->colours);
}

splotch_colour palette_at(splotch_palette palette, double place) {
    const double scaled = place * (palette.size - 1);
    const int below = (int)scaled;
    const splotch_colour a = palette.colours[below],
                         b = palette.colours[below + (below + 1 < palette.size)];
    const float t = (float)(scaled - below);
    return (splotch_colour){a.red + t * (b.red - a.red), a.green + t * (b.green - a.green),
                            a.blue + t * (b.blue - a.blue)};
}
