/* Arrays, matrices and cubes, in C order. The rows are split over the ranks of a team in order. For
   everything in this file, an array of n elements counts as n rows of one column, and a row of a
   cube has all of its columns and layers. */
#ifndef SKEL_CONTAINER_H
#define SKEL_CONTAINER_H

#include "closure.h"
#include "runtime.h"

typedef struct {
    int dims;                   /* 1 for an array, 2 for a matrix, 3 for a cube */
    int64_t rows, cols, layers; /* 1 where there is no such axis */
} skel_shape;

typedef struct {
    int64_t begin, end; /* `end` is excluded */
} skel_range;

/* Collective. A new container full of zero bytes. skel_like(T, a) has the shape and team of `a`. */
#define skel_array(T, n) SKEL_NEW("skel_array", T, true, 1, n, 1, 1)
#define skel_matrix(T, rows, cols) SKEL_NEW("skel_matrix", T, true, 2, rows, cols, 1)
#define skel_cube(T, rows, cols, layers) SKEL_NEW("skel_cube", T, true, 3, rows, cols, layers)
#define skel_like(T, a) skel_like_at(SKEL_SITE("skel_like"), SKEL_TYPE(T), a)

/* Collective. The skel_try_ calls return NULL or false on every rank where memory or a file fails,
   and skel_last_error() says why. The plain calls end the program with that message. */
#define skel_try_array(T, n) SKEL_NEW("skel_try_array", T, false, 1, n, 1, 1)
#define skel_try_matrix(T, rows, cols) SKEL_NEW("skel_try_matrix", T, false, 2, rows, cols, 1)
#define skel_try_cube(T, rows, cols, layers)                                                       \
    SKEL_NEW("skel_try_cube", T, false, 3, rows, cols, layers)

/* Collective. NULL is ignored. */
#define skel_free(a) skel_free_at(SKEL_SITE("skel_free"), a)

/* Local. */
#define skel_shape_of(a) skel_shape_at(SKEL_SITE("skel_shape_of"), a)
#define skel_rows(a) (skel_shape_at(SKEL_SITE("skel_rows"), a).rows)
#define skel_cols(a) (skel_shape_at(SKEL_SITE("skel_cols"), a).cols)
#define skel_layers(a) (skel_shape_at(SKEL_SITE("skel_layers"), a).layers)
#define skel_kind_of(a) skel_kind_at(SKEL_SITE("skel_kind_of"), a)

/* Local. What this rank holds. It has all columns and layers, unless the container is in blocks. */
#define skel_local_rows(a) skel_local_at(SKEL_SITE("skel_local_rows"), a, 0)
#define skel_local_cols(a) skel_local_at(SKEL_SITE("skel_local_cols"), a, 1)
#define skel_local_layers(a) skel_local_at(SKEL_SITE("skel_local_layers"), a, 2)

/* Collective. A number is converted to the element type; one that does not fit is an error. */
#define skel_fill(a, ...) skel_fill_at(SKEL_SITE("skel_fill"), a, SKEL_VALUE(__VA_ARGS__))
#define skel_copy(to, from) skel_copy_at(SKEL_SITE("skel_copy"), to, from)

/* Collective. skel_get(T, a, indices...) gives the element on every rank.
   skel_set(a, indices..., value); put a compound literal in parentheses. */
#define skel_get(T, a, ...)                                                                        \
    (*(T *)skel_get_at(SKEL_SITE("skel_get"), a, SKEL_TYPE(T), SKEL_POSITION(__VA_ARGS__),         \
                       &(union {                                                                   \
                           char bytes[sizeof(T)];                                                  \
                           T value;                                                                \
                       }){{0}}))
#define skel_set(a, ...) SKEL_JOIN(SKEL_SET_, SKEL_COUNT(__VA_ARGS__))(a, __VA_ARGS__)

/* Local. Borrows this rank's rows (skel_local_rows), without gaps, until skel_view_end. Meanwhile
   the library refuses to write the container, or, during a write view, to read it. */
#define skel_view_read(T, a)                                                                       \
    ((const T *)skel_view_at(SKEL_SITE("skel_view_read"), a, SKEL_TYPE(T), false))
#define skel_view_write(T, a)                                                                      \
    ((T *)skel_view_at(SKEL_SITE("skel_view_write"), a, SKEL_TYPE(T), true))
#define skel_view_end(a) skel_view_end_at(SKEL_SITE("skel_view_end"), a)

/* Collective. Between the container and a buffer on rank 0 (other ranks may pass NULL): all of it,
   or `count` rows from `first`. The buffer holds the element type; a 2D array will do. */
#define skel_scatter(a, buffer) SKEL_MOVE("skel_scatter", skel_scatter_at, a, NULL, buffer)
#define skel_gather(a, buffer) SKEL_MOVE("skel_gather", skel_gather_at, a, NULL, buffer)
#define skel_scatter_rows(a, first, count, buffer)                                                 \
    SKEL_MOVE("skel_scatter_rows", skel_scatter_at, a, SKEL_SPAN(first, count), buffer)
#define skel_gather_rows(a, first, count, buffer)                                                  \
    SKEL_MOVE("skel_gather_rows", skel_gather_at, a, SKEL_SPAN(first, count), buffer)

/* Collective. Prints on rank 0; of more than 1000 elements, only the first and last few. */
#define skel_print(a) skel_print_at(SKEL_SITE("skel_print"), a)

/* Collective. Depends on the shape and the values, but not on the split, on padding or on which
   NaN a NaN is. A struct needs SKEL_MEMBERS here, in skel_print and in files. */
#define skel_checksum(a) skel_checksum_at(SKEL_SITE("skel_checksum"), a)

/* Collective. NumPy .npy files; each rank moves only its own rows. A file appears whole or not at
   all. skel_load needs the file to hold T; skel_load_any takes the numeric type that it holds. */
#define skel_save(a, path) ((void)skel_save_at(SKEL_SITE("skel_save"), a, path, true))
#define skel_load(T, path) skel_load_at(SKEL_SITE("skel_load"), &SKEL_TYPE(T), path, true)
#define skel_load_any(path) skel_load_at(SKEL_SITE("skel_load_any"), NULL, path, true)
#define skel_try_save(a, path) skel_save_at(SKEL_SITE("skel_try_save"), a, path, false)
#define skel_try_load(T, path) skel_load_at(SKEL_SITE("skel_try_load"), &SKEL_TYPE(T), path, false)
#define skel_try_load_any(path) skel_load_at(SKEL_SITE("skel_try_load_any"), NULL, path, false)

/* The rest of this file is the machinery. */

typedef struct {
    int dims;
    int64_t at[3];
} skel_position;

#define SKEL_NEW(call, T, fatal, ...)                                                              \
    skel_new_at(SKEL_SITE(call), SKEL_TYPE(T), (skel_shape){__VA_ARGS__}, fatal)
#define SKEL_POSITION(...) ((skel_position){SKEL_COUNT(__VA_ARGS__), {__VA_ARGS__}})
#define SKEL_SET_2(a, i, value)                                                                    \
    skel_set_at(SKEL_SITE("skel_set"), a, SKEL_POSITION(i), SKEL_VALUE(value))
#define SKEL_SET_3(a, i, j, value)                                                                 \
    skel_set_at(SKEL_SITE("skel_set"), a, SKEL_POSITION(i, j), SKEL_VALUE(value))
#define SKEL_SET_4(a, i, j, k, value)                                                              \
    skel_set_at(SKEL_SITE("skel_set"), a, SKEL_POSITION(i, j, k), SKEL_VALUE(value))
#define SKEL_SPAN(first, count) ((const int64_t[2]){first, count})

#define SKEL_MOVE(call, function, a, span, buffer)                                                 \
    function(SKEL_SITE(call), a, span, SKEL_BUFFER(buffer), buffer)

SKEL_API skel_data *skel_new_at(const skel_site *site, skel_type type, skel_shape shape,
                                bool fatal);
SKEL_API skel_data *skel_like_at(const skel_site *site, skel_type type, skel_data *model);
SKEL_API void skel_free_at(const skel_site *site, skel_data *data);
SKEL_API skel_shape skel_shape_at(const skel_site *site, const skel_data *data);
SKEL_API skel_kind skel_kind_at(const skel_site *site, const skel_data *data);
SKEL_API skel_range skel_local_at(const skel_site *site, const skel_data *data, int axis);
SKEL_API void skel_fill_at(const skel_site *site, skel_data *data, skel_value value);
SKEL_API void skel_copy_at(const skel_site *site, skel_data *to, skel_data *from);
SKEL_API void *skel_get_at(const skel_site *site, skel_data *data, skel_type type,
                           skel_position position, void *element);
SKEL_API void skel_set_at(const skel_site *site, skel_data *data, skel_position position,
                          skel_value value);
SKEL_API void *skel_view_at(const skel_site *site, skel_data *data, skel_type type, bool writes);
SKEL_API void skel_view_end_at(const skel_site *site, skel_data *data);
SKEL_API void skel_scatter_at(const skel_site *site, skel_data *data, const int64_t *span,
                              skel_buffer facts, const void *buffer);
SKEL_API void skel_gather_at(const skel_site *site, skel_data *data, const int64_t *span,
                             skel_buffer facts, void *buffer);
SKEL_API void skel_print_at(const skel_site *site, skel_data *data);
SKEL_API uint64_t skel_checksum_at(const skel_site *site, skel_data *data);
SKEL_API bool skel_save_at(const skel_site *site, skel_data *data, const char *path, bool fatal);
SKEL_API skel_data *skel_load_at(const skel_site *site, const skel_type *type, const char *path,
                                 bool fatal);

#endif
