#include "app/rl-scrollbars.h"
#include "app/rl-window-inspect.h"
#include "app/rl-window-private.h"
#include "base/rl-paths.h"
#include "config.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RlWindow, rl_window, ADW_TYPE_APPLICATION_WINDOW)

RlWindow *rl_window_new(GtkApplication *application) {
    return g_object_new(RL_TYPE_WINDOW, "application", application, NULL);
}

RlView *rl_window_get_view(RlWindow *self) { return self->view; }

RlTimeline *rl_window_get_timeline(RlWindow *self) { return self->timeline; }

void rl_window_show_toast(RlWindow *self, const char *text) {
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

void rl_window_show_error(RlWindow *self, const char *heading, const char *message) {
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), heading, message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void update_page(RlWindow *self) {
    const gboolean has_runs = rl_view_get_state(self->view)->n_runs > 0;
    gtk_stack_set_visible_child_name(self->pages, has_runs ? "runs"
                                                  : rl_task_bar_is_busy(self->task_bar)
                                                      ? "loading"
                                                      : "welcome");
    gtk_widget_set_visible(self->run_buttons, has_runs);
    gtk_widget_set_visible(self->view_buttons, has_runs);
}

static void update_warnings(RlWindow *self, const RlViewState *state) {
    guint n_warnings = 0;
    for (guint r = 0; r < state->n_runs; r++)
        n_warnings += state->runs[r]->warnings->len;
    g_autofree char *text =
        g_strdup_printf(ngettext("%u warning", "%u warnings", n_warnings), n_warnings);
    g_object_set(self->warnings_button, "visible", n_warnings > 0, "tooltip-text", text, NULL);
}

static void update_runs(RlWindow *self, const RlViewState *state) {
    rl_attributes_pane_set_attributes(self->attributes_pane,
                                      state->runs[0] ? state->runs[0]->attributes : NULL,
                                      state->runs[1] ? state->runs[1]->attributes : NULL);
    /* Files that hold no trace get the whole window for their attributes. */
    GtkWidget *const for_timeline[] = {self->zoom_buttons, self->timeline_buttons, self->main_area,
                                       self->side_tabs};
    for (size_t i = 0; i < G_N_ELEMENTS(for_timeline); i++)
        gtk_widget_set_visible(for_timeline[i], rl_view_state_has_timeline(state));
    if (state->n_runs > 0 && !rl_view_state_has_timeline(state))
        rl_window_show_side_page(self, "attributes");
    GtkWidget *const for_two[] = {GTK_WIDGET(self->headline), self->two_run_buttons,
                                  self->changes_button};
    for (size_t i = 0; i < G_N_ELEMENTS(for_two); i++)
        gtk_widget_set_visible(for_two[i], state->n_runs > 1 && rl_view_state_has_timeline(state));
    update_warnings(self, state);
    update_page(self);
}

/* The subtitle and the button's colour keep a filter from being forgotten. */
static void update_filter(RlWindow *self, const RlViewState *state) {
    guint n_matching[RL_MAX_RUNS] = {0}, n_lanes[RL_MAX_RUNS] = {0};
    for (guint r = 0; r < state->n_runs; r++) {
        n_matching[r] = (guint)state->tracks->n_shown_lanes[r];
        n_lanes[r] = (guint)state->runs[r]->n_lanes;
    }
    rl_filter_pane_set_counts(self->filter_pane, state->n_runs, n_matching, n_lanes);
    const gboolean is_filtered = state->n_runs > 0 && !rl_filter_is_empty(state->filter);
    g_autofree char *description = is_filtered ? rl_filter_dup_description(state->filter) : NULL;
    adw_window_title_set_subtitle(self->title, description);
    (is_filtered ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->filter_button,
                                                                           "accent");
}

static void on_view_changed(RlWindow *self, guint changes) {
    if (changes & RL_VIEW_RUNS)
        update_runs(self, rl_view_get_state(self->view));
    if (changes & RL_VIEW_FILTER)
        update_filter(self, rl_view_get_state(self->view));
}

static void rl_window_dispose(GObject *object) {
    RlWindow *self = RL_WINDOW(object);
    if (self->view) {
        g_signal_handlers_disconnect_by_data(self->view, self);
        g_signal_handlers_disconnect_by_data(self->task_bar, self);
        rl_task_bar_cancel(self->task_bar);
    }
    g_clear_handle_id(&self->look_timer, g_source_remove);
    rl_window_file_clear(&self->file);
    g_clear_object(&self->settings);
    g_clear_object(&self->chooser);
    g_clear_object(&self->view);
    G_OBJECT_CLASS(rl_window_parent_class)->dispose(object);
}

static void rl_window_class_init(RlWindowClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_window_dispose;
    const GType used[] = {RL_TYPE_ATTRIBUTES_PANE, RL_TYPE_CHANGES_PANE,  RL_TYPE_DETAILS_PANE,
                          RL_TYPE_GO_TO,           RL_TYPE_HEADLINE_BAR,  RL_TYPE_MESSAGES_PANE,
                          RL_TYPE_OVERVIEW_BAR,    RL_TYPE_PROBLEMS_PANE, RL_TYPE_SEARCH_BAR,
                          RL_TYPE_STATS_PANE,      RL_TYPE_FILTER_PANE,   RL_TYPE_LEGEND_PANE,
                          RL_TYPE_TASK_BAR,        RL_TYPE_TIMELINE,      RL_TYPE_NOTES_PANE,
                          RL_TYPE_WAITS_PANE,      RL_TYPE_WHY_BAR};
    for (size_t i = 0; i < G_N_ELEMENTS(used); i++)
        g_type_ensure(used[i]);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-window.ui");
#define BIND(member) gtk_widget_class_bind_template_child(widget_class, RlWindow, member)
    BIND(title);
    BIND(toasts);
    BIND(task_bar);
    BIND(pages);
    BIND(timeline);
    BIND(time_scrollbar);
    BIND(lane_scrollbar);
    BIND(run_buttons);
    BIND(view_buttons);
    BIND(filter_button);
    BIND(warnings_button);
    BIND(lanes_button);
    BIND(align_button);
    BIND(two_run_buttons);
    BIND(changes_button);
    BIND(stale_bar);
    BIND(stale_label);
    BIND(recent_box);
    BIND(recent_menu);
    BIND(sort_menu);
    BIND(align_menu);
    BIND(side_paned);
    BIND(bottom_paned);
    BIND(bottom_stack);
    BIND(headline);
    BIND(search_bar);
    BIND(overview);
    BIND(go_to);
    BIND(details_pane);
    BIND(stats_pane);
    BIND(changes_pane);
    BIND(messages_pane);
    BIND(waits_pane);
    BIND(why_bar);
    BIND(problems_pane);
    BIND(side_pane);
    BIND(zoom_buttons);
    BIND(timeline_buttons);
    BIND(main_area);
    BIND(side_tabs);
    BIND(side_stack);
    BIND(legend_pane);
    BIND(notes_pane);
    BIND(attributes_pane);
    BIND(filter_pane);
#undef BIND
}

/* Our own folder comes first, so that a build runs uninstalled. */
static GSettings *new_settings(void) {
    g_autofree char *folder = rl_paths_dup_schema_folder();
    g_autoptr(GSettingsSchemaSource) source =
        g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, RL_APP_ID, FALSE) : NULL;
    return schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(RL_APP_ID);
}

static void rl_window_init(RlWindow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->view = rl_view_new();
    self->settings = new_settings();
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
    g_signal_connect_swapped(self->task_bar, "notify::busy", G_CALLBACK(update_page), self);
    rl_timeline_set_view(self->timeline, self->view);
    rl_scrollbar_bind(self->time_scrollbar, self->view);
    rl_scrollbar_bind(self->lane_scrollbar, self->view);
    rl_headline_bar_set_view(self->headline, self->view);
    rl_search_bar_set_view(self->search_bar, self->view);
    rl_overview_bar_set_view(self->overview, self->view);
    rl_go_to_set_view(self->go_to, self->view);
    rl_legend_pane_set_view(self->legend_pane, self->view);
    rl_details_pane_set_view(self->details_pane, self->view);
    rl_stats_pane_set_view(self->stats_pane, self->view);
    rl_changes_pane_set_view(self->changes_pane, self->view);
    rl_messages_pane_set_view(self->messages_pane, self->view);
    rl_waits_pane_set_view(self->waits_pane, self->view);
    rl_why_bar_set_view(self->why_bar, self->view);
    rl_problems_pane_set_view(self->problems_pane, self->view);
    g_object_bind_property(self->view, "filter", self->filter_pane, "filter",
                           G_BINDING_BIDIRECTIONAL);
    rl_window_add_compare_actions(self);
    rl_window_add_file_actions(self);
    rl_window_add_inspect_actions(self);
    rl_window_add_lane_actions(self);
    rl_window_add_note_actions(self);
    rl_window_add_pane_actions(self);
    rl_window_add_recent_actions(self);
    rl_window_add_reload_actions(self);
    rl_window_add_saved_actions(self);
    rl_window_add_export_actions(self);
    rl_window_add_wait_actions(self);
    rl_window_add_store_actions(self);
    rl_window_add_view_actions(self);
    rl_window_add_shortcuts(self);
    rl_view_set_runs(self->view, NULL, NULL); /* Brings every action and pane up to date. */
}
