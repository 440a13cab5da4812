#include "model/rl-census.h"

#include "base/rl-column.h"
#include "base/rl-error.h"

#include <glib/gi18n.h>

struct RlCensus {
    GHashTable *lanes, *names; /* Sets of keys. */
};

gboolean rl_census_check_counts(size_t n_lanes, size_t n_names, GError **error) {
    if (n_lanes > RL_MAX_LANES)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("has more than %d lanes"), RL_MAX_LANES);
    else if (n_names > RL_MAX_CATEGORIES)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("has more than %d different names"),
                    RL_MAX_CATEGORIES);
    return n_lanes <= RL_MAX_LANES && n_names <= RL_MAX_CATEGORIES;
}

RlCensus *rl_census_new(void) {
    RlCensus *census = g_new(RlCensus, 1);
    *census =
        (RlCensus){g_hash_table_new(rl_pair_hash, NULL), g_hash_table_new(rl_pair_hash, NULL)};
    return census;
}

void rl_census_free(RlCensus *census) {
    g_hash_table_unref(census->lanes);
    g_hash_table_unref(census->names);
    g_free(census);
}

static void add(GHashTable *set, uint64_t key, guint limit) {
    if (g_hash_table_size(set) <= limit)
        g_hash_table_add(set, GSIZE_TO_POINTER(key));
}

void rl_census_add_lane(RlCensus *census, uint64_t key) { add(census->lanes, key, RL_MAX_LANES); }

void rl_census_add_name(RlCensus *census, const char *name) {
    rl_census_add_name_key(census, rl_census_digest(0, name));
}

void rl_census_add_name_key(RlCensus *census, uint64_t key) {
    add(census->names, key, RL_MAX_CATEGORIES);
}

gboolean rl_census_check(const RlCensus *census, GError **error) {
    return rl_census_check_counts(g_hash_table_size(census->lanes),
                                  g_hash_table_size(census->names), error);
}

/* GLib's hashes have 32 bits, which hundreds of two million names would share. */
uint64_t rl_census_digest(uint64_t before, const char *text) {
    uint64_t digest = rl_mix(before + 1);
    while (*text) {
        uint64_t word = 0;
        for (size_t i = 0; i < sizeof word && *text; i++)
            word = word << 8 | (uint8_t)*text++;
        digest = rl_mix(digest ^ word);
    }
    return digest;
}
