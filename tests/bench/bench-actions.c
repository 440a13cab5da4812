/* What the window's actions do on the main thread, where everything else waits for them. */
#include "bench-measure.h"
#include "formats/rl-load.h"
#include "view/rl-view.h"

static void open_runs(RlView *view, RlRun *run) { rl_view_set_runs(view, run, run); }

static void filter(RlView *view, RlRun *run G_GNUC_UNUSED) {
    g_autoptr(RlFilter) odd = rl_filter_parse("1::2", NULL, NULL);
    rl_view_set_filter(view, odd);
}

static void search(RlView *view, RlRun *run G_GNUC_UNUSED) {
    rl_look_set_search(rl_view_get_look(view), "recv");
    rl_view_apply_look(view);
}

static void sort(RlView *view, RlRun *run G_GNUC_UNUSED) {
    rl_view_get_lane_choices(view)->sort_by = g_strdup("compute");
    rl_view_apply_lane_choices(view);
}

static void align(RlView *view, RlRun *run) {
    const RlItem last = {.kind = RL_ITEM_STATE, .index = (uint32_t)run->lanes->n_edges - 2};
    g_autoptr(RlAlignment) alignment = rl_alignment_new_item(rl_view_get_state(view)->runs, &last);
    rl_view_set_alignment(view, alignment);
}

static void swap(RlView *view, RlRun *run) {
    rl_view_swap_runs(view);
    g_assert(rl_view_get_state(view)->runs[0] == run);
}

static gboolean run(Bench *bench, GError **error) {
    static const struct {
        const char *name;
        void (*act)(RlView *view, RlRun *run);
    } actions[] = {{"show", open_runs}, {"filter", filter}, {"search", search},
                   {"sort", sort},      {"align", align},   {"swap", swap}};
    const BenchTrace traces[] = {BENCH_BIG_RING, {BENCH_RING, 4096, 625}};
    for (size_t t = 0; t < G_N_ELEMENTS(traces); t++) {
        const char *path = bench_get_trace(bench, traces[t], error);
        g_autoptr(RlRun) ring = path ? rl_run_load(path, NULL, error) : NULL;
        if (!ring)
            return FALSE;
        g_autoptr(RlView) view = rl_view_new();
        g_autofree char *name = bench_trace_dup_name(traces[t]);
        for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
            const BenchCost start = bench_start();
            actions[i].act(view, ring);
            bench_report(bench, actions[i].name, bench_stop(start), name);
        }
    }
    return TRUE;
}

const BenchGroup bench_group_actions = {
    "actions", "one change of a view that holds the run twice, without the widgets; one run", run};
