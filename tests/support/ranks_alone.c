/* Agreement in a build without MPI, where the one rank agrees with itself. */
#include "ranks.h"

void share_first_text(char *text __attribute__((unused)), size_t capacity __attribute__((unused))) {
}
