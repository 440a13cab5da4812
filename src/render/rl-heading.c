#include "render/rl-heading.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>

static char *dup_tally(const RlArrowTally *tally) {
    if (tally->rarity == 0)
        return NULL;
    g_autofree char *n_drawn = rl_text_dup_count(tally->n_in_view > 0 ? tally->n_drawn : 1);
    g_autofree char *n_all =
        rl_text_dup_count(tally->n_in_view > 0 ? tally->n_in_view : UINT64_C(1) << tally->rarity);
    return g_strdup_printf(tally->n_in_view > 0 ? _("%s of %s messages drawn")
                                                : _("%s in %s messages drawn"),
                           n_drawn, n_all);
}

/* Returns where it ends. */
static double add_run(RlScene *scene, const RlTheme *theme, const RlViewState *state, guint run,
                      RlPoint at, double right, gboolean has_length) {
    const double font = scene->font_size, badge = rl_scene_snap(scene, 1.3 * font);
    if (state->n_runs > 1) {
        rl_scene_add_rect(scene,
                          (RlRect){rl_scene_snap(scene, at.x),
                                   rl_scene_snap(scene, at.y - 0.65 * font), badge, badge},
                          rl_theme_get_run_tint(theme, run))
            ->size = 3;
        rl_scene_add_text(scene, (RlPoint){at.x + 0.65 * font, at.y}, run == 0 ? "A" : "B",
                          RL_TEXT_CENTER | RL_TEXT_BOLD, 0xffffffff);
        at.x += 1.8 * font;
    }
    g_autofree char *length = rl_time_dup_duration(rl_run_get_duration(state->runs[run]));
    g_autofree char *name = rl_view_state_dup_run_name(state, run);
    const double length_width = has_length ? rl_scene_measure(scene, length, 0) : 0;
    g_autofree char *fitted =
        rl_scene_dup_abridged(scene, name, RL_TEXT_BOLD, right - at.x - length_width - font);
    if (fitted) {
        rl_scene_add_text(scene, at, fitted, RL_TEXT_BOLD, theme->ink);
        at.x += rl_scene_measure(scene, fitted, RL_TEXT_BOLD) + 0.7 * font;
    }
    if (!has_length)
        return MIN(at.x, right);
    rl_scene_add_text(scene, at, length, 0, theme->faint_ink);
    return MIN(at.x + length_width + font, right);
}

/* Most important first. */
static GPtrArray *list_remarks(const RlViewState *state, const RlPanel *panel,
                               const RlArrowTally *tallies, gboolean is_figure) {
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    const guint last = panel->run + panel->n_runs - 1;
    g_ptr_array_add(remarks, last == 1 ? rl_alignment_dup_description(state->alignment) : NULL);
    for (guint r = panel->run; r <= last; r++) {
        const size_t n_lone = state->tracks->n_lone_lanes[r];
        if (n_lone > 0)
            g_ptr_array_add(remarks, g_strdup_printf(ngettext("%zu lane only in %s",
                                                              "%zu lanes only in %s", n_lone),
                                                     n_lone, r == 0 ? "A" : "B"));
    }
    if (state->hides_arrows)
        g_ptr_array_add(remarks, is_figure ? NULL : g_strdup(_("messages hidden")));
    else if (!rl_arrow_limits_are_none(&state->arrow_limits))
        g_ptr_array_add(remarks, g_strdup(_("messages limited by tag or size")));
    RlArrowTally tally = tallies[panel->run];
    if (panel->n_runs > 1)
        tally = (RlArrowTally){
            MAX(tally.rarity, tallies[1].rarity), tally.n_drawn + tallies[1].n_drawn,
            tally.n_in_view > 0 && tallies[1].n_in_view > 0 ? tally.n_in_view + tallies[1].n_in_view
                                                            : 0};
    g_ptr_array_add(remarks, state->hides_arrows ? NULL : dup_tally(&tally));
    return remarks;
}

void rl_heading_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                     const RlPanelLayout *panel, const RlArrowTally *tallies) {
    const RlRect rect = panel->heading;
    RlPoint at = {rect.x, rect.y + rect.height - 0.85 * scene->font_size};
    /* Where there is little room, the names get it. */
    const gboolean has_lengths = rect.width / panel->panel.n_runs >= 17 * scene->font_size;
    rl_scene_begin_group(scene, "heading", NULL);
    for (guint i = 0; i < panel->panel.n_runs; i++)
        at.x = add_run(scene, theme, layout->state, panel->panel.run + i, at,
                       rect.x + rect.width * (i + 1) / panel->panel.n_runs, has_lengths);
    g_autoptr(GPtrArray) remarks =
        list_remarks(layout->state, &panel->panel, tallies, layout->is_figure);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < remarks->len; i++) {
        const size_t length = text->len;
        if (remarks->pdata[i])
            g_string_append_printf(text, "%s%s", length > 0 ? " · " : "",
                                   (const char *)remarks->pdata[i]);
        if (rl_scene_measure(scene, text->str, 0) > rect.x + rect.width - at.x)
            g_string_truncate(text, length);
    }
    if (text->len > 0)
        rl_scene_add_text(scene, (RlPoint){rect.x + rect.width, at.y}, text->str, RL_TEXT_END,
                          theme->faint_ink);
    rl_scene_end_group(scene);
}
