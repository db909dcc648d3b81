#include "random.h"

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
        return (skel_shape){1, rows * cols, 1};
    }
    note("%ldx%ld", rows, cols);
    return (skel_shape){2, rows, cols};
}

skel_shape any_shape(void) { return random_shape(random_dims(), 40000); }
