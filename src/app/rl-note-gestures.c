#include "app/rl-note-gestures.h"

#include "view/rl-view-notes.h"

/* Rounds to the largest power of ten that is no longer than a pixel. */
static int64_t round_time(const RlLayout *layout, int64_t time_ns) {
    const RlRange range = layout->state->range;
    int64_t step_ns = 1;
    while ((double)step_ns * 10 * layout->width <= (double)(range.to_ns - range.from_ns))
        step_ns *= 10;
    return (time_ns + (time_ns < 0 ? -step_ns : step_ns) / 2) / step_ns * step_ns;
}

/* On a run's clock, and never out of sight. */
static int64_t get_clock(const RlLayout *layout, guint run, int64_t time_ns) {
    const RlRange shown = rl_view_state_to_run(layout->state, run, layout->state->range);
    return CLAMP(round_time(layout, rl_view_state_to_clock(layout->state, run, time_ns)),
                 shown.from_ns, shown.to_ns);
}

static const RlPanelLayout *find_nearest_panel(const RlLayout *layout, double y) {
    const RlPanelLayout *panel = layout->panels;
    while (panel + 1 < layout->panels + layout->n_panels &&
           y > panel->lanes.y + panel->lanes.height)
        panel++;
    return panel;
}

void rl_note_move_to(RlNote *note, const RlLayout *layout, RlPoint at) {
    const RlPanelLayout *panel = find_nearest_panel(layout, at.y);
    const double y = CLAMP(at.y, panel->lanes.y, panel->lanes.y + panel->lanes.height - 1);
    const RlTrack *track = panel->panel.n_tracks > 0
                               ? &layout->state->tracks->tracks[rl_layout_get_track(panel, y)]
                               : NULL;
    note->run = track ? track->run : panel->panel.run;
    if (track && note->kind == RL_NOTE_CALLOUT) {
        const RlLane *lane = &layout->state->runs[track->run]->lanes[track->lane];
        note->rank = lane->rank;
        note->thread = lane->thread;
        note->row = MAX(track->depth, 0);
    }
    const int64_t time_ns = get_clock(layout, note->run, rl_layout_get_time(layout, at.x));
    note->range = (RlRange){time_ns, time_ns};
}

RlNote rl_note_on_item(const RlLayout *layout, const RlItem *item, const RlPoint *pointer) {
    const RlViewState *state = layout->state;
    const RlLane *lane = &state->runs[item->run]->lanes[item->lane];
    RlRange range = item->kind == RL_ITEM_ARROW
                        ? (RlRange){item->arrow.send_ns, item->arrow.send_ns}
                        : rl_item_get_range(item, state->runs[item->run]);
    const RlRange shown = rl_view_state_to_run(state, item->run, state->range);
    if (range.from_ns <= shown.to_ns && range.to_ns >= shown.from_ns)
        range = (RlRange){MAX(range.from_ns, shown.from_ns), MIN(range.to_ns, shown.to_ns)};
    int64_t time_ns =
        pointer ? get_clock(layout, item->run, rl_layout_get_time(layout, pointer->x)) : INT64_MAX;
    if (time_ns < range.from_ns || time_ns > range.to_ns)
        time_ns = round_time(layout, range.from_ns + (range.to_ns - range.from_ns) / 2);
    if (time_ns < range.from_ns || time_ns > range.to_ns)
        time_ns = range.from_ns + (range.to_ns - range.from_ns) / 2;
    return (RlNote){.kind = RL_NOTE_CALLOUT,
                    .run = item->run,
                    .range = {time_ns, time_ns},
                    .rank = lane->rank,
                    .thread = lane->thread,
                    .row = item->kind == RL_ITEM_STATE ? (int32_t)rl_lane_get_row(lane, item->index)
                                                       : 0};
}

RlNote rl_note_over_range(const RlLayout *layout, guint run, RlRange range) {
    range = rl_view_state_to_run(layout->state, run, range);
    const RlRange rounded = {round_time(layout, range.from_ns), round_time(layout, range.to_ns)};
    return (RlNote){.kind = RL_NOTE_SPAN,
                    .run = run,
                    .range = rounded.from_ns < rounded.to_ns ? rounded : range};
}

RlNoteDrag rl_note_drag_begin(RlTimeline *timeline, RlView *view, RlPoint start) {
    const RlFrame *frame = rl_timeline_get_frame(timeline);
    RlNoteDrag drag = {.start = start};
    if (frame && frame->labels->len == rl_view_get_state(view)->notes->len)
        drag.grip = rl_note_layer_pick(frame->labels, frame->state, start, &drag.index);
    if (drag.grip == RL_GRIP_NONE)
        return drag;
    const RlNoteLabel *label = &g_array_index(frame->labels, RlNoteLabel, drag.index);
    drag.before = *rl_view_get_note(view, drag.index);
    drag.before.text = NULL;
    drag.anchor = label->anchor;
    drag.label_middle =
        (RlPoint){label->box.x + label->box.width / 2, label->box.y + label->box.height / 2};
    /* A label on a line or a span in the strip is its handle. */
    if (drag.grip == RL_GRIP_LABEL && label->is_in_strip)
        drag.grip = RL_GRIP_WHOLE;
    return drag;
}

void rl_note_drag_update(RlNoteDrag *drag, RlView *view, const RlLayout *layout, double font_size,
                         RlPoint by) {
    const RlNote *present = rl_view_get_note(view, drag->index);
    if (!present)
        return;
    RlNote note = drag->before;
    note.text = present->text;
    const int64_t here_ns =
        get_clock(layout, note.run, rl_layout_get_time(layout, drag->start.x + by.x));
    if (drag->grip == RL_GRIP_LABEL) {
        note.is_placed = TRUE;
        note.label_dx = round((drag->label_middle.x + by.x - drag->anchor.x) / font_size * 20) / 20;
        note.label_dy = round((drag->label_middle.y + by.y - drag->anchor.y) / font_size * 20) / 20;
    } else if (note.kind == RL_NOTE_CALLOUT) {
        rl_note_move_to(&note, layout, (RlPoint){drag->anchor.x + by.x, drag->anchor.y + by.y});
    } else if (drag->grip == RL_GRIP_WHOLE) {
        const RlRange shown = rl_view_state_to_run(layout->state, note.run, layout->state->range);
        const int64_t wanted_ns =
            here_ns - get_clock(layout, note.run, rl_layout_get_time(layout, drag->start.x));
        const int64_t shift_ns =
            MAX(MIN(wanted_ns, shown.to_ns - note.range.from_ns), shown.from_ns - note.range.to_ns);
        note.range = (RlRange){note.range.from_ns + shift_ns, note.range.to_ns + shift_ns};
    } else {
        const int64_t held_ns = drag->grip == RL_GRIP_START ? note.range.to_ns : note.range.from_ns;
        note.range = (RlRange){MIN(held_ns, here_ns), MAX(held_ns, here_ns)};
    }
    rl_view_change_note(view, drag->index, &note, drag->has_edited);
    drag->has_edited = TRUE;
}
