#include "view/rl-figure-options.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <math.h>

const char *const rl_scheme_names[] = {"light", "dark", "grey", NULL};
const char *const rl_figure_part_names[] = {"title",      "legend",     "overview",
                                            "headline",   "attributes", "changes",
                                            "efficiency", "causes",     NULL};

const RlFigurePreset rl_figure_presets[] = {
    {"column", N_("One column"), "3.5x2.6in", "600", 0.4, 0.4, 0.9, 0.8},
    {"two-columns", N_("Two columns"), "7.16x3.6in", "300", 0.3, 0.2, 0.7, 0},
    {"slide", N_("Slide"), "1920x1080", NULL, 0, 0, 0, 0},
};

void rl_figure_options_assign(RlFigureOptions *to, const RlFigureOptions *from) {
    const RlFigureOptions copy = {g_strdup(from->size), g_strdup(from->dpi), g_strdup(from->title),
                                  from->scheme, from->parts};
    rl_figure_options_clear(to);
    *to = copy;
}

void rl_figure_options_clear(RlFigureOptions *options) {
    g_free(options->size);
    g_free(options->dpi);
    g_free(options->title);
}

enum {
    MIN_WIDTH = 160,
    MIN_HEIGHT = 160,
    MAX_SIDE_PX = 32000,
    MAX_PIXELS = 200000000,
    MIN_DPI = 30,
    MAX_DPI = 2400
};

static gboolean parse_number(const char *text, double *number) {
    g_autofree char *digits = g_strdelimit(rl_text_dup_folded(text), ",", '.');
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

static gboolean check_size(const RlFigureSize *figure, GError **error) {
    const double slack = 1e-9; /* A size in pixels does not come back exactly from other units. */
    const double width_px = figure->width * figure->dpi / 96 - slack,
                 height_px = figure->height * figure->dpi / 96 - slack;
    if (figure->width + slack < MIN_WIDTH || figure->height + slack < MIN_HEIGHT)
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

gboolean rl_figure_size_parse(RlFigureSize *figure, const char *size, const char *dpi,
                              GError **error) {
    g_autoptr(GRegex) regex =
        g_regex_new("^([0-9.,]++) *+(px|mm|cm|in|) *+[x×*] *+([0-9.,]++) *+(px|mm|cm|in|)$",
                    G_REGEX_CASELESS, 0, NULL);
    g_autofree char *text = rl_text_dup_folded(size ? size : dpi ? "7.16x4in" : "1600x900");
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) parts =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
    double width, height;
    if (!parts || !parse_number(parts[1], &width) || !parse_number(parts[3], &height)) {
        g_autofree char *shown = rl_text_dup_short(text, 60);
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("“%s” is not a size; type one like 1600x900, 89x60mm or 3.5x2.5in"), shown);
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

static char *dup_preset_size(const RlFigurePreset *preset, guint parts) {
    const int n_tables =
        __builtin_popcount(parts & (RL_PART_ATTRIBUTES | RL_PART_CHANGES | RL_PART_CAUSES));
    const double extra_in =
        (parts & RL_PART_OVERVIEW ? preset->overview_in : 0) +
        __builtin_popcount(parts & (RL_PART_HEADLINE | RL_PART_EFFICIENCY)) * preset->headline_in +
        (n_tables >= 2 ? preset->second_table_in : 0) +
        (n_tables >= 3 ? 2 : n_tables >= 1) * preset->first_table_in;
    RlFigureSize size;
    if (extra_in == 0 || !rl_figure_size_parse(&size, preset->size, preset->dpi, NULL))
        return g_strdup(preset->size);
    char width[G_ASCII_DTOSTR_BUF_SIZE], height[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf(
        "%sx%sin", g_ascii_formatd(width, sizeof width, "%g", size.width / 96),
        g_ascii_formatd(height, sizeof height, "%g", size.height / 96 + extra_in));
}

void rl_figure_options_set_preset(RlFigureOptions *options, guint preset) {
    g_free(options->size);
    g_free(options->dpi);
    options->size = dup_preset_size(&rl_figure_presets[preset], options->parts);
    options->dpi = g_strdup(rl_figure_presets[preset].dpi);
}

guint rl_figure_options_find_preset(const RlFigureOptions *options) {
    RlFigureSize size, preset;
    if (!rl_figure_size_parse(&size, options->size, options->dpi, NULL))
        return RL_N_FIGURE_PRESETS;
    for (guint i = 0; i < RL_N_FIGURE_PRESETS; i++) {
        g_autofree char *text = dup_preset_size(&rl_figure_presets[i], options->parts);
        if (rl_figure_size_parse(&preset, text, rl_figure_presets[i].dpi, NULL) &&
            preset.is_physical == size.is_physical && preset.dpi == size.dpi &&
            fabs(preset.width - size.width) < 0.05 && fabs(preset.height - size.height) < 0.05)
            return i;
    }
    return RL_N_FIGURE_PRESETS;
}

void rl_figure_options_set_parts(RlFigureOptions *options, guint parts) {
    const guint preset = rl_figure_options_find_preset(options);
    options->parts = parts;
    if (preset < RL_N_FIGURE_PRESETS)
        rl_figure_options_set_preset(options, preset);
}
