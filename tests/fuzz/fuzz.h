/* What a fuzz target defines, and the help that it gets from driver.c. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <skel.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *bytes; /* not followed by a zero */
    size_t size;
} fuzz_input;

/* The target's: calls add_seed for a few good inputs. */
void make_seeds(void);

/* The target's: whether the reader accepted the input. demo_fail counts as false, and then the
   driver frees what demo_allocate and fopen gave meanwhile. */
bool fuzz(fuzz_input input);

/* Aborts unless the reader accepts it, so that seeds cannot go stale. */
void add_seed(fuzz_input seed);
void add_seed_file(const char *path);
#define ADD_SEED(literal) add_seed((fuzz_input){literal, sizeof(literal) - 1})

/* The path of a file in memory that holds the input. There are FUZZ_FILES of them. */
enum { FUZZ_FILES = 2 };
const char *as_file(int number, fuzz_input input);

/* A path beside the seeds, for making one. */
const char *draft_path(void);

/* Cuts off the input up to `separator`, or all of it. */
fuzz_input cut_part(fuzz_input *input, const char *separator);

/* A copy with a closing zero, from demo_allocate. */
char *as_text(fuzz_input input);

/* What must be true of every accepted input. */
#define INSIST(condition) ((condition) ? (void)0 : fail_insisting(#condition))
__attribute__((noreturn)) void fail_insisting(const char *condition);

#endif
