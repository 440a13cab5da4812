#include "render/rl-heading.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>

typedef enum { FULL, SHORT, TERSE, N_FORMS } Form;

/* What a reader must know to read the panel rightly. */
typedef struct {
    char *forms[N_FORMS];
} Remark;

static void clear_remark(gpointer remark) {
    for (Form form = FULL; form < N_FORMS; form++)
        g_free(((Remark *)remark)->forms[form]);
}

/* Takes the full form. */
static void add_remark(GArray *remarks, char *full, const char *shorter, const char *terse) {
    Remark remark = {{NULL, g_strdup(shorter), g_strdup(terse)}};
    remark.forms[FULL] = full;
    g_array_append_val(remarks, remark);
}

static void add_tally(GArray *remarks, const RlArrowTally *tally) {
    const uint64_t n_drawn = tally->n_in_view > 0 ? tally->n_drawn : 1,
                   n_all = tally->n_in_view > 0 ? tally->n_in_view : UINT64_C(1) << tally->rarity;
    const double percent = 100 * (double)n_drawn / (double)n_all;
    g_autofree char *drawn = rl_text_dup_count(n_drawn), *all = rl_text_dup_count(n_all);
    g_autofree char *share =
        percent < 1 ? g_strdup(_("< 1 %")) : g_strdup_printf(_("%.0f %%"), percent);
    /* Translators: %s is the share that is drawn, such as "12 %". */
    g_autofree char *shorter = g_strdup_printf(_("%s of messages"), share),
                    /* Translators: %s is the share that is drawn, such as "12 %". */
        *terse = g_strdup_printf(_("%s of arrows"), share);
    add_remark(remarks,
               g_strdup_printf(tally->n_in_view > 0 ? _("%s of %s messages drawn")
                                                    : _("%s in %s messages drawn"),
                               drawn, all),
               shorter, terse);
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
static GArray *list_remarks(const RlLayout *layout, const RlPanel *panel,
                            const RlArrowTally *tallies) {
    const RlViewState *state = layout->state;
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    g_array_set_clear_func(remarks, clear_remark);
    const guint last = panel->run + panel->n_runs - 1;
    const gboolean is_scaled = state->alignment->kind == RL_ALIGN_ITERATION;
    if (last == 1 && state->alignment->kind != RL_ALIGN_START)
        add_remark(remarks, rl_alignment_dup_description(state->alignment),
                   is_scaled ? _("scaled to meet A") : C_("run B", "shifted"),
                   is_scaled ? C_("run B", "scaled") : C_("run B", "shifted"));
    for (guint r = panel->run; r <= last; r++) {
        /* A panel of one run says it in the lanes. */
        g_autofree char *absence = panel->n_runs > 1 ? rl_view_state_dup_absence(state, r) : NULL;
        if (absence)
            add_remark(remarks, g_strdup(absence), absence, absence);
        const size_t n_lone = state->tracks->n_lone_lanes[r];
        const char *letter = r == 0 ? "A" : "B";
        g_autofree char *shorter = g_strdup_printf(_("%zu only in %s"), n_lone, letter);
        if (n_lone > 0)
            add_remark(
                remarks,
                g_strdup_printf(ngettext("%zu lane only in %s", "%zu lanes only in %s", n_lone),
                                n_lone, letter),
                shorter, shorter);
    }
    if (state->hides_arrows) {
        if (!layout->is_figure)
            add_remark(remarks, g_strdup(_("messages hidden")), _("messages hidden"),
                       _("no arrows"));
        return remarks;
    }
    if (!rl_arrow_limits_are_none(&state->arrow_limits))
        add_remark(remarks, g_strdup(_("messages limited by tag or size")), _("messages limited"),
                   _("arrows limited"));
    RlArrowTally tally = tallies[panel->run];
    if (panel->n_runs > 1)
        tally = (RlArrowTally){
            MAX(tally.rarity, tallies[1].rarity), tally.n_drawn + tallies[1].n_drawn,
            tally.n_in_view > 0 && tallies[1].n_in_view > 0 ? tally.n_in_view + tallies[1].n_in_view
                                                            : 0};
    if (tally.rarity > 0)
        add_tally(remarks, &tally);
    return remarks;
}

static char *dup_joined(const GArray *remarks, guint n_remarks, Form form) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < n_remarks; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " · " : "",
                               g_array_index(remarks, Remark, i).forms[form]);
    return g_string_free(text, FALSE);
}

static RlTextStyle get_style(Form form) { return form == TERSE ? RL_TEXT_SMALL : 0; }

static double measure(RlScene *scene, const GArray *remarks, guint n_remarks, Form form) {
    g_autofree char *text = dup_joined(remarks, n_remarks, form);
    return rl_scene_measure(scene, text, get_style(form));
}

/* How many fit at their tersest, if each run keeps a little of its name. */
static guint count_fitting(RlScene *scene, const RlPanelLayout *panel, const GArray *remarks) {
    const double room = panel->heading.width - panel->panel.n_runs * 7 * scene->font_size;
    guint n_remarks = remarks->len;
    while (n_remarks > 0 && measure(scene, remarks, n_remarks, TERSE) > room)
        n_remarks--;
    return n_remarks;
}

void rl_heading_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                     const RlPanelLayout *panel, const RlArrowTally *tallies) {
    const RlRect rect = panel->heading;
    g_autoptr(GArray) remarks = list_remarks(layout, &panel->panel, tallies);
    const guint n_remarks = count_fitting(scene, panel, remarks), n_runs = panel->panel.n_runs;
    const double run_width = (rect.width - measure(scene, remarks, n_remarks, TERSE)) / n_runs;
    RlPoint at = {rect.x, rect.y + rect.height - 0.85 * scene->font_size};
    /* Where there is little room, the names get it. */
    const gboolean has_lengths =
        rect.width / n_runs >= 17 * scene->font_size && run_width >= 13 * scene->font_size;
    rl_scene_begin_group(scene, "heading", NULL);
    for (guint i = 0; i < n_runs; i++)
        at.x = add_run(scene, theme, layout->state, panel->panel.run + i, at,
                       rect.x + run_width * (i + 1), has_lengths);
    Form form = FULL;
    while (form < TERSE && measure(scene, remarks, n_remarks, form) > rect.x + rect.width - at.x)
        form++;
    g_autofree char *text = dup_joined(remarks, n_remarks, form);
    if (n_remarks > 0)
        rl_scene_add_text(scene, (RlPoint){rect.x + rect.width, at.y}, text,
                          RL_TEXT_END | get_style(form), theme->faint_ink);
    rl_scene_end_group(scene);
}

void rl_heading_warn(RlScene *scene, const RlLayout *layout, const RlPanelLayout *panel,
                     const RlArrowTally *tallies, GPtrArray *warnings) {
    g_autoptr(GArray) remarks = list_remarks(layout, &panel->panel, tallies);
    for (guint i = count_fitting(scene, panel, remarks); i < remarks->len; i++)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("there is no room to say “%s”; make the figure wider or "
                                          "say it in the caption"),
                                        g_array_index(remarks, Remark, i).forms[FULL]));
}
