#include "demos/seeding/parameters.h"

#include "demos/common/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BINS = 1 << 22 };

/* The ends of the ranges, which keep products of parameters within single precision. */
#define TINY 1e-9
#define VAST 1e9

typedef enum { SINGLE, DOUBLE, WHOLE } number_kind;
#define AT(member)                                                                                 \
    offsetof(seeding_parameters, member), _Generic(STANDARD_PARAMETERS.member, float               \
                                                   : SINGLE, double                                \
                                                   : DOUBLE, int32_t                               \
                                                   : WHOLE)

static const struct parameter {
    const char *name;
    size_t offset;
    number_kind kind;
    double least, most;
} PARAMETERS[] = {
    {"ptMin", AT(pt_min), 1, VAST},
    {"ptCap", AT(pt_cap), 0, VAST},
    {"B", AT(field), TINY, VAST},
    {"bx", AT(beam_x), -1e6, 1e6},
    {"by", AT(beam_y), -1e6, 1e6},
    {"rMax", AT(r_max), TINY, 1e6},
    {"zMin", AT(z_min), -VAST, VAST},
    {"zMax", AT(z_max), -VAST, VAST},
    {"phiMin", AT(phi_min), -VAST, VAST},
    {"phiMax", AT(phi_max), -VAST, VAST},
    {"dRmin", AT(dr_min), 0, VAST},
    {"dRmax", AT(dr_max), TINY, VAST},
    {"cotMax", AT(cot_max), TINY, VAST},
    {"z0min", AT(z0_min), -VAST, VAST},
    {"z0max", AT(z0_max), -VAST, VAST},
    {"d0max", AT(d0_max), 0, VAST},
    {"nSigma", AT(sigmas), 0, VAST},
    {"X0", AT(material), TINY, VAST},
    {"dCurv", AT(curvature_window), 0, VAST},
    {"fImpact", AT(impact_cost), -VAST, VAST},
    {"bonus", AT(bonus), -VAST, VAST},
    {"nBonus", AT(most_bonuses), 0, VAST},
    {"dRfilter", AT(dr_filter), 0, VAST},
    {"keep", AT(keep), 0, VAST},
    {"atlas", AT(atlas), 0, 1},
};
enum { PARAMETER_COUNT = sizeof PARAMETERS / sizeof *PARAMETERS };

static const struct parameter *parameter_named(const char *name, int length) {
    char names[PARAMETER_COUNT * 12];
    int used = 0;
    for (const struct parameter *p = PARAMETERS; p < PARAMETERS + PARAMETER_COUNT; p++) {
        if (!strncasecmp(name, p->name, (size_t)length) && !p->name[length]) return p;
        used += snprintf(names + used, sizeof names - (size_t)used, " %s", p->name);
    }
    demo_fail("there is no parameter '%.*s'; the names are%s", length, name, names);
}

void parameters_set(seeding_parameters *parameters, const char *setting) {
    const char *equals = strchr(setting, '=');
    if (!equals) demo_fail("--set needs NAME=VALUE, not '%s'", setting);
    const struct parameter *p = parameter_named(setting, (int)(equals - setting));
    const char *text = equals + 1;
    char *rest;
    const double value = strtod(text, &rest);
    if (rest == text || *rest || !(value >= p->least && value <= p->most) ||
        (p->kind == WHOLE && value != floor(value)))
        demo_fail("%s needs a %snumber from %g to %g, not '%s'", p->name,
                  p->kind == WHOLE ? "whole " : "", p->least, p->most, text);

    void *member = (char *)parameters + p->offset;
    if (p->kind == SINGLE) *(float *)member = (float)value;
    if (p->kind == DOUBLE) *(double *)member = value;
    if (p->kind == WHOLE) *(int32_t *)member = (int32_t)value;
}

static void require_order(const char *low_name, float low, const char *high_name, float high) {
    if (low > high) demo_fail("%s, %g, is more than %s, %g", low_name, low, high_name, high);
}

/* A bin is as wide as the slowest track turns, and as long as the steepest runs, within a pair. */
static void choose_bins(seeding_rules *rules, float least_diameter) {
    const seeding_parameters *p = &rules->given;
    if (p->r_max >= least_diameter)
        demo_fail("rMax, %g, must be less than the diameter of a helix of ptMin in the field B, "
                  "which is %g mm; B is in kilotesla and ptMin in MeV",
                  p->r_max, least_diameter);
    const float turn =
        asinf(p->r_max / least_diameter) - asinf(fmaxf(0, p->r_max - p->dr_max) / least_diameter);
    const double phi_bins = floor(2 * M_PI / turn);
    const double z_bins = fmaxf(1, floorf((p->z_max - p->z_min) / (p->cot_max * p->dr_max)));
    if (phi_bins * z_bins > MAX_BINS)
        demo_fail(
            "the grid would have %g x %g bins, and may have %d; lower ptMin or zMax, or raise "
            "B, dRmax or cotMax",
            phi_bins, z_bins, MAX_BINS);
    rules->phi_bins = (int32_t)phi_bins;
    rules->z_bins = (int32_t)z_bins;
}

static float squared(float x) { return x * x; }

seeding_rules rules_of(const seeding_parameters *p) {
    if (p->z_min >= p->z_max) demo_fail("zMin, %g, must be less than zMax, %g", p->z_min, p->z_max);
    require_order("phiMin", p->phi_min, "phiMax", p->phi_max);
    require_order("dRmin", p->dr_min, "dRmax", p->dr_max);
    require_order("z0min", p->z0_min, "z0max", p->z0_max);

    const float highland = (float)(13.6 * sqrtf(p->material) * (1 + 0.038 * logf(p->material)));
    const float pt_per_radius = (float)(300.0 * p->field);
    const float least_diameter = 2 * p->pt_min / pt_per_radius;
    seeding_rules rules = {
        .given = *p,
        .slowest_kink2 = squared(highland / p->pt_min),
        .capped_kink2 = p->pt_cap > 0 ? squared(highland / p->pt_cap) : 0,
        .kink2_per_bend = squared(highland / pt_per_radius),
        .pt_per_radius = pt_per_radius,
        .least_diameter2 = squared(least_diameter),
        .shells = (int32_t)(p->r_max + sqrt(p->beam_x * p->beam_x + p->beam_y * p->beam_y))};
    choose_bins(&rules, least_diameter);
    return rules;
}
