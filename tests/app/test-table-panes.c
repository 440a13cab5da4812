#include "app/rl-matrix.h"
#include "app/rl-messages-pane.h"
#include "app/rl-problems-pane.h"
#include "app/rl-sheet.h"
#include "app/rl-stats-pane.h"
#include "driver.h"
#include "rl-test-files.h"
#include "rl-test-run.h"

typedef struct {
    GtkWindow *window;
    GtkWidget *pane;
    RlView *view;
    RlRun *run;
    RlSheet *sheet;
    const RlViewState *state;
} Fixture;

static gpointer get_child(const Fixture *f, const char *id) {
    return gtk_widget_get_template_child(f->pane, G_OBJECT_TYPE(f->pane), id);
}

/* A ring too wide to be sorted in place. Rank 2000 is slow, and its message runs backward. */
static Fixture prepare(GType type) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 4096; rank++) {
        rl_test_add_state(builder, rank, "work", 0, rank == 2000 ? 900 : 100);
        rl_test_add_arrow(builder, rank, (rank + 1) % 4096, 50, rank == 2000 ? 10 : 60);
    }
    rl_builder_add_leftover(
        builder, rl_builder_lane(builder, 9, 0),
        &(RlLeftover){.time_ns = 70, .kind = RL_LEFTOVER_LONE_SEND, .category = RL_NO_CATEGORY});
    Fixture f = {.window = GTK_WINDOW(gtk_window_new()),
                 .pane = g_object_new(type, NULL),
                 .view = rl_view_new(),
                 .run = rl_test_finish(builder)};
    rl_view_set_runs(f.view, f.run, NULL);
    f.state = rl_view_get_state(f.view);
    f.sheet = get_child(&f, "sheet");
    return f;
}

static void present(Fixture *f) {
    gtk_window_set_default_size(f->window, 680, 240);
    gtk_window_set_child(f->window, f->pane);
    gtk_window_present(f->window);
    DRIVER_AWAIT(rl_sheet_get_data(f->sheet));
    int width;
    gtk_widget_measure(f->pane, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
    g_assert_cmpint(width, <=, 600);
    driver_focus(f->window);
    g_assert_true(gtk_widget_grab_focus(f->pane));
}

static void finish(Fixture *f) {
    g_object_add_weak_pointer(G_OBJECT(f->view), (gpointer *)&f->view);
    gtk_window_set_focus(f->window, NULL);
    gtk_window_destroy(f->window);
    g_object_unref(f->view);
    DRIVER_AWAIT(!f->view);
    rl_run_unref(f->run);
}

static gboolean has_cell(const Fixture *f, guint place, guint column, const char *text) {
    g_autofree char *cell = rl_sheet_dup_cell(f->sheet, place, column);
    return g_strcmp0(cell, text) == 0;
}

static void test_stats(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    Fixture f = prepare(RL_TYPE_STATS_PANE);
    f.run->path = g_strdup(rl_test_folder_write(folder, "run", "trace", -1));
    rl_stats_pane_set_view(RL_STATS_PANE(f.pane), f.view);
    present(&f);
    driver_send("key Return");
    DRIVER_AWAIT(f.state->selected.kind == RL_ITEM_STATE);
    g_assert_cmpuint(f.state->selected.lane, ==, 2000);
    rl_view_mark(f.view, &(RlRange){200, 300});
    DRIVER_AWAIT(driver_shows(f.pane, "Selected range"));
    rl_stats_pane_save(RL_STATS_PANE(f.pane), f.run->path);
    DRIVER_AWAIT(driver_shows(f.pane, "Not saved"));
    rl_stats_pane_save(RL_STATS_PANE(f.pane), rl_test_folder_get(folder, "out.tsv"));
    DRIVER_AWAIT(driver_shows(f.pane, "Saved out.tsv"));
    g_autofree char *tsv = rl_test_dup_contents(rl_test_folder_get(folder, "out.tsv"), NULL);
    rl_test_assert_contains(tsv, "\nwork\t1\t0.000000100\t");
    driver_send("key ctrl+c");
    DRIVER_AWAIT(driver_shows(f.pane, "Copied 1 row"));
    finish(&f);
}

static void test_messages(void) {
    Fixture f = prepare(RL_TYPE_MESSAGES_PANE);
    rl_messages_pane_set_view(RL_MESSAGES_PANE(f.pane), f.view);
    present(&f);
    g_assert_true(driver_shows(f.pane, "1 backward arrow"));
    driver_send("key Return");
    DRIVER_AWAIT(rl_matrix_is_zoomed(get_child(&f, "matrix")));
    for (int i = 0; i < 4 && !f.state->filter; i++)
        driver_send("key Return");
    DRIVER_AWAIT(f.state->filter);
    g_assert_cmpstr(rl_filter_get_text(f.state->filter), ==, "0 1");
    DRIVER_AWAIT(has_cell(&f, 1, 1, NULL));
    driver_send("key BackSpace");
    DRIVER_AWAIT(!f.state->filter && has_cell(&f, 4095, 1, "4095"));
    driver_point(GTK_WIDGET(f.sheet), 100, gtk_widget_get_height(GTK_WIDGET(f.sheet)) / 2.0);
    driver_send("click 1");
    DRIVER_AWAIT(f.state->filter);
    driver_send("key BackSpace");
    DRIVER_AWAIT(!f.state->filter);
    gtk_editable_set_text(get_child(&f, "size_entry"), "1k:");
    DRIVER_AWAIT(driver_shows(f.pane, "No messages"));
    gtk_editable_insert_text(get_child(&f, "size_entry"), "x", -1, &(int){3});
    g_assert_true(gtk_widget_has_css_class(get_child(&f, "size_entry"), "error"));
    g_assert_cmpint(f.state->arrow_limits.min_bytes, ==, 1024);
    finish(&f);
}

static void test_problems(void) {
    Fixture f = prepare(RL_TYPE_PROBLEMS_PANE);
    rl_problems_pane_set_view(RL_PROBLEMS_PANE(f.pane), f.view);
    present(&f);
    driver_send("key Return");
    DRIVER_AWAIT(f.state->selected.kind == RL_ITEM_ARROW);
    g_assert_cmpuint(f.state->selected.lane, ==, 2000);
    driver_send("key End Return");
    DRIVER_AWAIT(f.state->selected.kind == RL_ITEM_LEFTOVER);
    g_assert_cmpuint(f.state->selected.lane, ==, 9);
    finish(&f);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    g_test_add_func("/table-panes/stats", test_stats);
    g_test_add_func("/table-panes/messages", test_messages);
    g_test_add_func("/table-panes/problems", test_problems);
    return g_test_run();
}
