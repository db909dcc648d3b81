/* Sizes beyond 32 bits. Needs about 4.5 GB of memory. */
#include <skel.h>
#include <stdlib.h>

SKEL_FN(uint8_t, pattern, (index(i)), { return (uint8_t)(i + (i >> 31)); })
SKEL_FN(uint8_t, invert, (in(uint8_t, x)), { return (uint8_t)~x; })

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
    skel_free(bytes);
}

static void check_last_float(int64_t count) {
    skel_data *const floats = skel_array(float, count);
    skel_set(floats, count - 1, 7.5f);
    skel_require(skel_get(float, floats, count - 1) == 7.5f, "the last float is lost");
    skel_require(skel_argmax(floats) == count - 1, "the last float is not the largest");
    skel_free(floats);
}

int main(int argc, char **argv) {
    skel_init(&argc, &argv);
    check_bytes((1L << 31) + 5);
    check_last_float((1L << 30) + 1);
    skel_finalize();
}
