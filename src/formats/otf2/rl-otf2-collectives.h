/* The details of collective calls. Calls that repeat on a lane share one text. */
#pragma once

#include "formats/otf2/rl-otf2-definitions.h"

typedef struct RlOtf2Collectives RlOtf2Collectives;

RlOtf2Collectives *rl_otf2_collectives_new(const RlOtf2Definitions *definitions,
                                           RlBuilder *builder);
void rl_otf2_collectives_free(RlOtf2Collectives *collectives);

/* What an MpiCollectiveEnd says of the state around it, always with a begin_text. `peers` is from
 * rl_otf2_find_peers(). A call on MPI_COMM_SELF does not count as a collective: all ranks use one
 * id for it, yet none waits for another. */
RlStateExtra rl_otf2_collectives_describe(RlOtf2Collectives *collectives, uint32_t lane,
                                          int32_t rank, const RlOtf2Record *peers,
                                          const RlOtf2Record *end);
