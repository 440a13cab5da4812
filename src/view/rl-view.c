#include "view/rl-view.h"

enum { MIN_SPAN_NS = 10, MIN_VISIBLE_TRACKS = 2 };

struct _RlView {
    GObject parent;
    RlViewState *state;
};
G_DEFINE_FINAL_TYPE(RlView, rl_view, G_TYPE_OBJECT)

static GParamSpec *filter_property;
static guint changed_signal;

static void emit(RlView *self, guint changes) { g_signal_emit(self, changed_signal, 0, changes); }

RlView *rl_view_new(void) { return g_object_new(RL_TYPE_VIEW, NULL); }

const RlViewState *rl_view_get_state(RlView *self) { return self->state; }

static void set_lanes(RlViewState *state, double zoom, double scroll) {
    size_t most = 0;
    for (guint i = 0; i < state->tracks->n_panels; i++)
        most = MAX(most, state->tracks->panels[i].n_tracks);
    state->lane_zoom = CLAMP(zoom, 1, MAX(1, (double)most / MIN_VISIBLE_TRACKS));
    state->lane_scroll = CLAMP(scroll, 0, 1 - 1 / state->lane_zoom);
}

static void rebuild_tracks(RlViewState *state) {
    g_clear_pointer(&state->tracks, rl_tracks_unref);
    state->tracks = rl_tracks_new(state->runs, state->n_runs, state->filter);
    set_lanes(state, 1, 0);
}

static RlViewState *new_state(RlRun *a, RlRun *b, RlFilter *filter) {
    RlViewState *state = g_new0(RlViewState, 1);
    if (a)
        state->runs[state->n_runs++] = rl_run_ref(a);
    if (a && b) {
        state->runs[state->n_runs++] = rl_run_ref(b);
        state->offsets_ns[1] = b->span.from_ns - a->span.from_ns;
    }
    state->range = rl_view_state_get_whole(state);
    state->filter = filter ? rl_filter_ref(filter) : NULL;
    state->palette = rl_palette_new(state->runs, state->n_runs);
    state->notes = rl_notes_new();
    rebuild_tracks(state);
    return state;
}

void rl_view_set_runs(RlView *self, RlRun *a, RlRun *b) {
    g_autoptr(RlViewState) old = self->state;
    self->state = new_state(a, b, old->filter);
    for (guint i = 0; i < old->notes->len; i++) {
        RlNote note = g_array_index(old->notes, RlNote, i);
        if (self->state->runs[note.run] != old->runs[note.run])
            continue;
        note.text = g_strdup(note.text);
        g_array_append_val(self->state->notes, note);
    }
    emit(self, G_MAXUINT);
}

void rl_view_replace_run(RlView *self, guint index, RlRun *run) {
    g_autoptr(RlViewState) old = self->state;
    RlViewState *state = self->state =
        new_state(index == 0 ? run : old->runs[0], index == 1 ? run : old->runs[1], old->filter);
    const RlRange whole = state->range, old_whole = rl_view_state_get_whole(old);
    if (memcmp(&old->range, &old_whole, sizeof whole) != 0 && old->range.from_ns < whole.to_ns &&
        old->range.to_ns > whole.from_ns)
        state->range = old->range;
    set_lanes(state, old->lane_zoom, old->lane_scroll);
    g_array_unref(state->notes);
    state->notes = g_array_ref(old->notes);
    emit(self, G_MAXUINT);
}

void rl_view_set_filter(RlView *self, RlFilter *filter) {
    RlViewState *state = self->state;
    if (filter == state->filter)
        return;
    g_clear_pointer(&state->filter, rl_filter_unref);
    state->filter = filter ? rl_filter_ref(filter) : NULL;
    rebuild_tracks(state);
    g_object_notify_by_pspec(G_OBJECT(self), filter_property);
    emit(self, RL_VIEW_TRACKS | RL_VIEW_SCROLL);
}

void rl_view_set_notes(RlView *self, GArray *notes) {
    g_array_ref(notes);
    g_array_unref(self->state->notes);
    self->state->notes = notes;
    emit(self, RL_VIEW_NOTES);
}

void rl_view_set_range(RlView *self, RlRange range) {
    g_return_if_fail(range.from_ns < range.to_ns);
    if (range.from_ns == self->state->range.from_ns && range.to_ns == self->state->range.to_ns)
        return;
    self->state->range = range;
    emit(self, RL_VIEW_RANGE);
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

void rl_view_fit(RlView *self) {
    set_lanes(self->state, 1, 0);
    self->state->range = rl_view_state_get_whole(self->state);
    emit(self, RL_VIEW_RANGE | RL_VIEW_SCROLL);
}

gboolean rl_view_zoom_to_selection(RlView *self) {
    const RlViewState *state = self->state;
    if (state->has_marked) {
        rl_view_move_to(self, state->marked);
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
    rl_view_move_to(self, (RlRange){range.from_ns - margin_ns, range.to_ns + margin_ns});
    return TRUE;
}

void rl_view_zoom_lanes(RlView *self, double factor, double anchor) {
    RlViewState *state = self->state;
    const double held = state->lane_scroll + anchor / state->lane_zoom;
    set_lanes(state, state->lane_zoom * factor, 0);
    rl_view_set_lane_scroll(self, held - anchor / state->lane_zoom);
}

void rl_view_set_lane_scroll(RlView *self, double scroll) {
    set_lanes(self->state, self->state->lane_zoom, scroll);
    emit(self, RL_VIEW_SCROLL);
}

void rl_view_select(RlView *self, const RlItem *item) {
    self->state->selected = item ? *item : (RlItem){0};
    emit(self, RL_VIEW_SELECTED);
}

void rl_view_mark(RlView *self, const RlRange *range) {
    self->state->has_marked = range && range->from_ns != range->to_ns;
    if (range)
        self->state->marked =
            (RlRange){MIN(range->from_ns, range->to_ns), MAX(range->from_ns, range->to_ns)};
    emit(self, RL_VIEW_MARKED);
}

static void rl_view_get_property(GObject *object, guint id G_GNUC_UNUSED, GValue *value,
                                 GParamSpec *spec G_GNUC_UNUSED) {
    g_value_set_pointer(value, RL_VIEW(object)->state->filter);
}

static void rl_view_set_property(GObject *object, guint id G_GNUC_UNUSED, const GValue *value,
                                 GParamSpec *spec G_GNUC_UNUSED) {
    rl_view_set_filter(RL_VIEW(object), g_value_get_pointer(value));
}

static void rl_view_finalize(GObject *object) {
    rl_view_state_free(RL_VIEW(object)->state);
    G_OBJECT_CLASS(rl_view_parent_class)->finalize(object);
}

static void rl_view_class_init(RlViewClass *klass) {
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->get_property = rl_view_get_property;
    object_class->set_property = rl_view_set_property;
    object_class->finalize = rl_view_finalize;
    filter_property = g_param_spec_pointer(
        "filter", NULL, NULL, G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
    g_object_class_install_property(object_class, 1, filter_property);
    changed_signal = g_signal_new("changed", RL_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void rl_view_init(RlView *self) { self->state = new_state(NULL, NULL, NULL); }
