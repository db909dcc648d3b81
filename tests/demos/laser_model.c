#include "tests/demos/laser_model.h"

#include <check.h>
#include <math.h>
#include <skel/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 64 };

typedef struct {
    int excitation, count, lives[ROOM];
    int seen; /* the count after ageing */
    int64_t draw;
} cell;

static int64_t odds(double chance) { return llround(0x1p31 * chance); }

static void add_photon(cell *c, const laser *job) {
    if (c->count == ROOM) ck_abort_msg("the model has no room for a photon");
    c->lives[c->count++] = job->tau_c;
}

static void age(cell *c) {
    int kept = 0;
    for (int k = 0; k < c->count; k++)
        if (c->lives[k] > 1) c->lives[kept++] = c->lives[k] - 1;
    c->seen = c->count = kept;
    if (c->excitation > 0) c->excitation--;
}

static void pump_or_emit(cell lattice[], int k, const laser *job) {
    cell *c = &lattice[k];
    if (c->excitation == 0) {
        const int64_t from = odds(job->noise * (1 - job->lambda));
        if (c->draw >= from && c->draw < from + odds(job->lambda)) c->excitation = job->tau_a;
        return;
    }
    int sum = 0;
    for (int i = k / job->cols - 1; i <= k / job->cols + 1; i++)
        for (int j = k % job->cols - 1; j <= k % job->cols + 1; j++)
            sum +=
                lattice[(i + job->rows) % job->rows * job->cols + (j + job->cols) % job->cols].seen;
    if (sum > job->threshold && c->count < job->max_photons) {
        add_photon(c, job);
        c->excitation = 0;
    }
}

simulation simulate(const laser *job, uint64_t seed) {
    const int cells = job->rows * job->cols;
    ck_assert(cells <= MAX_LASER_CELLS && job->steps <= MAX_STEPS);
    static cell lattice[MAX_LASER_CELLS];
    memset(lattice, 0, sizeof lattice);
    simulation result = {.most_photons = 0};
    for (int t = 0; t < job->steps; t++) {
        for (int k = 0; k < cells; k++) {
            cell *c = &lattice[k];
            c->draw = skel_random_bits(skel_random_for(seed, t, k / 2), k % 2) / 2;
            if (c->draw < odds(job->noise) && c->count < job->max_photons) add_photon(c, job);
        }
        for (int k = 0; k < cells; k++) age(&lattice[k]);
        for (int k = 0; k < cells; k++) pump_or_emit(lattice, k, job);
        for (int k = 0; k < cells; k++) {
            result.totals.photons[t] += lattice[k].count;
            result.totals.inversion[t] += lattice[k].excitation > 1;
            result.last_frame[k] = 2 * lattice[k].count + (lattice[k].excitation > 1);
            if (lattice[k].count > result.most_photons) result.most_photons = lattice[k].count;
        }
    }
    return result;
}

series read_series(const char *path, int steps, double cells) {
    FILE *stream = fopen(path, "r");
    ck_assert_msg(stream, "cannot read %s", path);
    char line[200];
    ck_assert(fgets(line, sizeof line, stream) && strstr(line, "step,photons,inversion") == line);
    series read = {0};
    int t = 0;
    for (char *rest; t < MAX_STEPS && fgets(line, sizeof line, stream); t++) {
        ck_assert_int_eq(strtol(line, &rest, 10), t);
        read.photons[t] = round(cells * strtod(rest + 1, &rest));
        read.inversion[t] = round(cells * strtod(rest + 1, &rest));
    }
    fclose(stream);
    ck_assert_int_eq(t, steps);
    return read;
}
