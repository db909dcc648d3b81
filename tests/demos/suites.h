#ifndef TESTS_DEMOS_SUITES_H
#define TESTS_DEMOS_SUITES_H

#include "tests/demos/child.h"
#include "tests/demos/samples.h"

void register_suite(Suite *(*make)(void));

/* SUITE(name) { ... } defines a function that returns a suite, and has it run. */
#define SUITE(name)                                                                                \
    static Suite *name##_suite(void);                                                              \
    __attribute__((constructor)) static void register_##name(void) {                               \
        register_suite(name##_suite);                                                              \
    }                                                                                              \
    static Suite *name##_suite(void)

#endif
