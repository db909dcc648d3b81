/* From light to the values of the picture. */
#include "demos/splotch/render.h"

/* clang-format off */
SKEL_CODE(
typedef struct {
    int32_t saturates;
    float gamma, contrast, brightness;
} tone_curve;

SKEL_INLINE float toned(float light, tone_curve curve) {
    const float linear = curve.saturates ? 1 - skel_portable_exp(-light) : light;
    const float logarithm = skel_portable_log(linear);
    const float power = skel_portable_exp(curve.gamma * (logarithm > -1e30f ? logarithm : -1e30f));
    const float value = curve.contrast * power + curve.brightness;
    return value == value ? value : 0.0f;
}
)

SKEL_FN(splotch_colour, tone, (in(splotch_colour, light), param(tone_curve, curve)), {
    return (splotch_colour){toned(light.red, curve), toned(light.green, curve),
                            toned(light.blue, curve)};
})
/* clang-format on */

void splotch_render(skel_data *picture, const splotch_slot slots[], int slot_count,
                    const splotch_view *view) {
    splotch_draw(picture, slots, slot_count, view);
    const tone_curve curve = {!view->absorbs, view->gamma, view->contrast, view->brightness};
    skel_map(picture, tone(curve), picture);
}
