/* Keys come in a fixed order and sets are sorted, so that a view gives the same bytes each time.
 * What a new view has anyway is left out. */
#include "base/rl-column.h"
#include "base/rl-error.h"
#include "base/rl-json.h"
#include "base/rl-paths.h"
#include "formats/rl-output.h"
#include "view/rl-saved-view-private.h"

#include <glib/gi18n.h>

/* JSON holds only Unicode, so other bytes are percent-encoded in an object. */
static void add_bytes(RlJson *json, const char *key, const char *bytes) {
    if (!bytes)
        return;
    if (g_utf8_validate(bytes, -1, NULL)) {
        rl_json_add_text(json, key, bytes);
        return;
    }
    g_autofree char *escaped = g_uri_escape_string(bytes, "/ ", FALSE);
    rl_json_open_object(json, key);
    rl_json_add_text(json, "bytes", escaped);
    rl_json_close_object(json);
}

/* The way that the user sees is kept if it leads there, so that a folder with a link to its data
 * can be moved. Where ".." would climb out of a link, the real folders decide. */
static char *dup_way(const char *view_path, const char *path) {
    g_autofree char *seen_folder = g_path_get_dirname(view_path);
    g_autofree char *real_folder = rl_paths_dup_real_folder(view_path);
    g_autofree char *way = rl_paths_dup_relative(seen_folder, path);
    g_autofree char *reached = g_build_filename(real_folder, way, NULL);
    if (rl_paths_are_same_file(reached, path))
        return g_steal_pointer(&way);
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real_parent = realpath(parent, NULL);
    g_autofree char *real = g_build_filename(real_parent ? real_parent : parent, name, NULL);
    return rl_paths_dup_relative(real_folder, real);
}

static void add_path(RlJson *json, const char *key, const char *view_path, const char *path) {
    g_autofree char *way = path ? dup_way(view_path, path) : NULL;
    add_bytes(json, key, way);
}

static void add_range(RlJson *json, RlRange range) {
    if (range.from_ns == RL_RANGE_ALL.from_ns && range.to_ns == RL_RANGE_ALL.to_ns)
        return;
    rl_json_open_object(json, "range");
    if (range.from_ns > RL_RANGE_ALL.from_ns)
        rl_json_add_seconds(json, "from", range.from_ns);
    if (range.to_ns < RL_RANGE_ALL.to_ns)
        rl_json_add_seconds(json, "to", range.to_ns);
    rl_json_close_object(json);
}

static void add_lane(RlJson *json, int32_t rank, int32_t thread) {
    rl_json_add_int(json, "rank", rank);
    if (thread != 0)
        rl_json_add_int(json, "thread", thread);
}

static gint compare_lanes(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

static void add_lane_set(RlJson *json, const char *key, GHashTable *set) {
    g_autoptr(GList) lanes = g_list_sort(g_hash_table_get_keys(set), compare_lanes);
    if (!lanes)
        return;
    rl_json_open_array(json, key);
    for (const GList *lane = lanes; lane; lane = lane->next) {
        const uint64_t pair = GPOINTER_TO_SIZE(lane->data);
        rl_json_open_object(json, NULL);
        add_lane(json, (int32_t)(pair >> 32), (int32_t)pair);
        rl_json_close_object(json);
    }
    rl_json_close_array(json);
}

static void add_layout(RlJson *json, const RlSavedView *saved) {
    const RlLaneChoices *choices = &saved->lane_choices;
    rl_json_open_object(json, "layout");
    rl_json_add_text(json, "arrangement", rl_arrangement_names[choices->arrangement]);
    add_lane_set(json, "expanded", choices->expanded);
    add_lane_set(json, "pinned", choices->pinned);
    if (choices->folds_threads)
        rl_json_add_boolean(json, "fold_threads", TRUE);
    add_bytes(json, "sort_by", choices->sort_by);
    if (saved->lane_zoom > 1) {
        rl_json_add_double(json, "lane_zoom", saved->lane_zoom);
        rl_json_add_double(json, "lane_scroll", saved->lane_scroll);
    }
    rl_json_close_object(json);
}

static void add_alignment(RlJson *json, const RlSavedView *saved) {
    if (saved->alignment_kind == RL_ALIGN_START)
        return;
    rl_json_open_object(json, "alignment");
    rl_json_add_text(json, "kind", rl_saved_alignment_names[saved->alignment_kind]);
    add_bytes(json, "name", saved->alignment_name);
    for (guint r = 0; r < RL_MAX_RUNS && saved->alignment_kind != RL_ALIGN_ITERATION; r++)
        rl_json_add_seconds(json, rl_saved_run_names[r],
                            CLAMP(saved->meet_ns[r], -RL_TIME_LIMIT_NS, RL_TIME_LIMIT_NS));
    rl_json_close_object(json);
}

static void add_flags(RlJson *json, const char *key, const char *const *words, guint flags) {
    rl_json_open_array(json, key);
    for (guint i = 0; words[i]; i++)
        if (flags >> i & 1)
            rl_json_add_text(json, NULL, words[i]);
    rl_json_close_array(json);
}

static void add_named_choices(RlJson *json, const RlLook *look) {
    g_autoptr(GList) names = g_list_sort(
        g_list_concat(g_hash_table_get_keys(look->colors), g_hash_table_get_keys(look->exceptions)),
        (GCompareFunc)g_strcmp0);
    if (!names)
        return;
    rl_json_open_array(json, "categories");
    for (const GList *name = names; name; name = name->next) {
        if (name->prev && g_str_equal(name->prev->data, name->data))
            continue;
        const RlColor color = GPOINTER_TO_UINT(g_hash_table_lookup(look->colors, name->data));
        g_autofree char *digits = color ? g_strdup_printf("#%06x", color & 0xffffff) : NULL;
        rl_json_open_object(json, NULL);
        add_bytes(json, "name", name->data);
        add_bytes(json, "color", digits);
        if (g_hash_table_contains(look->exceptions, name->data))
            rl_json_add_boolean(json, "hidden", rl_look_is_hidden(look, name->data));
        rl_json_close_object(json);
    }
    rl_json_close_array(json);
}

static void add_look(RlJson *json, const RlLook *look) {
    rl_json_open_object(json, "colors");
    rl_json_add_text(json, "by", rl_saved_coloring_names[look->coloring]);
    if (look->hidden_families != 0)
        add_flags(json, "hidden_families", rl_saved_family_names, look->hidden_families);
    add_named_choices(json, look);
    rl_json_close_object(json);
    add_bytes(json, "search", look->search);
}

static void add_arrows(RlJson *json, const RlArrowLimits *limits, gboolean are_hidden) {
    if (rl_arrow_limits_are_none(limits) && !are_hidden)
        return;
    rl_json_open_object(json, "arrows");
    if (are_hidden)
        rl_json_add_boolean(json, "hidden", TRUE);
    if (limits->min_tag != INT32_MIN)
        rl_json_add_int(json, "min_tag", limits->min_tag);
    if (limits->max_tag != INT32_MAX)
        rl_json_add_int(json, "max_tag", limits->max_tag);
    if (limits->min_bytes != INT64_MIN)
        rl_json_add_int(json, "min_bytes", limits->min_bytes);
    if (limits->max_bytes != INT64_MAX)
        rl_json_add_int(json, "max_bytes", limits->max_bytes);
    rl_json_close_object(json);
}

static void add_wait_marks(RlJson *json, const RlWaitMarks *marks) {
    if (!marks->shades_waits && !marks->shows_path && !marks->why.is_asked)
        return;
    rl_json_open_object(json, "waits");
    if (marks->shades_waits)
        rl_json_add_boolean(json, "shaded", TRUE);
    if (marks->shows_path)
        rl_json_add_boolean(json, "critical_path", TRUE);
    if (marks->why.is_asked) {
        rl_json_open_object(json, "why");
        rl_json_add_text(json, "run", rl_saved_run_names[marks->why.run]);
        rl_json_add_seconds(json, "time", marks->why.time_ns);
        add_lane(json, marks->why.rank, marks->why.thread);
        rl_json_close_object(json);
    }
    rl_json_close_object(json);
}

static void add_note(RlJson *json, const RlNote *note) {
    rl_json_open_object(json, NULL);
    rl_json_add_text(json, "kind", rl_note_kind_names[note->kind]);
    rl_json_add_text(json, "run", rl_saved_run_names[note->run]);
    rl_json_add_seconds(json, note->kind == RL_NOTE_SPAN ? "from" : "time", note->range.from_ns);
    if (note->kind == RL_NOTE_SPAN)
        rl_json_add_seconds(json, "to", note->range.to_ns);
    if (note->kind == RL_NOTE_CALLOUT)
        add_lane(json, note->rank, note->thread);
    if (note->kind == RL_NOTE_CALLOUT && note->row > 0)
        rl_json_add_int(json, "row", note->row);
    add_bytes(json, "text", note->text);
    if (note->color != RL_NOTE_INK)
        rl_json_add_text(json, "color", rl_note_color_names[note->color]);
    if (note->is_placed) {
        rl_json_open_object(json, "label");
        rl_json_add_double(json, "dx", note->label_dx);
        rl_json_add_double(json, "dy", note->label_dy);
        rl_json_close_object(json);
    }
    rl_json_close_object(json);
}

static void add_figure(RlJson *json, const RlFigureOptions *figure) {
    rl_json_open_object(json, "figure");
    /* A half-typed size would make the whole file unreadable. */
    if (rl_figure_size_parse(&(RlFigureSize){0}, figure->size, figure->dpi, NULL)) {
        add_bytes(json, "size", figure->size);
        add_bytes(json, "dpi", figure->dpi);
    }
    add_bytes(json, "title", figure->title);
    rl_json_add_text(json, "theme", rl_scheme_names[figure->scheme]);
    add_flags(json, "parts", rl_figure_part_names, figure->parts);
    rl_json_close_object(json);
}

static GBytes *encode(const RlSavedView *saved, const char *path) {
    GString *text = g_string_new(NULL);
    g_autoptr(RlJson) json = rl_json_new_for_string(text);
    rl_json_open_object(json, NULL);
    rl_json_add_text(json, "format", RL_VIEW_MARKER);
    rl_json_add_int(json, "version", RL_VIEW_VERSION);
    add_path(json, "draft_of", path, saved->draft_of);
    rl_json_open_array(json, "runs");
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        add_path(json, NULL, path, saved->run_paths[r]);
    rl_json_close_array(json);
    add_range(json, saved->range);
    if (!rl_filter_is_empty(saved->filter))
        rl_json_add_text(json, "filter", rl_filter_get_text(saved->filter));
    add_layout(json, saved);
    add_alignment(json, saved);
    add_look(json, &saved->look);
    add_arrows(json, &saved->arrow_limits, saved->hides_arrows);
    add_wait_marks(json, &saved->wait_marks);
    if (saved->notes->len > 0) {
        rl_json_open_array(json, "notes");
        for (guint i = 0; i < saved->notes->len; i++)
            add_note(json, &g_array_index(saved->notes, RlNote, i));
        rl_json_close_array(json);
    }
    add_figure(json, &saved->figure);
    rl_json_close_object(json);
    return g_string_free_to_bytes(text);
}

gboolean rl_saved_view_matches(const RlSavedView *stored, const RlSavedView *other) {
    RlSavedView alike = *other;
    alike.figure = stored->figure;
    g_autoptr(GBytes) a = encode(stored, stored->path), b = encode(&alike, stored->path);
    return g_bytes_equal(a, b);
}

gboolean rl_saved_view_write(const RlSavedView *saved, const char *path, GError **error) {
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        if (!rl_output_check_input(path, saved->run_paths[r], error))
            return FALSE;
    if (!rl_saved_view_check_path(path, error))
        return FALSE;
    g_autoptr(GBytes) bytes = encode(saved, path);
    if (g_bytes_get_size(bytes) <= RL_MAX_VIEW_BYTES)
        return rl_output_write(path, bytes, error);
    g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                _("the view would be larger than %d MiB; shorten its notes"), RL_MAX_VIEW_MIB);
    rl_error_prefix_path(error, path);
    return FALSE;
}
