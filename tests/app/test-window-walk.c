/* A seeded walk through the window's actions. Any critical, crash or leak fails it. */
#include "driver.h"

#include "render/rl-pick.h"

enum { N_STEPS = 150 };

static const char *const actions[] = {
    "zoom-in",
    "zoom-in",
    "zoom-in",
    "zoom-out",
    "pan-left",
    "pan-right",
    "taller-lanes",
    "shorter-lanes",
    "scroll-down",
    "fit",
    "back",
    "forward",
    "extend-left",
    "zoom-to-selection",
    "escape",
    "next-state",
    "previous-state",
    "lane-above",
    "lane-below",
    "next-of-kind",
    "longest-of-kind",
    "select-parent",
    "to-sender",
    "to-receiver",
    "expand",
    "pin",
    "fold-threads",
    "sort-by-selected",
    "arrange(0)",
    "arrange(1)",
    "arrange(2)",
    "toggle-iterations",
    "align-at-selected",
    "nudge-right",
    "swap",
    "reload",
    "add-note",
    "add-line",
    "add-span",
    "next-note",
    "edit-note",
    "delete-note",
    "undo",
    "redo",
    "show-notes",
    "show-legend",
    "show-details",
    "show-attributes",
    "bottom-page::statistics",
    "bottom-page::changes",
    "bottom-page::messages",
    "bottom-page::problems",
};

static void activate(Driver *driver, const char *detailed_name) {
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_assert_true(g_action_parse_detailed_name(detailed_name, &name, &target, NULL));
    g_assert_true(g_action_group_has_action(G_ACTION_GROUP(driver->window), name));
    g_action_group_activate_action(G_ACTION_GROUP(driver->window), name, target);
}

static void point(Driver *driver, GRand *rand) {
    driver_settle(driver);
    const RlFrame *frame = rl_timeline_get_frame(rl_window_get_timeline(driver->window));
    const double x = g_rand_double(rand) * frame->layout.area.width,
                 y = g_rand_double(rand) * frame->layout.area.height;
    g_strfreev(rl_pick_dup_description(frame, x, y));
    const RlItem item = rl_pick_item(frame, x, y);
    rl_view_select(driver->view, &item);
}

static void walk(Driver *driver, const char *a, const char *b, guint32 seed) {
    static const char *const filters[] = {"", "1", "0 2", "99", ",1"};
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    driver_open(driver, a, b);
    for (int step = 0; step < N_STEPS; step++) {
        const gint32 choice = g_rand_int_range(rand, 0, 20);
        if (choice < 4) {
            point(driver, rand);
        } else if (choice == 4) {
            g_autoptr(RlFilter) filter = rl_filter_parse(
                filters[g_rand_int_range(rand, 0, G_N_ELEMENTS(filters))], NULL, NULL);
            rl_view_set_filter(driver->view, filter);
        } else if (choice == 5) {
            rl_look_set_family_hidden(rl_view_get_look(driver->view),
                                      g_rand_int_range(rand, 0, RL_N_FAMILIES),
                                      g_rand_boolean(rand));
            rl_view_apply_look(driver->view);
        } else {
            activate(driver, actions[g_rand_int_range(rand, 0, G_N_ELEMENTS(actions))]);
        }
        for (int turn = 0; turn < 3; turn++)
            g_main_context_iteration(NULL, FALSE);
        g_assert_cmpint(DRIVER_STATE(driver)->range.from_ns, <, DRIVER_STATE(driver)->range.to_ns);
    }
    driver_settle(driver);
}

static void test_like_runs(Driver *driver) {
    walk(driver, "heat-good.clog2", "truncated.clog2", 1);
}

static void test_unlike_runs(Driver *driver) { walk(driver, "threads.clog2", "sloppy.clog2", 2); }

static void test_one_run(Driver *driver) { walk(driver, "aborted", NULL, 3); }

static void test_no_run(Driver *driver) {
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        activate(driver, actions[i]);
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "arrange"));
    g_assert_true(driver_shows(GTK_WIDGET(driver->window), "Sample"));
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/walk/no-run", test_no_run);
    driver_add_test("/walk/like-runs", test_like_runs);
    driver_add_test("/walk/unlike-runs", test_unlike_runs);
    driver_add_test("/walk/one-run", test_one_run);
    return g_test_run();
}
