#include "view/rl-saved-view-private.h"

#include "analysis/rl-iterations.h"
#include "base/rl-error.h"
#include "base/rl-paths.h"
#include "base/rl-text.h"
#include "formats/rl-load.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const rl_arrangement_names[] = {"stacked", "interleaved", "difference", NULL};
const char *const rl_saved_alignment_names[] = {"start", "item", "hand", "iteration", NULL};
const char *const rl_saved_coloring_names[] = {"name", "family", "file", NULL};
const char *const rl_saved_family_names[] = {"own", "send",      "receive", "wait", "collective",
                                             "io",  "one-sided", "other",   NULL};
const char *const rl_saved_run_names[] = {"a", "b", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(rl_saved_family_names) == RL_N_FAMILIES + 1);

RlSavedView *rl_saved_view_new(void) {
    RlSavedView saved = {.range = RL_RANGE_ALL,
                         .lane_zoom = 1,
                         .arrow_limits = RL_ARROW_LIMITS_NONE,
                         .notes = rl_notes_new(),
                         .figure = RL_FIGURE_OPTIONS_INIT,
                         .warnings = g_ptr_array_new_with_free_func(g_free)};
    rl_lane_choices_init(&saved.lane_choices);
    rl_look_init(&saved.look);
    return g_memdup2(&saved, sizeof saved);
}

void rl_saved_view_free(RlSavedView *saved) {
    g_free(saved->path);
    g_free(saved->draft_of);
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        g_free(saved->run_paths[r]);
    g_clear_pointer(&saved->filter, rl_filter_unref);
    rl_lane_choices_clear(&saved->lane_choices);
    g_free(saved->alignment_name);
    rl_look_clear(&saved->look);
    g_array_unref(saved->notes);
    rl_figure_options_clear(&saved->figure);
    g_ptr_array_unref(saved->warnings);
    g_free(saved);
}

static void add_lane(gpointer key, gpointer value G_GNUC_UNUSED, gpointer set) {
    g_hash_table_add(set, key);
}

static void add_name(gpointer name, gpointer value G_GNUC_UNUSED, gpointer set) {
    g_hash_table_add(set, g_strdup(name));
}

static void add_color(gpointer name, gpointer color, gpointer look) {
    rl_look_set_color(look, name, GPOINTER_TO_UINT(color));
}

static void assign_lane_choices(RlLaneChoices *to, const RlLaneChoices *from) {
    rl_lane_choices_clear(to);
    rl_lane_choices_init(to);
    to->arrangement = from->arrangement;
    to->folds_threads = from->folds_threads;
    to->sort_by = g_strdup(from->sort_by);
    g_hash_table_foreach(from->expanded, add_lane, to->expanded);
    g_hash_table_foreach(from->pinned, add_lane, to->pinned);
}

static void assign_look(RlLook *to, const RlLook *from) {
    rl_look_clear(to);
    rl_look_init(to);
    to->coloring = from->coloring;
    to->hidden_families = from->hidden_families;
    rl_look_set_search(to, from->search);
    g_hash_table_foreach(from->colors, add_color, to);
    g_hash_table_foreach(from->exceptions, add_name, to->exceptions);
}

RlSavedView *rl_saved_view_new_from_view(RlView *view) {
    const RlViewState *state = rl_view_get_state(view);
    RlSavedView *saved = rl_saved_view_new();
    for (guint r = 0; r < state->n_runs; r++) {
        saved->run_paths[r] = g_strdup(state->runs[r]->path);
        saved->meet_ns[r] = state->alignment->times_ns[r][0];
    }
    /* A view of whole runs stays whole when they are recorded again. */
    const RlRange whole = rl_view_state_get_whole(state);
    if (state->range.from_ns != whole.from_ns || state->range.to_ns != whole.to_ns)
        saved->range = state->range;
    saved->filter = state->filter ? rl_filter_ref(state->filter) : NULL;
    assign_lane_choices(&saved->lane_choices, rl_view_get_lane_choices(view));
    saved->lane_zoom = state->lane_zoom;
    saved->lane_scroll = state->lane_scroll;
    saved->alignment_kind = state->alignment->kind;
    saved->alignment_name = g_strdup(state->alignment->name);
    assign_look(&saved->look, rl_view_get_look(view));
    saved->arrow_limits = state->arrow_limits;
    saved->hides_arrows = state->hides_arrows;
    saved->wait_marks = state->wait_marks;
    g_array_unref(saved->notes);
    saved->notes = rl_notes_copy(state->notes);
    rl_figure_options_assign(&saved->figure, rl_view_get_figure_options(view));
    return saved;
}

gboolean rl_saved_view_recognize(const char *path) {
    g_autoptr(GError) error = NULL;
    return !rl_run_probe(path, &error) && g_error_matches(error, RL_ERROR, RL_ERROR_VIEW);
}

gboolean rl_saved_view_check_path(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0 ||
        (S_ISREG(status.st_mode) && (status.st_size == 0 || rl_saved_view_recognize(path))))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        _("exists and is not a saved view; give the view another name, such as "
                          "figure.rankline"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

gboolean rl_saved_view_check_notes(const GArray *notes, GError **error) {
    if (notes->len > RL_MAX_NOTES)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("there are %u notes; the most is %d"),
                    notes->len, RL_MAX_NOTES);
    return notes->len <= RL_MAX_NOTES;
}

gboolean rl_saved_view_override(RlSavedView *saved, const RlRequest *request, GError **error) {
    if (request->filter) {
        g_clear_pointer(&saved->filter, rl_filter_unref);
        saved->filter = rl_filter_ref(request->filter);
        saved->lane_zoom = 1;
        saved->lane_scroll = 0;
    }
    /* A saved end gives way where it would leave nothing of what was asked for. */
    const RlRange asked = request->range, own = saved->range;
    if (asked.from_ns != RL_RANGE_ALL.from_ns || own.from_ns >= asked.to_ns)
        saved->range.from_ns = asked.from_ns;
    if (asked.to_ns != RL_RANGE_ALL.to_ns || own.to_ns <= asked.from_ns)
        saved->range.to_ns = asked.to_ns;
    g_autoptr(GArray) before = saved->notes;
    saved->notes = rl_notes_copy(before);
    for (guint i = 0; request->notes && i < request->notes->len; i++)
        rl_notes_add(saved->notes, &g_array_index(request->notes, RlNote, i));
    return rl_saved_view_check_notes(saved->notes, error);
}

static gboolean is_missing(const char *path) {
    return path && access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

int rl_saved_view_find_missing(const RlSavedView *saved) {
    for (int r = 0; r < RL_MAX_RUNS; r++)
        if (is_missing(saved->run_paths[r]))
            return r;
    return -1;
}

/* Where the other run would be if both had moved together, and this one to the path. */
static char *dup_moved_along(const RlSavedView *saved, guint run, const char *path) {
    g_autofree char *old_folder = g_path_get_dirname(saved->run_paths[run]);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *way = rl_paths_dup_relative(old_folder, saved->run_paths[1 - run]);
    return g_canonicalize_filename(way, folder);
}

static gboolean looks_like_other(const RlSavedView *saved, guint run, const char *path) {
    g_autofree char *along = dup_moved_along(saved, run, path);
    g_autofree char *name = g_path_get_basename(path),
                    *own_name = g_path_get_basename(saved->run_paths[run]),
                    *other_name = g_path_get_basename(saved->run_paths[1 - run]);
    return rl_paths_are_same_file(along, path) ||
           (g_str_equal(name, other_name) && !g_str_equal(name, own_name));
}

static void look_for_other(RlSavedView *saved, guint run, const char *path, gboolean is_twin) {
    char **other = &saved->run_paths[1 - run];
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(*other);
    g_autofree char *along = dup_moved_along(saved, run, path),
                    *beside = g_canonicalize_filename(name, folder);
    const char *const guesses[] = {is_twin ? path : along, beside};
    for (size_t i = 0; i < G_N_ELEMENTS(guesses) && is_missing(*other); i++)
        /* Two runs often share a file name, and one must not stand in for both. */
        if (rl_run_probe(guesses[i], NULL) &&
            (is_twin || !rl_paths_are_same_file(guesses[i], path))) {
            g_free(*other);
            *other = g_strdup(guesses[i]);
        }
}

gboolean rl_saved_view_relocate(RlSavedView *saved, guint run, const char *path) {
    const char *other = saved->run_paths[1 - run];
    const gboolean is_twin = g_strcmp0(saved->run_paths[run], other) == 0;
    if (other && rl_paths_are_same_file(other, path))
        return FALSE;
    if (is_missing(other)) {
        if (!is_twin && looks_like_other(saved, run, path))
            run = 1 - run;
        look_for_other(saved, run, path, is_twin);
    }
    g_free(saved->run_paths[run]);
    saved->run_paths[run] = g_strdup(path);
    return TRUE;
}

gboolean rl_saved_view_align(const RlSavedView *saved, RlRun *const *runs, RlAlignment **alignment,
                             GError **error) {
    *alignment = NULL;
    if (!runs[1] || saved->alignment_kind == RL_ALIGN_START)
        return TRUE;
    const char *name = saved->alignment_name;
    if (saved->alignment_kind != RL_ALIGN_ITERATION) {
        *alignment = rl_alignment_new_shift(saved->alignment_kind, name, saved->meet_ns[0],
                                            saved->meet_ns[1]);
        return TRUE;
    }
    g_autoptr(GPtrArray) names = name ? NULL : rl_iterations_propose(runs[0], runs[1], 1);
    if (names && names->len == 0) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("cannot align by iteration: no state repeats alike in both runs"));
        return FALSE;
    }
    name = names ? names->pdata[0] : name;
    *alignment = rl_alignment_new_iterations(runs[0], runs[1], name);
    g_autofree char *shown = rl_text_dup_short(name, 60);
    if (!*alignment)
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("cannot align by iteration: the state “%s” is not in both runs"), shown);
    return *alignment != NULL;
}

gboolean rl_saved_view_apply(const RlSavedView *saved, RlView *view, RlRun *const *runs,
                             RlAlignment *alignment, GError **error) {
    assign_lane_choices(rl_view_get_lane_choices(view), &saved->lane_choices);
    assign_look(rl_view_get_look(view), &saved->look);
    rl_figure_options_assign(rl_view_get_figure_options(view), &saved->figure);
    rl_view_set_runs(view, runs[0], runs[1]);
    if (alignment)
        rl_view_set_alignment(view, alignment);
    rl_view_set_arrow_limits(view, &saved->arrow_limits);
    rl_view_set_hides_arrows(view, saved->hides_arrows);
    rl_view_set_wait_marks(view, &saved->wait_marks);
    const RlRequest request = {{NULL}, saved->filter, saved->range, saved->notes};
    const gboolean ok = rl_request_apply(&request, view, error);
    rl_view_zoom_lanes(view, saved->lane_zoom, 0);
    rl_view_set_lane_scroll(view, saved->lane_scroll);
    return ok;
}
