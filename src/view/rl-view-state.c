#include "view/rl-view-state.h"

#include <glib/gi18n.h>

RlViewState *rl_view_state_copy(const RlViewState *state) {
    for (guint r = 0; r < state->n_runs; r++)
        rl_run_ref(state->runs[r]);
    if (state->filter)
        rl_filter_ref(state->filter);
    rl_alignment_ref(state->alignment);
    rl_tracks_ref(state->tracks);
    rl_palette_ref(state->palette);
    g_array_ref(state->notes);
    return g_memdup2(state, sizeof *state);
}

void rl_view_state_free(RlViewState *state) {
    for (guint r = 0; r < state->n_runs; r++)
        rl_run_unref(state->runs[r]);
    g_clear_pointer(&state->filter, rl_filter_unref);
    rl_alignment_unref(state->alignment);
    rl_tracks_unref(state->tracks);
    rl_palette_unref(state->palette);
    g_array_unref(state->notes);
    g_free(state);
}

RlRange rl_view_state_get_whole(const RlViewState *state) {
    RlRange whole = state->n_runs > 0 ? state->runs[0]->span : (RlRange){0, 0};
    for (guint r = 1; r < state->n_runs; r++) {
        const RlRange span = rl_view_state_from_run(state, r, state->runs[r]->span);
        whole = (RlRange){MIN(whole.from_ns, span.from_ns), MAX(whole.to_ns, span.to_ns)};
    }
    if (whole.from_ns == whole.to_ns)
        whole = (RlRange){whole.from_ns - 500, whole.to_ns + 500};
    return (RlRange){MAX(whole.from_ns, -RL_TIME_LIMIT_NS), MIN(whole.to_ns, RL_TIME_LIMIT_NS)};
}

char *rl_view_state_dup_run_name(const RlViewState *state, guint run) {
    return rl_run_dup_name(state->runs[run], state->n_runs > 1 ? state->runs[1 - run] : NULL);
}

char *rl_view_state_dup_title(const RlViewState *state) {
    g_autofree char *a = rl_view_state_dup_run_name(state, 0);
    g_autofree char *b = state->n_runs > 1 ? rl_view_state_dup_run_name(state, 1) : NULL;
    return b ? g_strdup_printf(_("%s and %s"), a, b) : g_steal_pointer(&a);
}

char *rl_view_state_dup_absence(const RlViewState *state, guint run) {
    const RlRange span = state->runs[run]->span,
                  range = rl_view_state_to_run(state, run, state->range);
    const gboolean has_ended = span.to_ns < range.from_ns;
    if (state->runs[run]->n_lanes == 0 || (!has_ended && span.from_ns <= range.to_ns))
        return NULL;
    g_autofree char *time = rl_time_dup_duration(has_ended ? span.to_ns : span.from_ns);
    if (state->n_runs == 1)
        return g_strdup_printf(has_ended ? _("The run ended at %s") : _("The run starts at %s"),
                               time);
    /* Translators: the first %s is A or B, the second a time. */
    return g_strdup_printf(has_ended ? _("%s ended at %s") : _("%s starts at %s"),
                           run == 0 ? "A" : "B", time);
}

const char *rl_view_state_check_note(const RlViewState *state, const RlNote *note) {
    if (note->run >= state->n_runs)
        return _("there is no second run");
    const RlRange range = rl_view_state_from_run(state, note->run, note->range);
    if (range.to_ns < state->range.from_ns || range.from_ns > state->range.to_ns)
        return _("its time is outside the range");
    if (note->kind != RL_NOTE_CALLOUT)
        return NULL;
    const uint32_t lane = rl_run_find_lane(state->runs[note->run], note->rank, note->thread);
    if (lane == RL_NO_LANE)
        return _("the run has no such lane");
    return state->tracks->by_lane[note->run][lane] == RL_NO_TRACK ? _("the filter hides its lane")
                                                                  : NULL;
}
