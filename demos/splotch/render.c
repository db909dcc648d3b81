/* From light to the values of the picture. */
#include "demos/splotch/render.h"

/* clang-format off */
SKEL_CODE(
typedef struct {
    int32_t saturates;
    float gamma, contrast, brightness;
} tone_curve;

/* Underflow is slow, and most of a picture is black. */
SKEL_INLINE float at_least(float x, float floor) { return x > floor ? x : floor; }

SKEL_INLINE float toned(float light, tone_curve curve) {
    const float linear = curve.saturates ? 1 - skel_portable_exp(at_least(-light, -80)) : light;
    const float exponent = curve.gamma * at_least(skel_portable_log(linear), -1e30f);
    const float bent = curve.gamma == 1 ? linear : skel_portable_exp(at_least(exponent, -80));
    const float value = curve.contrast * bent + curve.brightness;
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
