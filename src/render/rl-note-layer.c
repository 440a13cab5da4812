#include "render/rl-note-layer.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <math.h>

enum { MAX_LINES = 6, MAX_CHARS = 600 };

typedef struct {
    const RlNote *note;
    RlRect panel;
    double left, right; /* Of a span, cut to the panel; both at the time otherwise. */
    RlPoint anchor;
    GStrv lines;
    RlRect box;
} Label;

static void clear_label(gpointer label) { g_strfreev(((Label *)label)->lines); }

static double get_overlap(RlRect a, RlRect b, double gap) {
    const double width = MIN(a.x + a.width, b.x + b.width) - MAX(a.x, b.x) + gap;
    const double height = MIN(a.y + a.height, b.y + b.height) - MAX(a.y, b.y) + gap;
    return width > 0 && height > 0 ? width * height : 0;
}

static RlPoint get_nearest(RlRect box, RlPoint point) {
    return (RlPoint){CLAMP(point.x, box.x, box.x + box.width),
                     CLAMP(point.y, box.y, box.y + box.height)};
}

static gboolean make_label(RlScene *scene, const RlLayout *layout, const RlNote *note,
                           Label *label) {
    const RlViewState *state = layout->state;
    if (rl_view_state_check_note(state, note))
        return FALSE;
    const RlPanelLayout *panel = rl_layout_find_run(layout, note->run);
    const double left =
        MAX(rl_layout_get_run_x(layout, note->run, note->range.from_ns), layout->left);
    const double right = MIN(rl_layout_get_run_x(layout, note->run, note->range.to_ns),
                             layout->left + layout->width);
    RlPoint anchor = {(left + right) / 2, panel->lanes.y + 0.5 * scene->font_size};
    if (note->kind == RL_NOTE_CALLOUT) {
        const size_t track = state->tracks->by_lane[note->run][rl_run_find_lane(
            state->runs[note->run], note->rank, note->thread)];
        panel = rl_layout_find_track(layout, track);
        anchor.y = rl_layout_get_y(panel, track) + panel->pitch / 2;
        if (!rl_rect_contains(panel->lanes, layout->left, anchor.y))
            return FALSE;
    }
    g_autofree char *text = rl_text_dup_short(note->text, MAX_CHARS);
    g_autofree char *length = rl_time_dup_duration(note->range.to_ns - note->range.from_ns);
    g_autofree char *whole = note->kind != RL_NOTE_SPAN ? g_strdup(text)
                             : *text                    ? g_strdup_printf("%s (%s)", text, length)
                                                        : g_strdup(length);
    const double font = scene->font_size;
    *label = (Label){
        note,
        panel->lanes,
        left,
        right,
        anchor,
        rl_scene_dup_wrapped(scene, whole, 0, MIN(20 * font, layout->width * 0.7), MAX_LINES),
        {0, 0, 0, 0}};
    for (GStrv line = label->lines; *line && *whole; line++) {
        label->box.width = MAX(label->box.width, rl_scene_measure(scene, *line, 0) + font);
        label->box.height += (line == label->lines ? 1.7 : 1.25) * font;
    }
    return TRUE;
}

/* Tries a grid of places, and takes the nearest of those that cover least. */
static void place_label(const RlScene *scene, const RlLayout *layout, GArray *labels, guint index) {
    Label *label = &g_array_index(labels, Label, index);
    const double font = scene->font_size,
                 reach = label->note->kind == RL_NOTE_CALLOUT ? 1.6 * font : 0.4 * font;
    const RlRect last = layout->panels[layout->n_panels - 1].lanes;
    const RlRect room = {layout->left + 2, layout->panels[0].lanes.y + 2, layout->width - 4,
                         last.y + last.height - layout->panels[0].lanes.y - 4};
    RlRect box = label->box;
    double least = INFINITY;
    for (int row = -24; row <= 24; row++)
        for (int column = -24; column <= 24; column++) {
            const double x = label->anchor.x - box.width / 2 +
                             column * MAX(0.5 * font, ABS(column) * room.width / 576);
            const double y = label->anchor.y - box.height / 2 +
                             row * MAX(0.4 * font, ABS(row) * room.height / 576);
            box.x = rl_scene_snap(scene, MAX(MIN(x, room.x + room.width - box.width), room.x));
            box.y = rl_scene_snap(scene, MAX(MIN(y, room.y + room.height - box.height), room.y));
            const RlPoint nearest = get_nearest(box, label->anchor);
            double cost =
                fabs(hypot(nearest.x - label->anchor.x, nearest.y - label->anchor.y) - reach) +
                0.02 * hypot(column - 3, row + 3) + box.width * box.height -
                get_overlap(box, label->panel, 0);
            for (guint i = 0; i < labels->len && cost < least; i++) {
                const Label *other = &g_array_index(labels, Label, i);
                const RlRect target =
                    other->note->kind == RL_NOTE_LINE
                        ? (RlRect){other->left, other->panel.y, 0, other->panel.height}
                        : (RlRect){other->left, other->anchor.y, other->right - other->left, 0};
                cost += 20 * get_overlap(box, target, 0.4 * font) +
                        (i < index ? 100 * get_overlap(box, other->box, 0.3 * font) : 0);
            }
            if (cost < least) {
                least = cost;
                label->box = box;
            }
        }
}

/* A line in ink on a wider one in the ground's colour shows on any state. */
static void add_cased_line(RlScene *scene, const RlTheme *theme, RlPoint from, RlPoint to,
                           gboolean is_dashed) {
    rl_scene_add_line(scene, from, to, 2.6, rl_color_with_alpha(theme->ground, 0.85));
    rl_scene_add_line(scene, from, to, 1.1, theme->ink)->is_dashed = is_dashed;
}

static void add_dot(RlScene *scene, RlPoint at, double radius, RlColor color) {
    rl_scene_add_rect(scene, (RlRect){at.x - radius, at.y - radius, 2 * radius, 2 * radius}, color)
        ->size = radius;
}

static void add_pointer(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const Label *label) {
    const RlRect panel = label->panel;
    const RlRange range =
        rl_view_state_from_run(layout->state, label->note->run, label->note->range);
    if (label->note->kind == RL_NOTE_SPAN) {
        rl_scene_add_rect(scene,
                          (RlRect){label->left, panel.y, label->right - label->left, panel.height},
                          rl_color_with_alpha(theme->ground, 0.2));
        add_cased_line(scene, theme, (RlPoint){label->left, label->anchor.y},
                       (RlPoint){label->right, label->anchor.y}, FALSE);
        if (range.to_ns <= layout->state->range.to_ns)
            add_cased_line(scene, theme, (RlPoint){label->right, panel.y},
                           (RlPoint){label->right, panel.y + panel.height}, TRUE);
    }
    if (label->note->kind != RL_NOTE_CALLOUT && range.from_ns >= layout->state->range.from_ns)
        add_cased_line(scene, theme, (RlPoint){label->left, panel.y},
                       (RlPoint){label->left, panel.y + panel.height}, TRUE);
    if (label->box.width > 0)
        add_cased_line(scene, theme, label->anchor, get_nearest(label->box, label->anchor), FALSE);
    if (label->note->kind == RL_NOTE_CALLOUT) {
        add_dot(scene, label->anchor, 3.6, theme->ground);
        add_dot(scene, label->anchor, 2.4, theme->ink);
    }
}

static void add_box(RlScene *scene, const RlTheme *theme, const Label *label) {
    const RlRect box = label->box;
    const double edge = rl_scene_get_hairline(scene), font = scene->font_size;
    rl_scene_add_rect(scene, box, theme->ink)->size = 3;
    rl_scene_add_rect(
        scene, (RlRect){box.x + edge, box.y + edge, box.width - 2 * edge, box.height - 2 * edge},
        theme->note)
        ->size = MAX(3 - edge, 0);
    for (guint i = 0; label->lines[i]; i++)
        rl_scene_add_text(scene, (RlPoint){box.x + font / 2, box.y + (0.85 + 1.25 * i) * font},
                          label->lines[i], 0, theme->ink);
}

GArray *rl_note_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout) {
    const GArray *notes = layout->state->notes;
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(Label));
    g_array_set_clear_func(labels, clear_label);
    for (guint i = 0; i < notes->len; i++) {
        Label label;
        if (make_label(scene, layout, &g_array_index(notes, RlNote, i), &label))
            g_array_append_val(labels, label);
    }
    rl_scene_begin_group(scene, "notes", NULL);
    for (guint i = 0; i < labels->len; i++) {
        place_label(scene, layout, labels, i);
        add_pointer(scene, theme, layout, &g_array_index(labels, Label, i));
    }
    for (guint i = 0; i < labels->len; i++)
        if (g_array_index(labels, Label, i).box.width > 0)
            add_box(scene, theme, &g_array_index(labels, Label, i));
    rl_scene_end_group(scene);
    GArray *placed = g_array_new(FALSE, TRUE, sizeof(RlNoteLabel));
    g_array_set_size(placed, notes->len);
    for (guint i = 0; i < notes->len; i++)
        g_array_index(placed, RlNoteLabel, i).why_unseen =
            rl_view_state_check_note(layout->state, &g_array_index(notes, RlNote, i));
    return placed;
}

void rl_note_layer_warn(const GArray *labels, const RlViewState *state, GPtrArray *warnings) {
    for (guint i = 0; i < labels->len; i++) {
        const char *why = g_array_index(labels, RlNoteLabel, i).why_unseen;
        g_autofree char *text = rl_text_dup_short(g_array_index(state->notes, RlNote, i).text, 40);
        if (why)
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("the note “%s” is not drawn: %s"), text, why));
    }
}
