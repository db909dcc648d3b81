/* The rsim demo's command line. The algorithm is in rays.h, visibility.c and light.c. */
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/progress.h"
#include "demos/common/report.h"
#include "demos/rsim/camera.h"
#include "demos/rsim/visibility.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_STEPS = 10000000, MAX_RAYS = 65536, MAX_PIXELS = 16384, DEFAULT_TRIANGLES = 4000 };

static struct {
    const char *path, *prefix, *responses, *picture, *frames;
    int64_t synthetic, steps, source, pulse, rays, frame_every;
    uint64_t seed;
    double step_length, scale, subdivide, reflectivity;
    bool flip;
    camera_options camera;
    demo_flags flags;
    file_path triangles, power;
} job = {.synthetic = -1, .source = -1, .step_length = NAN, .subdivide = NAN};

static const demo_command COMMAND = {
    "Follows a pulse of light through a scene, and recovers distances as a time-of-flight camera\n"
    "would. SCENE is an OBJ, PLY, STL or glTF file; without one, a built-in room is used.",
    .operand_names = "[OPTION...] [SCENE]", .operands = &job.path, .most_operands = 1,
    .options = (const demo_option[]){
        {"synthetic", "N", NULL, "triangles in the built-in room (default 4000)",
         .count = &job.synthetic},
        {"scale", "FACTOR", "1", "multiply the scene's coordinates", .real = &job.scale},
        {"flip", .help = "turn every triangle to face the other way", .flag = &job.flip},
        {"subdivide", "LENGTH", NULL, "halve triangles until no edge is longer",
         .real = &job.subdivide},
        {"reflectivity", "RHO", "0.5", "where the scene gives none", .real = &job.reflectivity,
         .most = 1},
        {"step-length", "H", NULL,
         "how far light goes in a step (default 1/200 of the longest side)",
         .real = &job.step_length},
        {"steps", "T", "1000", "steps to take", .count = &job.steps},
        {"source", "I", NULL, "the triangle that shines (default the first emissive one)",
         .count = &job.source},
        {"pulse", "P", "4", "steps for which it shines", .count = &job.pulse},
        {"rays", "R", "16", "rays for each pair of triangles", .count = &job.rays},
        {"seed", "S", "1", "seed for the rays", .seed = &job.seed},
        {"output", "PREFIX", NULL, "write PREFIX.triangles.txt and PREFIX.power.txt",
         .text = &job.prefix},
        {"responses", "FILE", NULL, "write B by triangle and step, as .npy",
         .text = &job.responses},
        {"picture", "FILE", NULL, "draw the distances, as .png", .text = &job.picture},
        {"frames", "FOLDER", NULL, "draw the light as numbered PNGs", .text = &job.frames},
        {"frame-every", "K", "10", "steps from frame to frame", .count = &job.frame_every},
        {"size", "N|RxC", "600x800", "pixels of the pictures", .size = &job.camera.size},
        {"eye", "X,Y,Z", NULL, "where the camera is (default outside)", .text = &job.camera.eye},
        {"look-at", "X,Y,Z", NULL, "what it looks at (default the centre)",
         .text = &job.camera.look_at},
        {"up", "X,Y,Z", "0,1,0", "which way is up", .text = &job.camera.up},
        {0}}};

#define WARN(format, ...) fprintf(stderr, "rsim: warning: " format "\n", __VA_ARGS__)

static void require_range(const char *option, double value, double least, double most) {
    if (value < least || value > most)
        demo_fail("--%s needs a number from %.9g to %.9g, not %.9g", option, least, most, value);
}

static file_path output_path(const char *ending) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s.%s.txt", job.prefix, ending);
    output_check_any(path.text);
    return path;
}

static void check_job(void) {
    if (job.path && job.synthetic >= 0) demo_fail("give a scene or --synthetic, not both");
    if (job.synthetic < 0) job.synthetic = DEFAULT_TRIANGLES;
    require_range("synthetic", (double)job.synthetic, ROOM_LEAST_TRIANGLES, MESH_MAX_TRIANGLES);
    require_range("scale", job.scale, 1e-12, 1e12);
    require_range("steps", (double)job.steps, 1, MAX_STEPS);
    require_range("pulse", (double)job.pulse, 1, MAX_STEPS);
    require_range("rays", (double)job.rays, 1, MAX_RAYS);
    require_range("frame-every", (double)job.frame_every, 1, MAX_STEPS);
    require_range("size", fmax((double)job.camera.size.rows, (double)job.camera.size.cols), 1,
                  MAX_PIXELS);
    if (job.prefix) job.triangles = output_path("triangles"), job.power = output_path("power");
    output_check(job.responses, FILE_NPY);
    output_check(job.picture, FILE_PNG);
}

/* On rank 0. */
static void load(mesh *m) {
    if (!job.path)
        mesh_make_room(m, job.synthetic);
    else if (!mesh_read(m, job.path))
        demo_fail("cannot read %s: %s", job.path, m->problem);
    mesh_scale(m, job.scale);
    if (job.flip) mesh_flip(m);
    if (!isnan(job.subdivide) && !mesh_subdivide(m, job.subdivide))
        demo_fail("--subdivide %g is too fine: %s", job.subdivide, m->problem);
}

/* On rank 0. */
static pulse pulse_in(const mesh *m) {
    int64_t source = job.source;
    for (int64_t k = 0; source < 0 && k < m->count; k++)
        if (mesh_material_of(m, k).emits) source = k;
    if (source < 0)
        demo_fail("no material of the scene is emissive: name a triangle with --source");
    require_range("source", (double)source, 0, (double)m->count - 1);
    return (pulse){(int32_t)source, (int32_t)job.pulse, triangle_area(&m->triangles[source])};
}

/* On rank 0. */
static void warn_about(const mesh *m) {
    int64_t bare = 0;
    for (int64_t k = 0; k < m->count; k++) bare += isnan(mesh_material_of(m, k).reflectivity) != 0;
    if (*m->missing_library) WARN("the material file %s is missing", m->missing_library);
    if (bare)
        WARN("triangles that have no diffuse colour, and get --reflectivity %g: %" PRId64,
             job.reflectivity, bare);
    if (m->dropped)
        WARN("triangles dropped, and not numbered, for having no area: %" PRId64, m->dropped);
}

/* An estimate: beside K and its near pairs, a row has its responses, which take three times as much
   again to save, and on every rank its history and its share of the scene. */
static void check_memory(const scene_outline *outline) {
    const double rows = (double)outline->strips * STRIP, capacity = (double)skel_capacity();
    const double kernel = rows * rows * sizeof(skel_half),
                 near = MOST_NEAR_SHARE * rows * rows * 16;
    const double shared = kernel + near + rows * (double)job.steps * (job.responses ? 16 : 4);
    const double each = rows * (4.0 * light_ring(outline, job.step_length, job.steps) + 512);
    if (each >= capacity)
        demo_fail("every rank needs %.5g GB for the light's history, and has %.5g GB: raise "
                  "--step-length, or take fewer triangles",
                  each / 1e9, capacity / 1e9);
    const double ranks = ceil(shared / (capacity - each));
    if (ranks > skel_ranks())
        demo_fail("%" PRId64 " triangles and %" PRId64
                  " steps need %.5g GB, of which K takes %.5g: "
                  "%.0f ranks with %.5g GB each would do, not %d",
                  outline->count, job.steps, (shared + ranks * each) / 1e9, kernel / 1e9, ranks,
                  capacity / 1e9, skel_ranks());
}

static scene prepare_scene(pulse *p) {
    static mesh m; /* which a failure leaves reachable */
    if (skel_rank() == 0) load(&m), *p = pulse_in(&m);
    demo_agree();
    skel_broadcast(p, sizeof *p);
    const scene_outline outline = outline_of(&m);
    if (isnan(job.step_length)) job.step_length = outline.radius / 100;
    require_range("step-length", job.step_length, 1e-6 * outline.radius, 1e6 * outline.radius);
    check_memory(&outline);
    if (skel_rank() == 0) warn_about(&m);
    const scene s = scene_new(&m, job.step_length, job.reflectivity);
    mesh_free(&m);
    return s;
}

static void save_files(const light *l, skel_data *findings, const view *v) {
    char header[256];
    snprintf(header, sizeof header,
             "seed %" PRIu64 ", %" PRId64 " rays, step length %g, T=%" PRId64 ", source %" PRId32
             ", pulse %" PRId64 " steps",
             job.seed, job.rays, job.step_length, job.steps, l->pulse.source, job.pulse);
    if (job.prefix) save_triangles(job.triangles.text, header, l->scene, findings);
    if (job.prefix) save_power(job.power.text, header, l);
    if (job.responses) save_responses(job.responses, l);
    if (job.picture) save_distances(job.picture, v, findings);
    if (job.frames) save_frames(job.frames, job.frame_every, v, l);
}

static void report(const light *l, skel_data *findings, double visibility_seconds, double seconds) {
    const int64_t n = l->scene->outline.count;
    const finding_counts counts = count_findings(findings);
    if (counts.seeing == 0 && skel_rank() == 0)
        WARN("%s", "no two triangles see each other: if they face outwards, try --flip");
    demo_report out = {.json = job.flags.json};
    report_count(&out, "rows", n);
    report_count(&out, "cols", n);
    report_count(&out, "steps", job.steps);
    report_real(&out, "step_length", job.step_length);
    report_count(&out, "source", l->pulse.source);
    report_count(&out, "lit", counts.lit);
    report_count(&out, "block", l->timing.block);
    report_count(&out, "near_pairs", skel_rows(l->near.factors));
    report_real(&out, "k_seconds", visibility_seconds);
    report_finish(&out, seconds, (double)n * (double)n * (double)job.steps, "pair updates/s",
                  skel_checksum(l->responses));
    report_file(&out, job.prefix ? job.triangles.text : NULL);
    report_file(&out, job.prefix ? job.power.text : NULL);
    report_file(&out, job.responses);
    report_file(&out, job.picture);
    report_file(&out, job.frames);
}

int main(int argc, char **argv) {
    job.flags = demo_start(argc, argv, &COMMAND);
    check_job();
    pulse p = {0};
    const scene s = prepare_scene(&p);
    const view v = job.picture || job.frames ? view_new(&s, &job.camera) : (view){0};
    if (job.frames) frames_check(job.frames);
    skel_data *kernel = skel_matrix(strip, skel_rows(s.facets), s.outline.strips);
    skel_data *responses = skel_matrix(float, skel_rows(s.facets), job.steps);

    const double start = skel_time();
    const sampling how = {job.seed, (int32_t)job.rays, (int32_t)s.outline.count};
    visibility_fill(kernel, &s, how, job.flags.progress);
    light l = light_new(&s, kernel, p, responses);
    const double visibility_seconds = skel_time() - start;

    demo_progress run = progress_start(job.steps, l.timing.block, job.flags.progress);
    while (progress_next(&run)) light_advance(&l, run.count);
    const double seconds = progress_finish(&run);

    skel_data *findings = findings_of(&l);
    save_files(&l, findings, &v);
    report(&l, findings, visibility_seconds, seconds);
    demo_finish();
    return 0;
}
