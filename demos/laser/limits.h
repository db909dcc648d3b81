/* What the forms of a cell have room for. */
#ifndef DEMOS_LASER_LIMITS_H
#define DEMOS_LASER_LIMITS_H

enum {
    LASER_MAX_TAU_A = 1000000, /* beside the largest count and one slot */
    LASER_MAX_TAU_C = 32767,   /* in a list */
    LASER_REGISTER_LIFE = 32,  /* steps */
    LASER_SHORT_LIST = 12,     /* photons */
    LASER_LONG_LIST = 64
};

#endif
