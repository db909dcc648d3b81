/* Running a program on a GPU although its arrays are in host memory. */
#ifndef SKEL_SKEL_STREAM_H
#define SKEL_SKEL_STREAM_H

#include "skel/program.h"

/* Queues the work on one chunk, whose inputs and outputs are in the GPU's memory. */
typedef void skel_chunk_work(void *context, skel_device *gpu, const skel_map_job *job);

/* Local, after skel_program_replicate, if skel_program_parts has said so. Takes the rank's rows
   through its first GPU in order. While one chunk is worked on, the next is on its way. */
void skel_stream(const skel_program *program, skel_chunk_work *work, void *context);

/* The same for some of those rows. */
void skel_stream_ranges(const skel_program *program, const skel_range *ranges, int64_t count,
                        skel_chunk_work *work, void *context);

/* Local. skel_stream if `streams`, and otherwise the work on each part, with the CPU's last. */
void skel_for_each_job(const skel_program *program, const skel_parts *parts, bool streams,
                       skel_chunk_work *work, void *context);

#endif
