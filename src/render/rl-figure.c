#include "render/rl-figure.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/rl-output.h"
#include "render/rl-legend-strip.h"
#include "render/rl-paint.h"
#include "render/rl-svg.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    MIN_WIDTH = 160,
    MIN_HEIGHT = 160,
    MAX_SIDE_PX = 32000,
    MAX_PIXELS = 200000000,
    MIN_DPI = 30,
    MAX_DPI = 2400
};

static gboolean parse_number(const char *text, double *number) {
    g_autofree char *digits = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
    char *end;
    *number = g_ascii_strtod(digits, &end);
    return end != digits && !*end && isfinite(*number);
}

/* 0 for pixels. */
static double get_inches_per_unit(const char *unit) {
    return g_ascii_strcasecmp(unit, "in") == 0   ? 1
           : g_ascii_strcasecmp(unit, "mm") == 0 ? 1 / 25.4
           : g_ascii_strcasecmp(unit, "cm") == 0 ? 1 / 2.54
                                                 : 0;
}

static gboolean check_size(const RlFigure *figure, GError **error) {
    const double width_px = figure->width * figure->dpi / 96,
                 height_px = figure->height * figure->dpi / 96;
    if (figure->width < MIN_WIDTH || figure->height < MIN_HEIGHT)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    _("the figure is too small for its text; at %.0f dpi the least is %.0fx%.0f "
                      "pixels, or 43x43mm"),
                    figure->dpi, ceil(MIN_WIDTH * figure->dpi / 96),
                    ceil(MIN_HEIGHT * figure->dpi / 96));
    else if (MAX(width_px, height_px) > MAX_SIDE_PX || width_px * height_px > MAX_PIXELS)
        g_set_error(
            error, RL_ERROR, RL_ERROR_LIMIT,
            _("the figure is too large; the most is %d pixels a side and %d million in all"),
            MAX_SIDE_PX, MAX_PIXELS / 1000000);
    else
        return TRUE;
    return FALSE;
}

gboolean rl_figure_parse_size(RlFigure *figure, const char *size, const char *dpi, GError **error) {
    g_autoptr(GRegex) regex = g_regex_new(
        "^\\s*([0-9.,]+)\\s*(px|mm|cm|in|)\\s*[x×*]\\s*([0-9.,]+)\\s*(px|mm|cm|in|)\\s*$",
        G_REGEX_CASELESS, 0, NULL);
    g_autofree char *text = rl_text_dup_display(size ? size : dpi ? "7.16x4in" : "1600x900");
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) parts =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
    double width, height;
    if (!parts || !parse_number(parts[1], &width) || !parse_number(parts[3], &height)) {
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("“%s” is not a size; type one like 1600x900, 89x60mm or 3.5x2.5in"), text);
        return FALSE;
    }
    const double width_unit = get_inches_per_unit(*parts[2] ? parts[2] : parts[4]);
    const double height_unit = get_inches_per_unit(*parts[4] ? parts[4] : parts[2]);
    figure->is_physical = width_unit > 0 || height_unit > 0;
    figure->dpi = figure->is_physical ? 300 : 96;
    if (dpi &&
        (!parse_number(dpi, &figure->dpi) || figure->dpi < MIN_DPI || figure->dpi > MAX_DPI)) {
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("the resolution must be a number from %d to %d"), MIN_DPI, MAX_DPI);
        return FALSE;
    }
    figure->width = width * 96 * (width_unit > 0 ? width_unit : 1 / figure->dpi);
    figure->height = height * 96 * (height_unit > 0 ? height_unit : 1 / figure->dpi);
    return check_size(figure, error);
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

RlScene *rl_figure_draw(const RlFigure *figure, const RlViewState *state) {
    const double print_size = 8 * 96 / 72.0;
    const double font = figure->is_physical
                            ? print_size
                            : MAX(MIN(figure->width / 100, figure->height / 40), print_size);
    RlScene *scene =
        rl_scene_new(figure->width, figure->height, figure->dpi / 96, "sans-serif", font);
    const RlTheme theme = rl_theme_get(figure->is_dark);
    rl_scene_add_rect(scene, (RlRect){0, 0, ceil(figure->width), ceil(figure->height)},
                      theme.ground);

    const double margin = (figure->is_physical ? 0.4 : 1) * font;
    RlRect area = {margin, margin, figure->width - 2 * margin, figure->height - 2 * margin};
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
    rl_frame_free(rl_frame_draw(scene, &theme, state,
                                (RlRect){area.x, area.y + title_height, area.width,
                                         area.height - title_height - legend_height},
                                TRUE, NULL));
    rl_legend_strip_draw(legend, &theme, (RlPoint){area.x, area.y + area.height - legend_height});
    return scene;
}

gboolean rl_figure_check_path(const char *path, GError **error) {
    if (rl_output_has_suffix(path, ".png") || rl_output_has_suffix(path, ".svg"))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        _("the name must end in .png or .svg, which picks the format"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

gboolean rl_figure_export(const RlFigure *figure, const RlViewState *state, const char *path,
                          GError **error) {
    if (!rl_figure_check_path(path, error))
        return FALSE;
    for (guint r = 0; r < state->n_runs; r++)
        if (!rl_output_check_input(path, state->runs[r]->path, error))
            return FALSE;
    g_autoptr(RlScene) scene = rl_figure_draw(figure, state);
    g_autoptr(GBytes) bytes = NULL;
    if (rl_output_has_suffix(path, ".svg")) {
        bytes = rl_svg_write(scene, figure->is_physical);
    } else {
        cairo_surface_t *image = rl_paint_image(scene);
        bytes = rl_paint_encode_png(image);
        cairo_surface_destroy(image);
    }
    if (bytes)
        return rl_output_write(path, bytes, error);
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        _("there is not enough memory for a figure of this size"));
    rl_error_prefix_path(error, path);
    return FALSE;
}
