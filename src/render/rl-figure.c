#include "render/rl-figure.h"

#include "base/rl-locale.h"
#include "base/rl-text.h"
#include "render/rl-figure-facts.h"
#include "render/rl-figure-overview.h"
#include "render/rl-figure-waits.h"
#include "render/rl-grey.h"
#include "render/rl-heading.h"
#include "render/rl-legend-strip.h"
#include "render/rl-note-layer.h"

#include <glib/gi18n.h>

enum { MAX_TITLE_CHARS = 1000, N_TABLES = 3, N_SIDE_BY_SIDE = 2 };

/* In font sizes. */
static const double text_leading = 1.3, part_gap = 0.5, table_gap = 2;

/* Of the height, what the lanes keep before a part gets in, and before it gets more lines. */
static const double least_share = 0.3, fair_share = 0.45;

/* The parts are given their room in the order of their worth, out of what the lanes can spare. */
typedef struct {
    RlScene *scene;
    RlTheme theme;
    const RlViewState *state;
    GPtrArray *warnings;
    RlRect area;
    double lanes_height; /* What the lanes get unless more is taken. */
    double full_height;  /* What they would get with no parts. */
    double left, width;  /* Of the time axis. */

    GStrv title, headline, efficiency;
    RlLegendContents contents;
    RlLegendStrip *legend;
    gboolean has_overview;
    struct {
        const RlFigureTable *table;
        double width;
        guint n_lines;
    } tables[N_TABLES];
    guint n_tables;
    gboolean is_side_by_side; /* The first two. */
} Page;

static void clear_page(Page *page) {
    g_strfreev(page->title);
    g_strfreev(page->headline);
    g_strfreev(page->efficiency);
    rl_legend_contents_clear(&page->contents);
    g_clear_pointer(&page->legend, rl_legend_strip_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, clear_page)

gboolean rl_figure_init(RlFigure *figure, const RlFigureOptions *options, GError **error) {
    *figure =
        (RlFigure){.scheme = options->scheme, .parts = options->parts, .title = options->title};
    return rl_figure_size_parse(&figure->size, options->size, options->dpi, error);
}

static void warn(const Page *page, const char *sentence) {
    if (page->warnings)
        g_ptr_array_add(page->warnings, g_strdup(sentence));
}

/* What can be taken if the lanes are to keep a share of the figure, and at least some lines. */
static double get_spare(const Page *page, double share, double n_lines) {
    return page->lanes_height - MAX(share * page->area.height, n_lines * page->scene->font_size);
}

/* The timeline is laid out on trial, since a lower one moves more labels into its strips. */
static gboolean can_spare(const Page *page, double height, double share) {
    if (height > get_spare(page, share, 5))
        return FALSE;
    RlRect area = page->area;
    area.height -= page->full_height - page->lanes_height + height;
    const RlLayout trial = rl_layout_compute(page->scene, page->state, area, TRUE);
    return rl_layout_sum_lanes(&trial) >= share * page->area.height;
}

static double get_line_height(const Page *page, RlTextStyle style) {
    return text_leading * rl_scene_get_font_size(page->scene, style);
}

static char *dup_usual_title(const RlViewState *state) {
    const size_t n_ranks = state->runs[0]->n_ranks;
    return state->tracks->arrangement == RL_DIFFERENCE ? g_strdup(_("Where B loses and gains time"))
           : state->alignment->kind == RL_ALIGN_ITERATION
               ? g_strdup(_("Two runs, aligned by iteration"))
           : state->n_runs > 1
               ? g_strdup(_("Two runs on one time scale"))
               : g_strdup_printf(ngettext("Timeline of %zu rank", "Timeline of %zu ranks", n_ranks),
                                 n_ranks);
}

static void plan_title(Page *page, const char *title) {
    const RlTextStyle style = RL_TEXT_BOLD | RL_TEXT_TITLE;
    const double line = get_line_height(page, style);
    g_autofree char *text =
        title ? rl_text_dup_short(title, MAX_TITLE_CHARS) : dup_usual_title(page->state);
    if (!*text)
        return;
    const double spare = get_spare(page, 0, 2);
    if (spare < line) {
        warn(page, _("the title is left out for lack of room; make the figure taller"));
        return;
    }
    const guint max_lines = (guint)CLAMP(MIN(spare, page->area.height / 6) / line, 1, 3);
    page->title = rl_scene_dup_wrapped(page->scene, text, style, page->area.width, max_lines);
    page->lanes_height -= g_strv_length(page->title) * line;
    if (title && !g_str_has_suffix(text, "…") &&
        g_str_has_suffix(page->title[g_strv_length(page->title) - 1], "…"))
        warn(page, _("the title is cut short; shorten it or make the figure larger"));
}

/* Lays the legend out afresh, with up to `extra` more height. */
static void grow_legend(Page *page, double extra) {
    const double before = page->legend ? rl_legend_strip_get_height(page->legend) : 0;
    const double most =
        page->area.height / (page->legend && rl_legend_strip_lacks_mark(page->legend) ? 3 : 5);
    g_clear_pointer(&page->legend, rl_legend_strip_free);
    page->legend = rl_legend_strip_new(page->scene, page->state, &page->contents, page->area.width,
                                       MAX(before, MIN(before + MAX(extra, 0), most)));
    page->lanes_height -= rl_legend_strip_get_height(page->legend) - before;
}

/* Small states get another row only while the lanes have their fair share. */
static void add_legend_rows(Page *page, gboolean for_small_states) {
    const double row = rl_legend_strip_get_row_height(page->scene);
    for (double before = 0; rl_legend_strip_get_height(page->legend) > before;) {
        before = rl_legend_strip_get_height(page->legend);
        const gboolean is_needed = rl_legend_strip_lacks_large_state(page->legend) ||
                                   rl_legend_strip_lacks_mark(page->legend);
        if ((is_needed || for_small_states) &&
            can_spare(page, row, is_needed ? least_share : fair_share))
            grow_legend(page, row);
    }
}

static void plan_legend(Page *page) {
    page->contents = rl_legend_contents_find(page->state);
    /* A difference map cannot be read with part of its legend. */
    grow_legend(page,
                page->state->tracks->arrangement == RL_DIFFERENCE ? get_spare(page, 0, 2) : 0);
    if (get_spare(page, 0, 2) >= 0 || rl_legend_strip_get_height(page->legend) == 0)
        return;
    page->lanes_height += rl_legend_strip_get_height(page->legend);
    g_clear_pointer(&page->legend, rl_legend_strip_free);
    warn(page, _("the legend is left out for lack of room; make the figure taller"));
}

/* Half a text could mislead, so it is whole or absent. */
static GStrv plan_text(Page *page, const char *text, const char *if_left_out) {
    g_auto(GStrv) lines =
        rl_scene_dup_wrapped(page->scene, text, RL_TEXT_SMALL, page->area.width, G_MAXUINT);
    const double height = g_strv_length(lines) * get_line_height(page, RL_TEXT_SMALL);
    if (!can_spare(page, height, least_share)) {
        warn(page, if_left_out);
        return NULL;
    }
    page->lanes_height -= height;
    return g_steal_pointer(&lines);
}

static void plan_overview(Page *page) {
    const double height = rl_figure_overview_get_height(page->scene, page->state);
    page->has_overview = can_spare(page, height, least_share);
    if (page->has_overview)
        page->lanes_height -= height;
    else
        warn(page, _("the overview is left out for lack of room; make the figure taller or leave "
                     "out another part"));
}

static double get_tables_height(const Page *page) {
    double height = 0;
    for (guint i = 0; i < page->n_tables; i++) {
        const double own = part_gap * page->scene->font_size +
                           rl_figure_table_get_height(page->scene, page->tables[i].n_lines);
        height = page->is_side_by_side && i < N_SIDE_BY_SIDE ? MAX(height, own) : height + own;
    }
    return height;
}

/* Side by side, each table gets its least width and a share of the rest by what it could use. */
static void share_width(Page *page) {
    const double font = page->scene->font_size;
    double least[N_TABLES] = {0}, wanted[N_TABLES] = {0};
    for (guint i = 0; i < page->n_tables; i++) {
        const double full = rl_figure_table_get_full_width(page->tables[i].table, page->scene);
        least[i] = rl_figure_table_get_min_width(page->tables[i].table, page->scene);
        wanted[i] = MAX(MIN(full, page->area.width * 0.6) - least[i], font);
        page->tables[i].width = MIN(page->area.width, MAX(full + 4 * font, 30 * font));
    }
    const double rest = page->area.width - table_gap * font - least[0] - least[1];
    page->is_side_by_side = page->n_tables >= N_SIDE_BY_SIDE && rest >= 8 * font;
    const double used = MIN(rest, wanted[0] + wanted[1]);
    for (guint i = 0; i < N_SIDE_BY_SIDE && page->is_side_by_side; i++)
        page->tables[i].width =
            least[i] + used * wanted[i] / (wanted[0] + wanted[1]) + (rest - used) / N_SIDE_BY_SIDE;
    /* Text that is cut short needs the room more than the neighbour's bars do. */
    for (guint i = 0; i < N_SIDE_BY_SIDE && page->is_side_by_side; i++) {
        if (page->tables[!i].table->bar_titles[0])
            continue;
        const double lack = least[!i] + wanted[!i] - page->tables[!i].width;
        const double spare = rl_figure_table_get_spare_width(page->tables[i].table, page->scene,
                                                             page->tables[i].width);
        const double given = CLAMP(lack, 0, spare);
        page->tables[i].width -= given;
        page->tables[!i].width += given;
    }
}

static void plan_table(Page *page, const RlFigureTable *table, const char *if_left_out) {
    const double before = get_tables_height(page);
    page->tables[page->n_tables].table = table;
    page->tables[page->n_tables++].n_lines = rl_figure_table_get_min_lines(table);
    share_width(page);
    if (rl_figure_table_get_min_width(table, page->scene) > page->area.width ||
        !can_spare(page, get_tables_height(page) - before, least_share)) {
        page->n_tables--;
        share_width(page);
        warn(page, if_left_out);
    }
    page->lanes_height -= get_tables_height(page) - before;
}

/* The tables take turns at another line, up to so many, while the lanes keep a share. */
static void grow_tables(Page *page, guint max_lines, double share) {
    for (guint round = 0; round < max_lines; round++)
        for (guint i = 0; i < page->n_tables; i++) {
            if (page->tables[i].n_lines >=
                MIN(max_lines, rl_figure_table_get_max_lines(page->tables[i].table)))
                continue;
            const double before = get_tables_height(page);
            page->tables[i].n_lines++;
            if (get_tables_height(page) > before &&
                !can_spare(page, get_tables_height(page) - before, share))
                page->tables[i].n_lines--;
            page->lanes_height -= get_tables_height(page) - before;
        }
}

static void warn_of_one_run(const Page *page, guint parts) {
    if (parts & RL_PART_HEADLINE)
        warn(page, _("the headline is left out, as it compares two runs; add a second run"));
    if (parts & RL_PART_ATTRIBUTES)
        warn(page, _("the changed attributes are left out, as they compare two runs; add a second "
                     "run"));
    if (parts & RL_PART_CHANGES)
        warn(page, _("the top changes are left out, as they compare two runs; add a second run"));
}

static void plan(Page *page, const RlFigure *figure, const RlFigureFacts *facts) {
    const RlLayout trial = rl_layout_compute(page->scene, page->state, page->area, TRUE);
    page->left = trial.left;
    page->width = trial.width;
    page->lanes_height = page->full_height = rl_layout_sum_lanes(&trial);
    if (figure->parts & RL_PART_TITLE)
        plan_title(page, figure->title);
    if (figure->parts & RL_PART_LEGEND)
        plan_legend(page);
    if (page->state->n_runs < 2)
        warn_of_one_run(page, figure->parts);
    if (facts->headline)
        page->headline = plan_text(page, facts->headline,
                                   _("the headline is left out for lack of room; make the figure "
                                     "larger or leave out another part"));
    if (facts->efficiency)
        page->efficiency = plan_text(page, facts->efficiency,
                                     _("the efficiency is left out for lack of room; make the "
                                       "figure larger or leave out another part"));
    else if (figure->parts & RL_PART_EFFICIENCY)
        warn(page, _("the efficiency is left out, as it needs MPI calls"));
    if (facts->changes)
        plan_table(page, facts->changes,
                   _("the top changes are left out for lack of room; make the figure larger or "
                     "leave out another part"));
    if (facts->attributes)
        plan_table(page, facts->attributes,
                   _("the changed attributes are left out for lack of room; make the figure larger "
                     "or leave out another part"));
    else if (page->state->n_runs > 1 && (figure->parts & RL_PART_ATTRIBUTES))
        warn(page, _("the changed attributes are left out, as neither run has any; use runs that "
                     "store attributes, or leave out this part"));
    if (facts->causes)
        plan_table(page, facts->causes,
                   _("the causes of waiting are left out for lack of room; make the figure larger "
                     "or leave out another part"));
    else if (figure->parts & RL_PART_CAUSES)
        warn(page, _("the causes of waiting are left out, as they need MPI calls"));
    if (figure->parts & RL_PART_OVERVIEW)
        plan_overview(page);
    if (page->legend)
        add_legend_rows(page, FALSE);
    grow_tables(page, 4, least_share);
    if (page->legend)
        add_legend_rows(page, TRUE);
    if (page->legend && rl_legend_strip_lacks_mark(page->legend))
        warn(page, _("the legend has no room to explain all wait marks; make the figure larger"));
    grow_tables(page, RL_FIGURE_TABLE_MAX_ROWS + 1, fair_share);
}

/* Returns the height below them. The lines may be NULL. */
static double add_lines(const Page *page, const char *group, GStrv lines, RlTextStyle style,
                        double y) {
    if (!lines)
        return y;
    const double x = page->area.x + page->area.width / 2, height = get_line_height(page, style);
    rl_scene_begin_group(page->scene, group, NULL);
    for (; *lines; lines++) {
        rl_scene_add_text(page->scene, (RlPoint){x, y + height / 2}, *lines, style | RL_TEXT_CENTER,
                          page->theme.ink);
        y += height;
    }
    rl_scene_end_group(page->scene);
    return y;
}

static void add_tables(const Page *page, double y) {
    double bottom = y;
    for (guint i = 0; i < page->n_tables; i++) {
        const gboolean is_paired = page->is_side_by_side && i < N_SIDE_BY_SIDE;
        const double spare = page->area.width - page->tables[i].width;
        const RlPoint corner = {page->area.x + (is_paired ? i * spare : spare / 2),
                                (is_paired ? y : bottom) + part_gap * page->scene->font_size};
        rl_figure_table_draw(page->tables[i].table, page->scene, &page->theme, corner,
                             page->tables[i].width, page->tables[i].n_lines);
        bottom = MAX(bottom,
                     corner.y + rl_figure_table_get_height(page->scene, page->tables[i].n_lines));
    }
}

static void draw(const Page *page) {
    const RlRect area = page->area;
    double top = add_lines(page, "title", page->title, RL_TEXT_BOLD | RL_TEXT_TITLE, area.y);
    top = add_lines(page, "headline", page->headline, RL_TEXT_SMALL, top);
    top = add_lines(page, "efficiency", page->efficiency, RL_TEXT_SMALL, top);
    if (page->has_overview) {
        rl_figure_overview_draw(page->scene, &page->theme, page->state, (RlPoint){page->left, top},
                                page->width);
        top += rl_figure_overview_get_height(page->scene, page->state);
    }
    const double tables_y = area.y + area.height - get_tables_height(page);
    const double legend_y =
        tables_y - (page->legend ? rl_legend_strip_get_height(page->legend) : 0);
    g_autoptr(RlFrame) frame =
        rl_frame_draw(page->scene, &page->theme, page->state,
                      (RlRect){area.x, top, area.width, legend_y - top}, TRUE, NULL);
    for (guint i = 0; page->warnings && i < frame->layout.n_panels; i++)
        if (frame->layout.panels[i].heading.height > 0)
            rl_heading_warn(page->scene, &frame->layout, &frame->layout.panels[i], frame->tallies,
                            page->warnings);
    if (page->warnings)
        rl_note_layer_warn(frame->labels, page->state, page->warnings);
    if (page->legend)
        rl_legend_strip_draw(page->legend, &page->theme, (RlPoint){area.x, legend_y});
    add_tables(page, tables_y);
}

static void warn_of_missing_glyphs(RlScene *scene, GPtrArray *warnings) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        if (item->kind != RL_SCENE_TEXT ||
            pango_layout_get_unknown_glyphs_count(
                rl_scene_get_layout(scene, item->text, item->style)) == 0 ||
            !g_hash_table_add(seen, (gpointer)item->text))
            continue;
        g_autofree char *text = rl_text_dup_short(item->text, 40);
        g_ptr_array_add(warnings, g_strdup_printf(_("some characters of “%s” are drawn as boxes; "
                                                    "install a font that has them"),
                                                  text));
    }
}

static RlScene *draw_figure(const RlFigure *figure, const RlViewState *state, GPtrArray *warnings) {
    const RlFigureSize size = figure->size;
    const double print_size = 8 * 96 / 72.0;
    const double font =
        size.is_physical ? print_size : MAX(MIN(size.width / 100, size.height / 40), print_size);
    const double margin = (size.is_physical ? 0.4 : 1) * font;
    const gboolean is_grey = figure->scheme == RL_SCHEME_GREY;
    g_autoptr(RlViewState) shown = rl_view_state_copy(state);
    if (is_grey) {
        rl_palette_unref(shown->palette);
        shown->palette = rl_grey_new_palette(state);
    }
    rl_figure_waits_prepare(state, warnings);
    g_auto(RlFigureFacts) facts = rl_figure_facts_gather(shown, figure->parts);
    g_auto(Page) page = {
        .scene = rl_scene_new(size.width, size.height, size.dpi / 96, "sans-serif", font),
        .theme = is_grey ? rl_theme_get_grey() : rl_theme_get(figure->scheme == RL_SCHEME_DARK),
        .state = shown,
        .warnings = warnings,
        .area = {margin, margin, size.width - 2 * margin, size.height - 2 * margin}};
    rl_scene_add_rect(page.scene, (RlRect){0, 0, ceil(size.width) + 1, ceil(size.height) + 1},
                      page.theme.ground);
    plan(&page, figure, &facts);
    draw(&page);
    if (warnings)
        warn_of_missing_glyphs(page.scene, warnings);
    if (is_grey)
        rl_grey_finish_scene(page.scene);
    return page.scene;
}

RlScene *rl_figure_draw(const RlFigure *figure, const RlViewState *state, GPtrArray *warnings) {
    locale_t before = uselocale(figure->ignores_locale ? rl_locale_get_c() : (locale_t)0);
    RlScene *scene = draw_figure(figure, state, warnings);
    uselocale(before);
    return scene;
}
