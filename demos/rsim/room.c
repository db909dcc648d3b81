/* The built-in scene. Its y axis points up, and the floor's centre is the origin. */
#include "demos/rsim/mesh.h"

enum { WALL, WOOD, CLOTH, LAMP, MATERIALS };
static const mesh_material MATERIAL[MATERIALS] = {
    {0.7, false}, {0.4, false}, {0.55, false}, {0.7, true}};

typedef enum { BOX, ROOM, PANEL, BALL } shape;

/* A shape that fills `size` about `centre`, and is then turned about the upright through that. The
   turn is the tangent of half its angle, so that no libm is involved. */
typedef struct {
    shape shape;
    int material;
    vector centre, size;
    double turn;
} piece;

/* clang-format off */
static const piece PIECES[] = {
    {PANEL, LAMP,  {{ 0.3,  2.75,  0.4 }}, {{0.3,  0,    0.3 }},  0},
    {ROOM,  WALL,  {{ 0,    1.4,   0   }}, {{6,    2.8,  5   }},  0},
    {BOX,   WOOD,  {{-1.9,  1.05, -2.15}}, {{1.6,  2.1,  0.6 }},  0},    /* wardrobe */
    {BOX,   WOOD,  {{ 0.5,  0.73,  0.3 }}, {{1.6,  0.06, 0.9 }},  0.15}, /* table */
    {BOX,   WOOD,  {{ 0.5,  0.35,  0.3 }}, {{0.7,  0.7,  0.2 }},  0.15},
    {BOX,   CLOTH, {{-2.35, 0.22,  0.7 }}, {{0.7,  0.44, 2   }},  0},    /* sofa */
    {BOX,   CLOTH, {{-2.82, 0.45,  0.7 }}, {{0.24, 0.9,  2   }},  0},
    {BOX,   WALL,  {{ 1.7,  1.4,  -1.2 }}, {{0.35, 2.8,  0.35}},  0},    /* pillar */
    {BOX,   CLOTH, {{-0.8,  0.23,  1.2 }}, {{0.45, 0.46, 0.45}}, -0.2},  /* stools */
    {BOX,   CLOTH, {{ 0.1,  0.23, -0.7 }}, {{0.45, 0.46, 0.45}},  0.3},
    {BOX,   WOOD,  {{ 0.6,  1.3,  -2.35}}, {{1.8,  0.05, 0.3 }},  0},    /* shelves */
    {BOX,   WOOD,  {{ 0.6,  1.8,  -2.35}}, {{1.8,  0.05, 0.3 }},  0},
    {BOX,   WOOD,  {{ 2.4,  0.45, -0.1 }}, {{0.5,  0.9,  1.3 }}, -0.1},  /* chest */
    {BALL,  CLOTH, {{ 1.8,  0.4,   1.5 }}, {{0.8,  0.8,  0.8 }},  0},
    {BALL,  WALL,  {{ 0.8,  1.01,  0.2 }}, {{0.3,  0.5,  0.3 }},  0},    /* vase */
};
/* clang-format on */

enum { BALL_CUTS = 4, DOWNWARDS = 1 };

/* Point (u, v) of a side of the cube from -1 to 1, where the piece has it. */
static vector point_on(const piece *p, int side, double u, double v) {
    const int axis = side % 3;
    const double outwards = side < 3 ? -1 : 1;
    vector point;
    point.at[axis] = outwards;
    point.at[(axis + 1) % 3] = u;
    point.at[(axis + 2) % 3] = p->shape == ROOM ? -outwards * v : outwards * v;
    if (p->shape == BALL) point = direction_of(point);
    for (int k = 0; k < 3; k++) point.at[k] *= p->size.at[k] / 2;
    const double square = p->turn * p->turn;
    const double cosine = (1 - square) / (1 + square), sine = 2 * p->turn / (1 + square);
    return plus(p->centre, (vector){{cosine * point.at[0] + sine * point.at[2], point.at[1],
                                     cosine * point.at[2] - sine * point.at[0]}});
}

/* Leaves out what rests on the floor. */
static void add_side(mesh *m, const piece *p, int side) {
    const bool stands = p->shape == BOX && p->centre.at[1] == p->size.at[1] / 2;
    if (side == DOWNWARDS ? stands : p->shape == PANEL) return;
    const int cuts = p->shape == BALL ? BALL_CUTS : 1;
    const double width = 2.0 / cuts;
    for (int row = 0; row < cuts; row++)
        for (int col = 0; col < cuts; col++) {
            const double u = row * width - 1, v = col * width - 1;
            const vector corners[] = {point_on(p, side, u, v), point_on(p, side, u + width, v),
                                      point_on(p, side, u + width, v + width),
                                      point_on(p, side, u, v + width)};
            mesh_add_face(m, corners, 4, p->material);
        }
}

/* Furniture may take a quarter of the triangles before they are cut. */
static mesh coarse_room(int64_t count) {
    mesh coarse = {0};
    for (size_t k = 0; k < sizeof PIECES / sizeof *PIECES; k++) {
        const int64_t before = coarse.count;
        for (int side = 0; side < 6; side++) add_side(&coarse, &PIECES[k], side);
        if (coarse.count > ROOM_LEAST_TRIANGLES && coarse.count > count / 4) {
            coarse.count = before;
            break;
        }
    }
    return coarse;
}

void mesh_make_room(mesh *m, int64_t count) {
    for (int k = 0; k < MATERIALS; k++) mesh_add_material(m, MATERIAL[k]);
    mesh coarse = coarse_room(count);
    double total = 0, covered = 0;
    for (int64_t k = 0; k < coarse.count; k++) total += triangle_area(&coarse.triangles[k]);
    for (int64_t k = 0; k < coarse.count; k++) {
        covered += triangle_area(&coarse.triangles[k]);
        const int64_t due = k + 1 + llround(covered / total * (double)(count - coarse.count));
        mesh_add_pieces(m, coarse.triangles[k], due - m->count);
    }
    mesh_free(&coarse);
}
