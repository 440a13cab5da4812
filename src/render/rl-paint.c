#include "render/rl-paint.h"

#include "render/rl-trace.h"

#include <math.h>

static void paint_rect(cairo_t *cr, RlRect rect, double radius) {
    if (radius <= 0) {
        cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    } else {
        for (int corner = 0; corner < 4; corner++)
            cairo_arc(cr,
                      corner == 0 || corner == 3 ? rect.x + rect.width - radius : rect.x + radius,
                      corner < 2 ? rect.y + rect.height - radius : rect.y + radius, radius,
                      corner * G_PI_2, (corner + 1) * G_PI_2);
    }
    cairo_fill(cr);
}

static void paint_text(RlScene *scene, cairo_t *cr, const RlSceneItem *item) {
    const double width = rl_scene_measure(scene, item->text, item->style);
    const double along = item->style & RL_TEXT_CENTER ? -width / 2
                         : item->style & RL_TEXT_END  ? -width
                                                      : 0;
    const double baseline = rl_scene_get_baseline(scene, item->style);
    cairo_save(cr);
    if (item->style & RL_TEXT_UPRIGHT) {
        cairo_translate(cr, item->points[0].x + baseline, item->points[0].y - along);
        cairo_rotate(cr, -G_PI_2);
    } else {
        cairo_translate(cr, item->points[0].x + along,
                        rl_scene_snap(scene, item->points[0].y + baseline));
    }
    cairo_move_to(cr, 0, 0);
    pango_cairo_show_layout_line(
        cr, pango_layout_get_line_readonly(rl_scene_get_layout(scene, item->text, item->style), 0));
    cairo_new_path(cr);
    cairo_restore(cr);
}

static void set_color(cairo_t *cr, RlColor color) {
    cairo_set_source_rgba(cr, rl_color_get_channel(color, 16), rl_color_get_channel(color, 8),
                          rl_color_get_channel(color, 0), rl_color_get_channel(color, 24));
}

/* The user unit is the device pixel, and the origin the page's. */
static void stroke_pattern(cairo_t *cr, RlPattern pattern, RlPatternTile tile,
                           cairo_rectangle_int_t box) {
    g_autoptr(GArray) lines =
        rl_pattern_list_lines(pattern, tile, box.x, box.y, box.width, box.height);
    const double dashes[] = {0, rl_pattern_get_dot_pitch(pattern, tile)};
    cairo_set_line_width(cr, rl_pattern_get_line_width(pattern, tile));
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_dash(cr, dashes, dashes[1] > 0 ? 2 : 0, 0);
    for (guint i = 0; i < lines->len; i++) {
        const RlPatternLine *line = &g_array_index(lines, RlPatternLine, i);
        cairo_move_to(cr, line->x, line->y);
        cairo_rel_line_to(cr, line->dx, line->dy);
    }
    cairo_stroke(cr);
}

static cairo_surface_t *new_tile_mask(RlPattern pattern, RlPatternTile tile) {
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, tile.side, tile.side);
    cairo_t *cr = cairo_create(mask);
    stroke_pattern(cr, pattern, tile, (cairo_rectangle_int_t){0, 0, tile.side, tile.side});
    cairo_destroy(cr);
    cairo_surface_flush(mask);
    return mask;
}

static uint8_t *get_row(cairo_surface_t *image, int y) {
    return cairo_image_surface_get_data(image) +
           (size_t)y * (size_t)cairo_image_surface_get_stride(image);
}

cairo_surface_t *rl_paint_bake_raster(const RlScene *scene, const RlSceneItem *item) {
    if (!scene->has_patterns)
        return cairo_surface_reference(item->raster);
    const cairo_rectangle_int_t box = rl_scene_get_raster_box(scene, item);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, box.width, box.height);
    const RlPatternTile tile = rl_pattern_get_tile(scene->scale, scene->font_size);
    cairo_surface_t *masks[RL_N_PATTERNS];
    for (RlPattern pattern = 0; pattern < RL_N_PATTERNS; pattern++)
        masks[pattern] = new_tile_mask(pattern, tile);
    for (int y = 0; y < cairo_image_surface_get_height(image); y++) {
        const RlColor *from = (const RlColor *)(gpointer)get_row(item->raster, y);
        RlColor *to = (RlColor *)(gpointer)get_row(image, y);
        for (int x = 0; x < box.width; x++) {
            const RlPattern pattern = rl_fill_get_pattern(from[x]);
            const uint32_t ink =
                pattern == RL_PATTERN_NONE
                    ? 0
                    : get_row(masks[pattern], (box.y + y) % tile.side)[(box.x + x) % tile.side];
            to[x] = ink > 0 ? rl_color_mix(from[x], rl_fill_get_ink(from[x]), ink + 1)
                            : rl_fill_get_color(from[x]);
        }
    }
    for (RlPattern pattern = 0; pattern < RL_N_PATTERNS; pattern++)
        cairo_surface_destroy(masks[pattern]);
    cairo_surface_mark_dirty(image);
    return image;
}

static void paint_raster(const RlScene *scene, cairo_t *cr, const RlSceneItem *item) {
    cairo_surface_t *image = rl_paint_bake_raster(scene, item);
    cairo_save(cr);
    cairo_translate(cr, item->rect.x, item->rect.y);
    cairo_scale(cr, item->rect.width / cairo_image_surface_get_width(item->raster),
                item->rect.height / cairo_image_surface_get_height(item->raster));
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_surface_destroy(image);
}

/* It stays clear of the raster's rim, where it would show from under the shapes there. */
static int32_t spread_down(int32_t edge, int32_t spread) {
    return MAX(edge - spread, MIN(edge, spread));
}

static void add_traced(cairo_t *cr, const GArray *rects, guint first, cairo_rectangle_int_t box,
                       int32_t spread) {
    for (guint i = first, end = rl_trace_find_end(rects, first); i < end; i++) {
        const RlTracedRect *rect = &g_array_index(rects, RlTracedRect, i);
        const int32_t left = spread_down(rect->x, spread), top = spread_down(rect->y, spread);
        const int32_t right = box.width - spread_down(box.width - rect->x - rect->width, spread),
                      bottom =
                          box.height - spread_down(box.height - rect->y - rect->height, spread);
        cairo_rectangle(cr, box.x + left, box.y + top, right - left, bottom - top);
    }
}

/* A viewer smooths each shape's edge alone, so what lies under two that meet shows as a seam. PDF
 * cannot forbid that, so every shape is first laid down a little larger. */
static void paint_traced(const RlScene *scene, cairo_t *cr, const RlSceneItem *item,
                         const GArray *rects) {
    const cairo_rectangle_int_t box = rl_scene_get_raster_box(scene, item);
    cairo_save(cr);
    cairo_scale(cr, 1 / scene->scale, 1 / scene->scale);
    for (int32_t is_under = 1; is_under >= 0; is_under--)
        for (guint i = 0; i < rects->len; i = rl_trace_find_end(rects, i)) {
            const RlColor fill = g_array_index(rects, RlTracedRect, i).fill;
            add_traced(cr, rects, i, box, is_under ? (int32_t)ceil(1.4 * scene->scale) : 0);
            set_color(cr, rl_fill_get_color(fill));
            cairo_fill(cr);
            if (is_under || rl_fill_get_pattern(fill) == RL_PATTERN_NONE)
                continue;
            cairo_save(cr);
            add_traced(cr, rects, i, box, 0);
            cairo_clip(cr);
            set_color(cr, rl_fill_get_ink(fill));
            stroke_pattern(cr, rl_fill_get_pattern(fill),
                           rl_pattern_get_tile(scene->scale, scene->font_size), box);
            cairo_restore(cr);
        }
    cairo_restore(cr);
}

void rl_paint_scene(RlScene *scene, cairo_t *cr) {
    const gboolean is_vector =
        cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_PDF;
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        set_color(cr, item->color);
        switch (item->kind) {
        case RL_SCENE_RECT:
            paint_rect(cr, item->rect, item->size);
            break;
        case RL_SCENE_LINE:
            cairo_set_line_width(cr, item->size);
            cairo_set_dash(cr, (const double[]){4, 3}, item->is_dashed ? 2 : 0, 0);
            cairo_move_to(cr, item->points[0].x, item->points[0].y);
            cairo_line_to(cr, item->points[1].x, item->points[1].y);
            cairo_stroke(cr);
            break;
        case RL_SCENE_TRIANGLE:
            for (size_t k = 0; k < 3; k++)
                cairo_line_to(cr, item->points[k].x, item->points[k].y);
            cairo_fill(cr);
            break;
        case RL_SCENE_TEXT:
            paint_text(scene, cr, item);
            break;
        case RL_SCENE_RASTER: {
            g_autoptr(GArray) rects = is_vector ? rl_trace_raster(item->raster) : NULL;
            if (rects)
                paint_traced(scene, cr, item, rects);
            else
                paint_raster(scene, cr, item);
            break;
        }
        case RL_SCENE_GROUP:
            cairo_save(cr);
            if (item->rect.width > 0) {
                cairo_rectangle(cr, item->rect.x, item->rect.y, item->rect.width,
                                item->rect.height);
                cairo_clip(cr);
            }
            break;
        case RL_SCENE_GROUP_END:
            cairo_restore(cr);
            break;
        }
    }
}

void rl_paint_over(RlScene *scene, cairo_surface_t *image) {
    cairo_t *cr = cairo_create(image);
    cairo_scale(cr, scene->scale, scene->scale);
    rl_paint_scene(scene, cr);
    cairo_destroy(cr);
    cairo_surface_flush(image);
}

cairo_surface_t *rl_paint_image(RlScene *scene) {
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)lround(scene->width * scene->scale),
                                   (int)lround(scene->height * scene->scale));
    rl_paint_over(scene, image);
    return image;
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

GBytes *rl_paint_encode_png(cairo_surface_t *image) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (cairo_surface_write_to_png_stream(image, append_bytes, bytes) != CAIRO_STATUS_SUCCESS)
        return NULL;
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
