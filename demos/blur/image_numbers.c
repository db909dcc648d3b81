/* Images of one channel that start as numbers: NumPy arrays and the test card. */
#include "demos/blur/image.h"

#include "demos/common/failure.h"

#include <inttypes.h>

/* Each type with the narrowest floating-point type that holds its values. */
#define FOR_INTEGER_TYPES(apply)                                                                   \
    apply(BOOL, bool, float) apply(INT8, int8_t, float) apply(UINT8, uint8_t, float)               \
        apply(INT16, int16_t, float) apply(UINT16, uint16_t, float) apply(INT32, int32_t, double)  \
            apply(UINT32, uint32_t, double) apply(INT64, int64_t, double)                          \
                apply(UINT64, uint64_t, double)

#define DEFINE_CONVERSION(KIND, T, Real) SKEL_FN(Real, from_##KIND, (in(T, x)), { return (Real)x; })
FOR_INTEGER_TYPES(DEFINE_CONVERSION)

#define CONVERT(KIND, T, Real)                                                                     \
    if (kind == SKEL_##KIND) {                                                                     \
        reals = skel_like(Real, numbers);                                                          \
        skel_map(reals, from_##KIND(), numbers);                                                   \
    }

/* Takes over `numbers`. NULL if they are not real. */
static skel_data *as_reals(skel_data *numbers) {
    const skel_kind kind = skel_kind_of(numbers);
    if (kind == SKEL_FLOAT || kind == SKEL_DOUBLE) return numbers;
    skel_data *reals = NULL;
    FOR_INTEGER_TYPES(CONVERT)
    skel_free(numbers);
    return reals;
}

static blur_image grey_image(skel_data *plane, int depth, double white) {
    const skel_kind kind = skel_kind_of(plane);
    const size_t cell_bytes = kind == SKEL_UINT8    ? 1
                              : kind == SKEL_DOUBLE ? sizeof(double)
                                                    : sizeof(float);
    return (blur_image){.planes = {{plane}, 1, cell_bytes},
                        .format = {skel_cols(plane), depth, .channels = 1},
                        .white = white};
}

blur_image image_load_npy(const char *path, bool keeps_bytes) {
    skel_data *numbers = skel_try_load_any(path);
    if (!numbers) demo_fail("%s", skel_last_error());
    const skel_shape shape = skel_shape_of(numbers);
    if (shape.dims != 2) demo_fail("%s has one dimension, but an image needs two", path);
    if (shape.rows == 0 || shape.cols == 0)
        demo_fail("%s is empty: %" PRId64 "x%" PRId64, path, shape.rows, shape.cols);
    const skel_kind kind = skel_kind_of(numbers);
    skel_data *plane = keeps_bytes && kind == SKEL_UINT8 ? numbers : as_reals(numbers);
    if (!plane) demo_fail("%s does not hold real numbers", path);

    if (kind == SKEL_BOOL) return grey_image(plane, 8, 1);
    if (kind == SKEL_UINT8) return grey_image(plane, 8, UINT8_MAX);
    blur_image image = grey_image(plane, 16, UINT16_MAX);
    if (kind == SKEL_UINT16) return image;
    skel_fold(&image.black, skel_min, plane);
    skel_fold(&image.white, skel_max, plane);
    image.stretched = true;
    return image;
}

SKEL_FN(uint8_t, to_byte, (in(float, x)), { return (uint8_t)x; })

void image_narrow(blur_image *image) {
    demo_planes *planes = &image->planes;
    for (int c = 0; planes->cell_bytes > 1 && c < planes->count; c++) {
        skel_data *floats = planes->plane[c];
        planes->plane[c] = skel_like(uint8_t, floats);
        skel_map(planes->plane[c], to_byte(), floats);
        skel_free(floats);
    }
    planes->cell_bytes = 1;
}

SKEL_FN(float, rings, (index(i, j), param(int64_t, centre)), {
    const int64_t squared_radius = (i - centre) * (i - centre) + (j - centre) * (j - centre);
    return squared_radius >> 13 & 1 ? 255.0f : 0.0f;
})

blur_image image_test_card(void) {
    enum { SIDE = 2048 };
    skel_data *plane = skel_matrix(float, SIDE, SIDE);
    skel_map_index(plane, rings(SIDE / 2));
    return grey_image(plane, 8, UINT8_MAX);
}
