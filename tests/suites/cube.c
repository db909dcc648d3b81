/* Cubes and the block layout in all but stencils. */
#include "tests/support/affine.h"
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include "tests/support/volume.h"

SKEL_FN(uint32_t, stamp, (in(uint32_t, x), index(i, j, k), random(r)),
        { return mix_place(x, i, j, k) + skel_random_bits(r, 0); })
SKEL_FN(uint32_t, number, (in(uint32_t, x), index(i)), { return mix(x, (uint32_t)i); })
SKEL_FN(uint32_t, blend, (in(uint32_t, x), in(uint32_t, y)), { return mix(x, y); })
SKEL_FN(uint32_t, reflect, (index(i), whole(uint32_t, all)),
        { return all[skel_whole_length(all) - 1 - i]; })

static uint32_t *stamped(const volume *v) {
    uint32_t *results = scratch(uint32_t, v->count);
    for (int64_t k = 0, at[3]; k < v->count; k++) {
        find_place(v, k, at);
        results[k] = v->dims == 2 ? mix(v->cells[k], (uint32_t)k)
                                  : mix_place(v->cells[k], at[0], at[1], at[2]) +
                                        skel_random_bits(skel_random_for(7, 0, k), 0);
    }
    return results;
}

static volume any_volume(void) { return random_volume(random_between(2, 3), 20000); }

PROPERTY(maps_and_folds, 80) {
    volume x = any_volume(), y = volume_like(&x);
    const skel_fn with_index = x.dims == 3 ? stamp(7) : number();
    uint32_t result;
    skel_map_fold(&result, tangle, with_index, x.data);
    expect_equal(result, tangle_volume(&x, stamped(&x)));
    skel_map(y.data, with_index, x.data);
    y.cells = stamped(&x);
    skel_zip(x.data, blend(), x.data, y.data);
    for (int64_t k = 0; k < x.count; k++) x.cells[k] = mix(x.cells[k], y.cells[k]);
    skel_fold(&result, tangle, x.data);
    expect_equal(result, tangle_volume(&x, x.cells));
    expect_volume(&x);

    skel_map(y.data, reflect(x.data));
    for (int64_t k = 0; k < x.count; k++) y.cells[k] = x.cells[x.count - 1 - k];
    expect_volume(&y);
}

PROPERTY(single_elements_copies_and_the_calls_that_need_rows, 40) {
    volume x = any_volume(), y = volume_like(&x);
    if (x.count == 0) return;
    const int64_t index = random_between(0, (int)x.count - 1);
    int64_t at[3];
    find_place(&x, index, at);
    expect_equal(x.dims == 3 ? skel_get(uint32_t, x.data, at[0], at[1], at[2])
                             : skel_get(uint32_t, x.data, at[0], at[1]),
                 x.cells[index]);
    x.cells[index] = UINT32_MAX;
    if (x.dims == 3)
        skel_set(x.data, at[0], at[1], at[2], UINT32_MAX);
    else
        skel_set(x.data, at[0], at[1], UINT32_MAX);
    skel_copy(y.data, x.data);
    expect_equal(skel_argmax(y.data), index);
    skel_distribute(y.data, SKEL_IN_BLOCKS);
    expect_equal(skel_checksum(y.data), skel_checksum(x.data));

    skel_distribute(y.data, SKEL_IN_BLOCKS);
    skel_scan(y.data, skel_sum, x.data);
    for (int64_t k = 0; k < x.count; k++) y.cells[k] = x.cells[k] + (k ? y.cells[k - 1] : 0);
    expect_volume(&y);
    skel_distribute(y.data, SKEL_IN_BLOCKS);
    uint32_t *gathered = scratch(uint32_t, y.count);
    skel_gather(y.data, gathered);
    if (skel_rank() == 0) expect_bytes(gathered, y.cells, (size_t)y.count * sizeof *gathered);
}

static int64_t held(skel_range range) { return range.end - range.begin; }

TEST(blocks_are_as_square_as_the_ranks_allow) {
    static const int cuts[][4] = {{1, 1, 1, 1}, {2, 2, 1, 1}, {3, 3, 1, 1},
                                  {4, 2, 2, 1}, {6, 3, 2, 1}, {8, 2, 2, 2}};
    skel_data *const cube = keep(skel_cube(uint8_t, 24, 24, 24)), *const wide = keep(skel_matrix(
                                                                      uint8_t, 2, 1920));
    skel_distribute(cube, SKEL_IN_BLOCKS);
    skel_distribute(wide, SKEL_IN_BLOCKS);
    skel_data *const like = keep(skel_like(float, cube));
    for (int k = 0; k < LENGTH(cuts); k++) {
        if (cuts[k][0] != skel_ranks()) continue;
        expect_equal(held(skel_local_rows(like)) * cuts[k][1], 24);
        expect_equal(held(skel_local_cols(like)) * cuts[k][2], 24);
        expect_equal(held(skel_local_layers(like)) * cuts[k][3], 24);
    }
    expect_equal(held(skel_local_rows(wide)), 2);
    skel_distribute(wide, SKEL_IN_ROWS);
    expect_equal(held(skel_local_cols(wide)), 1920);
}

TEST(the_shape_counts_in_a_checksum) {
    expect(skel_checksum(keep(skel_cube(int, 2, 3, 4))) !=
           skel_checksum(keep(skel_cube(int, 2, 4, 3))));
    expect(skel_checksum(keep(skel_cube(int, 2, 3, 0))) !=
           skel_checksum(keep(skel_matrix(int, 2, 0))));
}

SKEL_FN(uint32_t, flat_neighbour, (around(uint32_t, u, 1)), { return skel_at(u, 1, 0); })
SKEL_FN(uint32_t, deep_neighbour, (around(uint32_t, u, 1)), { return skel_at(u, 1, 0, 0); })
SKEL_FN(uint32_t, row_number, (index(i, j)), { return (uint32_t)i; })

TEST(misuse_names_the_axes) {
    skel_data *const cube = keep(skel_cube(uint32_t, 2, 3, 4)), *const matrix = keep(
                                                                    skel_matrix(uint32_t, 2, 3));
    expect_refused(skel_stencil(cube, flat_neighbour(), cube), "flat_neighbour", "cube",
                   "skel_at(u, di, dj, dk)");
    expect_refused(skel_map(cube, row_number()), "row_number", "index(i, j, k)");
    expect_refused(skel_stencil(matrix, deep_neighbour(), matrix), "deep_neighbour", "not a cube");
    expect_refused(skel_map(matrix, stamp(1), matrix), "stamp", "not a cube");
    expect_refused(skel_stencil(matrix, flat_neighbour(), matrix, .front = SKEL_CLAMP), "front");
    expect_refused(skel_stencil(cube, deep_neighbour(), cube, .back = SKEL_WRAP), "back", "front");
    expect_refused(skel_copy(cube, matrix), "2x3x4", "2x3");
    expect_refused(skel_get(uint32_t, cube, 1, 1), "three indices");
    expect_refused(skel_get(uint32_t, cube, 1, 1, 4), "(1, 1, 4)", "2x3x4");
    expect_refused(skel_cube(int, 1, 1, -1), "negative");
    expect_refused(
        skel_iterate(cube, skel_chain(deep_neighbour(), deep_neighbour()), 1, .red_black = true),
        "chain");
}
