#include "demos/common/options.h"

#include "demos/common/failure.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 48, MAX_HELP = 200 };

/* What popt needs for as long as it owns the operands. */
static struct {
    int count;
    demo_option options[MAX_OPTIONS];
    char help[MAX_OPTIONS][MAX_HELP];
    char *values[MAX_OPTIONS];
    struct poptOption table[MAX_OPTIONS + 1];
    poptContext context;
} line;

/* Reads a decimal number of at most `most`. Returns the text after it, or NULL if there is none. */
static const char *scan_number(const char *text, uint64_t most, uint64_t *number) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *rest;
    errno = 0;
    *number = strtoull(text, &rest, 10);
    return errno || *number > most ? NULL : rest;
}

static uint64_t parse_whole(const demo_option *option, const char *text, uint64_t most) {
    uint64_t number;
    const char *rest = scan_number(text, most, &number);
    if (!rest || *rest)
        demo_fail("--%s needs a whole number from 0 to %" PRIu64 ", not '%s'", option->name, most,
                  text);
    return number;
}

static double parse_real(const demo_option *option, const char *text) {
    char *rest;
    const double number = strtod(text, &rest);
    const bool is_number = rest != text && !*rest && isfinite(number) && number >= 0;
    if (option->most > 0 && !(is_number && number <= option->most))
        demo_fail("--%s needs a number from 0 to %g, not '%s'", option->name, option->most, text);
    if (!is_number) demo_fail("--%s needs a number, 0 or more, not '%s'", option->name, text);
    return number;
}

static demo_size parse_size(const demo_option *option, const char *text) {
    uint64_t sides[3] = {0};
    const int most = option->takes_layers ? 3 : 2;
    const char *rest = text;
    int count = 0;
    do {
        rest = scan_number(rest + (count > 0), DEMO_MAX_SIDE, &sides[count]);
    } while (rest && sides[count++] && count < most && tolower((unsigned char)*rest) == 'x');
    if (!rest || *rest || !sides[count - 1])
        demo_fail("--%s needs N%s, each from 1 to %" PRId64 ", not '%s'", option->name,
                  most == 3 ? ", ROWSxCOLUMNS or ROWSxCOLUMNSxLAYERS" : " or ROWSxCOLUMNS",
                  DEMO_MAX_SIDE, text);
    return (demo_size){(int64_t)sides[0], (int64_t)sides[count > 1], (int64_t)sides[2]};
}

static void assign(const demo_option *option, const char *text) {
    if (option->flag) *option->flag = true;
    if (option->count) *option->count = (int64_t)parse_whole(option, text, INT64_MAX);
    if (option->seed) *option->seed = parse_whole(option, text, UINT64_MAX);
    if (option->real) *option->real = parse_real(option, text);
    if (option->size) *option->size = parse_size(option, text);
    if (option->text) *option->text = text;
    if (option->each) option->each(text);
}

static void add_options(const demo_option *options) {
    for (const demo_option *option = options; option->name; option++) {
        if (line.count == MAX_OPTIONS) demo_fail("a demo may have %d options", MAX_OPTIONS);
        const int k = line.count++;
        line.options[k] = *option;
        line.table[k] =
            (struct poptOption){.longName = option->name,
                                .shortName = strcmp(option->name, "help") ? 0 : 'h',
                                .argInfo = option->flag ? POPT_ARG_NONE : POPT_ARG_STRING,
                                .val = k + 1,
                                .descrip = option->help,
                                .argDescrip = option->placeholder};
        if (!option->fallback) continue;
        snprintf(line.help[k], MAX_HELP, "%s (default %s)", option->help, option->fallback);
        line.table[k].descrip = line.help[k];
        assign(option, option->fallback);
    }
}

static void read_options(void) {
    int found;
    while ((found = poptGetNextOpt(line.context)) > 0) {
        char **value = &line.values[found - 1];
        free(*value);
        *value = poptGetOptArg(line.context);
        assign(&line.options[found - 1], *value ? *value : "");
    }
    if (found < -1)
        demo_fail("%s: %s; --help lists the options",
                  poptBadOption(line.context, POPT_BADOPTION_NOALIAS), poptStrerror(found));
}

static void read_operands(const demo_command *command) {
    const char *operand;
    for (int k = 0; (operand = poptGetArg(line.context)); k++) {
        if (k == command->most_operands)
            demo_fail("unexpected argument '%s'; --help shows the usage", operand);
        command->operands[k] = operand;
    }
}

demo_flags demo_start(int argc, char **argv, const demo_command *command) {
    skel_init(&argc, &argv);
    static demo_flags flags;
    static bool help;
    add_options(command->options);
    add_options((const demo_option[]){
        {"json", .help = "print the report as one JSON object", .flag = &flags.json},
        {"progress", .help = "show progress even without a terminal", .flag = &flags.progress},
        {"help", .help = "show this text", .flag = &help},
        {0}});
    line.context = poptGetContext(NULL, argc, (const char **)argv, line.table, 0);
    if (command->operand_names) poptSetOtherOptionHelp(line.context, command->operand_names);
    read_options();
    if (help) {
        skel_printf("%s\n\n", command->purpose);
        if (skel_rank() == 0) poptPrintHelp(line.context, stdout, 0);
        demo_finish();
        exit(EXIT_SUCCESS);
    }
    read_operands(command);
    return flags;
}

void demo_finish(void) {
    if (fflush(stdout) || ferror(stdout))
        demo_fail("cannot write to standard output: %s", strerror(errno));
    demo_agree();
    for (int k = 0; k < line.count; k++) free(line.values[k]);
    poptFreeContext(line.context);
    skel_finalize();
}
