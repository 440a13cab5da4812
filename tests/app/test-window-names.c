/* Every control that shows must have a name for screen readers. */
#include "driver.h"

static gboolean is_control(GtkWidget *widget) {
    switch (gtk_accessible_get_accessible_role(GTK_ACCESSIBLE(widget))) {
    case GTK_ACCESSIBLE_ROLE_BUTTON:
    case GTK_ACCESSIBLE_ROLE_CHECKBOX:
    case GTK_ACCESSIBLE_ROLE_COMBO_BOX:
    case GTK_ACCESSIBLE_ROLE_LIST:
    case GTK_ACCESSIBLE_ROLE_LIST_ITEM:
    case GTK_ACCESSIBLE_ROLE_MENU:
    case GTK_ACCESSIBLE_ROLE_SCROLLBAR:
    case GTK_ACCESSIBLE_ROLE_SEARCH_BOX:
    case GTK_ACCESSIBLE_ROLE_SPIN_BUTTON:
    case GTK_ACCESSIBLE_ROLE_TAB_LIST:
    case GTK_ACCESSIBLE_ROLE_TEXT_BOX:
        return TRUE;
    case GTK_ACCESSIBLE_ROLE_IMG:
        return !GTK_IS_IMAGE(widget) && g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Rl");
    case GTK_ACCESSIBLE_ROLE_NONE:
    case GTK_ACCESSIBLE_ROLE_PRESENTATION:
    case GTK_ACCESSIBLE_ROLE_LABEL:
        return FALSE;
    default:
        return gtk_widget_get_focusable(widget) && !GTK_IS_SCROLLED_WINDOW(widget);
    }
}

static gboolean has_name(GtkAccessible *control) {
    /* GTK labels an icon button by its image, which says nothing. */
    const gboolean is_icon =
        (GTK_IS_BUTTON(control) && gtk_button_get_icon_name(GTK_BUTTON(control))) ||
        GTK_IS_MENU_BUTTON(control);
    if (!is_icon && gtk_test_accessible_has_relation(control, GTK_ACCESSIBLE_RELATION_LABELLED_BY))
        return TRUE;
    if (!gtk_test_accessible_has_property(control, GTK_ACCESSIBLE_PROPERTY_LABEL))
        return FALSE;
    g_autofree char *unless_empty =
        gtk_test_accessible_check_property(control, GTK_ACCESSIBLE_PROPERTY_LABEL, "");
    return unless_empty != NULL;
}

static void report(GtkWidget *control) {
    g_autoptr(GString) path = g_string_new(NULL);
    for (GtkWidget *widget = control; widget; widget = gtk_widget_get_parent(widget))
        g_string_append_printf(path, " < %s", G_OBJECT_TYPE_NAME(widget));
    g_test_message("No name%s", path->str);
    g_test_fail();
}

/* Opens each popover on the way. */
static void check(GtkWidget *widget) {
    const gboolean opens =
        GTK_IS_POPOVER(widget) && gtk_widget_is_sensitive(gtk_widget_get_parent(widget));
    if (opens)
        gtk_popover_popup(GTK_POPOVER(widget));
    if (!gtk_widget_get_mapped(widget))
        return;
    if (is_control(widget) && !has_name(GTK_ACCESSIBLE(widget)))
        report(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        check(child);
    if (opens)
        gtk_popover_popdown(GTK_POPOVER(widget));
}

static void test_welcome(Driver *driver) { check(GTK_WIDGET(driver->window)); }

static void test_panes(Driver *driver) {
    static const struct {
        const char *action, *target, *awaited;
    } panes[] = {
        {"win.show-legend", NULL, "0.1 %"},
        {"win.next-state", NULL, "Mean"},
        {"win.fit", NULL, ""}, /* Selecting zoomed in, past every message. */
        {"win.show-attributes", NULL, "Differences only"},
        {"win.filter", NULL, "Examples"},
        {"win.bottom-page", "statistics", "Inclusive"},
        {"win.bottom-page", "changes", "suspect"},
        {"win.bottom-page", "messages", "Latency omits"},
        {"win.bottom-page", "waits", "Load balance"},
        {"win.bottom-page", "problems", "Time"},
        {"win.search", NULL, ""},
    };
    GtkWidget *window = GTK_WIDGET(driver->window);
    g_autofree char *a = g_test_build_filename(G_TEST_BUILT, "../data/samples/heat-good.h5", NULL);
    g_autofree char *b = g_test_build_filename(G_TEST_BUILT, "../data/samples/heat-slow.h5", NULL);
    driver_open(driver, a, b);
    for (size_t i = 0; i < G_N_ELEMENTS(panes); i++) {
        g_test_message("%s %s", panes[i].action, panes[i].target ? panes[i].target : "");
        g_assert_true(gtk_widget_activate_action(window, panes[i].action,
                                                 panes[i].target ? "s" : NULL, panes[i].target));
        DRIVER_AWAIT(driver_shows(window, panes[i].awaited));
        driver_settle(driver);
        check(window);
    }
}

int main(int argc, char **argv) {
    /* This backend records accessible names without a bus. */
    g_setenv("GTK_A11Y", "test", TRUE);
    driver_init(&argc, &argv);
    driver_add_test("/names/welcome", test_welcome);
    driver_add_test("/names/panes", test_panes);
    return g_test_run();
}
