#include "render/rl-figure-overview.h"

#include "render/rl-overview.h"

#include <glib/gi18n.h>
#include <math.h>

/* In font sizes. */
static const double label_height = 1.35, run_height = 1, below = 0.15;

static double get_strip_height(const RlScene *scene, const RlViewState *state) {
    return rl_scene_snap(scene, MAX(state->n_runs, 1.4) * run_height * scene->font_size);
}

double rl_figure_overview_get_height(const RlScene *scene, const RlViewState *state) {
    return (label_height + below) * scene->font_size + get_strip_height(scene, state);
}

/* The label of the frame stands over it, as near as the strip's own label allows. */
static void add_labels(RlScene *scene, const RlTheme *theme, const RlViewState *state, RlRect strip,
                       double frame_x) {
    const RlRange whole = rl_view_state_get_whole(state);
    const double font = scene->font_size, y = strip.y - 0.7 * font;
    g_autofree char *length = rl_time_dup_duration(whole.to_ns - whole.from_ns);
    g_autofree char *shown = rl_time_dup_duration(state->range.to_ns - state->range.from_ns);
    g_autofree char *title =
        g_strdup_printf(state->n_runs > 1 ? _("Whole runs, %s") : _("Whole run, %s"), length);
    g_autofree char *fitted = rl_scene_dup_fitted(scene, title, RL_TEXT_SMALL, strip.width);
    g_autofree char *label = g_strdup_printf(_("%s shown below"), shown);
    if (fitted)
        rl_scene_add_text(scene, (RlPoint){strip.x, y}, fitted, RL_TEXT_SMALL, theme->faint_ink);
    const double width = rl_scene_measure(scene, label, RL_TEXT_SMALL);
    const double first = strip.x + rl_scene_measure(scene, title, RL_TEXT_SMALL) + font,
                 last = strip.x + strip.width - width;
    if (first <= last)
        rl_scene_add_text(scene, (RlPoint){CLAMP(frame_x - width / 2, first, last), y}, label,
                          RL_TEXT_SMALL, theme->ink);
    for (guint r = 0; r < state->n_runs && state->n_runs > 1; r++)
        rl_scene_add_text(scene, (RlPoint){strip.x - 8, strip.y + (r + 0.5) * strip.height / 2},
                          r == 0 ? "A" : "B", RL_TEXT_SMALL | RL_TEXT_BOLD | RL_TEXT_END,
                          rl_color_mix(rl_theme_get_run_tint(theme, r), theme->ink, 50));
}

static double get_x(RlRect strip, RlRange whole, int64_t time_ns) {
    const double share =
        (double)(time_ns - whole.from_ns) / (double)MAX(whole.to_ns - whole.from_ns, 1);
    return strip.x + CLAMP(share, 0, 1) * strip.width;
}

void rl_figure_overview_draw(RlScene *scene, const RlTheme *theme, const RlViewState *state,
                             RlPoint corner, double width) {
    const RlRect strip = {corner.x,
                          rl_scene_snap(scene, corner.y + label_height * scene->font_size), width,
                          get_strip_height(scene, state)};
    const RlRange whole = rl_view_state_get_whole(state);
    const double line = rl_scene_snap(scene, MAX(scene->font_size / 10, 1 / scene->scale)),
                 edge = MAX(line, rl_scene_get_hairline(scene));
    const double left = rl_scene_snap(scene, get_x(strip, whole, state->range.from_ns)),
                 right = rl_scene_snap(scene, get_x(strip, whole, state->range.to_ns));
    rl_scene_begin_group(scene, "overview", NULL);
    rl_scene_add_raster(scene, strip,
                        rl_overview_draw(state, theme, (int)lround(strip.width * scene->scale),
                                         (int)lround(strip.height * scene->scale)));
    const RlRect veils[] = {{strip.x, strip.y, left - strip.x, strip.height},
                            {right, strip.y, strip.x + strip.width - right, strip.height}};
    for (size_t i = 0; i < G_N_ELEMENTS(veils); i++)
        if (veils[i].width > 0.01)
            rl_scene_add_rect(scene, veils[i], rl_color_with_alpha(theme->ground, 0.4));
    rl_scene_add_outline(
        scene,
        (RlRect){left - edge, strip.y - edge, right - left + 2 * edge, strip.height + 2 * edge},
        edge, theme->ink);
    add_labels(scene, theme, state, strip, (left + right) / 2);
    rl_scene_end_group(scene);
}
