/* Sizes beyond 32 bits. Needs about 4.5 GB of memory. */
#include <skel.h>
#include <stdlib.h>

SKEL_FN(uint8_t, pattern, (index(i)), { return (uint8_t)(i + (i >> 31)); })
SKEL_FN(uint8_t, invert, (in(uint8_t, x)), { return (uint8_t)~x; })
SKEL_FN(bool, is_marked, (in(uint8_t, x)), { return x != 0; })

#define LAST_OUTPUT ((1L << 32) + 5)

static void check_far_index(skel_data *bytes) {
    const int64_t last = skel_rows(bytes) - 1;
    skel_data *const places = skel_array(int64_t, 1), *const values = skel_array(uint8_t, 1);
    skel_fill(bytes, 0);
    skel_fill(places, last);
    skel_fill(values, 9);
    skel_put(bytes, places, values);
    skel_require(skel_where(places, is_marked(), bytes) == 1, "not exactly one byte was put");
    skel_require(skel_get(int64_t, places, 0) == last, "the byte is found in the wrong place");
    skel_fill(values, 0);
    skel_take(values, bytes, places);
    skel_require(skel_get(uint8_t, values, 0) == 9, "the wrong byte is taken");
    skel_free(places);
    skel_free(values);
}

static void check_bytes(int64_t count) {
    skel_data *const bytes = skel_array(uint8_t, count);
    skel_map_index(bytes, pattern());
    skel_map(bytes, invert(), bytes);
    uint64_t sum, expected_sum = 0;
    skel_fold(&sum, skel_sum, bytes);

    const bool gathers = skel_rank() == 0;
    uint8_t *const gathered = gathers ? malloc((size_t)count) : NULL;
    skel_require(gathered || !gathers, "no memory to gather into");
    skel_gather(bytes, gathered);
    uint8_t wrong_bits = 0;
    for (int64_t i = 0; i < (gathered ? count : 0); i++) {
        const uint8_t expected = (uint8_t) ~(i + (i >> 31));
        wrong_bits |= gathered[i] ^ expected;
        expected_sum += expected;
    }
    free(gathered);
    skel_require(!wrong_bits, "the gathered bytes are wrong");
    skel_require(!gathers || sum == expected_sum, "the sum is %lu, not %lu", sum, expected_sum);
    check_far_index(bytes);
    skel_free(bytes);
}

static void check_last_float(int64_t count) {
    skel_data *const floats = skel_array(float, count);
    skel_set(floats, count - 1, 7.5f);
    skel_require(skel_get(float, floats, count - 1) == 7.5f, "the last float is lost");
    skel_require(skel_argmax(floats) == count - 1, "the last float is not the largest");
    skel_free(floats);
}

SKEL_FN(uint8_t, mark, (index(i, j)), { return j == LAST_OUTPUT; })

typedef struct {
    skel_data *bytes;
    int64_t next, marked_at;
} batches;

/* Looks only at the last batch, as a pass over each would double the time. */
static void follow_batch(int64_t first, void *context) {
    batches *const seen = context;
    skel_require(first == seen->next, "a batch begins at %ld, not %ld", first, seen->next);
    seen->next += skel_rows(seen->bytes);
    if (seen->next > LAST_OUTPUT) seen->marked_at = first + skel_argmax(seen->bytes);
}

static void check_expansion(void) {
    skel_data *const counts = skel_array(int64_t, 3);
    skel_scatter(counts, ((const int64_t[]){3, LAST_OUTPUT + 1, 0}));
    batches seen = {.bytes = skel_array(uint8_t, 0)};
    const int64_t total = skel_expand(seen.bytes, counts, mark(), .each_batch = follow_batch,
                                      .context = &seen, .budget = 1 << 24);
    skel_require(total == LAST_OUTPUT + 4 && seen.next == total, "%ld outputs", total);
    skel_require(seen.marked_at == total - 1, "the last output is at %ld", seen.marked_at);
    skel_free(seen.bytes);
    skel_free(counts);
}

int main(int argc, char **argv) {
    skel_init(&argc, &argv);
    check_bytes((1L << 31) + 5);
    check_last_float((1L << 30) + 1);
    check_expansion();
    skel_finalize();
}
