#include "jobs.h"

#include "child.h"
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/splotch/web.h"

#include <stdlib.h>
#include <unistd.h>

static void make_with(const char *command) {
    skel_require(run_demo((placement){1, skel_threads(), "omp", 0}, command).succeeded,
                 "cannot make an input with %s", command);
}

/* Smoothed noise, which compresses about as badly as a photograph. */
static void make_picture(bool quick) {
    if (access("picture.png", F_OK) == 0) return;
    make_with(say("life --size %s --steps 20 --output soup.png", quick ? "64" : "3000x4000").text);
    make_with("blur --sigma 4 soup.png picture.png");
}

static void make_event(bool quick) {
    make_with(say("seeding --generate %d --save-event event.txt.gz", quick ? 300 : 30000).text);
}

static void write_record(FILE *file, const void *bytes, size_t count) {
    const uint32_t marker = (uint32_t)count;
    fwrite(&marker, sizeof marker, 1, file);
    fwrite(bytes, 1, count, file);
    fwrite(&marker, sizeof marker, 1, file);
}

static void write_block(FILE *file, skel_data *const *columns, size_t width) {
    const size_t count = (size_t)skel_rows(columns[0]);
    float *const numbers = demo_allocate(count, width * sizeof(float));
    for (size_t k = 0; k < width; k++) {
        const float *const column = skel_view_read(float, columns[k]);
        for (size_t i = 0; i < count; i++) numbers[i * width + k] = column[i];
        skel_view_end(columns[k]);
    }
    write_record(file, numbers, count * width * sizeof(float));
    free(numbers);
}

/* The web's gas in Gadget's format 1. The velocities and identities are not read. */
static void make_snapshot(bool quick) {
    const uint32_t count = quick ? 2000 : 2000000;
    const struct {
        uint32_t count[6];
        double mass[6], time[2];
        uint32_t flags[2], total[6], cools, pieces;
        char rest[128];
    } header = {{count}, {1}, .total = {count}, .pieces = 1};
    const splotch_particles gas = web_gas(count);
    skel_data *const scalars[] = {gas.size, gas.colour[0], gas.intensity};
    output_file file;
    output_open(&file, "snapshot");
    write_record(file.stream, &header, sizeof header);
    for (int k = 0; k < 2; k++) write_block(file.stream, gas.position, 3);    /* POS and VEL */
    for (int k = 0; k < 4; k++) write_block(file.stream, &scalars[k % 3], 1); /* ID, U, RHO, HSML */
    output_commit(&file);
    for (int k = 0; k < 3; k++) {
        skel_free(gas.position[k]);
        skel_free(scalars[k]);
    }
}

#define PNG_IS_SERIAL                                                                              \
    "one thread decodes and compresses PNG, which is far more work than the filter"

/* clang-format off */
#define PLATE "2048x2048", "jacobi --size 2048 --steps 2000", "jacobi --size 64 --steps 20"

const demo_job demo_jobs[] = {
    {"jacobi", PLATE, "--output heat.png", .shares = true},
    {"jacobi-npy", PLATE, "--output heat.npy", .only_files = true},
    {"jacobi-checkpoints", PLATE, "--checkpoint heat.skel --checkpoint-every 1000", .only_files = true},
    {"life", "4096x4096", "life --size 4096 --steps 3000", "life --size 64 --steps 20",
     "--output board.rle", .shares = true},
    {"blur", "3000x4000", "blur --sigma 3 picture.png", NULL, "soft.png", PNG_IS_SERIAL, make_picture,
     .shares = true, .least_outputs = "soft.npy"},
    {"canny", "3000x4000", "canny picture.png", NULL, "edges.png", PNG_IS_SERIAL, make_picture,
     .least_outputs = "edges.png"},
    {"laser", "1024x1024", "laser", "laser --size 32 --steps 40",
     "--output series.csv --plot series.png", .shares = true},
    {"seeding", "30000", "seeding event.txt.gz", NULL, "--output seeds.txt", .make_input = make_event},
    {"rsim", "1500", "rsim --synthetic 1500", "rsim --synthetic 60 --steps 20 --size 32",
     .outputs = "--output room --responses room.npy --picture room.png"},
    {"splotch", "2000000", "splotch snapshot --output web.png", "splotch snapshot --output web.png xres=64", "",
     "one frame is drawn from a whole snapshot, whose settings must also be chosen",
     .make_input = make_snapshot},
    {0}};
/* clang-format on */
