#include "app/rl-stats-pane.h"

#include "app/rl-background.h"
#include "app/rl-pane-parts.h"
#include "app/rl-query.h"
#include "app/rl-stats-sheet.h"
#include "base/rl-text.h"
#include "formats/rl-output.h"

#include <glib/gi18n.h>

typedef struct {
    RlSpread *spread;
    RlViewState *state;
} Answer;

struct _RlStatsPane {
    AdwBin parent;
    GtkDropDown *form;
    GtkLabel *scope;
    GtkStack *stack;
    RlSheet *sheet;
    RlView *view;
    GBytes *answer;
    GtkFileChooserNative *chooser;
    GCancellable *search, *lifetime;
};
G_DEFINE_FINAL_TYPE(RlStatsPane, rl_stats_pane, ADW_TYPE_BIN)

static void free_answer(gpointer data) {
    Answer *answer = data;
    rl_spread_free(answer->spread);
    rl_view_state_free(answer->state);
    g_free(answer);
}

static gpointer compute(const RlViewState *state) {
    Answer *answer =
        g_memdup2(&(Answer){rl_spread_new(), rl_view_state_copy(state)}, sizeof *answer);
    for (guint r = 0; r < state->n_runs; r++) {
        const RlSelection selection = rl_view_state_select_focus(state, r);
        rl_spread_add_run(answer->spread, r, state->runs[r], &selection);
    }
    return g_bytes_new_with_free_func(answer, sizeof *answer, free_answer, answer);
}

static void set_status(RlStatsPane *self, const char *text, gboolean is_error) {
    g_object_set(self->scope, "label", text, "tooltip-text", text, "css-classes",
                 (const char *[]){is_error ? "error" : "dim-label", NULL}, NULL);
}

static void update(RlStatsPane *self) {
    const Answer *answer = self->answer ? g_bytes_get_data(self->answer, NULL) : NULL;
    const gboolean has_rows = answer && answer->spread->rows[RL_SPREAD_CATEGORIES]->len > 0;
    g_autofree char *scope = answer ? rl_pane_dup_scope(answer->state) : g_strdup("");
    set_status(self, scope, FALSE);
    if (has_rows)
        rl_stats_sheet_show(self->sheet,
                            &(RlStatsTable){answer->spread, answer->state,
                                            gtk_drop_down_get_selected(self->form), self->answer});
    else
        rl_sheet_clear(self->sheet);
    gtk_stack_set_visible_child_name(self->stack, has_rows ? "rows" : answer ? "empty" : "blank");
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "stats.copy", has_rows);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "stats.save", has_rows);
}

static void show(GtkWidget *pane, gpointer answer, const RlViewState *state) {
    RlStatsPane *self = RL_STATS_PANE(pane);
    g_clear_pointer(&self->answer, g_bytes_unref);
    if (rl_pane_has_same_runs(self->view, state))
        self->answer = answer;
    else
        g_bytes_unref(answer);
    update(self);
}

static void on_view_changed(RlStatsPane *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    g_cancellable_cancel(self->search);
    /* A hidden pane must not keep a closed run in memory. */
    if (rl_view_get_state(self->view)->n_runs == 0 || !gtk_widget_get_mapped(GTK_WIDGET(self))) {
        g_clear_pointer(&self->answer, g_bytes_unref);
        update(self);
    }
}

static void on_form_changed(RlStatsPane *self) {
    update(self);
    rl_sheet_sort_by(self->sheet, gtk_drop_down_get_selected(self->form) == RL_SPREAD_LANES
                                      ? RL_STATS_LANE
                                      : RL_STATS_EXCLUSIVE);
}

/* Slow work on the rows shown. Its task is cancelled before the pane goes. */
typedef struct {
    GBytes *table;
    GArray *order;
    guint row;
    RlItem found;
    char *path; /* NULL to copy. */
} Work;

static void free_work(gpointer data) {
    Work *work = data;
    g_bytes_unref(work->table);
    g_array_unref(work->order);
    g_free(work->path);
    g_free(work);
}

static void start(RlStatsPane *self, guint row, const char *path, GCancellable *cancellable,
                  GTaskThreadFunc run, GAsyncReadyCallback finish) {
    if (!rl_sheet_get_data(self->sheet))
        return;
    const Work work = {.table = g_bytes_ref(rl_sheet_get_data(self->sheet)),
                       .order = g_array_ref(rl_sheet_get_order(self->sheet)),
                       .row = row,
                       .path = g_strdup(path)};
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, finish, self);
    g_task_set_task_data(task, g_memdup2(&work, sizeof work), free_work);
    rl_background_run(task, run);
}

static void find_longest(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                         GCancellable *cancellable) {
    Work *work = data;
    const RlStatsTable *table = g_bytes_get_data(work->table, NULL);
    const RlSpreadRow *row = rl_stats_table_get_row(table, work->row);
    const RlSelection selection = rl_view_state_select_focus(table->state, row->run);
    RlState state = {0};
    work->found = (RlItem){.kind = RL_ITEM_STATE, .run = row->run, .lane = row->sum.lane};
    const gboolean is_found =
        rl_spread_find_longest(table->state->runs[row->run], &selection, row->sum.category,
                               &work->found.lane, &state, &(RlJob){.cancellable = cancellable});
    work->found.index = state.begin_edge;
    g_task_return_boolean(task, is_found);
}

static void on_found(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    RlStatsPane *self = data;
    const Work *work = g_task_get_task_data(G_TASK(result));
    const RlStatsTable *table = g_bytes_get_data(work->table, NULL);
    if (rl_pane_has_same_runs(self->view, table->state))
        rl_view_reveal(self->view, &work->found);
}

static void on_row_activated(RlStatsPane *self, guint row) {
    g_cancellable_cancel(self->search);
    g_clear_object(&self->search);
    self->search = g_cancellable_new();
    start(self, row, NULL, self->search, find_longest, on_found);
}

static void write_tsv(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                      GCancellable *cancellable G_GNUC_UNUSED) {
    const Work *work = data;
    const RlStatsTable *table = g_bytes_get_data(work->table, NULL);
    const RlViewState *state = table->state;
    g_autoptr(GBytes) tsv =
        rl_spread_dup_tsv(table->spread, table->form, state->runs, state->n_runs,
                          &g_array_index(work->order, uint32_t, 0), work->order->len);
    GError *error = NULL;
    for (guint r = 0; work->path && !error && r < state->n_runs; r++)
        rl_output_check_input(work->path, state->runs[r]->path, &error);
    if (error || (work->path && !rl_output_write(work->path, tsv, &error)))
        g_task_return_error(task, error);
    else
        g_task_return_pointer(task, g_steal_pointer(&tsv), (GDestroyNotify)g_bytes_unref);
}

static void on_written(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) tsv = g_task_propagate_pointer(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    RlStatsPane *self = data;
    const Work *work = g_task_get_task_data(G_TASK(result));
    g_autofree char *text = NULL;
    if (error) {
        text = g_strdup_printf(_("Not saved: %s"), error->message);
    } else if (work->path) {
        g_autofree char *base = g_path_get_basename(work->path);
        g_autofree char *name = rl_text_dup_display(base);
        text = g_strdup_printf(_("Saved %s"), name);
    } else {
        g_autofree char *copy = g_strndup(g_bytes_get_data(tsv, NULL), g_bytes_get_size(tsv));
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), copy);
        text = g_strdup_printf(ngettext("Copied %u row", "Copied %u rows", work->order->len),
                               work->order->len);
    }
    set_status(self, text, error != NULL);
}

void rl_stats_pane_save(RlStatsPane *self, const char *path) {
    start(self, 0, path, self->lifetime, write_tsv, on_written);
}

static void on_copy(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *target G_GNUC_UNUSED) {
    RlStatsPane *self = RL_STATS_PANE(widget);
    start(self, 0, NULL, self->lifetime, write_tsv, on_written);
}

static void on_chosen(RlStatsPane *self, int response) {
    g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
    if (response != GTK_RESPONSE_ACCEPT)
        return;
    g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
    if (file && g_file_peek_path(file))
        rl_stats_pane_save(self, g_file_peek_path(file));
    else
        set_status(self, _("Not saved: choose a folder on this computer"), TRUE);
}

static void on_save(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *target G_GNUC_UNUSED) {
    RlStatsPane *self = RL_STATS_PANE(widget);
    if (self->chooser)
        return;
    self->chooser =
        gtk_file_chooser_native_new(_("Save Statistics"), GTK_WINDOW(gtk_widget_get_root(widget)),
                                    GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
    g_autofree char *name = g_strconcat(C_("file name", "statistics"), ".tsv", NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void rl_stats_pane_set_view(RlStatsPane *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RANGE | RL_VIEW_MARKED | RL_VIEW_FILTER | RL_VIEW_LOOK,
                                  compute, show, (GDestroyNotify)g_bytes_unref};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static gboolean rl_stats_pane_grab_focus(GtkWidget *widget) {
    RlStatsPane *self = RL_STATS_PANE(widget);
    return gtk_widget_get_mapped(GTK_WIDGET(self->sheet))
               ? gtk_widget_grab_focus(GTK_WIDGET(self->sheet))
               : gtk_widget_grab_focus(GTK_WIDGET(self->form));
}

static void rl_stats_pane_dispose(GObject *object) {
    RlStatsPane *self = RL_STATS_PANE(object);
    g_cancellable_cancel(self->search);
    g_cancellable_cancel(self->lifetime);
    g_clear_object(&self->search);
    g_clear_object(&self->lifetime);
    g_clear_object(&self->chooser);
    g_clear_object(&self->view);
    g_clear_pointer(&self->answer, g_bytes_unref);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_STATS_PANE);
    G_OBJECT_CLASS(rl_stats_pane_parent_class)->dispose(object);
}

static void rl_stats_pane_class_init(RlStatsPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_stats_pane_dispose;
    widget_class->grab_focus = rl_stats_pane_grab_focus;
    g_type_ensure(RL_TYPE_SHEET);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-stats-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlStatsPane, form);
    gtk_widget_class_bind_template_child(widget_class, RlStatsPane, scope);
    gtk_widget_class_bind_template_child(widget_class, RlStatsPane, stack);
    gtk_widget_class_bind_template_child(widget_class, RlStatsPane, sheet);
    gtk_widget_class_bind_template_callback(widget_class, on_form_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_install_action(widget_class, "stats.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "stats.save", NULL, on_save);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "stats.copy",
                                        NULL);
}

static void rl_stats_pane_init(RlStatsPane *self) {
    self->lifetime = g_cancellable_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_sheet_set_kind(self->sheet, &rl_stats_sheet_kind, _("Statistics"));
    on_form_changed(self);
}
