/* Gaussian weights, cut down to those that can affect an image with clamped borders. They are
   computed on the host, because exp differs between devices. */
#ifndef DEMOS_BLUR_WEIGHTS_H
#define DEMOS_BLUR_WEIGHTS_H

#include <float.h>
#include <math.h>
#include <skel.h>

/* The weights along one axis, for distances up to `reach`. */
typedef struct {
    int64_t reach;
    double sigma;
    double outermost, total; /* before normalising */
} blur_axis;

/* An axis that is left alone. */
#define BLUR_SHARP ((blur_axis){.outermost = 1, .total = 1})

static inline double blur_bell(double distance, double sigma) {
    return exp(-distance * distance / (2 * sigma * sigma));
}

/* The sum of the bell over the distances first ... last. */
static inline double blur_bell_sum(int64_t first, int64_t last, double sigma) {
    if (last - first < 100000) {
        double sum = 0;
        for (int64_t d = last; d >= first; d--) sum += blur_bell((double)d, sigma);
        return sum;
    }
    /* So many weights mean a sigma in the thousands, where the midpoint rule with its first
       Euler-Maclaurin correction is exact to rounding. */
    const double from = (double)first - 0.5, to = (double)last + 0.5, scale = M_SQRT2 * sigma;
    const double area = scale / M_2_SQRTPI * (erf(to / scale) - erf(from / scale));
    const double slopes = to * blur_bell(to, sigma) - from * blur_bell(from, sigma);
    return area + slopes / (24 * sigma * sigma);
}

/* Weights under `tiniest` are dropped. From a distance of `length` - 1 on, every tap of every
   cell sees the edge of the image, so those weights merge into one. */
static inline blur_axis blur_make_axis(int64_t length, int64_t radius, double sigma,
                                       double tiniest) {
    const double vanishes = sigma * sqrt(-2 * log(tiniest));
    if (vanishes < (double)radius) radius = (int64_t)vanishes;
    const int64_t reach = radius < length ? radius : length - 1;
    if (reach <= 0) return BLUR_SHARP;
    const double outermost = blur_bell_sum(reach, radius, sigma);
    const double total = 1 + 2 * (blur_bell_sum(1, reach - 1, sigma) + outermost);
    return (blur_axis){reach, sigma, outermost, total};
}

static inline double blur_weight(blur_axis axis, int64_t distance) {
    const bool is_outermost = distance == axis.reach || distance == -axis.reach;
    return (is_outermost ? axis.outermost : blur_bell((double)distance, axis.sigma)) / axis.total;
}

/* Subnormal weights would slow some processors a hundredfold. */
SKEL_FN(float, blur_narrow, (in(double, w)), { return w < 0x1p-126 ? 0.0f : (float)w; })

/* Collective. A new matrix of the products of two axes' weights, of float or of double. */
static inline skel_data *blur_weights(blur_axis down, blur_axis across, skel_kind kind) {
    skel_data *weights = skel_matrix(double, 2 * down.reach + 1, 2 * across.reach + 1);
    const skel_range rows = skel_local_rows(weights);
    double *weight = skel_view_write(double, weights);
    for (int64_t i = rows.begin; i < rows.end; i++)
        for (int64_t dj = -across.reach; dj <= across.reach; dj++)
            *weight++ = blur_weight(down, i - down.reach) * blur_weight(across, dj);
    skel_view_end(weights);
    if (kind == SKEL_DOUBLE) return weights;

    skel_data *narrowed = skel_like(float, weights);
    skel_map(narrowed, blur_narrow(), weights);
    skel_free(weights);
    return narrowed;
}

#endif
