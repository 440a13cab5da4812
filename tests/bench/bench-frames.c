/* Drawing the timeline of a large run, from the view state to the pixels. */
#include "bench-measure.h"
#include "formats/rl-load.h"
#include "render/rl-frame.h"
#include "render/rl-paint.h"
#include "view/rl-view.h"

enum { WIDTH_PX = 1920, HEIGHT_PX = 1080, FONT_PX = 13 };
enum { N_SWEEP_FRAMES = 300, N_FULL_FRAMES = 21, MAX_DOUBLINGS = 16, SEED = 1 };

static BenchCost draw_frame(RlView *view, RlRange range) {
    const RlTheme theme = rl_theme_get(FALSE);
    const RlRect area = {0, 0, WIDTH_PX, HEIGHT_PX};
    rl_view_set_range(view, range);
    const BenchCost start = bench_start();
    RlScene *scene = rl_scene_new(WIDTH_PX, HEIGHT_PX, 1, "sans-serif", FONT_PX);
    rl_scene_add_rect(scene, area, theme.ground);
    rl_frame_free(rl_frame_draw(scene, &theme, rl_view_get_state(view), area, FALSE, NULL));
    cairo_surface_t *image = rl_paint_image(scene);
    g_assert(cairo_surface_status(image) == CAIRO_STATUS_SUCCESS);
    cairo_surface_destroy(image);
    rl_scene_free(scene);
    return bench_stop(start);
}

static RlRange pick_range(GRand *random, RlRange whole) {
    const double whole_ns = (double)(whole.to_ns - whole.from_ns);
    const double width_ns = whole_ns / exp2(g_rand_double_range(random, 0, MAX_DOUBLINGS));
    const int64_t from_ns =
        whole.from_ns + (int64_t)(g_rand_double(random) * (whole_ns - width_ns));
    return (RlRange){from_ns, from_ns + (int64_t)width_ns};
}

static gboolean run(Bench *bench, GError **error) {
    const char *path = bench_get_trace(bench, BENCH_BIG_RING, error);
    g_autoptr(RlRun) ring = path ? rl_run_load(path, NULL, error) : NULL;
    if (!ring)
        return FALSE;
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, ring, NULL);
    const RlRange whole = rl_view_state_get_whole(rl_view_get_state(view));
    draw_frame(view, whole); /* Loads the fonts. */

    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    BenchCost sweep[N_SWEEP_FRAMES], full[N_FULL_FRAMES];
    for (size_t i = 0; i < N_SWEEP_FRAMES; i++)
        sweep[i] = draw_frame(view, pick_range(random, whole));
    for (size_t i = 0; i < N_FULL_FRAMES; i++)
        full[i] = draw_frame(view, whole);

    g_autofree char *name = bench_trace_dup_name(BENCH_BIG_RING);
    bench_report(bench, "zoom sweep, median", bench_find_percentile(sweep, N_SWEEP_FRAMES, 50),
                 name);
    bench_report(bench, "zoom sweep, 99th percentile",
                 bench_find_percentile(sweep, N_SWEEP_FRAMES, 99), name);
    bench_report(bench, "full view, median of 21", bench_find_percentile(full, N_FULL_FRAMES, 50),
                 name);
    return TRUE;
}

const BenchGroup bench_group_frames = {
    "frames",
    "rl_frame_draw() and rl_paint_image() at 1920x1080; 300 seeded views, from the whole run to "
    "65,536 times closer",
    run};
