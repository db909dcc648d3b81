/* Splat: the elements are placed and drawn in rounds, so that few records exist at a time. */
#include "omp/splat.h"
#include "skel/checks.h"
#include "skel/elementwise.h"

void skel_splat_at(const skel_site *site, skel_data *image, const skel_fn *place,
                   const skel_splatting *call) {
    skel_enter(site);
    skel_program program;
    skel_program_begin(&program);
    skel_program_add_inputs(&program, SKEL_INPUT_LIST(call));
    skel_stage_describe(&program, program.stages, place);
    program.stage_count = 1;
    skel_stage brush;
    skel_stage_outline(&brush, call->brush.fn.info);
    brush.fn = &call->brush.fn;
    skel_parts parts;
    skel_data_parts(program.model, true, &parts);
    skel_program_replicate(&program, &parts);
    skel_canvas canvas = {&brush, call->brush.loop, skel_rect_of(image->shape, image->local),
                          .cells = skel_data_host_rows(image, image->local, SKEL_MODIFY)};
    const int64_t count = program.model->shape.rows, most = skel_cpu_strokes_at_once();
    skel_memory memory =
        skel_memory_borrow(NULL, (size_t)most * (16 + skel_record_bytes(&canvas)), 1);
    skel_map_job job = {.stage = program.stages, .cells = {0, count}, .grid_cols = count};
    for (int k = 0; k < program.source_count; k++) {
        skel_data_replicate(program.sources[k], false);
        job.in[k] = skel_data_whole(program.sources[k], image->team->devices->host).cells;
    }
    for (skel_splat_pass pass = {4096, call->interleaved ? 16 : 1, 0}; pass.pass < pass.passes;
         pass.pass++)
        for (int64_t first = 0, end = skel_position_of(pass, count); first < end; first += most) {
            const skel_strokes strokes = {(skel_box *)memory.bytes, memory.bytes + most * 16,
                                          skel_lesser(most, end - first)};
            skel_cpu_painter.place(NULL, &job, pass, first, strokes);
            if (skel_area(canvas.rect)) skel_cpu_painter.draw(NULL, &canvas, strokes);
        }
    skel_cpu_painter.finish(NULL, &canvas);
    skel_memory_hand_back(&memory);
}
