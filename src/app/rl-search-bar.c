#include "app/rl-search-bar.h"

#include "app/rl-mover.h"
#include "app/rl-query.h"
#include "base/rl-text.h"
#include "view/rl-search.h"

#include <glib/gi18n.h>

struct _RlSearchBar {
    AdwBin parent;
    GtkWidget *bar, *entry, *a_mark, *b_mark;
    GtkLabel *a_count, *b_count;
    RlView *view;
};
G_DEFINE_FINAL_TYPE(RlSearchBar, rl_search_bar, ADW_TYPE_BIN)

typedef struct {
    uint64_t counts[RL_MAX_RUNS];
} Matches;

/* Counts of NULL say that nothing is being searched for. */
static void show_counts(RlSearchBar *self, const uint64_t *counts, guint n_runs) {
    GtkLabel *const labels[] = {self->a_count, self->b_count};
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        const uint64_t count = counts ? counts[r] : 0;
        g_autofree char *number = rl_text_dup_count(count);
        g_autofree char *text = g_strdup_printf(ngettext("%s match", "%s matches", count), number);
        gtk_label_set_text(labels[r], count > 0 ? text : _("No matches"));
        gtk_widget_set_visible(GTK_WIDGET(labels[r]), counts && r < n_runs);
    }
    gtk_widget_set_visible(self->a_mark, counts && n_runs > 1);
    gtk_widget_set_visible(self->b_mark, counts && n_runs > 1);
    const gboolean has_matches = counts && counts[0] + counts[1] > 0;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "search.step", has_matches);
    (counts && !has_matches ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->entry,
                                                                                      "error");
}

static gpointer compute(const RlViewState *state) {
    Matches *matches = g_new0(Matches, 1);
    for (guint r = 0; r < state->n_runs; r++)
        matches->counts[r] = rl_search_count(state, r);
    return matches;
}

static void show(GtkWidget *bar, gpointer answer, const RlViewState *state) {
    g_autofree Matches *matches = answer;
    RlSearchBar *self = RL_SEARCH_BAR(gtk_widget_get_parent(bar));
    if (state->palette == rl_view_get_state(self->view)->palette)
        show_counts(self, rl_view_get_look(self->view)->search ? matches->counts : NULL,
                    state->n_runs);
}

static void apply_text(RlSearchBar *self) {
    if (!self->view)
        return;
    const char *text =
        gtk_widget_get_visible(self->bar) ? gtk_editable_get_text(GTK_EDITABLE(self->entry)) : "";
    RlLook *look = rl_view_get_look(self->view);
    if (g_str_equal(text, look->search ? look->search : ""))
        return;
    rl_look_set_search(look, text);
    rl_view_apply_look(self->view);
}

static void step(RlSearchBar *self, int direction) {
    /* The entry reports its text only after a pause, and Enter may come sooner. */
    apply_text(self);
    if (self->view && rl_view_get_look(self->view)->search)
        rl_mover_go(self->view, direction > 0 ? RL_MOVE_NEXT_MATCH : RL_MOVE_PREVIOUS_MATCH);
}

static void on_next(RlSearchBar *self) { step(self, 1); }

static void on_previous(RlSearchBar *self) { step(self, -1); }

static gboolean on_previous_key(GtkWidget *widget, GVariant *unused G_GNUC_UNUSED,
                                gpointer data G_GNUC_UNUSED) {
    step(RL_SEARCH_BAR(widget), -1);
    return TRUE;
}

static void on_step(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *direction) {
    step(RL_SEARCH_BAR(widget), g_variant_get_int32(direction));
}

static void stop(RlSearchBar *self) {
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-timeline", NULL);
    gtk_widget_hide(self->bar);
    apply_text(self);
    show_counts(self, NULL, 0);
}

static void on_stop(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *unused G_GNUC_UNUSED) {
    stop(RL_SEARCH_BAR(widget));
}

void rl_search_bar_start(RlSearchBar *self) {
    gtk_widget_show(self->bar);
    gtk_widget_grab_focus(self->entry);
    gtk_editable_select_region(GTK_EDITABLE(self->entry), 0, -1);
    apply_text(self);
}

void rl_search_bar_restore(RlSearchBar *self) {
    const char *search = rl_view_get_look(self->view)->search;
    g_autofree char *text = g_utf8_make_valid(search ? search : "", -1);
    gtk_widget_set_visible(self->bar, *text != '\0');
    gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
    apply_text(self);
}

void rl_search_bar_set_view(RlSearchBar *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_LOOK | RL_VIEW_FILTER, compute, show, g_free};
    self->view = g_object_ref(view);
    /* Tied to the part that hides, so that a closed bar counts nothing. */
    rl_query_attach(&query, self->bar, view);
}

static void rl_search_bar_dispose(GObject *object) {
    g_clear_object(&RL_SEARCH_BAR(object)->view);
    G_OBJECT_CLASS(rl_search_bar_parent_class)->dispose(object);
}

static void rl_search_bar_class_init(RlSearchBarClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_search_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-search-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, RlSearchBar, bar);
    gtk_widget_class_bind_template_child(widget_class, RlSearchBar, entry);
    gtk_widget_class_bind_template_child(widget_class, RlSearchBar, a_mark);
    gtk_widget_class_bind_template_child(widget_class, RlSearchBar, b_mark);
    gtk_widget_class_bind_template_child(widget_class, RlSearchBar, a_count);
    gtk_widget_class_bind_template_child(widget_class, RlSearchBar, b_count);
    gtk_widget_class_bind_template_callback(widget_class, apply_text);
    gtk_widget_class_bind_template_callback(widget_class, on_next);
    gtk_widget_class_bind_template_callback(widget_class, on_previous);
    gtk_widget_class_bind_template_callback(widget_class, stop);
    gtk_widget_class_install_action(widget_class, "search.step", "i", on_step);
    gtk_widget_class_install_action(widget_class, "search.stop", NULL, on_stop);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "search.stop", NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, on_previous_key,
                                 NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_KP_Enter, GDK_SHIFT_MASK, on_previous_key,
                                 NULL);
}

static void rl_search_bar_init(RlSearchBar *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    show_counts(self, NULL, 0);
}
