#include "app/rl-legend-pane.h"

#include "app/rl-query.h"
#include "app/rl-rows.h"
#include "app/rl-swatch.h"
#include "base/rl-text.h"
#include "view/rl-legend.h"

struct _RlLegendPane {
    AdwBin parent;
    GtkStack *stack;
    GtkListView *list;
    GtkWidget *share_title, *a_title, *b_title;
    RlRows *rows;
    guint n_runs;
};
G_DEFINE_FINAL_TYPE(RlLegendPane, rl_legend_pane, ADW_TYPE_BIN)

static void on_setup(RlLegendPane *self G_GNUC_UNUSED, GtkListItem *item) {
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    gtk_box_append(box, rl_swatch_new());
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, NULL));
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 7,
                                         "css-classes", (const char *[]){"numeric", NULL}, NULL));
    gtk_list_item_set_child(item, GTK_WIDGET(box));
    gtk_list_item_set_activatable(item, FALSE);
}

static void on_bind(RlLegendPane *self, GtkListItem *item) {
    const RlLegendEntry *entry = rl_rows_get_row(gtk_list_item_get_item(item));
    GtkWidget *swatch = gtk_widget_get_first_child(gtk_list_item_get_child(item)),
              *label = gtk_widget_get_next_sibling(swatch);
    g_autofree char *name = rl_text_dup_short(entry->name, 300);
    rl_swatch_set_color(RL_SWATCH(swatch), entry->color);
    g_object_set(label, "label", name, "tooltip-text", name, NULL);
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        g_autofree char *share = rl_legend_dup_share(entry->shares[r]);
        label = gtk_widget_get_next_sibling(label);
        g_object_set(label, "label", share, "visible", r < self->n_runs, NULL);
    }
}

static gpointer compute(const RlViewState *state) { return rl_legend_compute(state); }

static void show(GtkWidget *pane, gpointer entries, const RlViewState *state) {
    RlLegendPane *self = RL_LEGEND_PANE(pane);
    self->n_runs = state->n_runs;
    gtk_widget_set_visible(self->share_title, state->n_runs == 1);
    gtk_widget_set_visible(self->a_title, state->n_runs > 1);
    gtk_widget_set_visible(self->b_title, state->n_runs > 1);
    gtk_stack_set_visible_child_name(self->stack, ((GArray *)entries)->len > 0 ? "list" : "empty");
    rl_rows_take(self->rows, entries, rl_view_state_copy(state),
                 (GDestroyNotify)rl_view_state_free);
}

void rl_legend_pane_set_view(RlLegendPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RANGE | RL_VIEW_FILTER | RL_VIEW_LOOK, compute, show,
                                  (GDestroyNotify)g_array_unref};
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static void rl_legend_pane_class_init(RlLegendPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-legend-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlLegendPane, stack);
    gtk_widget_class_bind_template_child(widget_class, RlLegendPane, list);
    gtk_widget_class_bind_template_child(widget_class, RlLegendPane, share_title);
    gtk_widget_class_bind_template_child(widget_class, RlLegendPane, a_title);
    gtk_widget_class_bind_template_child(widget_class, RlLegendPane, b_title);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
}

static void rl_legend_pane_init(RlLegendPane *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = rl_rows_new();
    g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(G_LIST_MODEL(self->rows));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(selection));
}
