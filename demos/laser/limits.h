/* What the forms of a cell have room for. */
#ifndef DEMOS_LASER_LIMITS_H
#define DEMOS_LASER_LIMITS_H

enum {
    LASER_FEW_PHOTONS = 28,    /* so that those of nine cells can be summed in a byte */
    LASER_MAX_TAU_A = 1000000, /* beside the largest count and two slots */
    LASER_MAX_TAU_C = 32767,   /* in a list */
    LASER_REGISTER_SLOTS = 16,
    LASER_MAX_REGISTERS = 16, /* in a ring */
    LASER_SHORT_LIST = 12,    /* photons */
    LASER_LONG_LIST = 64
};

#endif
