/* The child's side, and the only code that calls libotf2. Its memory goes with the process. */
#pragma once

#include "formats/otf2/rl-otf2-stream.h"

#include <otf2/otf2.h>

typedef struct {
    const char *anchor;
    const char *stem; /* The anchor without its suffix. */
    const uint64_t *locations;
    size_t n_locations;
} RlOtf2Task;

/* Senders of an RlOtf2Task. The first ends with RL_OTF2_DEFINITIONS_END; the second sends each
 * location's events and its RL_OTF2_LOCATION_END in turn. */
void rl_otf2_send_definitions(gconstpointer task);
void rl_otf2_send_events(gconstpointer data);

/* NULL if the library refuses the anchor. */
OTF2_Reader *rl_otf2_open(const RlOtf2Task *task);
RlOtf2Outcome rl_otf2_read_definitions(OTF2_Reader *reader, const RlOtf2Task *task,
                                       const OTF2_GlobalDefReaderCallbacks *callbacks);
