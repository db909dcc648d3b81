/* One run of a test's body: its description, its first failure and what it has allocated. */
#ifndef TESTS_ROUND_H
#define TESTS_ROUND_H

void begin_round(const char *test, int round);

/* Collective. Frees what the round kept. Returns a failure, the same on all ranks, or NULL. */
const char *end_round(void);

#endif
