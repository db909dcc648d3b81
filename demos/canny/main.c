/* The canny demo's command line and pictures. The algorithm is in canny.h. */
#include "demos/canny/canny.h"
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/options.h"
#include "demos/common/picture_load.h"
#include "demos/common/progress.h"
#include "demos/common/report.h"

static const double DEFAULT_HIGH = 0.2, HIGH_OVER_LOW = 2.5;

/* The chunks that say how large the pixels are, and which way is up. */
static const char KEPT_CHUNKS[][5] = {"pHYs", "eXIf"};

static const char *paths[2];
static double sigma, low = -1, high = -1;

static const demo_command COMMAND = {
    "Finds the edges in a PNG picture, and draws them white on black. With no input it takes a\n"
    "built-in picture.",
    .options =
        (const demo_option[]){
            {"sigma", "S", "1.4", "smoothing, in pixels", .real = &sigma, .most = 1000},
            {"high", "H", NULL, "contrast that starts an edge, 0 to 1 (default: 2.5 L, or 0.2)",
             .real = &high, .most = 1},
            {"low", "L", NULL, "contrast that continues an edge (default: H / 2.5)", .real = &low,
             .most = 1},
            {"output", "FILE", NULL, "the same as OUT; it needs no input", .text = &paths[1]},
            {0}},
    .operand_names = "[OPTION...] [IN OUT]", .operands = paths, .most_operands = 2};

/* Noisy discs, which grow fainter to the right, and each of them towards its bottom. */
SKEL_FN(float, discs, (index(i, j), random(noise)), {
    const float y = (float)(i % 256 - 128), x = (float)(j % 256 - 128);
    const float radius = 110 - 25 * (float)(i >> 8);
    const float contrast = (0.5f - 0.1f * (float)(j >> 8)) * (0.65f - 0.35f * y / radius);
    return 0.3f + (x * x + y * y < radius * radius ? contrast : 0) + 0.02f * skel_normal(noise, 0);
})

SKEL_FN(float, luma, (in(float, red), in(float, green), in(float, blue), param(float, white)),
        { return (0.299f * red + 0.587f * green + 0.114f * blue) / white; })

/* Both dark and light shapes show against grey. */
SKEL_FN(float, over_grey, (in(float, grey), in(float, alpha), param(float, opaque)),
        { return 0.5f + (grey - 0.5f) * (alpha / opaque); })

static skel_data *load_grey(const char *path, picture_format *format) {
    if (!path) {
        skel_data *grey = skel_matrix(float, 1024, 1280);
        skel_map_index(grey, discs(1));
        return grey;
    }
    const demo_planes planes =
        picture_load(path, KEPT_CHUNKS, sizeof KEPT_CHUNKS / sizeof *KEPT_CHUNKS, format);
    skel_data *const *plane = planes.plane, *grey = plane[0];
    const bool has_colour = planes.count > 2;
    const float top = (float)picture_top_sample(format);
    skel_zip(grey, luma(top), grey, plane[has_colour ? 1 : 0], plane[has_colour ? 2 : 0]);
    if (picture_has_alpha(format)) skel_zip(grey, over_grey(top), grey, plane[planes.count - 1]);
    for (int c = 1; c < planes.count; c++) skel_free(plane[c]);
    return grey;
}

static void paint_row(uint8_t *samples, void *const cells[], const picture_format *format,
                      const void *context SKEL_UNUSED) {
    const bool *is_edge = cells[0];
    for (int64_t j = 0; j < format->width; j++) samples[j] = is_edge[j] ? UINT8_MAX : 0;
}

int main(int argc, char **argv) {
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    const char *input = paths[0], *output = paths[1];
    if (input && !output) demo_fail("name the output after the input: canny IN OUT");
    if (high < 0) high = low < 0 ? DEFAULT_HIGH : HIGH_OVER_LOW * low;
    if (low < 0) low = high / HIGH_OVER_LOW;
    if (low > high) demo_fail("--low is %g, but must not exceed --high, %g", low, high);
    file_format_of(input, FILE_PNG);
    output_check(output, FILE_PNG);
    picture_format format = {0};
    skel_data *grey = load_grey(input, &format), *edges = skel_like(bool, grey);
    const int64_t rows = skel_rows(grey), cols = skel_cols(grey);

    int64_t steps = 0, edge_pixels;
    demo_progress run = progress_start(1, 1, flags.progress);
    while (progress_next(&run)) steps = canny_find_edges(edges, grey, sigma, low, high);
    const double seconds = progress_finish(&run);
    skel_fold(&edge_pixels, skel_sum, edges);

    format = (picture_format){cols, 8, 1, NULL, format.chunks, format.chunk_count};
    if (output) picture_save(output, &format, ONE_PLANE(bool, edges), paint_row, NULL);
    picture_free_chunks(&format);

    demo_report report = {.json = flags.json};
    report_count(&report, "rows", rows);
    report_count(&report, "cols", cols);
    report_real(&report, "sigma", sigma);
    report_real(&report, "low", low);
    report_real(&report, "high", high);
    report_count(&report, "steps", steps);
    report_count(&report, "edge_pixels", edge_pixels);
    report_finish(&report, seconds, (double)rows * (double)cols, "pixels/s", skel_checksum(edges));
    report_file(&report, output);
    demo_finish();
    return 0;
}
