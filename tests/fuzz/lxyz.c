/* The seeding demo's events, plain or gzip, and their truth. */
#include "demos/seeding/event.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <zlib.h>

#define THEN "\n--\n"
#define HITS "# two hits\r\nlxyz 1 30.5 -2e1 7 0.06 .9\r\nother\nlxyz\t2 60 -41 15 0 0 // last"

void make_seeds(void) {
    ADD_SEED(HITS THEN "1 900\n-1 0\n");
    gzFile packed = gzopen(draft_path(), "w");
    INSIST(gzputs(packed, HITS) > 0 && gzclose(packed) == Z_OK);
    add_seed_file(draft_path());
}

bool fuzz(fuzz_input input) {
    seeding_event event = {0};
    line_reader lines = lines_open(as_file(0, cut_part(&input, THEN)));
    event_read_hits(&event, &lines);
    bool ok = lines_close(&lines);
    INSIST(!ok || event.count > 0);
    for (int64_t k = 0; k < event.count; k++)
        INSIST(isfinite(event.hits[k].x) && isfinite(event.hits[k].y) && isfinite(event.hits[k].z));
    if (ok && input.size) {
        lines = lines_of_text(input.bytes, input.size);
        event_read_truth(&event, &lines);
        ok = lines_close(&lines);
    }
    event_free(&event);
    return ok;
}
