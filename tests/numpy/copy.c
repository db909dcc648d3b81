/* Loads each .npy file that is named and saves it again with ".out" added, or prints why not. */
#include <limits.h>
#include <skel.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    uint8_t tag;
    double mass;
    float position[3];
} body;
SKEL_MEMBERS(body, tag, mass, position)

int main(int argc, char **argv) {
    skel_init(&argc, &argv);
    for (int k = 1; k < argc; k++) {
        const char *path = argv[k];
        skel_data *data =
            strstr(path, "body") ? skel_try_load(body, path) : skel_try_load_any(path);
        if (!data) {
            skel_printf("%s\n", skel_last_error());
            continue;
        }
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s.out", path);
        skel_save(data, copy);
        skel_free(data);
    }
    skel_finalize();
}
