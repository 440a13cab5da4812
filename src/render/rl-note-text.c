#include "render/rl-note-text.h"

#include "base/rl-text.h"

enum { MAX_CHARS = 600 };

double rl_note_text_get_height(const RlScene *scene, guint n_lines) {
    return (n_lines * RL_NOTE_LINE_HEIGHT + 0.4) * scene->font_size;
}

char *rl_note_text_dup(const RlNote *note) {
    g_autofree char *text = rl_text_dup_short(note->text, MAX_CHARS);
    g_autofree char *length = rl_time_dup_duration(note->range.to_ns - note->range.from_ns);
    return note->kind != RL_NOTE_SPAN ? g_steal_pointer(&text)
           : *text                    ? g_strdup_printf("%s (%s)", text, length)
                                      : g_steal_pointer(&length);
}

static gboolean is_whole(const char *text, GStrv lines) {
    const guint n_lines = g_strv_length(lines);
    return n_lines > 0 && g_str_has_suffix(text, lines[n_lines - 1]);
}

void rl_note_text_wrap(RlScene *scene, const RlNote *note, double width, guint max_lines,
                       RlNoteLabel *label) {
    g_autofree char *text = g_strchomp(rl_note_text_dup(note));
    label->lines = rl_scene_dup_wrapped(scene, text, 0, width, max_lines);
    label->is_cut = !is_whole(text, label->lines);
    if (label->is_cut && note->kind == RL_NOTE_SPAN && *note->text) {
        const char *length = g_strrstr(text, " (");
        g_autofree char *words = g_strndup(text, (gsize)(length - text));
        g_strfreev(label->lines);
        label->lines = rl_scene_dup_wrapped(scene, words, 0, width, max_lines);
        char **last = &label->lines[g_strv_length(label->lines) - 1];
        g_autofree char *start =
            rl_scene_dup_fitted(scene, *last, 0, width - rl_scene_measure(scene, length, 0));
        g_free(*last);
        *last = g_strconcat(start ? start : "…", length, NULL);
    }
    label->box = (RlRect){0, 0, 0, rl_note_text_get_height(scene, g_strv_length(label->lines))};
    for (GStrv line = label->lines; *line; line++)
        label->box.width = MAX(label->box.width, rl_scene_measure(scene, *line, 0) +
                                                     2 * RL_NOTE_PADDING * scene->font_size);
}
