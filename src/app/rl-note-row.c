#include "app/rl-note-row.h"

#include "app/rl-swatch.h"
#include "base/rl-text.h"
#include "render/rl-note-layer.h"
#include "view/rl-view-notes.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _RlNoteRow {
    GtkListBoxRow parent;
    RlSwatch *swatch;
    GtkLabel *text, *place;
    RlView *view;
    int32_t index;
};
G_DEFINE_FINAL_TYPE(RlNoteRow, rl_note_row, GTK_TYPE_LIST_BOX_ROW)

static char *dup_place(const RlNote *note) {
    const int64_t step_ns =
        MAX((note->kind == RL_NOTE_SPAN ? note->range.to_ns - note->range.from_ns
                                        : ABS(note->range.from_ns)) /
                1000,
            1);
    g_autofree char *from = rl_time_dup_moment(note->range.from_ns, step_ns),
                    *to = rl_time_dup_moment(note->range.to_ns, step_ns);
    g_autofree char *lane = note->thread != 0 ? g_strdup_printf("%d.%d", note->rank, note->thread)
                                              : g_strdup_printf("%d", note->rank);
    return note->kind == RL_NOTE_CALLOUT
               ? g_strdup_printf(_("Callout on rank %s at %s"), lane, from)
           : note->kind == RL_NOTE_LINE ? g_strdup_printf(_("Line at %s"), from)
                                        : g_strdup_printf(_("Span from %s to %s"), from, to);
}

void rl_note_row_show(RlNoteRow *self, RlView *view, int32_t index) {
    self->view = view;
    self->index = index;
    const RlNote *note = rl_view_get_note(view, index);
    const RlTheme theme = rl_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
    g_autofree char *text = rl_text_dup_short(note->text, 200), *place = dup_place(note);
    g_autofree char *where = g_strconcat(note->run > 0                         ? "B · "
                                         : rl_view_get_state(view)->n_runs > 1 ? "A · "
                                                                               : "",
                                         place, NULL);
    rl_swatch_set_color(self->swatch, rl_note_get_color(note->color, &theme));
    gtk_label_set_text(self->text, *text ? text : _("No text"));
    gtk_label_set_text(self->place, where);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   gtk_label_get_text(self->text),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, where, -1);
}

int32_t rl_note_row_get_index(RlNoteRow *self) { return self->index; }

static void on_edit(RlNoteRow *self) {
    rl_view_select_note(self->view, self->index);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.edit-note", NULL);
}

static void on_delete(RlNoteRow *self) { rl_view_remove_note(self->view, self->index); }

static void rl_note_row_class_init(RlNoteRowClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(RL_TYPE_SWATCH);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-note-row.ui");
    gtk_widget_class_bind_template_child(widget_class, RlNoteRow, swatch);
    gtk_widget_class_bind_template_child(widget_class, RlNoteRow, text);
    gtk_widget_class_bind_template_child(widget_class, RlNoteRow, place);
    gtk_widget_class_bind_template_callback(widget_class, on_edit);
    gtk_widget_class_bind_template_callback(widget_class, on_delete);
}

static void rl_note_row_init(RlNoteRow *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
