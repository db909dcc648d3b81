/* Catches the fatal error of a call that the library refuses for its arguments. */
#ifndef TESTS_REFUSAL_H
#define TESTS_REFUSAL_H

#include "harness.h"
#include <setjmp.h>

/* No test changes a local variable between the setjmp and the longjmp. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

/* Expects one line that starts with the place of the call and has each of the words in it. */
#define expect_refused(call, ...)                                                                  \
    do {                                                                                           \
        if (setjmp(*await_refusal()) == 0) (void)(call);                                           \
        expect_words(take_refusal(HERE), __VA_ARGS__);                                             \
    } while (0)

jmp_buf *await_refusal(void);
const char *take_refusal(const skel_site *site);

#endif
