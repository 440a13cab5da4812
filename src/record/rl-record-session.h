/* Recording starts in MPI_Init, if a folder is named in the environment, and ends in MPI_Finalize.
 */
#pragma once

#include "record/rl-record-call.h"

RlShape rl_shape_init, rl_shape_finalize;
