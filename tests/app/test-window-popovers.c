#include "driver.h"

#include "app/rl-export-dialog.h"

static void collect(GtkWidget *widget, GPtrArray *buttons) {
    if (GTK_IS_MENU_BUTTON(widget) && gtk_widget_get_mapped(widget) &&
        gtk_widget_is_sensitive(widget))
        g_ptr_array_add(buttons, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect(child, buttons);
}

static GPtrArray *open_runs(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    GPtrArray *buttons = g_ptr_array_new();
    collect(GTK_WIDGET(driver->window), buttons);
    g_assert_cmpuint(buttons->len, >=, 5);
    return buttons;
}

static void pop_up(GtkMenuButton *button) {
    gtk_menu_button_popup(button);
    DRIVER_AWAIT(driver_find_widget(GTK_WIDGET(button), GTK_TYPE_POPOVER));
    driver_pause(100);
}

static void close_by_key(GtkMenuButton *button) {
    driver_send("key Escape");
    DRIVER_AWAIT(!driver_find_widget(GTK_WIDGET(button), GTK_TYPE_POPOVER));
    driver_pause(100);
}

/* The focus goes when the widget that has it does, as in a menu that is filled anew. */
static void test_return_without_focus(Driver *driver) {
    g_autoptr(GPtrArray) buttons = open_runs(driver);
    for (guint i = 0; i < buttons->len; i++) {
        pop_up(buttons->pdata[i]);
        gtk_window_set_focus(GTK_WINDOW(driver->window), NULL);
        driver_send("key Return");
        DRIVER_AWAIT(gtk_window_get_focus(GTK_WINDOW(driver->window)));
        close_by_key(buttons->pdata[i]);
    }
}

static void test_focus_after_closing(Driver *driver) {
    g_autoptr(GPtrArray) buttons = open_runs(driver);
    for (guint i = 0; i < buttons->len; i++) {
        pop_up(buttons->pdata[i]);
        close_by_key(buttons->pdata[i]);
        GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(driver->window));
        g_assert_true(focus && gtk_widget_get_mapped(focus));
    }
}

/* Were the list kept, its tooltip would still come due, and find no surface. */
static void test_dialog_closes_under_list(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_send("key ctrl+e");
    DRIVER_AWAIT(driver_find_window(RL_TYPE_EXPORT_DIALOG));
    GtkWindow *dialog = driver_find_window(RL_TYPE_EXPORT_DIALOG);
    DRIVER_AWAIT(driver_find_widget(GTK_WIDGET(dialog), GTK_TYPE_DROP_DOWN));
    GtkWidget *chooser = driver_find_widget(GTK_WIDGET(dialog), GTK_TYPE_DROP_DOWN), *list = NULL;
    driver_pause(200);
    gtk_widget_activate(chooser);
    DRIVER_AWAIT(driver_find_widget(chooser, GTK_TYPE_POPOVER));
    g_set_weak_pointer(&list, driver_find_widget(chooser, GTK_TYPE_POPOVER));
    driver_pause(200);
    driver_point(chooser, 20, gtk_widget_get_height(chooser) + 30);
    driver_send("mousemove_relative 1 0");
    gtk_window_close(dialog);
    driver_pause(700);
    g_assert_null(list);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/popovers/focus-after-closing", test_focus_after_closing);
    driver_add_test("/popovers/return-without-focus", test_return_without_focus);
    driver_add_test("/popovers/dialog-closes-under-list", test_dialog_closes_under_list);
    return g_test_run();
}
