#include "view/rl-view-notes.h"
#include "view/rl-view-private.h"

G_DEFINE_FINAL_TYPE(RlView, rl_view, G_TYPE_OBJECT)

static GParamSpec *filter_property;
static guint changed_signal;

void rl_view_emit(RlView *self, guint changes) { g_signal_emit(self, changed_signal, 0, changes); }

RlView *rl_view_new(void) { return g_object_new(RL_TYPE_VIEW, NULL); }

const RlViewState *rl_view_get_state(RlView *self) { return self->state; }

static void rebuild_tracks(RlView *self, double zoom, double scroll) {
    RlViewState *state = self->state;
    g_clear_pointer(&state->tracks, rl_tracks_unref);
    state->tracks = rl_tracks_new(state->runs, state->n_runs, state->filter, &self->lane_choices);
    rl_view_clamp_lanes(state, zoom, scroll);
}

static RlAlignment *align_starts(const RlViewState *state) {
    return state->n_runs > 1
               ? rl_alignment_new_shift(RL_ALIGN_START, NULL, state->runs[0]->span.from_ns,
                                        state->runs[1]->span.from_ns)
               : rl_alignment_new_shift(RL_ALIGN_START, NULL, 0, 0);
}

/* Returns the state before. */
static RlViewState *start_afresh(RlView *self, RlRun *a, RlRun *b) {
    RlViewState *old = self->state, *state = self->state = g_new0(RlViewState, 1);
    if (a)
        state->runs[state->n_runs++] = rl_run_ref(a);
    if (a && b)
        state->runs[state->n_runs++] = rl_run_ref(b);
    state->alignment = align_starts(state);
    state->range = rl_view_state_get_whole(state);
    state->filter = old && old->filter ? rl_filter_ref(old->filter) : NULL;
    state->arrow_limits = old ? old->arrow_limits : RL_ARROW_LIMITS_NONE;
    state->hides_arrows = old && old->hides_arrows;
    state->wait_marks.shades_waits = old && old->wait_marks.shades_waits;
    state->wait_marks.shows_path = old && old->wait_marks.shows_path;
    self->known_waits = 0;
    state->palette = rl_palette_new(state->runs, state->n_runs, &self->look);
    state->notes = rl_notes_new();
    rebuild_tracks(self, 1, 0);
    g_array_set_size(self->past, 0);
    g_array_set_size(self->future, 0);
    self->moved_at_us = 0;
    return old;
}

static void keep_note(RlViewState *state, RlNote note, guint run) {
    note.run = run;
    rl_notes_add(state->notes, &note);
}

void rl_view_set_runs(RlView *self, RlRun *a, RlRun *b) {
    g_autoptr(RlViewState) old = start_afresh(self, a, b);
    for (guint i = 0; i < old->notes->len; i++) {
        const RlNote note = g_array_index(old->notes, RlNote, i);
        if (self->state->runs[note.run] == old->runs[note.run])
            keep_note(self->state, note, note.run);
    }
    rl_view_reset_edits(self, old->n_runs == 1 && old->runs[0] == a, FALSE);
    rl_view_emit(self, G_MAXUINT);
}

/* The new run A was the old run `first`. */
static void carry_over(RlView *self, const RlViewState *old, guint first) {
    RlViewState *state = self->state;
    const RlAlignment *before = old->alignment;
    RlAlignment *alignment = NULL;
    if (before->kind == RL_ALIGN_ITERATION)
        alignment = rl_alignment_new_iterations(state->runs[0], state->runs[1], before->name);
    else if (before->kind != RL_ALIGN_START)
        alignment = rl_alignment_new_shift(before->kind, before->name, before->times_ns[first][0],
                                           before->times_ns[1 - first][0]);
    if (alignment) {
        rl_alignment_unref(state->alignment);
        state->alignment = alignment;
    }
    const RlRange whole = rl_view_state_get_whole(state), old_whole = rl_view_state_get_whole(old);
    const RlRange kept = rl_view_state_to_run(old, first, old->range);
    const gboolean was_whole = memcmp(&old->range, &old_whole, sizeof whole) == 0;
    state->range =
        !was_whole && kept.from_ns < MIN(kept.to_ns, whole.to_ns) && kept.to_ns > whole.from_ns
            ? kept
            : whole;
    rl_view_clamp_lanes(state, old->lane_zoom, old->lane_scroll);
    for (guint i = 0; i < old->notes->len; i++)
        keep_note(state, g_array_index(old->notes, RlNote, i),
                  g_array_index(old->notes, RlNote, i).run ^ first);
    rl_view_reset_edits(self, TRUE, first == 1);
    rl_view_emit(self, G_MAXUINT);
}

void rl_view_replace_runs(RlView *self, RlRun *a, RlRun *b) {
    g_autoptr(RlViewState) old = start_afresh(self, a, b);
    carry_over(self, old, 0);
}

void rl_view_replace_run(RlView *self, guint index, RlRun *run) {
    rl_view_replace_runs(self, index == 0 ? run : self->state->runs[0],
                         index == 1 ? run : self->state->runs[1]);
}

void rl_view_swap_runs(RlView *self) {
    g_return_if_fail(self->state->n_runs == 2);
    g_autoptr(RlViewState) old = start_afresh(self, self->state->runs[1], self->state->runs[0]);
    self->state->wait_marks.why = old->wait_marks.why;
    self->state->wait_marks.why.run ^= old->wait_marks.why.is_asked ? 1 : 0;
    carry_over(self, old, 1);
}

void rl_view_set_filter(RlView *self, RlFilter *filter) {
    RlViewState *state = self->state;
    if (filter == state->filter)
        return;
    g_clear_pointer(&state->filter, rl_filter_unref);
    state->filter = filter ? rl_filter_ref(filter) : NULL;
    rebuild_tracks(self, 1, 0);
    g_object_notify_by_pspec(G_OBJECT(self), filter_property);
    rl_view_emit(self, RL_VIEW_FILTER | RL_VIEW_TRACKS | RL_VIEW_SCROLL);
}

void rl_view_set_notes(RlView *self, GArray *notes) {
    g_array_ref(notes);
    g_array_unref(self->state->notes);
    self->state->notes = notes;
    rl_view_reset_edits(self, FALSE, FALSE);
    rl_view_emit(self, RL_VIEW_NOTES);
}

void rl_view_set_arrow_limits(RlView *self, const RlArrowLimits *limits) {
    self->state->arrow_limits = *limits;
    rl_view_emit(self, RL_VIEW_ARROWS);
}

void rl_view_set_hides_arrows(RlView *self, gboolean hides_arrows) {
    self->state->hides_arrows = hides_arrows;
    rl_view_emit(self, RL_VIEW_ARROWS);
}

void rl_view_set_wait_marks(RlView *self, const RlWaitMarks *marks) {
    self->state->wait_marks = *marks;
    self->state->wait_marks.why.is_asked &= marks->why.run < self->state->n_runs;
    rl_view_emit(self, RL_VIEW_WAIT_MARKS);
}

void rl_view_look_for_waits(RlView *self) {
    const guint before = self->known_waits;
    for (guint r = 0; r < self->state->n_runs; r++)
        self->known_waits |= (guint)(rl_waits_peek(self->state->runs[r]) != NULL) << r;
    if (self->known_waits != before)
        rl_view_emit(self, RL_VIEW_WAITS_KNOWN);
}

void rl_view_set_alignment(RlView *self, RlAlignment *alignment) {
    RlViewState *state = self->state;
    const RlRange whole = rl_view_state_get_whole(state);
    g_autoptr(RlAlignment) old = state->alignment;
    state->alignment = alignment ? rl_alignment_ref(alignment) : align_starts(state);
    /* While B is being dragged, A must hold still. */
    const RlRange new_whole = rl_view_state_get_whole(state);
    if (state->alignment->kind != RL_ALIGN_HAND &&
        (memcmp(&state->range, &whole, sizeof whole) == 0 ||
         state->range.from_ns >= new_whole.to_ns || state->range.to_ns <= new_whole.from_ns))
        state->range = new_whole;
    rl_view_emit(self, RL_VIEW_ALIGNMENT | RL_VIEW_RANGE);
}

RlLook *rl_view_get_look(RlView *self) { return &self->look; }

void rl_view_apply_look(RlView *self) {
    rl_palette_unref(self->state->palette);
    self->state->palette = rl_palette_new(self->state->runs, self->state->n_runs, &self->look);
    rl_view_emit(self, RL_VIEW_LOOK);
}

RlLaneChoices *rl_view_get_lane_choices(RlView *self) { return &self->lane_choices; }

void rl_view_apply_lane_choices(RlView *self) {
    rebuild_tracks(self, self->state->lane_zoom, self->state->lane_scroll);
    rl_view_emit(self, RL_VIEW_TRACKS | RL_VIEW_SCROLL);
}

RlFigureOptions *rl_view_get_figure_options(RlView *self) { return &self->figure_options; }

void rl_view_select(RlView *self, const RlItem *item) {
    self->state->selected = item ? *item : (RlItem){0};
    self->selected_note = RL_NO_NOTE;
    rl_view_emit(self, RL_VIEW_SELECTED);
}

void rl_view_mark(RlView *self, const RlRange *range) {
    self->state->has_marked = range && range->from_ns != range->to_ns;
    if (range)
        self->state->marked =
            (RlRange){MIN(range->from_ns, range->to_ns), MAX(range->from_ns, range->to_ns)};
    rl_view_emit(self, RL_VIEW_MARKED);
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
    RlView *self = RL_VIEW(object);
    rl_view_state_free(self->state);
    rl_look_clear(&self->look);
    rl_figure_options_clear(&self->figure_options);
    rl_lane_choices_clear(&self->lane_choices);
    g_array_unref(self->past);
    g_array_unref(self->future);
    g_ptr_array_unref(self->undo);
    g_ptr_array_unref(self->redo);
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
    g_signal_new("filter-dropped", RL_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void rl_view_init(RlView *self) {
    rl_look_init(&self->look);
    self->figure_options = RL_FIGURE_OPTIONS_INIT;
    rl_lane_choices_init(&self->lane_choices);
    self->past = g_array_new(FALSE, FALSE, sizeof(RlRange));
    self->future = g_array_new(FALSE, FALSE, sizeof(RlRange));
    self->undo = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->redo = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->selected_note = RL_NO_NOTE;
    start_afresh(self, NULL, NULL);
}
