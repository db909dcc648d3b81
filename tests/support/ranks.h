/* How the harness agrees on a verdict. It does not go through the library that is under test. */
#ifndef TESTS_RANKS_H
#define TESTS_RANKS_H

#include <stddef.h>

/* Collective on all ranks. Gives every rank the text of the lowest one whose text is not empty. */
void share_first_text(char *text, size_t capacity);

#endif
