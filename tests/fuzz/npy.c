/* NumPy files, loaded as whatever they hold and as a struct. */
#include "tests/fuzz/fuzz.h"

typedef struct {
    uint8_t tag;
    float position[2];
} point;
SKEL_MEMBERS(point, tag, position)

static void add_saved(skel_data *data) {
    skel_save(data, draft_path());
    add_seed_file(draft_path());
    skel_free(data);
}

void make_seeds(void) {
    add_saved(skel_array(bool, 5));
    add_saved(skel_matrix(double _Complex, 2, 3));
    add_saved(skel_matrix(float, 0, 3));
    add_saved(skel_cube(uint8_t, 2, 3, 2));
    add_saved(skel_array(point, 2));
    ADD_SEED("\x93NUMPY\2\0\x35\0\0\0{'descr':'>i2','fortran_order':True,'shape':(3L,2L)}\n"
             "abcdefghijkl");
}

bool fuzz(fuzz_input input) {
    const char *path = as_file(0, input);
    skel_data *data = skel_try_load_any(path);
    if (!data) data = skel_try_load(point, path);
    if (!data) return false;
    skel_checksum(data);
    skel_free(data);
    return true;
}
