#include "render/rl-path-layer.h"

#include "analysis/rl-critical-path.h"
#include "render/rl-wait-pen.h"

enum { MIN_PX_PER_RISER = 6 };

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

void rl_path_layer_add_sample(RlScene *scene, const RlTheme *theme, RlPoint from, double length) {
    const double half = rl_wait_pen_get_thickness(scene) / 2;
    const RlRect rect =
        rl_scene_snap_box(scene, from.x, from.y - half, from.x + length, from.y + half);
    add_rimmed(scene, theme, &rect, 1);
}

typedef struct {
    double left, right, y;
    gboolean joins; /* The piece before it ends where it begins. */
} Piece;

/* Steps within one pixel are passed over. */
static GArray *list_pieces(const RlWaitPen *pen) {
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
        left = MAX(left, rl_wait_pen_get_x(pen, step->from_ns));
        const double right = MAX(rl_wait_pen_get_x(pen, step->to_ns), left + 1);
        RlBand band;
        const gboolean is_shown = rl_wait_pen_find_band(pen, step->lane, &band);
        if (is_shown) {
            const Piece piece = {left, right, rl_wait_pen_get_line_y(pen, band), joins};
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

/* Where the path changes lanes at nearly every pixel, the risers would bury the states. Among
 * interleaved lanes, they would cross the other run's. */
static void add_path(const RlWaitPen *pen, GArray *lines) {
    g_autoptr(GArray) pieces = list_pieces(pen);
    g_autoptr(GArray) rects = g_array_new(FALSE, FALSE, sizeof(RlRect));
    const gboolean has_risers =
        pen->panel->panel.n_runs == 1 && pieces->len * MIN_PX_PER_RISER < pen->layout->width;
    const double half = rl_wait_pen_get_thickness(pen->scene) / 2;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        const RlRect level = rl_scene_snap_box(pen->scene, piece->left, piece->y - half,
                                               piece->right, piece->y + half);
        g_array_append_val(rects, level);
        if (!has_risers || !piece->joins)
            continue;
        const RlRect riser =
            rl_scene_snap_box(pen->scene, piece->left - half, MIN(piece->y, piece[-1].y) - half,
                              piece->left + half, MAX(piece->y, piece[-1].y) + half);
        g_array_append_val(rects, riser);
    }
    rl_scene_begin_group(pen->scene, "critical-path", &pen->panel->lanes);
    add_rimmed(pen->scene, pen->theme, (const RlRect *)(gpointer)rects->data, rects->len);
    rl_scene_end_group(pen->scene);
    g_array_append_vals(lines, rects->data, rects->len);
}

void rl_path_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const RlPanelLayout *panel, gboolean has_names, GArray *lines) {
    for (guint r = panel->panel.run; r < panel->panel.run + panel->panel.n_runs; r++) {
        const RlWaitPen pen = {
            scene, theme, layout, panel, r, rl_waits_peek(layout->state->runs[r]), has_names};
        if (pen.waits && layout->state->wait_marks.shows_path)
            add_path(&pen, lines);
    }
}
