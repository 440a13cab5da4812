/* Drawing two large runs as the window does, from the view state to the pixels. */
#include "bench-indexed.h"
#include "bench-measure.h"
#include "formats/rl-load.h"
#include "render/rl-screen.h"
#include "view/rl-view.h"

enum { N_FRAMES = 300, N_SLOW_FRAMES = 40, MAX_DOUBLINGS = 16, SEED = 1 };

static const RlCanvas canvas = {1920, 1080, 1, FALSE, "sans-serif", 13};

typedef struct {
    Bench *bench;
    RlView *view;
    const char *name;
} Subject;

static BenchCost draw_frame(RlView *view, RlScreen *screen, gboolean is_hurried) {
    const BenchCost start = bench_start();
    RlPicture picture = rl_screen_draw(screen, rl_view_get_state(view), &canvas, is_hurried);
    g_assert(cairo_surface_status(picture.image) == CAIRO_STATUS_SUCCESS);
    rl_picture_clear(&picture);
    return bench_stop(start);
}

static void report(const Subject *subject, const char *what, const char *figure, BenchCost cost) {
    g_autofree char *title = g_strconcat(what, ", ", figure, NULL);
    bench_report(subject->bench, title, cost, subject->name);
}

/* Every zoom has the same share of the frames, and the places are random. */
static void sweep(const Subject *subject, RlScreen *screen, gboolean is_hurried, size_t n_frames,
                  const char *what) {
    const RlRange whole = rl_view_state_get_whole(rl_view_get_state(subject->view));
    const double whole_ns = (double)(whole.to_ns - whole.from_ns);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    BenchCost costs[N_FRAMES];
    for (size_t i = 0; i < n_frames; i++) {
        const double width_ns = whole_ns / exp2((double)(MAX_DOUBLINGS * i) / (double)n_frames);
        const int64_t from_ns =
            whole.from_ns + (int64_t)(g_rand_double(random) * (whole_ns - width_ns));
        rl_view_set_range(subject->view, (RlRange){from_ns, from_ns + (int64_t)width_ns});
        costs[i] = draw_frame(subject->view, screen, is_hurried);
    }
    report(subject, what, "median", bench_find_percentile(costs, n_frames, 50));
    report(subject, what, n_frames < 100 ? "slowest" : "99th percentile",
           bench_find_percentile(costs, n_frames, 99));
}

static void sharpen(const Subject *subject, RlScreen *screen, RlPyramidStore *store,
                    const char *what) {
    rl_view_fit(subject->view);
    const BenchCost start = bench_start();
    report(subject, what, "first frame", draw_frame(subject->view, screen, TRUE));
    while (rl_pyramid_store_is_building(store))
        g_usleep(1000);
    BenchCost cost = bench_stop(start);
    cost.peak_mb = (double)rl_pyramid_store_get_n_bytes(store) / 1e6;
    report(subject, what, "tiles built", cost);
}

static void measure(const Subject *subject) {
    RlView *view = subject->view;
    g_autoptr(RlScreen) plain = rl_screen_new(NULL);
    draw_frame(view, plain, FALSE); /* Loads the fonts, and maps the files' pages. */
    sweep(subject, plain, FALSE, N_SLOW_FRAMES, "plain scan");

    g_autoptr(RlPyramidStore) store = rl_pyramid_store_new(NULL, NULL);
    g_autoptr(RlScreen) screen = rl_screen_new(store);
    sharpen(subject, screen, store, "opening");
    sweep(subject, screen, TRUE, N_FRAMES, "moving");
    sweep(subject, screen, FALSE, N_SLOW_FRAMES, "at rest");

    rl_look_set_search(rl_view_get_look(view), "MPI");
    rl_view_apply_look(view);
    sharpen(subject, screen, store, "search");
    sweep(subject, screen, TRUE, N_FRAMES, "moving in a search");

    rl_view_get_lane_choices(view)->arrangement = RL_DIFFERENCE;
    rl_view_apply_lane_choices(view);
    sweep(subject, screen, TRUE, N_SLOW_FRAMES, "difference map");
}

static gboolean measure_pair(Bench *bench, BenchIndexed indexed, GError **error) {
    const char *path_a = bench_get_indexed(bench, indexed, error);
    const char *path_b =
        path_a ? bench_get_indexed(bench, bench_indexed_get_b(indexed), error) : NULL;
    g_autoptr(RlRun) a = path_b ? rl_run_load(path_a, NULL, error) : NULL;
    g_autoptr(RlRun) b = a ? rl_run_load(path_b, NULL, error) : NULL;
    if (!b)
        return FALSE;
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, a, b);
    g_autofree char *name = bench_indexed_dup_name(indexed);
    measure(&(Subject){bench, view, name});
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    const BenchIndexed longest[] = {BENCH_INDEXED_64, BENCH_INDEXED_4096};
    gboolean ok = TRUE;
    for (const BenchIndexed *one = longest; ok && one < longest + G_N_ELEMENTS(longest); one++)
        ok = measure_pair(bench, (BenchIndexed){one->n_ranks, one->n_steps / 10, FALSE}, error) &&
             measure_pair(bench, *one, error);
    return ok;
}

const BenchGroup bench_group_frames = {
    "frames",
    "two runs at 1920x1080 as the window draws them, at seeded places, from the whole run to "
    "65,536 times closer",
    run};
