/* Looks into a scene. */
#pragma once

#include "render/rl-scene.h"

const RlSceneItem *rl_test_get_item(const RlScene *scene, guint index);
RlRect rl_test_get_text_box(RlScene *scene, const RlSceneItem *item);

/* The first text that starts so, or NULL. */
const RlSceneItem *rl_test_find_text(const RlScene *scene, const char *prefix);

/* Ends the test if a text leaves the scene or overlaps another. */
void rl_test_assert_text_is_clear(RlScene *scene);
