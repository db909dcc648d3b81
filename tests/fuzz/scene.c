/* Splotch's scene files, played to their end. */
#include "demos/splotch/scene.h"
#include "tests/fuzz/fuzz.h"

void make_seeds(void) {
    ADD_SEED(
        "camera_x fov unknown palette0 color_log1\r\n1 45 x @ice t\n# cut\n2e1 30 y a.pal f\n");
    ADD_SEED("1 2 3 0 0 0 0 0 1 42\n");
}

bool fuzz(fuzz_input input) {
    static splotch_settings settings;
    char *notices;
    size_t size;
    FILE *stream = open_memstream(&notices, &size);
    line_reader lines = lines_of_text(input.bytes, input.size);
    splotch_scene scene = scene_read(&lines, "input", stream);
    fclose(stream);
    free(notices);
    const bool ok = lines_close(&lines);
    const char *cursor = NULL;
    for (int64_t k = 0; ok && k < scene.frames; k++) scene_apply_next(&scene, &cursor, &settings);
    INSIST(!ok || cursor == scene.words + scene.bytes);
    scene_free(&scene);
    return ok;
}
