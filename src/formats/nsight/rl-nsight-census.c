#include "formats/nsight/rl-nsight-census.h"

#include "formats/nsight/rl-nsight-lanes.h"

/* A name may come both by id and as text, so the two are not added up. */
struct RlNsightCensus {
    RlCensus *by_id; /* It has the lanes too. */
    RlCensus *by_text;
};

RlNsightCensus *rl_nsight_census_new(void) {
    RlNsightCensus *census = g_new(RlNsightCensus, 1);
    *census = (RlNsightCensus){rl_census_new(), rl_census_new()};
    return census;
}

void rl_nsight_census_free(RlNsightCensus *census) {
    rl_census_free(census->by_id);
    rl_census_free(census->by_text);
    g_free(census);
}

void rl_nsight_census_add(RlNsightCensus *census, RlNsightTable table, const RlNsightCall *row,
                          const char *texts) {
    const RlNsightNvtx *nvtx = (const RlNsightNvtx *)row;
    if (table == RL_NSIGHT_NVTX && !rl_nsight_nvtx_is_drawn(nvtx))
        return;
    rl_census_add_lane(census->by_id, rl_nsight_lanes_get_key(table, row));
    if (table == RL_NSIGHT_NVTX && texts[nvtx->text])
        rl_census_add_name(census->by_text, texts + nvtx->text);
    else if (table != RL_NSIGHT_COPIES)
        rl_census_add_name_key(census->by_id, (uint64_t)row->name_id);
}

gboolean rl_nsight_census_check(const RlNsightCensus *census, GError **error) {
    return rl_census_check(census->by_id, error) && rl_census_check(census->by_text, error);
}
