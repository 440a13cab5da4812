#include "render/rl-state-names.h"

#include "base/rl-text.h"

enum { MAX_NAME_CHARS = 160 };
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

void rl_state_names_add(RlScene *scene, const GArray *wide, const RlWaitMarks *marks) {
    const double font = scene->font_size;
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
        rl_scene_add_text(scene, at, fitted, RL_TEXT_CENTER, item->ink);
    }
    rl_scene_end_group(scene);
}
