#include "process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

field read_field(const char *path, const char *name) {
    field value = {"unknown"};
    FILE *file = fopen(path, "r");
    if (!file) return value;
    char line[sizeof value.text];
    while (fgets(line, sizeof line, file))
        if (strncmp(line, name, strlen(name)) == 0 &&
            sscanf(line + strlen(name), " : %255[^\n]", value.text) == 1)
            break;
    fclose(file);
    return value;
}

double peak_memory(void) {
    const double kilobytes = strtod(read_field("/proc/self/status", "VmHWM").text, NULL);
    return kilobytes > 0 ? 1024 * kilobytes : NAN;
}

double restart_peak_memory(void) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (!file) return NAN;
    fputs("5", file); /* the request to reset VmHWM */
    return fclose(file) == 0 ? peak_memory() : NAN;
}
