/* Gadget's binary snapshots. A block that can be selected must be readable to its last row. */
#include "demos/splotch/piece.h"
#include "tests/fuzz/fuzz.h"

#include <byteswap.h>

enum { HEADER_WORDS = 64, STARS_FLAG_AT = 22, COOLING_FLAG_AT = 30 };

typedef struct {
    uint32_t words[512];
    size_t count;
    bool has_names, is_swapped;
} snapshot;

static void add_word(snapshot *file, uint32_t word) {
    file->words[file->count++] = file->is_swapped ? bswap_32(word) : word;
}

/* `words` may be NULL, for zeros. */
static void add_block(snapshot *file, const char name[4], uint32_t count, const uint32_t *words) {
    if (file->has_names) {
        add_word(file, 8);
        memcpy(&file->words[file->count++], name, 4);
        add_word(file, 4 * count + 8);
        add_word(file, 8);
    }
    add_word(file, 4 * count);
    for (uint32_t k = 0; k < count; k++) add_word(file, words ? words[k] : 0);
    add_word(file, 4 * count);
}

/* Two particles of gas and a star, each with a mass of its own. */
void make_seeds(void) {
    for (uint32_t form = 0; form < 8; form++) {
        snapshot file = {.has_names = form & 1, .is_swapped = form & 2};
        const uint32_t each = form & 4 ? 2 : 1;
        const uint32_t header[HEADER_WORDS] = {
            [GAS] = 2, [STARS] = 1, [STARS_FLAG_AT] = form & 4, [COOLING_FLAG_AT] = form & 2};
        add_block(&file, "HEAD", HEADER_WORDS, header);
        for (const char *name = "POS VEL "; *name; name += 4)
            add_block(&file, name, 9 * each, NULL);
        for (const char *name = "ID  MASS"; *name; name += 4)
            add_block(&file, name, 3 * each, NULL);
        for (const char *name = "U   RHO HSMLZ   "; *name; name += 4)
            add_block(&file, name, 2 * each, NULL);
        add_block(&file, "AGE ", each, NULL);
        add_seed((fuzz_input){(const char *)file.words, 4 * file.count});
    }
}

static void read_block(piece *file, block_request request) {
    static float rows[3 * PIECE_BATCH];
    const int64_t count = file->header.count[request.type];
    if (count && file->format->select(file, &request))
        INSIST(count <= PIECE_BATCH && file->format->read(file, 0, count, rows));
}

bool fuzz(fuzz_input input) {
    static const char *const LABELS[] = {"POS", "ID", "MASS", "HSML", "AGE", "Z", "2", "8"};
    piece file = {0};
    const bool ok = gadget_open(&file, fopen(as_file(0, input), "rb"));
    for (int type = 0; ok && type < PARTICLE_TYPES; type++)
        for (size_t k = 0; k < sizeof LABELS / sizeof *LABELS; k++) {
            read_block(&file, (block_request){LABELS[k], type, 1, -1});
            read_block(&file, (block_request){LABELS[k], type, 3, 1 << GAS | 1 << type});
        }
    INSIST(ok || *file.problem);
    piece_close(&file);
    return ok;
}
