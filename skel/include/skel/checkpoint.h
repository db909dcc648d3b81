/* Checkpoints: a program's state in one file, from which it can go on with any ranks and devices.

       int64_t step = 0;
       const skel_entry state[] = {skel_keep_container("u", u),
                                   skel_keep_variable("step", int64_t, &step),
                                   skel_keep_setting("seed", seed), {0}};
       skel_restore("run.skel", state);
       while (step < steps) {
           step += skel_iterate(u, noisy(seed), 1000, .first_step = step).steps;
           skel_checkpoint("run.skel", state);
       } */
#ifndef SKEL_CHECKPOINT_H
#define SKEL_CHECKPOINT_H

#include "container.h"

/* Local. Each gives a skel_entry, which borrows its name and whatever else it points to. */

/* A container. It is restored in place, and must have the shape that was saved. */
#define skel_keep_container(name, a) SKEL_ENTRY(name, SKEL_ENTRY_CONTAINER, .data = (a))

/* An array that takes the length that was saved. */
#define skel_keep_resizable(name, a) SKEL_ENTRY(name, SKEL_ENTRY_RESIZABLE, .data = (a))

/* One T in the program's memory. Rank 0's is saved, and all ranks get it back. */
#define skel_keep_variable(name, T, pointer)                                                       \
    SKEL_ENTRY(name, SKEL_ENTRY_VARIABLE, .type = SKEL_TYPE_INIT(T, #T),                           \
               .values = SKEL_POINTER_TO(T, pointer))

/* The same for the first *count of `room` values. `count` points to an int64_t, and is restored. */
#define skel_keep_list(name, T, pointer, count, room)                                              \
    SKEL_ENTRY(name, SKEL_ENTRY_LIST, .type = SKEL_TYPE_INIT(T, #T),                               \
               .values = SKEL_POINTER_TO(T, pointer), .length = SKEL_POINTER_TO(int64_t, count),   \
               .capacity = (room))

/* A number, which is copied now, or a string. A restore is refused if another one was saved. */
#define skel_keep_setting(name, number) skel_setting_entry(name, SKEL_VALUE(number))
#define skel_keep_text_setting(name, string) SKEL_ENTRY(name, SKEL_ENTRY_TEXT, .text = (string))

typedef enum { SKEL_RESTORE_FAILED, SKEL_RESTORED, SKEL_NO_CHECKPOINT } skel_restoration;

/* Collective. `entries` ends with {0}, and its containers share a team. The old file stays until
   the new one is whole and on the disk. */
#define skel_checkpoint(path, entries)                                                             \
    ((void)SKEL_WITH_ENTRIES("skel_checkpoint", skel_checkpoint_at, path, entries, true))

/* Collective. Restores the entries, which may be any of those saved, in any order. False if there
   is no such file. Nothing changes until all have been found to fit and to be undamaged. */
#define skel_restore(path, entries)                                                                \
    skel_was_restored(SKEL_WITH_ENTRIES("skel_restore", skel_restore_at, path, entries, true))

/* Collective. Where the calls above end the program, these give false or SKEL_RESTORE_FAILED on
   every rank, and skel_last_error() says why. */
#define skel_try_checkpoint(path, entries)                                                         \
    SKEL_WITH_ENTRIES("skel_try_checkpoint", skel_checkpoint_at, path, entries, false)
#define skel_try_restore(path, entries)                                                            \
    SKEL_WITH_ENTRIES("skel_try_restore", skel_restore_at, path, entries, false)

/* The rest of this file is the machinery. */

typedef enum {
    SKEL_ENTRY_END,
    SKEL_ENTRY_CONTAINER,
    SKEL_ENTRY_RESIZABLE,
    SKEL_ENTRY_VARIABLE,
    SKEL_ENTRY_LIST,
    SKEL_ENTRY_NUMBER,
    SKEL_ENTRY_TEXT
} skel_entry_role;

typedef struct {
    const char *label;
    skel_entry_role role;
    skel_data *data;
    skel_type type;
    void *values;
    int64_t *length, capacity;
    const char *text;
    unsigned char number[16];
} skel_entry;

#define SKEL_ENTRY(name, entry_role, ...)                                                          \
    ((skel_entry){.label = (name), .role = entry_role, __VA_ARGS__})
/* A restore writes through these, so a pointer to another type must not compile. */
#define SKEL_POINTER_TO(T, pointer) _Generic((pointer), T * : (pointer))
#define SKEL_WITH_ENTRIES(call, function, path, entries, fatal)                                    \
    function(SKEL_SITE(call), path, entries, __builtin_object_size(entries, 0), fatal)

static inline skel_entry skel_setting_entry(const char *name, skel_value number) {
    skel_entry entry = SKEL_ENTRY(name, SKEL_ENTRY_NUMBER, .type = number.type);
    if (number.type.size <= sizeof entry.number)
        __builtin_memcpy(entry.number, number.bytes, number.type.size);
    return entry;
}

static inline bool skel_was_restored(skel_restoration result) { return result == SKEL_RESTORED; }

SKEL_API bool skel_checkpoint_at(const skel_site *site, const char *path, const skel_entry *entries,
                                 size_t capacity, bool fatal);
SKEL_API skel_restoration skel_restore_at(const skel_site *site, const char *path,
                                          const skel_entry *entries, size_t capacity, bool fatal);

#endif
