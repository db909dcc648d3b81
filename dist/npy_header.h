/* The header of a NumPy .npy file: a signature, a version, a length and a Python dictionary. */
#ifndef SKEL_DIST_NPY_HEADER_H
#define SKEL_DIST_NPY_HEADER_H

#include "dist/element.h"
#include <skel/container.h>

/* The most that a version 1 header can have. Longer ones are refused. */
enum { SKEL_NPY_HEADER_LIMIT = 10 + 65535 };

typedef struct {
    skel_kind kind;
    skel_shape shape;
    bool swapped, fortran_order;
    int64_t data_offset;
} skel_npy_header;

/* Returns the bytes that go before the elements, for the caller to free. */
char *skel_npy_format(const skel_type *type, skel_shape shape, size_t *size);

/* Parses the first `size` bytes of a file, which should hold `expected`, or any number if that is
   NULL. Fails through skel_refuse. */
bool skel_npy_parse(const char *bytes, size_t size, const skel_type *expected,
                    skel_npy_header *header);

#endif
