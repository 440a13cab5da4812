#include "app/rl-go-to.h"

#include <glib/gi18n.h>

struct _RlGoTo {
    AdwBin parent;
    GtkMenuButton *button;
    GtkEditable *entry;
    GtkLabel *problem;
    RlView *view;
};
G_DEFINE_FINAL_TYPE(RlGoTo, rl_go_to, ADW_TYPE_BIN)

void rl_go_to_set_view(RlGoTo *self, RlView *view) { self->view = view; }

void rl_go_to_start(RlGoTo *self) {
    gtk_menu_button_popup(self->button);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

/* From the whole run, a single time is shown 50 times closer; otherwise the zoom stays. */
static gboolean go(RlView *view, const char *text, GError **error) {
    const RlViewState *state = rl_view_get_state(view);
    RlNote place;
    if (!rl_note_parse_place(text, &place, error))
        return FALSE;
    const RlRange span = state->runs[MIN(place.run, state->n_runs - 1)]->span,
                  whole = rl_view_state_get_whole(state);
    const uint32_t lane = place.run < state->n_runs
                              ? rl_run_find_lane(state->runs[place.run], place.rank, place.thread)
                              : RL_NO_LANE;
    const RlRange range = rl_view_state_from_run(state, place.run, place.range);
    if (place.run >= state->n_runs || (place.kind == RL_NOTE_CALLOUT && lane == RL_NO_LANE)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("There is no such run or lane"));
        return FALSE;
    }
    if (range.to_ns < whole.from_ns || range.from_ns > whole.to_ns) {
        g_autofree char *from =
            rl_time_dup_moment(span.from_ns, (span.to_ns - span.from_ns) / 1000);
        g_autofree char *to = rl_time_dup_moment(span.to_ns, (span.to_ns - span.from_ns) / 1000);
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("The run goes from %s to %s"), from,
                    to);
        return FALSE;
    }
    const int64_t shown_ns = state->range.to_ns - state->range.from_ns;
    const int64_t margin_ns = range.to_ns > range.from_ns
                                  ? 0
                                  : shown_ns / (shown_ns < whole.to_ns - whole.from_ns ? 2 : 100);
    rl_view_jump_to(view, (RlRange){range.from_ns - margin_ns, range.to_ns + margin_ns});
    if (place.kind == RL_NOTE_CALLOUT)
        rl_view_reveal_lane(view, place.run, lane);
    return TRUE;
}

static void on_activate(RlGoTo *self) {
    g_autoptr(GError) error = NULL;
    if (go(self->view, gtk_editable_get_text(self->entry), &error)) {
        gtk_menu_button_popdown(self->button);
        gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-timeline", NULL);
    }
    gtk_label_set_text(self->problem, error ? error->message : "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), error != NULL);
}

static void rl_go_to_class_init(RlGoToClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rankline/Rankline/rl-go-to.ui");
    gtk_widget_class_bind_template_child(widget_class, RlGoTo, button);
    gtk_widget_class_bind_template_child(widget_class, RlGoTo, entry);
    gtk_widget_class_bind_template_child(widget_class, RlGoTo, problem);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void rl_go_to_init(RlGoTo *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
