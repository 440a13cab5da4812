#include "base/rl-error.h"
#include "base/rl-text.h"
#include "cli/rl-cli.h"
#include "formats/rl-output.h"
#include "render/rl-figure-file.h"
#include "view/rl-saved-view.h"

#include <glib/gi18n.h>

/* The options as typed; NULL where one was not given. */
typedef struct {
    char *output, *view_output, *preset, *size, *dpi, *title, *theme, *parts, *layout, *align, *why;
    GStrv notes;
    gboolean hides_arrows, shades_waits, shows_path;
} Options;

static void clear_options(Options *o) {
    char *const texts[] = {o->output, o->view_output, o->preset, o->size,  o->dpi, o->title,
                           o->theme,  o->parts,       o->layout, o->align, o->why};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(o->notes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean parse(GStrv argv, Options *o, RlCliArgs *args, GError **error) {
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->output,
         N_("The figure to write: a .pdf, .svg or .png file"), N_("FILE")},
        {"preset", 0, 0, G_OPTION_ARG_FILENAME, &o->preset,
         N_("A size and resolution: column, two-columns or slide"), N_("NAME")},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &o->size,
         N_("In pixels (1600x900), or such as 89x60mm or 3.5x2.5in"), N_("WxH")},
        {"dpi", 0, 0, G_OPTION_ARG_FILENAME, &o->dpi,
         N_("Pixels per inch (300 for a size in mm or in)"), N_("NUMBER")},
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &o->title,
         N_("The title; an empty one leaves it out"), N_("TEXT")},
        {"theme", 0, 0, G_OPTION_ARG_FILENAME, &o->theme,
         N_("Colours on a light or a dark ground, or greys with patterns"), "light|dark|grey"},
        {"parts", 0, 0, G_OPTION_ARG_FILENAME, &o->parts,
         N_("Any of title,legend,overview,headline,attributes,changes,efficiency,causes; or all, "
            "or none"),
         N_("LIST")},
        {"layout", 0, 0, G_OPTION_ARG_FILENAME, &o->layout,
         N_("For two runs: stacked, interleaved or difference"), N_("NAME")},
        {"align", 0, 0, G_OPTION_ARG_FILENAME, &o->align,
         N_("For two runs: start, iteration, or iteration:STATE"), N_("HOW")},
        {"no-messages", 0, 0, G_OPTION_ARG_NONE, &o->hides_arrows, N_("Leave out the arrows"),
         NULL},
        {"shade-waits", 0, 0, G_OPTION_ARG_NONE, &o->shades_waits,
         N_("Shade the waiting part of each call"), NULL},
        {"critical-path", 0, 0, G_OPTION_ARG_NONE, &o->shows_path, N_("Draw the critical path"),
         NULL},
        {"why", 0, 0, G_OPTION_ARG_FILENAME, &o->why,
         N_("Light the chain that made the call at 0.3s@5 wait; b: before it for the second run"),
         N_("PLACE")},
        RL_CLI_NOTE_OPTION(&o->notes),
        {"save-view", 0, 0, G_OPTION_ARG_FILENAME, &o->view_output,
         N_("Write a view that draws this figure again"), N_("FILE")},
        G_OPTION_ENTRY_NULL};
    if (!rl_cli_parse(&rl_command_export, entries, NULL, argv, args, error))
        return FALSE;
    if (!o->output && !o->view_output)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("name the figure with -o, such as “-o figure.png”"));
    return o->output || o->view_output;
}

static void replace_text(char **text, const char *with) {
    g_free(*text);
    *text = g_strdup(with);
}

static gboolean take_size(RlFigureOptions *figure, const Options *o, GError **error) {
    const char *names[RL_N_FIGURE_PRESETS + 1] = {NULL};
    for (guint i = 0; i < RL_N_FIGURE_PRESETS; i++)
        names[i] = rl_figure_presets[i].name;
    guint preset;
    if (!rl_cli_parse_choice("--preset", o->preset, names, &preset, error))
        return FALSE;
    if (o->preset)
        rl_figure_options_set_preset(figure, preset);
    RlFigureSize size;
    if (o->size)
        replace_text(&figure->size, o->size);
    /* A resolution that was meant for print would leave a size in pixels no room for its text. */
    if (o->dpi ||
        (o->size && rl_figure_size_parse(&size, o->size, NULL, NULL) && !size.is_physical))
        replace_text(&figure->dpi, o->dpi);
    return rl_figure_size_parse(&size, figure->size, figure->dpi, error);
}

static gboolean take_theme(RlFigureOptions *figure, const char *text, GError **error) {
    static const char *const greys[] = {"gray", "greyscale", "grayscale", NULL};
    guint scheme;
    if (!text)
        return TRUE;
    if (rl_cli_parse_choice("--theme", text, greys, &scheme, NULL))
        scheme = RL_SCHEME_GREY;
    else if (!rl_cli_parse_choice("--theme", text, rl_scheme_names, &scheme, error))
        return FALSE;
    figure->scheme = scheme;
    return TRUE;
}

static gboolean take_parts(RlFigureOptions *figure, const char *list, guint n_runs,
                           GError **error) {
    if (!list)
        return TRUE;
    const guint n_parts = g_strv_length((GStrv)rl_figure_part_names);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)rl_figure_part_names);
    g_strv_builder_add_many(builder, "all", "none", NULL);
    g_auto(GStrv) choices = g_strv_builder_end(builder), words = g_strsplit_set(list, ",; ", -1);
    const guint all = ((1U << n_parts) - 1) & ~(n_runs > 1 ? 0 : RL_PARTS_OF_TWO_RUNS);
    guint parts = 0;
    for (GStrv word = words; *word; word++) {
        guint choice;
        if (!**word)
            continue;
        if (!rl_cli_parse_choice("--parts", *word, (const char *const *)choices, &choice, error))
            return FALSE;
        parts |= choice < n_parts ? 1U << choice : choice == n_parts ? all : 0;
    }
    rl_figure_options_set_parts(figure, parts);
    return TRUE;
}

static gboolean take_layout(RlSavedView *saved, const char *text, GError **error) {
    guint arrangement = saved->lane_choices.arrangement;
    if (text && !rl_cli_parse_choice("--layout", text, rl_arrangement_names, &arrangement, error))
        return FALSE;
    saved->lane_choices.arrangement = arrangement;
    return TRUE;
}

static gboolean take_alignment(RlSavedView *saved, const char *text, GError **error) {
    static const char *const choices[] = {"start", "iteration", "iteration:STATE", NULL};
    static const char prefix[] = "iteration:";
    if (!text)
        return TRUE;
    const gboolean is_named = g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0;
    guint choice = 1;
    if (!is_named && !rl_cli_parse_choice("--align", text, choices, &choice, error))
        return FALSE;
    saved->alignment_kind = choice == 0 ? RL_ALIGN_START : RL_ALIGN_ITERATION;
    replace_text(&saved->alignment_name, is_named ? text + strlen(prefix) : NULL);
    return TRUE;
}

static gboolean take_wait_marks(RlSavedView *saved, const Options *o, GError **error) {
    saved->wait_marks.shades_waits |= o->shades_waits;
    saved->wait_marks.shows_path |= o->shows_path;
    RlNote place;
    if (!o->why)
        return TRUE;
    if (rl_note_parse_place(o->why, &place, NULL) && place.kind == RL_NOTE_CALLOUT &&
        saved->run_paths[place.run]) {
        saved->wait_marks.why =
            (RlQuestion){TRUE, place.run, place.rank, place.thread, place.range.from_ns};
        return TRUE;
    }
    g_autofree char *shown = rl_text_dup_short(o->why, 60);
    g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                _("--why: “%s” is not a time and a rank of a run, such as 0.3s@5"), shown);
    return FALSE;
}

static gboolean take_options(RlSavedView *saved, const Options *o, const RlSelection *selection,
                             GError **error) {
    RlFigureOptions *figure = &saved->figure;
    saved->hides_arrows |= o->hides_arrows;
    if (o->title) {
        replace_text(&figure->title, o->title);
        figure->parts |= RL_PART_TITLE;
    }
    g_autoptr(GArray) notes = rl_cli_parse_notes(o->notes, error);
    const RlRequest request = {{NULL}, selection->filter, selection->range, notes};
    if (!notes || !rl_saved_view_override(saved, &request, error) ||
        !take_theme(figure, o->theme, error) ||
        !take_parts(figure, o->parts, saved->run_paths[1] ? 2 : 1, error) ||
        !take_size(figure, o, error) || !take_layout(saved, o->layout, error) ||
        !take_alignment(saved, o->align, error) || !take_wait_marks(saved, o, error))
        return FALSE;
    if (!saved->run_paths[1] && (o->layout || o->align))
        rl_cli_warn(_("--layout and --align do nothing for a single run"));
    return TRUE;
}

static RlSavedView *read_operands(const RlCliArgs *args, GError **error) {
    if (args->n_operands > 1 || !rl_saved_view_recognize(args->operands[0])) {
        RlSavedView *saved = rl_saved_view_new();
        for (guint r = 0; r < args->n_operands; r++)
            saved->run_paths[r] = g_strdup(args->operands[r]);
        return saved;
    }
    RlSavedView *saved = rl_saved_view_read(args->operands[0], error);
    g_autofree char *name = rl_text_dup_display(args->operands[0]);
    for (guint i = 0; saved && i < saved->warnings->len; i++)
        rl_cli_warn("%s: %s", name, (const char *)saved->warnings->pdata[i]);
    return saved;
}

static gboolean check_output(const char *path, const RlSavedView *saved, GError **error) {
    return !path || (rl_output_check_input(path, saved->path, error) &&
                     rl_output_check_input(path, saved->run_paths[0], error) &&
                     rl_output_check_input(path, saved->run_paths[1], error));
}

/* The view is written after the figure, so what would stop it has to be found before. */
static gboolean check_view_output(const char *path, GError **error) {
    if (rl_figure_find_format(path, &(RlFigureFormat){0}, NULL) || !*path ||
        g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                            _("--save-view takes the name of a view, such as figure.rankline"));
        rl_error_prefix_path(error, path);
        return FALSE;
    }
    return rl_saved_view_check_path(path, error) && rl_output_try(path, error);
}

static gboolean check_outputs(const Options *o, const RlSavedView *saved, GError **error) {
    return check_output(o->output, saved, error) && check_output(o->view_output, saved, error) &&
           (!o->output || (rl_figure_find_format(o->output, &(RlFigureFormat){0}, error) &&
                           rl_output_try(o->output, error))) &&
           (!o->view_output || check_view_output(o->view_output, error));
}

static RlView *load_view(const RlSavedView *saved, GError **error) {
    const int missing = saved->path ? rl_saved_view_find_missing(saved) : -1;
    if (missing >= 0) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    _("its run %s is missing; correct “runs” in the view, or open the view in the "
                      "window, which asks where the run is"),
                    saved->run_paths[missing]);
        return NULL;
    }
    const RlSelection lanes = {saved->filter, RL_RANGE_ALL};
    g_autoptr(RlRun) a = rl_cli_load(saved->run_paths[0], &lanes, error);
    g_autoptr(RlRun) b =
        a && saved->run_paths[1] ? rl_cli_load(saved->run_paths[1], &lanes, error) : NULL;
    if (!a || (saved->run_paths[1] && !b))
        return NULL;
    if (a->n_lanes == 0 && (!b || b->n_lanes == 0)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("has no timeline to draw"));
        rl_error_prefix_path(error, saved->run_paths[0]);
        return NULL;
    }
    RlRun *const runs[] = {a, b};
    g_autoptr(RlAlignment) alignment = NULL;
    g_autoptr(RlView) view = rl_view_new();
    return rl_saved_view_align(saved, runs, &alignment, error) &&
                   rl_saved_view_apply(saved, view, runs, alignment, error)
               ? g_steal_pointer(&view)
               : NULL;
}

static gboolean write_figure(RlView *view, const char *path, GError **error) {
    RlFigure figure;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const gboolean ok = rl_figure_init(&figure, rl_view_get_figure_options(view), error) &&
                        rl_figure_export(&figure, rl_view_get_state(view), path, warnings, error);
    for (guint i = 0; i < warnings->len; i++)
        rl_cli_warn("%s", (const char *)warnings->pdata[i]);
    return ok;
}

static gboolean write_view(RlView *view, const char *path, GError **error) {
    g_autoptr(RlSavedView) saved = rl_saved_view_new_from_view(view);
    return rl_saved_view_write(saved, path, error);
}

static RlExit run_export(GStrv argv, GError **error) {
    g_auto(Options) o = {0};
    g_auto(RlCliArgs) args = {0};
    g_autoptr(RlSavedView) saved =
        parse(argv, &o, &args, error) ? read_operands(&args, error) : NULL;
    if (!saved || !check_outputs(&o, saved, error) ||
        !take_options(saved, &o, &args.selection, error))
        return RL_EXIT_ERROR;
    g_autoptr(RlView) view = load_view(saved, error);
    if (!view && saved->path)
        rl_error_prefix_path(error, saved->path);
    return view && (!o.output || write_figure(view, o.output, error)) &&
                   (!o.view_output || write_view(view, o.view_output, error))
               ? RL_EXIT_OK
               : RL_EXIT_ERROR;
}

const RlCommand rl_command_export = {"export",
                                     N_("(RUN [RUN] | VIEW) -o FILE"),
                                     N_("Write a figure of one or two runs, or of a saved view"),
                                     1,
                                     RL_MAX_RUNS,
                                     RL_CLI_SELECTION,
                                     run_export};
