#include "rl-test-scene.h"

const RlSceneItem *rl_test_get_item(const RlScene *scene, guint index) {
    return &g_array_index(scene->items, RlSceneItem, index);
}

RlRect rl_test_get_text_box(RlScene *scene, const RlSceneItem *item) {
    const double length = rl_scene_measure(scene, item->text, item->style);
    const double height = 0.9 * rl_scene_get_font_size(scene, item->style);
    const double before = item->style & RL_TEXT_CENTER ? length / 2
                          : item->style & RL_TEXT_END  ? length
                                                       : 0;
    const RlPoint at = item->points[0];
    return item->style & RL_TEXT_UPRIGHT
               ? (RlRect){at.x - height / 2, at.y + before - length, height, length}
               : (RlRect){at.x - before, at.y - height / 2, length, height};
}

const RlSceneItem *rl_test_find_text(const RlScene *scene, const char *prefix) {
    for (guint i = 0; i < scene->items->len; i++)
        if (rl_test_get_item(scene, i)->kind == RL_SCENE_TEXT &&
            g_str_has_prefix(rl_test_get_item(scene, i)->text, prefix))
            return rl_test_get_item(scene, i);
    return NULL;
}

void rl_test_assert_text_is_clear(RlScene *scene) {
    guint n_texts = 0;
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = rl_test_get_item(scene, i);
        if (item->kind != RL_SCENE_TEXT)
            continue;
        n_texts++;
        const RlRect a = rl_test_get_text_box(scene, item);
        if (a.x < -0.5 || a.y < -0.5 || a.x + a.width > scene->width + 0.5 ||
            a.y + a.height > scene->height + 0.5)
            g_error("\"%s\" leaves a scene of %gx%g", item->text, scene->width, scene->height);
        for (guint j = 0; j < i; j++) {
            if (rl_test_get_item(scene, j)->kind != RL_SCENE_TEXT)
                continue;
            const RlRect b = rl_test_get_text_box(scene, rl_test_get_item(scene, j));
            if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
                b.y < a.y + a.height)
                g_error("\"%s\" overlaps \"%s\" in a scene of %gx%g", item->text,
                        rl_test_get_item(scene, j)->text, scene->width, scene->height);
        }
    }
    g_assert_cmpuint(n_texts, >, 0);
}
