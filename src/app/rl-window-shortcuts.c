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
    {"win.back", "<Alt>Left", N_("Back")},
    {"win.forward", "<Alt>Right", N_("Forward")},
    {"win.go-to", "g <Control>g", N_("Go to a time")},
    {"win.extend-left", "<Shift>Left", N_("Select a range to the left")},
    {"win.extend-right", "<Shift>Right", N_("Select a range to the right")},
    {"win.zoom-to-selection", "f", N_("Zoom to the selection")},
    {"win.escape", "Escape", N_("Clear the selection, or cancel")},
    {NULL, NULL, N_("Inspect")},
    {"win.search", "<Control>f slash", N_("Search")},
    {"win.previous-state", "comma", N_("Previous state")},
    {"win.next-state", "period", N_("Next state")},
    {"win.lane-above", "<Shift>Up", N_("State on the lane above")},
    {"win.lane-below", "<Shift>Down", N_("State on the lane below")},
    {"win.previous-of-kind", "less", N_("Previous of its kind")},
    {"win.next-of-kind", "greater", N_("Next of its kind")},
    {"win.longest-of-kind", "l", N_("Longest of its kind")},
    {"win.select-parent", "u", N_("Enclosing state")},
    {"win.to-sender", "bracketleft", N_("To the sender")},
    {"win.to-receiver", "bracketright", N_("To the receiver")},
    {NULL, NULL, N_("Waits")},
    {"win.why", "y", N_("Why does the selected call wait?")},
    {"win.to-cause", "<Shift>y", N_("Go to the cause")},
    {"win.shade-waits", "b", N_("Shade the waits")},
    {"win.critical-path", "c", N_("Draw the critical path")},
    {NULL, NULL, N_("Two Runs")},
    {"win.arrange(0)", "1", N_("Stacked")},
    {"win.arrange(1)", "2", N_("Interleaved")},
    {"win.arrange(2)", "3", N_("Difference map")},
    {"win.toggle-iterations", "i", N_("Align by iteration, or at the start")},
    {"win.align-at-selected", "<Shift>i", N_("Align at the selection")},
    {"win.nudge-left", "<Control>Left", N_("Shift B earlier")},
    {"win.nudge-right", "<Control>Right", N_("Shift B later")},
    {"win.swap", "x", N_("Swap A and B")},
    {NULL, NULL, N_("Notes")},
    {"win.add-note", "m", N_("Add a callout, or a span over the selected range")},
    {"win.add-line", "<Shift>m", N_("Add a line")},
    {"win.add-span", "<Control>m", N_("Add a span over the selected state")},
    {"win.next-note", "n", N_("Next note")},
    {"win.previous-note", "<Shift>n", N_("Previous note")},
    {"win.edit-note", "F2", N_("Edit, move or recolour the note")},
    {"win.delete-note", "Delete", N_("Delete the note")},
    {"win.undo", "<Control>z", N_("Undo")},
    {"win.redo", "<Control><Shift>z <Control>y", N_("Redo")},
    {NULL, NULL, N_("Lanes")},
    {"win.expand", "e", N_("Expand or collapse the call stack")},
    {"win.pin", "p", N_("Pin or unpin")},
    {"win.fold-threads", "t", N_("Fold threads into their rank")},
    {"win.hide-messages", "h", N_("Hide or show the messages")},
    {"win.sort-by-selected", "o", N_("Sort by time in the selected state, or by rank")},
    {"win.taller-lanes", "<Control>Up", N_("Taller")},
    {"win.shorter-lanes", "<Control>Down", N_("Shorter")},
    {"win.scroll-up", "Up", N_("Scroll up")},
    {"win.scroll-down", "Down", N_("Scroll down")},
    {"win.page-up", "Page_Up", N_("Page up")},
    {"win.page-down", "Page_Down", N_("Page down")},
    {NULL, NULL, N_("In the Panes")},
    {NULL, N_("Enter"), N_("Go to a row, or filter to a pair of ranks")},
    {NULL, N_("Arrow keys, Page Up, Page Down"), N_("Move in a table, the matrix or the lag plot")},
    {NULL, N_("Backspace"), N_("Leave a block or a pair of the matrix")},
    {NULL, N_("Ctrl+C"), N_("Copy statistics or attributes")},
    {NULL, NULL, N_("Mouse")},
    {NULL, N_("Wheel or pinch"), N_("Zoom about the pointer")},
    {NULL, N_("Right, middle or Shift drag; two fingers"), N_("Pan")},
    {NULL, N_("Drag; on the ruler it zooms at once"), N_("Select a range")},
    {NULL, N_("Double click"), N_("Fit a state or a message")},
    {NULL, N_("Wheel or Ctrl+wheel over the labels"), N_("Scroll or resize lanes")},
    {NULL, N_("Click on a label; right click"), N_("Expand a lane; pin it")},
    {NULL, N_("Drag it or its label; double click"), N_("Move a note; edit it")},
    {NULL, N_("Ctrl+drag"), N_("Shift B against A")},
    {NULL, NULL, N_("Runs")},
    {"win.reload", "<Control>r F5", N_("Reload")},
    {"win.open", "<Control>o", N_("Open")},
    {"win.open-folder", "<Control><Alt>o", N_("Open a folder")},
    {"win.compare", "<Control><Shift>o", N_("Compare with another run")},
    {"win.export", "<Control>e", N_("Export a figure")},
    {"win.save-view", "<Control>s", N_("Save the view")},
    {"win.save-view-as", "<Control><Shift>s", N_("Save the view under another name")},
    {"win.save", "<Control><Alt>s", N_("Save the run as HDF5 or JSON")},
    {"win.close-second", "<Control><Shift>w", N_("Close run B")},
    {"win.close-runs", "<Control>w", N_("Close the runs")},
    {NULL, NULL, N_("Window")},
    {"win.filter", "<Control>l", N_("Filter lanes")},
    {"win.show-legend", "<Alt>1", N_("Legend")},
    {"win.show-details", "<Alt>2", N_("Details")},
    {"win.show-attributes", "<Alt>3", N_("Attributes")},
    {"win.show-notes", "<Alt>4", N_("Notes")},
    {"win.bottom-page::statistics", "<Control>1", N_("Statistics")},
    {"win.bottom-page::changes", "<Control>2", N_("Changes")},
    {"win.bottom-page::messages", "<Control>3", N_("Messages")},
    {"win.bottom-page::problems", "<Control>4", N_("Problems")},
    {"win.bottom-page::waits", "<Control>5", N_("Waits")},
    {"win.next-area", "F6", N_("Move to the next pane")},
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

static gboolean activate(GtkWidget *widget, GVariant *args G_GNUC_UNUSED, gpointer detailed_name) {
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    return g_action_parse_detailed_name(detailed_name, &name, &target, NULL) &&
           gtk_widget_activate_action_variant(widget, name, target);
}

/* A key that types a character, or moves within text, belongs to a text field with the focus. */
static gboolean activate_unless_typing(GtkWidget *window, GVariant *args, gpointer detailed_name) {
    return !GTK_IS_EDITABLE(gtk_root_get_focus(GTK_ROOT(window))) &&
           activate(window, args, detailed_name);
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
                (modifiers & ~GDK_SHIFT_MASK) == 0 &&
                (g_unichar_isprint(gdk_keyval_to_unicode(key)) || key == GDK_KEY_Home);
            /* Elsewhere, arrow keys stay with lists and menus. */
            GtkEventController *controller =
                moves_focus(key) && !(modifiers & GDK_ALT_MASK) ? in_timeline : anywhere;
            gtk_shortcut_controller_add_shortcut(
                GTK_SHORTCUT_CONTROLLER(controller),
                gtk_shortcut_new(gtk_keyval_trigger_new(key, modifiers),
                                 gtk_callback_action_new(types ? activate_unless_typing : activate,
                                                         (gpointer)row->action, NULL)));
        }
    }
    gtk_widget_add_controller(GTK_WIDGET(self), anywhere);
    gtk_widget_add_controller(GTK_WIDGET(self->timeline), in_timeline);
    static const GActionEntry entry = {.name = "shortcuts", .activate = on_shortcuts};
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
}
