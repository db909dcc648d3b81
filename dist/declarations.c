#include "dist/declarations.h"

const skel_unit *skel_units;

void skel_declare(skel_unit *unit, skel_declaration *declaration) {
    if (!unit->declarations) {
        unit->next = skel_units;
        skel_units = unit;
    }
    declaration->next = unit->declarations;
    unit->declarations = declaration;
}
