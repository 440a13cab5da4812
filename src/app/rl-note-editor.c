#include "app/rl-note-editor.h"

#include "app/rl-swatch.h"
#include "render/rl-note-layer.h"
#include "view/rl-view-notes.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _RlNoteEditor {
    GtkPopover parent;
    GtkEditable *text, *place;
    GtkLabel *problem;
    GtkBox *colors;
    GtkWidget *free_label;
    GtkToggleButton *color_buttons[RL_N_NOTE_COLORS];
    RlView *view; /* NULL while it is closed or being filled. */
    int32_t index;
    gboolean has_edited, is_editing;
};
G_DEFINE_FINAL_TYPE(RlNoteEditor, rl_note_editor, GTK_TYPE_POPOVER)

static const RlNote *get_note(const RlNoteEditor *self) {
    return self->view ? rl_view_get_note(self->view, self->index) : NULL;
}

static void apply(RlNoteEditor *self, const RlNote *note) {
    if (rl_note_equal(note, get_note(self)))
        return;
    self->is_editing = TRUE;
    rl_view_change_note(self->view, self->index, note, self->has_edited);
    self->is_editing = FALSE;
    self->has_edited = TRUE;
}

static void on_text_changed(RlNoteEditor *self) {
    if (!get_note(self))
        return;
    RlNote note = *get_note(self);
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->text)));
    note.text = text;
    apply(self, &note);
}

static gboolean read_place(RlNoteEditor *self, GError **error) {
    const RlViewState *state = rl_view_get_state(self->view);
    RlNote note;
    if (!rl_note_parse_place(gtk_editable_get_text(self->place), &note, error))
        return FALSE;
    if (note.run >= state->n_runs ||
        (note.kind == RL_NOTE_CALLOUT &&
         rl_run_find_lane(state->runs[note.run], note.rank, note.thread) == RL_NO_LANE)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("There is no such run or lane"));
        return FALSE;
    }
    RlNote moved = *get_note(self);
    moved.kind = note.kind;
    moved.run = note.run;
    moved.range = note.range;
    moved.rank = note.rank;
    moved.thread = note.thread;
    apply(self, &moved);
    return TRUE;
}

/* The place is read only when it is finished, since half of one is often another. */
static gboolean commit_place(RlNoteEditor *self) {
    g_autoptr(GError) error = NULL;
    const gboolean ok = !get_note(self) || read_place(self, &error);
    gtk_label_set_text(self->problem, ok ? "" : error->message);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), !ok);
    return ok;
}

static void on_place_changed(RlNoteEditor *self) { gtk_widget_hide(GTK_WIDGET(self->problem)); }

static void on_activate(RlNoteEditor *self) {
    g_autoptr(RlView) view = get_note(self) ? g_object_ref(self->view) : NULL;
    if (!commit_place(self))
        return;
    gtk_popover_popdown(GTK_POPOVER(self));
    if (view)
        rl_view_reveal_note(view, self->index);
}

static void on_color_toggled(RlNoteEditor *self) {
    for (RlNoteColor color = 0; get_note(self) && color < RL_N_NOTE_COLORS; color++)
        if (gtk_toggle_button_get_active(self->color_buttons[color])) {
            RlNote note = *get_note(self);
            note.color = color;
            apply(self, &note);
        }
}

static void on_free_label(RlNoteEditor *self) {
    if (!get_note(self))
        return;
    RlNote note = *get_note(self);
    note.is_placed = FALSE;
    note.label_dx = note.label_dy = 0;
    apply(self, &note);
    gtk_widget_grab_focus(GTK_WIDGET(self->text));
    gtk_widget_hide(self->free_label);
}

/* Lets go of the view, and returns the reference. */
static RlView *detach(RlNoteEditor *self) {
    if (self->view)
        g_signal_handlers_disconnect_by_data(self->view, self);
    return g_steal_pointer(&self->view);
}

static void on_delete(RlNoteEditor *self) {
    g_autoptr(RlView) view = detach(self);
    gtk_popover_popdown(GTK_POPOVER(self));
    if (view)
        rl_view_remove_note(view, self->index);
}

static gboolean on_key(RlNoteEditor *self, guint key) {
    GtkWidget *swatch = gtk_widget_get_focus_child(GTK_WIDGET(self->colors));
    if (swatch && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_ISO_Enter)) {
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(swatch), TRUE);
        on_activate(self);
        return TRUE;
    }
    if (key != GDK_KEY_Escape)
        return FALSE;
    g_autoptr(RlView) view = detach(self);
    gtk_popover_popdown(GTK_POPOVER(self));
    if (view && self->has_edited)
        rl_view_cancel_edit(view);
    return TRUE;
}

static void on_closed(RlNoteEditor *self) {
    commit_place(self);
    g_autoptr(RlView) view = detach(self);
    GtkWidget *parent = gtk_widget_get_parent(GTK_WIDGET(self));
    if (parent && gtk_widget_get_mapped(parent))
        gtk_widget_grab_focus(parent);
}

static void on_view_changed(RlNoteEditor *self, guint changes) {
    if (!(changes & RL_VIEW_NOTES) || self->is_editing)
        return;
    g_autoptr(RlView) view = detach(self);
    gtk_popover_popdown(GTK_POPOVER(self));
}

void rl_note_editor_start(RlNoteEditor *self, RlView *view, gboolean is_new) {
    g_autoptr(RlView) before = detach(self);
    self->index = rl_view_get_selected_note(view);
    self->has_edited = is_new;
    const RlNote *note = rl_view_get_note(view, self->index);
    const RlTheme theme = rl_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
    g_autofree char *place = rl_note_dup_place(note, rl_view_get_state(view)->n_runs);
    g_autofree char *text = g_utf8_make_valid(note->text, -1);
    gtk_editable_set_text(self->text, text);
    gtk_editable_set_text(self->place, place);
    for (RlNoteColor color = 0; color < RL_N_NOTE_COLORS; color++)
        rl_swatch_set_color(RL_SWATCH(gtk_button_get_child(GTK_BUTTON(self->color_buttons[color]))),
                            rl_note_get_color(color, &theme));
    gtk_toggle_button_set_active(self->color_buttons[note->color], TRUE);
    gtk_widget_set_visible(self->free_label, note->is_placed);
    gtk_widget_hide(GTK_WIDGET(self->problem));
    self->view = g_object_ref(view);
    g_signal_connect_swapped(view, "changed", G_CALLBACK(on_view_changed), self);
    gtk_popover_popup(GTK_POPOVER(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void rl_note_editor_dispose(GObject *object) {
    g_autoptr(RlView) view = detach(RL_NOTE_EDITOR(object));
    G_OBJECT_CLASS(rl_note_editor_parent_class)->dispose(object);
}

static void rl_note_editor_class_init(RlNoteEditorClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_note_editor_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-note-editor.ui");
    gtk_widget_class_bind_template_child(widget_class, RlNoteEditor, text);
    gtk_widget_class_bind_template_child(widget_class, RlNoteEditor, place);
    gtk_widget_class_bind_template_child(widget_class, RlNoteEditor, problem);
    gtk_widget_class_bind_template_child(widget_class, RlNoteEditor, colors);
    gtk_widget_class_bind_template_child(widget_class, RlNoteEditor, free_label);
    gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_place_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
    gtk_widget_class_bind_template_callback(widget_class, on_free_label);
    gtk_widget_class_bind_template_callback(widget_class, on_delete);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_closed);
}

static void rl_note_editor_init(RlNoteEditor *self) {
    static const char *const names[] = {N_("Plain"), N_("Red"),  N_("Orange"),
                                        N_("Green"), N_("Blue"), N_("Purple")};
    gtk_widget_init_template(GTK_WIDGET(self));
    for (RlNoteColor color = 0; color < RL_N_NOTE_COLORS; color++) {
        GtkToggleButton *button = self->color_buttons[color] =
            g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", rl_swatch_new(), "has-frame", FALSE,
                         "focus-on-click", FALSE, "tooltip-text", _(names[color]), "group",
                         color > 0 ? self->color_buttons[0] : NULL, NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       _(names[color]), -1);
        g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_color_toggled), self);
        gtk_box_append(self->colors, GTK_WIDGET(button));
    }
}
