#include "app/rl-headline-bar.h"

#include "app/rl-follow.h"
#include "app/rl-pane-parts.h"
#include "app/rl-query.h"
#include "app/rl-shared.h"

#include <glib/gi18n.h>

typedef struct {
    RlHeadline *headline;
    RlViewState *state;
    GObject *hold; /* On the comparison, which the pane of changes may ask for later. */
} Answer;

struct _RlHeadlineBar {
    AdwBin parent;
    GtkLabel *label;
    RlView *view;
    Answer *answer;
};
G_DEFINE_FINAL_TYPE(RlHeadlineBar, rl_headline_bar, ADW_TYPE_BIN)

static void free_answer(gpointer data) {
    Answer *answer = data;
    rl_headline_free(answer->headline);
    rl_view_state_free(answer->state);
    g_object_unref(answer->hold);
    g_free(answer);
}

static gpointer compute(const RlViewState *state) {
    if (state->n_runs < 2)
        return NULL;
    GObject *hold;
    const RlComparison *comparison = rl_shared_get_comparison(state, &hold);
    g_autoptr(RlAttributeDiff) diff = rl_shared_dup_attribute_diff(
        state->runs[0]->attributes, state->runs[1]->attributes, NULL, NULL);
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){rl_headline_new(comparison), rl_view_state_copy(state), hold};
    rl_headline_add_attributes(answer->headline, diff);
    return answer;
}

static void append_escaped(GString *markup, const GString *text, size_t start, size_t end) {
    g_autofree char *escaped = g_markup_escape_text(text->str + start, (gssize)(end - start));
    g_string_append(markup, escaped);
}

/* A link's address is its number. */
static char *dup_markup(const Answer *answer) {
    const RlHeadline *headline = answer->headline;
    /* In front, because a long headline loses its end. */
    GString *markup = g_string_new(NULL);
    if (!rl_filter_is_empty(answer->state->filter)) {
        g_autofree char *scope = g_markup_printf_escaped("<b>%s</b> ", _("Filtered lanes:"));
        g_string_append(markup, scope);
    }
    size_t done = 0;
    for (guint i = 0; i < headline->links->len; i++) {
        const RlLink *link = &g_array_index(headline->links, RlLink, i);
        append_escaped(markup, headline->text, done, link->start);
        g_string_append_printf(markup, "<a href=\"%u\">", i);
        append_escaped(markup, headline->text, link->start, link->end);
        g_string_append(markup, "</a>");
        done = link->end;
    }
    append_escaped(markup, headline->text, done, headline->text->len);
    return g_string_free(markup, FALSE);
}

static void show(GtkWidget *pane, gpointer answer, const RlViewState *state G_GNUC_UNUSED) {
    RlHeadlineBar *self = RL_HEADLINE_BAR(pane);
    g_clear_pointer(&self->answer, free_answer);
    self->answer = answer;
    g_autofree char *markup = answer ? dup_markup(answer) : NULL;
    gtk_label_set_markup(self->label, markup ? markup : "");
    rl_pane_tie_numbers(self->label);
}

static gboolean on_link(RlHeadlineBar *self, const char *address) {
    const guint64 number = g_ascii_strtoull(address, NULL, 10);
    if (!self->answer || number >= self->answer->headline->links->len)
        return TRUE;
    const RlLink *link = &g_array_index(self->answer->headline->links, RlLink, number);
    if (link->kind == RL_LINK_ATTRIBUTES) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.show-attributes", NULL);
    } else if (link->kind == RL_LINK_WAITS || link->kind == RL_LINK_EFFICIENCY) {
        /* The headline's figures are of the whole runs, and the pane's would be of a range. */
        rl_view_mark(self->view, NULL);
        gtk_widget_activate_action(
            GTK_WIDGET(self),
            link->kind == RL_LINK_WAITS ? "win.show-waits" : "win.show-efficiency", NULL);
    } else {
        rl_follow_link(self->view, self->answer->state, link);
    }
    return TRUE;
}

/* Words about other runs would mislead, and would keep those runs in memory. */
static void on_view_changed(RlHeadlineBar *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    g_clear_pointer(&self->answer, free_answer);
    gtk_label_set_text(self->label, _("Comparing the runs…"));
    rl_pane_tie_numbers(self->label);
}

void rl_headline_bar_set_view(RlHeadlineBar *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RUNS | RL_VIEW_FILTER | RL_VIEW_WAITS_KNOWN, compute,
                                  show, free_answer};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    on_view_changed(self, RL_VIEW_RUNS);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static void rl_headline_bar_finalize(GObject *object) {
    g_clear_pointer(&RL_HEADLINE_BAR(object)->answer, free_answer);
    g_clear_object(&RL_HEADLINE_BAR(object)->view);
    G_OBJECT_CLASS(rl_headline_bar_parent_class)->finalize(object);
}

static void rl_headline_bar_class_init(RlHeadlineBarClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = rl_headline_bar_finalize;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-headline-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, RlHeadlineBar, label);
    gtk_widget_class_bind_template_callback(widget_class, on_link);
}

static void rl_headline_bar_init(RlHeadlineBar *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
