/* The words and numbers of parameter, scene and palette files. */
#ifndef DEMOS_SPLOTCH_TEXT_H
#define DEMOS_SPLOTCH_TEXT_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v"

/* Cuts the next word off `*rest`; NULL if there is none. */
static inline char *next_word(char **rest) { return strtok_r(*rest, BLANKS, rest); }

static inline char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    for (char *end = strchr(text, '\0'); end > text && strchr(BLANKS, end[-1]);) *--end = '\0';
    return text;
}

static inline char *without_comment(char *line) {
    *strchrnul(line, '#') = '\0';
    return trimmed(line);
}

/* NaN unless the whole text is a number. */
static inline double number_in(const char *text) {
    char *rest;
    const double number = strtod(text, &rest);
    return rest != text && !*rest ? number : NAN;
}

#endif
