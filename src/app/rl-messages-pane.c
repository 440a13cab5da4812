#include "app/rl-messages-pane.h"

#include "analysis/rl-bounds.h"
#include "app/rl-matrix.h"
#include "app/rl-pane-parts.h"
#include "app/rl-query.h"
#include "app/rl-sheet.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

/* The metrics follow COLUMN_METRICS in their own order. */
enum { COLUMN_RUN, COLUMN_SENDER, COLUMN_RECEIVER, COLUMN_METRICS };

struct _RlMessagesPane {
    AdwBin parent;
    GtkDropDown *metric;
    GtkEntry *tag_entry, *size_entry;
    GtkWidget *back_button, *zoom_button;
    GtkLabel *scope, *notice;
    GtkStack *stack;
    RlMatrix *matrix;
    RlSheet *sheet;
    RlView *view;
    GBytes *traffic;
    RlFilter *pair_filter;   /* Set while the view shows a pair that was picked here. */
    RlFilter *former_filter; /* What the way back leads to; may be NULL. */
    gboolean is_syncing;
};
G_DEFINE_FINAL_TYPE(RlMessagesPane, rl_messages_pane, ADW_TYPE_BIN)

static guint get_run(gconstpointer traffic, guint row) {
    return rl_traffic_get_pair(traffic, row)->run;
}

static int64_t get_number(gconstpointer traffic, guint row, guint column) {
    const RlTrafficPair *pair = rl_traffic_get_pair(traffic, row);
    return column >= COLUMN_METRICS
               ? rl_traffic_get_value(pair, column - COLUMN_METRICS)
               : rl_traffic_get_rank(traffic,
                                     column == COLUMN_SENDER ? pair->sender : pair->receiver);
}

static char *dup_text(gconstpointer traffic, guint row, guint column) {
    const int64_t number = get_number(traffic, row, column);
    return column >= COLUMN_METRICS ? rl_matrix_dup_value(number, column - COLUMN_METRICS)
                                    : g_strdup_printf("%d", (int32_t)number);
}

static gpointer compute(const RlViewState *state) {
    RlSelection selections[RL_MAX_RUNS] = {0};
    for (guint r = 0; r < state->n_runs; r++)
        selections[r] = rl_view_state_select_focus(state, r);
    RlTraffic *traffic =
        rl_traffic_compute(state->runs, selections, state->n_runs, &state->arrow_limits);
    return g_bytes_new_with_free_func(traffic, sizeof *traffic, (GDestroyNotify)rl_traffic_free,
                                      traffic);
}

static void set_line(GtkLabel *label, const char *text) {
    g_object_set(label, "label", text ? text : "", "tooltip-text", text, NULL);
}

/* A mistake in an entry comes before the word on backward arrows. */
static void update_notice(RlMessagesPane *self) {
    const RlTraffic *traffic = self->traffic ? g_bytes_get_data(self->traffic, NULL) : NULL;
    const char *mistake = g_object_get_data(G_OBJECT(self->tag_entry), "mistake");
    if (!mistake)
        mistake = g_object_get_data(G_OBJECT(self->size_entry), "mistake");
    g_autofree char *skew = NULL;
    if (traffic && traffic->n_backward > 0) {
        g_autofree char *count = rl_text_dup_count((uint64_t)traffic->n_backward);
        skew = g_strdup_printf(ngettext("Latency omits %s backward arrow (clock skew)",
                                        "Latency omits %s backward arrows (clock skew)",
                                        (gulong)traffic->n_backward),
                               count);
    }
    set_line(self->notice, mistake ? mistake : skew);
    gtk_widget_set_css_classes(GTK_WIDGET(self->notice),
                               (const char *[]){mistake ? "error" : "warning", NULL});
}

static void show(GtkWidget *pane, gpointer answer, const RlViewState *state) {
    RlMessagesPane *self = RL_MESSAGES_PANE(pane);
    g_autoptr(GBytes) data = answer;
    if (!rl_pane_has_same_runs(self->view, state))
        return;
    /* The matrix compares the new ranks with the old. */
    G_GNUC_UNUSED g_autoptr(GBytes) old = self->traffic;
    self->traffic = g_bytes_ref(data);
    const RlTraffic *traffic = g_bytes_get_data(data, NULL);
    g_autofree char *scope = rl_pane_dup_scope(state);
    set_line(self->scope, scope);
    update_notice(self);
    rl_matrix_set_traffic(self->matrix, traffic, state->n_runs);
    rl_sheet_set_rows(self->sheet,
                      &(RlSheetRows){data, traffic->pairs->len, 0, state->n_runs == 1});
    gtk_stack_set_visible_child_name(self->stack, traffic->count > 0 ? "rows" : "empty");
}

static void on_metric_changed(RlMessagesPane *self) {
    const guint metric = gtk_drop_down_get_selected(self->metric);
    rl_matrix_set_metric(self->matrix, metric);
    rl_sheet_sort_by(self->sheet, COLUMN_METRICS + metric);
}

static void on_zoomed(RlMessagesPane *self) {
    gtk_widget_set_visible(self->zoom_button, rl_matrix_is_zoomed(self->matrix));
}

static void on_zoom_out(RlMessagesPane *self) {
    gtk_widget_grab_focus(GTK_WIDGET(self->matrix));
    rl_matrix_zoom_out(self->matrix);
}

static void forget_pair(RlMessagesPane *self) {
    g_clear_pointer(&self->pair_filter, rl_filter_unref);
    g_clear_pointer(&self->former_filter, rl_filter_unref);
}

static void update_way_back(RlMessagesPane *self) {
    gtk_button_set_label(GTK_BUTTON(self->back_button), rl_filter_is_empty(self->former_filter)
                                                            ? _("Show All Ranks")
                                                            : _("Restore Filter"));
    gtk_widget_set_visible(self->back_button, self->pair_filter != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "messages.back", self->pair_filter != NULL);
}

static void filter_to_pair(RlMessagesPane *self, GBytes *data, guint index) {
    const RlTraffic *traffic = g_bytes_get_data(data, NULL);
    const RlTrafficPair *pair = rl_traffic_get_pair(traffic, index);
    const int32_t sender = rl_traffic_get_rank(traffic, pair->sender),
                  receiver = rl_traffic_get_rank(traffic, pair->receiver);
    g_autofree char *text = sender == receiver ? g_strdup_printf("%d", sender)
                                               : g_strdup_printf("%d %d", sender, receiver);
    RlFilter *filter = rl_filter_parse(text, NULL, NULL);
    if (!filter)
        return;
    RlFilter *present = rl_view_get_state(self->view)->filter;
    if (!self->pair_filter && present)
        self->former_filter = rl_filter_ref(present);
    g_clear_pointer(&self->pair_filter, rl_filter_unref);
    self->pair_filter = filter;
    rl_view_set_filter(self->view, filter);
    update_way_back(self);
}

static void on_pair_activated(RlMessagesPane *self, guint index) {
    filter_to_pair(self, self->traffic, index);
}

/* The sheet lags the matrix while it sorts. */
static void on_row_activated(RlMessagesPane *self, guint row) {
    filter_to_pair(self, rl_sheet_get_data(self->sheet), row);
}

static void on_back(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *target G_GNUC_UNUSED) {
    RlMessagesPane *self = RL_MESSAGES_PANE(widget);
    g_autoptr(RlFilter) former = g_steal_pointer(&self->former_filter);
    if (gtk_widget_is_focus(self->back_button))
        gtk_widget_grab_focus(widget);
    rl_view_set_filter(self->view, former);
}

static void on_limit_typed(RlMessagesPane *self, GtkEntry *entry) {
    const RlBoundsKind kind = entry == self->tag_entry ? RL_BOUNDS_TAG : RL_BOUNDS_SIZE;
    g_autoptr(GError) error = NULL;
    RlBounds bounds;
    const gboolean is_valid =
        rl_bounds_parse(gtk_editable_get_text(GTK_EDITABLE(entry)), kind, &bounds, &error);
    g_object_set_data_full(G_OBJECT(entry), "mistake", is_valid ? NULL : g_strdup(error->message),
                           g_free);
    (is_valid ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(GTK_WIDGET(entry), "error");
    gtk_accessible_update_state(
        GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_STATE_INVALID,
        is_valid ? GTK_ACCESSIBLE_INVALID_FALSE : GTK_ACCESSIBLE_INVALID_TRUE, -1);
    update_notice(self);
    if (!is_valid || self->is_syncing || !self->view)
        return;
    RlArrowLimits limits = rl_view_get_state(self->view)->arrow_limits;
    if (kind == RL_BOUNDS_TAG) {
        limits.min_tag = (int32_t)bounds.min;
        limits.max_tag = (int32_t)bounds.max;
    } else {
        limits.min_bytes = bounds.min;
        limits.max_bytes = bounds.max;
    }
    self->is_syncing = TRUE;
    rl_view_set_arrow_limits(self->view, &limits);
    self->is_syncing = FALSE;
}

/* A text that already means the bounds stays as it was typed. */
static void sync_entry(GtkEntry *entry, RlBoundsKind kind, RlBounds bounds) {
    RlBounds typed;
    if (rl_bounds_parse(gtk_editable_get_text(GTK_EDITABLE(entry)), kind, &typed, NULL) &&
        typed.min == bounds.min && typed.max == bounds.max)
        return;
    g_autofree char *text = rl_bounds_dup_text(bounds, kind);
    gtk_editable_set_text(GTK_EDITABLE(entry), text);
}

static void on_view_changed(RlMessagesPane *self, guint changes) {
    const RlViewState *state = rl_view_get_state(self->view);
    const RlArrowLimits *limits = &state->arrow_limits;
    if (changes & RL_VIEW_FILTER && state->filter != self->pair_filter) {
        forget_pair(self);
        update_way_back(self);
    }
    if (changes & RL_VIEW_ARROWS && !self->is_syncing) {
        self->is_syncing = TRUE;
        sync_entry(self->tag_entry, RL_BOUNDS_TAG, (RlBounds){limits->min_tag, limits->max_tag});
        sync_entry(self->size_entry, RL_BOUNDS_SIZE,
                   (RlBounds){limits->min_bytes, limits->max_bytes});
        self->is_syncing = FALSE;
    }
    if (changes & RL_VIEW_RUNS && state->n_runs == 0) {
        rl_matrix_set_traffic(self->matrix, NULL, 0);
        rl_sheet_clear(self->sheet);
        g_clear_pointer(&self->traffic, g_bytes_unref);
        update_notice(self);
        gtk_stack_set_visible_child_name(self->stack, "empty");
    } else if (changes & RL_VIEW_RUNS && !self->traffic) {
        gtk_stack_set_visible_child_name(self->stack, "busy");
    }
}

void rl_messages_pane_set_view(RlMessagesPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RANGE | RL_VIEW_MARKED | RL_VIEW_FILTER | RL_VIEW_ARROWS,
                                  compute, show, (GDestroyNotify)g_bytes_unref};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    on_view_changed(self, RL_VIEW_RUNS | RL_VIEW_ARROWS);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static gboolean rl_messages_pane_grab_focus(GtkWidget *widget) {
    RlMessagesPane *self = RL_MESSAGES_PANE(widget);
    return gtk_widget_get_mapped(GTK_WIDGET(self->matrix))
               ? gtk_widget_grab_focus(GTK_WIDGET(self->matrix))
               : gtk_widget_grab_focus(GTK_WIDGET(self->metric));
}

static void rl_messages_pane_dispose(GObject *object) {
    RlMessagesPane *self = RL_MESSAGES_PANE(object);
    if (self->matrix)
        rl_matrix_set_traffic(self->matrix, NULL, 0);
    forget_pair(self);
    g_clear_object(&self->view);
    g_clear_pointer(&self->traffic, g_bytes_unref);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_MESSAGES_PANE);
    G_OBJECT_CLASS(rl_messages_pane_parent_class)->dispose(object);
}

static void rl_messages_pane_class_init(RlMessagesPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_messages_pane_dispose;
    widget_class->grab_focus = rl_messages_pane_grab_focus;
    g_type_ensure(RL_TYPE_SHEET);
    g_type_ensure(RL_TYPE_MATRIX);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-messages-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, metric);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, tag_entry);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, size_entry);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, back_button);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, zoom_button);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, scope);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, notice);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, stack);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, matrix);
    gtk_widget_class_bind_template_child(widget_class, RlMessagesPane, sheet);
    gtk_widget_class_bind_template_callback(widget_class, on_metric_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_limit_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_zoomed);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_out);
    gtk_widget_class_bind_template_callback(widget_class, on_pair_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_install_action(widget_class, "messages.back", NULL, on_back);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_BackSpace, 0, "messages.back", NULL);
}

static void rl_messages_pane_init(RlMessagesPane *self) {
    static const RlSheetColumn columns[] = {
        {N_("Run"), NULL, 0, 0},
        {N_("From"), N_("The sending rank"), 4, RL_SHEET_NUMBER},
        {N_("To"), N_("The receiving rank"), 4, RL_SHEET_NUMBER},
        {N_("Count"), NULL, 7, RL_SHEET_AMOUNT | RL_SHEET_EXPANDS},
        {N_("Bytes"), NULL, 9, RL_SHEET_AMOUNT | RL_SHEET_EXPANDS},
        {N_("Latency"), N_("The mean time from send to receive"), 8,
         RL_SHEET_AMOUNT | RL_SHEET_EXPANDS},
    };
    static const RlSheetKind kind = {
        columns, G_N_ELEMENTS(columns), get_run, dup_text, get_number, NULL, NULL};
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_sheet_set_kind(self->sheet, &kind, _("Pairs of ranks"));
    rl_sheet_activate_on_single_click(self->sheet);
    on_metric_changed(self);
    update_way_back(self);
}
