/* The life demo's command line. The algorithm is in life.h. */
#include "demos/common/checkpoints.h"
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/options.h"
#include "demos/common/picture.h"
#include "demos/life/life.h"
#include "demos/life/notation.h"
#include "demos/life/rle.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_SIDE = 1024, PATTERN_MARGIN = 256 };
static const double DEFAULT_DENSITY = 0.3;

static demo_size size;
static int64_t steps;
static double density = -1;
static uint64_t seed;
static const char *pattern, *rule, *border, *output;
static bool bytes;
static checkpoint_options checkpoint = NO_CHECKPOINTS;

static int64_t generation;

static const demo_command COMMAND = {
    "Runs Conway's game of life, or another rule of its family.",
    .options = (const demo_option[]){
        {"size", "N|RxC", NULL, "rows and columns (default: the rule's grid, or 1024 and more)",
         .size = &size},
        {"steps", "K", "1000", "generations to run", .count = &steps},
        {"pattern", "FILE", NULL, "start from this RLE pattern, centred", .text = &pattern},
        {"random", "P", NULL, "start with each cell alive with probability P (default 0.3)",
         .real = &density, .most = 1},
        {"seed", "S", "1", "seed for the random cells", .seed = &seed},
        {"rule", "RULE", NULL, "as in B36/S23 (default: the pattern's, or B3/S23)", .text = &rule},
        {"border", "wrap|dead", NULL, "what lies past the edge (default: the rule's grid, or wrap)",
         .text = &border},
        {"bytes", .help = "compute with a byte per cell instead of a bit", .flag = &bytes},
        {"output", "FILE", NULL, "write the last generation as .rle, .png or .npy",
         .text = &output},
        CHECKPOINT_OPTIONS(checkpoint),
        {0}}};

/* The command line wins over the pattern's header, part by part. */
static life_world choose_world(const rle_header *header) {
    life_world world = {.rule = life_conway()}, given;
    const char *problem = *header->rule ? life_parse_world(header->rule, &world) : NULL;
    if (problem && !rule)
        demo_fail("cannot run the rule '%s' of %s: %s; --rule overrides it", header->rule, pattern,
                  problem);
    if (rule) {
        const bool keeps_grid = !problem;
        if ((problem = life_parse_world(rule, &given))) demo_fail("--rule '%s': %s", rule, problem);
        if (keeps_grid && given.grid == LIFE_ANY_GRID)
            world.rule = given.rule;
        else
            world = given;
    }
    if (border) {
        if (strcmp(border, "wrap") != 0 && strcmp(border, "dead") != 0)
            demo_fail("--border needs wrap or dead, not '%s'", border);
        world.grid = strcmp(border, "wrap") == 0 ? LIFE_TORUS : LIFE_PLANE;
    }
    return world;
}

static int64_t choose_side(int64_t asked, int64_t of_grid, int64_t of_pattern) {
    if (asked || of_grid) return asked ? asked : of_grid;
    const int64_t roomy = of_pattern + 2 * PATTERN_MARGIN;
    return roomy > DEFAULT_SIDE ? roomy : DEFAULT_SIDE;
}

static life_board first_generation(life_world *world) {
    if (pattern && density >= 0) demo_fail("give --pattern or --random, not both");
    if (!pattern && density < 0) density = DEFAULT_DENSITY;
    rle_header header = {0};
    rle_reader *reader = pattern ? rle_open(pattern, &header) : NULL;
    *world = choose_world(&header);
    const life_board board = life_new_board(choose_side(size.rows, world->rows, header.rows),
                                            choose_side(size.cols, world->cols, header.cols));
    if (reader)
        rle_load(reader, board);
    else
        life_randomise(board, density, seed);
    return board;
}

/* A pattern is known by its cells, so that its file may be renamed but not changed. */
static demo_checkpoints begin_checkpoints(life_board board, const char *law, const char *edges) {
    static char start[32] = "none";
    if (pattern && checkpoint.path)
        snprintf(start, sizeof start, "with checksum %016" PRIx64, skel_checksum(board.words));
    const skel_entry settings[] = {skel_keep_text_setting("demo", "life"),
                                   skel_keep_setting("rows", skel_rows(board.words)),
                                   skel_keep_setting("cols", board.cols),
                                   skel_keep_text_setting("rule", law),
                                   skel_keep_text_setting("border", edges),
                                   skel_keep_text_setting("pattern", start),
                                   skel_keep_setting("random", density),
                                   skel_keep_setting("seed", pattern ? 0 : seed),
                                   {0}};
    const skel_entry state[] = {skel_keep_container("words", board.words), {0}};
    return checkpoints_begin(checkpoint, settings, state, &generation, steps);
}

/* Returns the seconds spent on the generations. Checkpoints hold the packed form. */
static double evolve(life_board board, life_rule law, bool wraps, demo_checkpoints *saves,
                     bool shows_progress) {
    skel_data *state = bytes ? life_unpack(board) : board.words;
    const skel_fn step = bytes ? life_byte_step(law) : life_word_step(law, board.cols);
    demo_progress run = progress_start(steps, 16, shows_progress);
    while (checkpoints_next(saves, &run)) {
        life_evolve(state, step, run.count, wraps);
        generation += run.count;
        if (bytes && checkpoints_are_due(saves)) life_pack(board, state);
    }
    const double seconds = checkpoints_finish(saves, &run);
    if (bytes) {
        life_pack(board, state);
        skel_free(state);
    }
    return seconds;
}

static void paint_bits(uint8_t *samples, void *const cells[], const picture_format *format,
                       const void *context SKEL_UNUSED) {
    const uint64_t *words = cells[0];
    for (int64_t k = 0; 8 * k < format->width; k++)
        samples[k] = (uint8_t)(words[k / 8] >> k % 8 * 8);
}

int main(int argc, char **argv) {
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    const file_format format = output_check(output, FILE_RLE | FILE_PNG | FILE_NPY);
    checkpoints_check(&checkpoint);
    life_world world;
    const life_board board = first_generation(&world);
    const bool wraps = world.grid != LIFE_PLANE;
    const life_rule_name name = life_name_rule(world.rule);
    const char *edges = wraps ? "wrap" : "dead";
    demo_checkpoints saves = begin_checkpoints(board, name.text, edges);
    const double seconds = evolve(board, world.rule, wraps, &saves, flags.progress);

    if (format == FILE_RLE) rle_save(output, board, world.rule, wraps);
    if (format == FILE_NPY) skel_save(life_unpack(board), output);
    if (format == FILE_PNG)
        picture_save(output, &(picture_format){board.cols, .depth = 1, .channels = 1},
                     ONE_PLANE(uint64_t, board.words), paint_bits, NULL);

    const int64_t rows = skel_rows(board.words), population = life_population(board);
    const uint64_t checksum = skel_checksum(board.words);
    demo_report report = {.json = flags.json};
    report_count(&report, "rows", rows);
    report_count(&report, "cols", board.cols);
    report_text(&report, "rule", name.text);
    report_text(&report, "border", edges);
    report_count(&report, "steps", steps);
    report_count(&report, "population", population);
    checkpoints_report(&saves, &report);
    report_finish(&report, seconds,
                  (double)rows * (double)board.cols * (double)(steps - saves.resumed_from),
                  "cell updates/s", checksum);
    report_file(&report, output);
    demo_finish();
    return 0;
}
