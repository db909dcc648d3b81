/* Two passes a step, either side of the halo exchange. Plane t % TAU_C has the photons that were
   emitted in step t or came as noise in the next, all of which expire in step t + TAU_C. */
#include "laser.h"

enum { PLANES = FIRST_OWN_SLAB };

static const uint32_t PUMP_ODDS = (uint32_t)(0x1p32 * LASER_LAMBDA);
static const uint32_t NOISE_ODDS = (uint32_t)(0x1p32 * LASER_NOISE);

/* MurmurHash3's finaliser. */
static inline uint32_t mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
}

static uint32_t row_key(const slab *grid, int64_t i, int64_t draw) {
    return mix(mix((uint32_t)draw + mix(LASER_SEED)) + (uint32_t)(grid->layout.first_row + i));
}

static inline uint32_t hash(uint32_t key, uint32_t column) {
    return mix(key + column * 0x9e3779b9);
}

void baseline_vector_laser_start(slab state[], slab_layout share) {
    for (int k = 0; k < LASER_SLABS; k++) state[k] = laser_slab(share, 1, k == COUNT, k);
}

/* The count takes in the last step's emissions only now, when no neighbour is reading it. */
static void noise_and_ageing_row(uint8_t *restrict count, uint8_t *restrict youngest,
                                 const uint8_t *restrict oldest, int cols, uint32_t key) {
    for (int j = 0; j < cols; j++) {
        const uint8_t held = (uint8_t)(count[j] + youngest[j]);
        const uint8_t added = (hash(key, (uint32_t)j) < NOISE_ODDS) & (held < MAX_PHOTONS);
        youngest[j] += added;
        count[j] = (uint8_t)(held + added - oldest[j]);
    }
    laser_wrap_row(count, cols);
}

static laser_totals pump_or_emit_row(uint8_t *restrict excitation, uint8_t *restrict emitted,
                                     const uint8_t *restrict count, int cols, int64_t pitch,
                                     uint32_t key) {
    const uint8_t *const up = count - pitch, *const down = count + pitch;
    uint32_t photons = 0, inversion = 0;
    for (int64_t j = 0; j < cols; j++) {
        const uint8_t sum = (uint8_t)(up[j - 1] + up[j] + up[j + 1] + count[j - 1] + count[j] +
                                      count[j + 1] + down[j - 1] + down[j] + down[j + 1]);
        const uint8_t aged = (uint8_t)(excitation[j] - (excitation[j] > 0));
        const uint8_t emits = (aged > 0) & (sum > THRESHOLD) & (count[j] < MAX_PHOTONS);
        const uint8_t pumps = (aged == 0) & (hash(key, (uint32_t)j) < PUMP_ODDS);
        const uint8_t next = (uint8_t)((aged & (emits - 1)) | (TAU_A & -pumps));
        excitation[j] = next;
        emitted[j] = emits;
        photons += (uint8_t)(count[j] + emits);
        inversion += (uint8_t)(next > 1);
    }
    return (laser_totals){photons, inversion};
}

laser_totals baseline_vector_laser_step(const slab state[], int64_t step) {
    const slab *const count = &state[COUNT], *const oldest = &state[PLANES + step % TAU_C];
    const slab *const youngest = &state[PLANES + (step + TAU_C - 1) % TAU_C];
    const int cols = (int)count->layout.cols;
#pragma omp parallel for
    for (int64_t i = 0; i < count->layout.rows; i++)
        noise_and_ageing_row(slab_row(count, i), slab_row(youngest, i), slab_row(oldest, i), cols,
                             row_key(count, i, 2 * step));
    slab_exchange(count, true);

    int64_t photons = 0, inversion = 0;
#pragma omp parallel for reduction(+ : photons, inversion)
    for (int64_t i = 0; i < count->layout.rows; i++) {
        const laser_totals row = pump_or_emit_row(slab_row(&state[EXCITATION], i),
                                                  slab_row(oldest, i), slab_row(count, i), cols,
                                                  count->pitch, row_key(count, i, 2 * step + 1));
        photons += row.photons;
        inversion += row.inversion;
    }
    return laser_over_ranks(photons, inversion);
}
