/* How long the real window's main loop stands still: a heartbeat notes its longest gap while an
 * action and all that follows from it run. */
#include "app/rl-application.h"
#include "app/rl-window.h"
#include "bench-measure.h"

#include <math.h>
#include <time.h>

enum { BEAT_MS = 2, AFTERMATH_MS = 700, PATIENCE_S = 120, FLIGHT_S = 8 };

typedef struct {
    BenchCost last, longest; /* CPU time is the main thread's. */
} Heart;

static gboolean beat(gpointer data) {
    Heart *heart = data;
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    const BenchCost now = {bench_start().wall_ms,
                           (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6, NAN};
    if (heart->last.wall_ms > 0 && now.wall_ms - heart->last.wall_ms > heart->longest.wall_ms)
        heart->longest =
            (BenchCost){now.wall_ms - heart->last.wall_ms, now.cpu_ms - heart->last.cpu_ms, NAN};
    heart->last = now;
    return G_SOURCE_CONTINUE;
}

static void spin(gint64 duration_ms) {
    const gint64 end = g_get_monotonic_time() + duration_ms * G_TIME_SPAN_MILLISECOND;
    while (g_get_monotonic_time() < end)
        g_main_context_iteration(NULL, TRUE);
}

/* Waits for the picture, and then for the panes' answers. */
static gboolean settle(RlWindow *window, GError **error) {
    const gint64 deadline = g_get_monotonic_time() + PATIENCE_S * G_TIME_SPAN_SECOND;
    while (!rl_timeline_is_settled(rl_window_get_timeline(window))) {
        if (g_get_monotonic_time() > deadline) {
            g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "no picture appeared");
            return FALSE;
        }
        g_main_context_iteration(NULL, TRUE);
    }
    spin(AFTERMATH_MS);
    return TRUE;
}

static gboolean act(RlWindow *window, const char *detailed_name, GError **error) {
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    if (!g_action_parse_detailed_name(detailed_name, &name, &target, error))
        return FALSE;
    if (!g_action_group_get_action_enabled(G_ACTION_GROUP(window), name)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the action %s is not available", name);
        return FALSE;
    }
    g_action_group_activate_action(G_ACTION_GROUP(window), name, target);
    return TRUE;
}

typedef struct {
    RlWindow *window;
    gint64 start_us, shown_us;
    RlRange shown;
    GArray *gaps; /* BenchCost: from one new picture to the next. */
    gboolean is_over;
} Flight;

/* Zooms in 65,536 times and out again, and pans all the while. */
static gboolean fly(GtkWidget *widget G_GNUC_UNUSED, GdkFrameClock *clock G_GNUC_UNUSED,
                    gpointer data) {
    Flight *flight = data;
    RlView *view = rl_window_get_view(flight->window);
    const gint64 now_us = g_get_monotonic_time();
    const RlRange shown =
        rl_timeline_get_frame(rl_window_get_timeline(flight->window))->state->range;
    if (memcmp(&shown, &flight->shown, sizeof shown) != 0) {
        const BenchCost gap = {(double)(now_us - flight->shown_us) / 1e3, NAN, NAN};
        g_array_append_val(flight->gaps, gap);
        flight->shown = shown;
        flight->shown_us = now_us;
    }
    const double done = (double)(now_us - flight->start_us) / (FLIGHT_S * G_TIME_SPAN_SECOND);
    const RlRange whole = rl_view_state_get_whole(rl_view_get_state(view));
    const double whole_ns = (double)(whole.to_ns - whole.from_ns),
                 width_ns = whole_ns / exp2(16 * (1 - fabs(2 * MIN(done, 1) - 1)));
    const int64_t from_ns = whole.from_ns + (int64_t)((0.3 + 0.4 * done) * (whole_ns - width_ns));
    rl_view_move_to(view, (RlRange){from_ns, from_ns + (int64_t)width_ns});
    flight->is_over = done >= 1;
    return !flight->is_over;
}

static gboolean measure_flight(Bench *bench, RlWindow *window, Heart *heart, const char *name,
                               GError **error) {
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(BenchCost));
    const gint64 now_us = g_get_monotonic_time();
    Flight flight = {window, now_us, now_us, .gaps = gaps};
    *heart = (Heart){0};
    gtk_widget_add_tick_callback(GTK_WIDGET(window), fly, &flight, NULL);
    while (!flight.is_over)
        g_main_context_iteration(NULL, TRUE);
    bench_report(bench, "zoom and pan", heart->longest, name);
    bench_report(bench, "  between pictures, median",
                 bench_find_percentile((gpointer)gaps->data, gaps->len, 50), name);
    bench_report(bench, "  between pictures, 99th percentile",
                 bench_find_percentile((gpointer)gaps->data, gaps->len, 99), name);
    return settle(window, error);
}

static gboolean measure(Bench *bench, RlWindow *window, Heart *heart, BenchTrace trace,
                        GError **error) {
    static const char *const actions[] = {"zoom-in",
                                          "pan-right",
                                          "fit",
                                          "show-attributes",
                                          "show-legend",
                                          "search",
                                          "next-state",
                                          "longest-of-kind",
                                          "expand",
                                          "sort-by-selected",
                                          "reset-lanes",
                                          "bottom-page::statistics",
                                          "bottom-page::changes",
                                          "bottom-page::messages",
                                          "bottom-page::problems",
                                          "arrange(1)",
                                          "arrange(2)",
                                          "arrange(0)",
                                          "toggle-iterations",
                                          "swap",
                                          "side-pane",
                                          "close-second"};
    const char *path = bench_get_trace(bench, trace, error);
    g_autofree char *name = bench_trace_dup_name(trace);
    if (!path)
        return FALSE;
    gtk_window_present(GTK_WINDOW(window));
    spin(2 * AFTERMATH_MS);
    for (size_t i = 0; i <= G_N_ELEMENTS(actions); i++) {
        *heart = (Heart){0};
        beat(heart);
        if (i == 0)
            rl_window_open(window, &(RlRequest){.paths = {path, path}, .range = RL_RANGE_ALL});
        if ((i > 0 && !act(window, actions[i - 1], error)) || !settle(window, error))
            return FALSE;
        bench_report(bench, i > 0 ? actions[i - 1] : "open", heart->longest, name);
        if (i == 0 && !measure_flight(bench, window, heart, name, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    if (!gtk_init_check()) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, "there is no display");
        return FALSE;
    }
    g_autoptr(GApplication) application = rl_application_new();
    gboolean ok = g_application_register(application, NULL, error);
    Heart heart = {0};
    const guint timer = g_timeout_add_full(G_PRIORITY_HIGH, BEAT_MS, beat, &heart, NULL);
    const BenchTrace traces[] = {BENCH_BIG_RING,
                                 {BENCH_RING, 4096, 625},
                                 {BENCH_UNEVEN, 100000, 6},
                                 {BENCH_NAMES, 16, 50000}};
    for (size_t t = 0; ok && t < G_N_ELEMENTS(traces); t++) {
        RlWindow *window = rl_window_new(GTK_APPLICATION(application));
        ok = measure(bench, window, &heart, traces[t], error);
        gtk_window_destroy(GTK_WINDOW(window));
    }
    g_source_remove(timer);
    return ok;
}

const BenchGroup bench_group_window = {
    "window", "the main loop's longest stall after an action, with two runs in the real window",
    run};
