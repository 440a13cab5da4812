#include "view/rl-navigation.h"

#include "base/rl-column.h"
#include "model/rl-cursor.h"
#include "view/rl-search.h"

#define NOWHERE ((RlItem){.kind = RL_ITEM_NONE})

/* One lane of one of a view's runs. */
typedef struct {
    const RlViewState *state;
    guint run;
    uint32_t number;
    const RlLane *lane;
} Site;

static Site get_site(const RlViewState *state, guint run, uint32_t lane) {
    return (Site){state, run, lane, &state->runs[run]->lanes[lane]};
}

static RlItem get_item(const Site *site, RlItemKind kind, size_t index) {
    return (RlItem){.kind = kind, .run = site->run, .lane = site->number, .index = (uint32_t)index};
}

static gboolean is_shown(const Site *site, uint32_t category) {
    return category >= site->state->runs[site->run]->n_categories ||
           !rl_palette_is_hidden(site->state->palette, site->run, category);
}

/* The first shown state that begins at this edge or beyond it. In this loop and those like it, an
 * index below zero wraps, and so is out of range too. */
static RlItem scan_states(const Site *site, size_t edge, int direction) {
    const RlLane *lane = site->lane;
    for (; edge < lane->n_edges; edge += (size_t)direction)
        if (rl_lane_is_begin(lane, edge) &&
            is_shown(site, rl_lane_join_edges(lane, (uint32_t)edge, (uint32_t)edge).category))
            return get_item(site, RL_ITEM_STATE, edge);
    return NOWHERE;
}

static RlItem scan_states_from_time(const Site *site, int64_t time_ns, int direction) {
    return scan_states(site,
                       direction > 0 ? rl_lane_edges_before(site->lane, time_ns)
                                     : rl_lane_edges_before(site->lane, time_ns + 1) - 1,
                       direction);
}

typedef enum { FOR_ANY, FOR_SEND, FOR_RECEIVE } Purpose;

typedef struct {
    const Site *site;
    int64_t time_ns;
    int32_t row;
    Purpose purpose;
    int best_score;
    uint32_t best_edge;
} Probe;

/* Where two states meet, a receive belongs to the one that ends, and all else to the other. */
static gboolean probe_state(const RlState *state, gpointer data) {
    Probe *probe = data;
    if (!is_shown(probe->site, state->category) ||
        (probe->row != RL_INNERMOST && state->row != (uint32_t)probe->row))
        return TRUE;
    const RlFamily family =
        probe->site->state->runs[probe->site->run]->categories[state->category].family;
    const gboolean is_call =
        probe->purpose != FOR_ANY && family != RL_FAMILY_USER && family != RL_FAMILY_BOOKKEEPING;
    const gboolean holds =
        state->begin_ns == state->end_ns ||
        probe->time_ns != (probe->purpose == FOR_RECEIVE ? state->begin_ns : state->end_ns);
    const int score = 1 + holds + 2 * is_call;
    if (score > probe->best_score ||
        (score == probe->best_score && state->begin_edge > probe->best_edge)) {
        probe->best_score = score;
        probe->best_edge = state->begin_edge;
    }
    return TRUE;
}

/* The innermost shown state at a time, or the one on a row. */
static RlItem find_at(const Site *site, int64_t time_ns, int32_t row, Purpose purpose) {
    Probe probe = {site, time_ns, row, purpose, 0, 0};
    g_auto(RlCursor) cursor = {0};
    rl_cursor_foreach_state(&cursor, site->lane, (RlRange){time_ns, time_ns}, probe_state, &probe);
    return probe.best_score > 0 ? get_item(site, RL_ITEM_STATE, probe.best_edge) : NOWHERE;
}

static RlItem find_in_view(const Site *site, int direction) {
    const RlRange range = rl_view_state_to_run(site->state, site->run, site->state->range);
    const int64_t start_ns = direction > 0 ? range.from_ns : range.to_ns;
    const RlItem item = scan_states_from_time(site, start_ns, direction);
    if (item.kind != RL_ITEM_NONE && site->lane->time_ns[item.index] >= range.from_ns &&
        site->lane->time_ns[item.index] <= range.to_ns)
        return item;
    return find_at(site, range.from_ns, RL_INNERMOST, FOR_ANY);
}

static RlItem find_start(const RlViewState *state, int direction) {
    const RlTracks *tracks = state->tracks;
    for (const RlPanel *panel = tracks->panels; panel < tracks->panels + tracks->n_panels;
         panel++) {
        if (panel->is_pinned)
            continue;
        /* A track that is mostly scrolled away does not count as in view. */
        for (size_t i = (size_t)(state->lane_scroll * (double)panel->n_tracks + 0.5);
             i < panel->n_tracks; i++) {
            const RlTrack *track = &tracks->tracks[panel->first_track + i];
            for (uint32_t k = 0; k < track->n_lanes; k++) {
                const Site site = get_site(state, track->run, tracks->lanes[track->first + k]);
                const RlItem item = find_in_view(&site, direction);
                if (item.kind != RL_ITEM_NONE)
                    return item;
            }
        }
    }
    return NOWHERE;
}

static RlItem step_along(const Site *site, const RlItem *from, int direction) {
    if (from->kind == RL_ITEM_STATE)
        return scan_states(site, from->index + (size_t)direction, direction);
    return scan_states_from_time(
        site, rl_item_get_range(from, site->state->runs[from->run]).from_ns, direction);
}

static RlItem find_on_track(const RlViewState *state, const RlTrack *track, int64_t view_ns) {
    const int64_t time_ns = rl_view_state_to_clock(state, track->run, view_ns);
    RlItem nearest = NOWHERE;
    int64_t nearest_ns = INT64_MAX;
    for (uint32_t k = 0; k < track->n_lanes; k++) {
        const Site site = get_site(state, track->run, state->tracks->lanes[track->first + k]);
        const RlItem item = find_at(&site, time_ns, track->depth, FOR_ANY);
        /* A call stack's lower rows are often empty, and leaving the time for them would surprise.
         */
        if (item.kind != RL_ITEM_NONE || track->depth > 0)
            return item;
        for (int direction = -1; direction <= 1; direction += 2) {
            const RlItem near = scan_states_from_time(&site, time_ns, direction);
            if (near.kind == RL_ITEM_NONE)
                continue;
            const RlRange range = rl_item_get_range(&near, state->runs[track->run]);
            const int64_t gap_ns = MAX(range.from_ns - time_ns, time_ns - range.to_ns);
            if (gap_ns < nearest_ns) {
                nearest_ns = gap_ns;
                nearest = near;
            }
        }
    }
    return nearest;
}

static RlItem step_across(const Site *site, const RlItem *from, int direction) {
    const RlViewState *state = site->state;
    const RlTracks *tracks = state->tracks;
    const int32_t row =
        from->kind == RL_ITEM_STATE ? (int32_t)rl_lane_get_row(site->lane, from->index) : 0;
    const size_t own = rl_tracks_find(tracks, from->run, from->lane, row);
    if (own == RL_NO_TRACK)
        return find_start(state, 1);
    RlRange range =
        rl_view_state_from_run(state, from->run, rl_item_get_range(from, state->runs[from->run]));
    if (range.from_ns <= state->range.to_ns && range.to_ns >= state->range.from_ns)
        range = (RlRange){MAX(range.from_ns, state->range.from_ns),
                          MIN(range.to_ns, state->range.to_ns)};
    const int64_t middle_ns = range.from_ns + (range.to_ns - range.from_ns) / 2;
    for (size_t i = own + (size_t)direction; i < tracks->n_tracks; i += (size_t)direction) {
        if (rl_tracks_get_panel(tracks, i)->is_pinned)
            continue;
        const RlItem item = find_on_track(state, &tracks->tracks[i], middle_ns);
        if (item.kind != RL_ITEM_NONE && !rl_item_equal(&item, from))
            return item;
    }
    return NOWHERE;
}

static RlItem get_arrow_item(guint run, const RlArrow *arrow) {
    return (RlItem){.kind = RL_ITEM_ARROW, .run = run, .lane = arrow->send_lane, .arrow = *arrow};
}

static gint compare_arrows(const RlArrow *a, const RlArrow *b) {
    return a->send_ns != b->send_ns   ? RL_COMPARE(a->send_ns, b->send_ns)
           : a->recv_ns != b->recv_ns ? RL_COMPARE(a->recv_ns, b->recv_ns)
                                      : RL_COMPARE(a->bytes, b->bytes);
}

static RlItem step_arrows(const RlViewState *state, const RlItem *from, int direction) {
    const RlRun *run = state->runs[from->run];
    const RlArrow *own = &from->arrow, *best = NULL;
    const RlKind kind = {.flags = own->flags, .tag = own->tag};
    for (const RlArrowBin *bin = run->arrow_bins; bin < run->arrow_bins + run->n_arrow_bins;
         bin++) {
        const int64_t bound_ns = best ? best->send_ns : direction * RL_TIME_LIMIT_NS;
        size_t first, end;
        rl_arrow_bin_find(bin, (RlRange){MIN(own->send_ns, bound_ns), MAX(own->send_ns, bound_ns)},
                          &first, &end);
        for (const RlArrow *arrow = bin->arrows + first; arrow < bin->arrows + end; arrow++)
            if (arrow->send_lane == own->send_lane && arrow->recv_lane == own->recv_lane &&
                rl_kind_has_arrow(&kind, arrow) &&
                rl_arrow_is_within(arrow, &state->arrow_limits) &&
                compare_arrows(arrow, own) * direction > 0 &&
                (!best || compare_arrows(arrow, best) * direction < 0))
                best = arrow;
    }
    return best ? get_arrow_item(from->run, best) : NOWHERE;
}

static gboolean is_alike(const RlLane *lane, const RlItem *item, size_t other) {
    if (item->kind == RL_ITEM_STATE)
        return rl_lane_is_begin(lane, other) && lane->top[other] == lane->top[item->index];
    if (item->kind == RL_ITEM_EVENT)
        return lane->events[other].category == lane->events[item->index].category;
    return lane->leftovers[other].kind == lane->leftovers[item->index].kind &&
           lane->leftovers[other].category == lane->leftovers[item->index].category;
}

static RlItem step_kind(const Site *site, const RlItem *from, int direction) {
    if (from->kind == RL_ITEM_ARROW)
        return step_arrows(site->state, from, direction);
    if (!is_shown(site, rl_item_get_category(from, site->state->runs[from->run])))
        return NOWHERE;
    const size_t length = from->kind == RL_ITEM_STATE   ? site->lane->n_edges
                          : from->kind == RL_ITEM_EVENT ? site->lane->n_events
                                                        : site->lane->n_leftovers;
    for (size_t i = from->index + (size_t)direction; i < length; i += (size_t)direction)
        if (is_alike(site->lane, from, i))
            return get_item(site, from->kind, i);
    return NOWHERE;
}

static RlItem find_longest(const Site *site, const RlItem *from) {
    const RlRun *run = site->state->runs[from->run];
    RlKind kind;
    if (!rl_item_get_kind(from, run, &kind) || !is_shown(site, rl_item_get_category(from, run)))
        return NOWHERE;
    const RlDurations durations = rl_durations_compute(run, site->state->filter, &kind, 0);
    if (durations.count == 0)
        return NOWHERE;
    if (durations.longest_arrow)
        return get_arrow_item(from->run, durations.longest_arrow);
    const Site longest = get_site(site->state, from->run, durations.longest_lane);
    return get_item(&longest, RL_ITEM_STATE, durations.longest_edge);
}

static RlItem find_parent(const Site *site, const RlItem *from) {
    if (from->kind == RL_ITEM_ARROW)
        return NOWHERE;
    const RlRange range = rl_item_get_range(from, site->state->runs[from->run]);
    if (from->kind != RL_ITEM_STATE)
        return find_at(site, range.from_ns, RL_INNERMOST, FOR_ANY);
    g_auto(RlCursor) cursor = {0};
    rl_cursor_seek(&cursor, site->lane, from->index);
    g_autoptr(GArray) open = rl_cursor_dup_open_states(&cursor);
    for (guint i = open->len; i-- > 0;) {
        const RlState *outer = &g_array_index(open, RlState, i);
        if (outer->end_ns >= range.to_ns && is_shown(site, outer->category))
            return get_item(site, RL_ITEM_STATE, outer->begin_edge);
    }
    return NOWHERE;
}

RlItem rl_navigate_to_time(const RlViewState *state, guint run, uint32_t lane, int64_t time_ns) {
    const Site site = get_site(state, run, lane);
    return find_at(&site, time_ns, RL_INNERMOST, FOR_ANY);
}

static RlItem find_call(const RlViewState *state, guint run, const RlArrow *arrow, Purpose end) {
    const Site site = get_site(state, run, end == FOR_SEND ? arrow->send_lane : arrow->recv_lane);
    return find_at(&site, end == FOR_SEND ? arrow->send_ns : arrow->recv_ns, RL_INNERMOST, end);
}

/* The first message that a call sent, or of those that it received the one sent last, for which it
 * waited. */
static const RlArrow *find_message(const RlViewState *state, const RlItem *call, Purpose end) {
    const RlRun *run = state->runs[call->run];
    const RlRange range = rl_item_get_range(call, run);
    const int direction = end == FOR_SEND ? 1 : -1;
    const RlArrow *best = NULL;
    for (const RlArrowBin *bin = run->arrow_bins; bin < run->arrow_bins + run->n_arrow_bins;
         bin++) {
        size_t first, last;
        rl_arrow_bin_find(bin, range, &first, &last);
        for (const RlArrow *arrow = bin->arrows + first; arrow < bin->arrows + last; arrow++) {
            const int64_t time_ns = end == FOR_SEND ? arrow->send_ns : arrow->recv_ns;
            if ((end == FOR_SEND ? arrow->send_lane : arrow->recv_lane) != call->lane ||
                time_ns < range.from_ns || time_ns > range.to_ns ||
                !rl_run_has_arrow_lanes(run, arrow) ||
                !rl_arrow_is_within(arrow, &state->arrow_limits))
                continue;
            if (best && compare_arrows(arrow, best) * direction >= 0)
                continue;
            const RlItem owner = find_call(state, call->run, arrow, end);
            if (rl_item_equal(&owner, call))
                best = arrow;
        }
    }
    return best;
}

static RlItem follow_message(const RlViewState *state, const RlItem *from, Purpose end) {
    if (from->kind == RL_ITEM_ARROW)
        return find_call(state, from->run, &from->arrow, end);
    const RlArrow *arrow = from->kind == RL_ITEM_STATE
                               ? find_message(state, from, end == FOR_SEND ? FOR_RECEIVE : FOR_SEND)
                               : NULL;
    if (!arrow)
        return NOWHERE;
    const RlItem call = find_call(state, from->run, arrow, end);
    return call.kind != RL_ITEM_NONE ? call : get_arrow_item(from->run, arrow);
}

RlItem rl_navigate(const RlViewState *state, const RlItem *from, RlMove move) {
    if (move == RL_MOVE_PREVIOUS_MATCH || move == RL_MOVE_NEXT_MATCH)
        return rl_search_step(state, from, move == RL_MOVE_NEXT_MATCH ? 1 : -1);
    if (from->kind == RL_ITEM_NONE)
        return move <= RL_MOVE_LANE_BELOW
                   ? find_start(state, move == RL_MOVE_PREVIOUS_STATE ? -1 : 1)
                   : NOWHERE;
    const Site site = get_site(state, from->run, from->lane);
    switch (move) {
    case RL_MOVE_PREVIOUS_STATE:
    case RL_MOVE_NEXT_STATE: {
        const int direction = move == RL_MOVE_NEXT_STATE ? 1 : -1;
        return state->tracks->by_lane[from->run][from->lane] == RL_NO_TRACK
                   ? find_start(state, direction)
                   : step_along(&site, from, direction);
    }
    case RL_MOVE_LANE_ABOVE:
    case RL_MOVE_LANE_BELOW:
        return step_across(&site, from, move == RL_MOVE_LANE_BELOW ? 1 : -1);
    case RL_MOVE_PREVIOUS_OF_KIND:
    case RL_MOVE_NEXT_OF_KIND:
        return step_kind(&site, from, move == RL_MOVE_NEXT_OF_KIND ? 1 : -1);
    case RL_MOVE_LONGEST_OF_KIND:
        return find_longest(&site, from);
    case RL_MOVE_PARENT:
        return find_parent(&site, from);
    default:
        return follow_message(state, from, move == RL_MOVE_TO_SENDER ? FOR_SEND : FOR_RECEIVE);
    }
}
