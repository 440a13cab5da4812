#include "app/rl-attribute-options.h"
#include "app/rl-attributes-pane.h"

#include <adwaita.h>

static gpointer get_child(gpointer widget, const char *id) {
    return gtk_widget_get_template_child(widget, G_OBJECT_TYPE(widget), id);
}

static void await_list(RlAttributesPane *pane, const char *summary, guint n_lines) {
    GListModel *lines = G_LIST_MODEL(gtk_list_view_get_model(get_child(pane, "list_view")));
    int64_t deadline_us = g_get_monotonic_time() + 20 * G_USEC_PER_SEC;
    while (g_list_model_get_n_items(lines) != n_lines ||
           !g_str_equal(gtk_label_get_text(get_child(pane, "summary_label")), summary)) {
        g_assert_cmpint(g_get_monotonic_time(), <, deadline_us);
        if (!g_main_context_iteration(NULL, FALSE))
            g_usleep(1000);
    }
}

static RlAttributes *new_run(double step, const char *host) {
    RlAttributes *set = rl_attributes_new();
    rl_attributes_add_int(set, "/header", "ranks", 8);
    rl_attributes_add_double(set, "/header", "step", step);
    rl_attributes_add_text(set, "/hosts", host, "<b>0-7");
    rl_attributes_seal(set);
    return set;
}

static void test_pane(void) {
    g_autoptr(RlAttributes) a = new_run(1, "ash");
    g_autoptr(RlAttributes) b = new_run(1.5, "birch");
    RlAttributesPane *pane = g_object_ref_sink(g_object_new(RL_TYPE_ATTRIBUTES_PANE, NULL));
    GtkStack *pages = get_child(pane, "pages");
    g_assert_cmpstr(gtk_stack_get_visible_child_name(pages), ==, "empty");
    rl_attributes_pane_set_attributes(pane, a, NULL);
    await_list(pane, "3 attributes", 5);
    rl_attributes_pane_set_attributes(pane, a, b);
    await_list(pane, "3 differences found", 5);

    g_signal_emit_by_name(get_child(pane, "list_view"), "activate", 1);
    g_assert_cmpstr(gtk_stack_get_visible_child_name(pages), ==, "details");
    int least_px;
    gtk_widget_measure(GTK_WIDGET(pane), GTK_ORIENTATION_HORIZONTAL, 600, &least_px, NULL, NULL,
                       NULL);
    g_assert_cmpint(least_px, <=, 300);
    gtk_widget_activate_action(GTK_WIDGET(pane), "attributes.back", NULL);
    g_assert_cmpstr(gtk_stack_get_visible_child_name(pages), ==, "list");
    g_signal_emit_by_name(get_child(pane, "list_view"), "activate", 2);
    await_list(pane, "3 differences found", 3);

    gtk_editable_set_text(get_child(pane, "search_entry"), "BIRCH");
    await_list(pane, "3 differences found", 2);
    gtk_editable_set_text(get_child(pane, "search_entry"), "");
    gtk_check_button_set_active(get_child(pane, "differences_check"), FALSE);
    await_list(pane, "3 differences found", 6);
    gtk_check_button_set_active(get_child(pane, "differences_check"), TRUE);

    RlAttributeOptions *options = get_child(pane, "options");
    gtk_editable_set_text(get_child(options, "delta_entry"), "0,5");
    await_list(pane, "2 differences found", 3);
    gtk_editable_set_text(get_child(options, "ignore_entry"), "date, /hosts/*");
    await_list(pane, "No differences found", 3);
    gtk_editable_set_text(get_child(options, "relative_entry"), "-1");
    g_assert_nonnull(strstr(gtk_label_get_text(get_child(options, "error_label")), "-1"));
    g_assert_finalize_object(pane);
}

int main(int argc, char **argv) {
    gtk_test_init(&argc, &argv, NULL);
    adw_init();
    g_test_add_func("/attributes-pane/browse-compare-and-narrow-down", test_pane);
    return g_test_run();
}
