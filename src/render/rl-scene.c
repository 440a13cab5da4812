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
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref),
                       FALSE};
    g_array_set_clear_func(scene->items, clear_item);
    /* Unhinted widths hold at every scale, and in whatever program draws the SVG. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(scene->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(scene->context, FALSE);
    pango_context_set_base_dir(scene->context, PANGO_DIRECTION_LTR);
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

cairo_rectangle_int_t rl_scene_get_raster_box(const RlScene *scene, const RlSceneItem *item) {
    return (cairo_rectangle_int_t){
        (int)lround(item->rect.x * scene->scale), (int)lround(item->rect.y * scene->scale),
        cairo_image_surface_get_width(item->raster), cairo_image_surface_get_height(item->raster)};
}

void rl_scene_add_outline(RlScene *scene, RlRect rect, double width, RlColor color) {
    const RlRect sides[] = {{rect.x, rect.y, rect.width, width},
                            {rect.x, rect.y + rect.height - width, rect.width, width},
                            {rect.x, rect.y, width, rect.height},
                            {rect.x + rect.width - width, rect.y, width, rect.height}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        rl_scene_add_rect(scene, sides[i], color);
}

void rl_scene_add_fill(RlScene *scene, RlRect rect, RlColor fill, RlColor border) {
    if (rl_fill_get_pattern(fill) == RL_PATTERN_NONE) {
        rl_scene_add_rect(scene, rect, fill);
    } else {
        const int width = (int)MAX(lround(rect.width * scene->scale), 1),
                  height = (int)MAX(lround(rect.height * scene->scale), 1);
        cairo_surface_t *raster = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
        RlColor *pixels = (RlColor *)(gpointer)cairo_image_surface_get_data(raster);
        const size_t n_pixels = (size_t)cairo_image_surface_get_stride(raster) / sizeof *pixels *
                                (size_t)cairo_image_surface_get_height(raster);
        for (size_t i = 0; i < n_pixels; i++)
            pixels[i] = fill;
        cairo_surface_mark_dirty(raster);
        rl_scene_add_raster(scene, rect, raster);
    }
    if (border != 0)
        rl_scene_add_outline(scene, rect, rl_scene_get_hairline(scene), border);
}

void rl_scene_begin_group(RlScene *scene, const char *name, const RlRect *clip) {
    add(scene,
        &(RlSceneItem){.kind = RL_SCENE_GROUP, .text = name, .rect = clip ? *clip : (RlRect){0}});
}

void rl_scene_end_group(RlScene *scene) { add(scene, &(RlSceneItem){.kind = RL_SCENE_GROUP_END}); }

double rl_scene_snap(const RlScene *scene, double position) {
    return round(position * scene->scale) / scene->scale;
}

RlRect rl_scene_snap_box(const RlScene *scene, double left, double top, double right,
                         double bottom) {
    const double x = rl_scene_snap(scene, left), y = rl_scene_snap(scene, top);
    return (RlRect){x, y, rl_scene_snap(scene, right) - x, rl_scene_snap(scene, bottom) - y};
}

double rl_scene_get_hairline(const RlScene *scene) {
    return MAX(ceil(scene->scale * 2 / 3), floor(scene->scale * 0.8 + 0.4)) / scene->scale;
}

double rl_scene_get_font_size(const RlScene *scene, RlTextStyle style) {
    return scene->font_size * (style & RL_TEXT_TITLE ? 1.2 : style & RL_TEXT_SMALL ? 0.9 : 1);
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
    /* As in SVG, whatever script the text starts with. */
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

PangoLayout *rl_scene_get_layout(RlScene *scene, const char *text, RlTextStyle style) {
    g_autofree char *key = g_strconcat(style & RL_TEXT_BOLD ? "b" : "-",
                                       style & RL_TEXT_TITLE   ? "t"
                                       : style & RL_TEXT_SMALL ? "s"
                                                               : "-",
                                       text, NULL);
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

/* n_kept characters, of which the last n_last come after the ellipsis. */
static char *dup_cut(const char *text, glong n_kept, glong n_last) {
    g_autofree char *start = g_strchomp(g_utf8_substring(text, 0, n_kept - n_last));
    return g_strconcat(start, "…", g_utf8_offset_to_pointer(text + strlen(text), -n_last), NULL);
}

/* It searches by measuring, since joined and right-to-left scripts change shape when cut. */
static char *dup_longest_cut(RlScene *scene, const char *text, RlTextStyle style, double width,
                             gboolean keeps_end) {
    if (rl_scene_measure(scene, text, style) <= width)
        return g_strdup(text);
    char *best = NULL;
    for (glong low = MIN_FITTED_CHARS, high = g_utf8_strlen(text, -1) - 1; low <= high;) {
        const glong n_kept = (low + high) / 2;
        g_autofree char *cut = dup_cut(text, n_kept, keeps_end ? n_kept / 2 : 0);
        if (rl_scene_measure(scene, cut, style) <= width) {
            g_free(best);
            best = g_steal_pointer(&cut);
            low = n_kept + 1;
        } else {
            high = n_kept - 1;
        }
    }
    return best;
}

char *rl_scene_dup_fitted(RlScene *scene, const char *text, RlTextStyle style, double width) {
    return dup_longest_cut(scene, text, style, width, FALSE);
}

char *rl_scene_dup_abridged(RlScene *scene, const char *text, RlTextStyle style, double width) {
    return dup_longest_cut(scene, text, style, width, TRUE);
}

/* Before a unit, or before a number that ends a clause, as in "on rank 1." */
static gboolean is_tied(const char *space) {
    const size_t n_digits = strspn(space + 1, "0123456789");
    const char *after = space + 1 + n_digits;
    if (n_digits == 0)
        return g_ascii_isdigit(space[-1]) && *after && !g_ascii_isspace(*after);
    return g_ascii_isalpha(space[-1]) && (*after == '.' || *after == ',') &&
           !g_ascii_isdigit(after[1]);
}

PangoAttrList *rl_scene_new_unit_ties(const char *text) {
    PangoAttrList *attributes = pango_attr_list_new();
    for (const char *at = text; *at; at++) {
        if (at[1] != ' ' || !is_tied(at + 1))
            continue;
        PangoAttribute *tie = pango_attr_allow_breaks_new(FALSE);
        tie->start_index = (guint)(at - text);
        tie->end_index = (guint)(g_utf8_next_char(at + 2) - text);
        pango_attr_list_insert(attributes, tie);
    }
    return attributes;
}

GStrv rl_scene_dup_wrapped(RlScene *scene, const char *text, RlTextStyle style, double width,
                           guint max_lines) {
    g_autoptr(PangoLayout) layout = new_layout(scene, text, style);
    /* Pango would leave room for a hyphen in a broken word, which the lines do not get. */
    g_autoptr(PangoAttrList) attributes = rl_scene_new_unit_ties(text);
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(layout, attributes);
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
