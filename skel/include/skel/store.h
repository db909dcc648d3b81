/* How the generated loops meet memory. Nothing here is for programs to use. */
#ifndef SKEL_STORE_H
#define SKEL_STORE_H

#include "compiler.h"

/* An ordinary store first reads its cache line from memory, which for a large map is a third of the
   traffic. A streaming store does not, but needs an aligned vector. */
#ifdef __x86_64__
#ifdef __clang__
/* The empty statement keeps the store from being merged with an ordinary one. */
#define SKEL_STREAM(builtin, to, vector)                                                           \
    __extension__({                                                                                \
        __builtin_nontemporal_store(vector, to);                                                   \
        __asm__ volatile("");                                                                      \
    })
#else
#define SKEL_STREAM(builtin, to, vector) builtin(to, vector)
#endif
#define SKEL_STREAM_base(to, vector) SKEL_STREAM(__builtin_ia32_movntdq, to, vector)
#define SKEL_STREAM_avx2(to, vector) SKEL_STREAM(__builtin_ia32_movntdq256, to, vector)
#define SKEL_STREAM_avx512(to, vector) SKEL_STREAM(__builtin_ia32_movntdq512, to, vector)
#else
#define SKEL_STREAM_base(to, vector) (*(to) = (vector))
#endif

/* Asks for what a loop will read later. Over all its inputs, this much on the way keeps memory
 * busy. */
enum { SKEL_BYTES_AHEAD = 8192 };
#define SKEL_PREFETCH(cells, bytes_after) __builtin_prefetch((const char *)(cells) + (bytes_after))

/* `bytes` is a constant multiple of the vector's size, so `from` can stay in registers. */
/* clang-format off */
#define SKEL_DEFINE_STORE(isa, target, vector_bytes, unused)                                       \
    SKEL_INLINE target void skel_store_##isa(void *to, const void *from, size_t bytes, bool streams) { \
        typedef long long vector __attribute__((vector_size(vector_bytes), may_alias));            \
        typedef vector unaligned __attribute__((aligned(1)));                                      \
        if (streams && (uintptr_t)to % (vector_bytes) == 0) {                                      \
            SKEL_UNROLL for (size_t k = 0; k < bytes / (vector_bytes); k++)                        \
                SKEL_STREAM_##isa((vector *)to + k, ((const unaligned *)from)[k]);                 \
        } else {                                                                                   \
            SKEL_UNROLL for (size_t k = 0; k < bytes / (vector_bytes); k++)                        \
                ((unaligned *)to)[k] = ((const unaligned *)from)[k];                               \
        }                                                                                          \
    }
/* clang-format on */
SKEL_FOR_ISAS(SKEL_DEFINE_STORE, ~)

#endif
