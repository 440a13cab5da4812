/* The view's history, lane choices and alignment, and how the timeline obeys them. */
#include "analysis/rl-iterations.h"
#include "render/rl-difference.h"
#include "render/rl-frame.h"
#include "render/rl-paint.h"
#include "render/rl-pick.h"
#include "render/rl-projection.h"
#include "render/rl-screen.h"
#include "rl-test-run.h"
#include "view/rl-view.h"

enum {
    N_STEPS = 20,
    WORK_NS = 8000,
    WAIT_NS = 2000,
    SLOW_RANK = 2,
    SLOW_FROM = 10,
    ORIGIN_NS = 5000000
};

/* Each step is work and then a wait. In the slow run one rank works twice as long from some step
 * on, and the others wait for it. */
static RlRun *make_run(int32_t n_ranks, gboolean is_slow) {
    RlBuilder *builder = rl_builder_new();
    int64_t at_ns = is_slow ? ORIGIN_NS : 0;
    for (int step = 0; step < N_STEPS; step++) {
        const int64_t extra_ns = is_slow && step >= SLOW_FROM ? WORK_NS : 0,
                      end_ns = at_ns + WORK_NS + WAIT_NS + extra_ns;
        for (int32_t rank = 0; rank < n_ranks; rank++) {
            const int64_t done_ns = at_ns + WORK_NS + (rank == SLOW_RANK ? extra_ns : 0);
            rl_test_add_state(builder, rank, "step", at_ns, end_ns);
            rl_test_add_state(builder, rank, "work", at_ns, done_ns);
            rl_test_add_state(builder, rank, "MPI_Wait", done_ns, end_ns);
        }
        rl_test_add_arrow(builder, 0, 1, at_ns + WORK_NS, at_ns + WORK_NS + 1000);
        at_ns = end_ns;
    }
    return rl_test_finish(builder);
}

static RlView *make_view(int32_t n_ranks_b) {
    g_autoptr(RlRun) a = make_run(4, FALSE), b = n_ranks_b > 0 ? make_run(n_ranks_b, TRUE) : NULL;
    RlView *view = rl_view_new();
    rl_view_set_runs(view, a, b);
    return view;
}

typedef struct {
    RlScene *scene;
    RlFrame *frame;
    cairo_surface_t *image;
} Picture;

static void clear_picture(Picture *picture) {
    rl_scene_free(picture->scene);
    rl_frame_free(picture->frame);
    cairo_surface_destroy(picture->image);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, clear_picture)

static Picture draw(RlView *view) {
    const RlTheme theme = rl_theme_get(FALSE);
    RlScene *scene = rl_scene_new(900, 600, 1, "sans-serif", 12);
    RlFrame *frame = rl_frame_draw(scene, &theme, rl_view_get_state(view), (RlRect){0, 0, 900, 600},
                                   FALSE, NULL);
    return (Picture){scene, frame, rl_paint_image(scene)};
}

/* Near the bottom of the track, clear of names. */
static RlPoint find_point(const Picture *picture, size_t track, int64_t time_ns) {
    const RlLayout *layout = &picture->frame->layout;
    return (RlPoint){rl_layout_get_x(layout, time_ns),
                     rl_layout_get_band(rl_layout_find_track(layout, track), track).bottom - 3};
}

static RlColor get_pixel(const Picture *picture, size_t track, int64_t time_ns) {
    const RlPoint at = find_point(picture, track, time_ns);
    return ((const RlColor *)(gpointer)cairo_image_surface_get_data(
        picture->image))[(size_t)at.y * 900 + (size_t)at.x];
}

static void assert_shows(RlView *view, size_t track, int64_t time_ns, const char *name) {
    g_auto(Picture) picture = draw(view);
    const RlViewState *state = rl_view_get_state(view);
    const guint run = state->tracks->tracks[track].run;
    const uint32_t category = rl_run_find_category(state->runs[run], name);
    const RlPoint at = find_point(&picture, track, time_ns);
    const RlItem item = rl_pick_item(picture.frame, at.x, at.y);
    g_assert_cmphex(get_pixel(&picture, track, time_ns), ==,
                    rl_palette_get_color(state->palette, run, category));
    g_assert_cmpuint(rl_item_get_category(&item, state->runs[run]), ==, category);
}

static void test_history(void) {
    g_autoptr(RlView) view = make_view(0);
    const RlRange *range = &rl_view_get_state(view)->range;
    g_assert_false(rl_view_can_go(view, -1));
    rl_view_jump_to(view, (RlRange){1000, 9000});
    rl_view_jump_to(view, (RlRange){2000, 3000});
    rl_view_go(view, -1);
    g_assert_cmpint(range->to_ns, ==, 9000);
    rl_view_go(view, 1);
    g_assert_cmpint(range->to_ns, ==, 3000);
    rl_view_go(view, -1);
    rl_view_go(view, -1);
    g_assert_cmpint(range->to_ns, ==, N_STEPS * (WORK_NS + WAIT_NS));
    rl_view_zoom(view, 2, 0);
    g_assert_false(rl_view_can_go(view, 1));
}

static void test_hide_and_search(void) {
    g_autoptr(RlView) view = make_view(0);
    RlLook *look = rl_view_get_look(view);
    assert_shows(view, 3, 54000, "work");
    rl_look_set_hidden(look, "work", TRUE);
    rl_view_apply_look(view);
    assert_shows(view, 3, 54000, "step");
    assert_shows(view, 3, 59000, "MPI_Wait");
    rl_look_solo(look, "step");
    rl_view_apply_look(view);
    assert_shows(view, 3, 59000, "step");
    rl_look_show_all(look);
    rl_look_set_color(look, "MPI_Wait", 0xff123456);
    rl_look_set_search(look, "wait");
    rl_view_apply_look(view);
    g_auto(Picture) picture = draw(view);
    g_assert_cmphex(get_pixel(&picture, 3, 59000), ==, 0xff123456);
    g_assert_cmphex(get_pixel(&picture, 3, 54000), ==, rl_theme_get(FALSE).dim);
}

static void test_expand_and_pin(void) {
    g_autoptr(RlView) view = make_view(0);
    const RlViewState *state = rl_view_get_state(view);
    rl_lane_set_toggle(rl_view_get_lane_choices(view)->expanded, &state->runs[0]->lanes[2]);
    rl_view_apply_lane_choices(view);
    g_assert_cmpuint(state->tracks->n_tracks, ==, 5);
    assert_shows(view, 2, 54000, "step");
    assert_shows(view, 3, 54000, "work");

    g_autoptr(RlFilter) filter = rl_filter_parse("0", NULL, NULL);
    rl_lane_set_toggle(rl_view_get_lane_choices(view)->pinned, &state->runs[0]->lanes[3]);
    rl_view_set_filter(view, filter);
    g_assert_true(state->tracks->panels[0].is_pinned);
    g_assert_cmpuint(state->tracks->tracks[0].lane, ==, 3);
    assert_shows(view, 0, 54000, "work");
}

static void test_fold_and_sort(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t i = 0; i < 6; i++) {
        const uint32_t lane = rl_builder_lane(builder, i / 2, i % 2);
        rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane),
                             rl_builder_category(builder, "work"), 0, i == 3 ? 90 : 10 + i, NULL);
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    RlTracks *tracks = rl_tracks_new(
        &run, 1, NULL, &(RlLaneChoices){.folds_threads = TRUE, .sort_by = (char[]){"work"}});
    g_assert_cmpuint(tracks->n_tracks, ==, 3);
    const uint32_t expected[] = {2, 3, 4, 5, 0, 1};
    g_assert_cmpmem(tracks->lanes, (int)sizeof expected, expected, (int)sizeof expected);
    g_assert_cmpuint(tracks->by_lane[0][3], ==, 0);
    rl_tracks_unref(tracks);
}

/* A projection agrees at every time with a plain look at the open states. */
static void test_projection(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    RlBuilder *builder = rl_builder_new();
    for (int i = 0; i < 600; i++) {
        const int64_t begin_ns = g_rand_int_range(rand, 0, 3000);
        rl_test_add_state(builder, 0, (const char *[]){"a", "b", "c"}[i % 3], begin_ns,
                          begin_ns + g_rand_int_range(rand, 0, 40));
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    const RlLane *lane = run->lanes;
    const uint8_t slots[] = {RL_SLOT_IDLE, RL_SLOT_DIM, RL_SLOT_DIM + 1};
    g_auto(RlProjection) projection = {0};
    for (int32_t depth = RL_INNERMOST; depth < 3; depth++) {
        RlStretch shown = rl_stretch_whole(lane);
        g_autofree uint16_t *tops = g_new(uint16_t, rl_stretches_cut(&shown, 1, 1000, 2500));
        rl_projection_apply(&projection, &shown, depth, slots, tops);
        for (int64_t time_ns = 1000; time_ns < 2500; time_ns++) {
            uint32_t expected = 0, best = 0;
            for (uint32_t edge = 0; edge < lane->n_edges && lane->time_ns[edge] <= time_ns;
                 edge++) {
                const RlState state =
                    rl_lane_is_begin(lane, edge) ? rl_lane_get_state(lane, edge) : (RlState){0};
                if (state.end_ns > time_ns &&
                    (depth == RL_INNERMOST ? slots[state.category] >= MAX(best, 1)
                                           : state.row == (uint32_t)depth)) {
                    expected = lane->top[edge];
                    best = slots[state.category];
                }
            }
            const size_t n_passed = rl_lane_edges_before(lane, time_ns + 1) - shown.first;
            g_assert_cmpuint(n_passed > 0 ? shown.tops[n_passed - 1] : shown.top_before, ==,
                             expected);
        }
    }
}

static void align_by_step(RlView *view) {
    const RlViewState *state = rl_view_get_state(view);
    g_autoptr(GPtrArray) names = rl_iterations_propose(state->runs[0], state->runs[1], 1);
    g_assert_cmpstr(names->pdata[0], ==, "step");
    g_autoptr(RlAlignment) alignment =
        rl_alignment_new_iterations(state->runs[0], state->runs[1], "step");
    rl_view_set_alignment(view, alignment);
}

static void test_alignment(void) {
    g_autoptr(RlView) view = make_view(4);
    const int64_t in_a_ns = 15 * (WORK_NS + WAIT_NS), in_b_ns = ORIGIN_NS + in_a_ns + 5 * WORK_NS;
    g_assert_cmpint(rl_view_state_to_clock(rl_view_get_state(view), 1, 0), ==, ORIGIN_NS);
    const RlItem step = {.kind = RL_ITEM_STATE, .run = 1, .lane = 1, .index = 15 * 6};
    g_autoptr(RlAlignment) at_item = rl_alignment_new_item(rl_view_get_state(view)->runs, &step);
    g_assert_cmpint(rl_alignment_map(at_item, 0, in_a_ns + 7), ==, in_b_ns + 7);

    align_by_step(view);
    g_assert_cmpint(rl_view_state_to_clock(rl_view_get_state(view), 1, in_a_ns + 5000), ==,
                    in_b_ns + 9000);
    rl_view_jump_to(view, (RlRange){in_a_ns, in_a_ns + 10000});
    rl_view_swap_runs(view);
    const RlViewState *state = rl_view_get_state(view);
    g_assert_cmpint(state->range.from_ns, ==, in_b_ns);
    g_assert_cmpint(rl_view_state_to_clock(state, 1, state->range.to_ns), ==, in_a_ns + 10000);
    g_autoptr(RlRun) again = make_run(6, TRUE);
    rl_view_replace_run(view, 0, again);
    g_assert_cmpint(rl_view_get_state(view)->range.from_ns, ==, in_b_ns);
    g_assert_cmpint(rl_view_get_state(view)->alignment->kind, ==, RL_ALIGN_ITERATION);
}

static gboolean has_text(const Picture *picture, const char *part) {
    for (guint i = 0; i < picture->scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(picture->scene->items, RlSceneItem, i);
        if (item->kind == RL_SCENE_TEXT && strstr(item->text, part))
            return TRUE;
    }
    return FALSE;
}

static void test_layouts(void) {
    g_autoptr(RlView) view = make_view(5);
    align_by_step(view);
    rl_view_get_lane_choices(view)->arrangement = RL_INTERLEAVED;
    rl_view_apply_lane_choices(view);
    assert_shows(view, 2 * 3, 156000, "work");
    assert_shows(view, 2 * 3 + 1, 156000, "MPI_Wait");
    assert_shows(view, 2 * SLOW_RANK + 1, 156000, "work");

    rl_view_get_lane_choices(view)->arrangement = RL_DIFFERENCE;
    rl_view_apply_lane_choices(view);
    g_auto(Picture) picture = draw(view);
    g_assert_cmphex(get_pixel(&picture, SLOW_RANK, 55000), ==, rl_theme_get(FALSE).lane);
    g_assert_cmphex(get_pixel(&picture, SLOW_RANK, 155000), ==,
                    rl_difference_get_color(RL_MORE_WORK));
    g_assert_cmphex(get_pixel(&picture, 0, 155000), ==, rl_difference_get_color(RL_MORE_MPI));
    g_assert_cmphex(get_pixel(&picture, 4, 155000), ==, rl_difference_get_color(RL_NO_COUNTERPART));
    g_assert_true(has_text(&picture, "1 lane only in B"));
    g_assert_true(has_text(&picture, "5.20 ms")); /* B's ruler keeps B's clock. */
}

/* Whether the odd lane is the first or the second of its band. */
static void test_outlier_in_a_pair(void) {
    for (int32_t odd = 100; odd < 102; odd++) {
        RlBuilder *builder = rl_builder_new();
        for (int32_t rank = 0; rank < 200; rank++)
            rl_test_add_state(builder, rank, rank == odd ? "work" : "MPI_Wait", 0, 1000);
        g_autoptr(RlRun) run = rl_test_finish(builder);
        g_autoptr(RlView) view = rl_view_new();
        rl_view_set_runs(view, run, NULL);
        g_auto(Picture) picture = draw(view);
        g_assert_cmpuint(picture.frame->layout.panels[0].per_band, ==, 2);
        g_assert_cmpuint(picture.frame->outliers->len, ==, 1);
        g_assert_cmpint(g_array_index(picture.frame->outliers, uint32_t, 0), ==, odd);
    }
}

static void test_arrow_limits(void) {
    g_autoptr(RlView) view = make_view(0);
    g_auto(Picture) all = draw(view);
    g_assert_cmpuint(all.frame->arrows->len, ==, N_STEPS);
    RlArrowLimits limits = RL_ARROW_LIMITS_NONE;
    limits.min_tag = 1000;
    rl_view_set_arrow_limits(view, &limits);
    g_auto(Picture) none = draw(view);
    g_assert_cmpuint(none.frame->arrows->len, ==, 0);
}

/* Each step of 10 ns works, and waits for the rest. */
static RlRun *new_busy_run(int32_t n_lanes, int64_t n_steps, int64_t work_ns, int32_t odd_rank) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < n_lanes; rank++)
        for (int64_t i = 0; i < n_steps; i++)
            rl_test_add_state(builder, rank, "MPI_Wait", 10 * i + (rank == odd_rank ? 9 : work_ns),
                              10 * i + 10);
    rl_test_add_state(builder, 0, "main", 0, 10 * n_steps);
    return rl_test_finish(builder);
}

static RlView *new_difference_view(int32_t n_lanes, int64_t n_steps, int32_t odd_rank) {
    g_autoptr(RlRun) a = new_busy_run(n_lanes, n_steps, 2, -1),
                     b = new_busy_run(n_lanes, n_steps, 2, odd_rank);
    RlView *view = rl_view_new();
    rl_view_set_runs(view, a, b);
    rl_view_get_lane_choices(view)->arrangement = RL_DIFFERENCE;
    rl_view_apply_lane_choices(view);
    return view;
}

/* Short stretches are scanned, and long ones come from the checkpoints. */
static void test_difference_sums(void) {
    g_autoptr(RlView) view = new_difference_view(1, 20000, 0);
    for (int64_t n_steps = 10; n_steps <= 10000; n_steps *= 10) {
        rl_view_set_range(view, (RlRange){50005, 50005 + 10 * n_steps});
        g_auto(Picture) picture = draw(view);
        const RlLayout *layout = &picture.frame->layout;
        const RlBand band = rl_layout_get_band(layout->panels, 0);
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        rl_difference_describe(builder, layout, &band, 0);
        g_auto(GStrv) lines = g_strv_builder_end(builder);
        g_autofree char *length = rl_time_dup_duration(7 * n_steps),
                        *expected = g_strconcat(length, " less in B", NULL);
        g_assert_cmpstr(lines[g_strv_length(lines) - 1], ==, expected);
    }
}

/* A hurried map may miss the odd lane, and then says so. */
static void test_hurried_difference(void) {
    g_autoptr(RlView) view = new_difference_view(1024, 800, 1);
    g_autoptr(RlScreen) screen = rl_screen_new(NULL);
    const RlCanvas canvas = {900, 300, 1, FALSE, "sans-serif", 12};
    for (gboolean is_hurried = FALSE; is_hurried <= TRUE; is_hurried++) {
        g_auto(RlPicture) picture =
            rl_screen_draw(screen, rl_view_get_state(view), &canvas, is_hurried);
        const RlRect lanes = picture.frame->layout.panels[0].lanes;
        const RlColor pixel = ((const RlColor *)(gpointer)cairo_image_surface_get_data(
            picture.image))[((size_t)lanes.y + 1) * (size_t)canvas.width + 400];
        g_assert_cmpint(picture.is_stale, ==, is_hurried);
        g_assert_cmpint(pixel == rl_difference_get_color(RL_MORE_WORK), ==, !is_hurried);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/workbench/history", test_history);
    g_test_add_func("/workbench/hide-and-search", test_hide_and_search);
    g_test_add_func("/workbench/expand-and-pin", test_expand_and_pin);
    g_test_add_func("/workbench/fold-and-sort", test_fold_and_sort);
    g_test_add_func("/workbench/projection", test_projection);
    g_test_add_func("/workbench/alignment", test_alignment);
    g_test_add_func("/workbench/layouts", test_layouts);
    g_test_add_func("/workbench/outlier-in-a-pair", test_outlier_in_a_pair);
    g_test_add_func("/workbench/arrow-limits", test_arrow_limits);
    g_test_add_func("/workbench/difference-sums", test_difference_sums);
    g_test_add_func("/workbench/hurried-difference", test_hurried_difference);
    return g_test_run();
}
