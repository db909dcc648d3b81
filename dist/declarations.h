/* All that the program's translation units have declared. */
#ifndef SKEL_DIST_DECLARATIONS_H
#define SKEL_DIST_DECLARATIONS_H

#include <skel/operator.h>

extern const skel_unit *skel_units;

/* NULL unless it declares a function or an operator. */
static inline const skel_source *skel_source_of(const skel_declaration *declaration) {
    if (declaration->function) return &declaration->function->source;
    return declaration->op ? &declaration->op->source : NULL;
}

#endif
