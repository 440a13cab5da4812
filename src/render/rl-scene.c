#include "render/rl-scene.h"

#include <math.h>
#include <string.h>

enum { MIN_FITTED_CHARS = 5 };

static void clear_item(gpointer item) { cairo_surface_destroy(((RlSceneItem *)item)->raster); }

RlScene *rl_scene_new(double width, double height, double scale, const char *font_family,
                      double font_size) {
    RlScene *scene = g_new(RlScene, 1);
    *scene = (RlScene){width,
                       height,
                       scale,
                       font_size,
                       g_array_new(FALSE, FALSE, sizeof(RlSceneItem)),
                       g_string_chunk_new(4096),
                       pango_font_map_create_context(pango_cairo_font_map_get_default()),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref)};
    g_array_set_clear_func(scene->items, clear_item);
    /* Unhinted widths hold at every scale, and in whatever program draws the SVG. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(scene->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(scene->context, FALSE);
    g_autoptr(PangoFontDescription) font = pango_font_description_new();
    pango_font_description_set_family(font, font_family);
    pango_font_description_set_absolute_size(font, font_size * PANGO_SCALE);
    pango_context_set_font_description(scene->context, font);
    return scene;
}

void rl_scene_free(RlScene *scene) {
    g_array_unref(scene->items);
    g_string_chunk_free(scene->texts);
    g_hash_table_unref(scene->layouts);
    g_object_unref(scene->context);
    g_free(scene);
}

static RlSceneItem *add(RlScene *scene, const RlSceneItem *item) {
    g_array_append_vals(scene->items, item, 1);
    return &g_array_index(scene->items, RlSceneItem, scene->items->len - 1);
}

RlSceneItem *rl_scene_add_rect(RlScene *scene, RlRect rect, RlColor color) {
    return add(scene, &(RlSceneItem){.kind = RL_SCENE_RECT, .color = color, .rect = rect});
}

RlSceneItem *rl_scene_add_line(RlScene *scene, RlPoint from, RlPoint to, double width,
                               RlColor color) {
    return add(
        scene,
        &(RlSceneItem){.kind = RL_SCENE_LINE, .color = color, .points = {from, to}, .size = width});
}

RlSceneItem *rl_scene_add_triangle(RlScene *scene, RlPoint a, RlPoint b, RlPoint c, RlColor color) {
    return add(scene,
               &(RlSceneItem){.kind = RL_SCENE_TRIANGLE, .color = color, .points = {a, b, c}});
}

RlSceneItem *rl_scene_add_text(RlScene *scene, RlPoint at, const char *text, RlTextStyle style,
                               RlColor color) {
    return add(scene, &(RlSceneItem){.kind = RL_SCENE_TEXT,
                                     .color = color,
                                     .points = {at},
                                     .style = style,
                                     .text = g_string_chunk_insert_const(scene->texts, text)});
}

void rl_scene_add_raster(RlScene *scene, RlRect rect, cairo_surface_t *raster) {
    add(scene, &(RlSceneItem){.kind = RL_SCENE_RASTER, .rect = rect, .raster = raster});
}

void rl_scene_begin_group(RlScene *scene, const char *name, const RlRect *clip) {
    add(scene,
        &(RlSceneItem){.kind = RL_SCENE_GROUP, .text = name, .rect = clip ? *clip : (RlRect){0}});
}

void rl_scene_end_group(RlScene *scene) { add(scene, &(RlSceneItem){.kind = RL_SCENE_GROUP_END}); }

double rl_scene_snap(const RlScene *scene, double position) {
    return round(position * scene->scale) / scene->scale;
}

double rl_scene_get_hairline(const RlScene *scene) {
    return MAX(1, floor(scene->scale * 0.8 + 0.4)) / scene->scale;
}

double rl_scene_get_font_size(const RlScene *scene, RlTextStyle style) {
    return scene->font_size * (style & RL_TEXT_TITLE ? 1.2 : 1);
}

double rl_scene_get_baseline(const RlScene *scene, RlTextStyle style) {
    return 0.35 * rl_scene_get_font_size(scene, style);
}

static PangoLayout *new_layout(const RlScene *scene, const char *text, RlTextStyle style) {
    PangoLayout *layout = pango_layout_new(scene->context);
    g_autoptr(PangoFontDescription) font =
        pango_font_description_copy(pango_context_get_font_description(scene->context));
    pango_font_description_set_absolute_size(font,
                                             rl_scene_get_font_size(scene, style) * PANGO_SCALE);
    pango_font_description_set_weight(font, style & RL_TEXT_BOLD ? PANGO_WEIGHT_BOLD
                                                                 : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

PangoLayout *rl_scene_get_layout(RlScene *scene, const char *text, RlTextStyle style) {
    g_autofree char *key = g_strconcat(style & RL_TEXT_BOLD ? "b" : "-",
                                       style & RL_TEXT_TITLE ? "t" : "-", text, NULL);
    PangoLayout *layout = g_hash_table_lookup(scene->layouts, key);
    if (!layout) {
        layout = new_layout(scene, text, style);
        g_hash_table_insert(scene->layouts, g_steal_pointer(&key), layout);
    }
    return layout;
}

double rl_scene_measure(RlScene *scene, const char *text, RlTextStyle style) {
    int width;
    pango_layout_get_size(rl_scene_get_layout(scene, text, style), &width, NULL);
    return (double)width / PANGO_SCALE;
}

char *rl_scene_dup_fitted(RlScene *scene, const char *text, RlTextStyle style, double width) {
    if (rl_scene_measure(scene, text, style) <= width)
        return g_strdup(text);
    const double room = width - rl_scene_measure(scene, "…", style);
    if (room <= 0)
        return NULL;
    int length;
    pango_layout_line_x_to_index(
        pango_layout_get_line_readonly(rl_scene_get_layout(scene, text, style), 0),
        (int)(room * PANGO_SCALE), &length, NULL);
    /* That guess is right unless the text runs from right to left. */
    for (const char *end = text + length; g_utf8_pointer_to_offset(text, end) >= MIN_FITTED_CHARS;
         end = g_utf8_prev_char(end)) {
        g_autofree char *start = g_strchomp(g_strndup(text, (gsize)(end - text)));
        g_autofree char *fitted = g_strconcat(start, "…", NULL);
        if (rl_scene_measure(scene, fitted, style) <= width)
            return g_steal_pointer(&fitted);
    }
    return NULL;
}

GStrv rl_scene_dup_wrapped(RlScene *scene, const char *text, RlTextStyle style, double width,
                           guint max_lines) {
    g_autoptr(PangoLayout) layout = new_layout(scene, text, style);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(layout, (int)(MAX(width, 1) * PANGO_SCALE));
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    guint n_lines = 0;
    for (const GSList *item = pango_layout_get_lines_readonly(layout); item && n_lines < max_lines;
         item = item->next) {
        const PangoLayoutLine *line = item->data;
        g_autofree char *part =
            ++n_lines == max_lines && item->next
                ? rl_scene_dup_fitted(scene, text + line->start_index, style, width)
                : g_strchomp(g_strndup(text + line->start_index, (gsize)line->length));
        g_strv_builder_add(lines, part ? part : "…");
    }
    return g_strv_builder_end(lines);
}
