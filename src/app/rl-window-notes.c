/* The actions that add, edit and visit notes. */
#include "app/rl-actions.h"
#include "app/rl-note-gestures.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"
#include "view/rl-view-notes.h"

#include <glib/gi18n.h>

/* Beside the RlNoteKind. */
enum { KIND_MASK = 3, ANY_KIND = 3, AT_MENU = 4 };

/* The selection comes first, then the pointer, then the middle of the view. */
static RlNote make_note(RlWindow *self, const RlLayout *layout, int how) {
    const RlViewState *state = layout->state;
    const RlPoint *pointer = rl_timeline_get_pointer(self->timeline, (how & AT_MENU) != 0);
    const RlItem *item =
        !(how & AT_MENU) && state->selected.kind != RL_ITEM_NONE ? &state->selected : NULL;
    const RlRect lanes = layout->panels[layout->n_panels - 1].lanes;
    const RlPoint at =
        pointer ? *pointer : (RlPoint){lanes.x + lanes.width / 2, lanes.y + lanes.height / 2};
    RlNote note = {.kind = (how & KIND_MASK) != ANY_KIND            ? how & KIND_MASK
                           : state->has_marked                      ? RL_NOTE_SPAN
                           : item || rl_layout_find_y(layout, at.y) ? RL_NOTE_CALLOUT
                                                                    : RL_NOTE_LINE};
    if (state->tracks->n_tracks == 0 && note.kind == RL_NOTE_CALLOUT)
        note.kind = RL_NOTE_LINE;
    rl_note_move_to(&note, layout, at);
    if (note.kind == RL_NOTE_SPAN && state->has_marked) {
        const RlTrack *pointed = rl_timeline_get_pointed(self->timeline);
        return rl_note_over_range(layout, pointed ? pointed->run : note.run, state->marked);
    }
    const RlRange range = item ? rl_item_get_range(item, state->runs[item->run]) : note.range;
    if (note.kind == RL_NOTE_SPAN && range.from_ns == range.to_ns) {
        const int64_t third_ns = (state->range.to_ns - state->range.from_ns) / 3;
        return rl_note_over_range(
            layout, note.run,
            (RlRange){state->range.from_ns + third_ns, state->range.to_ns - third_ns});
    }
    if (!item)
        return note;
    return note.kind == RL_NOTE_CALLOUT
               ? rl_note_on_item(layout, item, pointer)
               : (RlNote){.kind = note.kind,
                          .run = item->run,
                          .range = {range.from_ns,
                                    note.kind == RL_NOTE_SPAN ? range.to_ns : range.from_ns}};
}

static void on_add(RlWindow *self, int how) {
    RlLayout layout;
    if (!rl_timeline_get_layout(self->timeline, &layout) ||
        !rl_timeline_has_present_tracks(self->timeline))
        return;
    RlNote note = make_note(self, &layout, how);
    note.text = (char[]){""};
    if (!rl_view_add_note(self->view, &note)) {
        g_autofree char *text = g_strdup_printf(_("A view holds at most %d notes"), RL_MAX_NOTES);
        rl_window_show_toast(self, text);
        return;
    }
    if (note.kind == RL_NOTE_SPAN)
        rl_view_mark(self->view, NULL);
    if (rl_view_state_check_note(layout.state, &note))
        rl_view_reveal_note(self->view, rl_view_get_selected_note(self->view));
    gtk_stack_set_visible_child_name(self->side_stack, "notes");
    rl_timeline_edit_note(self->timeline, TRUE);
}

static void on_edit(RlWindow *self, int unused G_GNUC_UNUSED) {
    rl_view_reveal_note(self->view, rl_view_get_selected_note(self->view));
    rl_timeline_edit_note(self->timeline, FALSE);
}

static void on_delete(RlWindow *self, int unused G_GNUC_UNUSED) {
    rl_view_remove_note(self->view, rl_view_get_selected_note(self->view));
}

static void on_undo(RlWindow *self, int direction) { rl_view_undo(self->view, direction); }

static void on_visit(RlWindow *self, int direction) {
    g_autoptr(GArray) order = rl_view_sort_notes(self->view);
    guint at = direction > 0 ? order->len - 1 : 0;
    for (guint i = 0; i < order->len; i++)
        if (g_array_index(order, int32_t, i) == rl_view_get_selected_note(self->view))
            at = i;
    if (order->len > 0)
        rl_view_reveal_note(
            self->view, g_array_index(order, int32_t, (at + order->len + direction) % order->len));
}

static void on_filter_wanted_back(GObject *toast, RlView *view) {
    g_signal_handlers_disconnect_by_data(view, toast);
    rl_view_set_filter(view, g_object_get_data(toast, "filter"));
}

static void on_filter_dropped(RlWindow *self, RlFilter *filter) {
    g_autofree char *text = rl_text_dup_short(rl_filter_get_text(filter), 30);
    g_autofree char *markup =
        g_markup_printf_escaped(_("Cleared the filter “%s”, which hid the lane"), text);
    AdwToast *toast = adw_toast_new(markup);
    adw_toast_set_button_label(toast, _("_Undo"));
    adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
    adw_toast_set_timeout(toast, 10);
    g_object_set_data_full(G_OBJECT(toast), "filter", rl_filter_ref(filter),
                           (GDestroyNotify)rl_filter_unref);
    g_signal_connect_object(toast, "button-clicked", G_CALLBACK(on_filter_wanted_back), self->view,
                            0);
    g_signal_connect_object(self->view, "notify::filter", G_CALLBACK(adw_toast_dismiss), toast,
                            G_CONNECT_SWAPPED);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

void rl_window_add_note_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"add-note", on_add, ANY_KIND, RL_NEEDS_TIMELINE},
        {"add-callout", on_add, RL_NOTE_CALLOUT, RL_NEEDS_TIMELINE},
        {"add-line", on_add, RL_NOTE_LINE, RL_NEEDS_TIMELINE},
        {"add-span", on_add, RL_NOTE_SPAN, RL_NEEDS_TIMELINE},
        {"callout-here", on_add, RL_NOTE_CALLOUT | AT_MENU, RL_NEEDS_TIMELINE},
        {"line-here", on_add, RL_NOTE_LINE | AT_MENU, RL_NEEDS_TIMELINE},
        {"edit-note", on_edit, 0, RL_NEEDS_NOTE},
        {"delete-note", on_delete, 0, RL_NEEDS_NOTE},
        {"previous-note", on_visit, -1, RL_NEEDS_TIMELINE},
        {"next-note", on_visit, 1, RL_NEEDS_TIMELINE},
        {"undo", on_undo, -1, RL_NEEDS_UNDO},
        {"redo", on_undo, 1, RL_NEEDS_REDO},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    g_signal_connect_object(self->view, "filter-dropped", G_CALLBACK(on_filter_dropped), self,
                            G_CONNECT_SWAPPED);
    rl_notes_pane_set_view(self->notes_pane, self->view);
}
