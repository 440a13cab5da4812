/* An archive's global definitions. Ids are sparse and may be used before they are defined, so the
 * records are kept as they came and are resolved afterwards. */
#pragma once

#include "formats/otf2/rl-otf2-records.h"
#include "model/rl-builder.h"

typedef struct {
    uint64_t id;
    uint32_t name;
    uint32_t process;
    int32_t rank;
    uint32_t lane; /* The builder's, or RL_NO_LANE for a location of metrics. */
    gboolean is_metric;
    gboolean is_empty; /* By its definition. */
    gboolean is_alone; /* No other location of its rank is drawn. */
} RlOtf2Location;

typedef struct {
    uint64_t ticks_per_second;
    uint64_t first_tick;
    GStringChunk *texts;
    GHashTable *strings; /* By id. */
    GHashTable *regions; /* By id, the id of its name. */
    GPtrArray *records;  /* Of the other kinds, in the file's order. */
    GHashTable *by_id;   /* (kind, id) to one of them. */
    GHashTable *members; /* (group, rank), for groups of intercommunicators. */
    const RlOtf2Record *world;
    GArray *locations; /* RlOtf2Location. Once placed: by rank and id, those of metrics last. */
    uint32_t n_lanes;  /* The locations before those of metrics. */
    uint32_t n_ranks;
} RlOtf2Definitions;

RlOtf2Definitions *rl_otf2_definitions_new(void);
void rl_otf2_definitions_free(RlOtf2Definitions *definitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOtf2Definitions, rl_otf2_definitions_free)

void rl_otf2_definitions_add(RlOtf2Definitions *definitions, const RlOtf2Record *record);

/* After the last definition: ranks the locations, and makes and labels their lanes. */
void rl_otf2_definitions_place(RlOtf2Definitions *definitions, RlBuilder *builder);

/* These give NULL for what is not defined. */
const RlOtf2Record *rl_otf2_find(const RlOtf2Definitions *definitions, RlOtf2Kind kind,
                                 uint64_t id);
const char *rl_otf2_get_string(const RlOtf2Definitions *definitions, uint64_t id);
const char *rl_otf2_get_region_name(const RlOtf2Definitions *definitions, uint32_t id);

/* The group that a rank's peers in a communicator are counted in, or NULL if that is unknown. */
const RlOtf2Record *rl_otf2_find_peers(const RlOtf2Definitions *definitions, uint32_t comm,
                                       int32_t own_rank);

gboolean rl_otf2_is_self(const RlOtf2Record *group);

/* The world rank of a peer, or -1 if it has none, like MPI_PROC_NULL. */
int32_t rl_otf2_translate(const RlOtf2Definitions *definitions, const RlOtf2Record *peers,
                          int32_t own_rank, uint64_t peer);
