#include "demos/rsim/light.h"

/* Light below this is dropped, before it reaches the subnormal numbers, which are slow. */
#define DARK 1e-25f

/* clang-format off */
SKEL_CODE(typedef struct { float at[MAX_BLOCK]; } block_of_light;)

SKEL_OP(block_of_light, add_light, (a, b), ((block_of_light){{0}}), {
    block_of_light sum;
    LANES for (int t = 0; t < MAX_BLOCK; t++) sum.at[t] = a.at[t] + b.at[t];
    return sum;
})

/* What reaches a facet from a strip's far columns, in the block from `head` of the ring. */
SKEL_FN(block_of_light, from_far, (in(strip, pairs), index(row, col), of_row(facet, f),
                                   whole(facet_strip, columns), whole(float, history),
                                   param(timing, time), param(int32_t, head)), {
    block_of_light sum = {{0}};
    if (is_empty(&pairs)) return sum;
    const int32_t pitch = time.ring + MAX_BLOCK;
    const float *rings = &history[col * STRIP * pitch];
    float factor[STRIP];
    uint32_t start[STRIP];
    LANES for (int k = 0; k < STRIP; k++) {
        const int32_t delay = delay_to(f.centre, &columns[col], k, time.ring);
        const float any = form_factor(pairs.k[k], columns[col].weight[k]);
        factor[k] = delay < time.block ? 0 : any;
        start[k] = (uint32_t)(k * pitch + head - delay + (delay > head ? time.ring : 0));
    }
    LANES for (int t = 0; t < MAX_BLOCK; t++) {
        float part[4];
        SKEL_UNROLL for (int k = 0; k < STRIP; k++) {
            const float term = factor[k] * (rings + start[k])[t];
            part[k % 4] = k < 4 ? term : part[k % 4] + term;
        }
        sum.at[t] = (part[0] + part[1]) + (part[2] + part[3]);
    }
    return sum;
})

SKEL_FN(float, from_near, (in(float, factor), in(int32_t, at), whole(float, recent)), {
    return factor * recent[at];
})

SKEL_FN(float, reflect, (in(float, near), in(block_of_light, far), in(facet, f),
                         row_out(float, recent), row_out(float, history), row_out(float, response),
                         param(pulse, p), param(int32_t, t), param(int32_t, in_block),
                         param(int32_t, head)), {
    const float emitted = f.number == p.source && t < p.steps ? 1.0f : 0.0f;
    const float sum = emitted + f.reflectivity * (near + far.at[in_block]);
    const float b = sum < DARK ? 0 : sum;
    for (int ago = MAX_BLOCK - 1; ago > 0; ago--) recent[ago] = recent[ago - 1];
    if (head < MAX_BLOCK) history[skel_whole_cols(history) - MAX_BLOCK + head] = b;
    return recent[0] = history[head] = response[t] = b;
})

/* clang-format on */

int32_t light_ring(const scene_outline *outline, double step_length, int64_t steps) {
    const double longest = fmin(length_of(outline->size) / step_length + 1, (double)steps);
    return MAX_BLOCK * (int32_t)ceil(longest / MAX_BLOCK);
}

light light_new(const scene *s, skel_data *kernel, pulse p, skel_data *responses) {
    const int32_t ring = light_ring(&s->outline, s->step_length, skel_cols(responses));
    light l = {s, kernel, p, .responses = responses};
    l.history = skel_matrix(float, skel_rows(kernel), ring + MAX_BLOCK);
    l.recent = skel_matrix(float, skel_rows(kernel), MAX_BLOCK);
    l.from_far = skel_like(block_of_light, s->facets);
    l.latest = skel_like(float, s->facets);
    l.near = near_pairs_of(s, kernel, l.recent);
    l.timing = (timing){l.near.block, ring};
    return l;
}

void light_advance(light *l, int64_t steps) {
    const scene *s = l->scene;
    for (const int64_t end = l->now + steps; l->now < end; l->now++) {
        const int32_t t = (int32_t)l->now, in_block = t % l->timing.block,
                      head = t % l->timing.ring;
        if (in_block == 0)
            skel_map_fold_rows(l->from_far, add_light,
                               from_far(s->facets, s->columns, l->history, l->timing, head),
                               l->kernel);
        skel_map_fold_segments(l->latest, skel_sum, l->near.ends,
                               from_near(skel_named(l->recent, l->near.plan)), l->near.factors,
                               l->near.indices);
        skel_zip(l->latest,
                 reflect(l->recent, l->history, l->responses, l->pulse, t, in_block, head),
                 l->latest, l->from_far, s->facets);
    }
}

void light_free(light *l) {
    near_pairs_free(&l->near);
    skel_free(l->history);
    skel_free(l->recent);
    skel_free(l->from_far);
    skel_free(l->latest);
}
