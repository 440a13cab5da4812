#include "render/rl-paint.h"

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

static void paint_raster(cairo_t *cr, const RlSceneItem *item) {
    cairo_save(cr);
    cairo_translate(cr, item->rect.x, item->rect.y);
    cairo_scale(cr, item->rect.width / cairo_image_surface_get_width(item->raster),
                item->rect.height / cairo_image_surface_get_height(item->raster));
    cairo_set_source_surface(cr, item->raster, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
}

void rl_paint_scene(RlScene *scene, cairo_t *cr) {
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        cairo_set_source_rgba(
            cr, rl_color_get_channel(item->color, 16), rl_color_get_channel(item->color, 8),
            rl_color_get_channel(item->color, 0), rl_color_get_channel(item->color, 24));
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
        case RL_SCENE_RASTER:
            paint_raster(cr, item);
            break;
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

cairo_surface_t *rl_paint_image(RlScene *scene) {
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)lround(scene->width * scene->scale),
                                   (int)lround(scene->height * scene->scale));
    cairo_t *cr = cairo_create(image);
    cairo_scale(cr, scene->scale, scene->scale);
    rl_paint_scene(scene, cr);
    cairo_destroy(cr);
    cairo_surface_flush(image);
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
