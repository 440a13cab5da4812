/* Which panes show, and what the window remembers of its shape. */
#include "app/rl-actions.h"
#include "app/rl-names.h"
#include "app/rl-window-private.h"

enum { FAIR_TIMELINE_PX = 360 }; /* What a pane leaves when it first opens, if it can. */

static const char *const side_pages[] = {"legend", "details", "attributes", "filter", "notes"};

void rl_window_show_side_page(RlWindow *self, const char *name) {
    gtk_widget_show(self->side_pane);
    gtk_stack_set_visible_child_name(self->side_stack, name);
}

static void on_side_page(RlWindow *self, int page) {
    rl_window_show_side_page(self, side_pages[page]);
    GtkWidget *pane = gtk_stack_get_visible_child(self->side_stack);
    if (pane == GTK_WIDGET(self->attributes_pane))
        gtk_widget_activate_action(pane, "attributes.back", NULL);
    if (!gtk_widget_grab_focus(pane))
        gtk_widget_child_focus(pane, GTK_DIR_TAB_FORWARD);
}

static void on_side_pane(RlWindow *self, int unused G_GNUC_UNUSED) {
    gtk_widget_set_visible(self->side_pane, !gtk_widget_get_visible(self->side_pane));
}

static void on_search(RlWindow *self, int unused G_GNUC_UNUSED) {
    rl_search_bar_start(self->search_bar);
}

/* An empty name, or that of a page that is not there, closes the bottom pane. */
static void set_bottom_page(RlWindow *self, const char *name) {
    GtkWidget *page = gtk_stack_get_child_by_name(self->bottom_stack, name);
    const gboolean is_open = page && gtk_widget_get_visible(page);
    if (is_open)
        gtk_stack_set_visible_child(self->bottom_stack, page);
    gtk_widget_set_visible(GTK_WIDGET(self->bottom_stack), is_open);
    g_simple_action_set_state(rl_actions_get(self, "bottom-page"),
                              g_variant_new_string(is_open ? name : ""));
}

static void on_show_waits(RlWindow *self, int with_efficiency) {
    set_bottom_page(self, "waits");
    g_settings_set_string(self->settings, "bottom-page", "waits");
    if (with_efficiency)
        rl_waits_pane_show_efficiency(self->waits_pane);
}

static void on_bottom_page(GSimpleAction *action, GVariant *name, gpointer data) {
    RlWindow *self = data;
    g_autoptr(GVariant) shown = g_action_get_state(G_ACTION(action));
    const gboolean closes = g_variant_equal(shown, name);
    set_bottom_page(self, closes ? "" : g_variant_get_string(name, NULL));
    g_settings_set_string(self->settings, "bottom-page",
                          closes ? "" : g_variant_get_string(name, NULL));
    if (closes)
        gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

/* Moves the keyboard on to the next part of the window that shows. */
static void on_next_area(RlWindow *self, int unused G_GNUC_UNUSED) {
    GtkWidget *const areas[] = {GTK_WIDGET(self->timeline), GTK_WIDGET(self->bottom_stack),
                                GTK_WIDGET(self->side_stack), GTK_WIDGET(self->headline)};
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
    size_t at = G_N_ELEMENTS(areas);
    while (at > 0 &&
           !(focus && (focus == areas[at - 1] || gtk_widget_is_ancestor(focus, areas[at - 1]))))
        at--;
    for (; at > 0 && at < G_N_ELEMENTS(areas); at++)
        if (gtk_widget_get_mapped(areas[at]) &&
            gtk_widget_child_focus(areas[at], GTK_DIR_TAB_FORWARD))
            return;
    gtk_widget_grab_focus(areas[0]);
}

static void on_view_changed(RlWindow *self, guint changes) {
    const RlViewState *state = rl_view_get_state(self->view);
    if (changes & RL_VIEW_RUNS) {
        g_autofree char *name = g_settings_get_string(self->settings, "bottom-page");
        gtk_widget_set_visible(GTK_WIDGET(self->changes_pane), state->n_runs > 1);
        set_bottom_page(self, name);
    } else if ((changes & RL_VIEW_SELECTED) && state->selected.kind != RL_ITEM_NONE) {
        gtk_stack_set_visible_child_name(self->side_stack, "details");
    }
}

/* GtkPaned counts from its start, but the panes keep their size at its end. */
static void restore_size(GtkPaned *paned, GParamSpec *spec G_GNUC_UNUSED, gpointer data) {
    GSettings *settings = RL_WINDOW(data)->settings;
    const gboolean is_side =
        gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)) == GTK_ORIENTATION_HORIZONTAL;
    const int whole = (is_side ? gtk_widget_get_width : gtk_widget_get_height)(GTK_WIDGET(paned));
    if (whole == 0 || !gtk_widget_get_visible(gtk_paned_get_end_child(paned)) ||
        !gtk_widget_get_visible(gtk_paned_get_start_child(paned)))
        return;
    g_signal_handlers_disconnect_by_func(paned, restore_size, data);
    /* This runs within the layout, which does not check the position again. */
    int least, most;
    g_object_get(paned, "min-position", &least, "max-position", &most, NULL);
    const int position =
        whole - 1 - g_settings_get_int(settings, is_side ? "side-width" : "bottom-height");
    gtk_paned_set_position(paned, CLAMP(MAX(position, FAIR_TIMELINE_PX), least, most));
}

static gboolean on_close_request(RlWindow *self) {
    if (gtk_widget_get_mapped(self->side_pane) && gtk_widget_get_mapped(self->main_area))
        g_settings_set_int(self->settings, "side-width", gtk_widget_get_width(self->side_pane));
    if (gtk_widget_get_mapped(GTK_WIDGET(self->bottom_stack)))
        g_settings_set_int(self->settings, "bottom-height",
                           gtk_widget_get_height(GTK_WIDGET(self->bottom_stack)));
    int width, height;
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    g_settings_set(self->settings, "window-size", "(ii)", width, height);
    g_settings_set_boolean(self->settings, "maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
    g_settings_set_boolean(self->settings, "side-pane", gtk_widget_get_visible(self->side_pane));
    return FALSE;
}

void rl_window_add_pane_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"show-legend", on_side_page, 0, RL_NEEDS_TIMELINE},
        {"show-details", on_side_page, 1, RL_NEEDS_TIMELINE},
        {"show-attributes", on_side_page, 2, RL_NEEDS_RUN},
        {"filter", on_side_page, 3, RL_NEEDS_TIMELINE},
        {"show-notes", on_side_page, 4, RL_NEEDS_TIMELINE},
        {"show-waits", on_show_waits, FALSE, RL_NEEDS_TIMELINE},
        {"show-efficiency", on_show_waits, TRUE, RL_NEEDS_TIMELINE},
        {"side-pane", on_side_pane, 0, RL_NEEDS_TIMELINE},
        {"search", on_search, 0, RL_NEEDS_TIMELINE},
        {"next-area", on_next_area, 0, RL_NEEDS_TIMELINE},
    };
    static const GActionEntry entry = {
        .name = "bottom-page", .activate = on_bottom_page, .parameter_type = "s", .state = "''"};
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);

    int width, height;
    g_settings_get(self->settings, "window-size", "(ii)", &width, &height);
    gtk_window_set_default_size(GTK_WINDOW(self), width, height);
    if (g_settings_get_boolean(self->settings, "maximized"))
        gtk_window_maximize(GTK_WINDOW(self));
    gtk_widget_set_visible(self->side_pane, g_settings_get_boolean(self->settings, "side-pane"));
    g_signal_connect(self->side_paned, "notify::max-position", G_CALLBACK(restore_size), self);
    g_signal_connect(self->bottom_paned, "notify::max-position", G_CALLBACK(restore_size), self);
    g_signal_connect(self, "close-request", G_CALLBACK(on_close_request), NULL);
    g_signal_connect(self, "realize", G_CALLBACK(rl_names_complete), NULL);
}
