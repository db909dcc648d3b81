/* Splotch's palette files. */
#include "demos/splotch/palette.h"
#include "tests/fuzz/fuzz.h"

void make_seeds(void) { ADD_SEED("Two 0100\r\n2\n0 10 20\n255 127.5 1e2 remark 3\n"); }

bool fuzz(fuzz_input input) {
    line_reader lines = lines_of_text(input.bytes, input.size);
    const splotch_palette palette = palette_read(&lines);
    const bool ok = lines_close(&lines);
    for (int third = 0; ok && third <= 3; third++) {
        const splotch_colour colour = palette_at(palette, third / 3.0);
        INSIST(colour.red >= 0 && colour.green >= 0 && colour.blue >= 0);
    }
    free(palette.colours);
    return ok;
}
