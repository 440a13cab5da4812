#include "render/rl-chain-layer.h"

#include "analysis/rl-chain.h"
#include "base/rl-column.h"
#include "render/rl-arrow-layer.h"
#include "render/rl-state-names.h"
#include "render/rl-wait-pen.h"

enum { MAX_LIT_WAITS = 400, MAX_KEPT_CLEAR = 16 };
static const double veil_alpha = 0.68;

struct RlChainLayer {
    RlWaitPen pen;
    RlChain chain;
    GArray *lit; /* RlRect: the work if it is in sight, and then the waits. */
    gboolean has_work;
    guint first, end; /* The waits whose links may be in sight. */
};

/* FALSE if it is out of sight. */
static gboolean light(const RlWaitPen *pen, GArray *lit, uint32_t lane, RlRange range) {
    RlBand band;
    const double left = rl_wait_pen_get_x(pen, range.from_ns),
                 right = MAX(rl_wait_pen_get_x(pen, range.to_ns), left + 2);
    if (!rl_wait_pen_find_band(pen, lane, &band) || right < pen->layout->left ||
        left > pen->layout->left + pen->layout->width)
        return FALSE;
    const RlRect rect = rl_scene_snap_box(pen->scene, left, rl_wait_pen_keep_near(pen, band.top),
                                          right, rl_wait_pen_keep_near(pen, band.bottom));
    g_array_append_val(lit, rect);
    return TRUE;
}

static const RlWait *get_wait(const RlChainLayer *layer, guint index) {
    return &layer->pen.waits->waits[g_array_index(layer->chain.waits, uint32_t, index)];
}

RlChainLayer *rl_chain_layer_new(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                                 const RlPanelLayout *panel) {
    const RlQuestion *why = &layout->state->wait_marks.why;
    if (!why->is_asked || why->run - panel->panel.run >= panel->panel.n_runs)
        return NULL;
    const RlWaits *waits = rl_waits_peek(layout->state->runs[why->run]);
    const uint32_t asked = rl_question_find_wait(why, why->run, waits);
    if (asked == RL_NO_WAIT)
        return NULL;
    RlChainLayer *layer = g_new(RlChainLayer, 1);
    *layer = (RlChainLayer){.pen = {scene, theme, layout, panel, why->run, waits, FALSE},
                            .chain = rl_chain_follow(waits, asked),
                            .lit = g_array_new(FALSE, FALSE, sizeof(RlRect))};
    layer->has_work = light(&layer->pen, layer->lit, layer->chain.lane, layer->chain.work);
    layer->first = layer->chain.waits->len;
    for (guint i = 0; i < layer->chain.waits->len && layer->lit->len < MAX_LIT_WAITS; i++) {
        const RlWait *wait = get_wait(layer, i);
        if (light(&layer->pen, layer->lit, wait->lane, (RlRange){wait->from_ns, wait->to_ns})) {
            layer->first = MIN(layer->first, i - (i > 0));
            layer->end = i + 1;
        }
    }
    return layer;
}

void rl_chain_layer_free(RlChainLayer *layer) {
    rl_chain_clear(&layer->chain);
    g_array_unref(layer->lit);
    g_free(layer);
}

static gint compare_rects(gconstpointer a, gconstpointer b) {
    const RlRect *x = a, *y = b;
    return x->y != y->y ? RL_COMPARE(x->y, y->y) : RL_COMPARE(x->x, y->x);
}

static void add_veil(const RlWaitPen *pen, double left, double top, double right, double bottom) {
    if (left < right && top < bottom)
        rl_scene_add_rect(pen->scene, rl_scene_snap_box(pen->scene, left, top, right, bottom),
                          rl_color_with_alpha(pen->theme->ground, veil_alpha));
}

/* Covers all but the lit rectangles, row by row. */
static void add_veils(const RlWaitPen *pen, const GArray *lit) {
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

static gboolean is_lit(const RlChainLayer *layer, RlRect state) {
    for (guint i = 0; i < layer->lit->len; i++)
        if (rl_rect_contains(g_array_index(layer->lit, RlRect, i), state.x + state.width / 2,
                             state.y + state.height / 2))
            return TRUE;
    return FALSE;
}

void rl_chain_layer_add_veil(const RlChainLayer *layer, GArray *wide) {
    const RlWaitPen *pen = &layer->pen;
    rl_scene_begin_group(pen->scene, "veil", &pen->panel->lanes);
    add_veils(pen, layer->lit);
    rl_scene_end_group(pen->scene);
    for (guint i = 0; i < wide->len; i++) {
        RlWideState *state = &g_array_index(wide, RlWideState, i);
        if (is_lit(layer, state->rect))
            continue;
        state->color = rl_color_mix(state->color, pen->theme->ground, (uint32_t)(256 * veil_alpha));
        state->ink = rl_color_mix(pen->theme->ink, pen->theme->faint_ink, 160);
    }
}

/* From the end of what held the partner up, along its lane, and over to the wait that it ends. */
static void add_link(const RlWaitPen *pen, const RlWait *wait, int64_t from_ns, GArray *lines) {
    RlBand own, partner;
    if (!rl_wait_pen_find_band(pen, wait->lane, &own) ||
        !rl_wait_pen_find_band(pen, wait->partner_lane, &partner))
        return;
    const double x = rl_wait_pen_get_x(pen, wait->to_ns), width = 0.12 * pen->scene->font_size;
    const double y = rl_wait_pen_keep_near(pen, (own.top + own.bottom) / 2);
    const RlPoint corner = {x, rl_wait_pen_get_line_y(pen, partner)};
    rl_scene_add_line(pen->scene, (RlPoint){MIN(rl_wait_pen_get_x(pen, from_ns), x), corner.y},
                      corner, width, pen->theme->ink);
    rl_arrow_layer_add(pen->scene, &(RlPlacedArrow){.from = corner, .to = {x, y}, .has_head = TRUE},
                       width, pen->theme->ink);
    const RlRect riser = {x - width, MIN(corner.y, y), 2 * width, fabs(corner.y - y)};
    g_array_append_val(lines, riser);
}

void rl_chain_layer_add_links(const RlChainLayer *layer, gboolean has_names, GArray *lit,
                              GArray *lines) {
    RlWaitPen pen = layer->pen;
    pen.has_names = has_names;
    rl_scene_begin_group(pen.scene, "why", &pen.panel->lanes);
    if (layer->has_work)
        rl_scene_add_outline(pen.scene, g_array_index(layer->lit, RlRect, 0),
                             rl_wait_pen_get_thickness(pen.scene), pen.theme->leftover);
    for (guint i = layer->first; i < MIN(layer->end, layer->first + MAX_LIT_WAITS); i++)
        add_link(&pen, get_wait(layer, i),
                 i + 1 < layer->chain.waits->len ? get_wait(layer, i + 1)->to_ns
                                                 : layer->chain.work.to_ns,
                 lines);
    rl_scene_end_group(pen.scene);
    g_array_append_vals(lit, layer->lit->data, MIN(layer->lit->len, MAX_KEPT_CLEAR));
}
