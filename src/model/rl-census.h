/* Counts a trace's different lanes and names, in a fraction of the time and memory that building
 * them takes. A reader that finds its trace crowded counts it first, and so refuses one that is
 * past a limit before it has paid for it. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { RL_MAX_LANES = 2000000, RL_MAX_CATEGORIES = 2000000 };

/* More lanes or names than this are a crowd: more than real traces have, and still cheap. */
enum { RL_CROWD = 1 << 17 };

gboolean rl_census_check_counts(size_t n_lanes, size_t n_names, GError **error);

typedef struct RlCensus RlCensus;

RlCensus *rl_census_new(void);
void rl_census_free(RlCensus *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlCensus, rl_census_free)

/* The key is any number that a lane always has. Two lanes with one key, or two names with one
 * digest, count once. So a census never refuses too much, and the builder has the last word. */
void rl_census_add_lane(RlCensus *census, uint64_t key);
void rl_census_add_name(RlCensus *census, const char *name);

/* For a name that has one number, and no other. */
void rl_census_add_name_key(RlCensus *census, uint64_t key);

gboolean rl_census_check(const RlCensus *census, GError **error);

static inline uint64_t rl_census_key(int32_t rank, int32_t thread) {
    return (uint64_t)(uint32_t)thread << 32 | (uint32_t)rank;
}

/* Of a text, and of the digest before it, if there is one. */
uint64_t rl_census_digest(uint64_t before, const char *text);
