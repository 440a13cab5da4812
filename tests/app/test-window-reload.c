/* Runs that change on disk while they are open. */
#include "driver.h"

#include "app/rl-window-private.h"
#include "config.h"
#include "formats/rl-mapping.h"
#include "formats/rl-save.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#if RL_HAVE_OTF2
#include "rl-test-otf2.h"
#endif

#define MS INT64_C(1000000)
#define OFFER "has changed on disk"

/* Runs a script in the folder, where $DATA names the tests' data. The window waits meanwhile. */
static void run_shell(RlTestFolder *folder, const char *script) {
    g_autofree char *whole = g_strconcat("set -e; cd \"$0\"; DATA=$1; ", script, NULL);
    g_autoptr(RlTestResult) result = rl_test_spawn(
        "sh", NULL,
        RL_TEST_ARGS("-c", whole, folder->path, g_test_get_filename(G_TEST_DIST, "data", NULL)));
    g_assert_cmpstr(result->err, ==, "");
    g_assert_cmpint(result->status, ==, 0);
}

static gboolean shows(Driver *driver, const char *text) {
    return driver_shows(GTK_WIDGET(driver->window), text);
}

static void activate(Driver *driver, const char *action) {
    g_action_group_activate_action(G_ACTION_GROUP(driver->window), action, NULL);
}

/* The notes count as saved, so that no test leaves a copy to recover. */
static void open_with_notes(Driver *driver, const char *a, const char *b) {
    driver_open(driver, a, b);
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, "0.3s@1:first", NULL));
    g_assert_true(rl_notes_parse(notes, b ? "b:1us..2s:second" : "1us..2s:second", NULL));
    rl_view_set_notes(driver->view, notes);
    rl_window_set_file(driver->window, NULL, notes);
}

static void await_look(Driver *driver) {
    DRIVER_AWAIT(!driver->window->is_looking);
    DRIVER_AWAIT(driver->window->is_looking);
    DRIVER_AWAIT(!driver->window->is_looking);
}

/* Takes the offer, after which the window has what is on disk, the same notes, and no offer. */
static void reload(Driver *driver, const char *offer) {
    DRIVER_AWAIT(shows(driver, offer));
    g_autoptr(RlViewState) before = rl_view_state_copy(DRIVER_STATE(driver));
    driver_send("key ctrl+r");
    DRIVER_AWAIT(DRIVER_STATE(driver)->runs[0] != before->runs[0]);
    const RlViewState *state = DRIVER_STATE(driver);
    g_assert_cmpuint(state->notes->len, ==, 2);
    g_assert_true(rl_notes_equal(state->notes, before->notes));
    for (guint r = 0; r < state->n_runs; r++) {
        g_autoptr(RlRun) run = rl_test_load(state->runs[r]->path);
        g_assert_cmpuint(state->runs[r]->n_states, ==, run->n_states);
        g_assert_cmpint(state->runs[r]->span.to_ns, ==, run->span.to_ns);
    }
    await_look(driver);
    g_assert_false(gtk_widget_get_visible(driver->window->stale_bar));
}

static void test_file(Driver *driver) {
    static const char *const changes[] = {
        "cat \"$DATA\"/clog/heat-slow.clog2 >run",
        "cat \"$DATA\"/clog/heat-good.clog2 >new; mv new run",
        "rm run; cat \"$DATA\"/clog/heat-slow.clog2 >run",
        "cat \"$DATA\"/chrome/flows.json >run",
        "cat \"$DATA\"/run-v1.h5 >run",
        "cat \"$DATA\"/nsight/nsys-ring.h5 >run",
        "cat \"$DATA\"/clog/chain.clog2 >target; ln -sf target run",
        "cat \"$DATA\"/clog/heat-good.clog2 >target",
    };
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    run_shell(folder, "cat \"$DATA\"/clog/heat-good.clog2 >run");
    open_with_notes(driver, rl_test_folder_get(folder, "run"), NULL);
    rl_view_jump_to(driver->view, (RlRange){200 * MS, 300 * MS});
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        run_shell(folder, changes[i]);
        reload(driver, "run " OFFER);
        if (i == 0)
            g_assert_cmpint(DRIVER_STATE(driver)->range.to_ns, ==, 300 * MS);
    }
}

static void test_written_slowly(Driver *driver) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    run_shell(folder, "cat \"$DATA\"/clog/heat-good.clog2 >run");
    open_with_notes(driver, rl_test_folder_get(folder, "run"), NULL);
    run_shell(folder, "rm run");
    await_look(driver);
    g_assert_false(shows(driver, OFFER));
    run_shell(folder, ": >run");
    DRIVER_AWAIT(shows(driver, OFFER));
    activate(driver, "reload");
    DRIVER_AWAIT(driver_find_window(ADW_TYPE_MESSAGE_DIALOG));
    gtk_window_close(driver_find_window(ADW_TYPE_MESSAGE_DIALOG));
    driver_focus(GTK_WINDOW(driver->window));
    run_shell(folder, "head -c 100000 \"$DATA\"/clog/heat-slow.clog2 >>run");
    reload(driver, OFFER);
    g_assert_true(DRIVER_STATE(driver)->runs[0]->is_cut);
    run_shell(folder, "tail -c +100001 \"$DATA\"/clog/heat-slow.clog2 >>run");
    reload(driver, OFFER);
    g_assert_false(DRIVER_STATE(driver)->runs[0]->is_cut);
}

static void test_two_runs(Driver *driver) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    run_shell(folder, "cat \"$DATA\"/clog/heat-good.clog2 >one; cat one >two");
    open_with_notes(driver, rl_test_folder_get(folder, "one"), rl_test_folder_get(folder, "two"));
    run_shell(folder, "cat \"$DATA\"/clog/heat-slow.clog2 >two");
    DRIVER_AWAIT(shows(driver, "two " OFFER));
    activate(driver, "swap");
    reload(driver, "two " OFFER);
    activate(driver, "swap");
    run_shell(folder, "cat two >one; cat \"$DATA\"/clog/heat-good.clog2 >two");
    reload(driver, "Both runs have changed");
}

static void test_folder(Driver *driver) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    run_shell(folder, "cp -r \"$DATA\"/clog/aborted run; chmod -R u+w run");
    open_with_notes(driver, rl_test_folder_get(folder, "run"), NULL);
    run_shell(folder, "echo done >run/job.log; cp \"$DATA\"/view-v1.rankline run");
    await_look(driver);
    g_assert_false(shows(driver, OFFER));
    run_shell(folder, "rm run/*2");
    reload(driver, OFFER);
    run_shell(folder, "rm -rf run; cp -r \"$DATA\"/chrome/ranks run; chmod -R u+w run");
    reload(driver, OFFER);
}

#if RL_HAVE_OTF2
static void test_otf2(Driver *driver) {
    static const char *const names[] = {"run", "run/traces.otf2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(RlTestFolder) folder = rl_test_folder_new();
        rl_test_otf2_write_ring(rl_test_folder_get(folder, "run"), 1 << 20, 2, 5);
        rl_test_otf2_write_ring(rl_test_folder_get(folder, "new"), 1 << 20, 3, 9);
        open_with_notes(driver, rl_test_folder_get(folder, names[i]), NULL);
        run_shell(folder, "mv run old; mv new run");
        reload(driver, OFFER);
        run_shell(folder, "cp old/traces/1.evt run/traces");
        reload(driver, OFFER);
    }
}
#endif

static void write_large(RlTestFolder *folder, const char *name, int32_t n_ranks, int64_t n_states) {
    RlBuilder *builder = rl_builder_new();
    for (int64_t i = 0; i < n_states; i++)
        rl_test_add_state(builder, (int32_t)(i % n_ranks), i % 7 ? "work" : "MPI_Wait", i * 1000,
                          i * 1000 + 900);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_assert_true(rl_run_save(run, rl_test_folder_get(folder, name), NULL, NULL, NULL));
}

static void look_around(Driver *driver) {
    static const char *const actions[] = {"zoom-in", "next-state", "longest-of-kind",
                                          "zoom-to-selection", "fit"};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        activate(driver, actions[i]);
        driver_settle(driver);
    }
}

static void test_mapped(Driver *driver) {
    static const char *const changes[] = {": >run.h5", "cp other.h5 run.h5",
                                          "dd if=other.h5 of=run.h5 conv=notrunc status=none"};
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    write_large(folder, "first.h5", 4, 1500000);
    write_large(folder, "other.h5", 3, 1600000);
    run_shell(folder, "cp first.h5 run.h5");
    open_with_notes(driver, rl_test_folder_get(folder, "run.h5"), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        run_shell(folder, changes[i]);
        const RlRun *run = DRIVER_STATE(driver)->runs[0];
        if (i == 0) /* This read faults. */
            g_assert_cmpint(run->lanes[0].time_ns[run->lanes[0].n_edges - 1], ==, 0);
        look_around(driver);
        DRIVER_AWAIT(shows(driver, "run.h5 was overwritten"));
        look_around(driver);
        g_assert_false(rl_mapping_check_run(run, NULL));
        run_shell(folder, "cp first.h5 run.h5");
        reload(driver, "run.h5 was overwritten");
    }
    run_shell(folder, "mv other.h5 run.h5");
    DRIVER_AWAIT(shows(driver, OFFER));
    g_assert_true(rl_mapping_check_run(DRIVER_STATE(driver)->runs[0], NULL));
    reload(driver, OFFER);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/reload/file", test_file);
    driver_add_test("/reload/written-slowly", test_written_slowly);
    driver_add_test("/reload/two-runs", test_two_runs);
    driver_add_test("/reload/folder", test_folder);
#if RL_HAVE_OTF2
    driver_add_test("/reload/otf2", test_otf2);
#endif
    driver_add_test("/reload/mapped", test_mapped);
    return g_test_run();
}
