#ifndef TESTS_DEMOS_SUITES_H
#define TESTS_DEMOS_SUITES_H

#include "tests/demos/child.h"
#include "tests/demos/samples.h"

Suite *command_line_suite(void);
Suite *jacobi_suite(void);
Suite *life_suite(void);
Suite *rle_suite(void);
Suite *blur_suite(void);
Suite *laser_suite(void);
Suite *laser_regimes_suite(void);

#endif
