#include "particle.h"
#include "twin.h"
#include <string.h>

static void set_members(particle *element, int64_t k) {
    element->tag = (uint8_t)(k + 7);
    element->mass = (double)k + 0.5;
    element->position[0] = (float)k + 11;
    element->position[1] = (float)k + 12;
    element->spin.x = (int16_t)(-3 - k % 1000);
}

void fill_particles(skel_data *data, int padding) {
    const skel_range mine = local_cells(data);
    particle *element = skel_view_write(particle, data);
    for (int64_t k = mine.begin; k < mine.end; k++, element++)
        set_members(memset(element, padding, sizeof *element), k);
    skel_view_end(data);
}

void expect_particles(skel_data *data) {
    const skel_range mine = local_cells(data);
    const particle *element = skel_view_read(particle, data);
    for (int64_t k = mine.begin; k < mine.end; k++, element++) {
        particle expected;
        set_members(&expected, k);
        expect_equal(element->tag, expected.tag);
        expect_equal(element->mass, expected.mass);
        expect_equal(element->position[0], expected.position[0]);
        expect_equal(element->position[1], expected.position[1]);
        expect_equal(element->spin.x, expected.spin.x);
    }
    skel_view_end(data);
}
