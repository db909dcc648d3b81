/* Starting and ending a demo, and its command line. */
#ifndef DEMOS_OPTIONS_H
#define DEMOS_OPTIONS_H

#include <skel.h>

/* Far beyond any memory, yet small enough for arithmetic on sides to be safe. */
#define DEMO_MAX_SIDE (INT64_C(1) << 40)

typedef struct {
    int64_t rows, cols;
    int64_t layers; /* 0 unless three sides were given */
} demo_size;

/* Exactly one of the pointers is set; it receives the value. */
typedef struct {
    const char *name, *placeholder;
    const char *fallback; /* the default, as a user would type it; NULL leaves the variable alone */
    const char *help;
    bool *flag;
    int64_t *count; /* 0 or more */
    uint64_t *seed;
    double *real; /* from 0 to `most`, or any finite number from 0 if `most` is 0 */
    double most;
    demo_size *size; /* N or RxC, or RxCxL if `takes_layers` */
    bool takes_layers;
    const char **text;
    void (*each)(const char *text); /* is called whenever the option is given */
} demo_option;

typedef struct {
    const char *purpose;
    const demo_option *options; /* closed by one without a name */
    const char *operand_names;  /* for the usage line */
    const char **operands;      /* receives up to `most_operands` */
    int most_operands;
} demo_command;

/* The options that every demo has. */
typedef struct {
    bool json, progress;
} demo_flags;

/* Collective. Starts libskel and reads the command line. Does not return after --help or a bad
   argument. Texts stay valid until demo_finish. */
demo_flags demo_start(int argc, char **argv, const demo_command *command);

/* Collective. Checks that standard output was written, and ends libskel. */
void demo_finish(void);

#endif
