#include "catalogue.h"

#include <stdlib.h>
#include <string.h>

static bench_case *cases;
static int count;

void register_cases(const bench_case *table, int length) {
    bench_case *const grown = realloc(cases, (size_t)(count + length) * sizeof *cases);
    if (!grown) abort();
    cases = grown;
    for (int k = 0; k < length; k++, count++) {
        cases[count] = table[k];
        if (!table[k].point.sweep)
            cases[count].point = (sweep_point){table[k].name, .sweep = "table"};
    }
}

int case_count(void) { return count; }
const bench_case *case_at(int k) { return &cases[k]; }

bench_case case_named(const char *name) {
    int k = 0;
    while (k < count && strcmp(cases[k].name, name) != 0) k++;
    skel_require(k < count, "there is no case named %s", name);
    return cases[k];
}
