/* A hit as the finder sees it, and its place in the grid. */
#ifndef SEEDING_POINT_H
#define SEEDING_POINT_H

#include "demos/seeding/parameters.h"
#include "demos/seeding/records.h"

SKEL_CODE(
    /* x, y and r are measured from the beam. */
    typedef struct { float x, y, z, r; } position;

    typedef struct {
        position at;
        float variance_r, variance_z, file_y;
        int32_t index; /* of the hit */
        int32_t bin;   /* phi bin * z_bins + z bin; negative outside the region of interest */
    } space_point;

    /* atan2f, but with the same bits on every device: the series for a quarter of the angle to the
       nearest axis. */
    SKEL_INLINE float azimuth(float x, float y) {
        const double across = fabs((double)x), up = fabs((double)y);
        double t = up > across ? across / up : across > 0 ? up / across : 0, series = 0;
        t /= 1 + sqrt(1 + t * t);
        t /= 1 + sqrt(1 + t * t);
        SKEL_UNROLL for (int k = 21; k > 0; k -= 2) series = 1.0 / k - t * t * series;
        const double acute = up > across ? M_PI / 2 - 4 * t * series : 4 * t * series;
        return copysignf((float)(copysignf(1, x) < 0 ? M_PI - acute : acute), y);
    }

    SKEL_INLINE int32_t bin_at(const seeding_rules *rules, float phi, float z) {
        const double z_min = rules->given.z_min, z_max = rules->given.z_max;
        const int32_t sectors = rules->phi_bins, slices = rules->z_bins;
        const int32_t sector = (int32_t)floor((phi + M_PI) / (2 * M_PI / sectors));
        const int32_t slice = (int32_t)((z - z_min) / ((z_max - z_min) / slices));
        return (sector + sectors) % sectors * slices + (slice < slices ? slice : slices - 1);
    }

    SKEL_INLINE space_point point_of(const seeding_rules *rules, seeding_hit hit, int32_t index) {
        const seeding_parameters *p = &rules->given;
        const float x = (float)(hit.x - p->beam_x), y = (float)(hit.y - p->beam_y);
        const float r = sqrtf(x * x + y * y), phi = azimuth(hit.x, hit.y);
        const float of_width = (float)((double)(hit.width * hit.width) * 0.08333);
        const float along = 9 * (hit.variance > of_width ? hit.variance : of_width);
        const bool is_central = fabsf(hit.z) <= 450;
        const bool is_inside = hit.z >= p->z_min && hit.z <= p->z_max && phi >= p->phi_min &&
                               phi <= p->phi_max && r < (float)rules->shells;
        const space_point point = {{x, y, hit.z, r},
                                   is_central ? along : 0.06f,
                                   is_central ? 0.06f : along,
                                   hit.y,
                                   index,
                                   is_inside ? bin_at(rules, azimuth(x, y), hit.z) : -1};
        return point;
    })

#endif
