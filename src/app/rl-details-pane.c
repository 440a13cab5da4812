#include "app/rl-details-pane.h"

#include "app/rl-histogram.h"
#include "app/rl-query.h"
#include "app/rl-swatch.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

struct _RlDetailsPane {
    AdwBin parent;
    GtkStack *stack;
    RlSwatch *swatch;
    GtkLabel *title, *run_mark, *place, *shortest, *scale, *longest;
    GtkGrid *facts, *summary;
    GtkWidget *ranking, *next_button, *longest_button, *why_button;
    RlHistogram *histogram;
};
G_DEFINE_FINAL_TYPE(RlDetailsPane, rl_details_pane, ADW_TYPE_BIN)

static const char *const run_letters[] = {"A", "B"}, *const run_styles[] = {"run-a", "run-b"};

/* Labels are used again from one selection to the next, so that the focus stays on a link. */
static GtkLabel *get_cell(GtkGrid *grid, int column, int row) {
    GtkWidget *label = gtk_grid_get_child_at(grid, column, row);
    if (!label) {
        label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, NULL);
        if (column > 0)
            g_object_set(label, "selectable", TRUE, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                         PANGO_WRAP_WORD_CHAR, NULL);
        gtk_widget_add_css_class(label, column > 0 ? "numeric" : "dim-label");
        gtk_grid_attach(grid, label, column, row, 1, 1);
    }
    return GTK_LABEL(label);
}

static void drop_rows(RlDetailsPane *self, GtkGrid *grid, int first) {
    while (gtk_grid_get_child_at(grid, 1, first)) {
        if (gtk_widget_is_focus(gtk_grid_get_child_at(grid, 1, first)))
            gtk_widget_grab_focus(self->next_button);
        gtk_grid_remove_row(grid, first);
    }
}

static gboolean on_link(GtkWidget *label, const char *action, gpointer unused G_GNUC_UNUSED) {
    gtk_widget_activate_action(label, action, NULL);
    return TRUE;
}

static GtkLabel *set_fact(RlDetailsPane *self, int row, const char *name, const char *value) {
    const gboolean is_new = gtk_grid_get_child_at(self->facts, 1, row) == NULL;
    GtkLabel *name_label = get_cell(self->facts, 0, row), *label = get_cell(self->facts, 1, row);
    if (is_new)
        g_signal_connect(label, "activate-link", G_CALLBACK(on_link), NULL);
    gtk_label_set_text(name_label, name);
    gtk_label_set_text(label, value);
    gtk_accessible_update_property(GTK_ACCESSIBLE(label), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, name,
                                   -1);
    return label;
}

static void set_link(RlDetailsPane *self, int row, const RlDetailsLink *link) {
    const char *action = link->move == RL_MOVE_PARENT      ? "win.select-parent"
                         : link->move == RL_MOVE_TO_SENDER ? "win.to-sender"
                                                           : "win.to-receiver";
    g_autofree char *markup = g_markup_printf_escaped("<a href=\"%s\">%s</a>", action, link->text);
    gtk_label_set_markup(set_fact(self, row, link->label, link->text), markup);
}

static void show_heading(RlDetailsPane *self, const char *title, const RlViewState *state) {
    const RlItem *item = &state->selected;
    const uint32_t category = rl_item_get_category(item, state->runs[item->run]);
    gtk_label_set_text(self->title, title);
    gtk_widget_set_visible(GTK_WIDGET(self->swatch), category != RL_NO_CATEGORY);
    if (category != RL_NO_CATEGORY)
        rl_swatch_set_color(self->swatch,
                            rl_palette_get_color(state->palette, item->run, category));
    g_autofree char *run = g_strdup_printf(_("Run %s"), run_letters[item->run]);
    g_object_set(self->run_mark, "label", run, "visible", state->n_runs > 1, "css-classes",
                 (const char *[]){run_styles[item->run], NULL}, NULL);
    gtk_widget_set_visible(self->longest_button,
                           item->kind == RL_ITEM_STATE || item->kind == RL_ITEM_ARROW);
}

static gpointer compute_details(const RlViewState *state) { return rl_details_new(state); }

static void show_details(GtkWidget *pane, gpointer answer, const RlViewState *state) {
    RlDetailsPane *self = RL_DETAILS_PANE(pane);
    g_autoptr(RlDetails) details = answer;
    gtk_stack_set_visible_child_name(self->stack, details ? "details" : "empty");
    if (!details)
        return;
    show_heading(self, details->title, state);
    int row = 0;
    for (char **fact = details->facts; *fact; fact += 2)
        set_fact(self, row++, fact[0], fact[1]);
    for (size_t i = 0; i < details->n_links; i++)
        set_link(self, row++, &details->links[i]);
    if (details->wait)
        set_fact(self, row++, details->wait_kind, details->wait);
    drop_rows(self, self->facts, row);
    gtk_widget_set_visible(self->why_button, details->may_wait);
}

static void set_duration(GtkLabel *label, int64_t duration_ns) {
    g_autofree char *text = rl_time_dup_duration(duration_ns);
    gtk_label_set_text(label, text);
}

/* The template holds the row of headings. */
static void show_summary(RlDetailsPane *self, const RlRanking *ranking) {
    for (guint r = 0; r < ranking->n_runs; r++) {
        const RlDurations *durations = &ranking->durations[r];
        const int row = (int)r + 1;
        g_object_set(get_cell(self->summary, 0, row), "label", run_letters[r], "visible",
                     ranking->n_runs > 1, "css-classes", (const char *[]){run_styles[r], NULL},
                     NULL);
        g_autofree char *count = rl_text_dup_count(durations->count);
        gtk_label_set_text(get_cell(self->summary, 1, row), count);
        const int64_t values_ns[] = {durations->mean_ns, durations->longest_ns};
        for (int i = 0; i < 2; i++) {
            GtkLabel *label = get_cell(self->summary, 2 + i, row);
            if (durations->count > 0)
                set_duration(label, values_ns[i]);
            else
                gtk_label_set_text(label, "–");
        }
    }
    drop_rows(self, self->summary, (int)ranking->n_runs + 1);
}

static gpointer compute_ranking(const RlViewState *state) { return rl_ranking_new(state); }

static void show_ranking(GtkWidget *pane, gpointer answer, const RlViewState *state) {
    RlDetailsPane *self = RL_DETAILS_PANE(pane);
    g_autofree RlRanking *ranking = answer;
    gtk_widget_set_visible(self->ranking, ranking != NULL);
    if (!ranking)
        return;
    g_autofree char *place = rl_ranking_dup_place(&ranking->durations[state->selected.run]);
    gtk_label_set_text(self->place, place);
    rl_histogram_set_data(self->histogram, ranking);
    set_duration(self->shortest, ranking->scale.shortest_ns);
    set_duration(self->longest, ranking->scale.longest_ns);
    gtk_label_set_text(self->scale, ranking->scale.is_logarithmic ? _("log scale") : "");
    show_summary(self, ranking);
}

void rl_details_pane_set_view(RlDetailsPane *self, RlView *view) {
    /* Two queries, so that the facts need not wait for a pass over both runs. */
    static const RlQuery details = {RL_VIEW_SELECTED | RL_VIEW_LOOK | RL_VIEW_ARROWS |
                                        RL_VIEW_WAITS_KNOWN,
                                    compute_details, show_details, (GDestroyNotify)rl_details_free};
    static const RlQuery ranking = {RL_VIEW_SELECTED | RL_VIEW_FILTER, compute_ranking,
                                    show_ranking, g_free};
    rl_query_attach(&details, GTK_WIDGET(self), view);
    rl_query_attach(&ranking, GTK_WIDGET(self), view);
}

/* Not the title, which would be selected whole and take the keys that move the view. */
static gboolean rl_details_pane_grab_focus(GtkWidget *widget) {
    GtkWidget *button = RL_DETAILS_PANE(widget)->next_button;
    return gtk_widget_get_mapped(button) && gtk_widget_grab_focus(button);
}

static void rl_details_pane_class_init(RlDetailsPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = rl_details_pane_grab_focus;
    g_type_ensure(RL_TYPE_HISTOGRAM);
    g_type_ensure(RL_TYPE_SWATCH);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-details-pane.ui");
#define BIND(member) gtk_widget_class_bind_template_child(widget_class, RlDetailsPane, member)
    BIND(stack);
    BIND(swatch);
    BIND(title);
    BIND(run_mark);
    BIND(place);
    BIND(shortest);
    BIND(scale);
    BIND(longest);
    BIND(facts);
    BIND(summary);
    BIND(ranking);
    BIND(next_button);
    BIND(longest_button);
    BIND(why_button);
    BIND(histogram);
#undef BIND
}

static void rl_details_pane_init(RlDetailsPane *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
