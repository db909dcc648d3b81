/* The blur demo's command line. The algorithm is in blur.h and bytes.h. */
#include "demos/blur/bytes.h"
#include "demos/blur/image.h"
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/options.h"
#include "demos/common/progress.h"
#include "demos/common/report.h"

/* Three sigmas hold 99.7% of the weight. */
static const double SIGMAS_IN_RADIUS = 3, DEFAULT_SIGMA = 2;

static const char *paths[2];
static int64_t radius = -1;
static double sigma = -1;
static bool direct, bytes;

static const demo_command COMMAND = {
    "Blurs a PNG picture or a two-dimensional .npy array with a Gaussian. With no files it blurs\n"
    "a built-in test card.",
    .options =
        (const demo_option[]){
            {"radius", "R", NULL, "pixels that count on each side (default: 3 S, rounded up)",
             .count = &radius},
            {"sigma", "S", NULL, "standard deviation in pixels (default: R / 3, or 2)",
             .real = &sigma, .most = 1e18},
            {"direct", .help = "use the full square stencil instead of rows, then columns",
             .flag = &direct},
            {"bytes", .help = "keep 8-bit samples as bytes: faster, and right to one level",
             .flag = &bytes},
            {0}},
    .operand_names = "[OPTION...] [IN OUT]", .operands = paths, .most_operands = 2};

static blur_image load(const char *input, const char *output, file_format output_format) {
    const bool is_png = input && file_format_of(input, FILE_PNG | FILE_NPY) == FILE_PNG;
    blur_image image = is_png  ? image_load_png(input)
                       : input ? image_load_npy(input, bytes)
                               : image_test_card();
    if (bytes && (image.white != UINT8_MAX || image.stretched || image.planes.count % 2 == 0))
        demo_fail("--bytes needs samples of 8 bits and no alpha, which %s does not have", input);
    if (bytes) image_narrow(&image);
    if (output_format == FILE_NPY && image.planes.count > 1)
        demo_fail("%s has %d channels, but %s can hold one: write a .png", input,
                  image.planes.count, output);
    if (output_format == FILE_PNG && !isfinite(image.white - image.black))
        demo_fail("%s has no finite range of values for %s to show: write a .npy", input, output);
    return image;
}

/* The checksum of a single plane is the library's own. */
static uint64_t checksum_of(demo_planes planes) {
    uint64_t checksum = 0;
    for (int c = 0; c < planes.count; c++)
        checksum = 31 * checksum + skel_checksum(planes.plane[c]);
    return checksum;
}

static void print_report(const blur_image *image, double seconds, bool json, file_format format) {
    const int64_t rows = skel_rows(image->planes.plane[0]), cols = image->format.width;
    const uint64_t checksum = checksum_of(image->planes);
    demo_report report = {.json = json};
    report_count(&report, "rows", rows);
    report_count(&report, "cols", cols);
    report_count(&report, "channels", image->planes.count);
    report_count(&report, "radius", radius);
    report_real(&report, "sigma", sigma);
    report_text(&report, "method", direct ? "direct" : bytes ? "bytes" : "separable");
    if (format == FILE_PNG && image->stretched) {
        report_real(&report, "black", image->black);
        report_real(&report, "white", image->white);
    }
    report_finish(&report, seconds, (double)rows * (double)cols, "pixels/s", checksum);
    report_file(&report, paths[1]);
}

int main(int argc, char **argv) {
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    const char *input = paths[0], *output = paths[1];
    if (input && !output) demo_fail("name the output after the input: blur IN OUT");
    if (sigma < 0) sigma = radius < 0 ? DEFAULT_SIGMA : (double)radius / SIGMAS_IN_RADIUS;
    if (radius < 0) radius = (int64_t)ceil(SIGMAS_IN_RADIUS * sigma);
    if (bytes && direct) demo_fail("give --bytes or --direct, not both");
    if (bytes && radius > BLUR_BYTES_MAX_RADIUS)
        demo_fail("--bytes allows a radius of at most %d", BLUR_BYTES_MAX_RADIUS);
    const file_format format = output_check(output, FILE_PNG | FILE_NPY);
    blur_image image = load(input, output, format);
    skel_data **plane = image.planes.plane;

    const blur_kernel kernel = bytes ? blur_new_byte_kernel(plane[0], radius, sigma)
                                     : blur_new_kernel(plane[0], radius, sigma, direct);
    demo_progress run = progress_start(image.planes.count, 1, flags.progress);
    while (progress_next(&run))
        for (int64_t c = run.first; c < run.first + run.count; c++)
            (bytes ? blur_apply_to_bytes : blur_apply)(plane[c], plane[c], kernel);
    const double seconds = progress_finish(&run);
    blur_free_kernel(kernel);

    if (format == FILE_NPY) skel_save(plane[0], output);
    if (format == FILE_PNG) image_save_png(&image, output);
    print_report(&image, seconds, flags.json, format);
    image_free(&image);
    demo_finish();
    return 0;
}
