#include "render/rl-svg.h"

#include "render/rl-paint.h"
#include "render/rl-trace.h"

#include <math.h>
#include <string.h>

static void append_number(GString *out, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(
        out, g_ascii_formatd(digits, sizeof digits, "%.10g", round(value * 1000) / 1000 + 0.0));
}

static void put(GString *out, const char *name, double value) {
    g_string_append_printf(out, " %s=\"", name);
    append_number(out, value);
    g_string_append_c(out, '"');
}

static void put_rect(GString *out, RlRect rect) {
    put(out, "x", rect.x);
    put(out, "y", rect.y);
    put(out, "width", rect.width);
    put(out, "height", rect.height);
}

static void put_color(GString *out, gboolean is_stroke, RlColor color) {
    g_string_append_printf(out, " %s=\"#%06x\"", is_stroke ? "stroke" : "fill", color & 0xffffff);
    if (color >> 24 != 0xff)
        put(out, is_stroke ? "stroke-opacity" : "fill-opacity", rl_color_get_channel(color, 24));
}

static void write_text(GString *out, const RlScene *scene, const RlSceneItem *item) {
    const double baseline = rl_scene_get_baseline(scene, item->style);
    const gboolean is_upright = (item->style & RL_TEXT_UPRIGHT) != 0;
    g_string_append(out, is_upright ? "<text transform=\"rotate(-90)\"" : "<text");
    put(out, "x", is_upright ? -item->points[0].y : item->points[0].x);
    put(out, "y",
        is_upright ? item->points[0].x + baseline
                   : rl_scene_snap(scene, item->points[0].y + baseline));
    put_color(out, FALSE, item->color);
    if (item->style & (RL_TEXT_CENTER | RL_TEXT_END))
        g_string_append_printf(out, " text-anchor=\"%s\"",
                               item->style & RL_TEXT_CENTER ? "middle" : "end");
    if (item->style & RL_TEXT_BOLD)
        g_string_append(out, " font-weight=\"bold\"");
    if (item->style & (RL_TEXT_TITLE | RL_TEXT_SMALL))
        put(out, "font-size", rl_scene_get_font_size(scene, item->style));
    g_autofree char *text = g_markup_escape_text(item->text, -1);
    g_string_append_printf(out, ">%s</text>\n", text);
}

static void put_traced(GString *out, const GArray *rects, guint first, cairo_rectangle_int_t box) {
    g_string_append(out, " d=\"");
    for (guint i = first, end = rl_trace_find_end(rects, first); i < end; i++) {
        const RlTracedRect *rect = &g_array_index(rects, RlTracedRect, i);
        g_string_append_printf(out, "M%d %dh%dv%dh%dz", box.x + rect->x, box.y + rect->y,
                               rect->width, rect->height, -rect->width);
    }
    g_string_append_c(out, '"');
}

/* Clipped lines and not a <pattern>, whose tiles viewers turn into blurred images. */
static void write_pattern(GString *out, const RlScene *scene, RlColor fill, const char *shape_id,
                          cairo_rectangle_int_t box) {
    const RlPattern pattern = rl_fill_get_pattern(fill);
    const RlPatternTile tile = rl_pattern_get_tile(scene->scale, scene->font_size);
    g_autoptr(GArray) lines =
        rl_pattern_list_lines(pattern, tile, box.x, box.y, box.width, box.height);
    g_string_append_printf(
        out,
        "<clipPath id=\"clip-%s\"><use xlink:href=\"#%s\"/></clipPath>\n"
        "<path clip-path=\"url(#clip-%s)\" shape-rendering=\"auto\" fill=\"none\"",
        shape_id, shape_id, shape_id);
    put_color(out, TRUE, rl_fill_get_ink(fill));
    put(out, "stroke-width", rl_pattern_get_line_width(pattern, tile));
    if (rl_pattern_get_dot_pitch(pattern, tile) > 0)
        g_string_append_printf(out, " stroke-linecap=\"round\" stroke-dasharray=\"0 %d\"",
                               rl_pattern_get_dot_pitch(pattern, tile));
    g_string_append(out, " d=\"");
    for (guint i = 0; i < lines->len; i++) {
        const RlPatternLine *line = &g_array_index(lines, RlPatternLine, i);
        append_number(g_string_append_c(out, 'M'), line->x);
        append_number(g_string_append_c(out, ' '), line->y);
        append_number(g_string_append_c(out, 'l'), line->dx);
        append_number(g_string_append_c(out, ' '), line->dy);
    }
    g_string_append(out, "\"/>\n");
}

/* A path for each fill. Smoothed edges would let the ground through where two meet. */
static void write_traced(GString *out, const RlScene *scene, const RlSceneItem *item,
                         const GArray *rects) {
    const cairo_rectangle_int_t box = rl_scene_get_raster_box(scene, item);
    char scale[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(out, "<g shape-rendering=\"crispEdges\" transform=\"scale(%s)\">\n",
                           g_ascii_formatd(scale, sizeof scale, "%.8g", 1 / scene->scale));
    for (guint i = 0; i < rects->len; i = rl_trace_find_end(rects, i)) {
        const RlColor fill = g_array_index(rects, RlTracedRect, i).fill;
        g_autofree char *id =
            rl_fill_get_pattern(fill) == RL_PATTERN_NONE
                ? NULL
                : g_strdup_printf("fill-%td-%u",
                                  item - (const RlSceneItem *)(gpointer)scene->items->data, i);
        g_string_append(out, "<path");
        if (id)
            g_string_append_printf(out, " id=\"%s\"", id);
        put_color(out, FALSE, rl_fill_get_color(fill));
        put_traced(out, rects, i, box);
        g_string_append(out, "/>\n");
        if (id)
            write_pattern(out, scene, fill, id, box);
    }
    g_string_append(out, "</g>\n");
}

static void write_raster(GString *out, const RlScene *scene, const RlSceneItem *item) {
    g_autoptr(GArray) rects = rl_trace_raster(item->raster);
    if (rects) {
        write_traced(out, scene, item, rects);
        return;
    }
    cairo_surface_t *image = rl_paint_bake_raster(scene, item);
    g_autoptr(GBytes) png = rl_paint_encode_png(image);
    cairo_surface_destroy(image);
    g_autofree char *base64 =
        png ? g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png)) : g_strdup("");
    put_rect(g_string_append(out, "<image"), item->rect);
    g_string_append_printf(out,
                           " preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" "
                           "xlink:href=\"data:image/png;base64,%s\"/>\n",
                           base64);
}

/* A group's id is its name, numbered from the second use on. */
static void write_group(GString *out, const RlSceneItem *item, GHashTable *uses) {
    const guint n_uses = GPOINTER_TO_UINT(g_hash_table_lookup(uses, item->text)) + 1;
    g_hash_table_insert(uses, (gpointer)item->text, GUINT_TO_POINTER(n_uses));
    g_autofree char *id =
        n_uses > 1 ? g_strdup_printf("%s-%u", item->text, n_uses) : g_strdup(item->text);
    if (item->rect.width <= 0) {
        g_string_append_printf(out, "<g id=\"%s\">\n", id);
        return;
    }
    g_string_append_printf(out, "<clipPath id=\"clip-%s\"><rect", id);
    put_rect(out, item->rect);
    g_string_append_printf(out, "/></clipPath>\n<g id=\"%s\" clip-path=\"url(#clip-%s)\">\n", id,
                           id);
}

static void write_shape(GString *out, const RlSceneItem *item) {
    if (item->kind == RL_SCENE_RECT) {
        put_rect(g_string_append(out, "<rect"), item->rect);
        if (item->size > 0)
            put(out, "rx", item->size);
    } else {
        g_string_append(out, "<path d=\"M");
        for (size_t i = 0; i < (item->kind == RL_SCENE_LINE ? 2U : 3U); i++) {
            append_number(g_string_append(out, i > 0 ? "L" : ""), item->points[i].x);
            append_number(g_string_append_c(out, ' '), item->points[i].y);
        }
        g_string_append(out, item->kind == RL_SCENE_LINE ? "\"" : "z\"");
    }
    put_color(out, item->kind == RL_SCENE_LINE, item->color);
    if (item->kind == RL_SCENE_LINE)
        put(out, "stroke-width", item->size);
    g_string_append(out, item->is_dashed ? " stroke-dasharray=\"4 3\"/>\n" : "/>\n");
}

/* Names the font that the text was measured in, so that other programs lay it out the same. */
static void write_head(GString *out, const RlScene *scene, gboolean is_physical) {
    g_autoptr(PangoFont) font =
        pango_context_load_font(scene->context, pango_context_get_font_description(scene->context));
    g_autoptr(PangoFontDescription) found = font ? pango_font_describe(font) : NULL;
    g_autofree char *family =
        g_markup_escape_text(found ? pango_font_description_get_family(found) : "Helvetica", -1);
    g_string_append(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"");
    append_number(out, is_physical ? scene->width / 96 : scene->width * scene->scale);
    append_number(g_string_append(out, is_physical ? "in\" height=\"" : "\" height=\""),
                  is_physical ? scene->height / 96 : scene->height * scene->scale);
    append_number(g_string_append(out, is_physical ? "in\" viewBox=\"0 0 " : "\" viewBox=\"0 0 "),
                  scene->width);
    append_number(g_string_append_c(out, ' '), scene->height);
    g_string_append_printf(out, "\" xml:space=\"preserve\" font-family=\"%s, sans-serif\"", family);
    put(out, "font-size", scene->font_size);
    g_string_append(out, ">\n");
}

GBytes *rl_svg_write(RlScene *scene, gboolean is_physical) {
    GString *out = g_string_new(NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    write_head(out, scene, is_physical);
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        if (item->kind == RL_SCENE_TEXT)
            write_text(out, scene, item);
        else if (item->kind == RL_SCENE_RASTER)
            write_raster(out, scene, item);
        else if (item->kind == RL_SCENE_GROUP)
            write_group(out, item, uses);
        else if (item->kind == RL_SCENE_GROUP_END)
            g_string_append(out, "</g>\n");
        else
            write_shape(out, item);
    }
    return g_string_free_to_bytes(g_string_append(out, "</svg>\n"));
}
