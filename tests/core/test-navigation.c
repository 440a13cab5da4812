#include "rl-test-run.h"
#include "view/rl-navigation.h"
#include "view/rl-search.h"
#include "view/rl-view.h"

/* A state is given by its lane and its begin edge. */
typedef struct {
    const char *path, *hidden;
    RlMove move;
    uint32_t lane, edge, to_lane, to_edge;
} MoveCase;

static const MoveCase cases[] = {
    {"/navigation/next", "", RL_MOVE_NEXT_STATE, 0, 1, 0, 3},
    {"/navigation/next-skips-hidden", "MPI_Send", RL_MOVE_NEXT_STATE, 0, 1, 0, 5},
    {"/navigation/nothing-before-the-first", "", RL_MOVE_PREVIOUS_STATE, 0, 0, 0, RL_NO_EDGE},
    {"/navigation/below", "", RL_MOVE_LANE_BELOW, 0, 5, 1, 2},
    {"/navigation/next-of-kind", "", RL_MOVE_NEXT_OF_KIND, 0, 1, 0, 5},
    {"/navigation/longest", "", RL_MOVE_LONGEST_OF_KIND, 0, 1, 1, 2},
    {"/navigation/parent", "", RL_MOVE_PARENT, 0, 5, 0, 0},
    {"/navigation/receiver", "", RL_MOVE_TO_RECEIVER, 0, 3, 1, 0},
    {"/navigation/sender", "", RL_MOVE_TO_SENDER, 1, 0, 0, 3},
    {"/navigation/match-in-time-order", "", RL_MOVE_NEXT_MATCH, 0, 1, 1, 2},
    {"/navigation/match-goes-round", "", RL_MOVE_PREVIOUS_MATCH, 0, 1, 0, 5},
};

static void test_move(gconstpointer data) {
    const MoveCase *row = data;
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "step", 0, 100);
    rl_test_add_state(builder, 0, "a[0]", 10, 20);
    rl_test_add_state(builder, 0, "MPI_Send", 20, 30);
    rl_test_add_state(builder, 0, "a[0]", 60, 80);
    rl_test_add_state(builder, 1, "MPI_Recv", 5, 40);
    rl_test_add_state(builder, 1, "a[0]", 40, 90);
    rl_test_add_arrow(builder, 0, 1, 20, 40);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlView) view = rl_view_new();
    rl_look_set_hidden(rl_view_get_look(view), row->hidden, TRUE);
    rl_look_set_search(rl_view_get_look(view), "A[0]");
    rl_view_set_runs(view, run, NULL);
    const RlItem from = {.kind = RL_ITEM_STATE, .lane = row->lane, .index = row->edge};
    const RlItem to = rl_navigate(rl_view_get_state(view), &from, row->move);
    g_assert_cmpuint(to.lane, ==, row->to_lane);
    g_assert_cmpuint(to.kind == RL_ITEM_STATE ? to.index : RL_NO_EDGE, ==, row->to_edge);
}

/* Overlapping states and ties in time are where a step could skip a match or repeat one. */
static void test_matches_visit_each_once(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    RlBuilder *builder = rl_builder_new();
    uint64_t n_matches = 0;
    for (int i = 0; i < 2000; i++) {
        const int64_t begin_ns = g_rand_int_range(random, 0, 500);
        const gboolean is_match = g_rand_boolean(random);
        rl_test_add_state(builder, i % 5, is_match ? "hit" : "miss", begin_ns, begin_ns + i % 9);
        n_matches += is_match != FALSE;
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlView) view = rl_view_new();
    rl_look_set_search(rl_view_get_look(view), "hit");
    rl_view_set_runs(view, run, run);
    const RlViewState *state = rl_view_get_state(view);
    g_assert_cmpuint(rl_search_count(state, 1), ==, n_matches);
    const RlItem first = rl_navigate(state, &state->selected, RL_MOVE_NEXT_MATCH);
    RlItem item = first;
    for (uint64_t i = 1; i <= 2 * n_matches; i++) {
        const RlItem next = rl_navigate(state, &item, RL_MOVE_NEXT_MATCH);
        const RlItem back = rl_navigate(state, &next, RL_MOVE_PREVIOUS_MATCH);
        g_assert_true(rl_item_equal(&back, &item));
        g_assert_cmpint(rl_item_equal(&next, &first), ==, i == 2 * n_matches);
        item = next;
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_move);
    g_test_add_func("/navigation/matches-visit-each-once", test_matches_visit_each_once);
    return g_test_run();
}
