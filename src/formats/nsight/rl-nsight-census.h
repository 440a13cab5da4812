/* Counts an export's lanes and names as its rows are read, so that one past a limit is refused
 * before the rest of it, and its strings, are. An export keeps each string once, so an id stands
 * for a name. */
#pragma once

#include "formats/nsight/rl-nsight-rows.h"

typedef struct RlNsightCensus RlNsightCensus;

RlNsightCensus *rl_nsight_census_new(void);
void rl_nsight_census_free(RlNsightCensus *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlNsightCensus, rl_nsight_census_free)

/* The row is of an event table, and the texts are those that its offsets lead into. */
void rl_nsight_census_add(RlNsightCensus *census, RlNsightTable table, const RlNsightCall *row,
                          const char *texts);

gboolean rl_nsight_census_check(const RlNsightCensus *census, GError **error);
