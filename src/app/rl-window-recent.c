/* Runs and views that were open before. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MAX_RECENT = 8, MAX_ON_WELCOME = 4 };

char *rl_window_dup_paths_title(const char *path_a, const char *path_b) {
    const RlRun runs[] = {{.path = (char *)path_a}, {.path = (char *)path_b}};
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
        g_autofree const char **paths = g_variant_get_bytestring_array(entry, NULL);
        g_autofree char *title = rl_window_dup_paths_title(paths[0], paths[0] ? paths[1] : NULL);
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
    const char *view_path = rl_window_get_view_path(self);
    g_autofree char *a =
        g_canonicalize_filename(view_path ? view_path : state->runs[0]->path, NULL);
    g_autofree char *b = !view_path && state->n_runs > 1
                             ? g_canonicalize_filename(state->runs[1]->path, NULL)
                             : NULL;
    g_autoptr(GVariant) newest =
        g_variant_ref_sink(g_variant_new_bytestring_array((const char *const[]){a, b}, b ? 2 : 1));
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

void rl_window_add_recent_actions(RlWindow *self) {
    static const GActionEntry open = {
        .name = "open-recent", .activate = on_open_recent, .parameter_type = "aay"};
    g_action_map_add_action_entries(G_ACTION_MAP(self), &open, 1, self);
    show_recent(self);
}
