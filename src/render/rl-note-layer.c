#include "render/rl-note-layer.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { REACH_PX = 5 };

RlColor rl_note_get_color(RlNoteColor color, const RlTheme *theme) {
    static const RlColor on_light[] = {0,          0xffc01c28, 0xffa84d00,
                                       0xff14703f, 0xff1a5fb4, 0xff813d9c};
    static const RlColor on_dark[] = {0,          0xffff8a80, 0xffffbe6f,
                                      0xff8ff0a4, 0xff99c1f1, 0xffe0a3ea};
    if (color == RL_NOTE_INK || theme->is_grey)
        return theme->ink;
    return (rl_color_get_luma(theme->ground) > 0.5 ? on_light : on_dark)[color];
}

typedef struct {
    RlPoint from, to;
    gboolean is_dashed;
} Stroke;

enum { MAX_STROKES = 4 };

static guint list_strokes(const RlViewState *state, const RlNote *note, const RlNoteLabel *label,
                          Stroke *strokes) {
    const RlRange range = rl_view_state_from_run(state, note->run, note->range);
    const double top = label->is_in_strip ? label->box.y : label->lanes.y,
                 bottom = label->lanes.y + label->lanes.height;
    guint n = 0;
    if (note->kind == RL_NOTE_SPAN)
        strokes[n++] =
            (Stroke){{label->left, label->anchor.y}, {label->right, label->anchor.y}, FALSE};
    if (note->kind != RL_NOTE_CALLOUT && range.from_ns >= state->range.from_ns)
        strokes[n++] =
            (Stroke){{label->left, top}, {label->left, bottom}, note->kind == RL_NOTE_SPAN};
    if (note->kind == RL_NOTE_SPAN && range.to_ns <= state->range.to_ns)
        strokes[n++] = (Stroke){{label->right, top}, {label->right, bottom}, TRUE};
    strokes[n].is_dashed = FALSE;
    return n + (guint)rl_note_label_get_leader(label, note->kind, &strokes[n].from, &strokes[n].to);
}

gboolean rl_note_layer_strikes(const GArray *labels, const RlViewState *state, RlRect text) {
    for (guint i = 0; i < labels->len; i++) {
        const RlNoteLabel *label = &g_array_index(labels, RlNoteLabel, i);
        const RlNote *note = &g_array_index(state->notes, RlNote, i);
        Stroke strokes[MAX_STROKES];
        if (label->why_unseen)
            continue;
        if ((label->box.width > 0 && rl_rects_meet(label->box, text, 1)) ||
            (note->kind == RL_NOTE_CALLOUT &&
             rl_line_meets_rect(label->anchor, label->anchor, text, 3)))
            return TRUE;
        for (guint k = list_strokes(state, note, label, strokes); k-- > 0;)
            if (rl_line_meets_rect(strokes[k].from, strokes[k].to, text, 1))
                return TRUE;
    }
    return FALSE;
}

static void add_dot(RlScene *scene, RlPoint at, double radius, RlColor color) {
    rl_scene_add_rect(scene, (RlRect){at.x - radius, at.y - radius, 2 * radius, 2 * radius}, color)
        ->size = radius;
}

/* A line lies on a wider one in the ground's colour, and so shows on any state. */
static void add_pointer(RlScene *scene, const RlTheme *theme, const RlViewState *state,
                        const RlNote *note, const RlNoteLabel *label) {
    const RlColor color = rl_note_get_color(note->color, theme);
    const double width = MAX(0.1 * scene->font_size, 1), head = 0.5 * scene->font_size;
    Stroke strokes[MAX_STROKES];
    const guint n_strokes = list_strokes(state, note, label, strokes);
    for (guint i = 0; i < n_strokes; i++)
        rl_scene_add_line(scene, strokes[i].from, strokes[i].to, 2.4 * width,
                          rl_color_with_alpha(theme->ground, 0.85));
    if (note->kind == RL_NOTE_CALLOUT)
        add_dot(scene, label->anchor, 3.2 * width, theme->ground);
    for (guint i = 0; i < n_strokes; i++) {
        const double x = strokes[i].from.x, y = label->anchor.y,
                     back = x + (x == label->left ? head : -head);
        rl_scene_add_line(scene, strokes[i].from, strokes[i].to, width, color)->is_dashed =
            strokes[i].is_dashed;
        if (strokes[i].is_dashed && label->right - label->left > 2.5 * head)
            rl_scene_add_triangle(scene, (RlPoint){x, y}, (RlPoint){back, y - head / 2},
                                  (RlPoint){back, y + head / 2}, color);
    }
    if (note->kind == RL_NOTE_CALLOUT)
        add_dot(scene, label->anchor, 2.2 * width, color);
}

static void add_box(RlScene *scene, const RlTheme *theme, const RlNote *note,
                    const RlNoteLabel *label) {
    const RlRect box = label->box;
    const RlColor color = rl_note_get_color(note->color, theme);
    const double edge = rl_scene_get_hairline(scene), font = scene->font_size, radius = 0.22 * font;
    rl_scene_add_rect(scene, box, color)->size = radius;
    rl_scene_add_rect(
        scene, (RlRect){box.x + edge, box.y + edge, box.width - 2 * edge, box.height - 2 * edge},
        theme->note)
        ->size = MAX(radius - edge, 0);
    for (guint i = 0; label->lines[i]; i++)
        rl_scene_add_text(scene,
                          (RlPoint){box.x + RL_NOTE_PADDING * font,
                                    box.y + (0.2 + RL_NOTE_LINE_HEIGHT * (i + 0.5)) * font},
                          label->lines[i], 0, color);
}

GArray *rl_note_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                           const GArray *lit) {
    const RlViewState *state = layout->state;
    GArray *labels = rl_note_labels_place(scene, layout, lit);
    rl_scene_begin_group(scene, "notes", NULL);
    for (guint i = 0; i < labels->len; i++)
        if (!g_array_index(labels, RlNoteLabel, i).why_unseen)
            add_pointer(scene, theme, state, &g_array_index(state->notes, RlNote, i),
                        &g_array_index(labels, RlNoteLabel, i));
    for (guint i = 0; i < labels->len; i++) {
        if (g_array_index(labels, RlNoteLabel, i).box.width == 0)
            continue;
        rl_scene_begin_group(scene, "note-label", NULL);
        add_box(scene, theme, &g_array_index(state->notes, RlNote, i),
                &g_array_index(labels, RlNoteLabel, i));
        rl_scene_end_group(scene);
    }
    rl_scene_end_group(scene);
    return labels;
}

void rl_note_layer_warn(const GArray *labels, const RlViewState *state, GPtrArray *warnings) {
    for (guint i = 0; i < labels->len; i++) {
        const RlNoteLabel *label = &g_array_index(labels, RlNoteLabel, i);
        const RlNote *note = &g_array_index(state->notes, RlNote, i);
        g_autofree char *text = *note->text ? rl_text_dup_short(note->text, 40)
                                            : rl_note_dup_place(note, state->n_runs);
        if (label->why_unseen)
            g_ptr_array_add(warnings, g_strdup_printf(_("the note “%s” is not drawn: %s"), text,
                                                      label->why_unseen));
        else if (label->lacks_room || label->is_cut)
            g_ptr_array_add(
                warnings,
                g_strdup_printf(
                    label->is_cut
                        ? _("the note “%s” is cut short: shorten it or enlarge the figure")
                        : _("the note “%s” has no room for its label: enlarge the figure"),
                    text));
    }
}

static RlNoteGrip pick(const RlViewState *state, const RlNote *note, const RlNoteLabel *label,
                       RlPoint at) {
    const RlRect point = {at.x, at.y, 0, 0};
    if (note->kind == RL_NOTE_CALLOUT)
        return rl_line_meets_rect(label->anchor, label->anchor, point, REACH_PX + 2) ? RL_GRIP_WHOLE
                                                                                     : RL_GRIP_NONE;
    Stroke strokes[MAX_STROKES];
    RlPoint from, to;
    const guint n_strokes = list_strokes(state, note, label, strokes) -
                            (guint)rl_note_label_get_leader(label, note->kind, &from, &to);
    for (guint i = n_strokes; i-- > 0;)
        if (rl_line_meets_rect(strokes[i].from, strokes[i].to, point, REACH_PX))
            return !strokes[i].is_dashed    ? RL_GRIP_WHOLE
                   : at.x < label->anchor.x ? RL_GRIP_START
                                            : RL_GRIP_END;
    return RL_GRIP_NONE;
}

RlNoteGrip rl_note_layer_pick(const GArray *labels, const RlViewState *state, RlPoint at,
                              int32_t *index) {
    for (*index = (int32_t)labels->len - 1; *index >= 0; --*index)
        if (rl_rect_contains(g_array_index(labels, RlNoteLabel, *index).box, at.x, at.y))
            return RL_GRIP_LABEL;
    for (*index = (int32_t)labels->len - 1; *index >= 0; --*index) {
        const RlNoteLabel *label = &g_array_index(labels, RlNoteLabel, *index);
        const RlNoteGrip grip =
            label->why_unseen
                ? RL_GRIP_NONE
                : pick(state, &g_array_index(state->notes, RlNote, *index), label, at);
        if (grip != RL_GRIP_NONE)
            return grip;
    }
    return RL_GRIP_NONE;
}

void rl_note_layer_add_highlight(RlScene *scene, const RlNoteLabel *label, RlNoteKind kind,
                                 RlColor accent) {
    if (label->why_unseen)
        return;
    const RlRect box = label->box;
    const RlRect sides[] = {{box.x - 2, box.y - 2, box.width + 4, 2},
                            {box.x - 2, box.y + box.height, box.width + 4, 2},
                            {box.x - 2, box.y, 2, box.height},
                            {box.x + box.width, box.y, 2, box.height}};
    for (size_t i = 0; box.width > 0 && i < G_N_ELEMENTS(sides); i++)
        rl_scene_add_rect(scene, sides[i], accent);
    const double y =
        kind == RL_NOTE_CALLOUT ? label->anchor.y : label->lanes.y + label->lanes.height / 2;
    for (int32_t side = 0; side <= (kind == RL_NOTE_SPAN); side++) {
        add_dot(scene, (RlPoint){side ? label->right : label->left, y}, 6, 0xffffffff);
        add_dot(scene, (RlPoint){side ? label->right : label->left, y}, 4.5, accent);
    }
}
