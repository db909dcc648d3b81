/* From users' preprocessed C to C++ with the same meaning, as far as single tokens decide it. */
#ifndef SKEL_CUDA_TRANSLATE_H
#define SKEL_CUDA_TRANSLATE_H

#include <stdbool.h>
#include <stdio.h>

/* Where text came from. The compiler's messages will name that place. */
typedef struct {
    const char *file;
    int line;
} skel_origin;

/* Starts a new line that counts as the origin's. */
void skel_write_origin(FILE *out, skel_origin origin);

/* Whether declarations at file scope define a variable that is not const. */
bool skel_defines_variable(const char *text);

/* With an origin, each statement gets a line of its own, so that a message quotes only that. */
void skel_translate(FILE *out, const char *text, const skel_origin *origin);

#endif
