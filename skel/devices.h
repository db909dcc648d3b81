/* Choosing the devices on which this rank computes. */
#ifndef SKEL_SKEL_DEVICES_H
#define SKEL_SKEL_DEVICES_H

#include "dist/device.h"

extern skel_devices skel_rank_devices;

/* Collective. If the settings ask for a list of GPUs or a check of the program's functions, gives
   it and ends the program. */
void skel_devices_answer_queries(skel_team *team);

/* Collective. Opens the GPUs that the settings give this rank, if any. */
void skel_devices_open(skel_team *team);

/* Local. Has a GPU, which holds no memory yet, report its copies and waits. */
void skel_watch_gpu(skel_device *gpu);

/* Local. No container may be left when they are closed. */
void skel_devices_wait(void);
void skel_devices_close(void);

#endif
