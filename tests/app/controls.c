#include "controls.h"

#include <gdk/x11/gdkx.h>

typedef gboolean (*Test)(GtkWidget *widget);

static const char *const texts[] = {"",          "1",         "0 2",  "99",  ",1",   "0:3 !1",
                                    "3:1",       "MPI",       "wait", "*",   "0.3s", "0.2s..0.4s",
                                    "b:0.3s@1",  "1e300",     "-5",   "1k:", "0.01", "300",
                                    "<b>&_%s\\", "größer 秒", "\t ",  "nan"};

/* A popover that opens from a control beyond the screen's edge finds no monitor. */
static gboolean is_on_screen(GtkWidget *widget) {
    GtkNative *native = gtk_widget_get_native(widget);
    Display *display = gdk_x11_display_get_xdisplay(gtk_widget_get_display(widget));
    graphene_rect_t box;
    int x, y;
    if (!gtk_widget_compute_bounds(widget, GTK_WIDGET(native), &box))
        return FALSE;
    XTranslateCoordinates(display, gdk_x11_surface_get_xid(gtk_native_get_surface(native)),
                          DefaultRootWindow(display), (int)(box.origin.x + box.size.width / 2),
                          (int)(box.origin.y + box.size.height / 2), &x, &y, &(Window){0});
    return x >= 0 && x < DisplayWidth(display, 0) && y >= 0 && y < DisplayHeight(display, 0);
}

static void collect(GtkWidget *widget, Test test, GPtrArray *found) {
    if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget) ||
        GTK_IS_WINDOW_CONTROLS(widget))
        return;
    if (test(widget) && is_on_screen(widget))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect(child, test, found);
}

static gboolean is_popover(GtkWidget *widget) { return GTK_IS_POPOVER(widget); }

static gboolean is_ours(GtkWidget *widget) {
    return g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Rl");
}

static GtkWidget *get_owner(GtkWidget *widget) {
    while (!is_ours(widget) && gtk_widget_get_parent(widget))
        widget = gtk_widget_get_parent(widget);
    return widget;
}

static GtkWidget *pick_from(const GPtrArray *widgets, GRand *rand) {
    return widgets->len ? widgets->pdata[g_rand_int_range(rand, 0, (gint32)widgets->len)] : NULL;
}

/* A pane comes first and then one of its widgets, so that long lists do not crowd out the rest.
 * Gives a reference, or NULL. */
static GtkWidget *pick(GtkWindow *window, Test test, GRand *rand) {
    g_autoptr(GPtrArray) popovers = g_ptr_array_new(), all = g_ptr_array_new(),
                         owners = g_ptr_array_new(), owned = g_ptr_array_new();
    collect(GTK_WIDGET(window), is_popover, popovers);
    GtkWidget *root = popovers->len ? popovers->pdata[popovers->len - 1] : GTK_WIDGET(window);
    collect(root, test, all);
    if (popovers->len && (all->len == 0 || g_rand_int_range(rand, 0, 5) == 0)) {
        g_test_message("close a popover");
        gtk_popover_popdown(GTK_POPOVER(root));
        return NULL;
    }
    for (guint i = 0; i < all->len; i++)
        if (!g_ptr_array_find(owners, get_owner(all->pdata[i]), NULL))
            g_ptr_array_add(owners, get_owner(all->pdata[i]));
    const GtkWidget *owner = g_rand_boolean(rand) ? pick_from(owners, rand) : NULL;
    for (guint i = 0; i < all->len; i++)
        if (!owner || get_owner(all->pdata[i]) == owner)
            g_ptr_array_add(owned, all->pdata[i]);
    GtkWidget *widget = pick_from(owned, rand);
    if (widget)
        g_test_message("%s in %s", G_OBJECT_TYPE_NAME(widget),
                       G_OBJECT_TYPE_NAME(get_owner(widget)));
    return widget ? g_object_ref(widget) : NULL;
}

static gboolean is_control(GtkWidget *widget) {
    return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_DROP_DOWN(widget) ||
           (GTK_IS_TEXT(widget) && gtk_editable_get_editable(GTK_EDITABLE(widget))) ||
           GTK_IS_RANGE(widget) || GTK_IS_PANED(widget) || GTK_IS_LIST_BOX_ROW(widget) ||
           GTK_IS_LIST_VIEW(widget) || g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkModelButton");
}

static void fill_in(GtkWidget *text, GRand *rand) {
    const char *words = CONTROLS_PICK(rand, texts);
    g_test_message("type “%s”", words);
    gtk_widget_grab_focus(text);
    gtk_editable_set_text(GTK_EDITABLE(text), words);
    if (g_rand_boolean(rand))
        g_signal_emit_by_name(text, "activate");
}

static guint pick_position(gpointer model, GRand *rand) {
    const guint count = model ? g_list_model_get_n_items(model) : 0;
    return count ? (guint)g_rand_int_range(rand, 0, (gint32)count) : GTK_INVALID_LIST_POSITION;
}

void controls_work_one(GtkWindow *window, GRand *rand) {
    g_autoptr(GtkWidget) widget = pick(window, is_control, rand);
    if (!widget)
        return;
    /* As a real event would: some of GTK's menus go as soon as they close. */
    g_autoptr(GObject) held = g_object_ref(G_OBJECT(gtk_widget_get_native(widget)));
    if (GTK_IS_TEXT(widget)) {
        fill_in(widget, rand);
    } else if (GTK_IS_DROP_DOWN(widget)) {
        GtkDropDown *list = GTK_DROP_DOWN(widget);
        gtk_drop_down_set_selected(list, pick_position(gtk_drop_down_get_model(list), rand));
    } else if (GTK_IS_LIST_VIEW(widget)) {
        const guint row = pick_position(gtk_list_view_get_model(GTK_LIST_VIEW(widget)), rand);
        gtk_widget_activate_action(widget, "list.activate-item", "u", row);
    } else if (GTK_IS_RANGE(widget)) {
        GtkAdjustment *place = gtk_range_get_adjustment(GTK_RANGE(widget));
        gtk_adjustment_set_value(place, g_rand_double_range(rand, gtk_adjustment_get_lower(place),
                                                            gtk_adjustment_get_upper(place)));
    } else if (GTK_IS_PANED(widget)) {
        gtk_paned_set_position(GTK_PANED(widget), g_rand_int_range(rand, 0, 1400));
    } else if (GTK_IS_BUTTON(widget)) {
        g_signal_emit_by_name(widget, "clicked");
    } else {
        gtk_widget_activate(widget);
    }
}

static gboolean is_surface(GtkWidget *widget) {
    return (is_ours(widget) || GTK_IS_LIST_VIEW(widget)) && !GTK_IS_WINDOW(widget) &&
           gtk_widget_get_width(widget) > 0 && gtk_widget_get_height(widget) > 0;
}

/* A drag can move or stretch the window, and there is no window manager to stop it at the edge. */
static void keep_on_screen(GtkWindow *window) {
    GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));
    Display *display = gdk_x11_display_get_xdisplay(gdk_surface_get_display(surface));
    XMoveResizeWindow(display, gdk_x11_surface_get_xid(surface), 0, 0,
                      (unsigned)MIN(gdk_surface_get_width(surface), DisplayWidth(display, 0)),
                      (unsigned)MIN(gdk_surface_get_height(surface), DisplayHeight(display, 0)));
    driver_drain();
}

void controls_use_pointer(GtkWindow *window, GRand *rand) {
    static const char *const clicks[] = {"click --delay 1 1", "click --delay 1 1",
                                         "click --delay 1 1", "click --delay 1 3",
                                         "click --delay 1 4", "click --delay 1 5",
                                         "click --delay 1 6", "click --repeat 2 --delay 1 1"};
    static const int buttons[] = {1, 1, 1, 2, 3};
    static const char *const modifiers[] = {"ctrl", "shift"};
    GtkWidget *timeline = driver_find_widget(GTK_WIDGET(window), RL_TYPE_TIMELINE);
    g_autoptr(GtkWidget) widget = timeline && g_rand_int_range(rand, 0, 3) == 0
                                      ? g_object_ref(timeline)
                                      : pick(window, is_surface, rand);
    if (!widget)
        return;
    const double x = g_rand_double(rand) * gtk_widget_get_width(widget),
                 y = g_rand_double(rand) * gtk_widget_get_height(widget);
    const int button = CONTROLS_PICK(rand, buttons), dx = g_rand_int_range(rand, -99, 99),
              dy = g_rand_int_range(rand, -30, 30);
    g_autofree char *words =
        g_rand_int_range(rand, 0, 3) > 0
            ? g_strdup(CONTROLS_PICK(rand, clicks))
            : g_strdup_printf("mousedown %d mousemove_relative -- %d %d mousemove_relative -- %d "
                              "%d mouseup %d",
                              button, dx, dy, dx, dy, button);
    const char *modifier = g_rand_int_range(rand, 0, 4) ? NULL : CONTROLS_PICK(rand, modifiers);
    g_test_message("%s at %.0f, %.0f with %s", words, x, y, modifier ? modifier : "no key");
    g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
    driver_point(widget, x, y);
    g_clear_object(&widget);
    if (modifier)
        driver_send("keydown %s %s keyup %s", modifier, words, modifier);
    else
        driver_send("%s", words);
    if (window && g_str_has_prefix(words, "mousedown") &&
        gtk_widget_get_visible(GTK_WIDGET(window)))
        keep_on_screen(window);
    g_clear_weak_pointer(&window);
}

void controls_press_key(GtkWindow *window, GRand *rand) {
    static const char *const keys[] = {
        "Tab",   "shift+Tab", "Return", "Return",    "space",     "Up",     "Down",   "Left",
        "Right", "Home",      "End",    "Page_Down", "BackSpace", "Delete", "Escape", "Menu",
        "F6",    "ctrl+c",    "m",      "period",    "3",         "ctrl+z"};
    g_autoptr(GtkWidget) widget =
        g_rand_boolean(rand) ? pick(window, gtk_widget_get_focusable, rand) : NULL;
    if (widget)
        gtk_widget_grab_focus(widget);
    g_clear_object(&widget);
    const char *key = CONTROLS_PICK(rand, keys);
    g_test_message("key %s", key);
    if (!gtk_window_is_active(window))
        driver_focus(window);
    driver_send("key %s", key);
    /* GTK shows a button pressed for a quarter of a second before it acts, and a window that closes
     * in the middle of the next step would fail xdotool. */
    if (g_str_equal(key, "Return") || g_str_equal(key, "space"))
        driver_pause(300);
}
