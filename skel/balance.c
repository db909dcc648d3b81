/* The public calls on splits. */
#include "dist/move.h"
#include "dist/shuffle.h"
#include "skel/checks.h"
#include "skel/elementwise.h"
#include "skel/ready_made.h"
#include <math.h>
#include <skel/split.h>
#include <stdlib.h>

static void resplit_at(skel_data *data, const int64_t *bounds, int64_t unit) {
    skel_split split = skel_split_at(data->team, data->shape.dims, bounds, unit);
    split.wants_blocks = data->split.wants_blocks;
    skel_data_resplit(data, &split);
    skel_split_free(&split);
}

static void balance_evenly(skel_data *data, int64_t unit) {
    skel_split even = skel_even_split(data->team, data->shape);
    resplit_at(data, even.bounds, unit);
    skel_split_free(&even);
}

skel_data *skel_array_of_shares_at(const skel_site *site, skel_type type, int64_t local_count) {
    skel_team *team = skel_enter(site);
    skel_check_element_type(&type);
    if (!skel_agree(team, local_count >= 0 || skel_refuse("the share of rank %d, %ld, is negative",
                                                          team->rank, local_count)))
        skel_fail("%s", skel_last_error());
    skel_split split = skel_split_by_shares(team, local_count);
    skel_data *data =
        skel_data_new(team, type, skel_array_shape(split.bounds[team->ranks]), &split);
    skel_split_free(&split);
    if (!data) skel_fail("%s", skel_last_error());
    return data;
}

void skel_rebalance_at(const skel_site *site, skel_data *data) {
    SKEL_ENTER_WITH(site, data, SKEL_MODIFY);
    balance_evenly(data, data->split.unit);
}

void skel_split_at_multiples_at(const skel_site *site, skel_data *data, int64_t rows) {
    SKEL_ENTER_WITH(site, data, SKEL_MODIFY);
    SKEL_NOTE(number, "rows", rows);
    if (rows < 1) skel_fail("the multiple is %ld, but must be 1 or more", rows);
    resplit_at(data, data->split.bounds, skel_common_unit(data->split.unit, rows));
}

/* Collective. A row goes to the rank whose share of the total has the middle of its weight. Returns
   NULL if there is no weight to go by. */
static int64_t *bounds_by_weight(skel_data *weights) {
    const skel_team *team = weights->team;
    const int64_t count = skel_length(weights->local);
    skel_data as_doubles = skel_temp_like(weights, skel_kinds[SKEL_DOUBLE].type);
    const skel_fn convert = skel_conversion(weights->type.kind, SKEL_DOUBLE);
    skel_map_as(&as_doubles, &convert, weights);
    const double *mine =
        (const double *)skel_data_host_rows(&as_doubles, weights->local, SKEL_READ);
    double *sums = skel_allocate((size_t)team->ranks + 1, sizeof *sums), my_sum = 0;
    for (int64_t k = 0; k < count; k++) my_sum += mine[k];
    team->transport->all_gather(team->comm, &my_sum, sums + 1, sizeof my_sum);
    for (int rank = 0; rank < team->ranks; rank++) sums[rank + 1] += sums[rank];
    const double each = sums[team->ranks] / team->ranks;
    int64_t *bounds = NULL;
    if (each > 0 && isfinite(each)) {
        bounds = skel_allocate((size_t)team->ranks + 1, sizeof *bounds);
        double before = sums[team->rank];
        for (int64_t k = 0; k < count; before += mine[k++])
            bounds[1 + (int)fmin((before + mine[k] / 2) / each, team->ranks - 1)]++;
        team->transport->add_up(team->comm, bounds, (size_t)team->ranks + 1);
        for (int rank = 0; rank < team->ranks; rank++) bounds[rank + 1] += bounds[rank];
    }
    free(sums);
    skel_temp_discard(&as_doubles);
    return bounds;
}

void skel_rebalance_by_at(const skel_site *site, skel_data *data, skel_data *weights) {
    SKEL_ENTER_WITH(site, data, SKEL_MODIFY);
    skel_check_container(weights, "the array of weights", SKEL_READ);
    skel_check_array(weights, "the weights");
    skel_check_same_team(data, weights);
    if (weights->shape.rows != data->shape.rows)
        skel_fail("there are %ld weights for %ld rows", weights->shape.rows, data->shape.rows);
    if (!skel_is_real(weights->type.kind))
        skel_fail("the weights must be integers, float or double, not %s",
                  skel_say_type(&weights->type).text);
    const int64_t bad = skel_first_outside(weights, INFINITY);
    if (bad >= 0)
        skel_fail("weight %ld is %g, but must be finite, and 0 or more", bad,
                  skel_number_at(weights, bad));
    int64_t *bounds = data->team->ranks > 1 ? bounds_by_weight(weights) : NULL;
    if (bounds)
        resplit_at(data, bounds, data->split.unit);
    else
        balance_evenly(data, data->split.unit);
    free(bounds);
}

void skel_distribute_at(const skel_site *site, skel_data *data, skel_distribution how) {
    skel_enter(site);
    skel_check_container(data, "the container", SKEL_MODIFY | SKEL_IN_ANY_LAYOUT);
    SKEL_NOTE(number, "distribution", how);
    if (how != SKEL_IN_ROWS && how != SKEL_IN_BLOCKS)
        skel_fail("the distribution must be SKEL_IN_ROWS or SKEL_IN_BLOCKS");
    data->split.age = ++data->team->splits_made;
    data->split.wants_blocks = how == SKEL_IN_BLOCKS && data->shape.dims > 1;
    skel_data_lay_out(data, data->split.wants_blocks && data->team->ranks > 1);
}
