#include "demos/rsim/results.h"

#include "demos/common/failure.h"
#include "demos/common/files.h"

#include <inttypes.h>
#include <stdlib.h>

/* clang-format off */
/* The correlation with a box pulse is a sliding sum, and the distance is where it first peaks. */
SKEL_FN(finding, examine, (in(facet, f), in(float, row_sum), row(float, b),
                           param(int32_t, width)), {
    const int32_t steps = (int32_t)skel_whole_cols(b);
    finding found = {f.area, 0, row_sum, f.number, -1, 0};
    double window = 0, peak = 0;
    for (int32_t t = steps - 1; t >= 0; t--) {
        found.total += b[t];
        window += (double)b[t] - (t + width < steps ? b[t + width] : 0);
        if (b[t] > 0) found.first_lit = t;
        if (window >= peak) peak = window, found.lag = t;
    }
    return found;
})

SKEL_FN(int32_t, sees, (in(finding, found)), { return found.row_sum > 0; })
SKEL_FN(int32_t, is_lit, (in(finding, found)), { return found.first_lit >= 0; })
SKEL_FN(double, power, (in(float, b), of_row(facet, f)), { return f.area * b; })

/* The rows that fill up the last strip stay where they are. */
SKEL_FN(int32_t, number_of, (in(facet, f), index(i), out(int64_t, row)), {
    *row = i;
    return f.number == NO_TRIANGLE ? (int32_t)i : f.number;
})

SKEL_FN(int64_t, cell_of, (index(number, t), whole(int64_t, rows), param(int64_t, steps)), {
    return rows[number] * steps + t;
})
/* clang-format on */

skel_data *findings_of(const light *l) {
    skel_data *sums = form_factor_sums(l->scene, l->kernel), *findings = skel_like(finding, sums);
    skel_zip(findings, examine(l->responses, l->pulse.steps), l->scene->facets, sums);
    skel_free(sums);
    return findings;
}

finding_counts count_findings(skel_data *findings) {
    finding_counts counts;
    skel_map_fold(&counts.seeing, skel_sum, sees(), findings);
    skel_map_fold(&counts.lit, skel_sum, is_lit(), findings);
    return counts;
}

/* Returns the array's elements on rank 0, to be freed. */
static void *gathered(skel_data *array, size_t element_bytes) {
    void *all = skel_rank() == 0 ? demo_allocate((size_t)skel_rows(array), element_bytes) : NULL;
    demo_agree();
    skel_gather(array, all);
    return all;
}

static int compare_numbers(const void *a, const void *b) {
    return ((const finding *)a)->number - ((const finding *)b)->number;
}

void save_triangles(const char *path, const char *header, const scene *s, skel_data *findings) {
    finding *all = gathered(findings, sizeof *all);
    if (all) {
        qsort(all, (size_t)s->outline.count, sizeof *all, compare_numbers);
        output_file file;
        output_open(&file, path);
        fprintf(file.stream, "# %s\n# index area row_sum first_lit_step time_sum_of_B distance\n",
                header);
        for (const finding *f = all; f < all + s->outline.count; f++)
            fprintf(file.stream, "%" PRId32 " %.7e %.6f %" PRId32 " %.7e %.9g\n", f->number,
                    f->area, (double)f->row_sum, f->first_lit, f->total, s->step_length * f->lag);
        output_commit(&file);
    }
    free(all);
    demo_agree();
}

void save_power(const char *path, const char *header, const light *l) {
    skel_data *sums = skel_array(double, skel_cols(l->responses));
    skel_map_fold_cols(sums, skel_sum, power(l->scene->facets), l->responses);
    double *all = gathered(sums, sizeof *all);
    if (all) {
        output_file file;
        output_open(&file, path);
        fprintf(file.stream, "# %s\n# step sum_i(A_i*B_i)\n", header);
        for (int64_t t = 0; t < skel_rows(sums); t++)
            fprintf(file.stream, "%" PRId64 " %.7e\n", t, all[t]);
        output_commit(&file);
    }
    free(all);
    skel_free(sums);
    demo_agree();
}

void save_responses(const char *path, const light *l) {
    const int64_t steps = skel_cols(l->responses);
    skel_data *numbers = skel_like(int32_t, l->scene->facets), *rows = skel_like(int64_t, numbers);
    skel_map(skel_fields(numbers, rows), number_of(), l->scene->facets);
    skel_sort(numbers, rows);
    skel_data *cells = skel_matrix(int64_t, l->scene->outline.count, steps);
    skel_data *in_order = skel_like(float, cells);
    skel_map_index(cells, cell_of(rows, steps));
    skel_take(in_order, l->responses, cells);
    if (!skel_try_save(in_order, path)) demo_fail("%s", skel_last_error());
    skel_free(numbers);
    skel_free(rows);
    skel_free(cells);
    skel_free(in_order);
}
