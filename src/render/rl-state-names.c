#include "render/rl-state-names.h"

#include "base/rl-text.h"

enum { MAX_NAME_CHARS = 160, MAX_STEPS = 12 };
static const double name_height = 1.1, min_band_height = 1.15; /* In font sizes. */

/* Arrows meet a lane at its middle, so in a tall one the name stands above that. */
static double get_middle(double font, double band_height, gboolean is_raised) {
    if (band_height > 3 * font)
        return band_height / 4;
    return is_raised ? MAX(0.3 * band_height, min_band_height * font / 2) : band_height / 2;
}

double rl_state_names_get_depth(const RlScene *scene, double band_height) {
    const double font = scene->font_size;
    return band_height < min_band_height * font
               ? 0
               : get_middle(font, band_height, TRUE) + name_height * font / 2;
}

gboolean rl_state_names_add(RlScene *scene, const GArray *wide, const RlWaitMarks *marks) {
    const double font = scene->font_size;
    gboolean has_names = FALSE;
    rl_scene_begin_group(scene, "state-names", NULL);
    for (guint i = 0; i < wide->len; i++) {
        const RlWideState *item = &g_array_index(wide, RlWideState, i);
        const double room = item->rect.width - 0.8 * font;
        if (room < font || item->rect.height < min_band_height * font)
            continue;
        g_autofree char *name = rl_text_dup_short(item->name, MAX_NAME_CHARS);
        /* A stump of a name says less than the colour does. */
        g_autofree char *fitted = room >= MIN(rl_scene_measure(scene, name, 0), 6 * font)
                                      ? rl_scene_dup_fitted(scene, name, 0, room)
                                      : NULL;
        if (!fitted)
            continue;
        const RlPoint at = {item->rect.x + item->rect.width / 2,
                            item->rect.y + get_middle(font, item->rect.height,
                                                      marks->shows_path || marks->why.is_asked)};
        const double width = rl_scene_measure(scene, fitted, 0) + 0.3 * font,
                     height = name_height * font;
        rl_scene_add_rect(scene, (RlRect){at.x - width / 2, at.y - height / 2, width, height},
                          rl_fill_get_color(item->color));
        rl_scene_add_text(scene, at, fitted, RL_TEXT_CENTER, item->ink)->rect = item->rect;
        has_names = TRUE;
    }
    rl_scene_end_group(scene);
    return has_names;
}

/* The nearest shift within the state that leaves the text clear, or NAN. */
static double find_shift(RlRect text, RlRect state, double margin, RlStrikes strikes,
                         gconstpointer data) {
    const double reach = MAX((state.width - text.width) / 2 - margin, 0);
    for (int32_t i = 0; i <= (reach > 0 ? 2 * MAX_STEPS : 0); i++) {
        const int32_t step = i % 2 ? -(i + 1) / 2 : i / 2;
        const double shift = reach * step / MAX_STEPS;
        const double room = i > 0 ? margin : 0;
        if (!strikes((RlRect){text.x + shift - room, text.y, text.width + 2 * room, text.height},
                     data))
            return shift;
    }
    return NAN;
}

/* A name has its state's rectangle, and comes after the patch that lies behind it. */
void rl_state_names_dodge(RlScene *scene, RlStrikes strikes, gconstpointer data) {
    RlSceneItem *items = (RlSceneItem *)(gpointer)scene->items->data;
    const double font = scene->font_size;
    gboolean is_in_names = FALSE;
    for (guint i = 0; i < scene->items->len; i++) {
        RlSceneItem *item = &items[i];
        if (item->kind == RL_SCENE_GROUP || item->kind == RL_SCENE_GROUP_END)
            is_in_names = item->kind == RL_SCENE_GROUP && g_str_equal(item->text, "state-names");
        if (!is_in_names || item->kind != RL_SCENE_TEXT)
            continue;
        const double width = rl_scene_measure(scene, item->text, item->style);
        const double shift = find_shift(
            (RlRect){item->points[0].x - width / 2, item->points[0].y - font / 2, width, font},
            item->rect, 0.4 * font, strikes, data);
        if (isnan(shift)) {
            g_array_remove_range(scene->items, i - 1, 2);
            i -= 2;
        } else {
            item->points[0].x += shift;
            item[-1].rect.x += shift;
        }
    }
}
