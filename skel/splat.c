/* Splat: the elements are placed and drawn in rounds, so that few of their records exist at a time.
 */
#include "omp/splat.h"
#include "skel/checks.h"
#include "skel/splat_image.h"
#include "skel/splat_ranks.h"
#include "skel/stream.h"
#include <stdlib.h>

/* These define the interleaved order. There are enough pieces in a pass for 256 ranks. */
enum { INTERLEAVED_PASSES = 16, SHORTEST_PIECE = 4096, FEWEST_LONGER_PIECES = 4096 };

typedef struct {
    skel_program program;
    skel_data results[2]; /* stand for the boxes and records in its checks, and have only types */
    skel_parts parts;
    bool streams, is_alone;
    skel_splat_image image;
    skel_splat_pass pass;

    /* With several ranks, this one's strokes of the round wait on the host. */
    skel_strokes waiting;
    int64_t first_waiting;
} splat;

static void check_results(const skel_fn *place, const skel_stage *brush) {
    if (place->form != SKEL_FN_MACRO) return;
    skel_stage stage;
    skel_stage_outline(&stage, place->info);
    if (stage.output_count != 2 || !skel_same_type(stage.output[0], &SKEL_TYPE(skel_box)))
        skel_fail("%s must give a skel_box, and a record as its one out argument", stage.name);
    if (!skel_same_type(stage.output[1], brush->input[1].type))
        skel_fail("types differ: %s takes %s as %s, but gets %s from %s", brush->name,
                  brush->input[1].name, skel_say_type(brush->input[1].type).text,
                  skel_say_type(stage.output[1]).text, stage.name);
}

static void set_placing(splat *s, const skel_fn *place, const skel_splatting *call) {
    skel_program *program = &s->program;
    skel_data *image = s->image.given;
    const skel_stage *brush = s->image.brush.stages;
    skel_program_begin(program);
    skel_program_add_inputs(program, SKEL_INPUT_LIST(call));
    skel_check_array(program->model, "the input");
    skel_check_same_team(program->model, image);
    check_results(place, brush);

    s->results[0].type = SKEL_TYPE(skel_box);
    s->results[1].type = *brush->input[1].type;
    for (int k = 0; k < 2; k++) program->outputs[program->output_count++] = &s->results[k];
    /* A lone input may be there only for its length. */
    const int given = program->source_count;
    if (given == 1 && skel_count_inputs(place, 1) == 0) program->source_count = 0;
    skel_program_set_function(program, place, NULL);
    program->output_count = 0;
    program->source_count = given;
    skel_program_check_pointwise(program);
    if (skel_program_binds(program, image) || skel_program_binds(&s->image.brush, image))
        skel_fail("the image cannot also be an argument of a function; pass a copy");
}

static skel_range positions_of(const splat *s, skel_range elements) {
    return (skel_range){skel_position_of(s->pass, elements.begin),
                        skel_position_of(s->pass, elements.end)};
}

static void place_some(splat *s, skel_device *device, const skel_map_job *job,
                       skel_range positions) {
    const int64_t count = skel_length(positions);
    if (count == 0) return;
    const bool is_in_place = !s->is_alone && !skel_is_gpu(device);
    skel_memory memory = {0};
    const skel_strokes on_host = s->is_alone
                                     ? (skel_strokes){0}
                                     : skel_some_strokes(s->waiting, s->image.record_bytes,
                                                         positions.begin - s->first_waiting, count);
    const skel_strokes strokes =
        is_in_place ? on_host : skel_strokes_borrow(&memory, device, count, s->image.record_bytes);
    device->painter->place(device, job, s->pass, positions.begin, strokes);
    if (s->is_alone)
        skel_splat_image_draw(&s->image, device, strokes);
    else if (!is_in_place)
        skel_strokes_copy(device, on_host, strokes, s->image.record_bytes);
    skel_memory_hand_back(&memory);
}

static void place_chunk(void *context, skel_device *gpu, const skel_map_job *job) {
    place_some(context, gpu, job, positions_of(context, job->cells));
}

static void place_streamed(splat *s, skel_range positions) {
    const int64_t piece = s->pass.piece;
    skel_range *ranges =
        skel_allocate((size_t)(skel_length(positions) / piece + 2), sizeof *ranges);
    int64_t count = 0;
    for (; positions.begin < positions.end; positions.begin += skel_length(ranges[count++]))
        ranges[count] = skel_next_elements(s->pass, positions);
    if (count > 0) skel_stream_ranges(&s->program, ranges, count, place_chunk, s);
    free(ranges);
}

static void take_round(splat *s, skel_range positions) {
    skel_device *host = s->program.model->team->devices->host;
    positions = skel_overlap(positions, positions_of(s, s->program.model->local));
    skel_memory memory = {0};
    if (!s->is_alone) {
        s->waiting =
            skel_strokes_borrow(&memory, host, skel_length(positions), s->image.record_bytes);
        s->first_waiting = positions.begin;
    }
    if (s->streams) place_streamed(s, positions);
    for (int p = 0; p < s->parts.count && !s->streams; p++) {
        const skel_part part = s->parts.at[p];
        skel_map_job job;
        skel_prepare_job(&s->program, part, &job);
        place_some(s, part.device, &job, skel_overlap(positions, positions_of(s, part.rows)));
    }
    if (s->is_alone) return;
    /* The first of interleaved passes is a sample of them all. */
    if (s->pass.pass == 0) skel_share_rows_by_work(&s->image, s->waiting, s->pass.passes);
    skel_draw_on_owners(&s->image, s->waiting);
    skel_memory_hand_back(&memory);
}

/* On several ranks, only those that have some of a round's elements place any. */
static int64_t round_length(const splat *s) {
    const skel_team *team = s->program.model->team;
    if (s->is_alone ? s->streams : s->pass.passes > 1) return INT64_MAX / 2;
    const int64_t most = skel_strokes_in_budget(&s->image);
    if (!s->is_alone) return skel_team_reduce(team, most, SKEL_REDUCE_SUM);
    return team->devices->gpu_count ? most : skel_lesser(most, skel_cpu_strokes_at_once());
}

static skel_splat_pass first_pass(int64_t count, bool is_interleaved) {
    const int64_t piece =
        skel_highest_bit(skel_greater(count / FEWEST_LONGER_PIECES, SHORTEST_PIECE));
    if (!is_interleaved || count <= piece) return (skel_splat_pass){count, 1, 0};
    return (skel_splat_pass){piece, skel_lesser(skel_divide_up(count, piece), INTERLEAVED_PASSES),
                             0};
}

void skel_splat_at(const skel_site *site, skel_data *image, const skel_fn *place,
                   const skel_splatting *call) {
    skel_enter(site);
    splat s;
    skel_splat_image_begin(&s.image, image, &call->brush);
    set_placing(&s, place, call);
    s.is_alone = image->team->ranks == 1;
    s.streams = skel_program_parts(&s.program, &s.parts);
    const int64_t count = s.program.model->shape.rows;
    if (count == 0 || skel_cell_count(image) == 0) return;
    skel_program_replicate(&s.program, &s.parts);
    skel_splat_image_open(&s.image);

    s.pass = first_pass(count, call->interleaved);
    for (const int64_t most = round_length(&s); s.pass.pass < s.pass.passes; s.pass.pass++)
        for (int64_t first = 0; first < skel_position_of(s.pass, count); first += most)
            take_round(&s, (skel_range){first, first + most});
    skel_splat_image_end(&s.image);
}
