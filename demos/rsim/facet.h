/* The triangles as user functions see them. Positions are in a frame where the scene's longest side
   runs from -1 to 1, so that no result depends on the file's unit or origin. */
#ifndef RSIM_FACET_H
#define RSIM_FACET_H

#include <math.h>
#include <skel.h>

/* K is stored times this, in the frame. Rays shorter than 0.001 do not count, so K is at most
   10^6 / pi and what is stored never overflows. */
#define K_SCALE 0.125f

/* clang-format off */
SKEL_CODE(
/* The number of columns that one element of K has. */
enum { STRIP = 32, NO_TRIANGLE = -1 };

typedef struct { skel_half k[STRIP]; } strip;

typedef struct {
    double area;         /* in the file's unit */
    float corner[3][3], normal[3];
    float centre[3];     /* in steps of light */
    float weight;        /* turns a stored K into a form factor */
    float reflectivity;
    int32_t number;      /* in the file; NO_TRIANGLE fills up the last strip */
} facet;

/* The facets of a strip's columns, with the column as the last index. */
typedef struct {
    float centre[3][STRIP], weight[STRIP];
    float corner[3][3][STRIP], normal[3][STRIP];
    int32_t number[STRIP];
} facet_strip;

SKEL_INLINE float lesser(float a, float b) { return a < b ? a : b; }
SKEL_INLINE float greater(float a, float b) { return a > b ? a : b; }

SKEL_INLINE float along(const float *direction, float x, float y, float z) {
    return direction[0] * x + direction[1] * y + direction[2] * z;
}

SKEL_INLINE bool is_empty(const strip *s) {
    uint64_t words[sizeof(strip) / 8], any = 0;
    __builtin_memcpy(words, s, sizeof words);
    for (int k = 0; k < (int)(sizeof(strip) / 8); k++) any |= words[k];
    return any == 0;
}
)
/* clang-format on */

/* Before a loop whose turns are independent: it is meant to become vector instructions. */
#define LANES SKEL_KEEP_LOOP

#endif
