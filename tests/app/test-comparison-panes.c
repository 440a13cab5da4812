#include "app/rl-changes-pane.h"
#include "app/rl-headline-bar.h"
#include "app/rl-shared.h"
#include "rl-test-run.h"

enum { N_RANKS = 4, N_STEPS = 20, SLOW_RANK = 2, SLOW_STEP = 8, MS = 1000000 };

/* A name that breaks if it is ever taken for markup. */
#define WORK "<b>solve & mix"

typedef struct {
    RlView *view;
    GtkWindow *window;
    GtkWidget *bar, *pane;
    GtkLabel *label;
    GtkColumnView *table;
    guint n_attribute_requests;
} Fixture;

#define AWAIT(condition)                                                                           \
    for (const int64_t deadline_us = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;             \
         !(condition);) {                                                                          \
        g_assert_cmpint(g_get_monotonic_time(), <, deadline_us);                                   \
        if (!g_main_context_iteration(NULL, FALSE))                                                \
            g_usleep(1000);                                                                        \
    }

static gpointer get_child(gpointer widget, const char *id) {
    return gtk_widget_get_template_child(widget, G_OBJECT_TYPE(widget), id);
}

static RlRun *new_run(int64_t now_ns, int64_t extra_ns) {
    RlBuilder *builder = rl_builder_new();
    rl_attributes_add_int(rl_builder_get_attributes(builder), "/", "cells", extra_ns);
    for (int step = 0; step < N_STEPS; step++) {
        const int64_t slow_ns = 10 * MS + (step >= SLOW_STEP ? extra_ns : 0);
        for (int rank = 0; rank < N_RANKS; rank++) {
            const int64_t done_ns = now_ns + (rank == SLOW_RANK ? slow_ns : 10 * MS);
            rl_test_add_state(builder, rank, WORK, now_ns, done_ns);
            rl_test_add_state(builder, rank, "MPI_Barrier", done_ns, now_ns + slow_ns + MS);
        }
        now_ns += slow_ns + MS;
    }
    return rl_test_finish(builder);
}

static guint count_rows(Fixture *fixture) {
    return g_list_model_get_n_items(G_LIST_MODEL(gtk_column_view_get_model(fixture->table)));
}

static void count_request(Fixture *fixture) { fixture->n_attribute_requests++; }

static void set_up(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlRun) a = new_run(0, 0), b = new_run(500 * MS, 8 * MS);
    fixture->view = rl_view_new();
    rl_view_set_runs(fixture->view, a, b);
    fixture->bar = g_object_ref_sink(g_object_new(RL_TYPE_HEADLINE_BAR, NULL));
    fixture->pane = g_object_ref_sink(g_object_new(RL_TYPE_CHANGES_PANE, NULL));
    fixture->label = get_child(fixture->bar, "label");
    fixture->table = get_child(fixture->pane, "table");
    rl_headline_bar_set_view(RL_HEADLINE_BAR(fixture->bar), fixture->view);
    rl_changes_pane_set_view(RL_CHANGES_PANE(fixture->pane), fixture->view);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(box), fixture->bar);
    gtk_box_append(GTK_BOX(box), fixture->pane);
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_autoptr(GSimpleAction) action = g_simple_action_new("show-attributes", NULL);
    g_signal_connect_swapped(action, "activate", G_CALLBACK(count_request), fixture);
    g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(action));
    gtk_widget_insert_action_group(box, "win", G_ACTION_GROUP(actions));
    fixture->window = g_object_new(GTK_TYPE_WINDOW, "child", box, "default-width", 680, NULL);
    gtk_window_present(fixture->window);
    AWAIT(strstr(gtk_label_get_text(fixture->label), "slower") && count_rows(fixture) == 2 &&
          gtk_widget_get_focusable(get_child(fixture->pane, "plot")));
}

static void tear_down(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    gtk_window_set_focus(fixture->window, NULL);
    gtk_window_destroy(fixture->window);
    /* A query that is still running holds its widget. */
    g_object_add_weak_pointer(G_OBJECT(fixture->view), (gpointer *)&fixture->view);
    g_object_unref(fixture->bar);
    g_object_unref(fixture->pane);
    g_object_unref(fixture->view);
    AWAIT(!fixture->view);
}

static void click_link(Fixture *fixture, const char *text) {
    g_autofree char *escaped = g_markup_printf_escaped("\">%s</a>", text);
    const char *markup = gtk_label_get_label(fixture->label), *end = strstr(markup, escaped);
    g_assert_nonnull(end);
    const char *start = g_strrstr_len(markup, end - markup, "\"") + 1;
    g_autofree char *address = g_strndup(start, end - start);
    gboolean is_handled = FALSE;
    g_signal_emit_by_name(fixture->label, "activate-link", address, &is_handled);
    g_assert_true(is_handled);
}

static void assert_first_slow_is_selected(Fixture *fixture) {
    const RlViewState *state = rl_view_get_state(fixture->view);
    g_assert_cmpuint(state->selected.run, ==, 1);
    g_assert_cmpuint(state->selected.lane, ==, SLOW_RANK);
    g_assert_cmpint(rl_item_get_range(&state->selected, state->runs[1]).from_ns, ==,
                    (500 + 11 * SLOW_STEP) * MS);
}

static void test_headline(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    rl_test_assert_contains(gtk_label_get_text(fixture->label),
                            WORK " on rank 2 takes 80 % longer.");
    click_link(fixture, WORK);
    assert_first_slow_is_selected(fixture);
    click_link(fixture, "588.0 ms (88.0 ms into the run)");
    const RlRange range = rl_view_get_state(fixture->view)->range;
    g_assert_cmpint((range.from_ns + range.to_ns) / 2, ==, 11 * SLOW_STEP * MS);
    click_link(fixture, "cells");
    g_assert_cmpuint(fixture->n_attribute_requests, ==, 1);
    rl_view_swap_runs(fixture->view);
    AWAIT(strstr(gtk_label_get_text(fixture->label), "B is 96.00 ms faster"));
}

static void test_table(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_signal_emit_by_name(fixture->table, "activate", 0);
    assert_first_slow_is_selected(fixture);
    gtk_toggle_button_set_active(get_child(fixture->pane, "lane_button"), TRUE);
    g_assert_cmpuint(count_rows(fixture), ==, 2 * N_RANKS);
    for (GtkSortType order = GTK_SORT_ASCENDING; order <= GTK_SORT_DESCENDING; order++) {
        gtk_column_view_sort_by_column(fixture->table, get_child(fixture->pane, "lane_column"),
                                       order);
        g_signal_emit_by_name(fixture->table, "activate", 0);
        g_assert_cmpuint(rl_view_get_state(fixture->view)->selected.lane, ==,
                         order == GTK_SORT_ASCENDING ? 0 : N_RANKS - 1);
    }
    g_autoptr(GtkColumnViewColumn) names =
        g_list_model_get_item(gtk_column_view_get_columns(fixture->table), 0);
    for (GtkSortType order = GTK_SORT_ASCENDING; order <= GTK_SORT_DESCENDING; order++) {
        gtk_column_view_sort_by_column(fixture->table, names, order);
        g_signal_emit_by_name(fixture->table, "activate", N_RANKS - 1);
        const RlViewState *state = rl_view_get_state(fixture->view);
        const RlRun *run = state->runs[state->selected.run];
        g_assert_cmpstr(run->categories[rl_item_get_category(&state->selected, run)].name, ==,
                        order == GTK_SORT_ASCENDING ? WORK : "MPI_Barrier");
    }
    RlFilter *filter = rl_filter_parse("1", &(RlFilterPlace){0}, NULL);
    rl_view_set_filter(fixture->view, filter);
    rl_filter_unref(filter);
    AWAIT(count_rows(fixture) == 2);
}

static void test_lag_plot(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    gtk_widget_activate_action(get_child(fixture->pane, "plot"), "lag.step", "i", 3);
    const RlRange range = rl_view_get_state(fixture->view)->range;
    g_assert_cmpint(range.from_ns + range.to_ns, ==, (22 + 33) * MS);
}

static void test_sharing(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlViewState) state = rl_view_state_copy(rl_view_get_state(fixture->view));
    g_autoptr(GObject) first = NULL, second = NULL, filtered = NULL, hold = NULL;
    const RlComparison *whole = rl_shared_get_comparison(state, &first);
    g_assert_true(rl_shared_get_comparison(state, &second) == whole);
    state->filter = rl_filter_parse("1", NULL, NULL);
    g_assert_cmpuint(rl_shared_get_comparison(state, &filtered)->n_ranks[0], ==, 1);
    g_assert_cmpuint(whole->n_ranks[0], ==, N_RANKS);

    RlAttributes *a = state->runs[0]->attributes, *b = state->runs[1]->attributes;
    g_autoptr(RlAttributeDiff) diff = rl_shared_dup_attribute_diff(a, b, NULL, &hold),
                               again = rl_shared_dup_attribute_diff(a, b, NULL, NULL),
                               same = rl_shared_dup_attribute_diff(a, a, NULL, NULL);
    g_assert_true(again == diff);
    g_assert_cmpuint(rl_attribute_diff_get_counts(diff)->n_different, ==, 1);
    g_assert_cmpuint(rl_attribute_diff_get_counts(same)->n_different, ==, 0);
}

int main(int argc, char **argv) {
    gtk_test_init(&argc, &argv, NULL);
    adw_init();
    g_test_add("/comparison-panes/headline", Fixture, NULL, set_up, test_headline, tear_down);
    g_test_add("/comparison-panes/table", Fixture, NULL, set_up, test_table, tear_down);
    g_test_add("/comparison-panes/lag-plot", Fixture, NULL, set_up, test_lag_plot, tear_down);
    g_test_add("/comparison-panes/sharing", Fixture, NULL, set_up, test_sharing, tear_down);
    return g_test_run();
}
