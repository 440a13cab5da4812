/* One thread of one rank: its states as edges, its instants, and the checkpoints over them.
 *
 * The columns may lie in a mapped file that nobody has read through. Their lengths and the
 * checkpoints' extents can be trusted; the values in them cannot, so code that indexes by a value
 * goes through the accessors below. */
#pragma once

#include "base/rl-time.h"
#include "model/rl-category.h"

enum {
    RL_EDGE_BEGIN = 0x8000, /* In `row`: the edge begins a state. */
    RL_MAX_ROWS = 0x7fff,
    RL_MAX_LANE_CATEGORIES = 0xffff,
};
#define RL_NO_EDGE UINT32_MAX

/* What one category has come to since the lane's start. */
typedef struct {
    int64_t exclusive_ns;
    int64_t inclusive_ns;
    int64_t n_begins;
} RlSum;

/* The lane after its first `edge` edges, at the time of the last of them. */
typedef struct {
    uint32_t edge;
    uint32_t first_sum; /* In `sums`: one for each of the lane's categories 1 to n_sums. */
    uint32_t n_sums;
    uint32_t first_open; /* In `open_edges`: the begins of the open states, ascending. */
    uint32_t n_open;
} RlCheckpoint;

typedef struct {
    uint32_t edge;
    uint32_t text;
} RlCargo;

typedef struct {
    uint32_t edge; /* The call's begin. */
    int32_t comm;
    int32_t root; /* A world rank, or -1 if there is none or the format does not say. */
} RlCollective;

typedef struct {
    int64_t time_ns;
    uint32_t category;
    uint32_t text;
} RlEvent;

typedef enum {
    RL_LEFTOVER_OPEN_STATE,
    RL_LEFTOVER_STRAY_END,
    RL_LEFTOVER_LONE_SEND,
    RL_LEFTOVER_LONE_RECV,
} RlLeftoverKind;

/* A record that found no partner. */
typedef struct {
    int64_t time_ns;
    int64_t bytes;
    uint32_t kind;     /* An RlLeftoverKind. */
    uint32_t category; /* RL_NO_CATEGORY for a message. */
    int32_t peer_rank;
    int32_t tag;
    uint32_t text;
    uint32_t reserved;
} RlLeftover;

typedef struct {
    int32_t rank;
    int32_t thread;
    uint32_t label; /* A text, like the `text` of the records above. */
    uint32_t n_rows;

    /* Begins and ends in time order. At equal starts the longer state begins first, so the state
     * that an edge begins is always the `top` after it. A state takes the lowest free row and ends
     * at the next edge on that row. */
    const int64_t *time_ns;
    const uint16_t *top; /* The innermost open state's category in the lane's numbering; 0: none. */
    const uint16_t *row;
    size_t n_edges;

    /* The run's number for each of the lane's categories from 1 on, by first appearance. */
    const uint32_t *categories;
    size_t n_categories;

    const RlCheckpoint *checkpoints;
    size_t n_checkpoints;
    const RlSum *sums;
    size_t n_sums;
    const uint32_t *open_edges;
    size_t n_open_edges;

    const RlEvent *events; /* By time. */
    size_t n_events;
    const RlLeftover *leftovers; /* By time. */
    size_t n_leftovers;
    const RlCargo *cargo; /* By edge. */
    size_t n_cargo;
    const RlCollective *collectives; /* By edge. */
    size_t n_collectives;
    const char *texts; /* NUL-terminated strings. A text is an offset plus one, or 0 for none. */
    size_t n_text_bytes;
} RlLane;

/* A lane's columns, for code that treats them all alike. */
typedef enum {
    RL_LANE_TIMES,
    RL_LANE_TOPS,
    RL_LANE_ROWS,
    RL_LANE_CATEGORIES,
    RL_LANE_CHECKPOINTS,
    RL_LANE_SUMS,
    RL_LANE_OPEN_EDGES,
    RL_LANE_EVENTS,
    RL_LANE_LEFTOVERS,
    RL_LANE_CARGO,
    RL_LANE_COLLECTIVES,
    RL_LANE_TEXTS,
    RL_N_LANE_PARTS,
} RlLanePart;

typedef struct {
    size_t item_size;
    size_t items; /* The offsets of the pointer and the length in an RlLane. */
    size_t length;
} RlLaneMember;

extern const RlLaneMember rl_lane_parts[RL_N_LANE_PARTS];

#define RL_LANE_ITEMS(lane, member) G_STRUCT_MEMBER(gconstpointer, (lane), (member)->items)
#define RL_LANE_LENGTH(lane, member) G_STRUCT_MEMBER(size_t, (lane), (member)->length)

typedef struct {
    int64_t begin_ns;
    int64_t end_ns;
    uint32_t begin_edge;
    uint32_t end_edge;
    uint32_t category; /* In the run's numbering. */
    uint32_t row;
} RlState;

/* The lane's number for the innermost category after an edge: 0 to n_categories. */
static inline uint32_t rl_lane_get_top(const RlLane *lane, size_t edge) {
    return lane->top[edge] <= lane->n_categories ? lane->top[edge] : 0;
}

/* Below n_rows, which is at least 1 on a lane with edges. */
static inline uint32_t rl_lane_get_row(const RlLane *lane, size_t edge) {
    return MIN((uint32_t)(lane->row[edge] & RL_MAX_ROWS), lane->n_rows - 1);
}

static inline gboolean rl_lane_is_begin(const RlLane *lane, size_t edge) {
    return (lane->row[edge] & RL_EDGE_BEGIN) != 0;
}

/* The state between a begin and its end. */
static inline RlState rl_lane_join_edges(const RlLane *lane, uint32_t begin_edge,
                                         uint32_t end_edge) {
    return (RlState){
        .begin_ns = lane->time_ns[begin_edge],
        .end_ns = lane->time_ns[end_edge],
        .begin_edge = begin_edge,
        .end_edge = end_edge,
        .category = lane->categories[MAX(rl_lane_get_top(lane, begin_edge), 1) - 1],
        .row = rl_lane_get_row(lane, begin_edge),
    };
}

/* The number of edges, instants or leftovers before a time. */
size_t rl_lane_edges_before(const RlLane *lane, int64_t time_ns);
size_t rl_lane_events_before(const RlLane *lane, int64_t time_ns);
size_t rl_lane_leftovers_before(const RlLane *lane, int64_t time_ns);

/* The number of checkpoints that cover at most n_edges edges. */
size_t rl_lane_checkpoints_within(const RlLane *lane, size_t n_edges);

/* The lane's number for one of the run's categories; 0 if it has no such state. */
uint32_t rl_lane_find_category(const RlLane *lane, uint32_t category);

/* The state that an edge begins. */
RlState rl_lane_get_state(const RlLane *lane, uint32_t begin_edge);

/* These return NULL where there is none. */
const char *rl_lane_get_text(const RlLane *lane, uint32_t text);
const char *rl_lane_get_cargo(const RlLane *lane, uint32_t edge);

/* Frees columns that were allocated with GLib. */
void rl_lane_free_columns(RlLane *lane);
