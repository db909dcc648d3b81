/* Splotch's parameter files. The log that is written of one must give the same settings. */
#include "demos/splotch/settings.h"
#include "tests/fuzz/fuzz.h"

void make_seeds(void) {
    ADD_SEED("infile = snap_ # stem\r\nptypes=2\nptype1 = 4\ncolor_log0 = .TRUE.\npictype=png\n"
             "camera_x=-1.5e3\npalette1=@ice\nxres=64\nxres=65\nbrigthness0=2\nremark\n");
}

/* Returns the log, for the caller to free, or NULL if the text is refused. */
static char *log_of(fuzz_input text) {
    static splotch_settings settings;
    char *notices, *log = NULL;
    size_t size;
    FILE *stream = open_memstream(&notices, &size);
    line_reader lines = lines_of_text(text.bytes, text.size);
    settings_reset(&settings);
    settings_read(&settings, &lines, "input", stream);
    fclose(stream);
    free(notices);
    if (!lines_close(&lines)) return NULL;
    stream = open_memstream(&log, &size);
    settings_write(&settings, stream);
    fclose(stream);
    return log;
}

bool fuzz(fuzz_input input) {
    char *log = log_of(input);
    if (!log) return false;
    char *again = log_of((fuzz_input){log, strlen(log)});
    INSIST(again && strcmp(log, again) == 0);
    free(again);
    free(log);
    return true;
}
