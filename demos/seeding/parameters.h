/* The parameters of the seed finder, in mm, MeV and kilotesla, and what follows from them. */
#ifndef SEEDING_PARAMETERS_H
#define SEEDING_PARAMETERS_H

#include <math.h>
#include <skel.h>

SKEL_CODE(
    typedef struct {
        double beam_x, beam_y;
        float pt_min, pt_cap, field, r_max, z_min, z_max, phi_min, phi_max;
        float dr_min, dr_max, cot_max, z0_min, z0_max, d0_max, sigmas, material;
        float curvature_window, impact_cost, bonus, dr_filter;
        int32_t most_bonuses, keep, atlas;
    } seeding_parameters;

    typedef struct {
        seeding_parameters given;
        float slowest_kink2;  /* the squared scattering angle at pt_min */
        float capped_kink2;   /* at pt_cap */
        float kink2_per_bend; /* at any other momentum, times the squared radius of its helix */
        float pt_per_radius;
        float least_diameter2;
        int32_t shells; /* whole millimetres of radius */
        int32_t phi_bins, z_bins;
    } seeding_rules;)

/* clang-format off */
static const seeding_parameters STANDARD_PARAMETERS = {
    .beam_x = -0.5, .beam_y = -0.5, .pt_min = 500, .field = 0.00199724f, .r_max = 160,
    .z_min = -2800, .z_max = 2800, .phi_min = (float)-M_PI, .phi_max = (float)M_PI,
    .dr_min = 5, .dr_max = 160, .cot_max = 7.40627f, .z0_min = -250, .z0_max = 250, .d0_max = 10,
    .sigmas = 1, .material = 0.05f, .curvature_window = 0.00003f, .impact_cost = 1, .bonus = 200,
    .dr_filter = 5, .most_bonuses = 2, .keep = 10, .atlas = 1};
/* clang-format on */

/* Both are collective, and fail through demo_fail. `setting` is NAME=VALUE. */
void parameters_set(seeding_parameters *parameters, const char *setting);
seeding_rules rules_of(const seeding_parameters *parameters);

#endif
