#include "render/rl-ruler.h"

enum { MAX_STEPS_FROM_ZERO = 1000 };

typedef struct {
    int64_t step_ns;
    int64_t base_ns; /* 0 if the labels are whole times. */
    int64_t unit_ns;
} Ticks;

static int64_t round_down(int64_t time_ns, int64_t step_ns) {
    return time_ns - (time_ns % step_ns + step_ns) % step_ns;
}

static char *dup_label(const Ticks *ticks, int64_t time_ns) {
    g_autofree char *text =
        rl_time_dup_in_unit(time_ns - ticks->base_ns, ticks->unit_ns, ticks->step_ns);
    return g_strconcat(ticks->base_ns != 0 ? "+" : "", text, NULL);
}

static Ticks plan_ticks(RlRange range, int64_t step_ns, int64_t least_unit_ns) {
    Ticks ticks = {step_ns, 0, 1};
    if (MAX(ABS(range.from_ns), ABS(range.to_ns)) / step_ns > MAX_STEPS_FROM_ZERO) {
        int64_t round_ns = 1;
        while (round_ns < range.to_ns - range.from_ns)
            round_ns *= 10;
        ticks.base_ns = round_down(range.from_ns, round_ns);
    }
    ticks.unit_ns = rl_time_pick_unit(
        MAX(ABS(range.from_ns - ticks.base_ns), ABS(range.to_ns - ticks.base_ns)));
    ticks.unit_ns = MAX(ticks.unit_ns, least_unit_ns);
    return ticks;
}

/* The smallest step whose labels keep well apart. */
static Ticks choose_ticks(RlScene *scene, RlRange range, double width, int64_t least_unit_ns) {
    const double px_per_ns = width / (double)(range.to_ns - range.from_ns);
    for (int64_t decade_ns = 1;; decade_ns *= 10)
        for (int64_t factor = 1; factor <= 5; factor = factor * 5 / 2) {
            const double gap = (double)(factor * decade_ns) * px_per_ns;
            if (gap < 4 * scene->font_size && decade_ns < RL_TIME_LIMIT_NS / 10)
                continue;
            const Ticks ticks = plan_ticks(range, factor * decade_ns, least_unit_ns);
            g_autofree char *first = dup_label(&ticks, range.from_ns),
                            *last = dup_label(&ticks, range.to_ns);
            if (decade_ns >= RL_TIME_LIMIT_NS / 10 ||
                gap >= MAX(rl_scene_measure(scene, first, 0), rl_scene_measure(scene, last, 0)) +
                           1.5 * scene->font_size)
                return ticks;
        }
}

static RlRange get_range(const RlViewState *state, guint run) {
    const RlRange range = rl_view_state_to_run(state, run, state->range);
    return (RlRange){range.from_ns, MAX(range.to_ns, range.from_ns + 1)};
}

static int64_t choose_shared_unit(RlScene *scene, const RlViewState *state, double width) {
    int64_t unit_ns = 1;
    for (guint r = 0; r < state->n_runs; r++)
        unit_ns = choose_ticks(scene, get_range(state, r), width, unit_ns).unit_ns;
    return unit_ns;
}

static void keep_label(GArray *labels, const RlScene *scene, double left, double right, double y) {
    const RlRect box = {left, y - 0.7 * scene->font_size, right - left, 1.4 * scene->font_size};
    g_array_append_val(labels, box);
}

void rl_ruler_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout, guint run,
                   RlRect rect, GArray *labels) {
    const gboolean is_below = layout->is_figure;
    const RlRange range = get_range(layout->state, run);
    const Ticks ticks = choose_ticks(scene, range, rect.width,
                                     choose_shared_unit(scene, layout->state, rect.width));
    const double hairline = rl_scene_get_hairline(scene),
                 tick = rl_scene_snap(scene, 0.3 * scene->font_size);
    const double edge = rl_scene_snap(scene, is_below ? rect.y : rect.y + rect.height);
    const double text_y = edge + (is_below ? 1 : -1) * (tick + 0.7 * scene->font_size);
    rl_scene_begin_group(scene, "axis", NULL);
    rl_scene_add_rect(scene,
                      (RlRect){rect.x, is_below ? edge : edge - hairline, rect.width, hairline},
                      theme->rule);
    double free_x = 0;
    const gboolean is_shared = is_below && rl_layout_find_run(layout, 0)->rulers[0].height == 0;
    if (layout->state->tracks->arrangement != RL_STACKED && !is_shared) {
        rl_scene_add_text(scene, (RlPoint){rect.x - 1.9 * scene->font_size, text_y},
                          run == 0 ? "A" : "B", RL_TEXT_BOLD,
                          rl_color_mix(rl_theme_get_run_tint(theme, run), theme->ink, 50));
        free_x = rect.x - scene->font_size;
    }
    if (ticks.base_ns != 0) {
        int64_t digit_ns = 1;
        while (digit_ns < 1000000000 && ticks.base_ns % (digit_ns * 10) == 0)
            digit_ns *= 10;
        g_autofree char *base = rl_time_dup_moment(ticks.base_ns, digit_ns);
        rl_scene_add_text(scene, (RlPoint){rect.x, text_y}, base, RL_TEXT_BOLD, theme->ink);
        free_x = rect.x + rl_scene_measure(scene, base, RL_TEXT_BOLD) + scene->font_size;
        keep_label(labels, scene, rect.x, free_x - scene->font_size, text_y);
    }
    for (int64_t time_ns = -round_down(-range.from_ns, ticks.step_ns); time_ns <= range.to_ns;
         time_ns += ticks.step_ns) {
        const double x = rl_scene_snap(
            scene, CLAMP(rl_layout_get_run_x(layout, run, time_ns), rect.x, rect.x + rect.width));
        rl_scene_add_rect(scene,
                          (RlRect){MIN(x, rect.x + rect.width - hairline),
                                   is_below ? edge : edge - tick, hairline, tick},
                          theme->faint_ink);
        g_autofree char *label = dup_label(&ticks, time_ns);
        const double half = rl_scene_measure(scene, label, 0) / 2;
        if (x - half < free_x || x + half > scene->width - 1)
            continue;
        rl_scene_add_text(scene, (RlPoint){x, text_y}, label, RL_TEXT_CENTER, theme->faint_ink);
        keep_label(labels, scene, x - half, x + half, text_y);
        free_x = x + half + scene->font_size / 2; /* A scaled run's ticks are uneven. */
    }
    rl_scene_end_group(scene);
}
