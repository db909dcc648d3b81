#include "tests/demos/rsim_model.h"

#include "demos/rsim/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void add_quad(triangle_list *list, const double origin[3], const double u[3], const double v[3],
              int cuts) {
    static const int CORNERS[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    for (int k = 0; k < 2 * cuts * cuts; k++, list->count++)
        for (int c = 0; c < 3; c++) {
            const int i = k / 2 / cuts + CORNERS[k % 2][c][0],
                      j = k / 2 % cuts + CORNERS[k % 2][c][1];
            for (int x = 0; x < 3; x++)
                list->corner[list->count][c][x] = origin[x] + (i * u[x] + j * v[x]) / cuts;
        }
}

void add_cube(triangle_list *list, const double origin[3], double side, int cuts) {
    for (int axis = 0; axis < 3; axis++) {
        double u[3] = {0}, v[3] = {0}, across[3] = {origin[0], origin[1], origin[2]};
        u[(axis + 1) % 3] = v[(axis + 2) % 3] = side;
        across[axis] += side;
        add_quad(list, origin, u, v, cuts);
        add_quad(list, across, v, u, cuts);
    }
}

void write_obj(const char *path, const triangle_list *list, double scale) {
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int k = 0; k < list->count; k++) {
        for (const double(*c)[3] = list->corner[k]; c < list->corner[k] + 3; c++)
            fprintf(file, "v %.17g %.17g %.17g\n", scale * (*c)[0], scale * (*c)[1],
                    scale * (*c)[2]);
        fputs("f -3 -2 -1\n", file);
    }
    ck_assert(!fclose(file));
}

/* Reads the columns after the first, which must count the rows. Returns how many there are. */
static int read_columns(const char *prefix, const char *name, double *const *columns, int most) {
    char text[4200];
    snprintf(text, sizeof text, "%s.%s.txt", prefix, name);
    FILE *file = fopen(text, "r");
    ck_assert_msg(file, "no %s", text);
    int rows = 0;
    for (char *at; (at = fgets(text, sizeof text, file));) {
        if (*at == '#') continue;
        if (rows == most || strtol(at, &at, 10) != rows) ck_abort_msg("row %d is %s", rows, text);
        for (int k = 0; columns[k]; k++) columns[k][rows] = strtod(at, &at);
        if (*at != '\n') ck_abort_msg("row %d is %s", rows, text);
        rows++;
    }
    fclose(file);
    return rows;
}

rsim_tables read_tables(const char *prefix) {
    rsim_tables t = {0};
    double *const columns[] = {t.area, t.row_sum, t.first_lit, t.total, t.distance, NULL};
    t.count = read_columns(prefix, "triangles", columns, MOST_TRIANGLES);
    t.steps = read_columns(prefix, "power", (double *const[]){t.power, NULL}, MOST_STEPS);
    return t;
}

rsim_tables run_rsim(int ranks, const char *format, ...) {
    char arguments[4400];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    run_json(ranks, "rsim %s --output run", arguments);
    return read_tables("run");
}

double sum_of(const double *values, int count) {
    double sum = 0;
    for (int k = 0; k < count; k++) sum += values[k];
    return sum;
}

double relative_error(const double *got, const double *expected, int count) {
    double difference = 0;
    for (int k = 0; k < count; k++) difference += fabs(got[k] - expected[k]);
    return difference / sum_of(expected, count);
}

typedef struct {
    vector a, u, v, span, normal, centre;
} shape;

static shape shape_of(const double corner[3][3]) {
    vector c[3];
    for (int k = 0; k < 3; k++) c[k] = (vector){{corner[k][0], corner[k][1], corner[k][2]}};
    const vector span = span_of(c[0], c[1], c[2]);
    return (shape){c[0], minus(c[1], c[0]),  minus(c[2], c[0]),
                   span, direction_of(span), times(1.0 / 3, plus(plus(c[0], c[1]), c[2]))};
}

static vector point_in(const shape *t, uint64_t bits) {
    double u = ((double)(bits & 65535) + 0.5) / 65536,
           v = ((double)(bits >> 16 & 65535) + 0.5) / 65536;
    if (u + v > 1) u = 1 - u, v = 1 - v;
    return moved(moved(t->a, u, t->u), v, t->v);
}

static bool cuts(const shape *t, vector from, vector way, double length) {
    const double share = dot(t->span, minus(t->a, from)) / dot(t->span, way);
    if (!(share * length > 1e-4 && share * length < length - 1e-4)) return false;
    const vector at = minus(moved(from, share, way), t->a);
    const double u = dot(cross(at, t->v), t->span), v = dot(cross(t->u, at), t->span);
    return u >= 0 && v >= 0 && u + v <= dot(t->span, t->span);
}

static double kernel_of(const shape *all, int n, int i, int j, rsim_settings s) {
    double sum = 0;
    for (int ray = 0; ray < s.rays && dot(all[i].normal, all[j].normal) <= 0.99; ray++) {
        uint64_t z =
            (uint64_t)s.seed + 0x9E3779B97F4A7C15u * (uint64_t)((i * n + j) * s.rays + ray + 1);
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
        z = (z ^ z >> 27) * 0x94D049BB133111EBu;
        z ^= z >> 31;
        const vector from = point_in(&all[i], z), way = minus(point_in(&all[j], z >> 32), from);
        const double r = length_of(way);
        const double leaving = dot(way, all[i].normal) / r, arriving = -dot(way, all[j].normal) / r;
        bool counts = r * r >= 1e-6 && leaving > 0 && arriving > 0;
        for (int k = 0; counts && k < n; k++)
            counts = k == i || k == j || !cuts(&all[k], from, way, r);
        if (counts) sum += leaving * arriving / (M_PI * r * r);
    }
    return sum / s.rays;
}

static void summarise(rsim_tables *tables, int i, const double *b, rsim_settings s) {
    double peak = 0;
    tables->first_lit[i] = -1;
    for (int t = 0; t < s.steps; t++) {
        const double window = sum_of(b + t, t + s.pulse < s.steps ? s.pulse : s.steps - t);
        if (window > peak) peak = window, tables->distance[i] = t * s.step_length;
        if (b[t] > 0 && tables->first_lit[i] < 0) tables->first_lit[i] = t;
        tables->total[i] += b[t];
        tables->power[t] += tables->area[i] * b[t];
    }
}

rsim_tables model_rsim(const triangle_list *list, rsim_settings s, double *b) {
    const int n = list->count;
    rsim_tables tables = {.count = n, .steps = s.steps};
    shape all[n];
    double factor[n][n];
    int delay[n][n];
    for (int i = 0; i < n; i++) {
        all[i] = shape_of(list->corner[i]);
        tables.area[i] = length_of(all[i].span) / 2;
    }
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            const double k = kernel_of(all, n, i, j, s);
            tables.row_sum[i] += factor[i][j] = fmin(k * tables.area[j], 1);
            tables.row_sum[j] += factor[j][i] = fmin(k * tables.area[i], 1);
            const double distance = length_of(minus(all[i].centre, all[j].centre));
            delay[i][j] = delay[j][i] = (int)fmax(ceil(distance / s.step_length), 1);
        }
    for (int t = 0; t < s.steps; t++)
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++)
                if (delay[i][j] <= t) sum += factor[i][j] * b[j * s.steps + t - delay[i][j]];
            b[i * s.steps + t] = (i == s.source && t < s.pulse) + s.reflectivity * sum;
        }
    for (int i = 0; i < n; i++) summarise(&tables, i, b + i * s.steps, s);
    return tables;
}
