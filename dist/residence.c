/* Where a rank's rows are: which device works on which, and which copy is current. */
#include "dist/data.h"

void skel_data_parts(const skel_data *data, bool host_only SKEL_UNUSED, skel_parts *parts) {
    parts->count = skel_length(data->local) > 0 && data->shape.cols > 0;
    parts->at[0] = (skel_part){data->team->host, data->local};
}

static int64_t host_offset(const skel_data *data, skel_part part) {
    return (part.rows.begin - data->local.begin) * data->row_bytes;
}

char *skel_data_cells(skel_data *data, skel_part part, skel_access access) {
    if (access & SKEL_OVERWRITE) data->replica_stale = true;
    return data->host.bytes + host_offset(data, part);
}

void skel_spare_borrow(skel_spare *spare, const skel_data *data,
                       const skel_parts *parts SKEL_UNUSED) {
    spare->host = skel_memory_borrow(data->host.size, data->team->ranks_on_node);
}

char *skel_spare_cells(const skel_spare *spare, const skel_data *data, skel_part part) {
    return spare->host.bytes + host_offset(data, part);
}

void skel_spare_swap(skel_spare *spare, skel_data *data, const skel_parts *parts SKEL_UNUSED) {
    const skel_memory written = spare->host;
    spare->host = data->host;
    data->host = written;
    data->replica_stale = true;
}

skel_data skel_spare_as_data(const skel_spare *spare, const skel_data *data) {
    skel_data earlier = *data;
    earlier.host = spare->host;
    return earlier;
}

void skel_spare_hand_back(skel_spare *spare) { skel_memory_hand_back(&spare->host); }
