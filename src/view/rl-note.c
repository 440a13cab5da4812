#include "view/rl-note.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <string.h>

const char *const rl_note_kind_names[] = {"callout", "line", "span", NULL};
const char *const rl_note_color_names[] = {"ink", "red", "orange", "green", "blue", "purple", NULL};

static void clear_note(gpointer note) { g_free(((RlNote *)note)->text); }

GArray *rl_notes_new(void) {
    GArray *notes = g_array_new(FALSE, TRUE, sizeof(RlNote));
    g_array_set_clear_func(notes, clear_note);
    return notes;
}

GArray *rl_notes_copy(const GArray *notes) {
    GArray *copy = rl_notes_new();
    for (guint i = 0; i < notes->len; i++)
        rl_notes_add(copy, &g_array_index(notes, RlNote, i));
    return copy;
}

void rl_notes_add(GArray *notes, const RlNote *note) {
    RlNote copy = *note;
    copy.text = g_strdup(note->text);
    g_array_append_val(notes, copy);
}

gboolean rl_notes_equal(const GArray *a, const GArray *b) {
    for (guint i = 0; a->len == b->len && i < a->len; i++) {
        const RlNote *x = &g_array_index(a, RlNote, i), *y = &g_array_index(b, RlNote, i);
        if (x->kind != y->kind || x->run != y->run || x->range.from_ns != y->range.from_ns ||
            x->range.to_ns != y->range.to_ns || x->rank != y->rank || x->thread != y->thread ||
            x->color != y->color || x->is_placed != y->is_placed || x->label_dx != y->label_dx ||
            x->label_dy != y->label_dy || !g_str_equal(x->text, y->text))
            return FALSE;
    }
    return a->len == b->len;
}

static gboolean parse_lane(const char *text, RlNote *note, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ".", 2);
    gint64 rank, thread = 0;
    if (!parts[0] ||
        !g_ascii_string_to_signed(g_strstrip(parts[0]), 10, 0, INT32_MAX, &rank, NULL) ||
        (parts[1] &&
         !g_ascii_string_to_signed(g_strstrip(parts[1]), 10, 0, INT32_MAX, &thread, NULL))) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_SYNTAX,
            _("after “@”, type a rank such as 5, or a rank and thread such as 5.1"));
        return FALSE;
    }
    note->kind = RL_NOTE_CALLOUT;
    note->rank = (int32_t)rank;
    note->thread = (int32_t)thread;
    return TRUE;
}

static gboolean parse_place(char *place, RlNote *note, GError **error) {
    char *lane = strchr(place, '@'), *end = strstr(place, "..");
    if (lane && end) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("a span crosses all lanes, so it takes no “@”"));
        return FALSE;
    }
    if (lane || end)
        *(lane ? lane : end) = '\0';
    note->kind = end ? RL_NOTE_SPAN : RL_NOTE_LINE;
    if (!rl_time_parse(place, &note->range.from_ns, error) ||
        !rl_time_parse(end ? end + 2 : place, &note->range.to_ns, error))
        return FALSE;
    if (note->range.to_ns < note->range.from_ns) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX, _("the span ends before it starts"));
        return FALSE;
    }
    return !lane || parse_lane(lane + 1, note, error);
}

static const char *skip_run(const char *text) {
    return text +
           (g_ascii_strncasecmp(text, "a:", 2) == 0 || g_ascii_strncasecmp(text, "b:", 2) == 0 ? 2
                                                                                               : 0);
}

gboolean rl_note_parse_place(const char *text, RlNote *note, GError **error) {
    *note = (RlNote){.run = g_ascii_strncasecmp(text, "b:", 2) == 0};
    g_autofree char *place = g_strdup(skip_run(text));
    return parse_place(place, note, error);
}

gboolean rl_notes_parse(GArray *notes, const char *spec, GError **error) {
    RlNote note;
    const char *colon = strchr(skip_run(spec), ':');
    g_autofree char *place = colon ? g_strndup(spec, (gsize)(colon - spec)) : NULL;
    if (!place)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("type TIME:TEXT, TIME@RANK:TEXT or TIME..TIME:TEXT"));
    if (!place || !rl_note_parse_place(place, &note, error)) {
        g_autofree char *shown = rl_text_dup_short(spec, 60);
        g_prefix_error(error, _("note “%s”: "), shown);
        return FALSE;
    }
    note.text = g_strstrip(g_strdup(colon + 1));
    g_array_append_val(notes, note);
    return TRUE;
}
