#include "demos/life/notation.h"

#include "demos/common/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool accept(const char **text, char lower_case) {
    const bool found = tolower((unsigned char)**text) == lower_case;
    *text += found;
    return found;
}

static uint32_t scan_counts(const char **text) {
    uint32_t counts = 0;
    for (; **text >= '0' && **text <= '8'; ++*text) counts |= 1u << (**text - '0');
    return counts;
}

/* Reads the second half of a rule whose halves carry letters. */
static bool scan_half(const char **text, char letter, uint64_t *counts) {
    accept(text, '/');
    if (!accept(text, letter)) return false;
    *counts = scan_counts(text);
    return true;
}

static bool scan_rule(const char **text, life_rule *rule) {
    static const char CONWAY[] = "Life";
    if (!strncasecmp(*text, CONWAY, strlen(CONWAY))) {
        *text += strlen(CONWAY);
        *rule = life_conway();
        return true;
    }
    if (accept(text, 'b')) {
        rule->birth = scan_counts(text);
        return scan_half(text, 's', &rule->survival);
    }
    const bool lettered = accept(text, 's');
    rule->survival = scan_counts(text);
    if (lettered) return scan_half(text, 'b', &rule->birth);
    if (!accept(text, '/')) return false;
    rule->birth = scan_counts(text);
    return true;
}

bool life_scan_side(const char **text, int64_t *side) {
    if (!isdigit((unsigned char)**text)) return false;
    char *rest;
    *side = strtoll(*text, &rest, 10);
    *text = rest;
    return *side <= DEMO_MAX_SIDE;
}

static bool scan_grid(const char **text, life_world *world) {
    world->grid = accept(text, 't') ? LIFE_TORUS : accept(text, 'p') ? LIFE_PLANE : LIFE_ANY_GRID;
    if (world->grid == LIFE_ANY_GRID || !life_scan_side(text, &world->cols)) return false;
    world->rows = world->cols;
    return !accept(text, ',') || life_scan_side(text, &world->rows);
}

const char *life_parse_world(const char *text, life_world *world) {
    *world = (life_world){.grid = LIFE_ANY_GRID};
    if (!scan_rule(&text, &world->rule) || (*text && *text != ':'))
        return "it must list neighbour counts from 0 to 8, as in B3/S23 or 23/3";
    if (accept(&text, ':') && (!scan_grid(&text, world) || *text))
        return "the grid must be a plain torus or plane, as in :T100,80 or :P100,80";
    return NULL;
}

static char *spell_counts(char *text, uint64_t counts) {
    for (int n = 0; n <= 8; n++)
        if (counts >> n & 1) *text++ = (char)('0' + n);
    return text;
}

life_rule_name life_name_rule(life_rule rule) {
    life_rule_name name = {"B"};
    spell_counts(stpcpy(spell_counts(name.text + 1, rule.birth), "/S"), rule.survival);
    return name;
}
