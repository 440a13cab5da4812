#include "render/rl-figure.h"

#include "base/rl-text.h"
#include "render/rl-legend-strip.h"
#include "render/rl-note-layer.h"

#include <glib/gi18n.h>

gboolean rl_figure_init(RlFigure *figure, const RlFigureOptions *options, GError **error) {
    *figure =
        (RlFigure){.scheme = options->scheme, .parts = options->parts, .title = options->title};
    return rl_figure_size_parse(&figure->size, options->size, options->dpi, error);
}

/* Returns the height that it takes. */
static double add_title(RlScene *scene, const RlTheme *theme, const char *title, RlRect area) {
    const RlTextStyle style = RL_TEXT_BOLD | RL_TEXT_TITLE;
    const double line_height = 1.3 * rl_scene_get_font_size(scene, style);
    g_autofree char *text = rl_text_dup_short(title, 1000);
    g_auto(GStrv) lines = rl_scene_dup_wrapped(scene, text, style, area.width,
                                               (guint)CLAMP(area.height / 6 / line_height, 1, 3));
    guint n_lines = 0;
    rl_scene_begin_group(scene, "title", NULL);
    for (; *text && lines[n_lines]; n_lines++)
        rl_scene_add_text(
            scene, (RlPoint){area.x + area.width / 2, area.y + (n_lines + 0.5) * line_height},
            lines[n_lines], style | RL_TEXT_CENTER, theme->ink);
    rl_scene_end_group(scene);
    return n_lines * line_height;
}

RlScene *rl_figure_draw(const RlFigure *figure, const RlViewState *state, GPtrArray *warnings) {
    const double print_size = 8 * 96 / 72.0;
    const double font =
        figure->size.is_physical
            ? print_size
            : MAX(MIN(figure->size.width / 100, figure->size.height / 40), print_size);
    RlScene *scene = rl_scene_new(figure->size.width, figure->size.height, figure->size.dpi / 96,
                                  "sans-serif", font);
    const RlTheme theme = rl_theme_get(figure->scheme == RL_SCHEME_DARK);
    rl_scene_add_rect(scene, (RlRect){0, 0, ceil(figure->size.width), ceil(figure->size.height)},
                      theme.ground);

    const double margin = (figure->size.is_physical ? 0.4 : 1) * font;
    RlRect area = {margin, margin, figure->size.width - 2 * margin,
                   figure->size.height - 2 * margin};
    const size_t n_ranks = state->runs[0]->n_ranks;
    g_autofree char *usual =
        state->tracks->arrangement == RL_DIFFERENCE ? g_strdup(_("Where B loses and gains time"))
        : state->alignment->kind == RL_ALIGN_ITERATION
            ? g_strdup(_("Two runs, aligned by iteration"))
        : state->n_runs > 1
            ? g_strdup(_("Two runs on one time scale"))
            : g_strdup_printf(ngettext("Timeline of %zu rank", "Timeline of %zu ranks", n_ranks),
                              n_ranks);
    const double title_height =
        add_title(scene, &theme, figure->title ? figure->title : usual, area);
    g_autoptr(RlLegendStrip) legend =
        rl_legend_strip_new(scene, state, area.width, area.height / 5);
    const double legend_height = rl_legend_strip_get_height(legend);
    g_autoptr(RlFrame) frame = rl_frame_draw(scene, &theme, state,
                                             (RlRect){area.x, area.y + title_height, area.width,
                                                      area.height - title_height - legend_height},
                                             TRUE, NULL);
    if (warnings)
        rl_note_layer_warn(frame->labels, state, warnings);
    rl_legend_strip_draw(legend, &theme, (RlPoint){area.x, area.y + area.height - legend_height});
    return scene;
}
