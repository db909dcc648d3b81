/* Any of a rank's rows in any device's memory, whichever devices they belong to. */
#ifndef SKEL_DIST_LOAN_H
#define SKEL_DIST_LOAN_H

#include "dist/device.h"

/* `cells` is the first of the rows: in the container itself if it can be, and otherwise in a copy.
 */
typedef struct {
    char *cells;
    skel_data *data;
    skel_part part;
    skel_access access;
    skel_memory copy;
} skel_loan;

/* Local. What was written reaches the container by the end of skel_loan_return. */
skel_loan skel_data_lend(skel_data *data, skel_part part, skel_access access);
void skel_loan_return(skel_loan *loan);

/* Local. Copies `part.rows` to or from `cells`, which are in the memory of `part.device`. */
void skel_data_copy_out(skel_data *data, skel_part part, char *cells);
void skel_data_copy_in(skel_data *data, skel_part part, const char *cells);

#endif
