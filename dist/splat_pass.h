/* The order in which a splat takes its elements. Compiled both as host C and as device code. */
#ifndef SKEL_DIST_SPLAT_PASS_H
#define SKEL_DIST_SPLAT_PASS_H

#ifndef SKEL_INLINE
#include <skel/compiler.h>
#endif

/* One of several passes over an array: of its pieces, every `passes`th one from number `pass` on.
   The elements that it takes have consecutive positions, from 0. */
typedef struct {
    int64_t piece, passes, pass;
} skel_splat_pass;

SKEL_INLINE int64_t skel_element_at(skel_splat_pass p, int64_t position) {
    return (position / p.piece * p.passes + p.pass) * p.piece + position % p.piece;
}

#endif
