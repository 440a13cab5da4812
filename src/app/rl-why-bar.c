#include "app/rl-why-bar.h"

#include "analysis/rl-wait-report.h"
#include "app/rl-pane-parts.h"
#include "app/rl-query.h"
#include "view/rl-navigation.h"

#include <glib/gi18n.h>

typedef struct {
    char *story;
    guint run;
    uint32_t waiter, worker; /* Lanes. */
    RlRange whole, work;     /* On the run's clock. */
    RlItem cause;
} Answer;

struct _RlWhyBar {
    AdwBin parent;
    GtkLabel *label;
    GtkWidget *cause_button;
    RlView *view;
    Answer *answer; /* To the view's present question, or NULL. */
    gboolean wants_sight;
};
G_DEFINE_FINAL_TYPE(RlWhyBar, rl_why_bar, ADW_TYPE_BIN)

static void free_answer(gpointer answer) {
    g_free(((Answer *)answer)->story);
    g_free(answer);
}

static gpointer compute(const RlViewState *state) {
    const RlQuestion *why = &state->wait_marks.why;
    const RlWaits *waits = why->is_asked ? rl_waits_get(state->runs[why->run]) : NULL;
    const uint32_t asked = rl_question_find_wait(why, why->run, waits);
    if (asked == RL_NO_WAIT)
        return NULL;
    g_auto(RlChain) chain = rl_chain_follow(waits, asked);
    const RlWait *wait = &waits->waits[asked];
    const Answer answer = {
        .story = rl_chain_dup_story(&chain, waits),
        .run = why->run,
        .waiter = wait->lane,
        .worker = chain.lane,
        .whole = {MIN(chain.work.from_ns, wait->from_ns), MAX(chain.work.to_ns, wait->to_ns)},
        .work = chain.work,
        .cause =
            rl_navigate_to_time(state, why->run, chain.lane,
                                chain.work.from_ns + (chain.work.to_ns - chain.work.from_ns) / 2)};
    return g_memdup2(&answer, sizeof answer);
}

static void show(GtkWidget *widget, gpointer data, const RlViewState *state) {
    RlWhyBar *self = RL_WHY_BAR(widget);
    Answer *answer = data;
    if (!rl_pane_has_same_runs(self->view, state) ||
        !rl_question_equal(&state->wait_marks.why,
                           &rl_view_get_state(self->view)->wait_marks.why)) {
        g_clear_pointer(&answer, free_answer);
        return;
    }
    g_clear_pointer(&self->answer, free_answer);
    self->answer = answer;
    gtk_label_set_text(self->label,
                       answer ? answer->story : _("The selection does not wait for another lane."));
    rl_pane_tie_numbers(self->label);
    gtk_widget_set_visible(self->cause_button, answer != NULL);
    const gboolean wants_sight = self->wants_sight;
    self->wants_sight = FALSE;
    if (answer && wants_sight)
        rl_view_reveal_range(self->view, answer->run, answer->waiter, answer->whole);
}

static void on_view_changed(RlWhyBar *self, guint changes) {
    if (!(changes & RL_VIEW_WAIT_MARKS))
        return;
    const gboolean is_asked = rl_view_get_state(self->view)->wait_marks.why.is_asked;
    g_clear_pointer(&self->answer, free_answer);
    self->wants_sight &= is_asked;
    if (!gtk_widget_get_visible(GTK_WIDGET(self))) {
        gtk_label_set_text(self->label, _("Finding the waits…"));
        rl_pane_tie_numbers(self->label);
        gtk_widget_hide(self->cause_button);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), is_asked);
}

static void set_question(RlWhyBar *self, const RlQuestion *why) {
    RlWaitMarks marks = rl_view_get_state(self->view)->wait_marks;
    marks.why = *why;
    rl_view_set_wait_marks(self->view, &marks);
}

void rl_why_bar_ask(RlWhyBar *self, const RlQuestion *why) {
    self->wants_sight = TRUE;
    set_question(self, why);
}

void rl_why_bar_close(RlWhyBar *self) {
    if (rl_view_get_state(self->view)->wait_marks.why.is_asked)
        set_question(self, &(RlQuestion){0});
}

void rl_why_bar_go_to_cause(RlWhyBar *self) {
    if (!self->answer)
        return;
    const Answer answer = *self->answer;
    if (answer.cause.kind != RL_ITEM_NONE) {
        rl_view_reveal(self->view, &answer.cause);
        return;
    }
    /* Time in no state can only be selected as a range. */
    const RlRange range =
        rl_view_state_from_run(rl_view_get_state(self->view), answer.run, answer.work);
    rl_view_select(self->view, NULL);
    rl_view_mark(self->view, range.from_ns < range.to_ns ? &range : NULL);
    rl_view_reveal_range(self->view, answer.run, answer.worker, answer.work);
}

void rl_why_bar_set_view(RlWhyBar *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_WAIT_MARKS | RL_VIEW_LOOK, compute, show, free_answer};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static void rl_why_bar_finalize(GObject *object) {
    g_clear_pointer(&RL_WHY_BAR(object)->answer, free_answer);
    g_clear_object(&RL_WHY_BAR(object)->view);
    G_OBJECT_CLASS(rl_why_bar_parent_class)->finalize(object);
}

static void rl_why_bar_class_init(RlWhyBarClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = rl_why_bar_finalize;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-why-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, RlWhyBar, label);
    gtk_widget_class_bind_template_child(widget_class, RlWhyBar, cause_button);
    gtk_widget_class_bind_template_callback(widget_class, rl_why_bar_close);
}

static void rl_why_bar_init(RlWhyBar *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
