#include "app/rl-notes-pane.h"

#include "app/rl-note-row.h"
#include "view/rl-view-notes.h"

struct _RlNotesPane {
    AdwBin parent;
    GtkStack *stack;
    GtkListBox *list;
    RlView *view;
};
G_DEFINE_FINAL_TYPE(RlNotesPane, rl_notes_pane, ADW_TYPE_BIN)

/* Rows are used again, so that the keyboard's place in the list stays. */
static void refresh(RlNotesPane *self) {
    if (!self->view || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_autoptr(GArray) order = rl_view_sort_notes(self->view);
    GtkListBoxRow *selected = NULL;
    for (guint i = 0; i < order->len; i++) {
        if (!gtk_list_box_get_row_at_index(self->list, (int)i))
            gtk_list_box_append(self->list, g_object_new(RL_TYPE_NOTE_ROW, NULL));
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, (int)i);
        rl_note_row_show(RL_NOTE_ROW(row), self->view, g_array_index(order, int32_t, i));
        if (g_array_index(order, int32_t, i) == rl_view_get_selected_note(self->view))
            selected = row;
    }
    while (gtk_list_box_get_row_at_index(self->list, (int)order->len))
        gtk_list_box_remove(self->list,
                            GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, (int)order->len)));
    g_signal_handlers_block_matched(self->list, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
    gtk_list_box_select_row(self->list, selected);
    g_signal_handlers_unblock_matched(self->list, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
    gtk_stack_set_visible_child_name(self->stack, order->len > 0 ? "list" : "empty");
}

static void on_view_changed(RlNotesPane *self, guint changes) {
    if (changes & (RL_VIEW_NOTES | RL_VIEW_SELECTED | RL_VIEW_ALIGNMENT))
        refresh(self);
}

static void on_row_activated(RlNotesPane *self, RlNoteRow *row) {
    if (row && self->view && rl_view_get_note(self->view, rl_note_row_get_index(row)))
        rl_view_reveal_note(self->view, rl_note_row_get_index(row));
}

void rl_notes_pane_set_view(RlNotesPane *self, RlView *view) {
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(refresh),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    g_signal_connect_swapped(self->list, "row-selected", G_CALLBACK(on_row_activated), self);
}

static void rl_notes_pane_dispose(GObject *object) {
    g_clear_object(&RL_NOTES_PANE(object)->view);
    G_OBJECT_CLASS(rl_notes_pane_parent_class)->dispose(object);
}

static void rl_notes_pane_class_init(RlNotesPaneClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_notes_pane_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-notes-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RlNotesPane, stack);
    gtk_widget_class_bind_template_child(widget_class, RlNotesPane, list);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void rl_notes_pane_init(RlNotesPane *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
