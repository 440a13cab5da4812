/* Figures of large runs, from the view state to the bytes of the file. */
#include "bench-measure.h"
#include "formats/rl-load.h"
#include "render/rl-figure-file.h"
#include "view/rl-view.h"

static gboolean measure(Bench *bench, RlView *view, const char *trace, const RlFigurePreset *preset,
                        RlFigureFormat format, RlScheme scheme, GError **error) {
    RlFigure figure = {.scheme = scheme, .parts = RL_PARTS_USUAL | RL_PART_OVERVIEW};
    if (!rl_figure_size_parse(&figure.size, preset->size, preset->dpi, error))
        return FALSE;
    const BenchCost start = bench_start();
    g_autoptr(GBytes) bytes =
        rl_figure_encode(&figure, rl_view_get_state(view), format, NULL, error);
    const BenchCost cost = bench_stop(start);
    if (!bytes)
        return FALSE;
    g_autofree char *what = g_strdup_printf("%s, %s, %s", preset->name, rl_scheme_names[scheme],
                                            rl_figure_suffixes[format] + 1);
    g_autofree char *note = g_strdup_printf("%s; %zu kB", trace, g_bytes_get_size(bytes) / 1000);
    bench_report(bench, what, cost, note);
    return TRUE;
}

static gboolean measure_trace(Bench *bench, BenchTrace trace, GError **error) {
    const char *path = bench_get_trace(bench, trace, error);
    g_autoptr(RlRun) ring = path ? rl_run_load(path, NULL, error) : NULL;
    if (!ring)
        return FALSE;
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, ring, NULL);
    g_autofree char *name = bench_trace_dup_name(trace);
    for (const RlFigurePreset *preset = rl_figure_presets;
         preset < rl_figure_presets + RL_N_FIGURE_PRESETS; preset++) {
        for (RlFigureFormat format = 0; rl_figure_suffixes[format]; format++)
            if (!measure(bench, view, name, preset, format, RL_SCHEME_LIGHT, error))
                return FALSE;
        if (!measure(bench, view, name, preset, RL_FIGURE_SVG, RL_SCHEME_GREY, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    return measure_trace(bench, BENCH_BIG_RING, error) &&
           measure_trace(bench, (BenchTrace){BENCH_RING, 4096, 625}, error);
}

const BenchGroup bench_group_figure = {
    "figure",
    "rl_figure_encode() of the whole run with title, legend and overview, at each preset; the "
    "first row also loads the fonts",
    run};
