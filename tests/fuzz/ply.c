/* The check that a PLY file is whole. Assimp, which would then read it, is left out. */
#include "demos/rsim/mesh.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

static bool is_passed_on;

/* The linker sends the reader's call here. */
const void *import_nothing(const char *path, unsigned steps) __asm__("__wrap_aiImportFile");
const void *import_nothing(const char *path SKEL_UNUSED, unsigned steps SKEL_UNUSED) {
    is_passed_on = true;
    return NULL;
}

void make_seeds(void) {
    ADD_SEED("ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nend_header\n0\n1\n");
    ADD_SEED("ply\r\nformat binary_big_endian 1.0\r\nelement face 1\r\nend_header\r\n\3\0\1\2");
}

bool fuzz(fuzz_input input) {
    const char *file = as_file(0, input);
    INSIST(access("input.ply", F_OK) == 0 || symlink(file, "input.ply") == 0);
    mesh m = {0};
    is_passed_on = false;
    mesh_read(&m, "input.ply");
    INSIST(is_passed_on || *m.problem);
    return is_passed_on;
}
