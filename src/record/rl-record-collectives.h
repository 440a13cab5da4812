/* The calls that all members of a communicator make, and those that make or free one. */
#pragma once

#include "record/rl-record-call.h"

RlShape rl_shape_collective; /* It moves data, or is a barrier. */
RlShape rl_shape_together;   /* Any other, such as MPI_Comm_split or MPI_File_open. */
RlShape rl_shape_copy_comm;
RlShape rl_shape_make_comm; /* Not all members of one parent take part. */
RlShape rl_shape_free_comm;

/* With the lock, after rl_call_enter(), for a call that has no communicator among its arguments. */
void rl_collectives_enter_world(const RlCall *call);
