#include "fuzz-exercise.h"

#include "analysis/rl-attribute-listing.h"
#include "analysis/rl-headline.h"
#include "analysis/rl-iterations.h"
#include "analysis/rl-spread.h"
#include "analysis/rl-traffic.h"
#include "analysis/rl-wait-report.h"
#include "formats/rl-save.h"
#include "fuzz-clog.h"
#include "render/rl-figure.h"
#include "render/rl-pick.h"
#include "render/rl-screen.h"
#include "render/rl-svg.h"
#include "rl-test-run.h"
#include "view/rl-details.h"

enum { WIDTH = 240, HEIGHT = 160, N_POINTS = 3, N_LONG_STATES = 2048 };

RlRun *rl_fuzz_get_run(guint index) {
    static RlRun *runs[RL_MAX_RUNS];
    if (!runs[index]) {
        g_autoptr(RlTestClog) log = rl_fuzz_new_log((RlTestClogOptions){0}, 4, 1000 << index);
        runs[index] = rl_test_load(rl_test_clog_save(log, rl_fuzz_get_folder(), index ? "b" : "a"));
    }
    return runs[index];
}

RlView *rl_fuzz_new_view(void) {
    RlView *view = rl_view_new();
    rl_view_set_runs(view, rl_fuzz_get_run(0), rl_fuzz_get_run(1));
    return view;
}

static void check_texts(GStrv texts) {
    for (; texts && *texts; texts++)
        g_assert_true(g_utf8_validate(*texts, -1, NULL));
}

static void inspect(RlView *view, const RlItem *item) {
    const RlViewState *state = rl_view_get_state(view);
    rl_view_select(view, item);
    g_autoptr(RlDetails) details = rl_details_new(state);
    check_texts(details ? details->facts : NULL);
    g_free(rl_ranking_new(state));
    for (RlMove move = 0; move <= RL_MOVE_NEXT_MATCH; move++)
        rl_navigate(state, item, move);
}

/* A long run is drawn again once its pyramids are built. */
static RlPicture draw(const RlViewState *state) {
    const RlCanvas canvas = {WIDTH, HEIGHT, 1, FALSE, g_intern_static_string("Sans"), 9};
    g_autoptr(RlPyramidStore) pyramids =
        state->runs[0]->n_states >= N_LONG_STATES ? rl_pyramid_store_new(NULL, NULL) : NULL;
    g_autoptr(RlScreen) screen = rl_screen_new(pyramids);
    if (pyramids) {
        g_auto(RlPicture) first = rl_screen_draw(screen, state, &canvas, TRUE);
        while (rl_pyramid_store_is_building(pyramids))
            g_usleep(100);
    }
    return rl_screen_draw(screen, state, &canvas, FALSE);
}

void rl_fuzz_exercise_view(RlView *view) {
    g_auto(RlPicture) picture = draw(rl_view_get_state(view));
    g_assert_cmpint(cairo_surface_status(picture.image), ==, CAIRO_STATUS_SUCCESS);
    for (int i = 1; i <= N_POINTS; i++) {
        const double share = i / (N_POINTS + 1.0), x = WIDTH * share, y = HEIGHT * share;
        g_auto(GStrv) description = rl_pick_dup_description(picture.frame, x, y);
        check_texts(description);
        const RlItem item = rl_pick_item(picture.frame, x, y);
        inspect(view, &item);
    }
}

void rl_fuzz_exercise_figure(RlView *view, const RlFigureOptions *options) {
    RlFigure figure;
    if (!rl_figure_init(&figure, options, NULL))
        return;
    /* A poster takes its time and memory by right. */
    figure.size.width = MIN(figure.size.width, 400);
    figure.size.height = MIN(figure.size.height, 300);
    figure.size.dpi = MIN(figure.size.dpi, 96);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(RlScene) scene = rl_figure_draw(&figure, rl_view_get_state(view), warnings);
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        g_assert_true(isfinite(item->points[0].x + item->points[0].y + item->points[1].x +
                               item->points[1].y + item->rect.x + item->rect.width));
        g_assert_true(!item->text || g_utf8_validate(item->text, -1, NULL));
    }
    g_bytes_unref(rl_svg_write(scene, figure.size.is_physical));
}

static void check_sums(const RlRun *run, const GArray *rows) {
    int64_t n_states = 0;
    for (guint i = 0; i < rows->len; i++) {
        const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
        g_assert_cmpint(row->exclusive_ns, >=, 0);
        g_assert_cmpint(row->exclusive_ns, <=, row->inclusive_ns);
        n_states += row->count;
    }
    g_assert_cmpint(n_states, ==, run->n_states);
}

static void tabulate(RlRun *run, const RlSelection *selection) {
    g_autoptr(RlSpread) spread = rl_spread_new();
    rl_spread_add_run(spread, 0, run, selection);
    for (RlSpreadForm form = 0; form < RL_N_SPREAD_FORMS; form++)
        g_bytes_unref(rl_spread_dup_tsv(spread, form, &run, 1, &(uint32_t){0},
                                        MIN(spread->rows[form]->len, 1)));
    rl_traffic_free(rl_traffic_compute(&run, selection, 1, &RL_ARROW_LIMITS_NONE));
    rl_traffic_find_backward(run, &(RlArrow){0});
}

/* Gives a question about the last wait, if there is one. */
static RlQuestion analyze(const RlRun *run, const RlSelection *selection, gboolean is_sound) {
    const RlWaits *waits = rl_waits_get(run);
    g_autoptr(RlWaitReport) report = rl_wait_report_new(waits, selection);
    int64_t blamed_ns = 0;
    for (guint i = 0; i < report->causes->len; i++)
        blamed_ns = rl_time_add(blamed_ns, g_array_index(report->causes, RlBlame, i).cost_ns);
    if (is_sound)
        g_assert_cmpint(blamed_ns, ==, report->waited_ns);
    if (waits->n_waits == 0)
        return (RlQuestion){0};
    g_auto(RlChain) chain = rl_chain_follow(waits, waits->n_waits - 1);
    g_autofree char *story = rl_chain_dup_story(&chain, waits);
    g_assert_true(g_utf8_validate(story, -1, NULL));
    g_assert_cmpuint(rl_chain_find_end(waits, 0, &(RlSelection){NULL, RL_RANGE_ALL}), <,
                     waits->n_waits);
    const RlWait *wait = &waits->waits[waits->n_waits - 1];
    return rl_question_at(run, 0, wait->lane, wait->from_ns);
}

static void compare(const RlRun *a, const RlRun *b) {
    g_autoptr(RlComparison) comparison =
        rl_comparison_new(a, b, &(RlSelection){NULL, RL_RANGE_ALL});
    g_autoptr(RlHeadline) headline = rl_headline_new(comparison);
    g_autoptr(RlAttributeDiff) diff =
        rl_attribute_diff_new(a->attributes, b->attributes, NULL, NULL, NULL);
    rl_headline_add_attributes(headline, diff);
    g_assert_true(g_utf8_validate(headline->text->str, -1, NULL));
    g_autoptr(GPtrArray) rows = rl_attribute_listing_select(diff, true, "", NULL);
    g_free(rl_attribute_listing_dup_tsv((const RlDiffRow *const *)rows->pdata, rows->len, true));
}

/* Pointing finds mostly states. */
static void inspect_others(RlView *view, const RlRun *run) {
    const uint32_t lane = (uint32_t)run->n_lanes - 1;
    if (run->lanes[lane].n_events > 0)
        inspect(view, &(RlItem){.kind = RL_ITEM_EVENT, .lane = lane});
    if (run->lanes[lane].n_leftovers > 0)
        inspect(view, &(RlItem){.kind = RL_ITEM_LEFTOVER, .lane = lane});
}

static void show_beside(RlView *view, RlRun *run, RlRun *other, RlArrangement arrangement) {
    rl_view_get_lane_choices(view)->arrangement = arrangement;
    rl_view_set_runs(view, run, other);
    g_autoptr(GPtrArray) names = rl_iterations_propose(run, other, 1);
    g_autoptr(RlAlignment) alignment =
        names->len > 0 ? rl_alignment_new_iterations(run, other, names->pdata[0]) : NULL;
    rl_view_set_alignment(view, alignment);
}

static void convert(const RlRun *run) {
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    if (!rl_run_save(run, rl_test_folder_get(rl_fuzz_get_folder(), "converted.json"), left_out,
                     NULL, &error))
        rl_fuzz_check_message(error->message);
}

/* Drawing takes most of the time, so a run gets one picture, which its length and size pick. */
static void show(RlRun *run, RlFilter *filter, RlRange part, RlQuestion why) {
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    rl_view_set_wait_marks(view, &(RlWaitMarks){why.is_asked, why.is_asked, why});
    inspect_others(view, run);
    switch (((uint64_t)rl_run_get_duration(run) + run->n_states + run->n_leftovers) % 5) {
    case 0:
        rl_view_set_filter(view, filter);
        rl_view_jump_to(view, part);
        break;
    case 1:
        rl_lane_set_toggle(rl_view_get_lane_choices(view)->expanded, &run->lanes[0]);
        rl_view_apply_lane_choices(view);
        break;
    case 2:
        show_beside(view, run, rl_fuzz_get_run(0), RL_DIFFERENCE);
        break;
    case 3:
        show_beside(view, run, run, RL_INTERLEAVED);
        rl_fuzz_exercise_figure(
            view, &(RlFigureOptions){.parts = RL_PARTS_USUAL | RL_PART_OVERVIEW | RL_PART_CHANGES |
                                              RL_PART_EFFICIENCY | RL_PART_CAUSES});
        return;
    default:
        convert(run);
    }
    rl_fuzz_exercise_view(view);
}

void rl_fuzz_exercise_run(RlRun *run, gboolean is_sound) {
    for (guint i = 0; i < run->warnings->len; i++)
        rl_fuzz_check_message(run->warnings->pdata[i]);
    const GArray *totals = rl_stats_get_totals(run);
    if (is_sound)
        check_sums(run, totals);
    g_autoptr(RlFilter) filter = rl_filter_parse("!1", NULL, NULL);
    g_assert_nonnull(filter);
    const int64_t third_ns = rl_run_get_duration(run) / 3;
    const RlRange part = {run->span.from_ns + third_ns, run->span.to_ns - third_ns};
    tabulate(run, &(RlSelection){filter, part});
    const RlQuestion why = analyze(run, &(RlSelection){filter, part}, is_sound);
    compare(run, run);
    compare(rl_fuzz_get_run(0), run);
    if (run->n_lanes > 0)
        show(run, filter, part, why);
}
