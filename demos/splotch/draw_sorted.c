/* Sorting all sprites at once would take several times the memory of the particles. So each
   particle only gets a turn, and the turns are cut into batches that are projected, sorted and
   drawn one after another. */
#include "demos/splotch/draw_sorted.h"

#include "demos/common/failure.h"

#include <stdlib.h>

enum { BINS = 1 << 14, BATCHES = 20, SMALL_BATCH = 1 << 17 };

/* clang-format off */
SKEL_CODE(
static const uint32_t NEVER = UINT32_MAX;

/* gcc does not vectorise the assignment of a whole struct. */
SKEL_INLINE splotch_sprite copy_of(const splotch_sprite *s) {
    return (splotch_sprite){s->reach, s->inverse_square, s->row, s->col, s->red, s->green, s->blue, s->turn};
}
)

/* A number that orders like the sprite's turn. */
SKEL_FN(uint32_t, turn_of, (in(skel_box, box), in(splotch_sprite, s)), {
    const uint32_t bits = skel_bits_of_float(s.turn);
    return s.reach < 0 ? NEVER : bits >> 31 ? ~bits : bits | 0x80000000;
})

SKEL_FN(uint32_t, turn_if_any, (in(uint32_t, turn)), { return turn == NEVER ? 0 : turn; })

SKEL_FN(int32_t, bin_of, (in(uint32_t, turn), param(uint32_t, first), param(int32_t, shift)),
        { return turn == NEVER ? -1 : (int32_t)((turn - first) >> shift); })

SKEL_FN(bool, is_due, (in(uint32_t, turn), param(uint32_t, first), param(uint32_t, last)),
        { return turn - first <= last - first; })

SKEL_FN(int64_t, added, (in(int64_t, a), in(int64_t, b)), { return a + b; })
SKEL_FN(splotch_sprite, numbered, (in(skel_box, box), in(splotch_sprite, s), index(i), param(int64_t, first), out(int64_t, place)), { *place = first + i; return copy_of(&s); })
SKEL_FN(float, exact_turn, (in(splotch_sprite, s)), { return s.turn; })
SKEL_FN(skel_box, unpack, (in(splotch_sprite, s), out(splotch_sprite, same)), {
    *same = copy_of(&s);
    return skel_box_around(s.row, s.col, s.reach);
})
/* clang-format on */

typedef struct {
    const splotch_projection *slots;
    int slot_count;
    skel_data **turns; /* of each slot's particles */
    skel_data *due_turns, *due[SKEL_MAX_FIELDS];
} schedule;

/* Bin b counts the turns from first + (b << shift) on. */
typedef struct {
    uint32_t first, last;
    int shift;
    int64_t total, counts[BINS];
} census;

static void take_census(census *c, const schedule *s) {
    c->first = NEVER;
    for (int k = 0; k < s->slot_count; k++) {
        uint32_t first, last;
        skel_fold(&first, skel_min, s->turns[k]);
        skel_map_fold(&last, skel_max, turn_if_any(), s->turns[k]);
        c->first = first < c->first ? first : c->first;
        c->last = last > c->last ? last : c->last;
    }
    while ((c->last - c->first) >> c->shift >= BINS) c->shift++;
    skel_data *counts = skel_array(int64_t, BINS), *of_slot = skel_like(int64_t, counts);
    for (int k = 0; k < s->slot_count; k++) {
        skel_map_histogram(of_slot, bin_of(c->first, c->shift), s->turns[k]);
        skel_zip(counts, added(), counts, of_slot);
    }
    skel_fold(&c->total, skel_sum, counts);
    skel_gather(counts, c->counts);
    skel_broadcast(c->counts, sizeof c->counts);
    skel_free(counts);
    skel_free(of_slot);
}

/* Adds the sprites of a slot's particles that are due to `batch`, from `first` on, and returns
   their number. A filter takes eight arrays, of which one must be the turns. */
static int64_t add_sprites(skel_data *batch, int64_t first, const schedule *s, int slot,
                           skel_fn is_in_batch) {
    skel_data *const *all = s->slots[slot].fields, *due[SKEL_MAX_FIELDS];
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) due[k] = all[k] ? s->due[k] : NULL;
    const int64_t count =
        skel_filter(skel_fields(s->due_turns, due[0], due[1], due[2], due[3], due[4], due[5]),
                    is_in_batch, s->turns[slot], all[0], all[1], all[2], all[3], all[4], all[5]);
    if (count == 0) return 0;
    if (all[6])
        skel_filter(skel_fields(s->due_turns, due[6], due[7]), is_in_batch, s->turns[slot], all[6],
                    all[7]);
    skel_data *sprites = skel_like(splotch_sprite, due[0]), *places = skel_like(int64_t, due[0]);
    skel_map(skel_fields(sprites, places), skel_chain(s->slots[slot].function, numbered(first)),
             SPLOTCH_FIELDS(due));
    skel_put(batch, places, sprites);
    skel_free(sprites);
    skel_free(places);
    return count;
}

static void draw_batch(skel_data *picture, skel_brush brush, const schedule *s, skel_fn is_in_batch,
                       int64_t count) {
    skel_data *sprites = skel_array(splotch_sprite, count);
    for (int64_t k = 0, first = 0; k < s->slot_count; k++)
        first += add_sprites(sprites, first, s, (int)k, is_in_batch);
    skel_data *turns = skel_like(float, sprites);
    skel_map(turns, exact_turn(), sprites);
    skel_sort(turns, sprites);
    skel_free(turns);
    skel_splat(picture, unpack(), brush, sprites);
    skel_free(sprites);
}

void splotch_draw_sorted(skel_data *picture, const splotch_projection slots[], int slot_count,
                         skel_brush brush) {
    skel_data *turns[slot_count + 1];
    schedule s = {slots, slot_count, turns, .due_turns = skel_array(uint32_t, 0)};
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) s.due[k] = skel_array(float, 0);
    int64_t particles = 0;
    for (int k = 0; k < slot_count; k++) {
        turns[k] = skel_like(uint32_t, slots[k].fields[0]);
        skel_map(turns[k], skel_chain(slots[k].function, turn_of()),
                 SPLOTCH_FIELDS(slots[k].fields));
        particles += skel_rows(turns[k]);
    }
    census *c = demo_allocate(1, sizeof *c);
    take_census(c, &s);
    const int64_t most = particles / BATCHES > SMALL_BATCH ? particles / BATCHES : SMALL_BATCH;
    for (uint64_t bin = 0, left = (uint64_t)c->total; left > 0;) {
        const uint64_t first = c->first + (bin << c->shift);
        int64_t count = 0;
        while (bin < BINS && (count == 0 || count + c->counts[bin] <= most))
            count += c->counts[bin++];
        const uint64_t last = c->first + (bin << c->shift) - 1;
        draw_batch(picture, brush, &s,
                   is_due((uint32_t)first, last < c->last ? (uint32_t)last : c->last), count);
        left -= (uint64_t)count;
    }
    free(c);
    skel_free(s.due_turns);
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) skel_free(s.due[k]);
    for (int k = 0; k < slot_count; k++) skel_free(turns[k]);
}
