#include "render/rl-note-labels.h"

#include "render/rl-note-strip.h"
#include "render/rl-note-text.h"

#include <glib/gi18n.h>

enum { MAX_FAILURES = 12, N_STEPS = 24 };

static const double reach = 1.5; /* In font sizes. */

static RlPoint get_nearest(RlRect box, RlPoint point) {
    return (RlPoint){CLAMP(point.x, box.x, box.x + box.width),
                     CLAMP(point.y, box.y, box.y + box.height)};
}

gboolean rl_note_label_get_leader(const RlNoteLabel *label, RlNoteKind kind, RlPoint *from,
                                  RlPoint *to) {
    const RlPoint middle = {label->box.x + label->box.width / 2,
                            label->box.y + label->box.height / 2};
    *from =
        kind == RL_NOTE_CALLOUT ? label->anchor
        : kind == RL_NOTE_SPAN
            ? (RlPoint){CLAMP(middle.x, label->left, label->right), label->anchor.y}
            : get_nearest((RlRect){label->left, label->lanes.y, 0, label->lanes.height}, middle);
    *to = get_nearest(label->box, *from);
    return label->box.width > 0 && (!label->is_in_strip || kind == RL_NOTE_CALLOUT) &&
           hypot(to->x - from->x, to->y - from->y) > 0.5;
}

gboolean rl_line_meets_rect(RlPoint from, RlPoint to, RlRect rect, double margin) {
    const double dx = to.x - from.x, dy = to.y - from.y;
    const RlRect bounds = {MIN(from.x, to.x), MIN(from.y, to.y), fabs(dx), fabs(dy)};
    const double across =
        dx * (rect.y + rect.height / 2 - from.y) - dy * (rect.x + rect.width / 2 - from.x);
    return rl_rects_meet(bounds, rect, margin) &&
           fabs(across) <=
               fabs(dx) * (rect.height / 2 + margin) + fabs(dy) * (rect.width / 2 + margin);
}

typedef struct {
    RlScene *scene;
    const RlLayout *layout;
    RlNoteLabel *labels;
    const GArray *lit;
} Placer;

static double get_side(RlPoint from, RlPoint to, RlPoint point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static gboolean lines_cross(RlPoint a, RlPoint b, RlPoint c, RlPoint d) {
    return get_side(a, b, c) * get_side(a, b, d) < 0 && get_side(c, d, a) * get_side(c, d, b) < 0;
}

/* The shares that a box hides of the lit rectangles, summed. A sliver counts as a tenth. */
static double sum_hidden(const GArray *lit, RlRect box) {
    double sum = 0;
    for (guint i = 0; i < lit->len; i++) {
        const RlRect rect = g_array_index(lit, RlRect, i);
        const double width = MIN(box.x + box.width, rect.x + rect.width) - MAX(box.x, rect.x),
                     height = MIN(box.y + box.height, rect.y + rect.height) - MAX(box.y, rect.y);
        if (width > 0 && height > 0)
            sum += 0.1 + width * height / (rect.width * rect.height);
    }
    return sum;
}

/* What the others add to the cost of a place: infinite where it must not be. */
static double judge_place(const Placer *placer, guint index, const RlNoteLabel *trial) {
    const double font = placer->scene->font_size;
    const RlRect box = trial->box;
    RlPoint from, to, other_from, other_to;
    const gboolean has_leader = rl_note_label_get_leader(
        trial, rl_layout_get_note(placer->layout, index)->kind, &from, &to);
    double cost = rl_layout_get_note(placer->layout, index)->is_placed
                      ? 0
                      : 40 * font * sum_hidden(placer->lit, box);
    for (guint i = 0; i < placer->layout->state->notes->len; i++) {
        const RlNoteLabel *other = &placer->labels[i];
        const RlNoteKind kind = rl_layout_get_note(placer->layout, i)->kind;
        if (other->why_unseen)
            continue;
        const RlRect pointed = {other->left, other->anchor.y, other->right - other->left, 0};
        if ((other->box.width > 0 && rl_rects_meet(box, other->box, RL_NOTE_GAP * font)) ||
            (kind != RL_NOTE_LINE && rl_rects_meet(box, pointed, 2 * RL_NOTE_GAP * font)))
            return INFINITY;
        for (int32_t side = 0; kind != RL_NOTE_CALLOUT && side <= (kind == RL_NOTE_SPAN); side++)
            if (rl_rects_meet(box,
                              (RlRect){side ? other->right : other->left, other->lanes.y, 0,
                                       other->lanes.height},
                              RL_NOTE_GAP * font))
                cost += i == index && kind == RL_NOTE_LINE ? INFINITY : 14 * font;
        /* A lane that a callout points at is one that the reader is to look along. */
        if (kind == RL_NOTE_CALLOUT && !rl_layout_get_note(placer->layout, index)->is_placed &&
            fabs(get_nearest(box, other->anchor).y - other->anchor.y) < 0.3 * font)
            cost += (i == index ? 30 : 10) * font;
        if (i != index && kind == RL_NOTE_CALLOUT && has_leader &&
            rl_line_meets_rect(from, to, pointed, RL_NOTE_GAP * font))
            cost += 4 * font;
        if (other->box.width > 0 && has_leader && rl_line_meets_rect(from, to, other->box, 1))
            cost += 20 * font;
        if (rl_note_label_get_leader(other, kind, &other_from, &other_to) &&
            (rl_line_meets_rect(other_from, other_to, box, 1) ||
             (has_leader && lines_cross(from, to, other_from, other_to))))
            cost += 20 * font;
    }
    return cost;
}

/* Tries a grid that is fine near the wanted place, in the lanes of the note's run. */
static gboolean find_place(const Placer *placer, guint index, RlNoteLabel *trial) {
    const RlLayout *layout = placer->layout;
    const RlNote *note = rl_layout_get_note(layout, index);
    const double font = placer->scene->font_size;
    const RlPoint anchor = trial->anchor;
    const RlPoint wanted = {anchor.x + note->label_dx * font - trial->box.width / 2,
                            anchor.y + note->label_dy * font - trial->box.height / 2};
    RlRect best = {0}, *box = &trial->box;
    double least = INFINITY;
    const RlRect room = {trial->lanes.x + 1, trial->lanes.y + 1, trial->lanes.width - 2,
                         trial->lanes.height - 2};
    if (box->height > room.height || box->width > room.width)
        return FALSE;
    /* Nearer steps come first, which leaves little to judge once a good place is known. */
    for (int32_t j = 0; j <= 2 * N_STEPS; j++)
        for (int32_t i = 0; i <= 2 * N_STEPS; i++) {
            const int32_t column = i % 2 ? (i + 1) / 2 : -i / 2, row = j % 2 ? -(j + 1) / 2 : j / 2;
            const double x =
                wanted.x + column * MAX(0.5 * font, ABS(column) * room.width / (N_STEPS * N_STEPS));
            const double y =
                wanted.y + row * MAX(0.4 * font, ABS(row) * room.height / (N_STEPS * N_STEPS));
            box->x =
                rl_scene_snap(placer->scene, CLAMP(x, room.x, room.x + room.width - box->width));
            box->y =
                rl_scene_snap(placer->scene, CLAMP(y, room.y, room.y + room.height - box->height));
            const RlPoint nearest = get_nearest(*box, anchor);
            const double distance = hypot(nearest.x - anchor.x, nearest.y - anchor.y);
            /* A callout's label keeps off its own lane, and likes the upper right best. */
            double cost = note->is_placed ? 8 * hypot(box->x - wanted.x, box->y - wanted.y)
                          : note->kind != RL_NOTE_CALLOUT
                              ? distance
                              : fabs(distance - reach * font) +
                                    0.002 * font * hypot(column - 6, row + 6) +
                                    (fabs(nearest.y - anchor.y) < 0.8 * font ? 3 * font : 0);
            if (cost < least)
                cost += judge_place(placer, index, trial);
            if (cost < least) {
                least = cost;
                best = *box;
            }
        }
    *box = best;
    return least < INFINITY;
}

/* Tries the text in a handy shape, then wide, then narrow, and last cut short. */
static gboolean place_label(const Placer *placer, guint index) {
    static const struct {
        double width; /* In font sizes. */
        guint n_lines;
        gboolean may_cut;
    } shapes[] = {{18, 3, FALSE},
                  {30, RL_NOTE_MAX_LINES, FALSE},
                  {60, RL_NOTE_MAX_LINES, FALSE},
                  {9, RL_NOTE_MAX_LINES, FALSE},
                  {30, 3, TRUE},
                  {30, 2, TRUE},
                  {20, 1, TRUE},
                  {12, 1, TRUE}};
    RlScene *scene = placer->scene;
    const double padding = 2 * RL_NOTE_PADDING * scene->font_size;
    g_autofree char *text = rl_note_text_dup(rl_layout_get_note(placer->layout, index));
    g_strchomp(text);
    for (size_t i = 0; *text && i < G_N_ELEMENTS(shapes); i++) {
        RlNoteLabel trial = placer->labels[index];
        rl_note_text_wrap(
            scene, rl_layout_get_note(placer->layout, index),
            MIN(shapes[i].width * scene->font_size, placer->layout->width - padding - 4),
            shapes[i].n_lines, &trial);
        if ((shapes[i].may_cut || !trial.is_cut) && find_place(placer, index, &trial)) {
            placer->labels[index] = trial;
            return TRUE;
        }
        g_strfreev(trial.lines);
    }
    return !*text;
}

static void find_anchor(double font_size, const RlLayout *layout, const RlNote *note,
                        RlNoteLabel *label) {
    const RlViewState *state = layout->state;
    label->why_unseen = rl_view_state_check_note(state, note);
    if (label->why_unseen)
        return;
    rl_note_label_find_ends(layout, note, label);
    const RlPanelLayout *panel = rl_layout_find_run(layout, note->run);
    const double top =
        (panel > layout->panels && panel[-1].panel.is_pinned ? panel - 1 : panel)->lanes.y;
    label->lanes =
        (RlRect){layout->left, top, layout->width, panel->lanes.y + panel->lanes.height - top};
    label->anchor = (RlPoint){(label->left + label->right) / 2, top + 0.5 * font_size};
    if (note->kind != RL_NOTE_CALLOUT)
        return;
    const size_t track = rl_tracks_find(
        state->tracks, note->run,
        rl_run_find_lane(state->runs[note->run], note->rank, note->thread), note->row);
    panel = rl_layout_find_track(layout, track);
    label->anchor.y = rl_layout_get_y(panel, track) + panel->pitch / 2;
    if (!rl_rect_contains(panel->lanes, layout->left, label->anchor.y))
        label->why_unseen = _("its lane is scrolled out of view");
}

RlPoint rl_note_labels_find_anchor(const RlLayout *layout, const RlNote *note, double font_size) {
    RlNoteLabel label = {0};
    find_anchor(font_size, layout, note, &label);
    return label.why_unseen ? (RlPoint){layout->left + layout->width / 2, layout->panels[0].lanes.y}
                            : label.anchor;
}

static void clear_label(gpointer label) { g_strfreev(((RlNoteLabel *)label)->lines); }

GArray *rl_note_labels_place(RlScene *scene, const RlLayout *layout, const GArray *lit) {
    const guint n_notes = layout->state->notes->len;
    GArray *array = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(RlNoteLabel)), n_notes);
    g_array_set_clear_func(array, clear_label);
    RlNoteLabel *labels = (RlNoteLabel *)(gpointer)array->data;
    for (guint i = 0; i < n_notes; i++)
        find_anchor(scene->font_size, layout, rl_layout_get_note(layout, i), &labels[i]);
    for (guint i = 0; i < layout->n_panels; i++)
        if (layout->panels[i].strip.height > 0)
            rl_note_strip_fill(scene, layout, &layout->panels[i], labels);
    /* Those that the user has placed choose first. A search that fails is the slow one, so a full
     * picture stops searching. */
    guint n_failures = 0;
    for (int32_t is_placed = TRUE; is_placed >= FALSE; is_placed--)
        for (guint i = 0; i < n_notes; i++)
            if (!labels[i].why_unseen && !labels[i].is_in_strip &&
                rl_layout_get_note(layout, i)->is_placed == is_placed) {
                labels[i].lacks_room = n_failures >= MAX_FAILURES ||
                                       !place_label(&(Placer){scene, layout, labels, lit}, i);
                n_failures += (guint)labels[i].lacks_room;
            }
    return array;
}
