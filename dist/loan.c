#include "dist/loan.h"

/* For rows within a part. Overwriting some of a GPU's rows must not lose the others. */
static char *cells_within(skel_data *data, skel_part part, skel_range rows, skel_access access) {
    if (!skel_is_gpu(part.device)) return skel_data_host_rows(data, rows, access);
    if (!skel_covers(rows, part.rows)) access |= SKEL_READ;
    return skel_data_cells(data, part, access) + (rows.begin - part.rows.begin) * data->row_bytes;
}

static void copy_between(skel_device *a, skel_device *b, char *to, const char *from, size_t bytes) {
    if (a == b) {
        a->copy(a, to, from, bytes);
        return;
    }
    if (skel_is_gpu(a) && skel_is_gpu(b)) b->wait(b);
    skel_copy_now(skel_is_gpu(a) ? a : b, to, from, bytes);
}

static void copy_rows(skel_data *data, skel_part other, char *cells, bool inwards) {
    skel_parts parts;
    skel_data_parts(data, false, &parts);
    for (const skel_part *part = parts.at; part < parts.at + parts.count; part++) {
        const skel_range rows = skel_overlap(part->rows, other.rows);
        if (skel_length(rows) == 0) continue;
        char *inside = cells_within(data, *part, rows, inwards ? SKEL_OVERWRITE : SKEL_READ);
        char *outside = cells + (rows.begin - other.rows.begin) * data->row_bytes;
        copy_between(other.device, part->device, inwards ? inside : outside,
                     inwards ? outside : inside, (size_t)(skel_length(rows) * data->row_bytes));
    }
}

void skel_data_copy_out(skel_data *data, skel_part part, char *cells) {
    copy_rows(data, part, cells, false);
}

void skel_data_copy_in(skel_data *data, skel_part part, const char *cells) {
    copy_rows(data, part, (char *)cells, true);
}

skel_loan skel_data_lend(skel_data *data, skel_part part, skel_access access) {
    skel_loan loan = {.data = data, .part = part, .access = access};
    const size_t size = (size_t)(skel_length(part.rows) * data->row_bytes);
    if (size == 0) return loan;
    skel_part home = part;
    if (skel_is_gpu(part.device))
        home.rows = data->shares
                        ? data->shares[skel_gpu_number(data->team->devices, part.device)].rows
                        : (skel_range){0, 0};
    if (skel_covers(home.rows, part.rows)) {
        loan.cells = cells_within(data, home, part.rows, access);
        return loan;
    }
    loan.copy = skel_memory_borrow(part.device->memory, size, 1);
    loan.cells = loan.copy.bytes;
    if (access & SKEL_READ) skel_data_copy_out(data, part, loan.cells);
    return loan;
}

void skel_loan_return(skel_loan *loan) {
    if (loan->copy.bytes && loan->access & SKEL_OVERWRITE)
        skel_data_copy_in(loan->data, loan->part, loan->cells);
    skel_memory_hand_back(&loan->copy);
}
