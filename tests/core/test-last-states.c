/* What the picture says of a run that died. */
#include "render/rl-frame.h"
#include "rl-test-run.h"
#include "rl-test-scene.h"
#include "view/rl-view.h"

enum { WIDTH = 900, HEIGHT = 500, END_NS = 1000000 };

static RlScene *draw(RlView *view) {
    const RlTheme theme = rl_theme_get(FALSE);
    RlScene *scene = rl_scene_new(WIDTH, HEIGHT, 1, "sans-serif", 12);
    rl_frame_free(rl_frame_draw(scene, &theme, rl_view_get_state(view),
                                (RlRect){0, 0, WIDTH, HEIGHT}, FALSE, &(RlFrameAids){0}));
    rl_test_assert_text_is_clear(scene);
    return scene;
}

static RlView *new_view(RlRun *taken) {
    g_autoptr(RlRun) run = taken;
    RlView *view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    return view;
}

static void test_recording(void) {
    g_autoptr(RlView) view = new_view(
        rl_test_load(g_test_get_filename(G_TEST_DIST, "data", "recording-v1", "death", NULL)));
    g_autoptr(RlScene) scene = draw(view);
    static const char *const labels[] = {"MPI_Abort", "MPI_Recv, waiting for rank 0, tag 6",
                                         "MPI_Waitall, waiting for ranks 1, 3",
                                         "MPI_Barrier, waiting for ranks 0–2"};
    for (size_t rank = 0; rank < G_N_ELEMENTS(labels); rank++) {
        const RlSceneItem *label = rl_test_find_text(scene, labels[rank]);
        const RlSceneItem *lane = NULL;
        for (guint i = 0; i < scene->items->len; i++) {
            const RlSceneItem *item = rl_test_get_item(scene, i);
            if (item->kind == RL_SCENE_TEXT && item->text[0] == (char)('0' + rank) &&
                !item->text[1])
                lane = item;
        }
        g_assert_true(label && lane);
        g_assert_cmpfloat_with_epsilon(label->points[0].y, lane->points[0].y, 3);
    }
}

/* All work to the last moment, so nothing is hatched. Then all but rank 1 enter a barrier. */
static RlView *new_stall(int32_t n_ranks, gboolean is_cut) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < n_ranks; rank++) {
        const uint32_t lane = rl_builder_lane(builder, rank, 0);
        rl_test_add_state(builder, rank, "work", 0, END_NS * 4 / 5);
        rl_test_add_state(builder, rank, "more work", END_NS * 4 / 5, END_NS);
        rl_builder_add_leftover(
            builder, lane,
            &(RlLeftover){.time_ns = END_NS,
                          .kind = RL_LEFTOVER_OPEN_STATE,
                          .category = rl_builder_category(builder, rank == 1 ? "<I/O>" : "Barrier"),
                          .text = rl_builder_add_text(builder, lane, rank == 1 ? NULL : "\xff 1")});
    }
    if (is_cut)
        rl_builder_set_cut(builder);
    return new_view(rl_test_finish(builder));
}

static void test_no_room(void) {
    g_autoptr(RlView) view = new_stall(16, TRUE);
    g_autoptr(RlScene) scene = draw(view);
    g_assert_nonnull(rl_test_find_text(scene, "<I/O>"));
    g_assert_nonnull(rl_test_find_text(scene, "Barrier, \\xff 1"));
}

static void test_thin_lanes(void) {
    g_autoptr(RlView) view = new_stall(1000, TRUE);
    g_autoptr(RlScene) scene = draw(view);
    g_assert_nonnull(rl_test_find_text(scene, "1: <I/O>"));
    g_assert_nonnull(rl_test_find_text(scene, "2–999: Barrier"));
}

static void test_only_at_a_cut(void) {
    g_autoptr(RlView) whole = new_stall(2, FALSE), cut = new_stall(2, TRUE);
    rl_view_set_range(cut, (RlRange){0, END_NS / 2});
    g_autoptr(RlScene) whole_scene = draw(whole), early_scene = draw(cut);
    g_assert_null(rl_test_find_text(whole_scene, "Barrier"));
    g_assert_null(rl_test_find_text(early_scene, "Barrier"));
}

static void test_wildcards(void) {
    RlBuilder *builder = rl_builder_new();
    rl_builder_add_leftover(
        builder, rl_builder_lane(builder, 0, 0),
        &(RlLeftover){
            .kind = RL_LEFTOVER_LONE_RECV, .category = RL_NO_CATEGORY, .peer_rank = -1, .tag = -1});
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_auto(GStrv) facts = rl_item_dup_facts(&(RlItem){.kind = RL_ITEM_LEFTOVER}, run);
    g_autofree char *text = g_strjoinv("|", facts);
    rl_test_assert_contains(text, "From|any rank|Tag|any|");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/last-states/recording", test_recording);
    g_test_add_func("/last-states/no-room", test_no_room);
    g_test_add_func("/last-states/thin-lanes", test_thin_lanes);
    g_test_add_func("/last-states/only-at-a-cut", test_only_at_a_cut);
    g_test_add_func("/last-states/wildcards", test_wildcards);
    return g_test_run();
}
