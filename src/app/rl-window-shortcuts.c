/* One table binds the keys and fills the shortcuts window. */
#include "app/rl-window-private.h"

#include <glib/gi18n.h>

typedef struct {
    const char *action; /* Without one, the row is a group's title or, with `keys`, a gesture. */
    const char *keys;   /* Separated by spaces. The first two are listed. */
    const char *title;
} Shortcut;

static const Shortcut shortcuts[] = {
    {NULL, NULL, N_("Time")},
    {"win.zoom-in", "w plus equal KP_Add <Control>plus <Control>equal <Control>KP_Add",
     N_("Zoom in")},
    {"win.zoom-out", "s minus KP_Subtract <Control>minus <Control>KP_Subtract", N_("Zoom out")},
    {"win.pan-left", "a Left", N_("Earlier")},
    {"win.pan-right", "d Right", N_("Later")},
    {"win.fit", "Home <Control>0", N_("Whole run")},
    {"win.extend-left", "<Shift>Left", N_("Select a range to the left")},
    {"win.extend-right", "<Shift>Right", N_("Select a range to the right")},
    {"win.zoom-to-selection", "f", N_("Zoom to the selection")},
    {"win.escape", "Escape", N_("Clear the selection, or cancel")},
    {NULL, NULL, N_("Lanes")},
    {"win.taller-lanes", "<Control>Up", N_("Taller")},
    {"win.shorter-lanes", "<Control>Down", N_("Shorter")},
    {"win.scroll-up", "Up", N_("Scroll up")},
    {"win.scroll-down", "Down", N_("Scroll down")},
    {"win.page-up", "Page_Up", N_("Page up")},
    {"win.page-down", "Page_Down", N_("Page down")},
    {NULL, NULL, N_("Mouse")},
    {NULL, N_("Wheel or pinch"), N_("Zoom about the pointer")},
    {NULL, N_("Right, middle or Shift drag; two fingers"), N_("Pan")},
    {NULL, N_("Drag; on the ruler it zooms at once"), N_("Select a range")},
    {NULL, N_("Double click"), N_("Fit a state or a message")},
    {NULL, N_("Wheel or Ctrl+wheel over the labels"), N_("Scroll or resize lanes")},
    {NULL, NULL, N_("Runs")},
    {"win.open", "<Control>o", N_("Open")},
    {"win.open-folder", "<Control><Alt>o", N_("Open a folder")},
    {"win.compare", "<Control><Shift>o", N_("Compare with another run")},
    {"win.export", "<Control>e", N_("Export as PNG")},
    {"win.export-svg", "<Control><Shift>e", N_("Export as SVG")},
    {"win.save", "<Control>s", N_("Save as HDF5")},
    {"win.close-second", "<Control><Shift>w", N_("Close run B")},
    {"win.close-runs", "<Control>w", N_("Close the runs")},
    {NULL, NULL, N_("Window")},
    {"win.filter", "<Control>l", N_("Filter lanes")},
    {"win.side-pane", "F9", N_("Show or hide the side pane")},
    {"win.shortcuts", "question <Control>question", N_("Keyboard shortcuts")},
    {"window.close", "<Control>q", N_("Quit")},
};

static GtkWidget *new_row(const Shortcut *shortcut) {
    GtkWidget *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", _(shortcut->title), NULL);
    g_auto(GStrv) keys = g_strsplit(shortcut->keys, " ", 3);
    g_autofree char *listed = g_strjoin(" ", keys[0], keys[1], NULL);
    GtkWidget *how =
        shortcut->action ? gtk_shortcut_label_new(listed) : gtk_label_new(_(shortcut->keys));
    gtk_widget_set_valign(how, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), how);
    return row;
}

/* GtkShortcutsWindow cannot scroll, and warns as soon as it has a second page. */
static void on_shortcuts(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                         gpointer self) {
    AdwPreferencesPage *page = ADW_PREFERENCES_PAGE(adw_preferences_page_new());
    AdwPreferencesGroup *group = NULL;
    for (const Shortcut *row = shortcuts; row < shortcuts + G_N_ELEMENTS(shortcuts); row++) {
        if (row->keys) {
            adw_preferences_group_add(group, new_row(row));
        } else {
            group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _(row->title), NULL);
            adw_preferences_page_add(page, group);
        }
    }
    AdwPreferencesWindow *window =
        g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "title", _("Keyboard Shortcuts"), "transient-for",
                     self, "destroy-with-parent", TRUE, "default-height", 680, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(window), "key-list");
    adw_preferences_window_add(window, page);
    gtk_window_present(GTK_WINDOW(window));
}

/* A key that types a character, or moves within text, belongs to a text field with the focus. */
static gboolean activate(GtkWidget *window, GVariant *args G_GNUC_UNUSED, gpointer action) {
    return !GTK_IS_EDITABLE(gtk_root_get_focus(GTK_ROOT(window))) &&
           gtk_widget_activate_action(window, action, NULL);
}

static gboolean moves_focus(guint key) { return key >= GDK_KEY_Left && key <= GDK_KEY_Page_Down; }

void rl_window_add_shortcuts(RlWindow *self) {
    GtkEventController *anywhere = gtk_shortcut_controller_new(),
                       *in_timeline = gtk_shortcut_controller_new();
    for (const Shortcut *row = shortcuts; row < shortcuts + G_N_ELEMENTS(shortcuts); row++) {
        g_auto(GStrv) keys = g_strsplit(row->action ? row->keys : "", " ", -1);
        for (GStrv text = keys; *text; text++) {
            guint key;
            GdkModifierType modifiers;
            gtk_accelerator_parse(*text, &key, &modifiers);
            const gboolean types =
                modifiers == 0 &&
                (g_unichar_isprint(gdk_keyval_to_unicode(key)) || key == GDK_KEY_Home);
            /* Elsewhere, arrow keys stay with lists and menus. */
            GtkEventController *controller =
                moves_focus(key) && !(modifiers & GDK_ALT_MASK) ? in_timeline : anywhere;
            gtk_shortcut_controller_add_shortcut(
                GTK_SHORTCUT_CONTROLLER(controller),
                gtk_shortcut_new(
                    gtk_keyval_trigger_new(key, modifiers),
                    types ? gtk_callback_action_new(activate, (gpointer)row->action, NULL)
                          : gtk_named_action_new(row->action)));
        }
    }
    gtk_widget_add_controller(GTK_WIDGET(self), anywhere);
    gtk_widget_add_controller(GTK_WIDGET(self->timeline), in_timeline);
    static const GActionEntry entry = {.name = "shortcuts", .activate = on_shortcuts};
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
}
