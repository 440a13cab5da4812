#include "app/rl-actions.h"

#include "view/rl-view-notes.h"

static void on_activate(GSimpleAction *action, GVariant *parameter G_GNUC_UNUSED, gpointer window) {
    const RlAction *row = g_object_get_data(G_OBJECT(action), "row");
    row->activate(window, row->argument);
}

static void update_enabled(GSimpleAction *action, guint changes G_GNUC_UNUSED, RlView *view) {
    const RlAction *row = g_object_get_data(G_OBJECT(action), "row");
    const RlViewState *state = rl_view_get_state(view);
    const gboolean is_met[] = {
        [RL_NEEDS_NOTHING] = TRUE,
        [RL_NEEDS_RUN] = state->n_runs > 0,
        [RL_NEEDS_ONLY_RUN] = state->n_runs == 1,
        [RL_NEEDS_TIMELINE] = rl_view_state_has_timeline(state),
        [RL_NEEDS_STATE] = state->selected.kind == RL_ITEM_STATE,
        [RL_NEEDS_ITEM_OF_TWO] = state->n_runs > 1 && (state->selected.kind == RL_ITEM_STATE ||
                                                       state->selected.kind == RL_ITEM_EVENT),
        [RL_NEEDS_PAST] = rl_view_can_go(view, -1),
        [RL_NEEDS_FUTURE] = rl_view_can_go(view, 1),
        [RL_NEEDS_NOTE] = rl_view_get_selected_note(view) != RL_NO_NOTE,
        [RL_NEEDS_UNDO] = rl_view_can_undo(view, -1),
        [RL_NEEDS_REDO] = rl_view_can_undo(view, 1),
        [RL_NEEDS_TWO_RUNS] = state->n_runs > 1,
        [RL_NEEDS_SELECTION] = state->has_marked || state->selected.kind != RL_ITEM_NONE,
    };
    g_simple_action_set_enabled(action, is_met[row->needs]);
}

void rl_actions_add(RlWindow *window, const RlAction *actions, size_t n_actions) {
    for (const RlAction *row = actions; row < actions + n_actions; row++) {
        g_autoptr(GSimpleAction) action = g_simple_action_new(row->name, NULL);
        g_object_set_data(G_OBJECT(action), "row", (gpointer)row);
        g_signal_connect(action, "activate", G_CALLBACK(on_activate), window);
        g_signal_connect_object(rl_window_get_view(window), "changed", G_CALLBACK(update_enabled),
                                action, G_CONNECT_SWAPPED);
        update_enabled(action, 0, rl_window_get_view(window));
        g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
    }
}

GMenuItem *rl_menu_item_new_plain(const char *label) {
    g_autoptr(GString) text = g_string_new(label);
    g_string_replace(text, "_", "__", 0);
    return g_menu_item_new(text->str, NULL);
}
