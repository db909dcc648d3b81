#include "omp/items.h"

skel_item_format skel_item_format_for(const skel_sort_job *job) {
    const size_t bytes = (job->key_size < 4 ? 4 : job->key_size) + job->payload_size;
    return (skel_item_format){.job = *job,
                              .size = bytes > 8 ? 16 : bytes,
                              .low_bits = bytes == 8 && job->payload_size ? 32 : 0};
}

/* skel_code_of and its inverse, in 32-bit lanes where the keys fit them. */
SKEL_INLINE uint64_t code_at(const skel_sort_job *job, size_t key_size, int64_t k) {
    const skel_order *o = &job->order;
    if (key_size == 8) return skel_code_of(*o, skel_word_at(job->keys, 8, k));
    const uint32_t bits = (uint32_t)skel_word_at(job->keys, key_size, k);
    return SKEL_CODE_OF(uint32_t, *o, bits);
}

SKEL_INLINE void bound(size_t key_size, skel_sort_job job, skel_range keys, uint64_t bounds[2]) {
    uint64_t least = bounds[0], most = bounds[1];
    uint32_t least_narrow = UINT32_MAX, most_narrow = 0;
    for (int64_t k = keys.begin; k < keys.end; k++) {
        const uint64_t code = code_at(&job, key_size, k);
        if (key_size == 8) {
            least = code < least ? code : least;
            most = code > most ? code : most;
        } else {
            least_narrow = (uint32_t)code < least_narrow ? (uint32_t)code : least_narrow;
            most_narrow = (uint32_t)code > most_narrow ? (uint32_t)code : most_narrow;
        }
    }
    bounds[0] = key_size < 8 && least_narrow < least ? least_narrow : least;
    bounds[1] = most_narrow > most ? most_narrow : most;
}

SKEL_INLINE void convert(size_t key_size, size_t payload_size, bool encodes, skel_item_format f,
                         skel_range keys, char *restrict items) {
    const size_t bytes = (key_size < 4 ? 4 : key_size) + payload_size;
    const int low_bits = bytes == 8 && payload_size ? 32 : 0;
    for (int64_t i = 0, k = keys.begin; k < keys.end; k++, i++) {
        const int64_t first = bytes > 8 ? 2 * i : i;
        if (encodes) {
            const uint64_t payload = !payload_size ? 0
                                     : f.job.numbers_payload
                                         ? (uint64_t)k
                                         : skel_word_at(f.job.payload, payload_size, k);
            skel_set_word(items, bytes > 4 ? 8 : 4, first,
                          (code_at(&f.job, key_size, k) - f.least) << low_bits |
                              (low_bits ? payload : 0));
            if (bytes > 8) skel_set_word(items, 8, first + 1, payload);
        } else {
            const uint64_t word = skel_word_at(items, bytes > 4 ? 8 : 4, first),
                           code = (word >> low_bits) + f.least;
            skel_set_word(f.job.keys, key_size, k,
                          key_size == 8 ? SKEL_KEY_OF(uint64_t, f.job.order, code)
                                        : SKEL_KEY_OF(uint32_t, f.job.order, (uint32_t)code));
            if (payload_size)
                skel_set_word(f.job.payload, payload_size, k,
                              bytes > 8 ? skel_word_at(items, 8, first + 1) : word);
        }
    }
}

/* clang-format off */
#define BY_KEY_SIZE(function, key_size, ...)                                                       \
    if ((key_size) == 4) function(4, __VA_ARGS__);                                                 \
    else if ((key_size) == 8) function(8, __VA_ARGS__);                                            \
    else if ((key_size) == 2) function(2, __VA_ARGS__);                                            \
    else function(1, __VA_ARGS__);

SKEL_INLINE void convert_by_payload(size_t key_size, bool encodes, const skel_item_format *f, skel_range keys, char *items) {
    if (f->job.payload_size == 0) convert(key_size, 0, encodes, *f, keys, items);
    else if (f->job.payload_size == 4) convert(key_size, 4, encodes, *f, keys, items);
    else convert(key_size, 8, encodes, *f, keys, items);
}

#define DEFINE_LOOPS(isa, target, vector_bytes, unused)                                            \
    SKEL_LOOP target void bound_##isa(const skel_sort_job *job, skel_range keys, uint64_t *bounds) { \
        BY_KEY_SIZE(bound, job->key_size, *job, keys, bounds)                                      \
    }                                                                                              \
    SKEL_LOOP target void encode_##isa(const skel_item_format *f, skel_range keys, char *items) {  \
        BY_KEY_SIZE(convert_by_payload, f->job.key_size, true, f, keys, items)                     \
    }                                                                                              \
    SKEL_LOOP target void decode_##isa(const skel_item_format *f, skel_range keys, char *items) {  \
        BY_KEY_SIZE(convert_by_payload, f->job.key_size, false, f, keys, items)                    \
    }
/* clang-format on */
SKEL_FOR_ISAS(DEFINE_LOOPS, ~)

typedef void conversion(const skel_item_format *, skel_range, char *);

void skel_bound_codes(const skel_sort_job *job, skel_range keys, uint64_t bounds[2]) {
    static void (*const loops[])(const skel_sort_job *, skel_range, uint64_t *) =
        SKEL_ISA_TABLE(bound);
    loops[skel_isa()](job, keys, bounds);
}

void skel_encode_items(const skel_item_format *format, skel_range keys, char *items) {
    static conversion *const loops[] = SKEL_ISA_TABLE(encode);
    loops[skel_isa()](format, keys, items);
}

void skel_decode_items(const skel_item_format *format, skel_range keys, const char *items) {
    static conversion *const loops[] = SKEL_ISA_TABLE(decode);
    loops[skel_isa()](format, keys, (char *)items);
}
