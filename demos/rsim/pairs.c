#include "demos/rsim/pairs.h"

/* clang-format off */
SKEL_CODE(
SKEL_INLINE int32_t delay_between(const facet_strip *columns, int64_t row, int64_t col, int k) {
    const facet_strip *own = &columns[row / STRIP];
    const float centre[3] = {own->centre[0][row % STRIP], own->centre[1][row % STRIP],
                             own->centre[2][row % STRIP]};
    return delay_to(centre, &columns[col], k, MAX_BLOCK);
}

/* A bit for each near pair in a strip of K. */
SKEL_INLINE uint32_t near_in(const strip *pairs, int64_t row, int64_t col,
                             const facet_strip *columns, int32_t block) {
    uint32_t near = 0;
    if (is_empty(pairs)) return near;
    LANES for (int k = 0; k < STRIP; k++) {
        const bool is_near = delay_between(columns, row, col, k) < block;
        near |= (uint32_t)(is_near & (pairs->k[k].bits != 0)) << k;
    }
    return near;
}
)

SKEL_FN(int64_t, count_near, (in(strip, pairs), index(row, col), whole(facet_strip, columns),
                              param(int32_t, block)), {
    return __builtin_popcount(near_in(&pairs, row, col, columns, block));
})

SKEL_FN(bool, has_near, (in(strip, pairs), index(row, col), whole(facet_strip, columns),
                         param(int32_t, block)), {
    return near_in(&pairs, row, col, columns, block) != 0;
})

/* For strips that were taken from the flat index `at` of K. */
SKEL_FN(uint32_t, mark_near, (in(strip, pairs), in(int64_t, at), out(int32_t, count),
                              whole(facet_strip, columns), param(int32_t, block)), {
    const int64_t n = skel_whole_length(columns);
    const uint32_t near = near_in(&pairs, at / n, at % n, columns, block);
    *count = __builtin_popcount(near);
    return near;
})

SKEL_FN(float, list_near, (index(i, which), of_row(strip, pairs), of_row(int64_t, at),
                           of_row(uint32_t, near), out(int32_t, recent_at),
                           whole(facet_strip, columns)), {
    uint32_t left = near;
    for (int64_t skipped = 0; skipped < which; skipped++) left &= left - 1;
    const int64_t row = at / skel_whole_length(columns), col = at % skel_whole_length(columns);
    const int k = __builtin_ctz(left);
    *recent_at = (int32_t)(col * STRIP + k) * MAX_BLOCK + delay_between(columns, row, col, k) - 1;
    return form_factor(pairs.k[k], columns[col].weight[k]);
})

SKEL_FN(float, sum_factors, (in(strip, pairs), index(row, col), whole(facet_strip, columns)), {
    float factor[STRIP], sum = 0;
    if (is_empty(&pairs)) return sum;
    LANES for (int k = 0; k < STRIP; k++)
        factor[k] = form_factor(pairs.k[k], columns[col].weight[k]);
    for (int k = 0; k < STRIP; k++) sum += factor[k];
    return sum;
})
/* clang-format on */

/* Shortens the block until few pairs are near. With a block of 1, none is. */
static void choose_block(near_pairs *near, const scene *s, skel_data *kernel) {
    const double most = MOST_NEAR_SHARE * (double)s->outline.count * (double)s->outline.count;
    for (near->block = MAX_BLOCK;; near->block = near->block * 3 / 4) {
        skel_map_fold_rows(near->ends, skel_sum, count_near(s->columns, near->block), kernel);
        skel_scan(near->ends, skel_sum, near->ends);
        if ((double)skel_get(int64_t, near->ends, skel_rows(kernel) - 1) <= most) return;
    }
}

near_pairs near_pairs_of(const scene *s, skel_data *kernel, skel_data *recent) {
    near_pairs near = {.factors = skel_array(float, 0),
                       .indices = skel_array(int32_t, 0),
                       .ends = skel_like(int64_t, s->facets)};
    choose_block(&near, s, kernel);
    skel_data *at = skel_array(int64_t, 0);
    skel_where(at, has_near(s->columns, near.block), kernel);
    skel_data *strips = skel_like(strip, at), *marks = skel_like(uint32_t, at);
    skel_data *counts = skel_like(int32_t, at);
    skel_take(strips, kernel, at);
    skel_zip(skel_fields(marks, counts), mark_near(s->columns, near.block), strips, at);
    skel_expand(skel_fields(near.factors, near.indices), counts,
                list_near(strips, at, marks, s->columns));
    skel_free(at);
    skel_free(strips);
    skel_free(marks);
    skel_free(counts);
    near.plan = skel_plan_take(recent, near.indices);
    return near;
}

void near_pairs_free(near_pairs *near) {
    skel_plan_free(near->plan);
    skel_free(near->factors);
    skel_free(near->indices);
    skel_free(near->ends);
}

skel_data *form_factor_sums(const scene *s, skel_data *kernel) {
    skel_data *sums = skel_like(float, s->facets);
    skel_map_fold_rows(sums, skel_sum, sum_factors(s->columns), kernel);
    return sums;
}
