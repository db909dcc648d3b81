/* Comparing claims over MPI. The ranks of a team gather each other's, which shows any difference
   among those that turn up.

   A rank that waits in another team's call never turns up. So a rank that has waited for a while
   sends a probe to its team. Those that keep it waiting pass the probe on to their own teams
   whenever they wait themselves, and if it comes back, the ranks wait for each other in a circle.
 */
#include "dist/claim.h"
#include "dist/transport_mpi.h"
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double SPIN_SECONDS = 0.002, PATIENCE_SECONDS = 0.25;

typedef struct {
    int origin;
    int64_t origin_wait; /* the number of the wait in which the origin sent it */

    /* The rank that passed it on waits in this comparison. */
    int sender;
    int64_t comm_id, comparison;
    char place[sizeof((skel_claim *)0)->place];
} probe;

typedef struct parcel {
    probe probe;
    MPI_Request request;
    struct parcel *next;
} parcel;

/* Probes go between ranks of the default team, which is the first to be enrolled. */
static struct {
    skel_comm *root, *comms;
    int rank, ranks;
    int64_t next_id, waits;
    int64_t *sent, received; /* `sent` has a count for each rank */
    parcel *outbox;
} state;

void skel_claims_enrol(skel_comm *comm) {
    if (!state.root) return;
    MPI_Allreduce(&state.next_id, &comm->id, 1, MPI_INT64_T, MPI_MAX, comm->work);
    state.next_id = comm->id + 1;
    comm->next = state.comms;
    state.comms = comm;
}

void skel_claims_withdraw(const skel_comm *comm) {
    skel_comm **link = &state.comms;
    while (*link && *link != comm) link = &(*link)->next;
    if (*link) *link = comm->next;
    if (comm != state.root) return;
    free(state.sent);
    memset(&state, 0, sizeof state);
}

void skel_claims_begin(skel_comm *comm) {
    state.root = comm;
    MPI_Comm_rank(comm->work, &state.rank);
    state.ranks = comm->ranks;
    state.sent = skel_allocate((size_t)state.ranks, sizeof *state.sent);
    skel_claims_enrol(comm);
}

static void send_to_team(const skel_comm *comm, const skel_claim *claim, probe p) {
    p.sender = state.rank;
    p.comm_id = comm->id;
    p.comparison = comm->comparisons;
    memcpy(p.place, claim->place, sizeof p.place);
    MPI_Group team, all;
    MPI_Comm_group(comm->work, &team);
    MPI_Comm_group(state.root->work, &all);
    for (int member = 0, rank; member < comm->ranks; member++) {
        MPI_Group_translate_ranks(team, 1, &member, all, &rank);
        if (rank == MPI_UNDEFINED || rank == state.rank) continue;
        parcel *sent = skel_allocate(1, sizeof *sent);
        *sent = (parcel){.probe = p, .next = state.outbox};
        state.outbox = sent;
        state.sent[rank]++;
        MPI_Isend(&sent->probe, sizeof p, MPI_BYTE, rank, SKEL_TAG_PROBE, state.root->alarm,
                  &sent->request);
    }
    MPI_Group_free(&team);
    MPI_Group_free(&all);
}

static void free_delivered(void) {
    for (parcel **link = &state.outbox; *link;) {
        parcel *sent = *link;
        int done;
        MPI_Test(&sent->request, &done, MPI_STATUS_IGNORE);
        if (done) {
            *link = sent->next;
            free(sent);
        } else {
            link = &sent->next;
        }
    }
}

static bool receive(probe *p) {
    int found;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, SKEL_TAG_PROBE, state.root->alarm, &found, &status);
    if (!found) return false;
    MPI_Recv(p, sizeof *p, MPI_BYTE, status.MPI_SOURCE, SKEL_TAG_PROBE, state.root->alarm, &status);
    state.received++;
    return true;
}

static bool keeps_waiting(const probe *p) {
    for (const skel_comm *comm = state.comms; comm; comm = comm->next)
        if (comm->id == p->comm_id) return comm->comparisons < p->comparison;
    return false;
}

/* `passed` has, for each origin, the latest of its waits whose probe went on in this one. */
static void answer_probes(const skel_comm *comm, const skel_claim *claim, int64_t *passed) {
    for (probe p; receive(&p);) {
        if (!keeps_waiting(&p) || p.origin_wait <= passed[p.origin]) continue;
        passed[p.origin] = p.origin_wait;
        if (p.origin != state.rank) {
            send_to_team(comm, claim, p);
        } else if (p.origin_wait == state.waits) {
            skel_refuse("ranks disagree: rank %d is in %s, but rank %d waits for it in %s, on "
                        "another team",
                        state.rank, claim->place, p.sender, p.place);
            skel_fail_plainly();
        }
    }
}

static void await(MPI_Request *request, const skel_comm *comm, const skel_claim *claim) {
    int64_t *passed = skel_allocate((size_t)state.ranks, sizeof *passed);
    const double start = MPI_Wtime();
    bool has_probed = false;
    state.waits++;
    for (int done = false; !done; MPI_Test(request, &done, MPI_STATUS_IGNORE)) {
        answer_probes(comm, claim, passed);
        const double waited = MPI_Wtime() - start;
        if (waited > PATIENCE_SECONDS && !has_probed) {
            send_to_team(comm, claim, (probe){.origin = state.rank, .origin_wait = state.waits});
            has_probed = true;
        }
        if (waited > SPIN_SECONDS)
            usleep(100);
        else
            sched_yield();
    }
    free_delivered();
    free(passed);
}

void skel_compare_claims(skel_comm *comm, skel_claim *claim, const char *step) {
    const int ranks = comm->ranks;
    snprintf(claim->step, sizeof claim->step, "%s", step);
    skel_claim *all = skel_allocate((size_t)ranks, sizeof *all);
    MPI_Request request;
    MPI_Iallgather(claim, sizeof *claim, MPI_BYTE, all, sizeof *claim, MPI_BYTE, comm->work,
                   &request);
    comm->comparisons++;
    await(&request, comm, claim);
    for (int rank = 1; rank < ranks; rank++) skel_check_claims(all, &all[rank]);
    free(all);
}

/* MPI wants every message received before it ends. */
void skel_claims_end(void) {
    skel_claim claim;
    skel_claim_begin(&claim, &skel_active.site);
    skel_compare_claims(state.root, &claim, SKEL_STEP_START);
    int64_t expected;
    MPI_Reduce_scatter_block(state.sent, &expected, 1, MPI_INT64_T, MPI_SUM, state.root->work);
    for (probe p; state.received < expected || state.outbox; free_delivered()) receive(&p);
}
