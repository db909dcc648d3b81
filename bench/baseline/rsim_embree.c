/* A pair's 16 rays go to Embree as one coherent packet, after the tests of the cosines. */
#include "rsim.h"

#ifdef BENCH_EMBREE
#include <embree3/rtcore.h>
#include <string.h>

enum { RAYS = 16 };

static RTCDevice device;
static RTCScene obstacles;

void baseline_embree_build(const facet *facets, int32_t count) {
    if (!device) device = rtcNewDevice("threads=1"); /* for building; queries run on ours */
    if (obstacles) rtcReleaseScene(obstacles);
    obstacles = rtcNewScene(device);
    rtcSetSceneBuildQuality(obstacles, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry triangles = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *corners =
        rtcSetNewGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                3 * sizeof(float), 3 * (size_t)count);
    int32_t *indices = rtcSetNewGeometryBuffer(
        triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(int32_t), (size_t)count);
    for (int32_t k = 0; k < count; k++)
        memcpy(corners + 9 * k, facets[k].corner, 9 * sizeof(float));
    for (int32_t k = 0; k < 3 * count; k++) indices[k] = k;
    rtcCommitGeometry(triangles);
    rtcAttachGeometry(obstacles, triangles);
    rtcReleaseGeometry(triangles);
    rtcCommitScene(obstacles);
}

static bool is_in_front(const facet *a, const facet *of) {
    const float *origin = of->corner[0];
    for (const float(*c)[3] = a->corner; c < a->corner + 3; c++)
        if (along(of->normal, (*c)[0] - origin[0], (*c)[1] - origin[1], (*c)[2] - origin[2]) >
            1e-6f)
            return true;
    return false;
}

static inline float coordinate(const facet *f, int axis, uint32_t bits) {
    const float u = ((float)(int)(bits & 65535) + 0.5f) / 65536;
    const float v = ((float)(int)(bits >> 16) + 0.5f) / 65536, a = f->corner[0][axis];
    return a + (u + v > 1 ? 1 - u : u) * (f->corner[1][axis] - a) +
           (u + v > 1 ? 1 - v : v) * (f->corner[2][axis] - a);
}

/* `a` has the lower number. */
static float trace_pair(const facet *a, const facet *b, sampling how) {
    const uint64_t first = (uint64_t)(((int64_t)a->number * how.triangles + b->number) * RAYS + 1);
    struct RTCRay16 rays;
    _Alignas(64) int valid[RAYS];
    float weight[RAYS], sum = 0;
#pragma omp simd
    for (int k = 0; k < RAYS; k++) {
        uint64_t bits = how.seed + 0x9E3779B97F4A7C15u * (first + (uint64_t)k);
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
        bits ^= bits >> 31;
        const uint32_t low = (uint32_t)bits, high = (uint32_t)(bits >> 32);
        const float x = coordinate(b, 0, high) - (rays.org_x[k] = coordinate(a, 0, low));
        const float y = coordinate(b, 1, high) - (rays.org_y[k] = coordinate(a, 1, low));
        const float z = coordinate(b, 2, high) - (rays.org_z[k] = coordinate(a, 2, low));
        const float square = x * x + y * y + z * z;
        const float leaving = along(a->normal, x, y, z), arriving = -along(b->normal, x, y, z);
        valid[k] = -((square >= 1e-6f) & (leaving > 0) & (arriving > 0));
        weight[k] = valid[k] ? leaving * arriving / (square * square) : 0;
        rays.dir_x[k] = x, rays.dir_y[k] = y, rays.dir_z[k] = z;
        rays.tnear[k] = 1e-4f / sqrtf(square), rays.tfar[k] = 1 - rays.tnear[k];
        rays.time[k] = 0, rays.mask[k] = ~0u, rays.flags[k] = 0;
    }
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded16(valid, obstacles, &context, &rays);
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < RAYS; k++) sum += rays.tfar[k] > 0 ? weight[k] : 0;
    return sum * (K_SCALE / (float)M_PI / RAYS);
}

void baseline_embree_trace(const slab *kernel, const facet *facets, int64_t stride, bool is_whole,
                           sampling how) {
#pragma omp parallel for schedule(dynamic)
    for (int64_t row = 0; row < kernel->layout.rows; row++) {
        const facet *a = &facets[(kernel->layout.first_row + row) * stride];
        for (int64_t j = is_whole ? row + 1 : 0; j < how.triangles; j++) {
            const facet *b = &facets[j];
            if (along(a->normal, b->normal[0], b->normal[1], b->normal[2]) > 0.99f ||
                !is_in_front(a, b) || !is_in_front(b, a))
                continue;
            const skel_half k =
                skel_to_half(a->number < b->number ? trace_pair(a, b, how) : trace_pair(b, a, how));
            ((skel_half *)slab_row(kernel, row))[j] = k;
            if (is_whole) ((skel_half *)slab_row(kernel, j))[row] = k;
        }
    }
}
#endif
