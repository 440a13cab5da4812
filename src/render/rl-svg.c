#include "render/rl-svg.h"

#include "render/rl-paint.h"

#include <math.h>
#include <string.h>

enum { MAX_TRACED_RECTS = 30000 };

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
    put(out, "y", (is_upright ? item->points[0].x : item->points[0].y) + baseline);
    put_color(out, FALSE, item->color);
    if (item->style & (RL_TEXT_CENTER | RL_TEXT_END))
        g_string_append_printf(out, " text-anchor=\"%s\"",
                               item->style & RL_TEXT_CENTER ? "middle" : "end");
    if (item->style & RL_TEXT_BOLD)
        g_string_append(out, " font-weight=\"bold\"");
    if (item->style & RL_TEXT_TITLE)
        put(out, "font-size", rl_scene_get_font_size(scene, item->style));
    g_autofree char *text = g_markup_escape_text(item->text, -1);
    g_string_append_printf(out, ">%s</text>\n", text);
}

static void free_path(gpointer path) { g_string_free(path, TRUE); }

static gint compare_colors(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    return (a > b) - (a < b);
}

static gboolean is_same_run(const uint32_t *row, int width, int from, int to, uint32_t color) {
    if ((from > 0 && row[from - 1] == color) || (to < width && row[to] == color))
        return FALSE;
    while (from < to && row[from] == color)
        from++;
    return from == to;
}

/* Turns a plain raster back into rectangles, a path for each colour. NULL if it is too busy. */
static GTree *trace_raster(cairo_surface_t *raster) {
    const int width = cairo_image_surface_get_width(raster),
              height = cairo_image_surface_get_height(raster);
    const size_t stride = (size_t)cairo_image_surface_get_stride(raster) / sizeof(uint32_t);
    const uint32_t *pixels = (const uint32_t *)(gpointer)cairo_image_surface_get_data(raster);
    g_autoptr(GTree) paths = g_tree_new_full(compare_colors, NULL, NULL, free_path);
    size_t n_rects = 0;
    for (int y = 0; y < height; y++) {
        const uint32_t *row = pixels + (size_t)y * stride;
        for (int x = 0, end = 0; x < width; x = end) {
            while (end < width && row[end] == row[x])
                end++;
            if (y > 0 && is_same_run(row - stride, width, x, end, row[x]))
                continue;
            if (++n_rects > MAX_TRACED_RECTS)
                return NULL;
            int n_rows = 1;
            while (y + n_rows < height &&
                   is_same_run(row + (size_t)n_rows * stride, width, x, end, row[x]))
                n_rows++;
            GString *path = g_tree_lookup(paths, GUINT_TO_POINTER(row[x]));
            if (!path) {
                path = g_string_new(NULL);
                g_tree_insert(paths, GUINT_TO_POINTER(row[x]), path);
            }
            g_string_append_printf(path, "M%d %dh%dv%dh%dz", x, y, end - x, n_rows, x - end);
        }
    }
    return g_steal_pointer(&paths);
}

static gboolean write_path(gpointer color, gpointer path, gpointer out) {
    g_string_append_printf(out, "<path fill=\"#%06x\" d=\"%s\"/>\n",
                           GPOINTER_TO_UINT(color) & 0xffffff, ((GString *)path)->str);
    return FALSE;
}

static void write_raster(GString *out, const RlScene *scene, const RlSceneItem *item) {
    g_autoptr(GTree) paths = trace_raster(item->raster);
    if (paths) {
        char scale[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(out, "<g shape-rendering=\"crispEdges\" transform=\"translate(");
        append_number(out, item->rect.x);
        append_number(g_string_append_c(out, ' '), item->rect.y);
        g_string_append_printf(out, ") scale(%s)\">\n",
                               g_ascii_formatd(scale, sizeof scale, "%.8g", 1 / scene->scale));
        g_tree_foreach(paths, write_path, out);
        g_string_append(out, "</g>\n");
        return;
    }
    g_autoptr(GBytes) png = rl_paint_encode_png(item->raster);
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
