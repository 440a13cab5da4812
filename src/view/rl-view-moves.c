/* The view's moves through time and across the lanes. */
#include "view/rl-view-private.h"

enum {
    MIN_SPAN_NS = 10,
    MIN_VISIBLE_TRACKS = 2,
    READABLE_TRACKS = 72,
    MAX_HISTORY = 200,
    BURST_US = 700000
};

void rl_view_clamp_lanes(RlViewState *state, double zoom, double scroll) {
    size_t most = 0;
    for (guint i = 0; i < state->tracks->n_panels; i++)
        most = MAX(most, state->tracks->panels[i].n_tracks);
    state->lane_zoom = CLAMP(zoom, 1, MAX(1, (double)most / MIN_VISIBLE_TRACKS));
    state->lane_scroll = CLAMP(scroll, 0, 1 - 1 / state->lane_zoom);
}

void rl_view_set_range(RlView *self, RlRange range) {
    g_return_if_fail(range.from_ns < range.to_ns);
    if (range.from_ns == self->state->range.from_ns && range.to_ns == self->state->range.to_ns)
        return;
    const int64_t now_us = g_get_monotonic_time();
    if (self->moved_at_us == 0 || now_us - self->moved_at_us > BURST_US)
        g_array_append_val(self->past, self->state->range);
    if (self->past->len > MAX_HISTORY)
        g_array_remove_index(self->past, 0);
    g_array_set_size(self->future, 0);
    self->moved_at_us = now_us;
    self->state->range = range;
    rl_view_emit(self, RL_VIEW_RANGE);
}

gboolean rl_view_can_go(RlView *self, int direction) {
    return (direction < 0 ? self->past : self->future)->len > 0;
}

void rl_view_go(RlView *self, int direction) {
    GArray *from = direction < 0 ? self->past : self->future,
           *to = direction < 0 ? self->future : self->past;
    if (from->len == 0)
        return;
    g_array_append_val(to, self->state->range);
    self->state->range = g_array_index(from, RlRange, from->len - 1);
    g_array_set_size(from, from->len - 1);
    self->moved_at_us = 0;
    rl_view_emit(self, RL_VIEW_RANGE);
}

void rl_view_move_to(RlView *self, RlRange range) {
    const RlRange whole = rl_view_state_get_whole(self->state);
    const int64_t wanted_ns = range.to_ns - range.from_ns;
    const int64_t span_ns = MIN(MAX(wanted_ns, MIN_SPAN_NS), whole.to_ns - whole.from_ns);
    const int64_t from_ns =
        CLAMP(range.from_ns + (wanted_ns - span_ns) / 2, whole.from_ns, whole.to_ns - span_ns);
    rl_view_set_range(self, (RlRange){from_ns, from_ns + span_ns});
}

void rl_view_zoom(RlView *self, double factor, double anchor) {
    const RlRange range = self->state->range, whole = rl_view_state_get_whole(self->state);
    const int64_t old_ns = range.to_ns - range.from_ns;
    const double wanted_ns = CLAMP((double)old_ns / factor, MIN_SPAN_NS,
                                   MAX((double)(whole.to_ns - whole.from_ns), MIN_SPAN_NS));
    /* Rounding away from the old span lets the smallest step take effect. */
    const int64_t span_ns = (int64_t)(factor > 1 ? floor(wanted_ns) : ceil(wanted_ns));
    const int64_t from_ns =
        range.from_ns + llround(CLAMP(anchor, 0, 1) * (double)(old_ns - span_ns));
    rl_view_move_to(self, (RlRange){from_ns, from_ns + span_ns});
}

void rl_view_pan(RlView *self, double n_widths) {
    const RlRange range = self->state->range;
    const double wanted_ns =
        MIN(fabs(n_widths) * (double)(range.to_ns - range.from_ns), (double)RL_TIME_LIMIT_NS);
    const int64_t shift_ns = (int64_t)copysign(ceil(wanted_ns), n_widths);
    rl_view_move_to(self, (RlRange){range.from_ns + shift_ns, range.to_ns + shift_ns});
}

void rl_view_jump_to(RlView *self, RlRange range) {
    self->moved_at_us = 0;
    rl_view_move_to(self, range);
    self->moved_at_us = 0;
}

void rl_view_fit(RlView *self) {
    rl_view_zoom_lanes(self, 0, 0);
    rl_view_jump_to(self, rl_view_state_get_whole(self->state));
}

gboolean rl_view_zoom_to_selection(RlView *self) {
    const RlViewState *state = self->state;
    if (state->has_marked) {
        rl_view_jump_to(self, state->marked);
        rl_view_mark(self, NULL);
        return TRUE;
    }
    const RlItem *item = &state->selected;
    if (item->kind == RL_ITEM_NONE)
        return FALSE;
    const RlRange range =
        rl_view_state_from_run(state, item->run, rl_item_get_range(item, state->runs[item->run]));
    const int64_t length_ns = range.to_ns - range.from_ns;
    const int64_t margin_ns =
        length_ns > 0 ? length_ns / 8 + 1 : (state->range.to_ns - state->range.from_ns) / 16;
    rl_view_jump_to(self, (RlRange){range.from_ns - margin_ns, range.to_ns + margin_ns});
    return TRUE;
}

void rl_view_reveal(RlView *self, const RlItem *item) {
    const RlViewState *state = self->state;
    const RlItem own = *item; /* It may lie in a pane's list, which the moves below can replace. */
    const RlRange range =
        rl_view_state_from_run(state, own.run, rl_item_get_range(&own, state->runs[own.run]));
    const int64_t length_ns = range.to_ns - range.from_ns,
                  shown_ns = state->range.to_ns - state->range.from_ns;
    const gboolean is_legible =
        length_ns == 0 || (length_ns > shown_ns / 200 && length_ns < shown_ns);
    const int64_t margin_ns =
        is_legible ? (shown_ns - length_ns) / 2
                   : MIN(length_ns, RL_TIME_LIMIT_NS / 8) * (length_ns < shown_ns ? 8 : 1) / 2;
    if (!is_legible || range.from_ns < state->range.from_ns || range.to_ns > state->range.to_ns)
        rl_view_jump_to(self, (RlRange){range.from_ns - margin_ns, range.to_ns + margin_ns});
    rl_view_reveal_lane(self, own.run, own.lane);
    rl_view_select(self, &own);
}

void rl_view_reveal_range(RlView *self, guint run, uint32_t lane, RlRange range) {
    const RlRange shown = self->state->range, own = rl_view_state_from_run(self->state, run, range);
    const int64_t length_ns = own.to_ns - own.from_ns, margin_ns = length_ns / 4;
    if (own.from_ns < shown.from_ns || own.to_ns > shown.to_ns ||
        length_ns < (shown.to_ns - shown.from_ns) / 8)
        rl_view_jump_to(self, (RlRange){own.from_ns - margin_ns, own.to_ns + margin_ns});
    rl_view_reveal_lane(self, run, lane);
}

void rl_view_reveal_lane(RlView *self, guint run, uint32_t lane) {
    RlViewState *state = self->state;
    if (state->tracks->by_lane[run][lane] == RL_NO_TRACK) {
        g_autoptr(RlFilter) dropped = rl_filter_ref(state->filter);
        rl_view_set_filter(self, NULL);
        g_signal_emit_by_name(self, "filter-dropped", dropped);
    }
    const uint32_t first = state->tracks->by_lane[run][lane],
                   last = rl_tracks_find(state->tracks, run, lane, RL_INNERMOST);
    const RlPanel *panel = rl_tracks_get_panel(state->tracks, first);
    const double n_tracks = (double)panel->n_tracks,
                 top = (double)(first - panel->first_track) / n_tracks;
    const double height = (last - first + 1) / n_tracks;
    const double n_readable =
        (double)READABLE_TRACKS / (state->tracks->arrangement == RL_STACKED ? state->n_runs : 1);
    const double zoom = MAX(state->lane_zoom, n_tracks / n_readable);
    if (zoom == state->lane_zoom && top >= state->lane_scroll &&
        top + height <= state->lane_scroll + 1 / zoom + 1e-9)
        return;
    rl_view_clamp_lanes(state, zoom, top - MAX(1 / zoom - height, 0) / 2);
    rl_view_emit(self, RL_VIEW_SCROLL);
}

void rl_view_zoom_lanes(RlView *self, double factor, double anchor) {
    RlViewState *state = self->state;
    const double held = state->lane_scroll + anchor / state->lane_zoom;
    rl_view_clamp_lanes(state, state->lane_zoom * factor, 0);
    rl_view_set_lane_scroll(self, held - anchor / state->lane_zoom);
}

void rl_view_set_lane_scroll(RlView *self, double scroll) {
    rl_view_clamp_lanes(self->state, self->state->lane_zoom, scroll);
    rl_view_emit(self, RL_VIEW_SCROLL);
}
