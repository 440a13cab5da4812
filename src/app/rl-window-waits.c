/* The actions that put the wait analysis on the timeline. */
#include "app/rl-actions.h"
#include "app/rl-query.h"
#include "app/rl-window-private.h"
#include "view/rl-navigation.h"

#include <glib/gi18n.h>

/* Says why a mark that was just turned on does not show, or not yet. */
static void explain(RlWindow *self) {
    const RlViewState *state = rl_view_get_state(self->view);
    const RlRun *a = state->runs[0], *b = state->runs[state->n_runs - 1];
    const char *text = !rl_run_has_mpi(a) && !rl_run_has_mpi(b)
                           ? _("There are no MPI calls, and so no waits and no critical path")
                       : state->tracks->arrangement == RL_DIFFERENCE
                           ? _("Waits and the critical path are not drawn on a difference map")
                       : !rl_waits_are_at_hand(a) || !rl_waits_are_at_hand(b)
                           ? _("Finding the waits…")
                           : NULL;
    if (text)
        rl_window_show_toast(self, text);
}

static void on_mark(GSimpleAction *action, GVariant *value, gpointer data) {
    RlWindow *self = data;
    RlWaitMarks marks = rl_view_get_state(self->view)->wait_marks;
    *(action == rl_actions_get(self, "shade-waits") ? &marks.shades_waits : &marks.shows_path) =
        g_variant_get_boolean(value);
    rl_view_set_wait_marks(self->view, &marks);
    if (g_variant_get_boolean(value))
        explain(self);
}

/* Arrows cross most waits and take the click, so one stands for the call that receives it. */
static void on_why(RlWindow *self, int unused G_GNUC_UNUSED) {
    const RlViewState *state = rl_view_get_state(self->view);
    const RlItem call = state->selected.kind == RL_ITEM_ARROW
                            ? rl_navigate(state, &state->selected, RL_MOVE_TO_RECEIVER)
                            : state->selected;
    if (call.kind != RL_ITEM_STATE) {
        rl_window_show_toast(
            self, call.kind == RL_ITEM_LEFTOVER
                      ? _("What never ended or found no partner is left out of the waits")
                      : _("First select a call that waits"));
        return;
    }
    rl_view_select(self->view, &call);
    const RlRun *run = rl_view_get_state(self->view)->runs[call.run];
    const RlQuestion why =
        rl_question_at(run, call.run, call.lane, rl_item_get_range(&call, run).from_ns);
    rl_why_bar_ask(self->why_bar, &why);
}

static void on_to_cause(RlWindow *self, int unused G_GNUC_UNUSED) {
    rl_why_bar_go_to_cause(self->why_bar);
}

static gpointer find_waits(const RlViewState *state) {
    for (guint r = 0; r < state->n_runs; r++)
        if (rl_wait_marks_need(&state->wait_marks, r))
            rl_waits_get(state->runs[r]);
    return NULL;
}

static void announce_waits(GtkWidget *timeline, gpointer answer G_GNUC_UNUSED,
                           const RlViewState *state G_GNUC_UNUSED) {
    rl_view_look_for_waits(RL_WINDOW(gtk_widget_get_root(timeline))->view);
}

static void on_view_changed(RlWindow *self, guint changes) {
    if (!(changes & RL_VIEW_WAIT_MARKS))
        return;
    const RlViewState *state = rl_view_get_state(self->view);
    const struct {
        const char *name;
        gboolean is_on;
    } marks[] = {{"shade-waits", state->wait_marks.shades_waits},
                 {"critical-path", state->wait_marks.shows_path}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        GSimpleAction *action = rl_actions_get(self, marks[i].name);
        g_simple_action_set_state(action, g_variant_new_boolean(marks[i].is_on));
        g_simple_action_set_enabled(action, rl_view_state_has_timeline(state));
    }
}

void rl_window_add_wait_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"why", on_why, 0, RL_NEEDS_TIMELINE},
        {"to-cause", on_to_cause, 0, RL_NEEDS_TIMELINE},
    };
    static const GActionEntry entries[] = {
        {.name = "shade-waits", .state = "false", .change_state = on_mark},
        {.name = "critical-path", .state = "false", .change_state = on_mark},
    };
    static const RlQuery query = {RL_VIEW_WAIT_MARKS, find_waits, announce_waits, NULL};
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    rl_query_attach(&query, GTK_WIDGET(self->timeline), self->view);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
    on_view_changed(self, RL_VIEW_WAIT_MARKS);
}
