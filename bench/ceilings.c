#include "ceilings.h"

#include "baseline/bandwidth.h"
#include "machine.h"

#include <unistd.h>

/* Working sets of a thread, in bytes. Each is four times the one before. */
enum { SMALLEST = 16 << 10, MOST_SIZES = 8 };

static double gigabytes_per_second[MOST_SIZES];
static int size_count;

static double workers(void) { return (double)skel_ranks() * skel_threads(); }
static int64_t bytes_at(int k) { return (int64_t)SMALLEST << 2 * k; }

static double fused_bytes(void) {
    const long cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return workers() * (cache > 0 ? (double)cache / 2 : 256 << 10);
}

/* That of the largest working set which is no larger. */
double ceiling_for(double bytes, bool is_fused) {
    if (is_fused && bytes > fused_bytes()) bytes = fused_bytes();
    int k = 0;
    while (k + 1 < size_count && (double)bytes_at(k + 1) * workers() <= bytes) k++;
    return gigabytes_per_second[k];
}

/* Many cores fill their shared cache with less for each. */
void measure_ceilings(bool quick) {
    size_count = quick ? 2 : workers() > 4 ? MOST_SIZES - 1 : MOST_SIZES;
    const int64_t largest = bytes_at(size_count - 1);
    slab rows = slab_new((slab_layout){.rows = skel_threads(),
                                       .cols = largest / (int64_t)sizeof(float),
                                       .cell_size = sizeof(float)});
    for (int k = 0; k < size_count; k++)
        gigabytes_per_second[k] = baseline_bandwidth(&rows, bytes_at(k) / (int64_t)sizeof(float));
    slab_free(&rows);
    skel_printf("bandwidth  %.0f GB/s in the L2 caches, %.0f GB/s with %.3g MB for each thread\n",
                ceiling_for(fused_bytes(), true), gigabytes_per_second[size_count - 1],
                1e-6 * (double)largest);
}

void report_machine(report *r) {
    for (int k = 0; r->csv && k < size_count; k++)
        write_csv_row(r->csv, &(row){"bandwidth", "plain loops", "bandwidth",
                                     .x = (double)bytes_at(k) * workers(),
                                     .backend = machine_backend(), skel_ranks(), skel_threads(),
                                     "GB/s", .libskel = gigabytes_per_second[k]});
}
