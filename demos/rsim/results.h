/* What a finished run gives, and its files. All calls are collective. */
#ifndef RSIM_RESULTS_H
#define RSIM_RESULTS_H

#include "demos/rsim/light.h"

/* clang-format off */
SKEL_CODE(typedef struct {
    double area, total; /* the total of B over time */
    float row_sum;
    int32_t number;
    int32_t first_lit; /* a step, or -1 */
    int32_t lag;       /* the distance, in steps */
} finding;)
/* clang-format on */

/* Returns an array with a finding for each facet. */
skel_data *findings_of(const light *l);

typedef struct {
    int64_t seeing, lit; /* triangles that see another, and that light reached */
} finding_counts;

finding_counts count_findings(skel_data *findings);

/* `header` becomes a comment. Triangles come in the order of the mesh. */
void save_triangles(const char *path, const char *header, const scene *s, skel_data *findings);
void save_power(const char *path, const char *header, const light *l);
void save_responses(const char *path, const light *l);

#endif
