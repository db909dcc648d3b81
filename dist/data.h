/* A container: its shape, how its rows are shared among ranks and devices, and its storage. */
#ifndef SKEL_DIST_DATA_H
#define SKEL_DIST_DATA_H

#include "dist/error.h"
#include "dist/geometry.h"
#include "dist/memory.h"
#include "dist/split.h"

/* The rows that one GPU works on. At least one of their two copies is current. */
typedef struct {
    skel_range rows;
    skel_memory memory;
    bool current_on_host, current_on_gpu;
} skel_share;

/* All rows on a GPU, as they were after some number of changes. */
typedef struct {
    skel_memory memory;
    int64_t changes;
} skel_gpu_copy;

struct skel_data {
    bool alive;
    bool is_streamed;  /* it has no shares because they would not fit */
    bool uses_replica; /* or else the rows serve as a `whole`, as they are all here and will stay */
    skel_team *team;
    skel_type type;
    skel_shape shape;
    skel_split split;
    skel_range local;             /* this rank's rows */
    skel_brick brick;             /* and its cells, which in blocks are only part of each row */
    int64_t row_cells, row_bytes; /* of what it has of a row */
    skel_memory host;   /* for all of the rank's rows; pages that are never touched cost nothing */
    skel_share *shares; /* one per GPU; the CPU works on the rows before the first */
    int64_t changes;    /* grows with every write */

    skel_memory replica; /* all rows, for use as a `whole` argument */
    int64_t replica_changes;

    skel_gpu_copy *copies; /* one per GPU, once any is needed */

    /* A handle from skel_named has no rows, and stands for another container as a `whole`. */
    struct skel_naming *naming;
    skel_data *stands_for;

    int views;
    bool view_writes, view_is_on_gpus;
    skel_data *previous, *next;
};

/* Collective. A NULL split is the even one. The result is NULL on all ranks, through skel_refuse,
   if memory is short on any. */
skel_data *skel_data_new(skel_team *team, skel_type type, skel_shape shape,
                         const skel_split *split);

/* Local. A container for the library's own use, with any content. Failure is fatal. */
skel_data skel_temp(skel_team *team, skel_type type, skel_shape shape, const skel_split *split);

static inline skel_data skel_temp_like(const skel_data *model, skel_type type) {
    return skel_temp(model->team, type, model->shape, &model->split);
}

/* Of an array with this split. */
static inline skel_data skel_temp_array(skel_team *team, skel_type type, const skel_split *split) {
    return skel_temp(team, type, skel_array_shape(split->bounds[team->ranks]), split);
}

/* Local. A temporary for any rows of a container, whichever ranks they belong to. */
skel_data skel_temp_excerpt(const skel_data *model, skel_range rows);

/* Local. Keeps the storage for other temporaries. */
void skel_temp_discard(skel_data *temp);

/* Local. The container takes over the temporary's shape, split and content, and discards its own.
 */
void skel_data_replace(skel_data *data, skel_data *temp);

/* Local. Leaves an array without elements, so that its storage can serve its next content. */
void skel_data_clear(skel_data *data);

/* Local. The handle stays recognisable as freed for a long while. */
void skel_data_free(skel_data *data);
void skel_data_free_team(const skel_team *team);
bool skel_any_data_is_alive(void);

/* Local. Shares a new container's rows among the devices. Fails through skel_refuse. */
bool skel_data_settle(skel_data *data, bool is_temp);

/* Local. Gives all of its memory to `release`. */
void skel_data_vacate(skel_data *data, void (*release)(skel_memory *));
void skel_data_drop_copies(skel_data *data);

skel_phrase skel_say_shape(skel_shape shape);

static inline skel_range skel_rows_of_rank(const skel_data *data, int rank) {
    return skel_split_rows(&data->split, rank);
}

static inline skel_range skel_cells_of(const skel_data *data, skel_range rows) {
    return (skel_range){rows.begin * data->row_cells, rows.end * data->row_cells};
}

/* The cells of some of this rank's rows. */
static inline skel_brick skel_data_brick(const skel_data *data, skel_range rows) {
    skel_brick brick = data->brick;
    brick.along[skel_split_axis(data->shape)] = rows;
    return brick;
}

static inline int64_t skel_cell_count(const skel_data *data) {
    return data->shape.rows * skel_row_cells(data->shape);
}

int skel_owner_of_row(const skel_data *data, int64_t row);

/* The rows of this rank on which one device works. */
typedef struct {
    skel_device *device;
    skel_range rows;
} skel_part;

enum { SKEL_MAX_PARTS = 1 + SKEL_MAX_GPUS };

typedef struct {
    int count;
    skel_part at[SKEL_MAX_PARTS];
} skel_parts;

/* The parts that have rows, in order. Containers of one split have the same parts, unless streamed.
   `host_only` gives all of the rank's rows to the CPU. The CPU's part is the first, so a loop that
   starts work goes backwards, and the GPUs are busy while the CPU is. */
void skel_data_parts(const skel_data *data, bool host_only, skel_parts *parts);

typedef enum {
    SKEL_READ = 1,
    SKEL_OVERWRITE = 2,
    SKEL_MODIFY = 3,
    SKEL_LOCALLY = 4,      /* by a view */
    SKEL_IN_ANY_LAYOUT = 8 /* or else checking a container moves it to rows */
} skel_access;

/* The first cell of a part in its device's memory, up to date if it is to be read. */
char *skel_data_cells(skel_data *data, skel_part part, skel_access access);

/* The same for any of this rank's rows, in host memory. */
static inline char *skel_data_host_rows(skel_data *data, skel_range rows, skel_access access) {
    return skel_data_cells(data, (skel_part){data->team->devices->host, rows}, access);
}

/* Local. One element of this rank, without moving the rest. `col` counts a row's cells. */
void skel_data_read_element(skel_data *data, int64_t row, int64_t col, void *element);
void skel_data_write_element(skel_data *data, int64_t row, int64_t col, const void *element);

/* A second buffer for a container's parts, which is written while the first is read. */
typedef struct {
    skel_memory host;
    int share_count; /* 0 if all parts are the CPU's */
    skel_share shares[SKEL_MAX_GPUS];
} skel_spare;

void skel_spare_borrow(skel_spare *spare, const skel_data *data, const skel_parts *parts);
char *skel_spare_cells(const skel_spare *spare, const skel_data *data, skel_part part);
/* Makes what was written the container's content. */
void skel_spare_swap(skel_spare *spare, skel_data *data, const skel_parts *parts);
/* What the spare holds after a swap, as a container to read until the next one. */
skel_data skel_spare_as_data(skel_spare *spare, const skel_data *data);
void skel_spare_hand_back(skel_spare *spare);

/* Collective. Brings all rows to every rank if any have changed. With `snapshot`, they stay as they
   are while the container is written. */
void skel_data_replicate(skel_data *data, bool snapshot);

/* Collective. Gives the container room for all rows, with zeros, unless it has that. */
void skel_data_make_replica(skel_data *data);

/* Local, after skel_data_replicate: all rows in a device's memory. Once it has been called for a
   device, further calls change nothing, and threads may make them. */
skel_whole skel_data_whole(skel_data *data, skel_device *device);

/* Collective. Moves rows between the container and a buffer on rank 0. */
void skel_data_scatter(skel_data *data, skel_range rows, const void *buffer);
void skel_data_gather(skel_data *data, skel_range rows, void *buffer);

/* Collective. Every rank gets the element with this flat index. */
void skel_data_get(skel_data *data, int64_t index, void *element);

/* Local. Does nothing unless this rank has that element. */
void skel_data_set(skel_data *data, int64_t index, const void *element);

#endif
