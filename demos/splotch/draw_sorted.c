/* Sorting all sprites at once would take several times the memory of the particles. So the
   particles are first dealt into batches of consecutive turns, and each batch is then projected,
   sorted and drawn by itself. */
#include "demos/splotch/draw_sorted.h"

#include "demos/common/failure.h"

#include <stdlib.h>

/* Two batches in a row hold more than a share, so there are at most 2 * SHARES + 2. */
enum { SHARES = 20, SMALLEST_SHARE = 1 << 17 };

/* clang-format off */
SKEL_CODE(
enum { BINS = 1 << 14, NO_BATCH = 255 };
static const uint32_t NEVER = UINT32_MAX;

/* Bin b has the turns from first + (b << shift) on. The unseen are in bin BINS. */
typedef struct { uint32_t first, shift; } binning;

SKEL_INLINE int32_t bin_of(uint32_t turn, binning b) {
    return turn == NEVER ? BINS : (int32_t)((turn - b.first) >> b.shift);
}

/* gcc does not vectorise the assignment of a whole struct. */
SKEL_INLINE splotch_sprite copy_of(const splotch_sprite *s) {
    return (splotch_sprite){s->reach, s->inverse_square, s->row, s->col,
                            s->red, s->green, s->blue, s->turn};
}
)

/* An integer that orders like the sprite's turn. */
SKEL_FN(uint32_t, whole_turn, (in(skel_box, box), in(splotch_sprite, s)), {
    const uint32_t bits = skel_bits_of_float(s.turn);
    return s.reach < 0 ? NEVER : bits >> 31 ? ~bits : bits | 0x80000000;
})

SKEL_FN(uint32_t, turn_if_any, (in(uint32_t, turn)), { return turn == NEVER ? 0 : turn; })
SKEL_FN(int32_t, find_bin, (in(uint32_t, turn), param(binning, b)), { return bin_of(turn, b); })
SKEL_FN(int64_t, added, (in(int64_t, a), in(int64_t, b)), { return a + b; })

SKEL_FN(uint8_t, find_batch, (in(uint32_t, turn), param(binning, b), whole(uint8_t, batch_of_bin)),
        { return batch_of_bin[bin_of(turn, b)]; })

SKEL_FN(bool, is_in, (in(uint8_t, batch), param(uint8_t, wanted)), { return batch == wanted; })

SKEL_FN(splotch_sprite, numbered, (in(skel_box, box), in(splotch_sprite, s), index(i),
                                   param(int64_t, first), out(int64_t, number)), {
    *number = first + i;
    return copy_of(&s);
})

SKEL_FN(float, turn_of, (in(splotch_sprite, s)), { return s.turn; })

SKEL_FN(skel_box, unpack, (in(splotch_sprite, s), out(splotch_sprite, same)), {
    *same = copy_of(&s);
    return skel_box_around(s.row, s.col, s.reach);
})
/* clang-format on */

typedef struct {
    const splotch_projection *slots;
    int slot_count;
    skel_data **batch_of; /* each slot's particles */
    int64_t sizes[NO_BATCH];

    skel_data *due_batch, *due[SKEL_MAX_FIELDS]; /* of one slot's particles in one batch */
} schedule;

static binning binning_for(skel_data *const turns[], int slot_count) {
    binning b = {NEVER, 0};
    uint32_t last = 0;
    for (int k = 0; k < slot_count; k++) {
        uint32_t least, most;
        skel_fold(&least, skel_min, turns[k]);
        skel_map_fold(&most, skel_max, turn_if_any(), turns[k]);
        b.first = least < b.first ? least : b.first;
        last = most > last ? most : last;
    }
    while ((last - b.first) >> b.shift >= BINS) b.shift++;
    return b;
}

/* Sets the sizes of the batches, and returns the batch of each bin. */
static skel_data *cut_into_batches(schedule *s, skel_data *const turns[], binning b) {
    skel_data *totals = skel_array(int64_t, BINS), *of_slot = skel_like(int64_t, totals);
    int64_t particles = 0, *counts = demo_allocate(BINS, sizeof *counts);
    for (int k = 0; k < s->slot_count; k++) {
        skel_map_histogram(of_slot, find_bin(b), turns[k]);
        skel_zip(totals, added(), totals, of_slot);
        particles += skel_rows(turns[k]);
    }
    skel_gather(totals, counts);
    skel_broadcast(counts, BINS * sizeof *counts);
    skel_free(of_slot);
    skel_free(totals);

    const int64_t share = particles / SHARES > SMALLEST_SHARE ? particles / SHARES : SMALLEST_SHARE;
    uint8_t batch_of_bin[BINS + 1], batch = 0;
    batch_of_bin[BINS] = NO_BATCH;
    for (int bin = 0; bin < BINS; bin++) {
        if (counts[bin] > 0 && s->sizes[batch] > 0 && s->sizes[batch] + counts[bin] > share)
            batch++;
        s->sizes[batch] += counts[bin];
        batch_of_bin[bin] = batch;
    }
    free(counts);
    skel_data *table = skel_array(uint8_t, BINS + 1);
    skel_scatter(table, batch_of_bin);
    return table;
}

static void deal_into_batches(schedule *s) {
    skel_data *turns[s->slot_count + 1];
    for (int k = 0; k < s->slot_count; k++) {
        const splotch_projection *slot = &s->slots[k];
        turns[k] = skel_like(uint32_t, slot->fields[0]);
        skel_map(turns[k], skel_chain(slot->function, whole_turn()), SPLOTCH_FIELDS(slot->fields));
    }
    const binning b = binning_for(turns, s->slot_count);
    skel_data *batch_of_bin = cut_into_batches(s, turns, b);
    for (int k = 0; k < s->slot_count; k++) {
        s->batch_of[k] = skel_like(uint8_t, turns[k]);
        skel_map(s->batch_of[k], find_batch(b, batch_of_bin), turns[k]);
        skel_free(turns[k]);
    }
    skel_free(batch_of_bin);
}

/* Puts a slot's share of a batch into `sprites`, from `first` on, and returns its size. */
static int64_t add_sprites(skel_data *sprites, int64_t first, const schedule *s, int slot,
                           uint8_t batch) {
    skel_data *const *all = s->slots[slot].fields, *due[SKEL_MAX_FIELDS];
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) due[k] = all[k] ? s->due[k] : NULL;
    const int64_t count = skel_filter(
        skel_fields(s->due_batch, due[0], due[1], due[2], due[3], due[4], due[5]), is_in(batch),
        s->batch_of[slot], all[0], all[1], all[2], all[3], all[4], all[5]);
    if (count == 0) return 0;
    if (all[6]) /* too many for one call */
        skel_filter(skel_fields(s->due_batch, due[6], due[7]), is_in(batch), s->batch_of[slot],
                    all[6], all[7]);
    skel_data *made = skel_like(splotch_sprite, due[0]), *numbers = skel_like(int64_t, due[0]);
    skel_map(skel_fields(made, numbers), skel_chain(s->slots[slot].function, numbered(first)),
             SPLOTCH_FIELDS(due));
    skel_put(sprites, numbers, made);
    skel_free(numbers);
    skel_free(made);
    return count;
}

static void draw_batch(skel_data *picture, skel_brush brush, const schedule *s, uint8_t batch) {
    skel_data *sprites = skel_array(splotch_sprite, s->sizes[batch]);
    int64_t count = 0;
    for (int slot = 0; slot < s->slot_count; slot++)
        count += add_sprites(sprites, count, s, slot, batch);
    skel_data *turns = skel_like(float, sprites);
    skel_map(turns, turn_of(), sprites);
    skel_sort(turns, sprites);
    skel_free(turns);
    skel_splat(picture, unpack(), brush, sprites);
    skel_free(sprites);
}

void splotch_draw_sorted(skel_data *picture, const splotch_projection slots[], int slot_count,
                         skel_brush brush) {
    skel_data *batch_of[slot_count + 1];
    schedule s = {slots, slot_count, batch_of, .due_batch = skel_array(uint8_t, 0)};
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) s.due[k] = skel_array(float, 0);
    deal_into_batches(&s);
    for (uint8_t batch = 0; s.sizes[batch] > 0; batch++) draw_batch(picture, brush, &s, batch);
    for (int k = 0; k < slot_count; k++) skel_free(batch_of[k]);
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) skel_free(s.due[k]);
    skel_free(s.due_batch);
}
