/* The checks that every public call begins with. All failures are fatal. */
#ifndef SKEL_SKEL_CHECKS_H
#define SKEL_SKEL_CHECKS_H

#include "dist/watch.h"

/* Makes `site` the call in progress, and returns the current team. This alone is for a local query,
   which the profile leaves out. */
skel_team *skel_query(const skel_site *site);

/* The same for a call that lasts until the enclosing block ends, so it belongs in the public
   function itself: as a statement, or as in `skel_team *team = skel_enter(site);`. */
#define skel_enter(site)                                                                           \
    skel_query(site);                                                                              \
    SKEL_WATCH_CALL(site)

/* Lets MPI hand out tasks, if this rank holds a farm's counter for other nodes. */
extern const skel_team *skel_served_team;
static inline void skel_keep_serving(void) {
    if (skel_served_team) skel_served_team->transport->serve(skel_served_team->comm);
}

/* The container must be alive and, for an access other than 0, not borrowed against it. `role`
   names it in messages. For a collective access it is moved out of blocks, as skel_access says. */
void skel_check_container(const skel_data *data, const char *role, skel_access access);

/* skel_enter for a call on one container. */
#define SKEL_ENTER_WITH(site, data, access)                                                        \
    skel_enter(site);                                                                              \
    skel_check_container(data, "the container", access)

/* The container must have the shape and team of `model`. */
void skel_check_alike(const skel_data *a, const char *role_of_a, const skel_data *b,
                      const char *role_of_b);

void skel_check_same_team(const skel_data *a, const skel_data *b);

/* Such as "a matrix of 3x4". */
skel_phrase skel_say_kind_and_shape(skel_shape shape);

void skel_check_array(const skel_data *data, const char *role);
void skel_check_element_type(const skel_type *type);

/* It must be int32_t or int64_t. */
void skel_check_index_type(const skel_type *type, const char *role);

/* `place` must have room for `count` items of `size` bytes, as far as its capacity is known. */
void skel_check_room(const void *place, size_t capacity, int64_t count, size_t size,
                     const char *what);

/* The container's elements must be of `type`, which is that of `what`. */
void skel_check_type(const skel_data *data, const char *role, const skel_type *type,
                     const char *what);

/* Likewise for the items of a buffer, as far as their type is known. */
void skel_check_buffer_type(const skel_data *data, skel_buffer facts);

#endif
