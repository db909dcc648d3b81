/* A user function whose source file has its own `sample` type and `weigh` helper, so that a suite
   can use the same names for other things in the same call. */
#ifndef TESTS_NAMESAKE_H
#define TESTS_NAMESAKE_H

#include <skel.h>

/* Three times a float's left neighbour, plus one. */
skel_fn namesake_stage(void);

#endif
