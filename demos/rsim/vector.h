/* Points and directions in double precision, for the work on meshes that the host does. */
#ifndef RSIM_VECTOR_H
#define RSIM_VECTOR_H

#include <math.h>

typedef struct {
    double at[3];
} vector;

/* a + factor b */
static inline vector moved(vector a, double factor, vector b) {
    for (int k = 0; k < 3; k++) a.at[k] += factor * b.at[k];
    return a;
}

static inline vector plus(vector a, vector b) { return moved(a, 1, b); }
static inline vector minus(vector a, vector b) { return moved(a, -1, b); }
static inline vector times(double factor, vector a) { return moved((vector){{0}}, factor, a); }

static inline double dot(vector a, vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline vector cross(vector a, vector b) {
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double length_of(vector a) { return sqrt(dot(a, a)); }
static inline vector direction_of(vector a) { return times(1 / length_of(a), a); }

/* The normal of the triangle abc, with twice its area as length. */
static inline vector span_of(vector a, vector b, vector c) {
    return cross(minus(b, a), minus(c, a));
}

static inline void to_floats(float to[3], vector a) {
    for (int k = 0; k < 3; k++) to[k] = (float)a.at[k];
}

#endif
