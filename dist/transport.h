/* How the ranks of a team talk and share files: through MPI, or trivially for a single rank.
   Sizes are in bytes and have no 32-bit limit. A failure of communication is fatal. */
#ifndef SKEL_DIST_TRANSPORT_H
#define SKEL_DIST_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct skel_comm skel_comm;
typedef struct skel_traffic skel_traffic;
typedef struct skel_counter skel_counter;
typedef struct skel_transport skel_transport;

/* A set of ranks and the caller's place in it. */
#define SKEL_GROUP_MEMBERS                                                                         \
    const skel_transport *transport;                                                               \
    skel_comm *comm;                                                                               \
    int rank, ranks

typedef struct {
    SKEL_GROUP_MEMBERS;
} skel_group;

typedef enum { SKEL_REDUCE_MIN, SKEL_REDUCE_MAX, SKEL_REDUCE_SUM } skel_reduction;

/* Messages between two ranks are matched in the order in which each side lists them. */
typedef struct {
    int peer;
    bool outgoing;
    void *bytes;
    size_t size;
} skel_message;

typedef struct {
    bool everyone; /* the whole group failed together */
    bool speaks;   /* this rank is the one to print */
} skel_failure;

typedef union {
    int descriptor;
    void *handle;
} skel_file;

enum { SKEL_COLOUR_BY_NODE = -1 };

struct skel_transport {
    /* Collective. Sums wrap round. */
    int64_t (*reduce)(skel_comm *comm, int64_t value, skel_reduction how);
    void (*broadcast)(skel_comm *comm, void *bytes, size_t size, int root);
    void (*all_gather)(skel_comm *comm, const void *mine, void *all, int size);
    void (*merge)(skel_comm *comm, void *bytes, size_t size); /* by bitwise or, on all ranks */
    void (*add_up)(skel_comm *comm, int64_t *numbers, size_t count); /* each one, on all ranks */
    void (*all_to_all)(skel_comm *comm, const void *for_each, void *from_each, int size);
    /* Rank r has the bytes from offsets[r] up to offsets[r + 1], and every rank gets them all. */
    void (*share)(skel_comm *comm, char *bytes, const size_t *offsets);
    skel_group (*split)(skel_comm *comm, int colour);
    void (*release)(skel_comm *comm);

    /* The buffers are off limits from `post` until `complete`. `advance` keeps them moving. */
    skel_traffic *(*post)(skel_comm *comm, const skel_message *messages, int count);
    void (*advance)(skel_traffic *traffic);
    void (*complete)(skel_traffic *traffic);

    /* A count from 0 on rank 0, which any rank takes the next number of at any time. Opening and
       closing are collective; opening gives NULL where that is not possible. Some networks serve
       the others only while rank 0 is in MPI, so it should call `serve` often. */
    skel_counter *(*open_counter)(skel_comm *comm);
    int64_t (*take_number)(skel_counter *counter);
    void (*close_counter)(skel_counter *counter);
    void (*serve)(skel_comm *comm);

    /* Opening and closing an existing file are collective. All fail through skel_refuse, with the
       cause alone. */
    bool (*open)(skel_comm *comm, const char *path, bool writing, skel_file *file);
    bool (*move)(skel_file file, bool writing, int64_t offset, void *bytes, size_t size);
    bool (*close)(skel_file file, bool writing);

    /* For a rank that must end the program: waits briefly for others in the same plight. */
    skel_failure (*meet_failures)(skel_comm *comm);
};

extern const skel_group skel_lone_rank;

/* The launch: all processes that were started together. */

/* Starts MPI if it is wanted, or needed and not yet running. */
skel_group skel_join_launch(int *argc, char ***argv, bool wants_mpi);
void skel_leave_launch(void);

/* False once MPI has ended, and if it has not started. */
bool skel_launch_is_running(void);

/* Collective on the default team. Ending fails if a rank on this node has begun to communicate with
   this one in a call that this one has not made. It does nothing without a beginning. */
void skel_tally_begin(skel_comm *comm);
void skel_tally_end(void);

/* Whether this process is the first of the launch. Valid at any time. */
bool skel_leads_launch(void);

/* Ends all processes with a failure status. The group, if any, is where the failure was met. */
__attribute__((noreturn)) void skel_end_launch(skel_comm *comm, skel_failure failure);

/* Whether MPI is running and says that it takes pointers to GPU memory. */
bool skel_mpi_reaches_gpus(void);

/* What a launcher has put in the environment, or -1 without one. */
int skel_launcher_rank(void);

#endif
