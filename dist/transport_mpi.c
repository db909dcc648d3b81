#include "dist/transport_mpi.h"

#include "dist/settings.h"
#include "dist/watch.h"
#include <stdlib.h>
#include <unistd.h>

/* MPI counts in int, so longer buffers go in pieces. */
static const size_t PIECE = (size_t)1 << 30;

static int piece_at(size_t done, size_t size) {
    return (int)(size - done < PIECE ? size - done : PIECE);
}

static void count_collective(const skel_comm *comm, size_t bytes) {
    skel_meters[SKEL_METER_COLLECTIVES]++;
    skel_meters[SKEL_METER_COLLECTIVE_BYTES] += (int64_t)bytes;
    skel_tally_collective(comm);
}

/* The rest of the block is a collective operation on `bytes`, which the last arguments describe. */
#define COLLECTIVE(comm, name, bytes, ...)                                                         \
    count_collective(comm, bytes);                                                                 \
    SKEL_WATCH_SPAN(skel_open_talk(comm, name, (int64_t)(bytes),                                   \
                                   skel_settings.debug ? skel_say(__VA_ARGS__).text : NULL))

/* The same for other communication. */
#define TALK(comm, name) SKEL_WATCH_SPAN(skel_open_talk(comm, name, 0, NULL))

struct skel_traffic {
    int count;
    MPI_Request requests[];
};

static int64_t reduce(skel_comm *comm, int64_t value, skel_reduction how) {
    COLLECTIVE(comm, "reduce", sizeof value, "a reduction of kind %d", (int)how);
    if (how == SKEL_REDUCE_SUM) {
        uint64_t sum = (uint64_t)value;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, comm->work);
        return (int64_t)sum;
    }
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, how == SKEL_REDUCE_MIN ? MPI_MIN : MPI_MAX,
                  comm->work);
    return value;
}

static void broadcast(skel_comm *comm, void *bytes, size_t size, int root) {
    COLLECTIVE(comm, "broadcast", size, "a broadcast of %zu bytes from rank %d", size, root);
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Bcast((char *)bytes + done, piece_at(done, size), MPI_BYTE, root, comm->work);
}

static void all_gather(skel_comm *comm, const void *mine, void *all, int size) {
    COLLECTIVE(comm, "all-gather", (size_t)size * (size_t)comm->ranks, "an all-gather of %d bytes",
               size);
    MPI_Allgather(mine, size, MPI_BYTE, all, size, MPI_BYTE, comm->work);
}

static void merge(skel_comm *comm, void *bytes, size_t size) {
    COLLECTIVE(comm, "merge", size, "a merge of %zu bytes", size);
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)bytes + done, piece_at(done, size), MPI_BYTE, MPI_BOR,
                      comm->work);
}

static void add_up(skel_comm *comm, int64_t *numbers, size_t count) {
    const size_t size = count * sizeof *numbers;
    COLLECTIVE(comm, "sum", size, "a sum of %zu numbers", count);
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)numbers + done,
                      piece_at(done, size) / (int)sizeof *numbers, MPI_INT64_T, MPI_SUM,
                      comm->work);
}

static void all_to_all(skel_comm *comm, const void *for_each, void *from_each, int size) {
    COLLECTIVE(comm, "all-to-all", (size_t)size * (size_t)comm->ranks, "an all-to-all of %d bytes",
               size);
    MPI_Alltoall(for_each, size, MPI_BYTE, from_each, size, MPI_BYTE, comm->work);
}

static void share(skel_comm *comm, char *bytes, const size_t *offsets) {
    const int ranks = comm->ranks;
    if (offsets[ranks] > PIECE) {
        for (int rank = 0; rank < ranks; rank++)
            broadcast(comm, bytes + offsets[rank], offsets[rank + 1] - offsets[rank], rank);
        return;
    }
    COLLECTIVE(comm, "all-gather", offsets[ranks], "a sharing of %zu bytes", offsets[ranks]);
    int *sizes = skel_allocate(2 * (size_t)ranks, sizeof *sizes), *starts = sizes + ranks;
    for (int rank = 0; rank < ranks; rank++) {
        starts[rank] = (int)offsets[rank];
        sizes[rank] = (int)(offsets[rank + 1] - offsets[rank]);
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, bytes, sizes, starts, MPI_BYTE, comm->work);
    free(sizes);
}

/* MPICH answers one-sided calls only while their target is inside MPI, even on one node. There, the
   ranks count in shared memory instead. */
struct skel_counter {
    MPI_Win window;
    int64_t *shared; /* or NULL */
};

static bool is_on_one_node(const skel_comm *comm) {
    MPI_Comm node;
    int ranks;
    MPI_Comm_split_type(comm->work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks);
    MPI_Comm_free(&node);
    return ranks == comm->ranks;
}

static skel_counter *open_counter(skel_comm *comm) {
    COLLECTIVE(comm, "opening a counter", 0, "the opening of a counter");
    MPI_Win window;
    int64_t *count;
    const bool is_shared = is_on_one_node(comm);
    MPI_Comm_set_errhandler(comm->work, MPI_ERRORS_RETURN);
    const int code = (is_shared ? MPI_Win_allocate_shared : MPI_Win_allocate)(
        sizeof *count, sizeof *count, MPI_INFO_NULL, comm->work, &count, &window);
    MPI_Comm_set_errhandler(comm->work, MPI_ERRORS_ARE_FATAL);
    int ok = code == MPI_SUCCESS;
    MPI_Allreduce(MPI_IN_PLACE, &ok, 1, MPI_INT, MPI_MIN, comm->work);
    if (!ok) return NULL;
    MPI_Win_lock_all(0, window);
    *count = 0;
    MPI_Win_sync(window);
    MPI_Barrier(comm->work);
    skel_counter *counter = skel_allocate(1, sizeof *counter);
    counter->window = window;
    if (is_shared) MPI_Win_shared_query(window, 0, &(MPI_Aint){0}, &(int){0}, &counter->shared);
    return counter;
}

static int64_t take_number(skel_counter *counter) {
    TALK(NULL, "taking a task");
    if (counter->shared) return __atomic_fetch_add(counter->shared, 1, __ATOMIC_RELAXED);
    const int64_t one = 1;
    int64_t number;
    MPI_Fetch_and_op(&one, &number, MPI_INT64_T, 0, 0, MPI_SUM, counter->window);
    MPI_Win_flush(0, counter->window);
    return number;
}

static void close_counter(skel_counter *counter) {
    TALK(NULL, "closing a counter");
    MPI_Win_unlock_all(counter->window);
    MPI_Win_free(&counter->window);
    free(counter);
}

static void serve(skel_comm *comm) {
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm->alarm, &found, MPI_STATUS_IGNORE);
}

static skel_group split(skel_comm *comm, int colour) {
    COLLECTIVE(comm, "split", 0, "a split");
    MPI_Comm part;
    if (colour == SKEL_COLOUR_BY_NODE)
        MPI_Comm_split_type(comm->work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &part);
    else
        MPI_Comm_split(comm->work, colour, 0, &part);
    const skel_group group = skel_group_of(part);
    MPI_Comm_free(&part);
    return group;
}

static void release(skel_comm *comm) {
    if (skel_launch_is_running()) {
        SKEL_WATCH_SPAN(skel_open_talk(comm, "ending a team", 0, "the end of a team"));
        MPI_Comm_free(&comm->work);
        MPI_Comm_free(&comm->alarm);
    }
    skel_watch_forget(comm);
    skel_claims_withdraw(comm);
    free(comm->on_node);
    free(comm);
}

static skel_traffic *post(skel_comm *comm, const skel_message *messages, int count) {
    TALK(comm, "posting messages");
    size_t pieces = 0;
    for (const skel_message *m = messages; m < messages + count; m++) {
        if (m->size == 0) continue;
        pieces += (m->size + PIECE - 1) / PIECE;
        skel_tally_message(comm, m->peer);
        skel_meters[SKEL_METER_MESSAGES] += m->outgoing;
        skel_meters[SKEL_METER_MESSAGE_BYTES] += m->outgoing ? (int64_t)m->size : 0;
    }
    skel_traffic *traffic = skel_allocate(1, sizeof *traffic + pieces * sizeof(MPI_Request));
    for (const skel_message *m = messages; m < messages + count; m++)
        for (size_t done = 0; done < m->size; done += PIECE) {
            char *bytes = (char *)m->bytes + done;
            const int size = piece_at(done, m->size);
            MPI_Request *request = &traffic->requests[traffic->count++];
            if (m->outgoing)
                MPI_Isend(bytes, size, MPI_BYTE, m->peer, 0, comm->work, request);
            else
                MPI_Irecv(bytes, size, MPI_BYTE, m->peer, 0, comm->work, request);
        }
    return traffic;
}

static void advance(skel_traffic *traffic) {
    if (traffic->count == 0) return;
    int done;
    MPI_Testall(traffic->count, traffic->requests, &done, MPI_STATUSES_IGNORE);
    if (done) traffic->count = 0;
}

static void complete(skel_traffic *traffic) {
    TALK(NULL, "waiting for messages");
    MPI_Waitall(traffic->count, traffic->requests, MPI_STATUSES_IGNORE);
    free(traffic);
}

static bool completes_within(MPI_Request *request, double seconds) {
    int done = false;
    for (const double deadline = MPI_Wtime() + seconds; !done && MPI_Wtime() < deadline;) {
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        usleep(200);
    }
    return done;
}

/* If not all ranks turn up, those that have failed tell the higher ranks to keep quiet. */
static skel_failure meet_failures(skel_comm *comm) {
    if (!skel_launch_is_running()) return (skel_failure){true, skel_leads_launch()};
    int rank;
    MPI_Comm_rank(comm->alarm, &rank);
    MPI_Request request;
    MPI_Ibarrier(comm->alarm, &request);
    if (completes_within(&request, 1.0)) return (skel_failure){true, rank == 0};

    for (int higher = rank + 1; higher < comm->ranks; higher++) {
        MPI_Isend(NULL, 0, MPI_BYTE, higher, SKEL_TAG_FAILURE, comm->alarm, &request);
        MPI_Request_free(&request);
    }
    MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, SKEL_TAG_FAILURE, comm->alarm, &request);
    return (skel_failure){false, !completes_within(&request, 0.3)};
}

/* Unlike communication, file operations return their errors. */
static bool succeeded(int code) {
    if (code == MPI_SUCCESS) return true;
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, cause, &length);
    return skel_refuse("%s", cause);
}

static bool open_file(skel_comm *comm, const char *path, bool writing, skel_file *file) {
    COLLECTIVE(comm, "opening a file", 0, "the opening of a file");
    MPI_File opened = MPI_FILE_NULL;
    const int mode = writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    const bool ok = succeeded(MPI_File_open(comm->work, path, mode, MPI_INFO_NULL, &opened));
    file->handle = opened;
    return ok;
}

static bool move(skel_file file, bool writing, int64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += PIECE) {
        const MPI_Offset at = offset + (MPI_Offset)done;
        char *piece = (char *)bytes + done;
        const int wanted = piece_at(done, size);
        MPI_Status status;
        if (!succeeded(writing
                           ? MPI_File_write_at(file.handle, at, piece, wanted, MPI_BYTE, &status)
                           : MPI_File_read_at(file.handle, at, piece, wanted, MPI_BYTE, &status)))
            return false;
        int moved;
        MPI_Get_count(&status, MPI_BYTE, &moved);
        if (moved != wanted)
            return skel_refuse("%s", writing ? "a write fell short; is the disk full?"
                                             : "the file is truncated");
    }
    return true;
}

static bool close_file(skel_file file, bool writing) {
    MPI_File opened = file.handle;
    const bool flushed = !writing || succeeded(MPI_File_sync(opened));
    return succeeded(MPI_File_close(&opened)) && flushed;
}

static const skel_transport mpi = {
    .reduce = reduce,
    .broadcast = broadcast,
    .all_gather = all_gather,
    .merge = merge,
    .add_up = add_up,
    .all_to_all = all_to_all,
    .share = share,
    .open_counter = open_counter,
    .take_number = take_number,
    .close_counter = close_counter,
    .serve = serve,
    .split = split,
    .release = release,
    .post = post,
    .advance = advance,
    .complete = complete,
    .open = open_file,
    .move = move,
    .close = close_file,
    .meet_failures = meet_failures,
};

skel_group skel_group_of(MPI_Comm given) {
    if (!skel_launch_is_running()) skel_fail("MPI is not running; call MPI_Init first");
    if (given == MPI_COMM_NULL) skel_fail("the communicator is MPI_COMM_NULL");
    int joins_two_groups;
    MPI_Comm_test_inter(given, &joins_two_groups);
    if (joins_two_groups) skel_fail("an intercommunicator cannot be a team");

    skel_group group = {.transport = &mpi};
    MPI_Comm_rank(given, &group.rank);
    MPI_Comm_size(given, &group.ranks);
    if (group.ranks == 1) return skel_lone_rank;
    group.comm = skel_allocate(1, sizeof *group.comm);
    MPI_Comm_dup(given, &group.comm->work);
    MPI_Comm_dup(given, &group.comm->alarm);
    MPI_Comm_set_errhandler(group.comm->work, MPI_ERRORS_ARE_FATAL);
    group.comm->ranks = group.ranks;
    skel_tally_enrol(group.comm);
    skel_claims_enrol(group.comm);
    return group;
}
