/* Transposing and rotating. */
#include "dist/loan.h"
#include "dist/move.h"
#include "dist/rearrange.h"
#include "skel/result.h"
#include <skel/rearrange.h>
#include <stdlib.h>

static void check_matrix(const skel_data *in) {
    if (in->shape.dims != 2)
        skel_fail("the input must be a matrix, but its shape is %s",
                  skel_say_shape(in->shape).text);
}

static skel_shape transposed(skel_shape shape) {
    const int64_t rows = shape.rows;
    shape.rows = shape.cols;
    shape.cols = rows;
    return shape;
}

void skel_transpose_at(const skel_site *site, skel_data *out, skel_data *in) {
    skel_enter(site);
    skel_check_move(out, in);
    check_matrix(in);
    skel_data temp, *const to = skel_result_begin(out, out == in, transposed(in->shape), &temp);
    if (skel_cell_count(in) > 0) skel_data_transpose(to, in);
    skel_result_end(out, to);
}

/* By `amounts`, or without them by `amount`. All containers share a split. */
static void rotate_within_rows(skel_data *to, skel_data *from, int64_t amount, skel_data *amounts) {
    skel_parts parts;
    skel_data_parts(to, false, &parts);
    for (int p = parts.count - 1; p >= 0; p--) {
        const skel_part part = parts.at[p];
        skel_loan turns = amounts ? skel_data_lend(amounts, part, SKEL_READ) : (skel_loan){0};
        skel_copy_job job = skel_copy_job_for(to, skel_length(part.rows), to->shape.cols);
        job.from = skel_data_cells(from, part, SKEL_READ);
        job.to = skel_data_cells(to, part, SKEL_OVERWRITE);
        job.turn = amount;
        job.turns = turns.cells;
        job.turn_size = amounts ? amounts->type.size : 0;
        part.device->rearranger->copy_rows(part.device, &job);
        skel_loan_return(&turns);
    }
}

/* Moves whole rows down, or an array's elements to the right. */
static void rotate_across_rows(skel_data *to, skel_data *from, int64_t amount) {
    const int64_t rows = from->shape.rows, turn = skel_wrapped(amount, rows);
    const skel_row_run runs[] = {{{0, rows - turn}, turn}, {{rows - turn, rows}, turn - rows}};
    skel_data_move_runs(to, from, runs, 2);
}

void skel_rotate_at(const skel_site *site, bool rows, skel_data *out, skel_data *in,
                    int64_t amount) {
    skel_enter(site);
    skel_check_move(out, in);
    SKEL_NOTE(number, "amount", amount);
    if (!rows || in->shape.dims != 1) check_matrix(in);
    skel_check_alike(out, "the output", in, "the input");
    if (skel_cell_count(in) == 0) return;
    const bool is_within_rows = rows && in->shape.dims == 2;
    if (is_within_rows) skel_data_align((skel_data *[]){out, in}, 2);
    skel_data temp, *const to = skel_result_begin(out, out == in, in->shape, &temp);
    if (is_within_rows)
        rotate_within_rows(to, in, amount, NULL);
    else
        rotate_across_rows(to, in, amount);
    skel_result_end(out, to);
}

/* If one device has all rows, and they are so short that it keeps up with a stream per column. */
static bool rotate_thin_cols(skel_data *out, skel_data *in, skel_data *amounts) {
    const skel_part all = {skel_sole_device(out, in), in->local};
    if (in->row_bytes > SKEL_THIN_ROW_BYTES || !all.device) return false;
    skel_data temp, *const to = skel_result_begin(out, out == in, in->shape, &temp);
    skel_loan turns = skel_data_lend(amounts, (skel_part){all.device, amounts->local}, SKEL_READ);
    skel_copy_job job = skel_copy_job_for(to, in->shape.rows, in->shape.cols);
    job.from = skel_data_cells(in, all, SKEL_READ);
    job.to = skel_data_cells(to, all, SKEL_OVERWRITE);
    job.turns = turns.cells;
    job.turn_size = amounts->type.size;
    all.device->rearranger->rotate_cols(all.device, &job);
    skel_loan_return(&turns);
    skel_result_end(out, to);
    return true;
}

/* As the rows of the transpose. `to` may be `from`. */
static void rotate_each_col(skel_data *to, skel_data *from, skel_data *amounts) {
    skel_data cols = skel_temp(from->team, from->type, transposed(from->shape), NULL);
    skel_data rotated = skel_temp_like(&cols, cols.type);
    skel_data turns = skel_temp_array(cols.team, amounts->type, &cols.split);
    skel_data_move(&turns, amounts, 0);
    skel_data_transpose(&cols, from);
    rotate_within_rows(&rotated, &cols, 0, &turns);
    skel_data_transpose(to, &rotated);
    skel_temp_discard(&turns);
    skel_temp_discard(&rotated);
    skel_temp_discard(&cols);
}

static void copy_col(skel_data *matrix, int64_t col, skel_data *array, bool inwards) {
    skel_parts parts;
    skel_data_parts(matrix, false, &parts);
    for (const skel_part *part = parts.at; part < parts.at + parts.count; part++) {
        skel_loan line = skel_data_lend(array, *part, inwards ? SKEL_READ : SKEL_OVERWRITE);
        skel_copy_job job = skel_copy_job_for(array, skel_length(part->rows), 1);
        char *cells =
            skel_data_cells(matrix, *part, inwards ? SKEL_MODIFY : SKEL_READ) + col * job.size;
        job.to = inwards ? cells : line.cells;
        job.from = inwards ? line.cells : cells;
        *(inwards ? &job.to_pitch : &job.from_pitch) = matrix->shape.cols;
        part->device->rearranger->copy_rows(part->device, &job);
        skel_loan_return(&line);
    }
}

/* With fewer columns than ranks, one row of the transpose would be more than a rank's share. */
static void rotate_col_by_col(skel_data *to, skel_data *from, skel_data *amounts) {
    char *turns = skel_allocate((size_t)amounts->shape.rows, amounts->type.size);
    skel_data_all_gather(amounts, (skel_range){0, amounts->shape.rows}, turns);
    skel_data before = skel_temp_array(from->team, from->type, &from->split),
              after = skel_temp_array(to->team, to->type, &to->split);
    for (int64_t col = 0; col < from->shape.cols; col++) {
        copy_col(from, col, &before, false);
        rotate_across_rows(&after, &before, skel_index_at(turns, amounts->type.size, col));
        copy_col(to, col, &after, true);
    }
    skel_temp_discard(&after);
    skel_temp_discard(&before);
    free(turns);
}

void skel_rotate_each_at(const skel_site *site, bool rows, skel_data *out, skel_data *in,
                         skel_data *amounts) {
    skel_enter(site);
    skel_check_move(out, in);
    check_matrix(in);
    skel_check_alike(out, "the output", in, "the input");
    skel_check_container(amounts, "the array of amounts", SKEL_READ);
    skel_check_array(amounts, "the amounts");
    skel_check_index_type(&amounts->type, "the amounts");
    skel_check_same_team(in, amounts);
    if (amounts->shape.rows != (rows ? in->shape.rows : in->shape.cols))
        skel_fail("there are %ld amounts, but one is needed for each %s of %s", amounts->shape.rows,
                  rows ? "row" : "column", skel_say_shape(in->shape).text);
    if (skel_cell_count(in) == 0) return;
    if (!rows) {
        if (in->shape.cols < in->team->ranks)
            rotate_col_by_col(out, in, amounts);
        else if (!rotate_thin_cols(out, in, amounts))
            rotate_each_col(out, in, amounts);
        return;
    }
    skel_data_align((skel_data *[]){out, in, amounts}, 3);
    skel_data temp, *const to = skel_result_begin(out, out == in, in->shape, &temp);
    rotate_within_rows(to, in, 0, amounts);
    skel_result_end(out, to);
}
