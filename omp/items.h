/* A sort's keys and payloads as items: single values that order like the keys. */
#ifndef SKEL_OMP_ITEMS_H
#define SKEL_OMP_ITEMS_H

#include "dist/device.h"
#include <string.h>

/* An item has 4, 8 or 16 bytes. Its first word holds the key's code less `least`, above a payload
   of `low_bits`, and a second word holds a payload that has no room there. */
typedef struct {
    skel_sort_job job;
    size_t size;
    int low_bits;
    uint64_t least;
} skel_item_format;

skel_item_format skel_item_format_for(const skel_sort_job *job);

/* Widens `bounds` to the least and the greatest code of some of the keys. */
void skel_bound_codes(const skel_sort_job *job, skel_range keys, uint64_t bounds[2]);

void skel_encode_items(const skel_item_format *format, skel_range keys, char *items);
void skel_decode_items(const skel_item_format *format, skel_range keys, const char *items);

SKEL_INLINE uint64_t skel_item_word(size_t size, const char *item) {
    return skel_word_at(item, size < 8 ? size : 8, 0);
}

#endif
