#include "dist/settings.h"

#include "dist/error.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* In nanoseconds: a few times the cost of waking a thread and waiting for it. */
enum { DEFAULT_GRAIN = 1500 };

skel_setting_values skel_settings = {.grain = DEFAULT_GRAIN};

typedef struct {
    const char *name;
    int64_t *value;
    const char *choices[5]; /* the value is the position of one of these, or */
    int64_t least, most;    /* a whole number in this range */
    int64_t fallback;
    const char *fallback_fraction;
    double *fraction; /* in place of `value`, */
    char *text;       /* or this */
    bool picks_devices, is_fixed, configured;
} setting;

static setting table[] = {
    {"SKEL_BACKEND", &skel_settings.backend, .choices = {"auto", "omp", "cuda"},
     .picks_devices = true},
    {"SKEL_DEVICES", .text = skel_settings.devices, .picks_devices = true},
    {"SKEL_CPU_SHARE", .fraction = &skel_settings.cpu_share, .picks_devices = true},
    {"SKEL_GPU_MPI", &skel_settings.stages_mpi, .choices = {"auto", "staged"},
     .picks_devices = true},
    {"SKEL_GPU_MEMORY", &skel_settings.gpu_memory,
     .choices = {"auto", "registers", "shared", "global"}},
    {"SKEL_GPU_RESIDENT", .fraction = &skel_settings.gpu_resident, .fallback_fraction = "0.85"},
    {"SKEL_GPU_TILE_ROWS", &skel_settings.gpu_tile_rows, .least = 1, .most = 1 << 16},
    {"SKEL_GPU_TILE_COLS", &skel_settings.gpu_tile_cols, .least = 1, .most = 1 << 16},
    {"SKEL_CACHE", .text = skel_settings.cache},
    {"SKEL_CUDA_CHECK", .text = skel_settings.cuda_check},
    {"SKEL_THREADS", &skel_settings.threads, .least = 1, .most = 4096},
    {"SKEL_ISA", &skel_settings.isa, .choices = {"auto", "base", "avx2", "avx512"}},
    {"SKEL_GRAIN", &skel_settings.grain, .most = 1000000000, .fallback = DEFAULT_GRAIN},
    {"SKEL_BUDGET", &skel_settings.budget, .least = 1, .most = (int64_t)1 << 50},
    {"SKEL_LAYOUT", &skel_settings.layout, .choices = {"auto", "rows", "blocks"}},
    {"SKEL_DEPTH", &skel_settings.depth, .least = 1, .most = 1024},
    {"SKEL_TILE_ROWS", &skel_settings.tile_rows, .least = 1, .most = 1 << 16},
    {"SKEL_TILE_COLS", &skel_settings.tile_cols, .least = 1, .most = 1 << 24},
    {"SKEL_PLAN", &skel_settings.show_plan, .choices = {"0", "1"}},
    {"SKEL_PROFILE", &skel_settings.profile, .choices = {"0", "1"}, .is_fixed = true},
    {"SKEL_TRACE", .text = skel_settings.trace, .is_fixed = true},
    {"SKEL_TRACE_EVENTS", &skel_settings.trace_events, .least = 1, .most = 1 << 26,
     .fallback = 250000, .is_fixed = true},
    {"SKEL_DEBUG", &skel_settings.debug, .choices = {"0", "1"}, .is_fixed = true},
    {"SKEL_QUIET", &skel_settings.quiet, .choices = {"0", "1"}},
};
enum { SETTING_COUNT = sizeof table / sizeof *table };

static setting *find(const char *name, size_t length) {
    for (setting *s = table; s < table + SETTING_COUNT; s++)
        if (strlen(s->name) == length && strncmp(s->name, name, length) == 0) return s;
    return NULL;
}

static void append_item(char *list, size_t capacity, const char *item) {
    const size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", item);
}

static const char *known_names(void) {
    static char list[1024];
    if (!*list)
        for (int k = 0; k < SETTING_COUNT; k++) append_item(list, sizeof list, table[k].name);
    return list;
}

static bool choose(setting *s, const char *text) {
    char list[128] = "";
    for (int64_t k = 0; s->choices[k]; k++) {
        if (strcasecmp(s->choices[k], text) == 0) {
            *s->value = k;
            return true;
        }
        append_item(list, sizeof list, s->choices[k]);
    }
    return skel_refuse("%s is \"%s\", but must be one of %s", s->name, text, list);
}

/* By hand, since strtod would follow the program's locale. */
static bool parse_fraction(setting *s, const char *text) {
    double digits = 0, scale = 1;
    const char *c = text;
    for (; *c >= '0' && *c <= '9'; c++) digits = 10 * digits + (*c - '0');
    for (c += *c == '.'; *c >= '0' && *c <= '9'; c++) {
        digits = 10 * digits + (*c - '0');
        scale *= 10;
    }
    if (*c || !(digits / scale <= 1))
        return skel_refuse("%s is \"%s\", but must be a fraction from 0 to 1, such as 0.25",
                           s->name, text);
    *s->fraction = digits / scale;
    return true;
}

static bool parse(setting *s, const char *text) {
    if (s->fraction && (!text || !*text)) text = s->fallback_fraction;
    if (s->fraction) return parse_fraction(s, text ? text : "");
    if (s->text) {
        if (text && strlen(text) >= SKEL_SETTING_BYTES)
            return skel_refuse("%s is longer than %d bytes", s->name, SKEL_SETTING_BYTES - 1);
        snprintf(s->text, SKEL_SETTING_BYTES, "%s", text ? text : "");
        return true;
    }
    if (!text || !*text) {
        *s->value = s->fallback;
        return true;
    }
    if (s->choices[0]) return choose(s, text);
    char *end;
    const int64_t number = strtol(text, &end, 10);
    if (*end || number < s->least || number > s->most)
        return skel_refuse("%s is \"%s\", but must be a whole number from %ld to %ld", s->name,
                           text, s->least, s->most);
    *s->value = number;
    return true;
}

bool skel_settings_read_environment(void) {
    for (setting *s = table; s < table + SETTING_COUNT; s++)
        if (!s->configured && !parse(s, getenv(s->name))) return false;
    return true;
}

bool skel_settings_change(const char *name, const char *text) {
    setting *s = name ? find(name, strlen(name)) : NULL;
    if (!s) return skel_refuse("%s is not one of %s", name ? name : "NULL", known_names());
    if (!parse(s, text ? text : getenv(name))) return false;
    s->configured = text != NULL;
    return true;
}

void skel_settings_report_unknown(void) {
    for (char **entry = environ; *entry; entry++) {
        const size_t length = strcspn(*entry, "=");
        if (strncmp(*entry, "SKEL_", 5) == 0 && !find(*entry, length))
            skel_notice("ignoring the unknown setting %.*s; the settings are %s", (int)length,
                        *entry, known_names());
    }
}

bool skel_setting_picks_devices(const char *name) {
    const setting *s = name ? find(name, strlen(name)) : NULL;
    return s && s->picks_devices;
}

bool skel_setting_is_fixed(const char *name) {
    const setting *s = name ? find(name, strlen(name)) : NULL;
    return s && s->is_fixed;
}

void skel_print_plan(const char *format, ...) {
    enum { REMEMBERED = 16, LINE_BYTES = 256 };
    static char shown[REMEMBERED][LINE_BYTES];
    static unsigned next;
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (int k = 0; k < REMEMBERED; k++)
        if (strcmp(shown[k], line) == 0) return;
    memcpy(shown[next++ % REMEMBERED], line, strlen(line) + 1);
    fprintf(stderr, "skel: %s\n", line);
}

static int processor_isa(void) {
#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2") && HAS("popcnt")))
        return SKEL_ISA_BASE;
    return HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") &&
                   HAS("avx512cd")
               ? SKEL_ISA_AVX512
               : SKEL_ISA_AVX2;
#else
    return SKEL_ISA_BASE;
#endif
}

int skel_isa(void) {
    static _Atomic int known = -1;
    if (known < 0) known = processor_isa();
    const int widest = known;
    return skel_settings.isa && skel_settings.isa <= widest ? (int)skel_settings.isa - 1 : widest;
}
