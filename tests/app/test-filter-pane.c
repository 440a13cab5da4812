#include "analysis/rl-filter.h"
#include "app/rl-filter-pane.h"

typedef struct {
    GtkWindow *window;
    GtkWidget *pane;
    GtkEditable *entry;
    guint n_notified;
} Fixture;

static gpointer get_child(const Fixture *fixture, const char *id) {
    return gtk_widget_get_template_child(fixture->pane, RL_TYPE_FILTER_PANE, id);
}

/* NULL for a hidden label. */
static const char *get_shown(const Fixture *fixture, const char *id) {
    GtkLabel *label = get_child(fixture, id);
    return gtk_widget_get_visible(GTK_WIDGET(label)) ? gtk_label_get_text(label) : NULL;
}

static RlFilter *get_filter(GtkWidget *pane) {
    RlFilter *filter = NULL;
    g_object_get(pane, "filter", &filter, NULL);
    return filter;
}

/* The entry's underlined bytes; 0 to 0 if there are none. */
static RlFilterPlace get_underlined(const Fixture *fixture) {
    RlFilterPlace place = {0};
    GSList *all =
        pango_attr_list_get_attributes(gtk_entry_get_attributes(GTK_ENTRY(fixture->entry)));
    for (const GSList *item = all; item; item = item->next) {
        const PangoAttribute *attribute = item->data;
        if (attribute->klass->type == PANGO_ATTR_UNDERLINE)
            place = (RlFilterPlace){attribute->start_index, attribute->end_index};
    }
    g_slist_free_full(all, (GDestroyNotify)pango_attribute_destroy);
    return place;
}

static void type(Fixture *fixture, const char *text) {
    int position = gtk_entry_get_text_length(GTK_ENTRY(fixture->entry));
    gtk_editable_insert_text(fixture->entry, text, -1, &position);
}

static void on_notify(Fixture *fixture) { fixture->n_notified++; }

static void set_up(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    fixture->pane = g_object_ref_sink(g_object_new(RL_TYPE_FILTER_PANE, NULL));
    fixture->window = GTK_WINDOW(gtk_window_new());
    gtk_window_set_child(fixture->window, fixture->pane);
    fixture->entry = get_child(fixture, "entry");
    g_signal_connect_swapped(fixture->pane, "notify::filter", G_CALLBACK(on_notify), fixture);
}

static void tear_down(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    gtk_window_set_focus(fixture->window, NULL);
    gtk_window_destroy(fixture->window);
    g_assert_finalize_object(fixture->pane);
}

static void test_typing_applies_at_once(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_assert_null(get_filter(fixture->pane));
    type(fixture, "3");
    g_assert_false(rl_filter_matches(get_filter(fixture->pane), 5, 0));
    type(fixture, ":7:2");
    g_assert_true(rl_filter_matches(get_filter(fixture->pane), 5, 0));
    g_assert_cmpuint(fixture->n_notified, ==, 2);
    g_assert_cmpstr(get_shown(fixture, "meaning_label"), ==, "All threads of ranks 3, 5 and 7");
}

static void test_error_keeps_the_filter(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    type(fixture, "0–3");
    g_signal_emit_by_name(fixture->entry, "activate");
    const RlFilter *good = get_filter(fixture->pane);
    type(fixture, " <b>");
    g_assert_true(get_filter(fixture->pane) == good);
    g_assert_cmpuint(fixture->n_notified, ==, 1);
    g_assert_true(g_str_has_prefix(get_shown(fixture, "error_label"), "“<b>” is not a number"));
    g_assert_cmpstr(get_shown(fixture, "meaning_label"), ==, "All threads of ranks 0 to 3");
    g_assert_cmpuint(get_underlined(fixture).start, ==, 6);
    g_assert_cmpuint(get_underlined(fixture).end, ==, 9);
    gtk_test_accessible_assert_state(fixture->entry, GTK_ACCESSIBLE_STATE_INVALID,
                                     GTK_ACCESSIBLE_INVALID_TRUE);

    gtk_editable_delete_text(fixture->entry, 3, -1);
    g_assert_null(get_shown(fixture, "error_label"));
    g_assert_cmpuint(get_underlined(fixture).end, ==, 0);
}

static void test_error_undoes_the_edit(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    type(fixture, "4,5");
    type(fixture, ",6");
    g_assert_null(get_filter(fixture->pane));
    g_assert_cmpstr(gtk_editable_get_text(fixture->entry), ==, "4,5,6");

    gtk_widget_activate_action(fixture->pane, "filter.use-example", "s", "0:3");
    type(fixture, " 4,5");
    type(fixture, ",6");
    g_assert_cmpstr(rl_filter_get_text(get_filter(fixture->pane)), ==, "0:3");
    g_assert_nonnull(get_shown(fixture, "error_label"));
}

static void test_set_from_outside(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    type(fixture, "oops");
    RlFilter *filter = rl_filter_parse(" 4: ", NULL, NULL);
    g_object_set(fixture->pane, "filter", filter, NULL);
    rl_filter_unref(filter);
    g_assert_true(get_filter(fixture->pane) == filter);
    g_assert_cmpstr(gtk_editable_get_text(fixture->entry), ==, " 4: ");
    g_assert_null(get_shown(fixture, "error_label"));

    type(fixture, "?");
    g_object_set(fixture->pane, "filter", get_filter(fixture->pane), NULL);
    g_assert_cmpstr(gtk_editable_get_text(fixture->entry), ==, " 4: ?");
    g_assert_cmpuint(fixture->n_notified, ==, 1);

    g_object_set(fixture->pane, "filter", NULL, NULL);
    g_assert_cmpstr(gtk_editable_get_text(fixture->entry), ==, "");
    g_assert_cmpuint(fixture->n_notified, ==, 2);
}

static void test_bound_both_ways(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    GtkWidget *other = g_object_ref_sink(g_object_new(RL_TYPE_FILTER_PANE, NULL));
    g_object_bind_property(other, "filter", fixture->pane, "filter", G_BINDING_BIDIRECTIONAL);
    type(fixture, "5");
    g_assert_cmpstr(rl_filter_get_text(get_filter(other)), ==, "5");
    g_autoptr(RlFilter) filter = rl_filter_parse("!0", NULL, NULL);
    g_object_set(other, "filter", filter, NULL);
    g_assert_cmpstr(gtk_editable_get_text(fixture->entry), ==, "!0");
    g_assert_finalize_object(other);
}

static void test_examples_and_clear(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    GtkWidget *row = gtk_widget_get_first_child(get_child(fixture, "example_list"));
    g_assert_nonnull(row);
    for (; row; row = gtk_widget_get_next_sibling(row)) {
        GtkWidget *code = gtk_widget_get_first_child(gtk_widget_get_first_child(row));
        fixture->n_notified = 0;
        gtk_widget_activate(row);
        g_assert_cmpuint(fixture->n_notified, ==, 1);
        g_assert_nonnull(get_filter(fixture->pane));
        g_assert_cmpstr(rl_filter_get_text(get_filter(fixture->pane)), ==,
                        gtk_label_get_text(GTK_LABEL(code)));
    }
    gtk_widget_activate_action(fixture->pane, "filter.clear", NULL);
    g_assert_null(get_filter(fixture->pane));
    g_assert_cmpstr(gtk_editable_get_text(fixture->entry), ==, "");
}

static void test_focus_goes_to_the_entry(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_assert_true(gtk_widget_grab_focus(fixture->pane));
    g_assert_true(
        gtk_widget_is_ancestor(gtk_window_get_focus(fixture->window), GTK_WIDGET(fixture->entry)));
    gtk_test_accessible_assert_property(fixture->entry, GTK_ACCESSIBLE_PROPERTY_LABEL,
                                        "Rank and thread filter");
}

static void test_fits_a_small_pane(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_autofree char *long_word = g_strnfill(500, 'W');
    type(fixture, long_word);
    GtkRequisition minimum;
    gtk_widget_get_preferred_size(fixture->pane, &minimum, NULL);
    g_assert_cmpint(minimum.width, <=, 300);
    g_assert_cmpint(minimum.height, <=, 150);
}

typedef struct {
    const char *path, *text;
    guint n_runs, n_matching[2], n_lanes[2];
    gboolean warns;
} CountCase;

static const CountCase count_cases[] = {
    {"/filter-pane/count/no-run", NULL, 0, {0}, {0}, FALSE},
    {"/filter-pane/count/one-run", "3 of 8 lanes", 1, {3}, {8}, FALSE},
    {"/filter-pane/count/one-lane", "1 of 1 lane", 1, {1}, {1}, FALSE},
    {"/filter-pane/count/no-lanes", "0 of 0 lanes", 1, {0}, {0}, FALSE},
    {"/filter-pane/count/alike", "3 of 8 lanes", 2, {3, 3}, {8, 8}, FALSE},
    {"/filter-pane/count/unlike", "A: 3 of 8 lanes\nB: 3 of 4 lanes", 2, {3, 3}, {8, 4}, FALSE},
    {"/filter-pane/count/none", "No match among 8 lanes", 1, {0}, {8}, TRUE},
    {"/filter-pane/count/none-in-b",
     "A: 1 of 8 lanes\nB: No match among 8 lanes",
     2,
     {1, 0},
     {8, 8},
     TRUE},
};

static void test_count(Fixture *fixture, gconstpointer data) {
    const CountCase *row = data;
    RlFilterPane *pane = RL_FILTER_PANE(fixture->pane);
    rl_filter_pane_set_counts(pane, 1, (const guint[]){0}, (const guint[]){99});
    rl_filter_pane_set_counts(pane, row->n_runs, row->n_matching, row->n_lanes);
    g_assert_cmpstr(get_shown(fixture, "count_label"), ==, row->text);
    g_assert_cmpint(gtk_widget_get_visible(get_child(fixture, "warning_icon")), ==, row->warns);
}

static void add(const char *path, gconstpointer data, void (*test)(Fixture *, gconstpointer)) {
    g_test_add(path, Fixture, data, set_up, test, tear_down);
}

int main(int argc, char **argv) {
    /* This backend records accessible names and states without a bus. */
    g_setenv("GTK_A11Y", "test", TRUE);
    gtk_test_init(&argc, &argv, NULL);
    adw_init();
    add("/filter-pane/typing-applies-at-once", NULL, test_typing_applies_at_once);
    add("/filter-pane/error-keeps-the-filter", NULL, test_error_keeps_the_filter);
    add("/filter-pane/error-undoes-the-edit", NULL, test_error_undoes_the_edit);
    add("/filter-pane/set-from-outside", NULL, test_set_from_outside);
    add("/filter-pane/bound-both-ways", NULL, test_bound_both_ways);
    add("/filter-pane/examples-and-clear", NULL, test_examples_and_clear);
    add("/filter-pane/focus-goes-to-the-entry", NULL, test_focus_goes_to_the_entry);
    add("/filter-pane/fits-a-small-pane", NULL, test_fits_a_small_pane);
    for (size_t i = 0; i < G_N_ELEMENTS(count_cases); i++)
        add(count_cases[i].path, &count_cases[i], test_count);
    return g_test_run();
}
