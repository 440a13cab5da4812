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

gboolean rl_note_equal(const RlNote *a, const RlNote *b) {
    return a->kind == b->kind && a->run == b->run && a->range.from_ns == b->range.from_ns &&
           a->range.to_ns == b->range.to_ns && a->rank == b->rank && a->thread == b->thread &&
           a->row == b->row && a->color == b->color && a->is_placed == b->is_placed &&
           a->label_dx == b->label_dx && a->label_dy == b->label_dy &&
           g_str_equal(a->text, b->text);
}

gboolean rl_notes_equal(const GArray *a, const GArray *b) {
    for (guint i = 0; a->len == b->len && i < a->len; i++)
        if (!rl_note_equal(&g_array_index(a, RlNote, i), &g_array_index(b, RlNote, i)))
            return FALSE;
    return a->len == b->len;
}

static gboolean parse_lane(const char *text, RlNote *note, GError **error) {
    g_autofree char *folded = rl_text_dup_folded(text);
    g_auto(GStrv) parts = g_strsplit(folded, ".", 2);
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

static void append_time(GString *out, int64_t time_ns) {
    rl_time_append_seconds(out, time_ns);
    while (out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
    g_string_truncate(out, out->len - (out->str[out->len - 1] == '.'));
    g_string_append_c(out, 's');
}

char *rl_note_dup_place(const RlNote *note, guint n_runs) {
    GString *out = g_string_new(note->run > 0 ? "b:" : n_runs > 1 ? "a:" : "");
    append_time(out, note->range.from_ns);
    if (note->kind == RL_NOTE_SPAN)
        append_time(g_string_append(out, ".."), note->range.to_ns);
    if (note->kind == RL_NOTE_CALLOUT)
        g_string_append_printf(out, "@%d", note->rank);
    if (note->kind == RL_NOTE_CALLOUT && note->thread != 0)
        g_string_append_printf(out, ".%d", note->thread);
    return g_string_free(out, FALSE);
}

gboolean rl_notes_parse(GArray *notes, const char *spec, GError **error) {
    RlNote note;
    if (notes->len == RL_MAX_NOTES) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("there are more than %d notes"),
                    RL_MAX_NOTES);
        return FALSE;
    }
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
