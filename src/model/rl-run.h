/* One execution of a program. A run never changes once built, so threads read it without locks. */
#pragma once

#include "base/rl-spill.h"
#include "model/rl-arrows.h"
#include "model/rl-attributes.h"
#include "model/rl-lane.h"

#include <glib-object.h>

#define RL_NO_LANE UINT32_MAX

/* Records of a kind that gives no drawable, such as counters. */
typedef struct {
    const char *kind; /* The format's own word for it. */
    uint64_t count;
} RlUndrawn;

/* For people: "Metric: 1,200". */
char *rl_undrawn_dup_text(const RlUndrawn *undrawn);

/* The columns of a run that was built beyond memory. Each is a list of RlExtent in the file. */
typedef struct {
    RlSpillFile *file;
    GArray *lane_parts[RL_N_LANE_PARTS]; /* Lane after lane. */
    GArray *arrows;                      /* Bin after bin. */
} RlSpilledColumns;

RlSpilledColumns *rl_spilled_columns_new(RlSpillFile *file);

typedef struct RlRun {
    char *path;         /* As it was opened; NULL for a run built in memory. */
    uint64_t stamp;     /* Of its files, from rl_run_load_stamped(); otherwise 0. */
    const char *format; /* Static. */
    RlRange span;       /* Of all drawables. */
    gboolean is_cut;    /* The program died or the file breaks off: open states were in progress. */

    RlLane *lanes; /* By rank, then thread. */
    size_t n_lanes;
    RlCategory *categories;
    size_t n_categories;
    RlArrowBin *arrow_bins; /* Rarest first. */
    size_t n_arrow_bins;
    RlAttributes *attributes;
    GPtrArray *warnings; /* One line each. */
    GArray *undrawn;     /* RlUndrawn, by kind. */

    size_t n_ranks, n_states, n_events, n_arrows, n_leftovers;
    gboolean has_threads; /* Some lane's thread is not 0. */

    GStringChunk *names;
    GArray *totals; /* Kept here by rl_stats_get_totals(), and NULL until it is first called. */
    gpointer waits; /* Likewise by rl_waits_get(). */
    GDestroyNotify free_waits;
    GPtrArray *storage; /* GBytes that hold the columns; NULL if each is its own allocation. */
    /* NULL except after rl_run_load_spilling(). The lanes and bins then have only their lengths. */
    RlSpilledColumns *spilled;
    struct RlRun *base; /* Unless NULL, the owner of all but the attributes. */
} RlRun;

/* An empty run, for the builder and for readers of stored runs. */
RlRun *rl_run_new(void);
RlRun *rl_run_ref(RlRun *run);
void rl_run_unref(RlRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlRun, rl_run_unref)

/* The same run with other, sealed attributes. The two share everything else. */
RlRun *rl_run_with_attributes(RlRun *run, RlAttributes *attributes);

/* Fills in the counts, once the lanes and the bins are in place. */
void rl_run_count(RlRun *run);

/* RL_NO_LANE and RL_NO_CATEGORY where there is none. */
uint32_t rl_run_find_lane(const RlRun *run, int32_t rank, int32_t thread);
uint32_t rl_run_find_category(const RlRun *run, const char *name);

/* Safe for any number, as read from an instant or a leftover. */
const RlCategory *rl_run_get_category(const RlRun *run, uint32_t category);

/* Whether some state is an MPI call. */
gboolean rl_run_has_mpi(const RlRun *run);
gboolean rl_run_lane_has_mpi(const RlRun *run, const RlLane *lane);

static inline gboolean rl_run_has_arrow_lanes(const RlRun *run, const RlArrow *arrow) {
    return arrow->send_lane < run->n_lanes && arrow->recv_lane < run->n_lanes;
}

static inline int64_t rl_run_get_duration(const RlRun *run) {
    return run->span.to_ns - run->span.from_ns;
}

/* For people: the file's name, with as many folders as it takes to differ from another run's. */
char *rl_run_dup_name(const RlRun *run, const RlRun *other);

/* For people: "rank 5" or "rank 5, thread 1", with the lane's label if it has one. */
char *rl_run_dup_lane_name(const RlRun *run, uint32_t lane);

/* The name that the format gives a lane, as it stands in the file; NULL for none. */
static inline const char *rl_run_get_lane_label(const RlRun *run, uint32_t lane) {
    return rl_lane_get_text(&run->lanes[lane], run->lanes[lane].label);
}

/* In a run that was cut short, the place among a lane's leftovers of the state that is still open
 * at a time; else -1. */
gssize rl_run_find_running(const RlRun *run, const RlLane *lane, int64_t time_ns);

/* When a lane stopped working: at its last record, or in a run that was cut short as it entered an
 * MPI call for good, and else at the run's end. INT64_MIN without states and instants. */
int64_t rl_run_find_stop(const RlRun *run, const RlLane *lane);
