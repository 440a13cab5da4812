#include "driver.h"

#include "app/rl-headline-bar.h"
#include "app/rl-waits-pane.h"
#include "app/rl-why-bar.h"

static GtkWidget *find(Driver *driver, GType type) {
    return driver_find_widget(GTK_WIDGET(driver->window), type);
}

static gboolean shows(Driver *driver, const char *text) {
    return driver_shows(GTK_WIDGET(driver->window), text);
}

static void test_why(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    const RlRun *run = DRIVER_STATE(driver)->runs[0];
    for (const RlArrowBin *bin = run->arrow_bins; bin < run->arrow_bins + run->n_arrow_bins; bin++)
        for (const RlArrow *arrow = bin->arrows; arrow < bin->arrows + bin->n_arrows; arrow++)
            if (arrow->recv_lane == 1 && arrow->recv_ns / 1000000 == 275)
                rl_view_select(driver->view,
                               &(RlItem){RL_ITEM_ARROW, 0, arrow->send_lane, .arrow = *arrow});
    g_assert_cmpint(DRIVER_STATE(driver)->selected.kind, ==, RL_ITEM_ARROW);
    driver_send("key y");
    DRIVER_AWAIT(shows(driver, "chain of 2 waits starts with compute on rank 5."));
    DRIVER_AWAIT(shows(driver, "MPI_Isend on rank 3"));
    driver_send("key shift+y");
    DRIVER_AWAIT(DRIVER_STATE(driver)->selected.lane == 5);
    driver_send("key y");
    DRIVER_AWAIT(shows(driver, "does not wait"));
    driver_send("key Escape");
    DRIVER_AWAIT(!find(driver, RL_TYPE_WHY_BAR));
    driver_send("key y");
    DRIVER_AWAIT(shows(driver, "First select a call"));
}

static void test_marks(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    const RlWaitMarks *marks = &DRIVER_STATE(driver)->wait_marks;
    driver_send("key b c");
    DRIVER_AWAIT(rl_waits_peek(DRIVER_STATE(driver)->runs[0]));
    g_assert_true(marks->shades_waits && marks->shows_path);
    driver_send("key b");
    g_assert_true(!marks->shades_waits && marks->shows_path);
}

static void test_pane(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    driver_send("key ctrl+5");
    DRIVER_AWAIT(shows(driver, "24 rooted collective calls are left out"));
    g_assert_true(shows(driver, "95.8") && shows(driver, "66.6"));
    g_assert_true(gtk_widget_grab_focus(find(driver, RL_TYPE_WAITS_PANE)));
    driver_send("key Home Return");
    DRIVER_AWAIT(shows(driver, "waits starts with compute on rank 5."));
    g_assert_cmpuint(DRIVER_STATE(driver)->wait_marks.why.run, ==, 1);

    g_autofree char *flows =
        g_test_build_filename(G_TEST_DIST, "data", "chrome", "flows.json", NULL);
    driver_open(driver, flows, NULL);
    DRIVER_AWAIT(shows(driver, "The trace has no MPI calls"));
    g_assert_null(find(driver, RL_TYPE_WHY_BAR));
}

static void test_headline_link(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    GtkWidget *headline = find(driver, RL_TYPE_HEADLINE_BAR);
    DRIVER_AWAIT(driver_shows(headline, "Load balance falls"));
    rl_view_mark(driver->view, &(RlRange){200000000, 300000000});
    GtkLabel *label = GTK_LABEL(driver_find_widget(headline, GTK_TYPE_LABEL));
    const char *link = g_strrstr(gtk_label_get_label(label), "href=\"");
    gboolean is_handled;
    g_signal_emit_by_name(label, "activate-link", link + strlen("href=\""), &is_handled);
    g_assert_false(DRIVER_STATE(driver)->has_marked);
    DRIVER_AWAIT(shows(driver, "66.6"));
}

/* The list closes under the pointer, and leaves a row there. */
static void test_click_after_list(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    if (!find(driver, RL_TYPE_WAITS_PANE))
        driver_send("key ctrl+5");
    DRIVER_AWAIT(shows(driver, "Waiting Caused ▾"));
    driver_pause(300);
    GtkWidget *pane = find(driver, RL_TYPE_WAITS_PANE);
    GtkWidget *list = driver_find_widget(pane, GTK_TYPE_DROP_DOWN);
    driver_point(list, 40, 1); /* The handle between the panes must leave it its top. */
    driver_send("click 1");
    DRIVER_AWAIT(driver_find_widget(list, GTK_TYPE_POPOVER));
    driver_pause(300);
    driver_point(list, 60, gtk_widget_get_height(list) + 62);
    driver_send("click 1");
    DRIVER_AWAIT(gtk_drop_down_get_selected(GTK_DROP_DOWN(list)) > 0);
    driver_pause(500);
    g_assert_true(shows(driver, "Waiting ▾"));
    driver_send("click 1");
    DRIVER_AWAIT(DRIVER_STATE(driver)->wait_marks.why.is_asked);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/window-waits/why", test_why);
    driver_add_test("/window-waits/marks", test_marks);
    driver_add_test("/window-waits/pane", test_pane);
    driver_add_test("/window-waits/click-after-list", test_click_after_list);
    driver_add_test("/window-waits/headline-link", test_headline_link);
    return g_test_run();
}
