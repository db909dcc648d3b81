/* Transposing across devices and ranks. All rectangles are in the source's rows and columns. What
   must change device is cut into tiles, which are packed, carried through host memory and
   transposed on arrival while they are still in cache. */
#include "dist/rearrange.h"

enum { TILE_BYTES = 1 << 20, TILE_RUN_BYTES = 4096 };

typedef struct {
    skel_data *to, *from;
    skel_parts to_parts, from_parts;
    int64_t size, tile_cells;
} transposition;

static char *cell_in(skel_data *data, skel_part part, skel_access access, int64_t row,
                     int64_t col) {
    return skel_data_cells(data, part, access) + (row - part.rows.begin) * data->row_bytes +
           col * (int64_t)data->type.size;
}

static skel_copy_job job_for(const transposition *t, skel_rect rect) {
    return skel_copy_job_for(t->to, skel_length(rect.rows), skel_length(rect.cols));
}

/* `cells` is the first of the rectangle, on the part's device. */
static void transpose_into(const transposition *t, skel_part part, skel_rect rect,
                           const char *cells, int64_t pitch) {
    skel_copy_job job = job_for(t, rect);
    job.to = cell_in(t->to, part, SKEL_OVERWRITE, rect.cols.begin, rect.rows.begin);
    job.to_pitch = t->to->shape.cols;
    job.from = cells;
    job.from_pitch = pitch;
    part.device->rearranger->transpose(part.device, &job);
}

static void pack(const transposition *t, skel_rect tile, char *buffer) {
    for (int p = 0; p < t->from_parts.count; p++) {
        const skel_part part = t->from_parts.at[p];
        const skel_rect rect = {{skel_overlap(tile.rows, part.rows), tile.cols}};
        const size_t bytes = (size_t)(skel_area(rect) * t->size);
        if (bytes == 0) continue;
        skel_copy_job job = job_for(t, rect);
        char *place = buffer + (rect.rows.begin - tile.rows.begin) * job.cols * t->size;
        skel_memory on_gpu = {0};
        if (skel_is_gpu(part.device)) on_gpu = skel_memory_borrow(part.device->memory, bytes, 1);
        job.to = on_gpu.bytes ? on_gpu.bytes : place;
        job.from = cell_in(t->from, part, SKEL_READ, rect.rows.begin, rect.cols.begin);
        job.from_pitch = t->from->shape.cols;
        job.bytes_in_all = 0;
        part.device->rearranger->copy_rows(part.device, &job);
        if (on_gpu.bytes) skel_copy_now(part.device, place, on_gpu.bytes, bytes);
        skel_memory_hand_back(&on_gpu);
    }
}

static void unpack(const transposition *t, skel_rect tile, const char *buffer) {
    for (int p = 0; p < t->to_parts.count; p++) {
        const skel_part part = t->to_parts.at[p];
        const skel_rect rect = {{tile.rows, skel_overlap(tile.cols, part.rows)}};
        if (skel_area(rect) == 0) continue;
        skel_memory on_gpu = {0};
        if (skel_is_gpu(part.device))
            on_gpu = skel_upload(part.device, buffer, (size_t)(skel_area(tile) * t->size));
        transpose_into(t, part, rect,
                       (on_gpu.bytes ? on_gpu.bytes : buffer) +
                           (rect.cols.begin - tile.cols.begin) * t->size,
                       skel_length(tile.cols));
        skel_memory_hand_back(&on_gpu);
    }
}

/* It is empty past the last. */
static skel_rect tile_number(const transposition *t, skel_rect block, int64_t k) {
    if (skel_area(block) == 0) return block;
    const int64_t widest = skel_greater(t->tile_cells / skel_length(block.rows),
                                        skel_clamp(TILE_RUN_BYTES / t->size, 1, t->tile_cells));
    const int64_t cols = skel_lesser(skel_length(block.cols), widest), rows = t->tile_cells / cols;
    const int64_t across = skel_divide_up(skel_length(block.cols), cols);
    const int64_t row = block.rows.begin + k / across * rows,
                  col = block.cols.begin + k % across * cols;
    return (skel_rect){{skel_overlap(block.rows, (skel_range){row, row + rows}),
                        skel_overlap(block.cols, (skel_range){col, col + cols})}};
}

static void transpose_between(const transposition *t, skel_part target, skel_part source) {
    const skel_rect block = {{source.rows, target.rows}};
    if (source.device == target.device) {
        transpose_into(t, target, block,
                       cell_in(t->from, source, SKEL_READ, block.rows.begin, block.cols.begin),
                       t->from->shape.cols);
        return;
    }
    skel_memory buffer = skel_memory_borrow(NULL, (size_t)(t->tile_cells * t->size), 1);
    skel_rect tile;
    for (int64_t k = 0; skel_area(tile = tile_number(t, block, k)) > 0; k++) {
        pack(t, tile, buffer.bytes);
        unpack(t, tile, buffer.bytes);
    }
    skel_memory_hand_back(&buffer);
}

static void trade_blocks(const transposition *t, int receiver, int sender) {
    const skel_rect given = {{t->from->local, skel_rows_of_rank(t->to, receiver)}},
                    taken = {{skel_rows_of_rank(t->from, sender), t->to->local}};
    skel_memory sent = skel_memory_borrow(NULL, (size_t)(t->tile_cells * t->size), 1),
                received = skel_memory_borrow(NULL, sent.size, 1);
    for (int64_t k = 0;; k++) {
        const skel_rect out = tile_number(t, given, k), in = tile_number(t, taken, k);
        skel_message messages[2];
        int count = 0;
        if (skel_area(in) > 0)
            messages[count++] =
                (skel_message){sender, false, received.bytes, (size_t)(skel_area(in) * t->size)};
        if (skel_area(out) > 0)
            messages[count++] =
                (skel_message){receiver, true, sent.bytes, (size_t)(skel_area(out) * t->size)};
        if (count == 0) break;
        pack(t, out, sent.bytes);
        skel_team_exchange(t->to->team, messages, count);
        unpack(t, in, received.bytes);
    }
    skel_memory_hand_back(&sent);
    skel_memory_hand_back(&received);
}

void skel_data_transpose(skel_data *to, skel_data *from) {
    const skel_team *team = to->team;
    transposition t = {to, from, .size = (int64_t)to->type.size};
    t.tile_cells = skel_clamp(
        skel_clamp(skel_budget(team->devices->host), TILE_RUN_BYTES, TILE_BYTES) / t.size, 1,
        skel_cell_count(to));
    skel_data_parts(to, false, &t.to_parts);
    skel_data_parts(from, false, &t.from_parts);
    for (int p = t.to_parts.count - 1; p >= 0; p--)
        for (int q = 0; q < t.from_parts.count; q++)
            transpose_between(&t, t.to_parts.at[p], t.from_parts.at[q]);
    for (int gap = 1; gap < team->ranks; gap++)
        trade_blocks(&t, (team->rank + gap) % team->ranks,
                     (team->rank + team->ranks - gap) % team->ranks);
}
