/* Rules as Golly spells them, such as B36/S23 or 23/3:T100,80. */
#ifndef DEMOS_LIFE_NOTATION_H
#define DEMOS_LIFE_NOTATION_H

#include "demos/life/rule.h"

/* A rule, and the grid that its suffix names: :T for a torus or :P for a plane. */
typedef struct {
    life_rule rule;
    enum { LIFE_ANY_GRID, LIFE_TORUS, LIFE_PLANE } grid;
    int64_t rows, cols; /* 0 where not given */
} life_world;

typedef struct {
    char text[24];
} life_rule_name;

/* Local. Returns NULL, or what is wrong with the text. */
const char *life_parse_world(const char *text, life_world *world);

/* Local. The B/S form. */
life_rule_name life_name_rule(life_rule rule);

/* Local. Reads a decimal side length and moves past it. False if there is none or it is absurd. */
bool life_scan_side(const char **text, int64_t *side);

#endif
