/* Scrolling the attribute pane through a long diff, in a real window. */
#include "app/rl-attributes-pane.h"
#include "bench-measure.h"

#include <adwaita.h>

enum { N_ATTRIBUTES = 100000, PER_OBJECT = 100, N_FRAMES = 200, WHEEL_PX = 80, PATIENCE_S = 30 };

static RlAttributes *make_set(int64_t offset) {
    RlAttributes *set = rl_attributes_new();
    for (int32_t i = 0; i < N_ATTRIBUTES; i++) {
        g_autofree char *object = g_strdup_printf("/step%d", i / PER_OBJECT);
        g_autofree char *name = g_strdup_printf("setting%d", i % PER_OBJECT);
        rl_attributes_add_int(set, object, name, i + offset);
    }
    rl_attributes_seal(set);
    return set;
}

/* NULL until the list holds the rows. */
static GtkAdjustment *find_adjustment(GtkWidget *widget) {
    GtkAdjustment *found =
        GTK_IS_LIST_VIEW(widget) ? gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(widget)) : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_adjustment(child);
    return found && gtk_adjustment_get_upper(found) > N_ATTRIBUTES ? found : NULL;
}

static void on_painted(gboolean *is_painted) { *is_painted = TRUE; }

static void scroll(Bench *bench, GtkWidget *window, GtkAdjustment *adjustment, const char *how,
                   double step_px) {
    GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
    gboolean is_painted;
    const gulong handler =
        g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &is_painted);
    BenchCost costs[N_FRAMES];
    for (size_t i = 0; i < N_FRAMES; i++) {
        const BenchCost start = bench_start();
        gtk_adjustment_set_value(adjustment, (double)(i + 1) * step_px);
        gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
        for (is_painted = FALSE; !is_painted;)
            g_main_context_iteration(NULL, TRUE);
        costs[i] = bench_stop(start);
    }
    g_signal_handler_disconnect(clock, handler);
    bench_report(bench, how, bench_find_percentile(costs, N_FRAMES, 50), "median frame");
    bench_report(bench, how, bench_find_percentile(costs, N_FRAMES, 100), "slowest frame");
}

static gboolean run(Bench *bench, GError **error) {
    if (!gtk_init_check()) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, "there is no display");
        return FALSE;
    }
    adw_init();
    g_autoptr(RlAttributes) a = make_set(0), b = make_set(1);
    RlAttributesPane *pane = g_object_new(RL_TYPE_ATTRIBUTES_PANE, NULL);
    GtkWidget *window = g_object_new(GTK_TYPE_WINDOW, "child", pane, "default-width", 340,
                                     "default-height", 800, NULL);
    rl_attributes_pane_set_attributes(pane, a, b);
    gtk_window_present(GTK_WINDOW(window));
    const gint64 deadline = g_get_monotonic_time() + PATIENCE_S * G_TIME_SPAN_SECOND;
    while (!find_adjustment(window) && g_get_monotonic_time() < deadline)
        g_main_context_iteration(NULL, FALSE);
    GtkAdjustment *adjustment = find_adjustment(window);
    if (adjustment) {
        scroll(bench, window, adjustment, "by the wheel", WHEEL_PX);
        scroll(bench, window, adjustment, "dragged from end to end",
               gtk_adjustment_get_upper(adjustment) / (N_FRAMES + 1));
    } else {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "the rows never appeared");
    }
    gtk_window_destroy(GTK_WINDOW(window));
    return adjustment != NULL;
}

const BenchGroup bench_group_scroll = {
    "scroll",
    "the attribute pane with 100,000 changed rows; from each of 200 moves to its painted frame",
    run};
