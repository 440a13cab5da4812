/* How two runs are laid out and aligned. */
#include "analysis/rl-iterations.h"
#include "app/rl-actions.h"
#include "app/rl-query.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { N_PROPOSALS = 5 };

typedef struct {
    RlWindow *window;
    RlViewState *state;
    char *name; /* NULL for the likeliest. */
    RlAlignment *result;
} Search;

static void free_search(gpointer data) {
    Search *search = data;
    rl_view_state_free(search->state);
    g_free(search->name);
    g_clear_pointer(&search->result, rl_alignment_unref);
    g_free(search);
}

static gboolean find_iterations(gpointer data, RlJob *job G_GNUC_UNUSED,
                                GError **error G_GNUC_UNUSED) {
    Search *search = data;
    RlRun *const *runs = search->state->runs;
    g_autoptr(GPtrArray) proposals =
        search->name ? NULL : rl_iterations_propose(runs[0], runs[1], 1);
    const char *name = proposals && proposals->len > 0 ? proposals->pdata[0] : search->name;
    search->result = name ? rl_alignment_new_iterations(runs[0], runs[1], name) : NULL;
    return TRUE;
}

static void on_iterations_found(gpointer data, const GError *error G_GNUC_UNUSED) {
    const Search *search = data;
    if (memcmp(search->state->runs, rl_view_get_state(search->window->view)->runs,
               sizeof search->state->runs) != 0)
        return;
    if (search->result)
        rl_view_set_alignment(search->window->view, search->result);
    else
        rl_window_show_toast(search->window,
                             _("There is no state that repeats in both runs to align them by"));
}

static void align_by_iteration(RlWindow *self, const char *name) {
    static const RlTaskFuncs funcs = {find_iterations, on_iterations_found, free_search};
    const Search search = {self, rl_view_state_copy(rl_view_get_state(self->view)), g_strdup(name),
                           NULL};
    rl_task_bar_run(self->task_bar, _("Finding the iterations…"), &funcs,
                    g_memdup2(&search, sizeof search));
}

/* The state is empty for the starts, and otherwise "=" and the name of the iterations' state. */
static void on_align(GSimpleAction *action G_GNUC_UNUSED, GVariant *choice, gpointer data) {
    RlWindow *self = data;
    if (*g_variant_get_bytestring(choice) == '=')
        align_by_iteration(self, g_variant_get_bytestring(choice) + 1);
    else
        rl_view_set_alignment(self->view, NULL);
}

static void on_toggle_iterations(RlWindow *self, int unused G_GNUC_UNUSED) {
    if (rl_view_get_state(self->view)->alignment->kind == RL_ALIGN_START)
        align_by_iteration(self, NULL);
    else
        rl_view_set_alignment(self->view, NULL);
}

static void on_align_at_selected(RlWindow *self, int unused G_GNUC_UNUSED) {
    const RlViewState *state = rl_view_get_state(self->view);
    const RlItem item = state->selected;
    g_autoptr(RlAlignment) alignment = rl_alignment_new_item(state->runs, &item);
    if (!alignment) {
        rl_window_show_toast(self, _("The other run has no counterpart of the selection"));
        return;
    }
    rl_view_set_alignment(self->view, alignment);
    rl_view_reveal(self->view, &item);
}

static void on_nudge(RlWindow *self, int direction) {
    const RlViewState *state = rl_view_get_state(self->view);
    const int64_t span_ns = state->range.to_ns - state->range.from_ns,
                  middle_ns = state->range.from_ns + span_ns / 2;
    g_autoptr(RlAlignment) alignment =
        rl_alignment_new_shift(RL_ALIGN_HAND, NULL, middle_ns + direction * (span_ns / 100 + 1),
                               rl_view_state_to_clock(state, 1, middle_ns));
    rl_view_set_alignment(self->view, alignment);
}

static void on_swap(RlWindow *self, int unused G_GNUC_UNUSED) { rl_view_swap_runs(self->view); }

/* A difference map of runs that drift apart shows little but the drift. */
static void on_arrange(GSimpleAction *action G_GNUC_UNUSED, GVariant *choice, gpointer data) {
    RlWindow *self = data;
    const RlArrangement arrangement = CLAMP(g_variant_get_int32(choice), RL_STACKED, RL_DIFFERENCE);
    rl_view_get_lane_choices(self->view)->arrangement = arrangement;
    rl_view_apply_lane_choices(self->view);
    if (arrangement == RL_DIFFERENCE &&
        rl_view_get_state(self->view)->alignment->kind == RL_ALIGN_START)
        align_by_iteration(self, NULL);
}

static gpointer compute_proposals(const RlViewState *state) {
    return rl_iterations_propose(state->runs[0], state->runs[1], N_PROPOSALS);
}

static void add_align_item(GMenu *menu, const char *label, const char *choice) {
    g_autoptr(GMenuItem) item = rl_menu_item_new_plain(label);
    g_menu_item_set_action_and_target_value(item, "win.align", g_variant_new_bytestring(choice));
    g_menu_append_item(menu, item);
}

static void show_align_menu(GtkWidget *button, gpointer answer,
                            const RlViewState *state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) names = answer;
    GMenu *menu = RL_WINDOW(gtk_widget_get_root(button))->align_menu;
    g_menu_remove_all(menu);
    add_align_item(menu, _("At the Start"), "");
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *shown = rl_text_dup_short(names->pdata[i], 32);
        g_autofree char *label = g_strdup_printf(_("By Iteration: %s"), shown),
                        *choice = g_strconcat("=", names->pdata[i], NULL);
        add_align_item(menu, label, choice);
    }
}

static void on_view_changed(RlWindow *self, guint changes) {
    if (!(changes & (RL_VIEW_TRACKS | RL_VIEW_ALIGNMENT)))
        return;
    const RlViewState *state = rl_view_get_state(self->view);
    const RlAlignment *alignment = state->alignment;
    g_autofree char *choice = alignment->kind == RL_ALIGN_ITERATION
                                  ? g_strconcat("=", alignment->name, NULL)
                                  : g_strdup(alignment->kind == RL_ALIGN_START ? "" : "other");
    g_simple_action_set_state(rl_actions_get(self, "align"), g_variant_new_bytestring(choice));
    g_simple_action_set_state(rl_actions_get(self, "arrange"),
                              g_variant_new_int32((gint32)state->tracks->arrangement));
    g_simple_action_set_enabled(rl_actions_get(self, "align"), state->n_runs > 1);
    g_simple_action_set_enabled(rl_actions_get(self, "arrange"), state->n_runs > 1);
    (alignment->kind != RL_ALIGN_START ? gtk_widget_add_css_class
                                       : gtk_widget_remove_css_class)(self->align_button, "accent");
}

void rl_window_add_compare_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"toggle-iterations", on_toggle_iterations, 0, RL_NEEDS_TWO_RUNS},
        {"align-at-selected", on_align_at_selected, 0, RL_NEEDS_ITEM_OF_TWO},
        {"nudge-left", on_nudge, -1, RL_NEEDS_TWO_RUNS},
        {"nudge-right", on_nudge, 1, RL_NEEDS_TWO_RUNS},
        {"swap", on_swap, 0, RL_NEEDS_TWO_RUNS},
    };
    static const GActionEntry entries[] = {
        {.name = "align", .parameter_type = "ay", .state = "b''", .change_state = on_align},
        {.name = "arrange", .parameter_type = "i", .state = "0", .change_state = on_arrange},
    };
    static const RlQuery query = {RL_VIEW_RUNS, compute_proposals, show_align_menu,
                                  (GDestroyNotify)g_ptr_array_unref};
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    rl_query_attach(&query, self->align_button, self->view);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
}
