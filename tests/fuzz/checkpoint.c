/* Checkpoints, with every kind of entry. Checksums are mended, as no guess would get past them. */
#include "dist/checkpoint_header.h"
#include "dist/hash.h"
#include "tests/fuzz/fuzz.h"

enum { WORD = 8, CHECKSUM_AT = 8, CHECKED_FROM = 16, LIST_ROOM = 4 };

static skel_data *grid, *any_length;
static int64_t step, list_length = 3;
static float list[LIST_ROOM];

#define STATE                                                                                      \
    ((const skel_entry[]){skel_keep_text_setting("method", "leapfrog"),                            \
                          skel_keep_setting("dt", 0.1),                                            \
                          skel_keep_variable("step", int64_t, &step),                              \
                          skel_keep_list("list", float, list, &list_length, LIST_ROOM),            \
                          skel_keep_container("grid", grid),                                       \
                          skel_keep_resizable("bytes", any_length),                                \
                          {0}})

static void make_containers(void) {
    if (grid) return;
    grid = skel_matrix(int16_t, 3, 2);
    any_length = skel_array(uint8_t, 5);
}

void make_seeds(void) {
    make_containers();
    skel_checkpoint(draft_path(), STATE);
    add_seed_file(draft_path());
}

static void mend_header(char *bytes, size_t size) {
    size_t header_size;
    if (!skel_checkpoint_measure(bytes, size, (int64_t)size, &header_size)) return;
    const uint64_t sum = skel_sum_hashes(bytes + CHECKED_FROM, WORD, 0,
                                         (int64_t)(header_size - CHECKED_FROM) / WORD);
    memcpy(bytes + CHECKSUM_AT, &sum, WORD);
}

/* A record's checksum is the word before its name. */
static void mend_records(char *bytes, size_t size) {
    skel_checkpoint_header header;
    const bool is_parsed = skel_checkpoint_parse(bytes, size, (int64_t)size, &header);
    for (int k = 0; is_parsed && k < header.count; k++) {
        const skel_record *r = &header.records[k];
        const uint64_t sum =
            skel_sum_hashes(bytes + r->offset, (size_t)r->size, 0, skel_record_count(r));
        memcpy(bytes + (r->name - bytes) - WORD, &sum, WORD);
    }
    free(header.records);
}

bool fuzz(fuzz_input input) {
    make_containers();
    char *bytes = as_text(input);
    mend_header(bytes, input.size);
    mend_records(bytes, input.size);
    mend_header(bytes, input.size);
    const char *path = as_file(0, (fuzz_input){bytes, input.size});
    free(bytes);

    const uint64_t before = skel_checksum(grid) + skel_checksum(any_length);
    const bool is_restored = skel_try_restore(path, STATE) == SKEL_RESTORED;
    INSIST(is_restored || before == skel_checksum(grid) + skel_checksum(any_length));
    INSIST(list_length >= 0 && list_length <= LIST_ROOM);
    return is_restored;
}
