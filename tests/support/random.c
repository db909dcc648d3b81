#include "random.h"
#include "mix.h"

static uint64_t state;

/* SplitMix64. */
uint32_t random_bits(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

void seed_random(const char *name, int seed, int round) {
    state = (uint64_t)seed << 32 | (uint32_t)round;
    for (; *name; name++) state = (state ^ (unsigned char)*name) * 0x100000001b3u;
}

int random_between(int low, int high) {
    return low + (int)(random_bits() % (uint32_t)(high - low + 1));
}

bool one_in(int n) { return random_between(1, n) == 1; }

int random_dims(void) { return one_in(4) ? 1 : 2; }

skel_shape random_shape(int dims, int64_t most_cells) {
    static const struct {
        int least_rows, most_rows, least_cols, most_cols;
    } families[] = {
        {0, 2, 0, 3},     {1, 1, 1, 300},     {1, 300, 1, 1},   {1, 4, 1, 4},
        {1, 4, 1, 80},    {2, 12, 2, 12},     {5, 25, 5, 40},   {5, 25, 5, 40},
        {20, 90, 10, 90}, {30, 140, 60, 300}, {200, 900, 2, 9}, {2, 12, 1000, 9000},
    };
    const int family = random_between(0, LENGTH(families) - 1);
    int64_t rows = random_between(families[family].least_rows, families[family].most_rows);
    int64_t cols = random_between(families[family].least_cols, families[family].most_cols);
    while (rows * cols > most_cells) {
        int64_t *const longer = rows > cols ? &rows : &cols;
        *longer = *longer * 2 / 3;
    }
    if (dims == 1) {
        note("array of %ld", rows * cols);
        return (skel_shape){1, rows * cols, 1, 1};
    }
    note("%ldx%ld", rows, cols);
    return (skel_shape){2, rows, cols, 1};
}

skel_shape any_shape(void) { return random_shape(random_dims(), 40000); }

skel_shape any_array(void) {
    if (!one_in(6)) return random_shape(1, 20000);
    const int lengths[] = {0, 1, skel_ranks() - 1, skel_ranks() + 1}, length = RANDOM_ITEM(lengths);
    note("array of %d", length);
    return (skel_shape){1, length, 1, 1};
}

skel_shape array_or_matrix(void) { return one_in(3) ? random_shape(2, 20000) : any_array(); }

/* Balances as many weights as there are ranks, which often lie on the same row or at an end. */
static void split_at_random_rows(skel_data *data, uint32_t hash) {
    const int64_t rows = skel_rows(data);
    skel_data *const weights = skel_array(int32_t, rows);
    const skel_range mine = skel_local_rows(weights);
    int32_t *const weight = skel_view_write(int32_t, weights);
    int64_t row = 0;
    for (int k = 0; k < skel_ranks(); k++) {
        hash = mix(hash, 1);
        const int64_t anywhere = (hash >> 8) % rows,
                      choices[] = {row, rows - 1, anywhere, anywhere};
        row = choices[hash >> 30];
        if (mine.begin <= row && row < mine.end) weight[row - mine.begin]++;
    }
    skel_view_end(weights);
    skel_rebalance_by(data, weights);
    skel_free(weights);
}

skel_data *split_somehow(skel_data *data) {
    const int choice = random_between(0, 7);
    const uint32_t hash = random_bits();
    if (skel_rows(data) == 0 || choice > 3) return data;
    if (choice == 0) {
        const int64_t rows = 1 + hash % skel_rows(data);
        note("(cut at multiples of %ld)", rows);
        skel_split_at_multiples(data, rows);
    } else {
        note("(uneven)");
        split_at_random_rows(data, hash);
    }
    return data;
}
