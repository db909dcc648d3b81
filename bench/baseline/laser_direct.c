#include "laser.h"

enum { LIVES = FIRST_OWN_SLAB, STREAMS, NOISE_STREAM };

/* PCG32, XSH-RR, by Melissa O'Neill. */
typedef struct {
    uint64_t state, increment;
} pcg;

static inline uint32_t draw(pcg *stream) {
    const uint64_t x = stream->state;
    stream->state = x * 6364136223846793005u + stream->increment;
    const uint32_t y = (uint32_t)((x ^ x >> 18) >> 27), turn = (uint32_t)(x >> 59);
    return y >> turn | y << (-turn & 31);
}

static pcg new_stream(uint64_t sequence) {
    pcg stream = {0, 2 * sequence + 1};
    draw(&stream);
    stream.state += LASER_SEED;
    draw(&stream);
    return stream;
}

static uint8_t photon_life;

void baseline_direct_laser_start(slab state[], slab_layout share, uint8_t tau_c) {
    photon_life = tau_c;
    state[EXCITATION] = laser_slab(share, 1, 0, EXCITATION);
    state[COUNT] = laser_slab(share, 1, 1, COUNT);
    state[LIVES] = laser_slab(share, MAX_PHOTONS, 0, LIVES);
    state[STREAMS] = laser_slab(share, sizeof(pcg), 0, STREAMS);
    state[NOISE_STREAM] = laser_slab((slab_layout){.rows = 1, .cols = 1}, sizeof(pcg), 0, 0);
    *(pcg *)state[NOISE_STREAM].cells = new_stream(LASER_SEED + 2);
    pcg *const streams = state[STREAMS].cells;
    const int64_t first = slab_first_index(&state[STREAMS]), cells = slab_cells(&state[STREAMS]);
#pragma omp parallel for
    for (int64_t k = 0; k < cells; k++) streams[k] = new_stream((uint64_t)(2 * (first + k) + 1));
}

static inline bool add_photon(uint8_t lives[MAX_PHOTONS]) {
    for (int k = 0; k < MAX_PHOTONS; k++)
        if (lives[k] == 0) {
            lives[k] = photon_life;
            return true;
        }
    return false;
}

/* Every rank draws all the photons, and keeps those in its rows. */
static void add_noise(const slab state[], int64_t rows, int64_t photons) {
    const slab_layout share = state[COUNT].layout;
    pcg *const stream = state[NOISE_STREAM].cells;
    for (int64_t k = 0; k < photons; k++) {
        const int64_t i = (draw(stream) * rows >> 32) - share.first_row;
        const int64_t j = draw(stream) * share.cols >> 32;
        if (i < 0 || i >= share.rows) continue;
        uint8_t *const count = slab_row(&state[COUNT], i);
        count[j] += add_photon((uint8_t *)slab_row(&state[LIVES], i) + MAX_PHOTONS * j);
    }
}

static void age_row(uint8_t *restrict excitation, uint8_t *restrict count, uint8_t *restrict lives,
                    int64_t cols) {
    for (int64_t j = 0; j < cols; j++, lives += MAX_PHOTONS) {
        if (count[j] > 0)
            for (int k = 0; k < MAX_PHOTONS; k++)
                if (lives[k] > 0 && --lives[k] == 0) count[j]--;
        if (excitation[j] > 0) excitation[j]--;
    }
    laser_wrap_row(count, cols);
}

/* Neighbours must see the counts as they were, so new photons are only marked here. */
enum { EMITTED = UINT8_MAX };

static void pump_or_emit_row(const slab state[], int64_t i) {
    uint8_t *restrict const excitation = slab_row(&state[EXCITATION], i);
    uint8_t *restrict const lives = slab_row(&state[LIVES], i);
    pcg *restrict const streams = slab_row(&state[STREAMS], i);
    const uint8_t *const count = slab_row(&state[COUNT], i);
    const int64_t cols = state[COUNT].layout.cols, pitch = state[COUNT].pitch;
    for (int64_t j = 0; j < cols; j++) {
        if (excitation[j] == 0) {
            if (draw(&streams[j]) * 0x1p-32 < (float)LASER_LAMBDA) excitation[j] = TAU_A;
            continue;
        }
        int sum = 0;
        for (int di = -1; di <= 1; di++)
            for (int dj = -1; dj <= 1; dj++) sum += count[di * pitch + j + dj];
        if (sum > THRESHOLD && add_photon(lives + MAX_PHOTONS * j)) excitation[j] = EMITTED;
    }
}

laser_totals baseline_direct_laser_step(const slab state[], int64_t rows, int64_t noise_photons) {
    const slab_layout share = state[COUNT].layout;
    add_noise(state, rows, noise_photons);
#pragma omp parallel for
    for (int64_t i = 0; i < share.rows; i++)
        age_row(slab_row(&state[EXCITATION], i), slab_row(&state[COUNT], i),
                slab_row(&state[LIVES], i), share.cols);
    slab_exchange(&state[COUNT], true);
#pragma omp parallel for
    for (int64_t i = 0; i < share.rows; i++) pump_or_emit_row(state, i);

    int64_t photons = 0, inversion = 0;
#pragma omp parallel for reduction(+ : photons, inversion)
    for (int64_t i = 0; i < share.rows; i++) {
        uint8_t *restrict const excitation = slab_row(&state[EXCITATION], i);
        uint8_t *restrict const count = slab_row(&state[COUNT], i);
        for (int64_t j = 0; j < share.cols; j++) {
            count[j] = (uint8_t)(count[j] + (excitation[j] == EMITTED));
            excitation[j] = excitation[j] == EMITTED ? 0 : excitation[j];
            photons += count[j];
            inversion += excitation[j] > 1;
        }
    }
    return laser_over_ranks(photons, inversion);
}
