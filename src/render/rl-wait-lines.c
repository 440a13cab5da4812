#include "render/rl-wait-lines.h"

#include "analysis/rl-blame.h"
#include "analysis/rl-critical-path.h"
#include "base/rl-column.h"
#include "render/rl-arrow-layer.h"

enum { MIN_PX_PER_RISER = 6, MAX_LIT_WAITS = 400 };

typedef struct {
    RlScene *scene;
    const RlTheme *theme;
    const RlLayout *layout;
    const RlPanelLayout *panel;
    guint run;
    const RlWaits *waits;
} Pen;

/* Kept near the panel, since a time far outside is too large for cairo. */
static double get_x(const Pen *pen, int64_t time_ns) {
    return CLAMP(rl_layout_get_run_x(pen->layout, pen->run, time_ns), pen->layout->left - 20,
                 pen->layout->left + pen->layout->width + 20);
}

/* FALSE for a lane that the panel does not show. An expanded one is all its rows. */
static gboolean find_band(const Pen *pen, uint32_t lane, RlBand *band) {
    const RlTracks *tracks = pen->layout->state->tracks;
    const uint32_t first = tracks->by_lane[pen->run][lane];
    if (first == RL_NO_TRACK || rl_layout_find_track(pen->layout, first) != pen->panel)
        return FALSE;
    *band = rl_layout_get_run_band(pen->panel, first, pen->run);
    band->bottom = rl_layout_get_run_band(
                       pen->panel, rl_tracks_find(tracks, pen->run, lane, RL_INNERMOST), pen->run)
                       .bottom;
    return TRUE;
}

static double keep_near(const Pen *pen, double y) {
    return CLAMP(y, pen->panel->lanes.y - 20, pen->panel->lanes.y + pen->panel->lanes.height + 20);
}

/* A rim in the opposite tone keeps a line visible on any state. */
static void add_rimmed(RlScene *scene, const RlTheme *theme, const RlRect *rects, size_t n) {
    const double rim = rl_scene_get_hairline(scene);
    for (size_t i = 0; i < n; i++)
        rl_scene_add_rect(scene,
                          (RlRect){rects[i].x - rim, rects[i].y - rim, rects[i].width + 2 * rim,
                                   rects[i].height + 2 * rim},
                          0xff18140a);
    for (size_t i = 0; i < n; i++)
        rl_scene_add_rect(scene, rects[i], theme->is_grey ? 0xffffffff : 0xffffe135);
}

static RlRect snap_rect(const RlScene *scene, double left, double top, double right,
                        double bottom) {
    const double x = rl_scene_snap(scene, left), y = rl_scene_snap(scene, top);
    return (RlRect){x, y, rl_scene_snap(scene, right) - x, rl_scene_snap(scene, bottom) - y};
}

static double get_thickness(const RlScene *scene) {
    return MAX(rl_scene_snap(scene, 0.16 * scene->font_size), rl_scene_get_hairline(scene));
}

void rl_wait_lines_add_sample(RlScene *scene, const RlTheme *theme, RlPoint from, double length) {
    const double half = get_thickness(scene) / 2;
    const RlRect rect = snap_rect(scene, from.x, from.y - half, from.x + length, from.y + half);
    add_rimmed(scene, theme, &rect, 1);
}

/* Lines run low in a lane, clear of the names. */
static double get_line_y(const Pen *pen, RlBand band) {
    const double height = band.bottom - band.top;
    return keep_near(pen, band.bottom -
                              MIN(height / 2, MAX(height / 8, 1.5 * get_thickness(pen->scene))));
}

typedef struct {
    double left, right, y;
    gboolean joins; /* The piece before it ends where it begins. */
} Piece;

/* Steps within one pixel are passed over. */
static GArray *list_pieces(const Pen *pen) {
    const RlLayout *layout = pen->layout;
    const RlRange range = rl_view_state_to_run(layout->state, pen->run, layout->state->range);
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    double left = -INFINITY;
    gboolean joins = FALSE;
    for (guint i = rl_critical_path_find_step(pen->waits, range.from_ns);
         i < pen->waits->path->len;) {
        const RlPathStep *step = &g_array_index(pen->waits->path, RlPathStep, i);
        if (step->from_ns > range.to_ns || left >= layout->left + layout->width)
            break;
        left = MAX(left, get_x(pen, step->from_ns));
        const double right = MAX(get_x(pen, step->to_ns), left + 1);
        RlBand band;
        const gboolean is_shown = find_band(pen, step->lane, &band);
        if (is_shown) {
            const Piece piece = {left, right, get_line_y(pen, band), joins};
            Piece *last = joins ? &g_array_index(pieces, Piece, pieces->len - 1) : NULL;
            if (last && last->y == piece.y)
                last->right = right;
            else
                g_array_append_val(pieces, piece);
        }
        joins = is_shown;
        left = right;
        const guint next = rl_critical_path_find_step(
            pen->waits, rl_view_state_to_clock(layout->state, pen->run,
                                               rl_layout_get_time(layout, right + 0.5)));
        i = MAX(i + 1, next);
    }
    return pieces;
}

/* Where the path changes lanes at nearly every pixel, the risers would bury the states. */
static void add_path(const Pen *pen) {
    g_autoptr(GArray) pieces = list_pieces(pen);
    g_autoptr(GArray) rects = g_array_new(FALSE, FALSE, sizeof(RlRect));
    const gboolean has_risers = pieces->len * MIN_PX_PER_RISER < pen->layout->width;
    const double half = get_thickness(pen->scene) / 2;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        const RlRect level =
            snap_rect(pen->scene, piece->left, piece->y - half, piece->right, piece->y + half);
        g_array_append_val(rects, level);
        if (!has_risers || !piece->joins)
            continue;
        const RlRect riser =
            snap_rect(pen->scene, piece->left - half, MIN(piece->y, piece[-1].y) - half,
                      piece->left + half, MAX(piece->y, piece[-1].y) + half);
        g_array_append_val(rects, riser);
    }
    rl_scene_begin_group(pen->scene, "critical-path", &pen->panel->lanes);
    add_rimmed(pen->scene, pen->theme, (const RlRect *)(gpointer)rects->data, rects->len);
    rl_scene_end_group(pen->scene);
}

/* FALSE if it is out of sight. */
static gboolean light(const Pen *pen, GArray *lit, uint32_t lane, RlRange range) {
    RlBand band;
    const double left = get_x(pen, range.from_ns), right = MAX(get_x(pen, range.to_ns), left + 2);
    if (!find_band(pen, lane, &band) || right < pen->layout->left ||
        left > pen->layout->left + pen->layout->width)
        return FALSE;
    const RlRect rect =
        snap_rect(pen->scene, left, keep_near(pen, band.top), right, keep_near(pen, band.bottom));
    g_array_append_val(lit, rect);
    return TRUE;
}

static gint compare_rects(gconstpointer a, gconstpointer b) {
    const RlRect *x = a, *y = b;
    return x->y != y->y ? RL_COMPARE(x->y, y->y) : RL_COMPARE(x->x, y->x);
}

static void add_veil(const Pen *pen, double left, double top, double right, double bottom) {
    if (left < right && top < bottom)
        rl_scene_add_rect(pen->scene, snap_rect(pen->scene, left, top, right, bottom),
                          rl_color_with_alpha(pen->theme->ground, 0.68));
}

/* Covers all but the lit rectangles, row by row. */
static void add_veils(const Pen *pen, const GArray *lit) {
    const RlRect all = pen->panel->lanes;
    g_autoptr(GArray) sorted = g_array_copy((GArray *)lit);
    g_array_sort(sorted, compare_rects);
    double y = all.y;
    for (guint i = 0; i < sorted->len;) {
        const RlRect row = g_array_index(sorted, RlRect, i);
        add_veil(pen, all.x, y, all.x + all.width, row.y);
        double x = all.x;
        for (; i < sorted->len && g_array_index(sorted, RlRect, i).y == row.y; i++) {
            const RlRect rect = g_array_index(sorted, RlRect, i);
            add_veil(pen, x, row.y, rect.x, row.y + row.height);
            x = MAX(x, rect.x + rect.width);
        }
        add_veil(pen, x, row.y, all.x + all.width, row.y + row.height);
        y = row.y + row.height;
    }
    add_veil(pen, all.x, y, all.x + all.width, all.y + all.height);
}

/* From the end of what held the partner up, along its lane, and over to the wait that it ends. */
static void add_link(const Pen *pen, const RlWait *wait, int64_t from_ns) {
    RlBand own, partner;
    if (!find_band(pen, wait->lane, &own) || !find_band(pen, wait->partner_lane, &partner))
        return;
    const double x = get_x(pen, wait->to_ns), width = 0.12 * pen->scene->font_size;
    const RlPoint corner = {x, get_line_y(pen, partner)};
    rl_scene_add_line(pen->scene, (RlPoint){MIN(get_x(pen, from_ns), x), corner.y}, corner, width,
                      pen->theme->ink);
    rl_arrow_layer_add(pen->scene,
                       &(RlPlacedArrow){.from = corner,
                                        .to = {x, keep_near(pen, (own.top + own.bottom) / 2)},
                                        .has_head = TRUE},
                       width, pen->theme->ink);
}

static void add_chain(const Pen *pen, uint32_t asked) {
    g_auto(RlChain) chain = rl_chain_follow(pen->waits, asked);
    const uint32_t *links = (const uint32_t *)(gpointer)chain.waits->data;
    g_autoptr(GArray) lit = g_array_new(FALSE, FALSE, sizeof(RlRect));
    const gboolean has_work = light(pen, lit, chain.lane, chain.work);
    guint first = chain.waits->len, end = 0;
    for (guint i = 0; i < chain.waits->len && lit->len < MAX_LIT_WAITS; i++) {
        const RlWait *wait = &pen->waits->waits[links[i]];
        if (light(pen, lit, wait->lane, (RlRange){wait->from_ns, wait->to_ns})) {
            first = MIN(first, i - (i > 0));
            end = i + 1;
        }
    }
    rl_scene_begin_group(pen->scene, "why", &pen->panel->lanes);
    add_veils(pen, lit);
    if (has_work)
        rl_scene_add_outline(pen->scene, g_array_index(lit, RlRect, 0), get_thickness(pen->scene),
                             pen->theme->leftover);
    for (guint i = first; i < MIN(end, first + MAX_LIT_WAITS); i++)
        add_link(pen, &pen->waits->waits[links[i]],
                 i + 1 < chain.waits->len ? pen->waits->waits[links[i + 1]].to_ns
                                          : chain.work.to_ns);
    rl_scene_end_group(pen->scene);
}

void rl_wait_lines_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const RlPanelLayout *panel) {
    const RlWaitMarks *marks = &layout->state->wait_marks;
    for (guint r = panel->panel.run; r < panel->panel.run + panel->panel.n_runs; r++) {
        const Pen pen = {scene, theme, layout, panel, r, rl_waits_peek(layout->state->runs[r])};
        if (!pen.waits || panel->panel.is_pinned)
            continue;
        if (marks->shows_path)
            add_path(&pen);
        const uint32_t asked = rl_question_find_wait(&marks->why, r, pen.waits);
        if (asked != RL_NO_WAIT)
            add_chain(&pen, asked);
    }
}
