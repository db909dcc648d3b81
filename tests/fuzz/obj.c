/* Wavefront meshes and their materials, and the cutting of faces into triangles. */
#include "demos/rsim/mesh.h"
#include "tests/fuzz/fuzz.h"

#include <sys/stat.h>

#define THEN "\n--\n"

static fuzz_input materials;
static bool is_reading;

/* The linker sends the reader's calls here, so that whatever file a mesh names is the input's. */
int find_materials(const char *path, struct stat *file) __asm__("__wrap_stat");
int real_stat(const char *path, struct stat *file) __asm__("__real_stat");
int find_materials(const char *path, struct stat *file) {
    if (!is_reading) return real_stat(path, file); /* libFuzzer's own call */
    *file = (struct stat){.st_mode = S_IFREG};
    return strstr(path, ".mtl") ? 0 : -1;
}

line_reader open_materials(const char *path) __asm__("__wrap_lines_open");
line_reader open_materials(const char *path SKEL_UNUSED) {
    return lines_of_text(materials.bytes, materials.size);
}

void make_seeds(void) {
    ADD_SEED(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 .5\nusemtl Lamp #1\nf 1/1/1 2//2 \\\n-1 # one" THEN
        "newmtl Lamp #1\nKd 0.5 0.4 0.3\nKe 1\n");
    ADD_SEED("o L\r\nv 2 0 0\r\nv 2 1 0\r\nv 1 1 0\r\nv 1 2 0\r\nv 0 2 0\r\nv 0 0 0\r\nvn 0 0 1\r\n"
             "mtllib b c\r\nf 1 2 3 4 5 6\r\n");
}

bool fuzz(fuzz_input input) {
    const fuzz_input text = cut_part(&input, THEN);
    materials = input;
    mesh m = {0};
    line_reader lines = lines_of_text(text.bytes, text.size);
    is_reading = true;
    const bool ok = mesh_read_obj(&m, &lines, "scenes/room.obj");
    is_reading = false;
    INSIST(ok || *m.problem);
    for (int64_t k = 0; ok && k < m.count; k++) {
        const double area = triangle_area(&m.triangles[k]);
        const double reflectivity = mesh_material_of(&m, k).reflectivity;
        INSIST(area > 0 && isfinite(area) && !(reflectivity < 0) && !(reflectivity > 1));
    }
    mesh_free(&m);
    return ok;
}
