#include "app/rl-waits-pane.h"

#include "app/rl-pane-parts.h"
#include "app/rl-query.h"
#include "app/rl-waits-sheet.h"
#include "view/rl-navigation.h"

#include <glib/gi18n.h>

enum { WAITING_ROW = RL_N_FACTORS + 1 };

struct _RlWaitsPane {
    AdwBin parent;
    GtkDropDown *list;
    GtkLabel *scope, *remarks, *notice;
    GtkWidget *summary;
    GtkGrid *figures;
    AdwFlap *flap;
    GtkStack *stack;
    RlSheet *sheet;
    RlView *view;
    GBytes *lists;
};
G_DEFINE_FINAL_TYPE(RlWaitsPane, rl_waits_pane, ADW_TYPE_BIN)

/* NULL hides the cell. */
static void set_figure(RlWaitsPane *self, guint run, int row, const char *text) {
    g_object_set(gtk_grid_get_child_at(self->figures, (int)run + 1, row), "label", text ? text : "",
                 "visible", text != NULL, NULL);
}

static void show_figures(RlWaitsPane *self, const RlWaitLists *lists) {
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        const RlWaitReport *report = lists->reports[r];
        set_figure(self, r, 0, lists->state->n_runs == 1 ? NULL : r == 0 ? "A" : "B");
        for (RlFactor i = 0; i < RL_N_FACTORS; i++) {
            g_autofree char *text =
                report ? rl_efficiency_dup_factor(&report->efficiency, i) : NULL;
            set_figure(self, r, (int)i + 1, text);
        }
        g_autofree char *waited = report ? rl_time_dup_duration(report->waited_ns) : NULL;
        set_figure(self, r, WAITING_ROW, report && !report->waits->has_mpi ? "–" : waited);
    }
}

/* What holds for both runs is said once, and the rest after its run's letter. */
static char *dup_remarks(const RlWaitLists *lists) {
    g_auto(GStrv) a = rl_waits_dup_remarks(lists->reports[0]->waits);
    g_auto(GStrv) b = rl_waits_dup_remarks(lists->reports[lists->state->n_runs - 1]->waits);
    GString *text = g_string_new(NULL);
    for (guint r = 0; r < lists->state->n_runs; r++)
        for (GStrv remark = r == 0 ? a : b; *remark; remark++) {
            const gboolean is_shared =
                g_strv_contains((const char *const *)(r == 0 ? b : a), *remark);
            if (!is_shared || r == 0)
                g_string_append_printf(text, "%s%s%s", text->len > 0 ? "\n" : "",
                                       is_shared ? ""
                                       : r == 0  ? "A: "
                                                 : "B: ",
                                       *remark);
        }
    return g_string_free(text, FALSE);
}

static gboolean has_mpi(const RlWaitLists *lists) {
    return lists->reports[0]->waits->has_mpi ||
           lists->reports[lists->state->n_runs - 1]->waits->has_mpi;
}

/* A row's click zooms, so the lists do not follow the visible range. */
static char *dup_scope(const RlViewState *state) {
    if (state->has_marked)
        return rl_pane_dup_scope(state);
    const char *text = _("From start to end; drag in the timeline for a range");
    return rl_filter_is_empty(state->filter)
               ? g_strdup(text)
               : g_strdup_printf("%s · %s", text, _("filtered lanes"));
}

static void update(RlWaitsPane *self) {
    const RlWaitLists *lists = self->lists ? g_bytes_get_data(self->lists, NULL) : NULL;
    const RlWaitList list = gtk_drop_down_get_selected(self->list);
    const gboolean is_known = lists && has_mpi(lists),
                   has_rows = lists && rl_wait_lists_count(lists, list) > 0;
    g_autofree char *scope = is_known ? dup_scope(lists->state) : g_strdup(""),
                    *remarks = lists ? dup_remarks(lists) : g_strdup("");
    g_object_set(self->scope, "label", scope, "tooltip-text", scope, NULL);
    gtk_label_set_text(self->remarks, remarks);
    gtk_widget_set_visible(GTK_WIDGET(self->remarks), is_known && *remarks);
    gtk_widget_set_visible(self->summary, is_known);
    if (is_known)
        show_figures(self, lists);
    if (has_rows)
        rl_waits_sheet_show(self->sheet, self->lists, list);
    else
        rl_sheet_clear(self->sheet);
    gtk_label_set_text(self->notice,
                       !lists      ? _("Finding the waits…")
                       : !is_known ? remarks
                       : list == RL_LIST_PATH
                           ? _("The critical path does not touch this range on the lanes shown")
                           : _("No waiting in this range on the lanes shown"));
    gtk_stack_set_visible_child_name(self->stack, has_rows ? "rows" : "notice");
}

static gpointer compute(const RlViewState *state) { return rl_wait_lists_compute(state); }

static void show(GtkWidget *pane, gpointer lists, const RlViewState *state) {
    RlWaitsPane *self = RL_WAITS_PANE(pane);
    g_clear_pointer(&self->lists, g_bytes_unref);
    if (rl_pane_has_same_runs(self->view, state))
        self->lists = lists;
    else
        g_bytes_unref(lists);
    update(self);
    rl_view_look_for_waits(self->view);
}

/* Figures of other runs would mislead, and would keep those runs in memory. */
static void on_view_changed(RlWaitsPane *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    g_clear_pointer(&self->lists, g_bytes_unref);
    update(self);
}

/* A cause or a wait leads to its chain, and a part of the path to its longest stretch. */
static void on_row_activated(RlWaitsPane *self, guint number) {
    RlWaitsRow row;
    const RlWaitLists *lists = rl_waits_sheet_get_row(self->sheet, number, &row);
    if (!rl_pane_has_same_runs(self->view, lists->state))
        return;
    if (row.wait != RL_NO_WAIT) {
        const RlWaits *waits = lists->reports[row.run]->waits;
        const RlSelection selection = rl_wait_lists_select(lists, row.run);
        if (gtk_drop_down_get_selected(self->list) == RL_LIST_CAUSES)
            row.wait = rl_chain_find_end(waits, row.wait, &selection);
        const RlWait *wait = &waits->waits[row.wait];
        rl_view_select(self->view,
                       &(RlItem){RL_ITEM_STATE, row.run, wait->lane, .index = wait->edge});
        gtk_widget_activate_action(GTK_WIDGET(self), "win.why", NULL);
        return;
    }
    const RlViewState *state = rl_view_get_state(self->view);
    const RlWaitMarks marks = {.shades_waits = state->wait_marks.shades_waits, .shows_path = TRUE};
    const RlItem item = rl_navigate_to_time(state, row.run, row.lane, row.at_ns);
    rl_view_set_wait_marks(self->view, &marks);
    if (item.kind != RL_ITEM_NONE)
        rl_view_reveal(self->view, &item);
    else
        rl_view_reveal_range(self->view, row.run, row.lane,
                             (RlRange){row.at_ns, row.at_ns + row.time_ns});
}

void rl_waits_pane_set_view(RlWaitsPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_MARKED | RL_VIEW_FILTER | RL_VIEW_LOOK, compute, show,
                                  (GDestroyNotify)g_bytes_unref};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

/* Unlocked, the flap hides its side on finding itself too narrow, as when the rows come. */
void rl_waits_pane_show_efficiency(RlWaitsPane *self) {
    adw_flap_set_reveal_flap(self->flap, TRUE);
    adw_flap_set_locked(self->flap, TRUE);
}

static void on_reveal_changed(AdwFlap *flap) { adw_flap_set_locked(flap, FALSE); }

static gboolean rl_waits_pane_grab_focus(GtkWidget *widget) {
    RlWaitsPane *self = RL_WAITS_PANE(widget);
    return gtk_widget_get_mapped(GTK_WIDGET(self->sheet))
               ? gtk_widget_grab_focus(GTK_WIDGET(self->sheet))
               : gtk_widget_grab_focus(GTK_WIDGET(self->list));
}

static void rl_waits_pane_dispose(GObject *object) {
    RlWaitsPane *self = RL_WAITS_PANE(object);
    g_clear_object(&self->view);
    g_clear_pointer(&self->lists, g_bytes_unref);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_WAITS_PANE);
    G_OBJECT_CLASS(rl_waits_pane_parent_class)->dispose(object);
}

static void rl_waits_pane_class_init(RlWaitsPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_waits_pane_dispose;
    widget_class->grab_focus = rl_waits_pane_grab_focus;
    g_type_ensure(RL_TYPE_SHEET);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-waits-pane.ui");
#define BIND(member) gtk_widget_class_bind_template_child(widget_class, RlWaitsPane, member)
    BIND(list);
    BIND(scope);
    BIND(remarks);
    BIND(notice);
    BIND(summary);
    BIND(figures);
    BIND(flap);
    BIND(stack);
    BIND(sheet);
#undef BIND
    gtk_widget_class_bind_template_callback_full(widget_class, "on_list_changed",
                                                 G_CALLBACK(update));
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_reveal_changed);
}

static void add_figures(RlWaitsPane *self) {
    static const char *const styles[] = {"run-a", "run-b"};
    static const char *const hints[] = {
        [RL_FACTOR_PARALLEL] = N_("Load balance times communication efficiency"),
        [RL_FACTOR_BALANCE] = N_("The ranks’ mean time outside MPI, over the greatest"),
        [RL_FACTOR_COMMUNICATION] = N_("The greatest time outside MPI, over the range’s length"),
        [RL_N_FACTORS] = N_("How long calls wait for another lane, summed over the lanes shown")};
    for (int row = 0; row <= WAITING_ROW; row++) {
        if (row > 0)
            gtk_grid_attach(
                self->figures,
                g_object_new(
                    GTK_TYPE_LABEL, "xalign", 0.0, "tooltip-text", _(hints[row - 1]), "label",
                    row == WAITING_ROW ? _("Waiting") : rl_factor_get_title((RlFactor)(row - 1)),
                    NULL),
                0, row, 1, 1);
        for (int r = 0; r < RL_MAX_RUNS; r++) {
            GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 7, NULL);
            if (row == 0)
                gtk_widget_add_css_class(label, styles[r]);
            gtk_grid_attach(self->figures, label, r + 1, row, 1, 1);
        }
    }
}

static void rl_waits_pane_init(RlWaitsPane *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    add_figures(self);
    rl_waits_sheet_prepare(self->sheet);
    update(self);
}
