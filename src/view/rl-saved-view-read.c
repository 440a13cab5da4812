#include "base/rl-column.h"
#include "base/rl-error.h"
#include "base/rl-json-reader.h"
#include "base/rl-paths.h"
#include "view/rl-saved-view-private.h"

#include <glib/gi18n.h>

static char *dup_bytes(const RlJsonNode *node) {
    if (!rl_json_is_object(node))
        return g_strdup(rl_json_read_text(node));
    RL_JSON_EXPECT_KEYS(node, "bytes");
    const char *escaped = rl_json_read_text(rl_json_require(RL_JSON_KEY(node, "bytes")));
    char *bytes = g_uri_unescape_string(escaped, NULL);
    if (!bytes)
        rl_json_fail(node, _("each %% must be followed by two hexadecimal digits other than 00"));
    return bytes;
}

static char *dup_path(const RlJsonNode *node, const char *folder) {
    g_autofree char *way = dup_bytes(node);
    if (way && !*way)
        rl_json_fail(node, _("is empty"));
    if (!way || g_path_is_absolute(way))
        return g_steal_pointer(&way);
    /* Tidying goes wrong where ".." follows a link. */
    g_autofree char *exact = g_build_filename(folder, way, NULL);
    g_autofree char *tidy = g_canonicalize_filename(exact, NULL);
    return g_strdup(g_file_test(exact, G_FILE_TEST_EXISTS) && !rl_paths_are_same_file(exact, tidy)
                        ? exact
                        : tidy);
}

static void read_header(const RlJsonNode *root) {
    rl_json_read_word(rl_json_require(RL_JSON_KEY(root, "format")),
                      (const char *const[]){RL_VIEW_MARKER, NULL});
    const RlJsonNode *node = rl_json_require(RL_JSON_KEY(root, "version"));
    const int version = (int)rl_json_read_int(node, 1, INT32_MAX, RL_VIEW_VERSION);
    if (version > RL_VIEW_VERSION)
        rl_json_fail(node, _("%d needs a newer Rankline; this one reads version %d"), version,
                     RL_VIEW_VERSION);
}

static void read_runs(RlSavedView *saved, const RlJsonNode *runs, const char *folder) {
    const size_t n_runs = rl_json_read_length(rl_json_require(runs), RL_MAX_RUNS);
    if (n_runs == 0)
        rl_json_fail(runs, _("must name one run or two"));
    for (size_t r = 0; r < n_runs; r++)
        saved->run_paths[r] = dup_path(RL_JSON_AT(runs, r), folder);
}

static void read_range(RlRange *range, const RlJsonNode *node) {
    RL_JSON_EXPECT_KEYS(node, "from", "to");
    range->from_ns = rl_json_read_time(RL_JSON_KEY(node, "from"), range->from_ns);
    range->to_ns = rl_json_read_time(RL_JSON_KEY(node, "to"), range->to_ns);
    if (range->from_ns >= range->to_ns)
        rl_json_fail(node, _("is empty; “from” must be earlier than “to”"));
}

static RlFilter *read_filter(const RlJsonNode *node) {
    const char *text = rl_json_read_text(node);
    g_autoptr(GError) error = NULL;
    RlFilter *filter = text ? rl_filter_parse(text, NULL, &error) : NULL;
    if (error)
        rl_json_fail(node, "%s", error->message);
    return filter;
}

static int32_t read_int32(const RlJsonNode *node, int32_t fallback) {
    return (int32_t)rl_json_read_int(node, INT32_MIN, INT32_MAX, fallback);
}

static void read_lane(const RlJsonNode *node, int32_t *rank, int32_t *thread) {
    *rank = read_int32(rl_json_require(RL_JSON_KEY(node, "rank")), 0);
    *thread = read_int32(RL_JSON_KEY(node, "thread"), 0);
}

static void read_lane_set(GHashTable *set, const RlJsonNode *lanes, size_t max) {
    for (size_t i = 0; i < rl_json_read_length(lanes, max); i++) {
        int32_t rank, thread;
        RL_JSON_EXPECT_KEYS(RL_JSON_AT(lanes, i), "rank", "thread");
        read_lane(RL_JSON_AT(lanes, i), &rank, &thread);
        g_hash_table_add(set, rl_pair_key((uint32_t)rank, (uint32_t)thread));
    }
}

static void read_layout(RlSavedView *saved, const RlJsonNode *node) {
    RL_JSON_EXPECT_KEYS(node, "arrangement", "expanded", "pinned", "fold_threads", "sort_by",
                        "lane_zoom", "lane_scroll");
    RlLaneChoices *choices = &saved->lane_choices;
    choices->arrangement =
        rl_json_read_word(RL_JSON_KEY(node, "arrangement"), rl_arrangement_names);
    read_lane_set(choices->expanded, RL_JSON_KEY(node, "expanded"), SIZE_MAX);
    read_lane_set(choices->pinned, RL_JSON_KEY(node, "pinned"), RL_MAX_PINNED);
    choices->folds_threads = rl_json_read_boolean(RL_JSON_KEY(node, "fold_threads"));
    choices->sort_by = dup_bytes(RL_JSON_KEY(node, "sort_by"));
    saved->lane_zoom = rl_json_read_double(RL_JSON_KEY(node, "lane_zoom"), 1, RL_MAX_LANE_ZOOM, 1);
    saved->lane_scroll = rl_json_read_double(RL_JSON_KEY(node, "lane_scroll"), 0, 1, 0);
}

static void read_alignment(RlSavedView *saved, const RlJsonNode *node) {
    if (!node->value)
        return;
    const RlAlignmentKind kind = saved->alignment_kind =
        rl_json_read_word(rl_json_require(RL_JSON_KEY(node, "kind")), rl_saved_alignment_names);
    saved->alignment_name = dup_bytes(RL_JSON_KEY(node, "name"));
    if (kind == RL_ALIGN_START || kind == RL_ALIGN_ITERATION) {
        RL_JSON_EXPECT_KEYS(node, "kind", "name");
        return;
    }
    RL_JSON_EXPECT_KEYS(node, "kind", "name", "a", "b");
    if (kind == RL_ALIGN_ITEM)
        rl_json_require(RL_JSON_KEY(node, "name"));
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        saved->meet_ns[r] =
            rl_json_read_time(rl_json_require(RL_JSON_KEY(node, rl_saved_run_names[r])), 0);
}

static guint read_flags(const RlJsonNode *list, const char *const *words, guint fallback) {
    guint flags = 0;
    for (size_t i = 0; i < rl_json_read_length(list, SIZE_MAX); i++)
        flags |= 1U << rl_json_read_word(RL_JSON_AT(list, i), words);
    return list->value ? flags : fallback;
}

/* 0 for none. */
static RlColor read_color(const RlJsonNode *node) {
    const char *text = rl_json_read_text(node);
    guint64 rgb;
    if (text && strlen(text) == 7 && *text == '#' &&
        g_ascii_string_to_unsigned(text + 1, 16, 0, 0xffffff, &rgb, NULL))
        return 0xff000000 | (RlColor)rgb;
    if (text)
        rl_json_fail(node, _("must be a colour such as “#0072b2”"));
    return 0;
}

static void read_named_choice(RlLook *look, const RlJsonNode *node) {
    RL_JSON_EXPECT_KEYS(node, "name", "color", "hidden");
    g_autofree char *name = dup_bytes(rl_json_require(RL_JSON_KEY(node, "name")));
    const RlColor color = read_color(RL_JSON_KEY(node, "color"));
    const RlJsonNode *hidden = RL_JSON_KEY(node, "hidden");
    if (name && color)
        rl_look_set_color(look, name, color);
    if (name && hidden->value)
        rl_look_set_hidden(look, name, rl_json_read_boolean(hidden));
}

static void read_look(RlLook *look, const RlJsonNode *node) {
    RL_JSON_EXPECT_KEYS(node, "by", "hidden_families", "categories");
    look->coloring = rl_json_read_word(RL_JSON_KEY(node, "by"), rl_saved_coloring_names);
    look->hidden_families =
        read_flags(RL_JSON_KEY(node, "hidden_families"), rl_saved_family_names, 0);
    const RlJsonNode *categories = RL_JSON_KEY(node, "categories");
    for (size_t i = 0; i < rl_json_read_length(categories, SIZE_MAX); i++)
        read_named_choice(look, RL_JSON_AT(categories, i));
}

static void read_arrows(RlSavedView *saved, const RlJsonNode *node) {
    RlArrowLimits *limits = &saved->arrow_limits;
    saved->hides_arrows = rl_json_read_boolean(RL_JSON_KEY(node, "hidden"));
    RL_JSON_EXPECT_KEYS(node, "hidden", "min_tag", "max_tag", "min_bytes", "max_bytes");
    *limits = (RlArrowLimits){
        read_int32(RL_JSON_KEY(node, "min_tag"), INT32_MIN),
        read_int32(RL_JSON_KEY(node, "max_tag"), INT32_MAX),
        rl_json_read_int(RL_JSON_KEY(node, "min_bytes"), INT64_MIN, INT64_MAX, INT64_MIN),
        rl_json_read_int(RL_JSON_KEY(node, "max_bytes"), INT64_MIN, INT64_MAX, INT64_MAX)};
    if (limits->min_tag > limits->max_tag || limits->min_bytes > limits->max_bytes)
        rl_json_fail(node, _("a minimum is above its maximum"));
}

static void read_wait_marks(RlWaitMarks *marks, const RlJsonNode *node) {
    RL_JSON_EXPECT_KEYS(node, "shaded", "critical_path", "why");
    marks->shades_waits = rl_json_read_boolean(RL_JSON_KEY(node, "shaded"));
    marks->shows_path = rl_json_read_boolean(RL_JSON_KEY(node, "critical_path"));
    const RlJsonNode *why = RL_JSON_KEY(node, "why");
    if (!why->value)
        return;
    RL_JSON_EXPECT_KEYS(why, "run", "time", "rank", "thread");
    marks->why =
        (RlQuestion){.is_asked = TRUE,
                     .run = rl_json_read_word(RL_JSON_KEY(why, "run"), rl_saved_run_names),
                     .time_ns = rl_json_read_time(rl_json_require(RL_JSON_KEY(why, "time")), 0)};
    read_lane(why, &marks->why.rank, &marks->why.thread);
}

static double read_label_offset(const RlJsonNode *label, const char *key) {
    return rl_json_read_double(RL_JSON_KEY(label, key), -RL_MAX_LABEL_OFFSET, RL_MAX_LABEL_OFFSET,
                               0);
}

static void read_note(GArray *notes, const RlJsonNode *node) {
    RlNote note = {
        .kind = rl_json_read_word(rl_json_require(RL_JSON_KEY(node, "kind")), rl_note_kind_names)};
    const gboolean is_span = note.kind == RL_NOTE_SPAN;
    if (is_span) {
        RL_JSON_EXPECT_KEYS(node, "kind", "run", "text", "color", "label", "from", "to");
    } else if (note.kind == RL_NOTE_LINE) {
        RL_JSON_EXPECT_KEYS(node, "kind", "run", "text", "color", "label", "time");
    } else {
        RL_JSON_EXPECT_KEYS(node, "kind", "run", "text", "color", "label", "time", "rank", "thread",
                            "row");
        read_lane(node, &note.rank, &note.thread);
        note.row = (int32_t)rl_json_read_int(RL_JSON_KEY(node, "row"), 0, INT16_MAX, 0);
    }
    note.run = rl_json_read_word(RL_JSON_KEY(node, "run"), rl_saved_run_names);
    note.range.from_ns =
        rl_json_read_time(rl_json_require(RL_JSON_KEY(node, is_span ? "from" : "time")), 0);
    note.range.to_ns =
        rl_json_read_time(rl_json_require(RL_JSON_KEY(node, is_span ? "to" : "time")), 0);
    if (note.range.to_ns < note.range.from_ns)
        rl_json_fail(node, _("the span ends before it starts"));
    note.color = rl_json_read_word(RL_JSON_KEY(node, "color"), rl_note_color_names);
    const RlJsonNode *label = RL_JSON_KEY(node, "label");
    RL_JSON_EXPECT_KEYS(label, "dx", "dy");
    note.is_placed = label->value != NULL;
    note.label_dx = read_label_offset(label, "dx");
    note.label_dy = read_label_offset(label, "dy");
    char *text = dup_bytes(RL_JSON_KEY(node, "text"));
    note.text = text ? text : g_strdup("");
    g_array_append_val(notes, note);
}

static char *dup_dpi(const RlJsonNode *node) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(rl_json_is_number(node)
                        ? g_ascii_dtostr(digits, sizeof digits,
                                         rl_json_read_double(node, -HUGE_VAL, HUGE_VAL, 0))
                        : rl_json_read_text(node));
}

static void read_figure(RlFigureOptions *figure, const RlJsonNode *node) {
    RL_JSON_EXPECT_KEYS(node, "size", "dpi", "title", "theme", "parts");
    figure->size = g_strdup(rl_json_read_text(RL_JSON_KEY(node, "size")));
    figure->dpi = dup_dpi(RL_JSON_KEY(node, "dpi"));
    figure->title = dup_bytes(RL_JSON_KEY(node, "title"));
    figure->scheme = rl_json_read_word(RL_JSON_KEY(node, "theme"), rl_scheme_names);
    figure->parts = read_flags(RL_JSON_KEY(node, "parts"), rl_figure_part_names, figure->parts);
    g_autoptr(GError) error = NULL;
    if (!rl_figure_size_parse(&(RlFigureSize){0}, figure->size, figure->dpi, &error))
        rl_json_fail(node, "%s", error->message);
}

static void read_root(RlSavedView *saved, const RlJsonNode *root) {
    read_header(root);
    RL_JSON_EXPECT_KEYS(root, "format", "version", "draft_of", "runs", "range", "filter", "layout",
                        "alignment", "colors", "search", "arrows", "waits", "notes", "figure");
    g_autofree char *folder = rl_paths_dup_real_folder(saved->path);
    saved->draft_of = dup_path(RL_JSON_KEY(root, "draft_of"), folder);
    read_runs(saved, RL_JSON_KEY(root, "runs"), folder);
    read_range(&saved->range, RL_JSON_KEY(root, "range"));
    saved->filter = read_filter(RL_JSON_KEY(root, "filter"));
    read_layout(saved, RL_JSON_KEY(root, "layout"));
    read_alignment(saved, RL_JSON_KEY(root, "alignment"));
    read_look(&saved->look, RL_JSON_KEY(root, "colors"));
    g_autofree char *search = dup_bytes(RL_JSON_KEY(root, "search"));
    rl_look_set_search(&saved->look, search);
    read_arrows(saved, RL_JSON_KEY(root, "arrows"));
    read_wait_marks(&saved->wait_marks, RL_JSON_KEY(root, "waits"));
    const RlJsonNode *notes = RL_JSON_KEY(root, "notes");
    for (size_t i = 0; i < rl_json_read_length(notes, RL_MAX_NOTES); i++)
        read_note(saved->notes, RL_JSON_AT(notes, i));
    read_figure(&saved->figure, RL_JSON_KEY(root, "figure"));
}

static gboolean read_source(RlSavedView *saved, const RlSource *source, GError **error) {
    if (source->size > RL_MAX_VIEW_BYTES) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("the file is larger than %d MiB"),
                    RL_MAX_VIEW_MIB);
        return FALSE;
    }
    g_autofree char *text = g_malloc0((size_t)source->size + 1);
    const gssize length = rl_source_read(source, 0, text, (size_t)source->size, error);
    g_autoptr(RlJsonReader) reader =
        length < 0 ? NULL : rl_json_reader_new(text, (size_t)length, saved->warnings, error);
    if (!reader)
        return FALSE;
    const RlJsonNode root = rl_json_reader_get_root(reader);
    read_root(saved, &root);
    return rl_json_reader_finish(reader, error);
}

RlSavedView *rl_saved_view_read(const char *path, GError **error) {
    g_autoptr(RlSavedView) saved = rl_saved_view_new();
    saved->path = g_strdup(path);
    g_autoptr(RlSource) source = rl_source_open(path, error);
    if (source && read_source(saved, source, error))
        return g_steal_pointer(&saved);
    g_prefix_error(error, "%s: ", _("cannot be read as a saved view"));
    rl_error_prefix_path(error, path);
    return NULL;
}
