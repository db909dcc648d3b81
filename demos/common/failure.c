#include "demos/common/failure.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* One call serves both outcomes, so that failing and waiting ranks meet in the same collective. */
static void settle(const char *problem) {
    skel_require(!problem, "%s: %s", program_invocation_short_name, problem ? problem : "");
}

void demo_fail(const char *format, ...) {
    char problem[PATH_MAX + 256];
    va_list values;
    va_start(values, format);
    vsnprintf(problem, sizeof problem, format, values);
    va_end(values);
    settle(problem);
    abort();
}

void demo_agree(void) { settle(NULL); }

void *demo_allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count ? count : 1, item_bytes);
    if (!memory) demo_fail("out of memory for %zu x %zu bytes", count, item_bytes);
    return memory;
}
