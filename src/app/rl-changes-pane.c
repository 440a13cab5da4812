#include "app/rl-changes-pane.h"

#include "app/rl-change-bar.h"
#include "app/rl-follow.h"
#include "app/rl-lag-plot.h"
#include "app/rl-names.h"
#include "app/rl-query.h"
#include "app/rl-rows.h"
#include "app/rl-shared.h"
#include "app/rl-swatch.h"
#include "base/rl-column.h"
#include "base/rl-sort.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

/* In the template's order. */
typedef enum { NAME, LANE, TIME_A, TIME_B, CHANGE, RELATIVE, BAR, N_COLUMNS } Column;

typedef struct {
    const RlChange *change;
    const RlChange *place;    /* The lane that the row leads to. */
    const RlSuspect *suspect; /* NULL for most. */
} Row;

/* Counted, because the table's rows point into it. */
typedef struct {
    RlViewState *state;
    const RlComparison *comparison;
    GObject *hold;
    GArray *rows[2]; /* By name and by lane: suspects first, then the largest changes. */
} Answer;

struct _RlChangesPane {
    AdwBin parent;
    GtkColumnView *table;
    GtkColumnViewColumn *lane_column;
    GtkToggleButton *lane_button;
    RlLagPlot *plot;
    RlView *view;
    RlRows *rows;
    Answer *answer;
    double largest_ns;
    Column sort_column;
    int sort_direction; /* 0 until a heading is clicked. */
};
G_DEFINE_FINAL_TYPE(RlChangesPane, rl_changes_pane, ADW_TYPE_BIN)

static void clear_answer(gpointer data) {
    Answer *answer = data;
    g_array_unref(answer->rows[0]);
    g_array_unref(answer->rows[1]);
    g_object_unref(answer->hold);
    rl_view_state_free(answer->state);
}

static void release_answer(gpointer answer) { g_atomic_rc_box_release_full(answer, clear_answer); }

static int64_t get_innocence(gconstpointer row, gpointer data G_GNUC_UNUSED) {
    return ((const Row *)row)->suspect == NULL;
}

static void list_rows(Answer *answer) {
    const RlComparison *comparison = answer->comparison;
    g_autoptr(GHashTable) suspects = g_hash_table_new(rl_pair_hash, NULL),
                          leaders = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < comparison->suspects->len; i++) {
        RlSuspect *suspect = &g_array_index(comparison->suspects, RlSuspect, i);
        g_hash_table_insert(suspects, rl_pair_key(suspect->lane, suspect->category), suspect);
    }
    for (guint i = 0; i < comparison->by_lane->len; i++) {
        const RlChange *change = &g_array_index(comparison->by_lane, RlChange, i);
        const Row row = {
            change, change,
            g_hash_table_lookup(suspects, rl_pair_key(change->lanes[1], change->categories[1]))};
        g_array_append_val(answer->rows[1], row);
    }
    rl_sort_array(answer->rows[1], get_innocence, NULL, NULL);
    for (guint i = answer->rows[1]->len; i-- > 0;) {
        Row *row = &g_array_index(answer->rows[1], Row, i);
        g_hash_table_insert(leaders, (gpointer)row->change->name, row);
    }
    for (guint i = 0; i < comparison->by_name->len; i++) {
        const RlChange *change = &g_array_index(comparison->by_name, RlChange, i);
        Row row = *(const Row *)g_hash_table_lookup(leaders, change->name);
        row.change = change;
        g_array_append_val(answer->rows[0], row);
    }
    rl_sort_array(answer->rows[0], get_innocence, NULL, NULL);
}

static gpointer compute(const RlViewState *state) {
    if (state->n_runs < 2)
        return NULL;
    Answer *answer = g_atomic_rc_box_new(Answer);
    answer->state = rl_view_state_copy(state);
    answer->comparison = rl_shared_get_comparison(state, &answer->hold);
    for (size_t i = 0; i < G_N_ELEMENTS(answer->rows); i++)
        answer->rows[i] = g_array_new(FALSE, FALSE, sizeof(Row));
    list_rows(answer);
    return answer;
}

static double get_sort_key(const RlChange *change, Column column) {
    switch (column) {
    case LANE:
        return ldexp(change->rank, 24) + change->thread;
    case TIME_A:
    case TIME_B:
        return (double)change->exclusive_ns[column == TIME_B];
    case RELATIVE:
        return (double)rl_change_get_ns(change) / (double)MAX(change->exclusive_ns[0], 1);
    default:
        return (double)rl_change_get_ns(change);
    }
}

static int64_t get_row_key(gconstpointer row, gpointer data) {
    const RlChangesPane *self = data;
    return rl_sort_key_of_double(self->sort_direction *
                                 get_sort_key(((const Row *)row)->change, self->sort_column));
}

static int64_t get_name_key(gconstpointer row, gpointer places) {
    const RlChange *change = ((const Row *)row)->change;
    const guint run = change->counts[0] == 0;
    return ((int64_t **)places)[run][change->categories[run]];
}

static gint compare_names(gconstpointer a, gconstpointer b) {
    return g_ascii_strcasecmp(((const Row *)a)->change->name, ((const Row *)b)->change->name);
}

/* Names are far fewer than rows may be, so they are sorted first and the rows go by their places.
 */
static void sort_by_name(const RlChangesPane *self, GArray *rows) {
    RlRun *const *runs = self->answer->state->runs;
    g_autoptr(GArray) names = g_array_copy(self->answer->rows[0]);
    g_array_sort(names, compare_names);
    g_autofree int64_t *in_a = g_new0(int64_t, runs[0]->n_categories + 1),
                       *in_b = g_new0(int64_t, runs[1]->n_categories + 1);
    int64_t *places[] = {in_a, in_b}, place = 0;
    for (guint i = 0; i < names->len; i++) {
        const Row *row = &g_array_index(names, Row, i);
        place += i > 0 && compare_names(row - 1, row) != 0 ? self->sort_direction : 0;
        for (guint r = 0; r < 2; r++)
            if (row->change->counts[r] > 0)
                places[r][row->change->categories[r]] = place;
    }
    rl_sort_array(rows, get_name_key, NULL, places);
}

/* GTK 4.8 does not tell which heading was clicked. But it asks that column's sorter first, and
 * turns the reply round for a descending order. Sorting the plain rows then spares an object each.
 */
static gint note_column(gconstpointer pane, gconstpointer other G_GNUC_UNUSED, gpointer column) {
    ((RlChangesPane *)pane)->sort_column = GPOINTER_TO_UINT(column);
    return 1;
}

static void fill_table(RlChangesPane *self) {
    const gboolean by_lane = gtk_toggle_button_get_active(self->lane_button);
    gtk_column_view_column_set_visible(self->lane_column, by_lane);
    if (!self->answer) {
        rl_rows_take(self->rows, NULL, NULL, NULL);
        return;
    }
    const RlComparison *comparison = self->answer->comparison;
    const GArray *changes = by_lane ? comparison->by_lane : comparison->by_name;
    self->largest_ns =
        changes->len > 0 ? fabs((double)rl_change_get_ns((const RlChange *)changes->data)) : 0;
    /* Against a tenth of the run at least, mere noise stays small and grey. */
    self->largest_ns = MAX(self->largest_ns, (double)comparison->lengths_ns[0] / 10 *
                                                 (by_lane ? 1 : (double)comparison->n_ranks[0]));
    GArray *rows = g_array_copy(self->answer->rows[by_lane]);
    self->sort_direction =
        gtk_sorter_compare(gtk_column_view_get_sorter(self->table), self, self->table);
    if (self->sort_direction != 0 && self->sort_column == NAME)
        sort_by_name(self, rows);
    else if (self->sort_direction != 0)
        rl_sort_array(rows, get_row_key, NULL, self);
    rl_rows_take(self->rows, rows, g_atomic_rc_box_acquire(self->answer), release_answer);
    gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->table)), 0);
}

static void show(GtkWidget *pane, gpointer answer, const RlViewState *state G_GNUC_UNUSED) {
    RlChangesPane *self = RL_CHANGES_PANE(pane);
    g_clear_pointer(&self->answer, release_answer);
    self->answer = answer;
    fill_table(self);
}

static Column get_column(GtkListItemFactory *factory) {
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(factory), "column"));
}

static GtkWidget *new_name_cell(void) {
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(box, rl_swatch_new());
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "width-chars", 8, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", _("suspect"), "css-classes",
                                     (const char *[]){"warning", "caption-heading", NULL}, NULL));
    return GTK_WIDGET(box);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item) {
    if (get_column(factory) == NAME)
        gtk_list_item_set_child(item, new_name_cell());
    else if (get_column(factory) == BAR)
        gtk_list_item_set_child(item, g_object_new(RL_TYPE_CHANGE_BAR, NULL));
    else
        gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                                   (const char *[]){"numeric", NULL}, NULL));
}

static char *dup_cell(const RlChange *change, Column column) {
    switch (column) {
    case LANE:
        return change->thread == 0 ? g_strdup_printf("%d", change->rank)
                                   : g_strdup_printf("%d.%d", change->rank, change->thread);
    case TIME_A:
    case TIME_B:
        return change->counts[column == TIME_B] > 0
                   ? rl_time_dup_duration(change->exclusive_ns[column == TIME_B])
                   : g_strdup("–");
    case CHANGE:
        return rl_change_dup_signed(rl_change_get_ns(change));
    default:
        return rl_change_dup_relative(change);
    }
}

static void bind_name(RlChangesPane *self, GtkWidget *cell, const Row *row) {
    GtkWidget *swatch = gtk_widget_get_first_child(cell);
    const guint run = row->change->counts[1] > 0;
    g_autofree char *name = rl_text_dup_short(row->change->name, 300);
    rl_swatch_set_color(RL_SWATCH(swatch), rl_palette_get_color(self->answer->state->palette, run,
                                                                row->change->categories[run]));
    g_object_set(gtk_widget_get_next_sibling(swatch), "label", name, "tooltip-text", name, NULL);
    g_autofree char *amount = dup_cell(row->change, CHANGE);
    g_autofree char *summary = g_strdup_printf(_("%s: %s"), name, amount);
    rl_names_set_on_holder(cell, name);
    rl_names_set_on_holder(gtk_widget_get_parent(cell), summary);
    GtkWidget *mark = gtk_widget_get_last_child(cell);
    gtk_widget_set_visible(mark, row->suspect != NULL);
    if (!row->suspect)
        return;
    g_autofree char *lane = rl_run_dup_lane_name(self->answer->state->runs[1], row->suspect->lane);
    g_autofree char *change = rl_time_dup_duration(row->suspect->change_ns);
    g_autofree char *why = g_strdup_printf(_("It grew by %s on %s. The table covers the whole run; "
                                             "the headline gives the growth while it was slow."),
                                           change, lane);
    gtk_widget_set_tooltip_text(mark, why);
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item, RlChangesPane *self) {
    const Row *row = rl_rows_get_row(gtk_list_item_get_item(item));
    GtkWidget *cell = gtk_list_item_get_child(item);
    const Column column = get_column(factory);
    const double value = (double)rl_change_get_ns(row->change) / MAX(self->largest_ns, 1);
    if (column == NAME) {
        bind_name(self, cell, row);
    } else if (column == BAR) {
        rl_change_bar_set_value(RL_CHANGE_BAR(cell), value, row->suspect != NULL);
        rl_names_set_on_holder(cell, _("The change as a bar"));
    } else {
        g_autofree char *text = dup_cell(row->change, column);
        gtk_label_set_text(GTK_LABEL(cell), text);
        rl_names_set_on_holder(cell, text);
        if (column >= CHANGE && !row->suspect && fabs(value) < 0.05)
            gtk_widget_add_css_class(cell, "dim-label");
        else
            gtk_widget_remove_css_class(cell, "dim-label");
    }
}

static void on_activate(RlChangesPane *self, guint position) {
    const Row *row = &g_array_index(rl_rows_get_array(self->rows), Row, position);
    const RlViewState *state = self->answer->state;
    const guint run = row->place->counts[1] > 0;
    const RlLink link =
        row->suspect ? rl_link_to_suspect(row->suspect, 1)
                     : rl_link_to_longest(state->runs[run], run, row->place->lanes[run],
                                          row->place->categories[run], state->runs[run]->span);
    rl_follow_link(self->view, state, &link);
}

static void on_view_changed(RlChangesPane *self, guint changes) {
    if (changes & RL_VIEW_RUNS)
        show(GTK_WIDGET(self), NULL, NULL);
}

void rl_changes_pane_set_view(RlChangesPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RUNS | RL_VIEW_FILTER | RL_VIEW_WAITS_KNOWN, compute,
                                  show, release_answer};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_query_attach(&query, GTK_WIDGET(self), view);
    rl_lag_plot_set_view(self->plot, view);
}

/* The table tells of a change of order as it drops its columns. */
static void rl_changes_pane_dispose(GObject *object) {
    RlChangesPane *self = RL_CHANGES_PANE(object);
    if (self->table)
        g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->table), self);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_CHANGES_PANE);
    G_OBJECT_CLASS(rl_changes_pane_parent_class)->dispose(object);
}

static void rl_changes_pane_finalize(GObject *object) {
    RlChangesPane *self = RL_CHANGES_PANE(object);
    g_clear_pointer(&self->answer, release_answer);
    g_clear_object(&self->rows);
    g_clear_object(&self->view);
    G_OBJECT_CLASS(rl_changes_pane_parent_class)->finalize(object);
}

static void rl_changes_pane_class_init(RlChangesPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_changes_pane_dispose;
    G_OBJECT_CLASS(klass)->finalize = rl_changes_pane_finalize;
    g_type_ensure(RL_TYPE_LAG_PLOT);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-changes-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlChangesPane, table);
    gtk_widget_class_bind_template_child(widget_class, RlChangesPane, lane_column);
    gtk_widget_class_bind_template_child(widget_class, RlChangesPane, lane_button);
    gtk_widget_class_bind_template_child(widget_class, RlChangesPane, plot);
    gtk_widget_class_bind_template_callback(widget_class, fill_table);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

/* GTK has no setting to align a heading. It holds a box of its label and its sort arrow; the arrow
 * takes room even while it is blank, so it goes first. */
static void prepare_headings(GtkColumnView *table) {
    GtkWidget *heading = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(table)));
    if (heading)
        rl_names_set_on_holder(heading, _("Column headings"));
    for (Column i = NAME; heading && i < BAR; i++, heading = gtk_widget_get_next_sibling(heading)) {
        GtkWidget *box = gtk_widget_get_first_child(heading);
        if (i == NAME || !GTK_IS_BOX(box))
            continue;
        gtk_widget_set_halign(box, GTK_ALIGN_END);
        gtk_box_reorder_child_after(GTK_BOX(box), gtk_widget_get_last_child(box), NULL);
    }
}

static void rl_changes_pane_init(RlChangesPane *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    for (guint i = 0; i < N_COLUMNS; i++) {
        g_autoptr(GtkColumnViewColumn) column =
            g_list_model_get_item(gtk_column_view_get_columns(self->table), i);
        g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
        g_autoptr(GtkCustomSorter) sorter =
            gtk_custom_sorter_new(note_column, GUINT_TO_POINTER(i), NULL);
        g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(i));
        g_signal_connect(factory, "setup", G_CALLBACK(on_setup), NULL);
        g_signal_connect(factory, "bind", G_CALLBACK(on_bind), self);
        g_object_set(column, "factory", factory, "sorter", i == BAR ? NULL : sorter, NULL);
    }
    prepare_headings(self->table);
    self->rows = rl_rows_new();
    g_autoptr(GtkNoSelection) selection =
        gtk_no_selection_new(G_LIST_MODEL(g_object_ref(self->rows)));
    gtk_column_view_set_model(self->table, GTK_SELECTION_MODEL(selection));
    g_signal_connect_swapped(gtk_column_view_get_sorter(self->table), "changed",
                             G_CALLBACK(fill_table), self);
}
