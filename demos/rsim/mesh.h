/* A scene's triangles in the order of its file, as one rank holds them. All calls are local. */
#ifndef RSIM_MESH_H
#define RSIM_MESH_H

#include "demos/common/lines.h"
#include "demos/rsim/vector.h"

/* K would take 35 TB for this many triangles. */
enum { MESH_MAX_TRIANGLES = 1 << 22, MESH_NO_MATERIAL = -1 };

/* Leaves room for the fourth powers of lengths. */
#define MESH_MAX_COORDINATE 1e15

typedef struct {
    double reflectivity; /* NaN if the file gives none */
    bool emits;
} mesh_material;

typedef struct {
    vector corner[3]; /* anticlockwise, seen from the front */
    int64_t material;
} mesh_triangle;

/* Starts as all zeros. */
typedef struct {
    mesh_triangle *triangles;
    mesh_material *materials;
    int64_t count, material_count;
    int64_t dropped;           /* triangles left out for having no area */
    char missing_library[128]; /* the first material file that was not found, or empty */
    char problem[512];         /* why a call returned false */
} mesh;

void mesh_free(mesh *m);

/* Sets the problem and returns false. */
SKEL_PRINTF(2) bool mesh_refuse(mesh *m, const char *format, ...);

/* Makes room for one more after `count` items of an array that only this call has allocated. */
void *with_room(void *items, int64_t count, size_t item_bytes);

/* Returns the material's number. */
int64_t mesh_add_material(mesh *m, mesh_material material);
mesh_material mesh_material_of(const mesh *m, int64_t triangle);

bool mesh_add(mesh *m, mesh_triangle triangle);

/* Adds the fan from the first corner if that covers the face, and clips ears if not. */
bool mesh_add_face(mesh *m, const vector *corners, int64_t count, int64_t material);

/* Cuts the triangle into `pieces` of equal area, always across the longest edge. */
bool mesh_add_pieces(mesh *m, mesh_triangle triangle, int64_t pieces);

double triangle_area(const mesh_triangle *triangle);
void mesh_scale(mesh *m, double factor);
void mesh_flip(mesh *m);

/* Halves triangles, in their place, until no edge is longer than `longest`. */
bool mesh_subdivide(mesh *m, double longest);

/* Reads OBJ text, whose material files are looked for beside `path`. */
bool mesh_read_obj(mesh *m, line_reader *lines, const char *path);

/* Reads an OBJ, PLY, STL or glTF file, by its extension. */
bool mesh_read(mesh *m, const char *path);

/* A room of 6 x 2.8 x 5 metres with a lamp, and as much furniture as `count` triangles allow. */
enum { ROOM_LEAST_TRIANGLES = 14 };
void mesh_make_room(mesh *m, int64_t count);

#endif
