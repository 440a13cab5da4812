/* The Lanes menu: expanding, pinning, folding and sorting lanes, and hiding their arrows. */
#include "analysis/rl-stats.h"
#include "app/rl-actions.h"
#include "app/rl-query.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { N_SORT_NAMES = 8, NAMED_ROW_PX = 18 };
enum { BY_KEY, BY_POINTER };

/* Keys act on the selection's lane, else on the one last pointed at, else on the first. */
static const RlLane *find_target(RlWindow *self, int how, guint *run, uint32_t *lane) {
    const RlViewState *state = rl_view_get_state(self->view);
    const RlTrack *track = rl_timeline_get_pointed(self->timeline);
    if (!track && state->tracks->n_tracks > 0)
        track = state->tracks->tracks;
    const gboolean uses_selection = how == BY_KEY && state->selected.kind != RL_ITEM_NONE;
    if (!uses_selection && !track)
        return NULL;
    *run = uses_selection ? state->selected.run : track->run;
    *lane = uses_selection ? state->selected.lane : track->lane;
    return &state->runs[*run]->lanes[*lane];
}

/* A folded rank opens into its threads first. */
static void on_expand(RlWindow *self, int how) {
    guint run;
    uint32_t number;
    const RlLane *lane = find_target(self, how, &run, &number);
    const RlTracks *tracks = rl_view_get_state(self->view)->tracks;
    if (!lane || tracks->arrangement == RL_DIFFERENCE)
        return;
    RlLaneChoices *choices = rl_view_get_lane_choices(self->view);
    const gboolean is_shown = tracks->by_lane[run][number] != RL_NO_TRACK;
    if (is_shown && tracks->tracks[tracks->by_lane[run][number]].n_lanes > 1)
        choices->folds_threads = FALSE;
    else
        rl_lane_set_toggle(choices->expanded, lane);
    rl_view_apply_lane_choices(self->view);
    const RlFrame *frame = rl_timeline_get_frame(self->timeline);
    if (!is_shown || !frame || !rl_lane_set_contains(choices->expanded, lane))
        return;
    /* The rows get the height that their names need. */
    const RlViewState *state = rl_view_get_state(self->view);
    const double n_tracks =
        (double)rl_tracks_get_panel(state->tracks, state->tracks->by_lane[run][number])->n_tracks;
    const double pitch =
        rl_layout_find_run(&frame->layout, run)->lanes.height * state->lane_zoom / n_tracks;
    rl_view_zoom_lanes(self->view, MAX(NAMED_ROW_PX / pitch, 1), 0);
    rl_view_reveal_lane(self->view, run, number);
}

static void on_pin(RlWindow *self, int how) {
    guint run;
    uint32_t number;
    const RlLane *lane = find_target(self, how, &run, &number);
    GHashTable *pinned = rl_view_get_lane_choices(self->view)->pinned;
    if (!lane)
        return;
    if (g_hash_table_size(pinned) >= RL_MAX_PINNED && !rl_lane_set_contains(pinned, lane)) {
        rl_window_show_toast(self, _("No more lanes can be pinned; unpin one first"));
        return;
    }
    rl_lane_set_toggle(pinned, lane);
    rl_view_apply_lane_choices(self->view);
}

static void on_reset(RlWindow *self, int unused G_GNUC_UNUSED) {
    g_hash_table_remove_all(rl_view_get_lane_choices(self->view)->expanded);
    g_hash_table_remove_all(rl_view_get_lane_choices(self->view)->pinned);
    rl_view_apply_lane_choices(self->view);
}

static void on_fold(GSimpleAction *action G_GNUC_UNUSED, GVariant *folds, gpointer data) {
    RlWindow *self = data;
    rl_view_get_lane_choices(self->view)->folds_threads = g_variant_get_boolean(folds);
    rl_view_apply_lane_choices(self->view);
}

static void on_hide_messages(GSimpleAction *action G_GNUC_UNUSED, GVariant *hides, gpointer self) {
    rl_view_set_hides_arrows(RL_WINDOW(self)->view, g_variant_get_boolean(hides));
}

static void sort_by(RlWindow *self, const char *name) {
    RlLaneChoices *choices = rl_view_get_lane_choices(self->view);
    g_free(choices->sort_by);
    choices->sort_by = *name ? g_strdup(name) : NULL;
    rl_view_apply_lane_choices(self->view);
    rl_view_set_lane_scroll(self->view, 0);
}

static void on_sort(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer self) {
    sort_by(self, g_variant_get_bytestring(name));
}

/* A second time, it sorts by rank again. */
static void on_sort_by_selected(RlWindow *self, int unused G_GNUC_UNUSED) {
    const RlViewState *state = rl_view_get_state(self->view);
    const RlRun *run = state->runs[state->selected.run];
    const char *name = run->categories[rl_item_get_category(&state->selected, run)].name;
    sort_by(self, g_strcmp0(name, rl_view_get_lane_choices(self->view)->sort_by) == 0 ? "" : name);
}

static void add_sort_item(GMenu *menu, const char *label, const char *name) {
    g_autoptr(GMenuItem) item = rl_menu_item_new_plain(label);
    g_menu_item_set_action_and_target_value(item, "win.sort-lanes", g_variant_new_bytestring(name));
    g_menu_append_item(menu, item);
}

static gpointer compute_largest(const RlViewState *state) {
    return g_array_ref((GArray *)rl_stats_get_totals(state->runs[state->n_runs - 1]));
}

static void show_sort_menu(GtkWidget *button, gpointer answer, const RlViewState *state) {
    g_autoptr(GArray) rows = answer;
    GMenu *menu = RL_WINDOW(gtk_widget_get_root(button))->sort_menu;
    g_menu_remove_all(menu);
    add_sort_item(menu, _("Rank"), "");
    for (guint i = 0; i < MIN(rows->len, N_SORT_NAMES); i++) {
        const char *name = state->runs[state->n_runs - 1]
                               ->categories[g_array_index(rows, RlStatsRow, i).category]
                               .name;
        g_autofree char *shown = rl_text_dup_short(name, 32);
        g_autofree char *label = g_strdup_printf(_("Time in %s"), shown);
        add_sort_item(menu, label, name);
    }
}

static void on_view_changed(RlWindow *self, guint changes) {
    if (!(changes & (RL_VIEW_TRACKS | RL_VIEW_ARROWS)))
        return;
    const RlViewState *state = rl_view_get_state(self->view);
    g_simple_action_set_state(rl_actions_get(self, "hide-messages"),
                              g_variant_new_boolean(state->hides_arrows));
    const RlLaneChoices *choices = rl_view_get_lane_choices(self->view);
    g_simple_action_set_state(rl_actions_get(self, "fold-threads"),
                              g_variant_new_boolean(choices->folds_threads));
    g_simple_action_set_enabled(rl_actions_get(self, "fold-threads"),
                                state->n_runs > 0 && (state->runs[0]->has_threads ||
                                                      state->runs[state->n_runs - 1]->has_threads));
    g_simple_action_set_state(rl_actions_get(self, "sort-lanes"),
                              g_variant_new_bytestring(choices->sort_by ? choices->sort_by : ""));
    (choices->sort_by || choices->folds_threads
         ? gtk_widget_add_css_class
         : gtk_widget_remove_css_class)(self->lanes_button, "accent");
}

void rl_window_add_lane_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"expand", on_expand, BY_KEY, RL_NEEDS_TIMELINE},
        {"expand-pointed", on_expand, BY_POINTER, RL_NEEDS_TIMELINE},
        {"pin", on_pin, BY_KEY, RL_NEEDS_TIMELINE},
        {"pin-pointed", on_pin, BY_POINTER, RL_NEEDS_TIMELINE},
        {"reset-lanes", on_reset, 0, RL_NEEDS_TIMELINE},
        {"sort-by-selected", on_sort_by_selected, 0, RL_NEEDS_STATE},
    };
    static const GActionEntry entries[] = {
        {.name = "fold-threads", .state = "false", .change_state = on_fold},
        {.name = "hide-messages", .state = "false", .change_state = on_hide_messages},
        {.name = "sort-lanes", .parameter_type = "ay", .state = "b''", .change_state = on_sort},
    };
    static const RlQuery query = {RL_VIEW_RUNS, compute_largest, show_sort_menu,
                                  (GDestroyNotify)g_array_unref};
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    rl_query_attach(&query, self->lanes_button, self->view);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
}
