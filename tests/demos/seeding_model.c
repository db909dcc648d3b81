#include "tests/demos/seeding_model.h"

#include "tests/demos/child.h"

#include <stdio.h>
#include <string.h>

/* The demo's records announce themselves to libskel, which the tests do without. */
__attribute__((weak)) void skel_declare(skel_unit *unit SKEL_UNUSED,
                                        skel_declaration *declaration SKEL_UNUSED) {}

void write_hits(const char *path, hit_list hits) {
    FILE *stream = fopen(path, "w");
    ck_assert_ptr_nonnull(stream);
    for (size_t k = 0; k < hits.count; k++) {
        const seeding_hit h = hits.at[k];
        fprintf(stream, "lxyz 1 %.9g %.9g %.9g %.9g %.9g\n", h.x, h.y, h.z, h.variance, h.width);
    }
    ck_assert_int_eq(fclose(stream), 0);
}

hit_list read_hits(const char *path) {
    FILE *stream = fopen(path, "r");
    ck_assert_ptr_nonnull(stream);
    hit_list hits = {0};
    for (seeding_hit h;
         fscanf(stream, " lxyz %*d %f %f %f %f %f", &h.x, &h.y, &h.z, &h.variance, &h.width) == 5;)
        DIRECT_PUSH(hits, h);
    fclose(stream);
    return hits;
}

static direct_seeds model_seeds(const seeding_parameters *parameters, hit_list hits) {
    direct_grid grid = direct_grid_of(parameters, hits.at, (int64_t)hits.count);
    direct_seeds seeds = {0};
    for (int group = 0; group < grid.groups; group++) direct_seed_group(&grid, group, 1, &seeds);
    direct_grid_free(&grid);
    return seeds;
}

typedef struct {
    char text[900];
} settings;

static settings settings_of(const seeding_parameters *p) {
    const struct {
        const char *name;
        double value;
    } all[] = {{"ptMin", p->pt_min},
               {"ptCap", p->pt_cap},
               {"B", p->field},
               {"bx", p->beam_x},
               {"by", p->beam_y},
               {"rMax", p->r_max},
               {"zMin", p->z_min},
               {"zMax", p->z_max},
               {"phiMin", p->phi_min},
               {"phiMax", p->phi_max},
               {"dRmin", p->dr_min},
               {"dRmax", p->dr_max},
               {"cotMax", p->cot_max},
               {"z0min", p->z0_min},
               {"z0max", p->z0_max},
               {"d0max", p->d0_max},
               {"nSigma", p->sigmas},
               {"X0", p->material},
               {"dCurv", p->curvature_window},
               {"fImpact", p->impact_cost},
               {"bonus", p->bonus},
               {"nBonus", p->most_bonuses},
               {"dRfilter", p->dr_filter},
               {"keep", p->keep},
               {"atlas", p->atlas}};
    settings s;
    for (int k = 0, used = 0; k < COUNT(all); k++)
        used += snprintf(s.text + used, sizeof s.text - (size_t)used, " --set %s=%.17g",
                         all[k].name, all[k].value);
    return s;
}

size_t expect_model_seeds(int ranks, const seeding_parameters *p, hit_list hits, const char *more) {
    const outcome result =
        run_json(ranks, "seeding event.txt --output seeds.txt %s %s", settings_of(p).text, more);
    const direct_seeds seeds = model_seeds(p, hits);
    FILE *stream = fopen("seeds.txt", "r");
    ck_assert_ptr_nonnull(stream);
    for (size_t k = 0; k < seeds.count; k++) {
        const seeding_seed s = seeds.at[k];
        char expected[128], got[128] = "missing\n";
        snprintf(expected, sizeof expected, "%d %d %d %.9g %.9g\n", s.bottom, s.middle, s.top,
                 s.weight, s.z_vertex);
        if (!fgets(got, sizeof got, stream) || strcmp(got, expected) != 0)
            ck_abort_msg("seed %zu is %sand not %s", k, got, expected);
    }
    ck_assert_int_eq(fgetc(stream), EOF);
    ck_assert_double_eq(number(&result, "seeds"), (double)seeds.count);
    fclose(stream);
    free(seeds.at);
    return seeds.count;
}
