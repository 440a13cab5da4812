#include "view/rl-view-notes.h"

#include "base/rl-column.h"
#include "view/rl-view-private.h"

enum { MAX_UNDO = 200 };

int32_t rl_view_get_selected_note(RlView *self) { return self->selected_note; }

void rl_view_select_note(RlView *self, int32_t index) {
    self->selected_note = index;
    if (index != RL_NO_NOTE)
        self->state->selected = (RlItem){0};
    rl_view_emit(self, RL_VIEW_SELECTED);
}

const RlNote *rl_view_get_note(RlView *self, int32_t index) {
    const GArray *notes = self->state->notes;
    return (guint)index < notes->len ? &g_array_index(notes, RlNote, index) : NULL;
}

/* Takes the new notes. The old ones go onto a stack, if one is given. */
static void replace(RlView *self, GArray *notes, GPtrArray *stack, int32_t selected) {
    if (stack)
        g_ptr_array_add(stack, self->state->notes);
    else
        g_array_unref(self->state->notes);
    if (stack && stack->len > MAX_UNDO)
        g_ptr_array_remove_index(stack, 0);
    self->state->notes = notes;
    self->selected_note = selected;
    if (selected != RL_NO_NOTE)
        self->state->selected = (RlItem){0};
    rl_view_emit(self, RL_VIEW_NOTES | RL_VIEW_SELECTED);
}

static void edit(RlView *self, GArray *notes, gboolean continues, int32_t selected) {
    g_ptr_array_set_size(self->redo, 0);
    replace(self, notes, continues ? NULL : self->undo, selected);
}

gboolean rl_view_add_note(RlView *self, const RlNote *note) {
    if (self->state->notes->len >= RL_MAX_NOTES)
        return FALSE;
    GArray *notes = rl_notes_copy(self->state->notes);
    rl_notes_add(notes, note);
    edit(self, notes, FALSE, (int32_t)notes->len - 1);
    return TRUE;
}

void rl_view_remove_note(RlView *self, int32_t index) {
    g_return_if_fail(rl_view_get_note(self, index));
    edit(self, g_array_remove_index(rl_notes_copy(self->state->notes), index), FALSE, RL_NO_NOTE);
}

void rl_view_change_note(RlView *self, int32_t index, const RlNote *note, gboolean continues) {
    g_return_if_fail(rl_view_get_note(self, index));
    GArray *notes = rl_notes_new();
    for (int32_t i = 0; i < (int32_t)self->state->notes->len; i++)
        rl_notes_add(notes, i == index ? note : rl_view_get_note(self, i));
    edit(self, notes, continues, index);
}

gboolean rl_view_can_undo(RlView *self, int direction) {
    return (direction < 0 ? self->undo : self->redo)->len > 0;
}

static void step(RlView *self, GPtrArray *from, GPtrArray *to) {
    if (from->len == 0)
        return;
    GArray *notes = g_ptr_array_steal_index(from, from->len - 1);
    const GArray *before = self->state->notes;
    guint changed = 0;
    while (changed < MIN(notes->len, before->len) &&
           rl_note_equal(&g_array_index(notes, RlNote, changed),
                         &g_array_index(before, RlNote, changed)))
        changed++;
    replace(self, notes, to,
            notes->len < before->len || changed == notes->len ? RL_NO_NOTE : (int32_t)changed);
}

void rl_view_undo(RlView *self, int direction) {
    step(self, direction < 0 ? self->undo : self->redo, direction < 0 ? self->redo : self->undo);
}

void rl_view_cancel_edit(RlView *self) { step(self, self->undo, NULL); }

void rl_view_reset_edits(RlView *self, gboolean keeps_history, gboolean is_swapped) {
    GPtrArray *const stacks[] = {self->undo, self->redo};
    self->selected_note = RL_NO_NOTE;
    for (size_t s = 0; s < G_N_ELEMENTS(stacks); s++) {
        if (!keeps_history)
            g_ptr_array_set_size(stacks[s], 0);
        for (guint i = 0; is_swapped && i < stacks[s]->len; i++) {
            g_autoptr(GArray) old = stacks[s]->pdata[i];
            GArray *notes = stacks[s]->pdata[i] = rl_notes_copy(old);
            for (guint k = 0; k < notes->len; k++)
                g_array_index(notes, RlNote, k).run ^= 1;
        }
    }
}

void rl_view_reveal_note(RlView *self, int32_t index) {
    const RlViewState *state = self->state;
    const RlNote *found = rl_view_get_note(self, index);
    g_return_if_fail(found);
    const RlNote note = *found;
    if (note.run < state->n_runs) {
        const RlRange range = rl_view_state_from_run(state, note.run, note.range);
        const int64_t length_ns = range.to_ns - range.from_ns,
                      shown_ns = state->range.to_ns - state->range.from_ns;
        const gboolean is_legible =
            length_ns == 0 || (length_ns > shown_ns / 100 && length_ns < shown_ns);
        const int64_t margin_ns =
            is_legible ? (shown_ns - length_ns) / 2 : MIN(length_ns, RL_TIME_LIMIT_NS / 4) / 2;
        if (!is_legible || range.from_ns < state->range.from_ns || range.to_ns > state->range.to_ns)
            rl_view_jump_to(self, (RlRange){range.from_ns - margin_ns, range.to_ns + margin_ns});
        const uint32_t lane = rl_run_find_lane(state->runs[note.run], note.rank, note.thread);
        if (note.kind == RL_NOTE_CALLOUT && lane != RL_NO_LANE)
            rl_view_reveal_lane(self, note.run, lane);
    }
    rl_view_select_note(self, index);
}

static int64_t get_time(RlView *self, gconstpointer index) {
    const RlNote *note = rl_view_get_note(self, *(const int32_t *)index);
    return rl_view_state_from_clock(self->state, note->run, note->range.from_ns);
}

static gint compare_times(gconstpointer a, gconstpointer b, gpointer self) {
    const int64_t a_ns = get_time(self, a), b_ns = get_time(self, b);
    return RL_COMPARE(a_ns, b_ns);
}

GArray *rl_view_sort_notes(RlView *self) {
    GArray *order = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < (int32_t)self->state->notes->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_times, self);
    return order;
}
