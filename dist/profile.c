#include "dist/profile.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 256 };

typedef struct entry {
    skel_profile_row row;
    struct entry *next;
} entry;

static entry *buckets[BUCKETS];
static size_t row_count;

static skel_profile_row *row_named(const char *functions, const char *call) {
    size_t hash = 0;
    for (const char *c = *functions ? functions : call; *c; c++) hash = 31 * hash + (size_t)*c;
    entry **link = &buckets[hash % BUCKETS];
    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->row.functions, functions) == 0 &&
            strncmp((*link)->row.call, call, sizeof(*link)->row.call - 1) == 0)
            return &(*link)->row;
    skel_profile_row *row = &(*link = skel_allocate(1, sizeof(entry)))->row;
    snprintf(row->functions, sizeof row->functions, "%s", functions);
    snprintf(row->call, sizeof row->call, "%s", call);
    row_count++;
    return row;
}

const skel_profile_row *skel_profile_add(const char *functions, const char *call,
                                         const int64_t meters[SKEL_METERS]) {
    skel_profile_row *row = row_named(functions, call);
    for (int m = 0; m < SKEL_METERS; m++) row->sum[m] += meters[m];
    return row;
}

void skel_profile_clear(void) {
    for (entry **bucket = buckets; bucket < buckets + BUCKETS; bucket++)
        for (entry *first; (first = *bucket); free(first)) *bucket = first->next;
    row_count = 0;
}

/* A copy of the rows, for the caller to free. */
static skel_profile_row *list_rows(void) {
    skel_profile_row *rows = skel_allocate(row_count, sizeof *rows), *next = rows;
    for (entry **bucket = buckets; bucket < buckets + BUCKETS; bucket++)
        for (const entry *e = *bucket; e; e = e->next) *next++ = e->row;
    return rows;
}

static int64_t busy(const skel_profile_row *row) {
    return row->sum[SKEL_METER_TIME] - row->sum[SKEL_METER_WAIT];
}

static void add_rank(skel_profile_row *row, const skel_profile_row *of_rank) {
    row->ranks++;
    row->most_busy = skel_greater(row->most_busy, busy(of_rank));
    for (int m = 0; m < SKEL_METERS; m++)
        row->most[m] = skel_greater(row->most[m], of_rank->sum[m]);
}

/* Rank 0 takes the other ranks' rows into its own, and each rank's sum of rows into `total`. */
static void collect(const skel_team *team, skel_profile_row *total) {
    size_t count = row_count;
    skel_profile_row *rows = list_rows();
    if (team->rank > 0) {
        skel_team_exchange(team, &(skel_message){0, true, &count, sizeof count}, 1);
        skel_team_exchange(team, &(skel_message){0, true, rows, count * sizeof *rows}, 1);
    }
    for (int rank = 0; team->rank == 0 && rank < team->ranks; rank++) {
        if (rank > 0) {
            free(rows);
            skel_team_exchange(team, &(skel_message){rank, false, &count, sizeof count}, 1);
            rows = skel_allocate(count, sizeof *rows);
            skel_team_exchange(team, &(skel_message){rank, false, rows, count * sizeof *rows}, 1);
        }
        skel_profile_row all = {0};
        for (const skel_profile_row *r = rows; r < rows + count; r++) {
            if (rank > 0) skel_profile_add(r->functions, r->call, r->sum);
            add_rank(row_named(r->functions, r->call), r);
            for (int m = 0; m < SKEL_METERS; m++) all.sum[m] += r->sum[m];
        }
        add_rank(total, &all);
        for (int m = 0; m < SKEL_METERS; m++) total->sum[m] += all.sum[m];
    }
    free(rows);
}

static int by_falling_time(const void *a, const void *b) {
    const int64_t first = ((const skel_profile_row *)a)->most[SKEL_METER_TIME],
                  second = ((const skel_profile_row *)b)->most[SKEL_METER_TIME];
    return (first < second) - (first > second);
}

static double ratio(int64_t a, int64_t b) { return b > 0 ? (double)a / (double)b : 0; }

static void print_row(FILE *out, const skel_profile_row *row, int name_width, int call_width) {
    const int64_t *sum = row->sum, time = row->most[SKEL_METER_TIME];
    const skel_phrase rate = sum[SKEL_METER_CELL_BYTES]
                                 ? skel_say("%.2f", ratio(sum[SKEL_METER_CELL_BYTES], time))
                                 : skel_say("-");
    fprintf(out, "%-*s %-*s %8ld %11.6f %5.0f %8s %9.2f %12ld %9ld %12ld %11ld %12ld\n", name_width,
            *row->functions ? row->functions : "-", call_width, row->call,
            row->most[SKEL_METER_CALLS], 1e-9 * (double)time,
            100 * ratio(sum[SKEL_METER_WAIT], sum[SKEL_METER_TIME]), rate.text,
            ratio(row->most_busy, busy(row)) * (double)row->ranks, sum[SKEL_METER_HALO_BYTES],
            sum[SKEL_METER_MESSAGES], sum[SKEL_METER_MESSAGE_BYTES],
            row->most[SKEL_METER_COLLECTIVES], sum[SKEL_METER_GPU_BYTES]);
}

void skel_profile_print(const skel_team *team, int64_t elapsed) {
    skel_profile_row total = {.functions = "total", .call = "-"};
    collect(team, &total);
    if (team->rank > 0) return;
    skel_profile_row *rows = list_rows();
    qsort(rows, row_count, sizeof *rows, by_falling_time);
    int name_width = sizeof "function", call_width = sizeof "call";
    for (const skel_profile_row *row = rows; row < rows + row_count; row++) {
        name_width = (int)skel_greater(name_width, (int64_t)strlen(row->functions));
        call_width = (int)skel_greater(call_width, (int64_t)strlen(row->call));
    }
    fflush(stdout);
    fprintf(stderr, "skel: profile of %d rank%s over %.6f s\n", team->ranks,
            team->ranks == 1 ? "" : "s", 1e-9 * (double)elapsed);
    fprintf(stderr, "%-*s %-*s %8s %11s %5s %8s %9s %12s %9s %12s %11s %12s\n", name_width,
            "function", call_width, "call", "calls", "seconds", "wait%", "GB/s", "imbalance",
            "halo-bytes", "messages", "sent-bytes", "collectives", "host-device");
    for (size_t k = 0; k < row_count; k++) print_row(stderr, &rows[k], name_width, call_width);
    print_row(stderr, &total, name_width, call_width);
    free(rows);
}
