/* Starting and stopping, teams of ranks, and errors. Call the library from one thread at a time.
   "Collective" means that every rank of the team makes the call, with the same arguments. */
#ifndef SKEL_RUNTIME_H
#define SKEL_RUNTIME_H

#include "compiler.h"
#include "preprocessor.h"

#define SKEL_VERSION "0.1.0"

/* Where a call was made, for messages. */
typedef struct {
    const char *file;
    int line;
    const char *call;
} skel_site;

#define SKEL_SITE(call) (&(const skel_site){__FILE__, __LINE__, call})

/* Collective. Either argument may be NULL. Starts MPI if the program has not, and if it runs under
   a launcher or the calling file includes mpi.h. */
#define skel_init(argc, argv)                                                                      \
    skel_init_at(SKEL_SITE("skel_init"), argc, argv,                                               \
                 sizeof(SKEL_TEXT(MPI_VERSION)) != sizeof("MPI_VERSION"))

/* Collective. Frees every container and team. Ends MPI only if skel_init started it. */
#define skel_finalize() skel_finalize_at(SKEL_SITE("skel_finalize"))

/* Local. Facts about the current team. */
#define skel_rank() skel_rank_at(SKEL_SITE("skel_rank"))
#define skel_ranks() skel_ranks_at(SKEL_SITE("skel_ranks"))
#define skel_threads() skel_threads_at(SKEL_SITE("skel_threads"))
#define skel_backend() skel_backend_at(SKEL_SITE("skel_backend"))

/* Local. Sets the most threads that this rank uses. */
#define skel_set_threads(threads) skel_set_threads_at(SKEL_SITE("skel_set_threads"), threads)

/* Collective, or before skel_init. Sets one of the SKEL_* settings, over the environment's value;
   NULL undoes that. Settings change speed and placement, never results. Those that choose the
   devices can change only while there are no containers. */
#define skel_configure(name, value) skel_configure_at(SKEL_SITE("skel_configure"), name, value)

/* Collective. Waits for all ranks and their work, then reads a monotonic clock, in seconds. */
#define skel_time() skel_time_at(SKEL_SITE("skel_time"))

/* Collective. The bytes of containers that a rank has memory for: its share of the node or, if it
   has GPUs, theirs where that is less. It is the least over the ranks, and includes what is in use.
 */
#define skel_capacity() skel_capacity_at(SKEL_SITE("skel_capacity"))

/* Collective. Copies `bytes` bytes from rank 0 to the others. */
#define skel_broadcast(buffer, bytes) skel_broadcast_at(SKEL_SITE("skel_broadcast"), buffer, bytes)

/* What the library has sent from this rank, and the collective operations that the rank has taken
   part in. An operation's bytes are those that the rank has at its end. */
typedef struct {
    int64_t messages, message_bytes;
    int64_t collectives, collective_bytes;
} skel_communication;

/* Local. The totals since the process began, on all teams. */
SKEL_API skel_communication skel_communicated(void);

/* Local. printf on rank 0 of the current team, and nothing on the others. */
#define skel_printf(...) skel_printf_at(SKEL_SITE("skel_printf"), __VA_ARGS__)

/* A group of ranks. A container belongs to the team that was current when it was made. */
typedef struct skel_team skel_team;

/* Collective. Ranks of the current team that give the same colour (0 or more) form a new team. */
#define skel_team_split(colour) skel_team_split_at(SKEL_SITE("skel_team_split"), colour)

/* Local. Makes `team` current and returns the team that was. */
#define skel_team_use(team) skel_team_use_at(SKEL_SITE("skel_team_use"), team)

/* Collective on `team`, which must be neither current nor the default. Frees its containers too. */
#define skel_team_free(team) skel_team_free_at(SKEL_SITE("skel_team_free"), team)

/* Collective. If `ok` is false on any rank, ends all of them with that rank's message. */
#define skel_require(ok, ...) skel_require_at(SKEL_SITE("skel_require"), ok, __VA_ARGS__)

/* Local. Why the latest skel_try_ call failed. */
SKEL_API const char *skel_last_error(void);

/* Local. The handler gets each fatal message in place of standard error. When it returns, the
   program ends. It may longjmp out of a call whose arguments were refused. NULL removes it. */
typedef void skel_error_handler(const char *message, void *context);
SKEL_API void skel_set_error_handler(skel_error_handler *handler, void *context);

SKEL_API void skel_init_at(const skel_site *site, int *argc, char ***argv, bool wants_mpi);
SKEL_API void skel_finalize_at(const skel_site *site);
SKEL_API int skel_rank_at(const skel_site *site);
SKEL_API int skel_ranks_at(const skel_site *site);
SKEL_API int skel_threads_at(const skel_site *site);
SKEL_API const char *skel_backend_at(const skel_site *site);
SKEL_API void skel_set_threads_at(const skel_site *site, int threads);
SKEL_API void skel_configure_at(const skel_site *site, const char *name, const char *value);
SKEL_API int64_t skel_capacity_at(const skel_site *site);
SKEL_API double skel_time_at(const skel_site *site);
SKEL_API void skel_broadcast_at(const skel_site *site, void *buffer, size_t bytes);
SKEL_API SKEL_PRINTF(2) void skel_printf_at(const skel_site *site, const char *format, ...);
SKEL_API skel_team *skel_team_split_at(const skel_site *site, int colour);
SKEL_API skel_team *skel_team_use_at(const skel_site *site, skel_team *team);
SKEL_API void skel_team_free_at(const skel_site *site, skel_team *team);
SKEL_API SKEL_PRINTF(3) void skel_require_at(const skel_site *site, bool ok, const char *format,
                                             ...);

/* A file that is compiled with -DSKEL_DEBUG switches the debug mode on for its program. */
#ifdef SKEL_DEBUG
__attribute__((constructor)) static void skel_debug_from_the_start(void) {
    skel_configure("SKEL_DEBUG", "1");
}
#endif

#endif
