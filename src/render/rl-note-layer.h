#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

/* Draws the notes that are in view. Labels keep clear of each other and of what they point at. */
void rl_note_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout);
