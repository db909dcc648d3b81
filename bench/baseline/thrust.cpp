/* Thrust's OpenMP back end, called as its manual shows. */
extern "C" {
#include "irregular.h"
}

#include <thrust/copy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

using thrust::omp::par;

template <class T>
static T *begin(const slab *x) {
    return static_cast<T *>(x->cells);
}

template <class T>
static T *end(const slab *x) {
    return begin<T>(x) + slab_cells(x);
}

template <class T>
static T *copy_into(const slab *out, const slab *x) {
    thrust::copy(par, begin<T>(x), end<T>(x), begin<T>(out));
    return begin<T>(out);
}

void thrust_scan_floats(const slab *out, const slab *x) {
    thrust::inclusive_scan(par, begin<float>(x), end<float>(x), begin<float>(out));
}

void thrust_filter(slab *out, const slab *x) {
    const float *const last = thrust::copy_if(par, begin<float>(x), end<float>(x),
                                              begin<float>(out), [](float v) { return v > 0; });
    out->layout.rows = last - begin<float>(out);
}

void thrust_sort_integers(const slab *out, const slab *keys) {
    thrust::stable_sort(par, copy_into<uint32_t>(out, keys), end<uint32_t>(out));
}

void thrust_sort_floats(const slab *out, const slab *keys) {
    thrust::stable_sort(par, copy_into<float>(out, keys), end<float>(out));
}

void thrust_sort_pairs(const slab *out, const slab *out_values, const slab *keys,
                       const slab *values) {
    thrust::stable_sort_by_key(par, copy_into<uint32_t>(out, keys), end<uint32_t>(out),
                               copy_into<uint32_t>(out_values, values));
}
