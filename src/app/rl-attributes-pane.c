#include "app/rl-attributes-pane.h"

#include "analysis/rl-attribute-listing.h"
#include "app/rl-attribute-details.h"
#include "app/rl-attribute-options.h"
#include "app/rl-attribute-row.h"
#include "app/rl-background.h"
#include "app/rl-shared.h"
#include "app/rl-style.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

struct _RlAttributesPane {
    GtkWidget parent;
    GtkStack *pages;
    GtkEditable *search_entry;
    GtkWidget *options_button;
    RlAttributeOptions *options;
    GtkLabel *summary_label;
    GtkLabel *counts_label;
    GtkCheckButton *differences_check;
    GtkWidget *titles;
    GtkWidget *no_rows_label;
    GtkListView *list_view;
    RlAttributeDetails *details;
    RlAttributeList *list;
    RlAttributes *a;
    RlAttributes *b;
    RlAttributeDiff *diff; /* NULL until it is known for the present sets and options. */
    GPtrArray *rows;       /* Those listed. The list keeps their diff alive. */
    GCancellable *cancellable;
};
G_DEFINE_FINAL_TYPE(RlAttributesPane, rl_attributes_pane, GTK_TYPE_WIDGET)

/* A worker's own copy of what it needs. It fills in the rows, and the diff if that is NULL. */
typedef struct {
    RlAttributes *a;
    RlAttributes *b;
    RlTolerance tolerance;
    GStrv ignore;
    char *search;
    bool wants_differences;
    RlAttributeDiff *diff;
    GPtrArray *rows;
} Job;

static void free_job(gpointer data) {
    Job *job = data;
    g_clear_pointer(&job->a, rl_attributes_unref);
    g_clear_pointer(&job->b, rl_attributes_unref);
    g_clear_pointer(&job->diff, rl_attribute_diff_unref);
    g_clear_pointer(&job->rows, g_ptr_array_unref);
    g_strfreev(job->ignore);
    g_free(job->search);
    g_free(job);
}

static bool is_all_same(const RlAttributeDiff *diff) {
    return rl_attribute_diff_get_counts(diff)->by_status[RL_DIFF_SAME] ==
           rl_attribute_diff_get_n_rows(diff);
}

static void run_job(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                    GCancellable *cancellable) {
    Job *job = data;
    const RlDiffOptions options = {job->tolerance, (const char *const *)job->ignore};
    const bool is_default =
        job->b && !job->ignore[0] && job->tolerance.delta == 0 && job->tolerance.relative == 0;
    if (!job->diff)
        job->diff = is_default ? rl_shared_dup_attribute_diff(job->a, job->b, cancellable, NULL)
                               : rl_attribute_diff_new(job->a, job->b, &options, cancellable, NULL);
    if (job->diff)
        job->rows = rl_attribute_listing_select(
            job->diff, job->wants_differences && !is_all_same(job->diff), job->search, cancellable);
    g_task_return_boolean(task, job->diff != NULL);
}

/* A count and its words never part at a line break. */
static void append_count(GString *out, size_t count, const char *words) {
    g_autofree char *number = rl_text_dup_count(count);
    g_autoptr(GString) part = g_string_new(words);
    g_string_replace(part, "%s", number, 1);
    g_string_replace(part, " ", "\u00a0", 0);
    g_string_append_printf(out, "%s%s", out->len > 0 ? "\u00a0· " : "", part->str);
}

static char *dup_counts(const RlAttributeDiff *diff) {
    const RlDiffCounts *counts = rl_attribute_diff_get_counts(diff);
    GString *out = g_string_new(NULL);
    size_t n = counts->n_common;
    append_count(out, n, ngettext("%s common", "%s common", n));
    n = counts->by_status[RL_DIFF_CHANGED];
    append_count(out, n, ngettext("%s changed", "%s changed", n));
    n = counts->by_status[RL_DIFF_ONLY_A];
    append_count(out, n, ngettext("%s only in A", "%s only in A", n));
    n = counts->by_status[RL_DIFF_ONLY_B];
    append_count(out, n, ngettext("%s only in B", "%s only in B", n));
    if ((n = counts->by_status[RL_DIFF_NOT_COMPARABLE]) > 0)
        append_count(out, n, ngettext("%s not comparable", "%s not comparable", n));
    if ((n = counts->by_status[RL_DIFF_UNREADABLE]) > 0)
        append_count(out, n, ngettext("%s unreadable", "%s unreadable", n));
    if ((n = counts->n_ignored) > 0)
        append_count(out, n, ngettext("%s ignored", "%s ignored", n));
    RlTolerance tolerance = rl_attribute_diff_get_tolerance(diff);
    if (tolerance.delta > 0 || tolerance.relative > 0)
        g_string_append_printf(out, "\u00a0· %s", _("with a tolerance"));
    return g_string_free(out, FALSE);
}

static char *dup_summary(const RlAttributeDiff *diff, bool is_pair) {
    size_t n = is_pair ? rl_attribute_diff_get_counts(diff)->n_different
                       : rl_attribute_diff_get_n_rows(diff);
    g_autofree char *number = rl_text_dup_count(n);
    if (!is_pair)
        return g_strdup_printf(ngettext("%s attribute", "%s attributes", n), number);
    if (n == 0)
        return g_strdup(_("No differences found"));
    return g_strdup_printf(ngettext("%s difference found", "%s differences found", n), number);
}

static const char *explain_no_rows(const Job *job) {
    if (rl_attribute_diff_get_n_rows(job->diff) == 0)
        return rl_attribute_diff_get_counts(job->diff)->n_ignored > 0
                   ? _("Every attribute is ignored.")
                   : _("There are no attributes.");
    if (job->wants_differences && !is_all_same(job->diff))
        return _("No difference matches the search. Turn off “Differences only” to search all "
                 "attributes.");
    return _("No attribute matches the search.");
}

static void show_rows(RlAttributesPane *self, GPtrArray *rows) {
    bool has_rows = rows && rows->len > 0;
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    self->rows = rows ? g_ptr_array_ref(rows) : NULL;
    rl_attribute_list_set_rows(self->list, self->diff, rows, self->b != NULL);
    gtk_widget_set_visible(self->titles, has_rows && self->b);
    gtk_widget_set_visible(self->no_rows_label, rows && !has_rows);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "attributes.copy", has_rows);
}

static void on_job_done(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return; /* Cancelled, and the pane may be gone. */
    RlAttributesPane *self = data;
    const Job *job = g_task_get_task_data(G_TASK(result));
    if (!self->diff)
        self->diff = rl_attribute_diff_ref(job->diff);
    g_autofree char *summary = dup_summary(self->diff, self->b != NULL);
    g_autofree char *counts = dup_counts(self->diff);
    gtk_label_set_text(self->summary_label, summary);
    gtk_label_set_text(self->counts_label, counts);
    gtk_label_set_text(GTK_LABEL(self->no_rows_label), explain_no_rows(job));
    gtk_widget_set_visible(GTK_WIDGET(self->differences_check),
                           self->b && !is_all_same(self->diff));
    show_rows(self, job->rows);
}

static void cancel_job(RlAttributesPane *self) {
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void select_rows(RlAttributesPane *self) {
    cancel_job(self);
    if (!self->a)
        return;
    Job *job = g_new0(Job, 1);
    job->a = rl_attributes_ref(self->a);
    job->diff = self->diff ? rl_attribute_diff_ref(self->diff) : NULL;
    job->search = g_strdup(gtk_editable_get_text(self->search_entry));
    if (self->b) {
        job->b = rl_attributes_ref(self->b);
        job->tolerance = rl_attribute_options_get_tolerance(self->options);
        job->ignore = rl_attribute_options_dup_ignore(self->options);
        job->wants_differences = gtk_check_button_get_active(self->differences_check);
    }
    self->cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_job_done, self);
    g_task_set_task_data(task, job, free_job);
    rl_background_run(task, run_job);
}

static void compare_again(RlAttributesPane *self) {
    g_clear_pointer(&self->diff, rl_attribute_diff_unref);
    select_rows(self);
}

/* A match is never hidden in a folded object. */
static void on_search_changed(RlAttributesPane *self) {
    rl_attribute_list_reset_folds(self->list);
    select_rows(self);
}

static void on_stop_search(RlAttributesPane *self) {
    gtk_editable_set_text(self->search_entry, "");
}

static void show_page(RlAttributesPane *self, RlAttributeLine *line) {
    gtk_stack_set_visible_child_name(self->pages, line ? "details" : self->a ? "list" : "empty");
    rl_attribute_details_set_line(self->details, line);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "attributes.back", line != NULL);
}

static void on_line_activated(RlAttributesPane *self, guint position) {
    g_autoptr(RlAttributeLine) line = g_list_model_get_item(G_LIST_MODEL(self->list), position);
    if (line->n_children > 0) {
        rl_attribute_list_toggle(self->list, position);
        return;
    }
    show_page(self, line);
    gtk_widget_grab_focus(GTK_WIDGET(self->details));
}

static void on_back(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED) {
    show_page(RL_ATTRIBUTES_PANE(widget), NULL);
}

static void on_copy(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED) {
    RlAttributesPane *self = RL_ATTRIBUTES_PANE(widget);
    const RlAttributeLine *open = rl_attribute_details_get_line(self->details);
    g_autofree char *text =
        rl_attribute_listing_dup_tsv(open ? &open->row : (const RlDiffRow **)self->rows->pdata,
                                     open ? 1 : self->rows->len, self->b != NULL);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
}

static void hold_sets(RlAttributesPane *self, RlAttributes *a, RlAttributes *b) {
    g_autoptr(RlAttributes) old_a G_GNUC_UNUSED = self->a;
    g_autoptr(RlAttributes) old_b G_GNUC_UNUSED = self->b;
    self->a = a ? rl_attributes_ref(a) : NULL;
    self->b = b ? rl_attributes_ref(b) : NULL;
    g_clear_pointer(&self->diff, rl_attribute_diff_unref);
}

void rl_attributes_pane_set_attributes(RlAttributesPane *self, RlAttributes *a, RlAttributes *b) {
    g_return_if_fail(RL_IS_ATTRIBUTES_PANE(self));
    if (!a)
        a = g_steal_pointer(&b);
    if (a == self->a && b == self->b)
        return;
    hold_sets(self, a, b);
    rl_attribute_list_reset_folds(self->list);
    show_rows(self, NULL);
    show_page(self, NULL);
    gtk_label_set_text(self->summary_label, b ? _("Comparing…") : _("Listing…"));
    gtk_label_set_text(self->counts_label, "");
    gtk_widget_set_visible(GTK_WIDGET(self->counts_label), b != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->differences_check), FALSE);
    gtk_widget_set_visible(self->options_button, b != NULL);
    select_rows(self);
}

static void rl_attributes_pane_dispose(GObject *object) {
    RlAttributesPane *self = RL_ATTRIBUTES_PANE(object);
    cancel_job(self);
    hold_sets(self, NULL, NULL);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_ATTRIBUTES_PANE);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    g_clear_object(&self->list);
    G_OBJECT_CLASS(rl_attributes_pane_parent_class)->dispose(object);
}

static void rl_attributes_pane_class_init(RlAttributesPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_attributes_pane_dispose;
    g_type_ensure(RL_TYPE_ATTRIBUTE_DETAILS);
    g_type_ensure(RL_TYPE_ATTRIBUTE_OPTIONS);
    g_type_ensure(RL_TYPE_ATTRIBUTE_ROW);
    gtk_widget_class_set_css_name(widget_class, "attributespane");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-attributes-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, pages);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, search_entry);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, options_button);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, options);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, summary_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, counts_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, differences_check);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, titles);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, no_rows_label);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, list_view);
    gtk_widget_class_bind_template_child(widget_class, RlAttributesPane, details);
    gtk_widget_class_bind_template_callback(widget_class, select_rows);
    gtk_widget_class_bind_template_callback(widget_class, compare_again);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_stop_search);
    gtk_widget_class_bind_template_callback(widget_class, on_line_activated);
    gtk_widget_class_install_action(widget_class, "attributes.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "attributes.back", NULL, on_back);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                        "attributes.copy", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "attributes.back", NULL);
}

static void rl_attributes_pane_init(RlAttributesPane *self) {
    rl_style_load("rl-attributes.css");
    self->list = rl_attribute_list_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GtkListItemFactory) factory = rl_attribute_row_new_factory(self->list);
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(g_object_ref(G_LIST_MODEL(self->list)));
    gtk_list_view_set_factory(self->list_view, factory);
    gtk_list_view_set_model(self->list_view, GTK_SELECTION_MODEL(model));
    show_rows(self, NULL);
    show_page(self, NULL);
}
