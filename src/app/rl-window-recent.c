/* Runs that were open before, and runs that change on disk while they are open. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"
#include "formats/rl-load.h"

#include <glib/gi18n.h>

enum { MAX_RECENT = 8, MAX_ON_WELCOME = 4 };

static char *dup_entry_title(GVariant *entry) {
    g_autofree const char **paths = g_variant_get_bytestring_array(entry, NULL);
    const RlRun runs[] = {{.path = (char *)paths[0]}, {.path = paths[0] ? (char *)paths[1] : NULL}};
    g_autofree char *a = rl_run_dup_name(&runs[0], runs[1].path ? &runs[1] : NULL);
    g_autofree char *b = runs[1].path ? rl_run_dup_name(&runs[1], &runs[0]) : NULL;
    g_autofree char *title = b ? g_strdup_printf(_("%s and %s"), a, b) : g_strdup(a);
    return rl_text_dup_short(title, 60);
}

static void show_recent(RlWindow *self) {
    g_autoptr(GVariant) entries = g_settings_get_value(self->settings, "recent");
    g_menu_remove_all(self->recent_menu);
    while (gtk_widget_get_first_child(GTK_WIDGET(self->recent_box)))
        gtk_box_remove(self->recent_box, gtk_widget_get_first_child(GTK_WIDGET(self->recent_box)));
    for (gsize i = 0; i < g_variant_n_children(entries); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
        g_autofree char *title = dup_entry_title(entry);
        g_autoptr(GMenuItem) item = rl_menu_item_new_plain(title);
        g_menu_item_set_action_and_target_value(item, "win.open-recent", entry);
        g_menu_append_item(self->recent_menu, item);
        if (i < MAX_ON_WELCOME)
            gtk_box_append(self->recent_box,
                           g_object_new(GTK_TYPE_BUTTON, "label", title, "has-frame", FALSE,
                                        "action-target", entry, "action-name", "win.open-recent",
                                        NULL));
    }
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->recent_box)),
                           g_variant_n_children(entries) > 0);
}

void rl_window_remember_runs(RlWindow *self) {
    const RlViewState *state = rl_view_get_state(self->view);
    g_autofree char *a = g_canonicalize_filename(state->runs[0]->path, NULL);
    g_autofree char *b =
        state->n_runs > 1 ? g_canonicalize_filename(state->runs[1]->path, NULL) : NULL;
    g_autoptr(GVariant) newest = g_variant_ref_sink(
        g_variant_new_bytestring_array((const char *const[]){a, b}, state->n_runs));
    g_autoptr(GVariant) before = g_settings_get_value(self->settings, "recent");
    GVariantBuilder after = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aaay"));
    g_variant_builder_add_value(&after, newest);
    for (gsize i = 0, n = 1; i < g_variant_n_children(before) && n < MAX_RECENT; i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(before, i);
        if (!g_variant_equal(entry, newest) && n++)
            g_variant_builder_add_value(&after, entry);
    }
    g_settings_set_value(self->settings, "recent", g_variant_builder_end(&after));
    show_recent(self);
}

static void on_open_recent(GSimpleAction *action G_GNUC_UNUSED, GVariant *entry, gpointer self) {
    g_autofree const char **paths = g_variant_get_bytestring_array(entry, NULL);
    rl_window_open(
        self, &(RlRequest){.paths = {paths[0], paths[0] ? paths[1] : NULL}, .range = RL_RANGE_ALL});
}

typedef struct {
    RlWindow *window;
    RlViewState *state;
    RlRun *fresh[RL_MAX_RUNS];
} Reload;

static void free_reload(gpointer data) {
    Reload *reload = data;
    rl_view_state_free(reload->state);
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        g_clear_pointer(&reload->fresh[r], rl_run_unref);
    g_free(reload);
}

static gboolean load_again(gpointer data, RlJob *job, GError **error) {
    Reload *reload = data;
    for (guint r = 0; r < reload->state->n_runs; r++) {
        reload->fresh[r] = rl_run_load(reload->state->runs[r]->path, job, error);
        if (!reload->fresh[r])
            return FALSE;
    }
    return TRUE;
}

static void on_reloaded(gpointer data, const GError *error) {
    const Reload *reload = data;
    RlWindow *self = reload->window;
    if (error)
        rl_window_show_error(self, _("Cannot Reload the Run"), error->message);
    for (guint r = 0; !error && r < reload->state->n_runs; r++)
        if (rl_view_get_state(self->view)->runs[r] == reload->state->runs[r])
            rl_view_replace_run(self->view, r, reload->fresh[r]);
}

static void on_reload(RlWindow *self, int unused G_GNUC_UNUSED) {
    static const RlTaskFuncs funcs = {load_again, on_reloaded, free_reload};
    const Reload reload = {self, rl_view_state_copy(rl_view_get_state(self->view)), {NULL}};
    rl_task_bar_run(self->task_bar, _("Reloading…"), &funcs, g_memdup2(&reload, sizeof reload));
}

static void on_file_changed(RlWindow *self, GFile *file, GFile *other G_GNUC_UNUSED,
                            GFileMonitorEvent event) {
    if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
        return;
    g_autofree char *base = g_file_get_basename(file);
    g_autofree char *name = rl_text_dup_display(base);
    g_autofree char *text = g_strdup_printf(_("%s has changed on disk."), name);
    gtk_label_set_text(self->stale_label, text);
    gtk_widget_show(self->stale_bar);
}

static void watch_runs(RlWindow *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    const RlViewState *state = rl_view_get_state(self->view);
    gtk_widget_hide(self->stale_bar);
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        g_autoptr(GFile) file = r < state->n_runs && state->runs[r]->path
                                    ? g_file_new_for_path(state->runs[r]->path)
                                    : NULL;
        g_clear_object(&self->monitors[r]);
        self->monitors[r] = file ? g_file_monitor(file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
        if (self->monitors[r])
            g_signal_connect_object(self->monitors[r], "changed", G_CALLBACK(on_file_changed), self,
                                    G_CONNECT_SWAPPED);
    }
}

void rl_window_add_recent_actions(RlWindow *self) {
    static const RlAction reload = {"reload", on_reload, 0, RL_NEEDS_RUN};
    static const GActionEntry open = {
        .name = "open-recent", .activate = on_open_recent, .parameter_type = "aay"};
    rl_actions_add(self, &reload, 1);
    g_action_map_add_action_entries(G_ACTION_MAP(self), &open, 1, self);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(watch_runs), self);
    show_recent(self);
}
